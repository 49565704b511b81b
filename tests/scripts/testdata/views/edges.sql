-- An upsert that changes no row takes none out of a view.
CREATE TABLE t (id int PRIMARY KEY, spare int, n numeric, k text);
INSERT INTO t VALUES (1, 0, 1.0, 'a');
CREATE MATERIALIZED VIEW counted AS SELECT n, count(*) FROM t GROUP BY n;
INSERT INTO t VALUES (1, 0, 5, 'b') ON CONFLICT (id) DO UPDATE SET n = excluded.n WHERE false;
TABLE counted;

-- A group that empties and fills again in one transaction shows one spelling to readers and to the views on it.
CREATE MATERIALIZED VIEW spelled AS SELECT n::text, count FROM counted;
BEGIN;
DELETE FROM t;
CREATE TABLE unrelated ();
INSERT INTO t VALUES (1, 0, 1.00, 'a');
COMMIT;
TABLE counted;
TABLE spelled;
DELETE FROM t;
TABLE spelled;

-- Rows reach a union in their order, whichever stream they come by.
CREATE STREAM a (x int);
CREATE STREAM b (x int);
-- @postgres CREATE VIEW latest AS SELECT max(x) AS lastval FROM (TABLE a UNION ALL TABLE b) s
CREATE MATERIALIZED VIEW latest AS SELECT lastval(x) FROM (TABLE a UNION ALL TABLE b) s;
BEGIN;
INSERT INTO a VALUES (1);
INSERT INTO b VALUES (2);
INSERT INTO a VALUES (3);
TABLE latest;
INSERT INTO b VALUES (4);
SAVEPOINT p;
INSERT INTO a VALUES (5);
COMMIT;
TABLE latest;

-- A view on views is told of a transaction at its commit, when a table may have another shape, and a new index.
CREATE STREAM s (k text);
CREATE MATERIALIZED VIEW by_key AS SELECT k, count(*) FROM s GROUP BY k;
INSERT INTO t VALUES (1, 0, 1, 'a'), (2, 0, 2, 'b');
CREATE MATERIALIZED VIEW joined AS SELECT t.n, count FROM by_key JOIN t USING (k);
-- @postgres SELECT
DROP INDEX t_k_idx;
BEGIN;
INSERT INTO s VALUES ('a'), ('c');
INSERT INTO t VALUES (3, 0, 3, 'c');
CREATE INDEX ON t (k);
TABLE joined;
COMMIT;
TABLE joined;
BEGIN;
INSERT INTO s VALUES ('b');
UPDATE t SET n = 7 WHERE k = 'a';
ALTER TABLE t DROP COLUMN spare;
INSERT INTO t VALUES (4, 4, 'b');
ALTER TABLE t ADD COLUMN later text DEFAULT 'x';
TABLE joined;
COMMIT;
TABLE joined;

-- An error over the aggregates goes to the reader of that row.
CREATE STREAM parts (k text, x int, y int);
CREATE MATERIALIZED VIEW ratios AS SELECT k, sum(x) / sum(y) AS ratio FROM parts GROUP BY k;
INSERT INTO parts VALUES ('good', 6, 3), ('bad', 1, 0);
TABLE ratios;
SELECT * FROM ratios WHERE k = 'good';

-- Values that have no equality pass through a view that does not aggregate.
CREATE TABLE documents (id int, body json, tags text[]);
CREATE MATERIALIZED VIEW bodies AS SELECT body, tags FROM documents;
INSERT INTO documents VALUES (1, '{"a": 1}', '{x}'), (2, '{"a":1}', '{x}'), (3, '{"a": 1}', '{x}');
DELETE FROM documents WHERE id = 1;
TABLE bodies;

-- A materialized view follows the ordinary view that it reads.
CREATE VIEW chosen AS SELECT k, n FROM t WHERE n > 2;
CREATE MATERIALIZED VIEW chosen_sum AS SELECT sum(n) FROM chosen;
CREATE MATERIALIZED VIEW arrivals AS SELECT chosen.n, count(*) FROM s JOIN chosen USING (k) GROUP BY 1;
CREATE OR REPLACE VIEW chosen AS SELECT k, n FROM t WHERE n > 3;
TABLE chosen_sum;
-- It cannot be given a query that those views could not keep.
-- @weir only
CREATE OR REPLACE VIEW chosen AS SELECT k, n FROM t ORDER BY n LIMIT 1;
DROP MATERIALIZED VIEW chosen_sum;
-- @weir only
CREATE OR REPLACE VIEW chosen AS SELECT k, n FROM t ORDER BY n LIMIT 1;
-- @crash
INSERT INTO s VALUES ('a');
-- @postgres SELECT 7::numeric AS n, 1::bigint AS count
TABLE arrivals;

-- A plain view of a stream is a materialized one.
CREATE STREAM plain (x int);
CREATE VIEW plain_total AS SELECT sum(x) FROM plain;
INSERT INTO plain VALUES (1), (2);
-- @weir only
REFRESH MATERIALIZED VIEW plain_total;
TABLE plain_total;

-- A repeatable transaction cannot write on the strength of a view on a view that has changed.
CREATE MATERIALIZED VIEW keys AS SELECT count(*) FROM by_key;
BEGIN ISOLATION LEVEL SERIALIZABLE;
TABLE keys;
-- @session other
INSERT INTO s VALUES ('new');
-- @session
-- @weir only
INSERT INTO plain VALUES (0);
-- @weir only
COMMIT;
