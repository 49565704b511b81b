-- @wording on
CREATE ROLE gr_own;
CREATE ROLE gr_ann;
CREATE ROLE gr_bob;
CREATE ROLE "gr cy";
CREATE ROLE gr_team ROLE "gr cy";
CREATE SCHEMA app AUTHORIZATION gr_own;
SET search_path = app;
SET ROLE gr_own;
CREATE TABLE t (id serial PRIMARY KEY, v text);
CREATE VIEW w AS SELECT v FROM t;
CREATE VIEW acls AS SELECT relname, relowner::regrole, relacl FROM pg_class WHERE relname IN ('t', 't_id_seq', 'w') ORDER BY 1;
SELECT * FROM acls;
--> relname name | relowner regrole | relacl aclitem[]
--> t | gr_own | NULL
--> t_id_seq | gr_own | NULL
--> w | gr_own | NULL
GRANT USAGE ON SCHEMA app TO PUBLIC;
GRANT SELECT ON acls TO PUBLIC;
GRANT SELECT, INSERT ON t TO gr_ann WITH GRANT OPTION;
GRANT UPDATE ON t TO gr_ann, gr_team;
GRANT ALL ON ALL SEQUENCES IN SCHEMA app TO "gr cy";
SELECT nspacl FROM pg_namespace WHERE nspname = 'app';
--> nspacl aclitem[]
--> {gr_own=UC/gr_own,=U/gr_own}

GRANT USAGE ON t TO gr_ann;
--> ERROR 0LP01: invalid privilege type USAGE for table
GRANT CONNECT ON t TO gr_ann;
--> ERROR 0LP01: invalid privilege type CONNECT for relation
GRANT INSERT ON SEQUENCE t_id_seq TO gr_ann;
--> ERROR 0LP01: invalid privilege type INSERT for sequence
GRANT INSERT, SELECT ON t_id_seq TO gr_ann;
GRANT SELECT ON SEQUENCE t TO gr_ann;
--> ERROR 42809: "t" is not a sequence
GRANT SELECT ON SCHEMA app TO gr_ann;
--> ERROR 0LP01: invalid privilege type SELECT for schema
GRANT SELECT ON t_pkey TO gr_ann;
--> ERROR 42809: "t_pkey" is an index
GRANT FLY ON t TO gr_ann;
--> ERROR 42601: unrecognized privilege type "fly"
GRANT SELECT ON absent TO gr_ann;
--> ERROR 42P01: relation "absent" does not exist
GRANT SELECT ON t TO gr_absent;
--> ERROR 42704: role "gr_absent" does not exist
GRANT SELECT ON t TO PUBLIC WITH GRANT OPTION;
--> ERROR 0LP01: grant options can only be granted to roles
-- @weir only
GRANT SELECT (v) ON t TO gr_ann;
--> ERROR 0A000: a privilege on columns is not supported (at 7)
--> HINT: Grant SELECT on a view of those columns.

-- Grant options make chains, which REVOKE follows.
SET ROLE gr_ann;
GRANT SELECT, UPDATE ON t TO gr_bob WITH GRANT OPTION;
GRANT DELETE ON t TO gr_bob;
GRANT ALL ON t TO gr_team;
GRANT SELECT ON acls TO gr_bob;
REVOKE USAGE ON t_id_seq FROM gr_team;
-- @wording off
GRANT SELECT ON w TO gr_bob;
--> ERROR 42501
-- @wording on
REVOKE UPDATE ON t FROM gr_team;
SET ROLE gr_bob;
GRANT SELECT ON t TO gr_ann WITH GRANT OPTION;
--> ERROR 0LP01: grant options cannot be granted back to your own grantor
GRANT SELECT ON t TO "gr cy";
SELECT * FROM acls;
--> relname name | relowner regrole | relacl aclitem[]
--> t | gr_own | {gr_own=arwdDxtm/gr_own,gr_ann=a*r*w/gr_own,gr_team=w/gr_own,gr_bob=r*/gr_ann,gr_team=ar/gr_ann,"\"gr cy\"=r/gr_bob"}
--> t_id_seq | gr_own | {gr_own=rwU/gr_own,"\"gr cy\"=rwU/gr_own",gr_ann=r/gr_own}
--> w | gr_own | NULL
SELECT grantor, grantee, table_name, privilege_type, is_grantable, with_hierarchy FROM information_schema.table_privileges
  WHERE table_schema = 'app' ORDER BY 1, 2, 3, 4;
--> grantor name | grantee name | table_name name | privilege_type character varying | is_grantable character varying(3) | with_hierarchy character varying(3)
--> gr_ann | gr_bob | t | SELECT | YES | YES
--> gr_bob | gr cy | t | SELECT | NO | YES
--> gr_own | PUBLIC | acls | SELECT | NO | YES
SELECT count(*) FROM information_schema.role_table_grants WHERE table_schema = 'app';
--> count bigint
--> 2
SELECT table_name FROM information_schema.tables WHERE table_schema = 'app' ORDER BY 1;
--> table_name name
--> acls
--> t
SELECT table_name, count(*) FROM information_schema.columns WHERE table_schema = 'app' GROUP BY 1 ORDER BY 1;
--> table_name name | count bigint
--> acls | 3
--> t | 2
SELECT table_name, view_definition FROM information_schema.views WHERE table_schema = 'app';
--> table_name name | view_definition character varying
--> acls | NULL
SELECT sequence_name FROM information_schema.sequences;
--> sequence_name name
SELECT constraint_name FROM information_schema.table_constraints WHERE table_schema = 'app';
--> constraint_name name
SELECT constraint_name FROM information_schema.key_column_usage WHERE table_schema = 'app';
--> constraint_name name
--> t_pkey
SELECT r, has_table_privilege(r, 't', 'select') AS s, has_table_privilege(r, 't', 'delete, UPDATE') AS u,
  has_table_privilege(r, 't'::regclass, 'insert with grant option') AS i, has_sequence_privilege(r, 't_id_seq', 'usage') AS q,
  has_schema_privilege(r, 'app', 'create') AS c, has_column_privilege(r, 't', 'v', 'update') AS v,
  has_any_column_privilege(r, 'w', 'select') AS w, has_database_privilege(r, current_database(), 'connect') AS d
  FROM (VALUES ('gr_own'::name), ('gr_ann'), ('gr_bob'), ('gr cy'), ('public')) a (r);
--> r name | s boolean | u boolean | i boolean | q boolean | c boolean | v boolean | w boolean | d boolean
--> gr cy | t | t | f | t | f | t | f | t
--> gr_ann | t | t | t | f | f | t | f | t
--> gr_bob | t | f | f | f | f | f | f | t
--> gr_own | t | t | t | t | t | t | t | t
--> public | f | f | f | f | f | f | f | t
SELECT has_table_privilege('t', 'select'), has_table_privilege(1, 'select'), has_schema_privilege(1, 'usage'),
  has_column_privilege('t', 9::int2, 'select'), has_table_privilege('pg_class', 'select'), has_table_privilege('pg_authid', 'select'),
  has_database_privilege(current_database(), 'create'), has_table_privilege('gr_ann'::regrole, 't', 'insert');
--> has_table_privilege boolean | has_table_privilege boolean | has_schema_privilege boolean | has_column_privilege boolean | has_table_privilege boolean | has_table_privilege boolean | has_database_privilege boolean | has_table_privilege boolean
--> t | NULL | NULL | NULL | t | f | f | t
SELECT has_table_privilege('t', 'usage');
--> ERROR 22023: unrecognized privilege type: "usage"
SELECT has_table_privilege('absent', 'select');
--> ERROR 42P01: relation "absent" does not exist
SELECT has_table_privilege('gr_absent', 't', 'select');
--> ERROR 42704: role "gr_absent" does not exist
SELECT has_sequence_privilege('t', 'select');
--> ERROR 42809: "t" is not a sequence
SELECT has_column_privilege('t', 'absent', 'select');
--> ERROR 42703: column "absent" of relation "t" does not exist
SELECT has_schema_privilege('absent', 'usage');
--> ERROR 3F000: schema "absent" does not exist
-- @crash
SET search_path = app;
DROP ROLE gr_bob;
--> ERROR 2BP01: role "gr_bob" cannot be dropped because some objects depend on it
--> DETAIL: privileges for table t
REVOKE SELECT ON t FROM gr_ann;
--> ERROR 2BP01: dependent privileges exist
--> HINT: Use CASCADE to revoke them too.
REVOKE GRANT OPTION FOR SELECT ON t FROM gr_ann CASCADE;
SELECT * FROM acls;
--> relname name | relowner regrole | relacl aclitem[]
--> t | gr_own | {gr_own=arwdDxtm/gr_own,gr_ann=a*rw/gr_own,gr_team=w/gr_own,gr_team=a/gr_ann}
--> t_id_seq | gr_own | {gr_own=rwU/gr_own,"\"gr cy\"=rwU/gr_own",gr_ann=r/gr_own}
--> w | gr_own | NULL
BEGIN;
REVOKE ALL ON ALL TABLES IN SCHEMA app FROM gr_ann, gr_team, gr_own CASCADE;
SELECT * FROM acls;
--> relname name | relowner regrole | relacl aclitem[]
--> t | gr_own | {}
--> t_id_seq | gr_own | {gr_own=rwU/gr_own,"\"gr cy\"=rwU/gr_own",gr_ann=r/gr_own}
--> w | gr_own | {}
ROLLBACK;

-- An owner can give up a privilege, and take it again.
SET ROLE gr_own;
REVOKE SELECT ON t FROM gr_own;
SELECT * FROM t;
--> ERROR 42501: permission denied for table t
SELECT * FROM w;
--> ERROR 42501: permission denied for table t
GRANT SELECT ON t TO gr_own;
SELECT * FROM w;
--> v text

ALTER TABLE t OWNER TO gr_ann;
--> ERROR 42501: must be able to SET ROLE "gr_ann"
RESET ROLE;
GRANT gr_ann TO gr_own;
SET ROLE gr_own;
ALTER TABLE t OWNER TO gr_ann;
--> ERROR 42501: permission denied for schema app
GRANT CREATE ON SCHEMA app TO gr_ann;
ALTER TABLE t OWNER TO gr_ann;
SELECT * FROM acls;
--> relname name | relowner regrole | relacl aclitem[]
--> t | gr_ann | {gr_ann=a*rwdDxtm/gr_ann,gr_team=aw/gr_ann}
--> t_id_seq | gr_ann | {gr_ann=rwU/gr_ann,"\"gr cy\"=rwU/gr_ann"}
--> w | gr_own | NULL
RESET ROLE;
ALTER SCHEMA app OWNER TO gr_bob;
SELECT nspacl FROM pg_namespace WHERE nspname = 'app';
--> nspacl aclitem[]
--> {gr_bob=UC/gr_bob,=U/gr_bob,gr_ann=C/gr_bob}
DROP ROLE gr_own;
--> ERROR 2BP01: role "gr_own" cannot be dropped because some objects depend on it
--> DETAIL: owner of view w\nowner of view acls
SET ROLE gr_bob;
DROP VIEW w, acls;
DROP TABLE t;
DROP SCHEMA app;
RESET ROLE;
DROP ROLE gr_own, gr_ann, gr_bob, "gr cy", gr_team;
