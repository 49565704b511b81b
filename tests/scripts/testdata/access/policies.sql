-- @wording on
CREATE ROLE po_own;
CREATE ROLE po_team;
CREATE ROLE po_ann IN ROLE po_team;
CREATE ROLE po_bob;
GRANT CREATE ON SCHEMA public TO po_own;
SET ROLE po_own;
CREATE TABLE t (k int PRIMARY KEY, who text, n int CHECK (n > 0), spare int);
INSERT INTO t VALUES (1, 'po_ann', 1), (2, 'po_bob', 2), (3, NULL, 30);
--> INSERT 0 3
CREATE TABLE shares (k int, who text);
INSERT INTO shares VALUES (1, 'po_bob');
--> INSERT 0 1
GRANT ALL ON t, shares TO po_ann, po_bob;
ALTER TABLE t ENABLE ROW LEVEL SECURITY;
SET ROLE po_ann;
SELECT k FROM t;
--> k integer
CREATE POLICY mine ON t USING (true);
--> ERROR 42501: must be owner of table t

-- A role sees what any of its policies allows.
SET ROLE po_own;
CREATE POLICY own ON t USING (t.who = current_user::text);
CREATE POLICY large ON t AS PERMISSIVE FOR ALL TO po_team USING (n > 10);
CREATE POLICY shared ON t TO po_bob USING (EXISTS (SELECT FROM shares s WHERE s.k = t.k AND s.who = current_user));
SELECT k, row_security_active('t'::regclass) FROM t;
--> k integer | row_security_active boolean
--> 1 | f
--> 2 | f
--> 3 | f
SET ROLE po_ann;
SELECT k, row_security_active('t'::regclass) FROM t;
--> k integer | row_security_active boolean
--> 1 | t
--> 3 | t
-- @wording off
DROP POLICY own ON t;
--> ERROR 42501
-- @wording on
SET ROLE po_bob;
SELECT k FROM t;
--> k integer
--> 1
--> 2
SET row_security = off;
SELECT k FROM t;
--> ERROR 42501: query would be affected by row-level security policy for table "t"
RESET row_security;

-- New rows must be visible to their writer.
INSERT INTO t VALUES (4, 'po_ann', -1);
--> ERROR 42501: new row violates row-level security policy for table "t"
INSERT INTO t VALUES (4, 'po_bob', 4) RETURNING k;
--> k integer
--> 4
--> INSERT 0 1
UPDATE t SET who = NULL WHERE k = 1 RETURNING k;
--> k integer
--> 1
--> UPDATE 1
UPDATE t SET who = NULL WHERE k = 2;
--> ERROR 42501: new row violates row-level security policy for table "t"
INSERT INTO t VALUES (3, 'po_bob', 1) ON CONFLICT (k) DO UPDATE SET n = 1;
--> ERROR 42501: new row violates row-level security policy (USING expression) for table "t"
INSERT INTO t VALUES (2, 'po_bob', 1) ON CONFLICT (k) DO UPDATE SET who = NULL;
--> ERROR 42501: new row violates row-level security policy for table "t"
INSERT INTO t VALUES (1, 'po_bob', 1) ON CONFLICT (k) DO UPDATE SET n = 7 RETURNING n;
--> n integer
--> 7
--> INSERT 0 1
DELETE FROM t WHERE k > 2;
--> DELETE 1

-- What a policy reads takes no SELECT on its own table, and does on others.
SET ROLE po_own;
REVOKE SELECT ON t FROM po_ann;
REVOKE SELECT ON shares FROM po_bob;
SET ROLE po_ann;
UPDATE t SET spare = 1;
--> UPDATE 1
SET ROLE po_bob;
SELECT k FROM t;
--> ERROR 42501: permission denied for table shares

SET ROLE po_own;
GRANT SELECT ON t, shares TO po_ann, po_bob;
CREATE POLICY own ON t USING (true);
--> ERROR 42710: policy "own" for table "t" already exists
-- @wording off
CREATE POLICY bad ON t USING (n);
--> ERROR 42804
CREATE POLICY bad ON t USING (missing);
--> ERROR 42703
-- @wording on
CREATE POLICY bad ON t TO po_nobody USING (true);
--> ERROR 42704: role "po_nobody" does not exist
CREATE POLICY bad ON missing USING (true);
--> ERROR 42P01: relation "missing" does not exist
DROP POLICY missing ON t;
--> ERROR 42704: policy "missing" for table "t" does not exist
DROP POLICY IF EXISTS missing ON t;
DROP POLICY IF EXISTS own ON missing;
ALTER TABLE t DROP COLUMN n;
--> ERROR 2BP01: cannot drop column n of table t because other objects depend on it
--> DETAIL: policy large on table t depends on column n of table t
--> HINT: Use DROP ... CASCADE to drop the dependent objects too.
ALTER TABLE t ALTER n TYPE bigint;
--> ERROR 0A000: cannot alter type of a column used in a policy definition
--> DETAIL: policy large on table t depends on column "n"
DROP TABLE shares;
--> ERROR 2BP01: cannot drop table shares because other objects depend on it
--> DETAIL: policy shared on table t depends on table shares
--> HINT: Use DROP ... CASCADE to drop the dependent objects too.
RESET ROLE;
DROP ROLE po_team;
--> ERROR 2BP01: role "po_team" cannot be dropped because some objects depend on it
--> DETAIL: target of policy large on table t
-- @wording off
CREATE POLICY bad ON t USING (count(*) > 0);
--> ERROR 42803
BEGIN;
CREATE POLICY circle ON t USING (k IN (SELECT k FROM t));
SET ROLE po_ann;
SELECT k FROM t;
--> ERROR 42P17
ROLLBACK;
-- @wording on

-- Policies follow renames, and survive a crash.
ALTER TABLE t RENAME TO u;
ALTER TABLE u RENAME n TO m;
ALTER TABLE u RENAME spare TO n;
ALTER TABLE shares RENAME who TO whom;
COMMENT ON POLICY large ON u IS 'for the team';
-- @crash
SELECT polname, polrelid::regclass, polcmd, polpermissive, pg_get_expr(polqual, polrelid), obj_description(oid, 'pg_policy')
FROM pg_policy WHERE polname = 'large';
--> polname name | polrelid regclass | polcmd "char" | polpermissive boolean | pg_get_expr text | obj_description text
--> large | u | * | t | (m > 10) | for the team
SELECT tablename, policyname, permissive, roles, cmd, with_check FROM pg_policies;
--> tablename name | policyname name | permissive text | roles name[] | cmd text | with_check text
--> u | large | PERMISSIVE | {po_team} | ALL | NULL
--> u | own | PERMISSIVE | {public} | ALL | NULL
--> u | shared | PERMISSIVE | {po_bob} | ALL | NULL
SELECT relname, relrowsecurity FROM pg_class WHERE relname IN ('u', 'shares');
--> relname name | relrowsecurity boolean
--> shares | f
--> u | t
SET ROLE po_ann;
SELECT k FROM u;
--> k integer
--> 3
SET ROLE po_bob;
SELECT k FROM u;
--> k integer
--> 1
--> 2
RESET ROLE;
DROP TABLE shares CASCADE;
ALTER TABLE u DROP COLUMN m CASCADE;
SELECT polname FROM pg_policy;
--> polname name
--> own
DROP POLICY own ON u;
SET ROLE po_bob;
SELECT k FROM u;
--> k integer
RESET ROLE;
ALTER TABLE u DISABLE ROW LEVEL SECURITY;
SET ROLE po_bob;
SELECT k FROM u;
--> k integer
--> 1
--> 2
--> 3
RESET ROLE;

-- A cascade that takes the last policy leaves the rows hidden.
CREATE POLICY own ON u USING (who = current_user);
ALTER TABLE u DROP COLUMN who CASCADE;
SET ROLE po_bob;
-- @weir only
SELECT k FROM u;
--> k integer
RESET ROLE;

DROP TABLE u;
REVOKE CREATE ON SCHEMA public FROM po_own;
DROP ROLE po_own, po_team, po_ann, po_bob;
