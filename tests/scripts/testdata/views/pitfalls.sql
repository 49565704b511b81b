-- Faults that are common in incremental views, each on its smallest input.
CREATE STREAM s (k text, x int);
CREATE TABLE t (id int PRIMARY KEY, x float8);

-- There is a row before the first input.
CREATE MATERIALIZED VIEW total AS SELECT count(*), sum(x) FROM s;
TABLE total;
--> count bigint | sum bigint
--> 0 | NULL

-- A NULL key is one group, a NULL input is not counted, and a distinct count remembers earlier commits.
CREATE MATERIALIZED VIEW by_key AS SELECT k, count(*) AS rows, count(x), min(x), max(x), count(DISTINCT x) AS different FROM s GROUP BY k;
INSERT INTO s VALUES (NULL, 1);
--> INSERT 0 1
INSERT INTO s VALUES (NULL, 2);
--> INSERT 0 1
INSERT INTO s VALUES ('a', NULL), ('a', 6);
--> INSERT 0 2
INSERT INTO s VALUES ('b', 4);
--> INSERT 0 1
INSERT INTO s VALUES ('b', 4), ('b', 9);
--> INSERT 0 2
TABLE by_key;
--> k text | rows bigint | count bigint | min integer | max integer | different bigint
--> NULL | 2 | 2 | 1 | 2 | 2
--> a | 2 | 1 | 6 | 6 | 1
--> b | 3 | 3 | 4 | 9 | 2

-- A stream heeds ROLLBACK.
BEGIN;
INSERT INTO s VALUES ('a', 1);
--> INSERT 0 1
ROLLBACK;
TABLE total;
--> count bigint | sum bigint
--> 7 | 26

-- HAVING hides a group, and keeps its state.
CREATE STREAM h (k text, x int);
CREATE MATERIALIZED VIEW large AS SELECT k, sum(x) FROM h GROUP BY k HAVING sum(x) >= 10;
INSERT INTO h VALUES ('a', 4);
--> INSERT 0 1
TABLE large;
--> k text | sum bigint
INSERT INTO h VALUES ('a', 7);
--> INSERT 0 1
TABLE large;
--> k text | sum bigint
--> a | 11
INSERT INTO h VALUES ('a', -5);
--> INSERT 0 1
TABLE large;
--> k text | sum bigint

-- Sums of integers do not wrap.
CREATE STREAM wide (i int, b bigint);
CREATE MATERIALIZED VIEW sums AS SELECT sum(i) AS i, sum(b) AS b FROM wide;
INSERT INTO wide VALUES (2000000000, 9000000000000000000);
--> INSERT 0 1
INSERT INTO wide VALUES (2000000000, 9000000000000000000);
--> INSERT 0 1
TABLE sums;
--> i bigint | b numeric
--> 4000000000 | 18000000000000000000

-- A variance of large, close values does not cancel out.
CREATE STREAM close (x float8);
CREATE MATERIALIZED VIEW spread AS SELECT var_samp(x) FROM close;
INSERT INTO close VALUES (1000000001);
--> INSERT 0 1
INSERT INTO close VALUES (1000000002), (1000000003);
--> INSERT 0 2
TABLE spread;
--> var_samp double precision
--> 1

-- Float keys are not compared by their bits.
CREATE STREAM f (x float8);
CREATE MATERIALIZED VIEW floats AS SELECT x, count(*) FROM f GROUP BY x;
INSERT INTO f VALUES ('0'), ('-0'), ('NaN'), ('NaN');
--> INSERT 0 4
TABLE floats;
--> x double precision | count bigint
--> 0 | 2
--> NaN | 2

-- The hour that repeats when clocks go back is two groups.
CREATE STREAM times (ts timestamptz);
CREATE MATERIALIZED VIEW hours AS SELECT date_trunc('hour', ts, 'Europe/Paris'), count(*) FROM times GROUP BY 1;
INSERT INTO times VALUES ('2024-10-27 00:30+00'), ('2024-10-27 01:30+00');
--> INSERT 0 2
TABLE hours;
--> date_trunc timestamp with time zone | count bigint
--> 2024-10-27 00:00:00+00 | 1
--> 2024-10-27 01:00:00+00 | 1

-- A row that left does not spoil a float sum.
CREATE MATERIALIZED VIEW float_sum AS SELECT sum(x) FROM t;
INSERT INTO t VALUES (1, 3), (2, 1e17), (3, 'NaN'), (4, 'Infinity');
--> INSERT 0 4
DELETE FROM t WHERE id > 1;
--> DELETE 3
TABLE float_sum;
--> sum double precision
--> 3

-- A maximum is not stale after a delete.
DELETE FROM t;
--> DELETE 1
CREATE MATERIALIZED VIEW top AS SELECT max(x) FROM t;
INSERT INTO t VALUES (1, 2), (2, 8), (3, 8);
--> INSERT 0 3
TABLE top;
--> max double precision
--> 8
DELETE FROM t WHERE id = 3;
--> DELETE 1
TABLE top;
--> max double precision
--> 8
DELETE FROM t WHERE id = 2;
--> DELETE 1
TABLE top;
--> max double precision
--> 2

-- A restart does not reset aggregates.
CREATE STREAM r (k text, x int);
CREATE MATERIALIZED VIEW kept AS SELECT count(*), min(x) FROM r;
INSERT INTO r VALUES ('a', 2);
--> INSERT 0 1
-- @crash
INSERT INTO r VALUES ('a', 7);
--> INSERT 0 1
TABLE kept;
--> count bigint | min integer
--> 2 | 2
