-- Faults that are common in incremental views, each on its smallest input.
CREATE STREAM s (k text, x int);
CREATE TABLE t (id int PRIMARY KEY, x float8);

-- There is a row before the first input.
CREATE MATERIALIZED VIEW total AS SELECT count(*), sum(x) FROM s;
TABLE total;

-- A NULL key is one group, a NULL input is not counted, and a distinct count remembers earlier commits.
CREATE MATERIALIZED VIEW by_key AS SELECT k, count(*) AS rows, count(x), min(x), max(x), count(DISTINCT x) AS different FROM s GROUP BY k;
INSERT INTO s VALUES (NULL, 1);
INSERT INTO s VALUES (NULL, 2);
INSERT INTO s VALUES ('a', NULL), ('a', 6);
INSERT INTO s VALUES ('b', 4);
INSERT INTO s VALUES ('b', 4), ('b', 9);
TABLE by_key;

-- A stream heeds ROLLBACK.
BEGIN;
INSERT INTO s VALUES ('a', 1);
ROLLBACK;
TABLE total;

-- HAVING hides a group, and keeps its state.
CREATE STREAM h (k text, x int);
CREATE MATERIALIZED VIEW large AS SELECT k, sum(x) FROM h GROUP BY k HAVING sum(x) >= 10;
INSERT INTO h VALUES ('a', 4);
TABLE large;
INSERT INTO h VALUES ('a', 7);
TABLE large;
INSERT INTO h VALUES ('a', -5);
TABLE large;

-- Sums of integers do not wrap.
CREATE STREAM wide (i int, b bigint);
CREATE MATERIALIZED VIEW sums AS SELECT sum(i) AS i, sum(b) AS b FROM wide;
INSERT INTO wide VALUES (2000000000, 9000000000000000000);
INSERT INTO wide VALUES (2000000000, 9000000000000000000);
TABLE sums;

-- A variance of large, close values does not cancel out.
CREATE STREAM close (x float8);
CREATE MATERIALIZED VIEW spread AS SELECT var_samp(x) FROM close;
INSERT INTO close VALUES (1000000001);
INSERT INTO close VALUES (1000000002), (1000000003);
TABLE spread;

-- Float keys are not compared by their bits.
CREATE STREAM f (x float8);
CREATE MATERIALIZED VIEW floats AS SELECT x, count(*) FROM f GROUP BY x;
INSERT INTO f VALUES ('0'), ('-0'), ('NaN'), ('NaN');
TABLE floats;

-- The hour that repeats when clocks go back is two groups.
CREATE STREAM times (ts timestamptz);
CREATE MATERIALIZED VIEW hours AS SELECT date_trunc('hour', ts, 'Europe/Paris'), count(*) FROM times GROUP BY 1;
INSERT INTO times VALUES ('2024-10-27 00:30+00'), ('2024-10-27 01:30+00');
TABLE hours;

-- A row that left does not spoil a float sum.
CREATE MATERIALIZED VIEW float_sum AS SELECT sum(x) FROM t;
INSERT INTO t VALUES (1, 3), (2, 1e17), (3, 'NaN'), (4, 'Infinity');
DELETE FROM t WHERE id > 1;
TABLE float_sum;

-- A maximum is not stale after a delete.
DELETE FROM t;
CREATE MATERIALIZED VIEW top AS SELECT max(x) FROM t;
INSERT INTO t VALUES (1, 2), (2, 8), (3, 8);
TABLE top;
DELETE FROM t WHERE id = 3;
TABLE top;
DELETE FROM t WHERE id = 2;
TABLE top;

-- A restart does not reset aggregates.
CREATE STREAM r (k text, x int);
CREATE MATERIALIZED VIEW kept AS SELECT count(*), min(x) FROM r;
INSERT INTO r VALUES ('a', 2);
-- @crash
INSERT INTO r VALUES ('a', 7);
TABLE kept;
