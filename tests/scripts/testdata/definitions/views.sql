-- @wording on
CREATE TABLE t (a int, b text, c int);
INSERT INTO t VALUES (1, 'x', 10), (2, 'y', 20);
--> INSERT 0 2
CREATE VIEW everything AS SELECT * FROM t;
CREATE VIEW v (first) AS SELECT a, b FROM t WHERE a > 1;
CREATE VIEW above AS SELECT first * 2 AS twice FROM v;

-- A view keeps its meaning, whatever is renamed or added.
ALTER TABLE t RENAME a TO was_a;
ALTER TABLE t ADD a int DEFAULT 0;
ALTER TABLE t RENAME TO renamed;
CREATE TABLE t (a int);
ALTER VIEW v RENAME first TO one;
SET search_path = '';
SELECT * FROM public.everything ORDER BY 1;
--> a integer | b text | c integer
--> 1 | x | 10
--> 2 | y | 20
SELECT * FROM public.v;
--> one integer | b text
--> 2 | y
SELECT * FROM public.above;
--> twice integer
--> 4
RESET search_path;

CREATE OR REPLACE VIEW v AS SELECT c AS one, b, a AS more FROM renamed;
SELECT * FROM above ORDER BY 1;
--> twice integer
--> 20
--> 40
CREATE OR REPLACE VIEW v AS SELECT 1 AS one;
--> ERROR 42P16: cannot drop columns from view
CREATE OR REPLACE VIEW v AS SELECT 1 AS one, 'x' AS other, 1 AS more;
--> ERROR 42P16: cannot change name of view column "b" to "other"
--> HINT: Use ALTER VIEW ... RENAME COLUMN ... to change name of view column instead.
CREATE OR REPLACE VIEW v AS SELECT 1 AS one, 2 AS b, 1 AS more;
--> ERROR 42P16: cannot change data type of view column "b" from text to integer
CREATE OR REPLACE VIEW t AS SELECT 1;
--> ERROR 42809: "t" is not a view
CREATE VIEW v AS SELECT 1;
--> ERROR 42P07: relation "v" already exists
CREATE VIEW x AS SELECT a, a FROM t;
--> ERROR 42701: column "a" specified more than once
CREATE VIEW x (a, b) AS SELECT a FROM t;
--> ERROR 42601: CREATE VIEW specifies more column names than columns
CREATE VIEW x AS SELECT $1;
--> ERROR 42P02: there is no parameter $1 (at 25)
CREATE VIEW x AS SELECT * FROM x;
--> ERROR 42P01: relation "x" does not exist (at 32)
CREATE VIEW x AS WITH d AS (DELETE FROM t RETURNING *) SELECT * FROM d;
--> ERROR 0A000: views must not contain data-modifying statements in WITH
ALTER TABLE v ADD z int;
--> ERROR 42809: ALTER action ADD COLUMN cannot be performed on relation "v"
--> DETAIL: This operation is not supported for views.
TRUNCATE v;
--> ERROR 42809: "v" is not a table
REFRESH MATERIALIZED VIEW t;
--> ERROR 0A000: "t" is not a materialized view

DROP TABLE renamed;
--> ERROR 2BP01: cannot drop table renamed because other objects depend on it
--> DETAIL: view everything depends on table renamed\nview v depends on table renamed\nview above depends on view v
--> HINT: Use DROP ... CASCADE to drop the dependent objects too.
DROP TABLE renamed, t;
--> ERROR 2BP01: cannot drop desired object(s) because other objects depend on them
--> DETAIL: view everything depends on table renamed\nview v depends on table renamed\nview above depends on view v
--> HINT: Use DROP ... CASCADE to drop the dependent objects too.
DROP VIEW v;
--> ERROR 2BP01: cannot drop view v because other objects depend on it
--> DETAIL: view above depends on view v
--> HINT: Use DROP ... CASCADE to drop the dependent objects too.
DROP TABLE v;
--> ERROR 42809: "v" is not a table
--> HINT: Use DROP VIEW to remove a view.
DROP VIEW t;
--> ERROR 42809: "t" is not a view
--> HINT: Use DROP TABLE to remove a table.
DROP VIEW everything;
ALTER TABLE renamed ALTER c TYPE bigint;
--> ERROR 0A000: cannot alter type of a column used by a view or rule
--> DETAIL: rule _RETURN on view v depends on column "c"
ALTER TABLE renamed DROP c;
--> ERROR 2BP01: cannot drop column c of table renamed because other objects depend on it
--> DETAIL: view v depends on column c of table renamed\nview above depends on view v
--> HINT: Use DROP ... CASCADE to drop the dependent objects too.
ALTER TABLE renamed DROP was_a;
SELECT * FROM v ORDER BY 1;
--> one integer | b text | more integer
--> 10 | x | 0
--> 20 | y | 0
ALTER TABLE renamed DROP c CASCADE;
CREATE VIEW v AS SELECT count(*) FROM renamed;
CREATE VIEW above AS SELECT (SELECT count FROM v);
DROP VIEW v, above;
DROP VIEW IF EXISTS v, nowhere.v;
DROP VIEW v;
--> ERROR 42P01: view "v" does not exist
DROP TABLE pg_class;
--> ERROR 42501: permission denied: "pg_class" is a system catalog

-- PostgreSQL accepts a cycle, and fails when it is read.
CREATE VIEW one AS SELECT 1 AS n;
CREATE VIEW two AS SELECT n FROM one;
-- @weir only
CREATE OR REPLACE VIEW one AS SELECT n FROM two;
--> ERROR 42P17: infinite recursion detected in rules for relation "one"
DROP VIEW one CASCADE;

-- A view that groups by a primary key needs that key.
CREATE TABLE keyed (a int PRIMARY KEY, b int);
CREATE VIEW by_key AS SELECT a, b FROM keyed GROUP BY a;
ALTER TABLE keyed DROP CONSTRAINT keyed_pkey;
--> ERROR 2BP01: cannot drop constraint keyed_pkey on table keyed because other objects depend on it
--> DETAIL: view by_key depends on constraint keyed_pkey on table keyed
--> HINT: Use DROP ... CASCADE to drop the dependent objects too.
DROP TABLE keyed;
--> ERROR 2BP01: cannot drop table keyed because other objects depend on it
--> DETAIL: view by_key depends on table keyed
--> HINT: Use DROP ... CASCADE to drop the dependent objects too.
ALTER TABLE keyed DROP CONSTRAINT keyed_pkey CASCADE;
SELECT * FROM by_key;
--> ERROR 42P01: relation "by_key" does not exist (at 15)
