-- An upsert that changes no row takes none out of a view.
CREATE TABLE t (id int PRIMARY KEY, spare int, n numeric, k text);
INSERT INTO t VALUES (1, 0, 1.0, 'a');
--> INSERT 0 1
CREATE MATERIALIZED VIEW counted AS SELECT n, count(*) FROM t GROUP BY n;
INSERT INTO t VALUES (1, 0, 5, 'b') ON CONFLICT (id) DO UPDATE SET n = excluded.n WHERE false;
--> INSERT 0 0
TABLE counted;
--> n numeric | count bigint
--> 1.0 | 1

-- A group that empties and fills again in one transaction shows one spelling to readers and to the views on it.
CREATE MATERIALIZED VIEW spelled AS SELECT n::text, count FROM counted;
BEGIN;
DELETE FROM t;
--> DELETE 1
CREATE TABLE unrelated ();
INSERT INTO t VALUES (1, 0, 1.00, 'a');
--> INSERT 0 1
COMMIT;
TABLE counted;
--> n numeric | count bigint
--> 1.00 | 1
TABLE spelled;
--> n text | count bigint
--> 1.00 | 1
DELETE FROM t;
--> DELETE 1
TABLE spelled;
--> n text | count bigint

-- Rows reach a union in their order, whichever stream they come by.
CREATE STREAM a (x int);
CREATE STREAM b (x int);
-- @postgres CREATE VIEW latest AS SELECT max(x) AS lastval FROM (TABLE a UNION ALL TABLE b) s
CREATE MATERIALIZED VIEW latest AS SELECT lastval(x) FROM (TABLE a UNION ALL TABLE b) s;
BEGIN;
INSERT INTO a VALUES (1);
--> INSERT 0 1
INSERT INTO b VALUES (2);
--> INSERT 0 1
INSERT INTO a VALUES (3);
--> INSERT 0 1
TABLE latest;
--> lastval integer
--> 3
INSERT INTO b VALUES (4);
--> INSERT 0 1
SAVEPOINT p;
INSERT INTO a VALUES (5);
--> INSERT 0 1
COMMIT;
TABLE latest;
--> lastval integer
--> 5

-- A view on views is told of a transaction at its commit, when a table may have another shape, and a new index.
CREATE STREAM s (k text);
CREATE MATERIALIZED VIEW by_key AS SELECT k, count(*) FROM s GROUP BY k;
INSERT INTO t VALUES (1, 0, 1, 'a'), (2, 0, 2, 'b');
--> INSERT 0 2
CREATE MATERIALIZED VIEW joined AS SELECT t.n, count FROM by_key JOIN t USING (k);
-- @weir only
DROP INDEX t_k_idx;
BEGIN;
INSERT INTO s VALUES ('a'), ('c');
--> INSERT 0 2
INSERT INTO t VALUES (3, 0, 3, 'c');
--> INSERT 0 1
CREATE INDEX ON t (k);
TABLE joined;
--> n numeric | count bigint
--> 1 | 1
--> 3 | 1
COMMIT;
TABLE joined;
--> n numeric | count bigint
--> 1 | 1
--> 3 | 1
BEGIN;
INSERT INTO s VALUES ('b');
--> INSERT 0 1
UPDATE t SET n = 7 WHERE k = 'a';
--> UPDATE 1
ALTER TABLE t DROP COLUMN spare;
INSERT INTO t VALUES (4, 4, 'b');
--> INSERT 0 1
ALTER TABLE t ADD COLUMN later text DEFAULT 'x';
TABLE joined;
--> n numeric | count bigint
--> 2 | 1
--> 3 | 1
--> 4 | 1
--> 7 | 1
COMMIT;
TABLE joined;
--> n numeric | count bigint
--> 2 | 1
--> 3 | 1
--> 4 | 1
--> 7 | 1

-- An error over the aggregates goes to the reader of that row.
CREATE STREAM parts (k text, x int, y int);
CREATE MATERIALIZED VIEW ratios AS SELECT k, sum(x) / sum(y) AS ratio FROM parts GROUP BY k;
INSERT INTO parts VALUES ('good', 6, 3), ('bad', 1, 0);
--> INSERT 0 2
TABLE ratios;
--> ERROR 22012
SELECT * FROM ratios WHERE k = 'good';
--> k text | ratio bigint
--> good | 2

-- Values that have no equality pass through a view that does not aggregate.
CREATE TABLE documents (id int, body json, tags text[]);
CREATE MATERIALIZED VIEW bodies AS SELECT body, tags FROM documents;
INSERT INTO documents VALUES (1, '{"a": 1}', '{x}'), (2, '{"a":1}', '{x}'), (3, '{"a": 1}', '{x}');
--> INSERT 0 3
DELETE FROM documents WHERE id = 1;
--> DELETE 1
TABLE bodies;
--> body json | tags text[]
--> {"a": 1} | {x}
--> {"a":1} | {x}

-- A materialized view follows the ordinary view that it reads.
CREATE VIEW chosen AS SELECT k, n FROM t WHERE n > 2;
CREATE MATERIALIZED VIEW chosen_sum AS SELECT sum(n) FROM chosen;
CREATE MATERIALIZED VIEW arrivals AS SELECT chosen.n, count(*) FROM s JOIN chosen USING (k) GROUP BY 1;
CREATE OR REPLACE VIEW chosen AS SELECT k, n FROM t WHERE n > 3;
TABLE chosen_sum;
--> sum numeric
--> 11
-- It cannot be given a query that those views could not keep.
-- @weir only
CREATE OR REPLACE VIEW chosen AS SELECT k, n FROM t ORDER BY n LIMIT 1;
--> ERROR 0A000
DROP MATERIALIZED VIEW chosen_sum;
-- @weir only
CREATE OR REPLACE VIEW chosen AS SELECT k, n FROM t ORDER BY n LIMIT 1;
--> ERROR 0A000
-- @crash
INSERT INTO s VALUES ('a');
--> INSERT 0 1
-- @postgres SELECT 7::numeric AS n, 1::bigint AS count
TABLE arrivals;
--> n numeric | count bigint
--> 7 | 1

-- A plain view of a stream is a materialized one.
CREATE STREAM plain (x int);
CREATE VIEW plain_total AS SELECT sum(x) FROM plain;
INSERT INTO plain VALUES (1), (2);
--> INSERT 0 2
-- @weir only
REFRESH MATERIALIZED VIEW plain_total;
TABLE plain_total;
--> sum bigint
--> 3

-- A repeatable transaction cannot write on the strength of a view on a view that has changed.
CREATE MATERIALIZED VIEW keys AS SELECT count(*) FROM by_key;
BEGIN ISOLATION LEVEL SERIALIZABLE;
TABLE keys;
--> count bigint
--> 3
-- @session other
INSERT INTO s VALUES ('new');
--> INSERT 0 1
-- @session
-- @weir only
INSERT INTO plain VALUES (0);
--> INSERT 0 1
-- @weir only
COMMIT;
--> ERROR 40001
