-- Roles belong to a whole PostgreSQL cluster, so each script has its own names and drops them.
-- @wording on
CREATE ROLE ro_group;
CREATE USER ro_ann PASSWORD 'secret' CONNECTION LIMIT 3 VALID UNTIL '2040-01-01' IN ROLE ro_group;
CREATE ROLE ro_bob NOINHERIT LOGIN NOCREATEDB NOREPLICATION;
CREATE ROLE ro_boss CREATEROLE;
CREATE ROLE ro_root SUPERUSER ROLE ro_bob;
CREATE ROLE ro_ann;
--> ERROR 42710: role "ro_ann" already exists
CREATE ROLE pg_mine;
--> ERROR 42939: role name "pg_mine" is reserved
--> DETAIL: Role names starting with "pg_" are reserved.
CREATE ROLE ro_x CONNECTION LIMIT -2;
--> ERROR 22023: invalid connection limit: -2
CREATE ROLE ro_x VALID UNTIL 'never';
--> ERROR 22007: invalid input syntax for type timestamp with time zone: "never"
CREATE ROLE ro_x IN ROLE ro_absent;
--> ERROR 42704: role "ro_absent" does not exist
SELECT rolname, rolsuper, rolinherit, rolcreaterole, rolcreatedb, rolcanlogin, rolconnlimit, rolpassword, rolvaliduntil, rolbypassrls
  FROM pg_roles WHERE rolname LIKE 'ro\_%' ORDER BY 1;
--> rolname name | rolsuper boolean | rolinherit boolean | rolcreaterole boolean | rolcreatedb boolean | rolcanlogin boolean | rolconnlimit integer | rolpassword text | rolvaliduntil timestamp with time zone | rolbypassrls boolean
--> ro_ann | f | t | f | f | t | 3 | ******** | 2040-01-01 00:00:00+00 | f
--> ro_bob | f | f | f | f | t | -1 | ******** | NULL | f
--> ro_boss | f | t | t | f | f | -1 | ******** | NULL | f
--> ro_group | f | t | f | f | f | -1 | ******** | NULL | f
--> ro_root | t | t | f | f | f | -1 | ******** | NULL | f
SELECT usename, passwd, valuntil FROM pg_user WHERE usename LIKE 'ro\_%' ORDER BY 1;
--> usename name | passwd text | valuntil timestamp with time zone
--> ro_ann | ******** | 2040-01-01 00:00:00+00
--> ro_bob | ******** | NULL
SELECT rolname, left(rolpassword, 19), length(rolpassword) FROM pg_authid WHERE rolname IN ('ro_ann', 'ro_bob') ORDER BY 1;
--> rolname name | left text | length integer
--> ro_ann | SCRAM-SHA-256$4096: | 133
--> ro_bob | NULL | NULL
ALTER ROLE ro_ann PASSWORD NULL CONNECTION LIMIT -1 VALID UNTIL 'infinity';
SELECT rolpassword, rolconnlimit, rolvaliduntil FROM pg_authid WHERE rolname = 'ro_ann';
--> rolpassword text | rolconnlimit integer | rolvaliduntil timestamp with time zone
--> NULL | -1 | infinity

-- Roles are transactional.
BEGIN;
CREATE ROLE ro_gone;
SET ROLE ro_gone;
SELECT current_user;
--> current_user name
--> ro_gone
ROLLBACK;
SELECT to_regrole('ro_gone'), current_user = session_user;
--> to_regrole regrole | ?column? boolean
--> NULL | t

-- Membership, and its three options.
CREATE VIEW members AS SELECT roleid::regrole::text AS role, member::regrole::text,
  CASE WHEN grantor <> 10 THEN grantor::regrole::text END AS grantor, admin_option, inherit_option, set_option
  FROM pg_auth_members WHERE roleid::regrole::text LIKE 'ro\_%' ORDER BY 1, 2, 3;
GRANT SELECT ON members TO PUBLIC;
GRANT ro_group TO ro_bob WITH ADMIN OPTION;
GRANT ro_ann TO ro_group;
--> ERROR 0LP01: role "ro_ann" is a member of role "ro_group"
GRANT ro_ann TO ro_ann;
--> ERROR 0LP01: role "ro_ann" is a member of role "ro_ann"
GRANT ro_group TO PUBLIC;
--> ERROR 42704: role "public" does not exist
GRANT ro_ann TO ro_boss WITH SET FALSE, INHERIT TRUE;
-- @crash
SELECT * FROM members;
--> role text | member text | grantor text | admin_option boolean | inherit_option boolean | set_option boolean
--> ro_ann | ro_boss | NULL | f | t | f
--> ro_group | ro_ann | NULL | f | t | t
--> ro_group | ro_bob | NULL | t | f | t
--> ro_root | ro_bob | NULL | f | f | t
SELECT m, r, pg_has_role(m, r, 'member') AS member, pg_has_role(m, r, 'usage') AS usage, pg_has_role(m, r, 'set') AS set,
  pg_has_role(m, r, 'member with admin option') AS admin
  FROM (VALUES ('ro_ann'::name), ('ro_bob'), ('ro_boss'), ('ro_root')) a (m), (VALUES ('ro_group'::name), ('ro_ann')) b (r) ORDER BY 1, 2;
--> m name | r name | member boolean | usage boolean | set boolean | admin boolean
--> ro_ann | ro_ann | t | t | t | f
--> ro_ann | ro_group | t | t | t | f
--> ro_bob | ro_ann | f | f | f | f
--> ro_bob | ro_group | t | f | t | t
--> ro_boss | ro_ann | t | t | f | f
--> ro_boss | ro_group | t | t | f | f
--> ro_root | ro_ann | t | t | t | t
--> ro_root | ro_group | t | t | t | t
SELECT pg_has_role('ro_absent', 'member');
--> ERROR 42704: role "ro_absent" does not exist
SELECT pg_has_role('ro_ann', 'owner');
--> ERROR 22023: unrecognized privilege type: "owner"
REVOKE ro_root FROM ro_bob;

SET SESSION AUTHORIZATION ro_boss;
SELECT current_user, session_user, current_setting('is_superuser'), current_setting('role');
--> current_user name | session_user name | current_setting text | current_setting text
--> ro_boss | ro_boss | off | none
SELECT * FROM information_schema.enabled_roles ORDER BY 1;
--> role_name name
--> ro_ann
--> ro_boss
--> ro_group
SELECT * FROM information_schema.applicable_roles ORDER BY 1, 2;
--> grantee name | role_name name | is_grantable character varying(3)
--> ro_ann | ro_group | NO
--> ro_boss | ro_ann | NO
SET ROLE ro_ann;
--> ERROR 42501: permission denied to set role "ro_ann"
SET ROLE ro_absent;
--> ERROR 22023: role "ro_absent" does not exist
SELECT set_config('role', 'ro_root', false);
--> ERROR 42501: permission denied to set role "ro_root"
SELECT count(*) FROM pg_authid;
--> ERROR 42501: permission denied for table pg_authid

SET SESSION AUTHORIZATION ro_bob;
SET ROLE ro_group;
SELECT current_user, session_user, current_setting('role');
--> current_user name | session_user name | current_setting text
--> ro_group | ro_bob | ro_group
RESET ALL;
SELECT current_user;
--> current_user name
--> ro_group
RESET ROLE;
BEGIN;
SET LOCAL ROLE ro_group;
SAVEPOINT a;
SET ROLE NONE;
SELECT current_user;
--> current_user name
--> ro_bob
ROLLBACK TO a;
SELECT current_user;
--> current_user name
--> ro_group
COMMIT;
SELECT current_user;
--> current_user name
--> ro_bob
GRANT ro_group TO ro_boss WITH ADMIN OPTION;
GRANT ro_group TO ro_boss;
REVOKE ro_group FROM ro_ann;
GRANT ro_ann TO ro_bob;
--> ERROR 42501: permission denied to grant role "ro_ann"
--> DETAIL: Only roles with the ADMIN option on role "ro_ann" may grant this role.
GRANT ro_root TO ro_bob;
--> ERROR 42501: permission denied to grant role "ro_root"
--> DETAIL: Only roles with the SUPERUSER attribute may grant roles with the SUPERUSER attribute.
ALTER ROLE ro_bob PASSWORD 'my own';
ALTER ROLE ro_bob INHERIT;
--> ERROR 42501: permission denied to alter role
--> DETAIL: Only roles with the CREATEROLE attribute and the ADMIN option on role "ro_bob" may alter this role.
ALTER ROLE ro_bob SUPERUSER;
--> ERROR 42501: permission denied to alter role
--> DETAIL: Only roles with the SUPERUSER attribute may change the SUPERUSER attribute.
ALTER ROLE ro_bob RENAME TO ro_rob;
--> ERROR 0A000: session user cannot be renamed
CREATE ROLE ro_x;
--> ERROR 42501: permission denied to create role
--> DETAIL: Only roles with the CREATEROLE attribute may create roles.
DROP ROLE ro_ann;
--> ERROR 42501: permission denied to drop role
--> DETAIL: Only roles with the CREATEROLE attribute and the ADMIN option on the target roles may drop roles.
SET SESSION AUTHORIZATION ro_boss;
GRANT ro_group TO ro_bob WITH ADMIN OPTION;
--> ERROR 0LP01: ADMIN option cannot be granted back to your own grantor
DISCARD ALL;
SELECT * FROM members;
--> role text | member text | grantor text | admin_option boolean | inherit_option boolean | set_option boolean
--> ro_ann | ro_boss | NULL | f | t | f
--> ro_group | ro_ann | NULL | f | t | t
--> ro_group | ro_bob | NULL | t | f | t
--> ro_group | ro_boss | ro_bob | t | t | t
DROP ROLE ro_bob;
--> ERROR 2BP01: role "ro_bob" cannot be dropped because some objects depend on it
--> DETAIL: privileges for membership of role ro_boss in role ro_group
REVOKE ADMIN OPTION FOR ro_group FROM ro_bob;
--> ERROR 2BP01: dependent privileges exist
--> HINT: Use CASCADE to revoke them too.
REVOKE ADMIN OPTION FOR ro_group FROM ro_bob CASCADE;
REVOKE INHERIT OPTION FOR ro_group FROM ro_ann;
SELECT * FROM members;
--> role text | member text | grantor text | admin_option boolean | inherit_option boolean | set_option boolean
--> ro_ann | ro_boss | NULL | f | t | f
--> ro_group | ro_ann | NULL | f | f | t
--> ro_group | ro_bob | NULL | f | f | t

-- CREATEROLE manages the roles that it makes, and no others.
SET ROLE ro_boss;
CREATE ROLE ro_made LOGIN CREATEROLE;
CREATE ROLE ro_x SUPERUSER;
--> ERROR 42501: permission denied to create role
--> DETAIL: Only roles with the SUPERUSER attribute may create roles with the SUPERUSER attribute.
CREATE ROLE ro_x IN ROLE ro_group;
--> ERROR 42501: permission denied to grant role "ro_group"
--> DETAIL: Only roles with the ADMIN option on role "ro_group" may grant this role.
ALTER ROLE ro_made NOLOGIN PASSWORD 'given';
ALTER ROLE ro_made RENAME TO ro_renamed;
ALTER ROLE ro_bob NOLOGIN;
--> ERROR 42501: permission denied to alter role
--> DETAIL: Only roles with the CREATEROLE attribute and the ADMIN option on role "ro_bob" may alter this role.
ALTER ROLE ro_root NOLOGIN;
--> ERROR 42501: permission denied to alter role
--> DETAIL: Only roles with the SUPERUSER attribute may alter roles with the SUPERUSER attribute.
ALTER ROLE ro_bob RENAME TO ro_rob;
--> ERROR 42501: permission denied to rename role
--> DETAIL: Only roles with the CREATEROLE attribute and the ADMIN option on role "ro_bob" may rename this role.
COMMENT ON ROLE ro_renamed IS 'made by ro_boss';
SELECT * FROM members WHERE role = 'ro_renamed';
--> role text | member text | grantor text | admin_option boolean | inherit_option boolean | set_option boolean
--> ro_renamed | ro_boss | NULL | t | f | f
DROP ROLE ro_bob;
--> ERROR 42501: permission denied to drop role
--> DETAIL: Only roles with the CREATEROLE attribute and the ADMIN option on role "ro_bob" may drop this role.
DROP ROLE ro_root;
--> ERROR 42501: permission denied to drop role
--> DETAIL: Only roles with the SUPERUSER attribute may drop roles with the SUPERUSER attribute.
DROP ROLE ro_boss;
--> ERROR 55006: current user cannot be dropped
DROP ROLE ro_renamed;
RESET ROLE;

DROP ROLE CURRENT_USER;
--> ERROR 22023: cannot use special role specifier in DROP ROLE
DROP ROLE ro_absent;
--> ERROR 42704: role "ro_absent" does not exist
DROP ROLE IF EXISTS ro_absent, ro_group, ro_ann, ro_bob, ro_boss, ro_root;
SELECT * FROM members;
--> role text | member text | grantor text | admin_option boolean | inherit_option boolean | set_option boolean

-- @weir only
CREATE ROLE ro_x CREATEDB;
--> ERROR 0A000: the role attribute CREATEDB is not supported
--> HINT: There is one database. Use GRANT CREATE ON DATABASE to allow new schemas.
-- @weir only
CREATE ROLE ro_x REPLICATION;
--> ERROR 0A000: the role attribute REPLICATION is not supported
-- @weir only
CREATE ROLE ro_x BYPASSRLS;
--> ERROR 0A000: the role attribute BYPASSRLS is not supported
-- @weir only
CREATE ROLE ro_x PASSWORD 'md50123456789abcdef0123456789abcdef';
--> ERROR 0A000: an MD5-encrypted password is not supported
--> HINT: Give the password itself, or a SCRAM-SHA-256 verifier.
-- @weir only
ALTER ROLE weir NOSUPERUSER;
--> ERROR 0A000: permission denied to alter role
--> DETAIL: The bootstrap superuser must have the SUPERUSER attribute.
