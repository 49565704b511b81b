-- A transaction reaches all of its views or none, and sees its own rows.
CREATE STREAM s (k text, x int);
CREATE TABLE t (id int PRIMARY KEY);
CREATE MATERIALIZED VIEW v AS SELECT k, count(*), sum(x) FROM s GROUP BY k;
CREATE MATERIALIZED VIEW w AS SELECT sum(10 / x) FROM s;

-- One view fails on a row, so no view keeps any.
-- @weir only
INSERT INTO s VALUES ('a', 1), ('a', 0);
INSERT INTO s VALUES ('a', 1), ('a', 2);
SELECT * FROM v;
SELECT * FROM w;

BEGIN;
INSERT INTO s VALUES ('a', 5), ('b', 1);
SELECT * FROM v;
SELECT * FROM v WHERE k = 'b';
SELECT * FROM w;
-- @session other
SELECT * FROM v;
-- @session
ROLLBACK;
SELECT * FROM v;

-- A failure in a table takes the stream's rows with it.
BEGIN;
INSERT INTO s VALUES ('c', 1);
INSERT INTO t VALUES (1), (1);
COMMIT;
SELECT * FROM v;

BEGIN;
INSERT INTO s VALUES ('c', 1);
SAVEPOINT one;
INSERT INTO s VALUES ('c', 2), ('d', 2);
SAVEPOINT two;
INSERT INTO s VALUES ('e', 5);
SELECT * FROM v;
ROLLBACK TO two;
INSERT INTO s VALUES ('d', 10);
RELEASE one;
SAVEPOINT three;
INSERT INTO s VALUES ('f', 1);
INSERT INTO s VALUES ('f', 'x');
ROLLBACK TO three;
SELECT * FROM v WHERE k IN ('a', 'c', 'd', 'e', 'f');
COMMIT;
-- @crash
SELECT * FROM v;

-- A statement does not read what it inserts.
INSERT INTO s SELECT k, count FROM v;
SELECT * FROM v;

-- A view counts from its creation, and one made again starts afresh.
DROP MATERIALIZED VIEW v;
-- @postgres CREATE VIEW v AS SELECT k, count(*) FROM s WHERE k = 'new' GROUP BY k
CREATE MATERIALIZED VIEW v AS SELECT k, count(*) FROM s GROUP BY k;
INSERT INTO s VALUES ('new', 1);
-- @crash
SELECT * FROM v;

-- A repeatable read sees one commit.
BEGIN ISOLATION LEVEL REPEATABLE READ;
SELECT * FROM v;
-- @session other
INSERT INTO s VALUES ('new', 1);
-- @session
SELECT * FROM v;
-- It cannot write on the strength of what has changed since.
-- @weir only
INSERT INTO t SELECT count FROM v;
-- @weir only
COMMIT;
-- @postgres COMMIT
ROLLBACK;
SELECT * FROM t;
