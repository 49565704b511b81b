-- A transaction reaches all of its views or none, and sees its own rows.
CREATE STREAM s (k text, x int);
CREATE TABLE t (id int PRIMARY KEY);
CREATE MATERIALIZED VIEW v AS SELECT k, count(*), sum(x) FROM s GROUP BY k;
CREATE MATERIALIZED VIEW w AS SELECT sum(10 / x) FROM s;

-- One view fails on a row, so no view keeps any.
-- @weir only
INSERT INTO s VALUES ('a', 1), ('a', 0);
--> ERROR 22012
INSERT INTO s VALUES ('a', 1), ('a', 2);
--> INSERT 0 2
SELECT * FROM v;
--> k text | count bigint | sum bigint
--> a | 2 | 3
SELECT * FROM w;
--> sum bigint
--> 15

BEGIN;
INSERT INTO s VALUES ('a', 5), ('b', 1);
--> INSERT 0 2
SELECT * FROM v;
--> k text | count bigint | sum bigint
--> a | 3 | 8
--> b | 1 | 1
SELECT * FROM v WHERE k = 'b';
--> k text | count bigint | sum bigint
--> b | 1 | 1
SELECT * FROM w;
--> sum bigint
--> 27
-- @session other
SELECT * FROM v;
--> k text | count bigint | sum bigint
--> a | 2 | 3
-- @session
ROLLBACK;
SELECT * FROM v;
--> k text | count bigint | sum bigint
--> a | 2 | 3

-- A failure in a table takes the stream's rows with it.
BEGIN;
INSERT INTO s VALUES ('c', 1);
--> INSERT 0 1
INSERT INTO t VALUES (1), (1);
--> ERROR 23505
COMMIT;
--> ROLLBACK
SELECT * FROM v;
--> k text | count bigint | sum bigint
--> a | 2 | 3

BEGIN;
INSERT INTO s VALUES ('c', 1);
--> INSERT 0 1
SAVEPOINT one;
INSERT INTO s VALUES ('c', 2), ('d', 2);
--> INSERT 0 2
SAVEPOINT two;
INSERT INTO s VALUES ('e', 5);
--> INSERT 0 1
SELECT * FROM v;
--> k text | count bigint | sum bigint
--> a | 2 | 3
--> c | 2 | 3
--> d | 1 | 2
--> e | 1 | 5
ROLLBACK TO two;
INSERT INTO s VALUES ('d', 10);
--> INSERT 0 1
RELEASE one;
SAVEPOINT three;
INSERT INTO s VALUES ('f', 1);
--> INSERT 0 1
INSERT INTO s VALUES ('f', 'x');
--> ERROR 22P02
ROLLBACK TO three;
SELECT * FROM v WHERE k IN ('a', 'c', 'd', 'e', 'f');
--> k text | count bigint | sum bigint
--> a | 2 | 3
--> c | 2 | 3
--> d | 2 | 12
COMMIT;
-- @crash
SELECT * FROM v;
--> k text | count bigint | sum bigint
--> a | 2 | 3
--> c | 2 | 3
--> d | 2 | 12

-- A statement does not read what it inserts.
INSERT INTO s SELECT k, count FROM v;
--> INSERT 0 3
SELECT * FROM v;
--> k text | count bigint | sum bigint
--> a | 3 | 5
--> c | 3 | 5
--> d | 3 | 14

-- A view counts from its creation, and one made again starts afresh.
DROP MATERIALIZED VIEW v;
-- @postgres CREATE VIEW v AS SELECT k, count(*) FROM s WHERE k = 'new' GROUP BY k
CREATE MATERIALIZED VIEW v AS SELECT k, count(*) FROM s GROUP BY k;
INSERT INTO s VALUES ('new', 1);
--> INSERT 0 1
-- @crash
SELECT * FROM v;
--> k text | count bigint
--> new | 1

-- A repeatable read sees one commit.
BEGIN ISOLATION LEVEL REPEATABLE READ;
SELECT * FROM v;
--> k text | count bigint
--> new | 1
-- @session other
INSERT INTO s VALUES ('new', 1);
--> INSERT 0 1
-- @session
SELECT * FROM v;
--> k text | count bigint
--> new | 1
-- It cannot write on the strength of what has changed since.
-- @weir only
INSERT INTO t SELECT count FROM v;
--> INSERT 0 1
-- @weir only
COMMIT;
--> ERROR 40001
-- @postgres COMMIT
ROLLBACK;
SELECT * FROM t;
--> id integer
