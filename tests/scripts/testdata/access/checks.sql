-- @wording on
CREATE ROLE ch_own;
CREATE ROLE ch_user;
CREATE ROLE ch_readers;
GRANT CREATE ON SCHEMA public TO ch_own;
CREATE SCHEMA hidden AUTHORIZATION ch_own;
SET ROLE ch_own;
CREATE TABLE t (id int PRIMARY KEY, secret text, n int CHECK (n > 0));
INSERT INTO t VALUES (1, 'hush', 1);
--> INSERT 0 1
CREATE TABLE numbered (id serial, v int);
CREATE TABLE identified (id int GENERATED ALWAYS AS IDENTITY, v int);
CREATE TABLE hidden.h (v int);
CREATE VIEW part AS SELECT id FROM t;
CREATE VIEW through AS SELECT * FROM hidden.h;
GRANT SELECT ON part, through, hidden.h TO ch_readers;
GRANT INSERT ON t, numbered, identified TO ch_user;
RESET ROLE;
GRANT ch_readers TO ch_user;

-- A view reads with its owner's rights.
SET ROLE ch_user;
SELECT * FROM part;
--> id integer
--> 1
SELECT * FROM through;
--> v integer
SELECT * FROM t;
--> ERROR 42501: permission denied for table t
SELECT * FROM part WHERE EXISTS (SELECT FROM t);
--> ERROR 42501: permission denied for table t
SELECT * FROM part FOR UPDATE;
--> ERROR 42501: permission denied for view part
SELECT * FROM (SELECT * FROM part) p FOR SHARE;
--> ERROR 42501: permission denied for view part
SELECT * FROM hidden.h;
--> ERROR 42501: permission denied for schema hidden (at 15)
SELECT 'hidden.h'::regclass;
--> ERROR 42501: permission denied for schema hidden (at 8)
SET search_path = hidden, public;
SELECT * FROM h;
--> ERROR 42P01: relation "h" does not exist (at 15)
SELECT current_schemas(false), to_regclass('h');
--> current_schemas name[] | to_regclass regclass
--> {public} | NULL
SELECT schema_name FROM information_schema.schemata ORDER BY 1;
--> schema_name name
--> information_schema
--> pg_catalog
--> public
RESET search_path;
CREATE TABLE mine (v int);
--> ERROR 42501: permission denied for schema public (at 14)

-- Writing gives no way to read.
INSERT INTO t VALUES (2, 'a', 1) RETURNING 1;
--> ?column? integer
--> 1
--> INSERT 0 1
INSERT INTO t VALUES (3, 'a', 1) RETURNING id;
--> ERROR 42501: permission denied for table t
INSERT INTO t VALUES (1, 'a', 1);
--> ERROR 23505: duplicate key value violates unique constraint "t_pkey"
INSERT INTO t VALUES (1, 'a', 1) ON CONFLICT DO NOTHING;
--> INSERT 0 0
INSERT INTO t VALUES (1, 'a', 1) ON CONFLICT (id) DO NOTHING;
--> ERROR 42501: permission denied for table t
INSERT INTO t VALUES (1, 'a', 1) ON CONFLICT ON CONSTRAINT t_pkey DO NOTHING;
--> ERROR 42501: permission denied for table t
INSERT INTO t VALUES (1, 'a', 1) ON CONFLICT (id) DO UPDATE SET n = 2;
--> ERROR 42501: permission denied for table t
INSERT INTO identified (v) VALUES (1);
--> INSERT 0 1
SELECT lastval();
--> ERROR 42501: permission denied for sequence identified_id_seq
INSERT INTO numbered (v) VALUES (1);
--> ERROR 42501: permission denied for sequence numbered_id_seq
SET ROLE ch_own;
GRANT UPDATE, DELETE ON t TO ch_user;
GRANT USAGE ON numbered_id_seq TO ch_user;
SET ROLE ch_user;
INSERT INTO numbered (v) VALUES (1);
--> INSERT 0 1
SELECT currval('numbered_id_seq'), lastval();
--> currval bigint | lastval bigint
--> 1 | 1
SELECT setval('numbered_id_seq', 5);
--> ERROR 42501: permission denied for sequence numbered_id_seq
UPDATE t SET n = 2;
--> UPDATE 2
UPDATE t SET n = n + 1;
--> ERROR 42501: permission denied for table t
UPDATE t SET n = 2 WHERE secret = 'hush';
--> ERROR 42501: permission denied for table t
UPDATE t SET n = 2 WHERE t::text LIKE '%hush%';
--> ERROR 42501: permission denied for table t
UPDATE t SET n = 2 WHERE EXISTS (SELECT WHERE t.id = 1);
--> ERROR 42501: permission denied for table t
UPDATE t SET n = 2 RETURNING old.secret;
--> ERROR 42501: permission denied for table t
UPDATE t SET n = 2 RETURNING *;
--> ERROR 42501: permission denied for table t
UPDATE t SET n = 2 RETURNING t;
--> ERROR 42501: permission denied for table t
UPDATE t SET n = 2 FROM part WHERE part.id = t.id;
--> ERROR 42501: permission denied for table t
UPDATE t SET id = 1;
--> ERROR 23505: duplicate key value violates unique constraint "t_pkey"
DELETE FROM t WHERE id = 1;
--> ERROR 42501: permission denied for table t
WITH d AS (DELETE FROM t RETURNING t.*) SELECT * FROM d;
--> ERROR 42501: permission denied for table t
TRUNCATE t;
--> ERROR 42501: permission denied for table t

-- Privileges count when a statement runs, not when it is prepared.
PREPARE whole AS SELECT id FROM t ORDER BY 1;
EXECUTE whole;
--> ERROR 42501: permission denied for table t
SET ROLE ch_own;
EXECUTE whole;
--> id integer
--> 1
--> 2
SET ROLE ch_user;
EXECUTE whole;
--> ERROR 42501: permission denied for table t
PREPARE some_of AS SELECT count(*) FROM part;
EXECUTE some_of;
--> count bigint
--> 2
-- @session admin
REVOKE ch_readers FROM ch_user;
-- @session user
SET ROLE ch_user;
PREPARE add AS INSERT INTO numbered (v) VALUES (2);
EXECUTE add;
--> INSERT 0 1
SELECT * FROM part;
--> ERROR 42501: permission denied for view part
-- @session admin
REVOKE USAGE ON numbered_id_seq FROM ch_user;
-- @session user
EXECUTE add;
--> ERROR 42501: permission denied for sequence numbered_id_seq
-- @session admin
GRANT SELECT ON part TO ch_user;
-- @session user
BEGIN ISOLATION LEVEL REPEATABLE READ;
SELECT count(*) FROM part;
--> count bigint
--> 2
-- @session admin
REVOKE SELECT ON part FROM ch_user;
-- @session user
SELECT count(*) FROM through;
--> ERROR 42501: permission denied for view through
ROLLBACK;

-- Defining a view gives nothing that its owner lacks.
-- @session admin
GRANT CREATE ON SCHEMA public TO ch_user;
SET ROLE ch_user;
CREATE VIEW peek AS SELECT * FROM t;
SELECT * FROM peek;
--> ERROR 42501: permission denied for table t
CREATE TABLE copied AS SELECT * FROM t;
--> ERROR 42501: permission denied for table t
CREATE TABLE shaped AS SELECT * FROM t WITH NO DATA;
CREATE OR REPLACE VIEW part AS SELECT 1 AS id;
--> ERROR 42501: must be owner of view part
CREATE INDEX ON t (n);
--> ERROR 42501: must be owner of table t
ALTER TABLE t ADD COLUMN x int;
--> ERROR 42501: must be owner of table t
ALTER INDEX t_pkey RENAME TO k;
--> ERROR 42501: must be owner of index t_pkey
ALTER TABLE shaped SET SCHEMA hidden;
--> ERROR 42501: permission denied for schema hidden
COMMENT ON TABLE t IS 'mine';
--> ERROR 42501: must be owner of table t
DROP TABLE IF EXISTS t;
--> ERROR 42501: must be owner of table t
DROP SCHEMA hidden;
--> ERROR 42501: must be owner of schema hidden
RESET ROLE;
SELECT * FROM peek;
--> ERROR 42501: permission denied for table t
DROP VIEW peek, part, through;
DROP TABLE t, numbered, identified, shaped, hidden.h;
DROP SCHEMA hidden;
REVOKE CREATE ON SCHEMA public FROM ch_own, ch_user;
DROP ROLE ch_own, ch_user, ch_readers;
