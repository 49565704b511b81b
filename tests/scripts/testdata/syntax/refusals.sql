-- What weir lacks fails with 0A000 and its name, and leaves nothing behind.
-- @wording on
CREATE TABLE t (a int PRIMARY KEY, b text, c numeric, j jsonb, r int[]);
CREATE TABLE u (a int);
CREATE VIEW v5 AS SELECT a, b FROM t;
-- @weir only
CREATE TABLE x1 (a int REFERENCES t);
--> ERROR 0A000: a foreign key is not supported (at 24)
-- @weir only
CREATE TABLE x2 (a int, FOREIGN KEY (a) REFERENCES t(a));
--> ERROR 0A000: a foreign key is not supported (at 25)
-- @weir only
CREATE TABLE x3 (a int GENERATED ALWAYS AS (1) STORED);
--> ERROR 0A000: a generated column is not supported (at 41)
-- @weir only
CREATE TABLE x4 (a int) PARTITION BY RANGE (a);
--> ERROR 0A000: table partitioning is not supported (at 25)
-- @weir only
CREATE TABLE x5 (a int) INHERITS (t);
--> ERROR 0A000: table inheritance is not supported (at 25)
-- @weir only
CREATE TABLE x6 (LIKE t);
--> ERROR 0A000: CREATE TABLE (LIKE ..) is not supported (at 18)
-- @weir only
CREATE TEMP TABLE x7 (a int);
--> ERROR 0A000: a temporary relation is not supported (at 8)
-- @weir only
CREATE UNLOGGED TABLE x8 (a int);
--> ERROR 0A000: an unlogged relation is not supported (at 8)
-- @weir only
CREATE TABLE x9 (a int) WITH (fillfactor=50);
--> ERROR 0A000: a storage parameter is not supported (at 25)
-- @weir only
CREATE TABLE x10 (a int UNIQUE DEFERRABLE);
--> ERROR 0A000: a deferrable constraint is not supported (at 32)
-- @weir only
CREATE TABLE x11 (a int, EXCLUDE (a WITH =));
--> ERROR 0A000: an exclusion constraint is not supported (at 26)
-- @weir only
CREATE TABLE x13 (a text COLLATE "en_US");
--> ERROR 0A000: collation "en_US" is not supported
--> HINT: Text sorts by its bytes, as in collation "C".
-- @weir only
CREATE TABLE x15 (a timetz);
--> ERROR 0A000: type timetz is not supported (at 21)
-- @weir only
CREATE TABLE x16 (a money);
--> ERROR 0A000: type money is not supported (at 21)
-- @weir only
CREATE TABLE x17 (a inet);
--> ERROR 0A000: type inet is not supported (at 21)
-- @weir only
CREATE TABLE x18 (a bit(3));
--> ERROR 0A000: type bit is not supported (at 21)
-- @weir only
CREATE TABLE x19 (a int4range);
--> ERROR 0A000: type int4range is not supported (at 21)
-- @weir only
CREATE TABLE x20 (a tsvector);
--> ERROR 0A000: type tsvector is not supported (at 21)
-- @weir only
CREATE TABLE x21 (a xml);
--> ERROR 0A000: type xml is not supported (at 21)
-- @weir only
CREATE TABLE x22 (a point);
--> ERROR 0A000: type point is not supported (at 21)
-- @weir only
CREATE TABLE x23 (a int) TABLESPACE pg_default;
--> ERROR 0A000: TABLESPACE is not supported (at 26)
-- @weir only
CREATE TABLE x24 (a int) USING heap;
--> ERROR 0A000: a table access method is not supported (at 26)
-- @weir only
CREATE TABLE x25 (a text COMPRESSION pglz);
--> ERROR 0A000: COMPRESSION is not supported (at 26)
-- @weir only
CREATE TABLE x26 (a text STORAGE plain);
--> ERROR 0A000: STORAGE is not supported (at 26)
-- @weir only
CREATE TABLE x27 (a int CHECK (a>0) NOT ENFORCED);
--> ERROR 0A000: NOT ENFORCED is not supported (at 37)
-- @weir only
CREATE TABLE x28 (a int CHECK (a>0) NO INHERIT);
--> ERROR 0A000: NO INHERIT is not supported (at 37)
-- @weir only
CREATE TABLE x29 (a int, b int, PRIMARY KEY (a) INCLUDE (b));
--> ERROR 0A000: INCLUDE in a constraint is not supported (at 49)
-- @weir only
CREATE INDEX ON t (lower(b));
--> ERROR 0A000: an index on an expression is not supported (at 20)
-- @weir only
CREATE INDEX ON t (b) WHERE a > 0;
--> ERROR 0A000: a partial index is not supported (at 29)
-- @weir only
CREATE INDEX ON t USING gin (j);
--> ERROR 0A000: index access method "gin" is not supported
--> HINT: Leave out USING to get an ordered index.
-- @weir only
CREATE INDEX ON t USING hash (b);
--> ERROR 0A000: index access method "hash" is not supported
--> HINT: Leave out USING to get an ordered index.
-- @weir only
CREATE INDEX ON t (b text_pattern_ops);
--> ERROR 0A000: an operator class is not supported (at 22)
-- @weir only
CREATE INDEX ON t (b) INCLUDE (c);
--> ERROR 0A000: INCLUDE in an index is not supported (at 32)
-- @weir only
CREATE INDEX CONCURRENTLY ON t (b);
--> ERROR 0A000: CREATE INDEX CONCURRENTLY is not supported
--> HINT: A plain CREATE INDEX holds back neither readers nor inserts into streams.
-- @weir only
CREATE TYPE e AS ENUM ('a');
--> ERROR 0A000: CREATE TYPE is not supported (at 8)
-- @weir only
CREATE DOMAIN dd AS int;
--> ERROR 0A000: CREATE DOMAIN is not supported (at 8)
-- @weir only
CREATE FUNCTION f() RETURNS int AS 'select 1' LANGUAGE sql;
--> ERROR 0A000: CREATE FUNCTION is not supported (at 8)
-- @weir only
CREATE TRIGGER g BEFORE INSERT ON t EXECUTE FUNCTION f();
--> ERROR 0A000: CREATE TRIGGER is not supported (at 8)
-- @weir only
CREATE EXTENSION pgcrypto;
--> ERROR 0A000: CREATE EXTENSION is not supported (at 8)
-- @weir only
CREATE RULE r AS ON INSERT TO u DO NOTHING;
--> ERROR 0A000: CREATE RULE is not supported (at 8)
-- @weir only
CREATE STATISTICS s ON a,b FROM t;
--> ERROR 0A000: CREATE STATISTICS is not supported (at 8)
-- @weir only
CREATE VIEW v1 AS SELECT a FROM t WITH CHECK OPTION;
--> ERROR 0A000: WITH CHECK OPTION is not supported (at 35)
-- @weir only
CREATE VIEW v2 WITH (security_barrier) AS SELECT a FROM t;
--> ERROR 0A000: view option "security_barrier" is not supported (at 22)
-- @weir only
CREATE RECURSIVE VIEW v3(n) AS SELECT 1;
--> ERROR 0A000: CREATE RECURSIVE VIEW is not supported (at 8)
-- @weir only
CREATE TEMP VIEW v4 AS SELECT 1;
--> ERROR 0A000: a temporary relation is not supported (at 8)
-- @weir only
INSERT INTO v5 VALUES (3,'z');
--> ERROR 0A000: INSERT on a view is not supported
-- @weir only
UPDATE v5 SET b = 'q';
--> ERROR 0A000: UPDATE on a view is not supported
-- @weir only
DELETE FROM v5 WHERE a = 3;
--> ERROR 0A000: DELETE on a view is not supported
-- @weir only
MERGE INTO t USING u ON t.a=u.a WHEN MATCHED THEN DELETE;
--> ERROR 0A000: MERGE is not supported (at 1)
-- @weir only
SELECT * INTO y1 FROM t;
--> ERROR 0A000: SELECT INTO is not supported (at 10)
--> HINT: Use CREATE TABLE .. AS.
-- @weir only
SELECT * FROM t TABLESAMPLE system (100);
--> ERROR 0A000: TABLESAMPLE is not supported (at 17)
-- @weir only
SELECT a FROM t FOR UPDATE NOWAIT;
--> ERROR 0A000: FOR UPDATE with NOWAIT or SKIP LOCKED is not supported (at 17)
--> HINT: One transaction at a time writes tables. Set lock_timeout to bound the wait.
-- @weir only
SELECT rank(1) WITHIN GROUP (ORDER BY a) FROM t;
--> ERROR 0A000: the hypothetical-set aggregate rank is not supported (at 8)
-- @weir only
WITH RECURSIVE w(n) AS (SELECT 1 UNION ALL SELECT n+1 FROM w WHERE n<3) SEARCH DEPTH FIRST BY n SET o SELECT * FROM w;
--> ERROR 0A000: SEARCH in a recursive query is not supported (at 73)
-- @weir only
WITH RECURSIVE w(n) AS (SELECT 1 UNION ALL SELECT n+1 FROM w WHERE n<3) CYCLE n SET c USING p SELECT * FROM w;
--> ERROR 0A000: CYCLE in a recursive query is not supported (at 73)
-- @weir only
SELECT '{{1},{2}}'::int[];
--> ERROR 0A000: an array of more than one dimension is not supported (at 8)
-- @weir only
SELECT '[0:1]={1,2}'::int[];
--> ERROR 0A000: an array whose first subscript is not 1 is not supported (at 8)
-- @weir only
SELECT ARRAY[[1],[2]];
--> ERROR 0A000: a multidimensional array is not supported (at 8)
-- @weir only
UPDATE t SET r[1] = 5 WHERE a = 1 RETURNING r;
--> ERROR 0A000: assigning to an element or a field of a column is not supported (at 15)
-- @weir only
UPDATE t SET j['a'] = '2' WHERE a = 1 RETURNING j;
--> ERROR 0A000: assigning to an element or a field of a column is not supported (at 15)
-- @weir only
UPDATE t SET b = 'x' WHERE CURRENT OF cur;
--> ERROR 0A000: WHERE CURRENT OF is not supported (at 28)
-- @weir only
SELECT concat(VARIADIC ARRAY[1,2]);
--> ERROR 0A000: VARIADIC is not supported (at 15)
-- @weir only
SELECT j @? '$.a' FROM t;
--> ERROR 0A000: the operator @? is not supported (at 10)
-- @weir only
SELECT '1' IS json;
--> ERROR 0A000: IS JSON is not supported (at 15)
-- @weir only
SELECT current_time;
--> ERROR 0A000: the function current_time is not supported (at 8)
-- @weir only
SELECT 'a' COLLATE "en_US";
--> ERROR 0A000: collation "en_US" is not supported (at 12)
--> HINT: Text sorts by its bytes, as in collation "C".
-- @weir only
SELECT B'101';
--> ERROR 0A000: a bit string is not supported (at 8)
-- @weir only
SELECT X'1f';
--> ERROR 0A000: a bit string is not supported (at 8)
-- @weir only
SELECT xmlelement(name a);
--> ERROR 0A000: XMLELEMENT(..) is not supported (at 8)
-- @weir only
SELECT json_object('a':1);
--> ERROR 0A000: the JSON_OBJECT constructor is not supported (at 8)
--> HINT: Use json_build_object.
-- @weir only
SELECT range_agg(int4range(1,2));
--> ERROR 0A000: the function int4range is not supported (at 18)
-- @weir only
SELECT to_tsvector('a');
--> ERROR 0A000: the function to_tsvector is not supported (at 8)
-- @weir only
SELECT inet '1.1.1.1';
--> ERROR 0A000: type inet is not supported (at 8)
-- @weir only
EXPLAIN (FORMAT yaml) SELECT 1;
--> ERROR 0A000: EXPLAIN in the format YAML is not supported (at 10)
-- @weir only
EXPLAIN (generic_plan) SELECT $1::int;
--> ERROR 0A000: the EXPLAIN option GENERIC_PLAN is not supported (at 10)
-- @weir only
ALTER TABLE t ALTER COLUMN b SET STATISTICS 10;
--> ERROR 0A000: ALTER COLUMN .. SET STATISTICS is not supported (at 30)
-- @weir only
ALTER TABLE t SET (fillfactor=50);
--> ERROR 0A000: ALTER TABLE .. SET is not supported (at 15)
-- @weir only
ALTER TABLE t ENABLE ROW LEVEL SECURITY;
-- @weir only
ALTER TABLE t ADD CONSTRAINT k CHECK (a>0) NOT VALID;
--> ERROR 0A000: NOT VALID is not supported (at 44)
-- @weir only
ALTER TABLE t VALIDATE CONSTRAINT k;
--> ERROR 0A000: ALTER TABLE .. VALIDATE CONSTRAINT is not supported (at 15)
-- @weir only
ALTER TABLE t REPLICA IDENTITY FULL;
--> ERROR 0A000: ALTER TABLE .. REPLICA IDENTITY FULL is not supported (at 15)
-- @weir only
ALTER TABLE t CLUSTER ON t_pkey;
--> ERROR 0A000: ALTER TABLE .. CLUSTER ON is not supported (at 15)
-- @weir only
ALTER TABLE t SET UNLOGGED;
--> ERROR 0A000: ALTER TABLE .. SET UNLOGGED is not supported (at 15)
-- @weir only
REINDEX TABLE t;
--> ERROR 0A000: REINDEX is not supported (at 1)
-- @weir only
CLUSTER t USING t_pkey;
--> ERROR 0A000: CLUSTER is not supported (at 1)
-- @weir only
PREPARE TRANSACTION 'x';
--> ERROR 0A000: two-phase commit is not supported (at 9)
-- @weir only
SET CONSTRAINTS ALL DEFERRED;
--> ERROR 0A000: SET CONSTRAINTS is not supported (at 5)
-- @weir only
SET datestyle = 'German';
--> ERROR 0A000: DateStyle "German" is not supported
--> HINT: The only supported value is "ISO, MDY".
-- @weir only
SET intervalstyle = 'iso_8601';
--> ERROR 0A000: IntervalStyle "iso_8601" is not supported
--> HINT: The only supported value is "postgres".
-- @weir only
SET bytea_output = 'escape';
--> ERROR 0A000: bytea_output "escape" is not supported
--> HINT: The only supported value is "hex".
-- @weir only
SET standard_conforming_strings = off;
--> ERROR 0A000: standard_conforming_strings "off" is not supported
--> HINT: The only supported value is "on".
-- @weir only
SET array_nulls = off;
--> ERROR 0A000: array_nulls "off" is not supported
--> HINT: The only supported value is "on".
-- @weir only
COMMENT ON DATABASE weir IS 'x';
--> ERROR 0A000: COMMENT ON DATABASE is not supported
-- @weir only
CREATE SCHEMA s1 CREATE TABLE q (a int);
--> ERROR 0A000: a statement inside CREATE SCHEMA is not supported (at 18)
-- @weir only
SECURITY LABEL ON TABLE t IS 'x';
--> ERROR 0A000: SECURITY LABEL is not supported (at 1)
-- @weir only
SELECT overlay('a' placing 'b' FROM 1), normalize('a');
--> ERROR 0A000: NORMALIZE(..) is not supported (at 41)
-- @weir only
SELECT '10:00'::TIME AT TIME ZONE 'UTC';
--> ERROR 0A000: timezone of type time with time zone is not supported (at 22)
SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace ORDER BY 1;
--> relname name
--> t
--> t_pkey
--> u
--> v5
-- @weir only
SELECT r[1][1] FROM t;
--> ERROR 0A000: a subscript of a second dimension is not supported (at 12)
-- @weir only
SELECT r[1:2][1] FROM t;
--> ERROR 0A000: a subscript of a second dimension is not supported (at 14)
-- @weir only
SELECT json_agg_strict(a) FROM t;
--> ERROR 0A000: the function json_agg_strict is not supported (at 8)
-- @weir only
SELECT pg_advisory_lock(1);
--> ERROR 0A000: the function pg_advisory_lock is not supported (at 8)
-- @weir only
SET work_mem = '1GB';
--> ERROR 0A000: the setting work_mem is not supported
