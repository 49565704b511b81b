-- Changes of definitions commit and roll back like any others.
CREATE TABLE t (a int PRIMARY KEY, b text);
INSERT INTO t VALUES (1, 'one');
--> INSERT 0 1
BEGIN;
INSERT INTO t VALUES (2, 'two');
--> INSERT 0 1
ALTER TABLE t ALTER a TYPE text, ADD c serial;
CREATE INDEX ON t (b);
SELECT * FROM t WHERE b = 'two';
--> a text | b text | c integer
--> 2 | two | 2
SAVEPOINT before_truncate;
TRUNCATE t;
CREATE TABLE extra AS SELECT 1 AS n;
--> SELECT 1
SELECT count(*) FROM t;
--> count bigint
--> 0
ROLLBACK TO before_truncate;
SELECT * FROM t ORDER BY 1;
--> a text | b text | c integer
--> 1 | one | 1
--> 2 | two | 2
SELECT to_regclass('extra');
--> to_regclass regclass
--> NULL
DROP TABLE t;
CREATE TABLE t (other int);
ROLLBACK;
SELECT * FROM t;
--> a integer | b text
--> 1 | one

-- @session main
BEGIN;
CREATE TABLE unseen (a int);
INSERT INTO unseen VALUES (1);
--> INSERT 0 1
-- @session other
SELECT * FROM unseen;
--> ERROR 42P01
-- @session main
COMMIT;
-- @session other
SELECT * FROM unseen;
--> a integer
--> 1

BEGIN READ ONLY;
DROP TABLE t;
--> ERROR 25006
ROLLBACK;

BEGIN;
CREATE STREAM s (k text);
CREATE MATERIALIZED VIEW counts AS SELECT k, count(*) FROM s GROUP BY k;
INSERT INTO s VALUES ('a'), ('a');
--> INSERT 0 2
SELECT * FROM counts;
--> k text | count bigint
--> a | 2
COMMIT;
BEGIN;
DROP STREAM s CASCADE;
ROLLBACK;
INSERT INTO s VALUES ('a');
--> INSERT 0 1
-- @crash
SELECT * FROM counts;
--> k text | count bigint
--> a | 3
