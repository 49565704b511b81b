-- Nothing but an explicit DROP, DELETE, TRUNCATE or TTL discards a view's state.
CREATE STREAM s (k text, x int, note text);
CREATE MATERIALIZED VIEW v AS SELECT k, count(*) AS n, count(x) AS xs, max(x) AS top FROM s WHERE k <> '' GROUP BY k;
INSERT INTO s VALUES ('a', 1), ('a', 5), ('b', NULL);
--> INSERT 0 3
-- @wording on
-- @weir only
CREATE OR REPLACE MATERIALIZED VIEW v AS SELECT k, count(*) AS n, max(x) AS top FROM s WHERE k <> '' GROUP BY k;
--> ERROR 42P17: materialized view "v" would lose its history, because an aggregate is left out
--> DETAIL: It is in: xs.
--> HINT: Keep it in the query, or drop it first with ALTER MATERIALIZED VIEW ... DROP COLUMN.
-- @weir only
CREATE OR REPLACE MATERIALIZED VIEW v AS SELECT k, count(*) AS n, count(x) AS xs, max(x) AS top FROM s GROUP BY k;
--> ERROR 42P17: materialized view "v" would lose its history, because its source or filter would change
--> HINT: Create a view under another name, or drop this one first if its groups may go.
-- @weir only
CREATE OR REPLACE MATERIALIZED VIEW v AS SELECT upper(k), count(*) AS n, count(x) AS xs, max(x) AS top FROM s WHERE k <> '' GROUP BY 1;
--> ERROR 42P17: materialized view "v" would lose its history, because its group key would change
--> HINT: Create a view under another name, or drop this one first if its groups may go.
-- @weir only
ALTER MATERIALIZED VIEW v DROP COLUMN k;
--> ERROR 42P16: cannot drop column "k" because it is not an aggregate
-- @wording off
ALTER STREAM s RENAME COLUMN x TO y;
ALTER STREAM s DROP COLUMN note;
-- A new average counts only the rows after it, though an older count of the same column goes on.
-- @postgres CREATE OR REPLACE VIEW v AS SELECT k, count(*) AS n, count(y) AS xs, max(y) + 0 AS top, avg(y) FILTER (WHERE y > 5) AS mean FROM s WHERE k <> '' GROUP BY k
CREATE OR REPLACE MATERIALIZED VIEW v AS SELECT t.k, count(*) AS n, count(y) AS xs, max(y) + 0 AS top, avg(y) AS mean FROM s t WHERE k <> '' GROUP BY 1;
TABLE v;
--> k text | n bigint | xs bigint | top integer | mean numeric
--> a | 2 | 2 | 5 | NULL
--> b | 1 | 0 | NULL | NULL
INSERT INTO s VALUES ('a', 9);
--> INSERT 0 1
-- @crash
TABLE v;
--> k text | n bigint | xs bigint | top integer | mean numeric
--> a | 3 | 3 | 9 | 9.0000000000000000
--> b | 1 | 0 | NULL | NULL
-- @weir only
ALTER MATERIALIZED VIEW v DROP COLUMN xs;
INSERT INTO s VALUES ('a', 11);
--> INSERT 0 1
-- @crash
SELECT k, n, top, mean FROM v;
--> k text | n bigint | top integer | mean numeric
--> a | 4 | 11 | 10.0000000000000000
--> b | 1 | NULL | NULL

-- A count set to zero leaves its group in place.
CREATE STREAM calls (who text, minutes int);
CREATE MATERIALIZED VIEW usage AS SELECT who, count(*) AS calls, sum(minutes) AS minutes, avg(minutes) AS mean FROM calls GROUP BY 1;
CREATE TABLE invoice (who text, calls bigint, minutes bigint, mean numeric);
INSERT INTO calls VALUES ('ann', 3), ('ann', 4), ('bob', 1);
--> INSERT 0 3
-- @postgres INSERT INTO invoice SELECT * FROM usage WHERE who = 'bob'
WITH d AS (DELETE FROM usage WHERE who = 'bob' RETURNING *) INSERT INTO invoice SELECT * FROM d;
--> INSERT 0 1
TABLE invoice;
--> who text | calls bigint | minutes bigint | mean numeric
--> bob | 1 | 1 | 1.00000000000000000000
-- @weir only
UPDATE usage SET calls = 0, minutes = 100;
--> UPDATE 1
-- @postgres SELECT 'ann' AS who, 0::bigint AS calls, 100::bigint AS minutes
SELECT who, calls, minutes FROM usage;
--> who text | calls bigint | minutes bigint
--> ann | 0 | 100
INSERT INTO calls VALUES ('ann', 1), ('bob', 2);
--> INSERT 0 2
-- @postgres VALUES ('ann', 1::bigint, 101::bigint), ('bob', 1, 2)
SELECT who AS column1, calls AS column2, minutes AS column3 FROM usage;
--> column1 text | column2 bigint | column3 bigint
--> ann | 1 | 101
--> bob | 1 | 2
-- @weir only
UPDATE usage SET mean = 1;
--> ERROR 0A000

-- Old groups expire, and a view on them says whether it keeps them.
CREATE STREAM seen (at timestamptz);
-- @postgres CREATE VIEW recent AS SELECT date_trunc('day', at) AS day, count(*) FROM seen WHERE at > now() - interval '7 days' GROUP BY 1
CREATE MATERIALIZED VIEW recent USING TTL 7 DAYS ON COLUMN day AS SELECT date_trunc('day', at) AS day, count(*) FROM seen GROUP BY 1;
-- @weir only
CREATE MATERIALIZED VIEW unsaid AS SELECT sum(count) FROM recent;
--> ERROR 42P17
-- @postgres CREATE VIEW ever AS SELECT count(*)::numeric AS sum FROM seen
CREATE MATERIALIZED VIEW ever WITH (on_expire = 'keep') AS SELECT sum(count) FROM recent;
-- @postgres CREATE VIEW lately AS SELECT sum(count) FROM recent
CREATE MATERIALIZED VIEW lately WITH (on_expire = 'follow') AS SELECT sum(count) FROM recent;
INSERT INTO seen VALUES (now()), ('2001-01-01'), ('2001-01-01');
--> INSERT 0 3
INSERT INTO seen VALUES ('2001-01-01');
--> INSERT 0 1
-- @crash
SELECT count FROM recent;
--> count bigint
--> 1
TABLE ever;
--> sum numeric
--> 4
TABLE lately;
--> sum numeric
--> 1
-- @weir only
CREATE MATERIALIZED VIEW clash MIGRATE TO TARGET t USING TTL 1 DAYS ON COLUMN at AS SELECT at, count(*) AS weir_late FROM seen GROUP BY 1;
--> ERROR 42701
