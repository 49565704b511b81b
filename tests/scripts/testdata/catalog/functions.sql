SELECT oid, typname, typlen, typbyval, typtype, typcategory, typispreferred, typelem, typarray, typalign, typstorage, typcollation,
       typinput = 'pg_catalog.array_in'::regproc AS is_array
FROM pg_type WHERE typname IN ('bool', 'int2', 'int4', '_int4', 'int8', '_int8', 'float8', 'numeric', 'text', '_text', 'varchar', 'bpchar',
  'bytea', 'uuid', 'json', 'jsonb', 'date', 'time', 'timestamptz', 'interval', 'oid', 'char', 'record', 'void', 'int2vector') ORDER BY 1;
--> oid oid | typname name | typlen smallint | typbyval boolean | typtype "char" | typcategory "char" | typispreferred boolean | typelem oid | typarray oid | typalign "char" | typstorage "char" | typcollation oid | is_array boolean
--> 16 | bool | 1 | t | b | B | t | 0 | 1000 | c | p | 0 | f
--> 17 | bytea | -1 | f | b | U | f | 0 | 1001 | i | x | 0 | f
--> 18 | char | 1 | t | b | Z | f | 0 | 1002 | c | p | 0 | f
--> 20 | int8 | 8 | t | b | N | f | 0 | 1016 | d | p | 0 | f
--> 21 | int2 | 2 | t | b | N | f | 0 | 1005 | s | p | 0 | f
--> 22 | int2vector | -1 | f | b | A | f | 21 | 1006 | i | p | 0 | f
--> 23 | int4 | 4 | t | b | N | f | 0 | 1007 | i | p | 0 | f
--> 25 | text | -1 | f | b | S | t | 0 | 1009 | i | x | 100 | f
--> 26 | oid | 4 | t | b | N | t | 0 | 1028 | i | p | 0 | f
--> 114 | json | -1 | f | b | U | f | 0 | 199 | i | x | 0 | f
--> 701 | float8 | 8 | t | b | N | t | 0 | 1022 | d | p | 0 | f
--> 1007 | _int4 | -1 | f | b | A | f | 23 | 0 | i | x | 0 | t
--> 1009 | _text | -1 | f | b | A | f | 25 | 0 | i | x | 100 | t
--> 1016 | _int8 | -1 | f | b | A | f | 20 | 0 | d | x | 0 | t
--> 1042 | bpchar | -1 | f | b | S | f | 0 | 1014 | i | x | 100 | f
--> 1043 | varchar | -1 | f | b | S | f | 0 | 1015 | i | x | 100 | f
--> 1082 | date | 4 | t | b | D | f | 0 | 1182 | i | p | 0 | f
--> 1083 | time | 8 | t | b | D | f | 0 | 1183 | d | p | 0 | f
--> 1184 | timestamptz | 8 | t | b | D | t | 0 | 1185 | d | p | 0 | f
--> 1186 | interval | 16 | f | b | T | t | 0 | 1187 | d | p | 0 | f
--> 1700 | numeric | -1 | f | b | N | f | 0 | 1231 | i | m | 0 | f
--> 2249 | record | -1 | f | p | P | f | 0 | 2287 | d | x | 0 | f
--> 2278 | void | 4 | t | p | P | f | 0 | 0 | i | p | 0 | f
--> 2950 | uuid | 16 | f | b | U | f | 0 | 2951 | c | p | 0 | f
--> 3802 | jsonb | -1 | f | b | U | f | 0 | 3807 | i | x | 0 | f
SELECT format_type(1043, 14), format_type(1042, -1), format_type(1042, NULL), format_type(1700, 655366), format_type(1007, -1),
       format_type(1184, 3), format_type(0, -1), format_type(999999, NULL), format_type(NULL, 1);
--> format_type text | format_type text | format_type text | format_type text | format_type text | format_type text | format_type text | format_type text | format_type text
--> character varying(10) | bpchar | character | numeric(10,2) | integer[] | timestamp(3) with time zone | - | ??? | NULL
SELECT 'int'::regtype, 'varchar(3)[]'::regtype, 'pg_catalog.float8'::regtype::oid, 1114::regtype, 'pg_class'::regclass::oid, 99999::regclass;
--> regtype regtype | regtype regtype | oid oid | regtype regtype | oid oid | regclass regclass
--> integer | character varying[] | 701 | timestamp without time zone | 1259 | 99999
CREATE TABLE "select" (a int);
CREATE TABLE "Odd.""name" (a int);
SELECT 'select'::regclass, ' PUBLIC . "Odd.""name" '::regclass, 'public'::regnamespace::oid;
--> regclass regclass | regclass regclass | oid oid
--> "select" | "Odd.""name" | 2200
SELECT to_regclass('nothing'), to_regclass('nowhere.t'), to_regtype('nothing'), to_regnamespace('nothing'), to_regrole('nothing');
--> to_regclass regclass | to_regclass regclass | to_regtype regtype | to_regnamespace regnamespace | to_regrole regrole
--> NULL | NULL | NULL | NULL | NULL
SELECT 'nothing'::regclass;
--> ERROR 42P01
SELECT 'a b'::regclass;
--> ERROR 42602
SELECT 'a.'::regclass;
--> ERROR 42602
SELECT ''::regclass;
--> ERROR 42602
SELECT 'a.b.c.d'::regclass;
--> ERROR 42601
SELECT 'nothing'::regtype;
--> ERROR 42704
SELECT 'nothing'::regnamespace;
--> ERROR 3F000
SELECT 'nothing'::regrole;
--> ERROR 42704
SELECT 'nothing'::regproc;
--> ERROR 42883
SELECT 'round'::regproc;
--> ERROR 42725
SELECT pg_table_is_visible(1), pg_get_indexdef(1), pg_get_constraintdef(1), pg_get_viewdef(1), obj_description(1, 'pg_class'), col_description(1259, 70000), pg_table_size(1);
--> pg_table_is_visible boolean | pg_get_indexdef text | pg_get_constraintdef text | pg_get_viewdef text | obj_description text | col_description text | pg_table_size bigint
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT pg_get_userbyid(1), pg_encoding_to_char(6), pg_size_pretty(12.5), pg_size_pretty(123456789012345678901234567890);
--> pg_get_userbyid name | pg_encoding_to_char name | pg_size_pretty text | pg_size_pretty text
--> unknown (OID=1) | UTF8 | 12.5 bytes | 109651655766237 PB
SELECT n, pg_size_pretty(n) FROM unnest('{0,10239,10240,-10752,10485247,10485248,9223372036854775807,-9223372036854775808}'::int8[]) n;
--> n bigint | pg_size_pretty text
--> -10752 | -11 kB
--> -9223372036854775808 | -8192 PB
--> 0 | 0 bytes
--> 10239 | 10239 bytes
--> 10240 | 10 kB
--> 10485247 | 10239 kB
--> 10485248 | 10 MB
--> 9223372036854775807 | 8192 PB
SELECT * FROM pg_get_keywords() WHERE word IN ('abort', 'between', 'left', 'select') ORDER BY 1;
--> word text | catcode "char" | barelabel boolean | catdesc text | baredesc text
--> abort | U | t | unreserved | can be bare label
--> between | C | t | unreserved (cannot be function or type name) | can be bare label
--> left | T | t | reserved (can be function or type name) | can be bare label
--> select | R | t | reserved | can be bare label
SELECT * FROM information_schema._pg_expandarray(ARRAY['a', 'b']);
--> x text | n integer
--> a | 1
--> b | 2
SELECT pg_get_function_result(oid), pg_get_function_arguments(oid), provolatile, proisstrict FROM pg_proc WHERE proname = 'repeat';
--> pg_get_function_result text | pg_get_function_arguments text | provolatile "char" | proisstrict boolean
--> text | text, integer | i | t
SELECT name, setting, vartype FROM pg_settings WHERE name = 'standard_conforming_strings';
--> name text | setting text | vartype text
--> standard_conforming_strings | on | bool
SELECT state, query FROM pg_stat_activity WHERE pid = pg_backend_pid();
--> state text | query text
--> active | SELECT state, query FROM pg_stat_activity WHERE pid = pg_backend_pid();

-- A view is shown as it was written, with stand-ins for what has been renamed.
CREATE TABLE t (a int, b int);
CREATE TABLE other (c int);
CREATE VIEW v AS SELECT t.a, o.c FROM t JOIN public . "other" o ON a = c;
-- @weir only
SELECT pg_get_viewdef('v');
--> pg_get_viewdef text
-->  SELECT t.a, o.c FROM t JOIN public . "other" o ON a = c;
ALTER TABLE other RENAME TO "Another";
ALTER TABLE t RENAME a TO z;
-- @weir only
SELECT pg_get_viewdef('v'::regclass, true);
--> pg_get_viewdef text
-->  SELECT t.a, o.c FROM (SELECT z AS a, b FROM t) t JOIN "Another" o ON a = c;

SELECT 'trigger'::regtype::oid, 2277::regtype, format_type(2276, NULL), has_database_privilege(current_database(), 'connect');
--> oid oid | regtype regtype | format_type text | has_database_privilege boolean
--> 2279 | anyarray | "any" | t
