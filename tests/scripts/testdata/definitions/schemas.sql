-- @wording on
CREATE SCHEMA s;
CREATE SCHEMA s;
--> ERROR 42P06: schema "s" already exists
CREATE SCHEMA IF NOT EXISTS s;
CREATE SCHEMA pg_mine;
--> ERROR 42939: unacceptable schema name "pg_mine"
--> DETAIL: The prefix "pg_" is reserved for system schemas.
CREATE TABLE s.t (id serial PRIMARY KEY, place text DEFAULT 's');
CREATE TABLE t (id serial PRIMARY KEY, place text DEFAULT 'public');
INSERT INTO t DEFAULT VALUES RETURNING *;
--> id integer | place text
--> 1 | public
--> INSERT 0 1
SET search_path = nowhere, s, public;
INSERT INTO t DEFAULT VALUES RETURNING *;
--> id integer | place text
--> 1 | s
--> INSERT 0 1
CREATE VIEW v AS SELECT place FROM t;
SELECT 'v'::regclass, 'public.t'::regclass, current_schema();
--> regclass regclass | regclass regclass | current_schema name
--> v | public.t | s
SET search_path = nowhere;
CREATE TABLE x (a int);
--> ERROR 3F000: no schema has been selected to create in (at 14)
RESET search_path;
SELECT * FROM s.v;
--> place text
--> s

ALTER TABLE t SET SCHEMA s;
--> ERROR 42P07: relation "t" already exists in schema "s"
ALTER TABLE t RENAME TO u;
ALTER TABLE u SET SCHEMA s;
--> ERROR 42P07: relation "t_pkey" already exists in schema "s"
ALTER TABLE u SET SCHEMA nowhere;
--> ERROR 3F000: schema "nowhere" does not exist
ALTER SEQUENCE t_id_seq SET SCHEMA s;
--> ERROR 0A000: cannot move an owned sequence into another schema
--> DETAIL: Sequence "t_id_seq" is linked to table "u".
CREATE SCHEMA other;
ALTER TABLE u SET SCHEMA other;
ALTER SCHEMA other RENAME TO "Other";
ALTER SCHEMA "Other" RENAME TO s;
--> ERROR 42P06: schema "s" already exists
INSERT INTO "Other".u DEFAULT VALUES RETURNING *;
--> id integer | place text
--> 2 | public
--> INSERT 0 1
SELECT oid::regclass FROM pg_class WHERE relnamespace = '"Other"'::regnamespace ORDER BY relname;
--> oid regclass
--> "Other".t_id_seq
--> "Other".t_pkey
--> "Other".u
CREATE VIEW outside AS SELECT * FROM s.v;
DROP SCHEMA s;
--> ERROR 2BP01: cannot drop schema s because other objects depend on it
--> DETAIL: table s.t depends on schema s\nview s.v depends on schema s\nview outside depends on view s.v
--> HINT: Use DROP ... CASCADE to drop the dependent objects too.
DROP SCHEMA s CASCADE;
DROP SCHEMA s;
--> ERROR 3F000: schema "s" does not exist
DROP SCHEMA IF EXISTS s;
DROP SCHEMA pg_catalog;
--> ERROR 2BP01: cannot drop schema pg_catalog because it is required by the database system
DROP SCHEMA public;
-- @crash
CREATE TABLE x (a int);
--> ERROR 3F000: no schema has been selected to create in (at 14)
SELECT * FROM "Other".u ORDER BY 1;
--> id integer | place text
--> 1 | public
--> 2 | public
