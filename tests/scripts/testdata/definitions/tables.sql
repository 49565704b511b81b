-- @wording on
-- Constraints get the names that PostgreSQL gives them.
CREATE TABLE t (a int PRIMARY KEY, b text UNIQUE, c int CHECK (c > 0), d serial, e int GENERATED ALWAYS AS IDENTITY,
  CHECK (a > c), CHECK (c < 10), UNIQUE (b, c), UNIQUE (a));
SELECT conname, contype, conkey, pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = 't'::regclass ORDER BY 1;
--> conname name | contype "char" | conkey smallint[] | pg_get_constraintdef text
--> t_a_not_null | n | {1} | NOT NULL a
--> t_b_c_key | u | {2,3} | UNIQUE (b, c)
--> t_b_key | u | {2} | UNIQUE (b)
--> t_c_check | c | {3} | CHECK ((c > 0))
--> t_c_check1 | c | {3} | CHECK ((c < 10))
--> t_check | c | {1,3} | CHECK ((a > c))
--> t_d_not_null | n | {4} | NOT NULL d
--> t_e_not_null | n | {5} | NOT NULL e
--> t_pkey | p | {1} | PRIMARY KEY (a)
CREATE TABLE a_table_with_a_name_that_is_nearly_as_long_as_a_name_may_be (a_column_with_quite_a_long_name_as_well serial UNIQUE, é int NOT NULL);
SELECT relname FROM pg_class WHERE relname LIKE 'a\_table%' ORDER BY 1;
--> relname name
--> a_table_with_a_name_that_is_n_a_column_with_quite_a_long_na_key
--> a_table_with_a_name_that_is_n_a_column_with_quite_a_long_na_seq
--> a_table_with_a_name_that_is_nearly_as_long_as_a_name_may_be
SELECT conname FROM pg_constraint WHERE conname LIKE 'a\_table%' ORDER BY 1;
--> conname name
--> a_table_with_a_name_that_is_a_column_with_quite_a_long_not_null
--> a_table_with_a_name_that_is_n_a_column_with_quite_a_long_na_key
--> a_table_with_a_name_that_is_nearly_as_long_as_a_nam_é_not_null
CREATE TABLE u_pkey (a int);
CREATE TABLE u (a int PRIMARY KEY, CONSTRAINT named UNIQUE (b), b int UNIQUE);
SELECT indexname FROM pg_indexes WHERE tablename = 'u' ORDER BY 1;
--> indexname name
--> named
--> u_pkey1

INSERT INTO t (a, b, c) VALUES (5, 'x', 1), (6, 'y', 2) RETURNING *;
--> a integer | b text | c integer | d integer | e integer
--> 5 | x | 1 | 1 | 1
--> 6 | y | 2 | 2 | 2
--> INSERT 0 2
INSERT INTO t (a, b, c) VALUES (5, 'z', 1);
--> ERROR 23505: duplicate key value violates unique constraint "t_pkey"
--> DETAIL: Key (a)=(5) already exists.
INSERT INTO t (a, b, c) VALUES (7, 'x', 1);
--> ERROR 23505: duplicate key value violates unique constraint "t_b_key"
--> DETAIL: Key (b)=(x) already exists.
INSERT INTO t (a, b, c) VALUES (1, 'z', 3);
--> ERROR 23514: new row for relation "t" violates check constraint "t_check"
--> DETAIL: Failing row contains (1, z, 3, 5, 5).
INSERT INTO t (b) VALUES ('z');
--> ERROR 23502: null value in column "a" of relation "t" violates not-null constraint
--> DETAIL: Failing row contains (null, z, null, 6, 6).

CREATE TABLE t (a int);
--> ERROR 42P07: relation "t" already exists
CREATE TABLE IF NOT EXISTS t (a int);
CREATE TABLE x (a int, a int);
--> ERROR 42701: column "a" specified more than once
CREATE TABLE x (a int PRIMARY KEY, b int PRIMARY KEY);
--> ERROR 42P16: multiple primary keys for table "x" are not allowed (at 42)
CREATE TABLE x (a int, PRIMARY KEY (b));
--> ERROR 42703: column "b" named in key does not exist (at 24)
CREATE TABLE x (a int, UNIQUE (a, a));
--> ERROR 42701: column "a" appears twice in unique constraint (at 24)
CREATE TABLE x (a int NULL NOT NULL);
--> ERROR 42601: conflicting NULL/NOT NULL declarations for column "a" of table "x" (at 28)
CREATE TABLE x (a int DEFAULT 1 DEFAULT 2);
--> ERROR 42601: multiple default values specified for column "a" of table "x" (at 33)
CREATE TABLE x (a serial DEFAULT 2);
--> ERROR 42601: multiple default values specified for column "a" of table "x"
CREATE TABLE x (a serial[]);
--> ERROR 0A000: array of serial is not implemented (at 19)
CREATE TABLE x (a int DEFAULT 1 GENERATED ALWAYS AS IDENTITY);
--> ERROR 42601: both default and identity specified for column "a" of table "x" (at 33)
CREATE TABLE x (a text GENERATED ALWAYS AS IDENTITY);
--> ERROR 22023: identity column type must be smallint, integer, or bigint
CREATE TABLE x (a record);
--> ERROR 42P16: column "a" has pseudo-type record
CREATE TABLE x (a nothing);
--> ERROR 42704: type "nothing" does not exist (at 19)
CREATE TABLE x (ctid int);
--> ERROR 42701: column name "ctid" conflicts with a system column name
CREATE TABLE x (a int DEFAULT 'one');
--> ERROR 22P02: invalid input syntax for type integer: "one" (at 31)
CREATE TABLE x (a int DEFAULT now());
--> ERROR 42804: column "a" is of type integer but default expression is of type timestamp with time zone
--> HINT: You will need to rewrite or cast the expression.
CREATE TABLE x (a int DEFAULT (SELECT 1));
--> ERROR 0A000: cannot use subquery in DEFAULT expression (at 31)
CREATE TABLE x (a int DEFAULT sum(1));
--> ERROR 42803: aggregate functions are not allowed in DEFAULT expressions (at 31)
CREATE TABLE x (a int, b int DEFAULT a);
--> ERROR 0A000: cannot use column reference in DEFAULT expression (at 38)
CREATE TABLE x (a int CHECK (a + 1));
--> ERROR 42804: argument of CHECK must be type boolean, not type integer (at 30)
CREATE TABLE x (a int CHECK (b > 0));
--> ERROR 42703: column "b" does not exist (at 30)
CREATE TABLE x (a int CHECK (a > (SELECT 1)));
--> ERROR 0A000: cannot use subquery in check constraint (at 34)
CREATE TABLE x (a int CONSTRAINT k CHECK (a > 0), CONSTRAINT k UNIQUE (a));
--> ERROR 42710: constraint "k" for relation "x" already exists
CREATE TABLE x (a int CONSTRAINT t UNIQUE);
--> ERROR 42P07: relation "t" already exists
CREATE TABLE pg_catalog.x (a int);
--> ERROR 42501: permission denied to create "pg_catalog.x"
--> DETAIL: System catalog modifications are currently disallowed.
CREATE TABLE nowhere.x (a int);
--> ERROR 3F000: schema "nowhere" does not exist (at 14)
-- @wording off
CREATE TABLE x (a json PRIMARY KEY);
--> ERROR 42704
CREATE TABLE x (a int COLLATE "C");
--> ERROR 42804
-- @wording on
SELECT to_regclass('x');
--> to_regclass regclass
--> NULL

CREATE TABLE nothing_in_it ();
INSERT INTO nothing_in_it DEFAULT VALUES;
--> INSERT 0 1
SELECT count(*) FROM nothing_in_it;
--> count bigint
--> 1

-- A default's 'now' is the moment of its definition.
CREATE TABLE moments (fixed timestamptz DEFAULT 'now', moving timestamptz DEFAULT now());
INSERT INTO moments DEFAULT VALUES;
--> INSERT 0 1
INSERT INTO moments DEFAULT VALUES;
--> INSERT 0 1
SELECT count(DISTINCT fixed) AS fixed, count(DISTINCT moving) AS moving FROM moments;
--> fixed bigint | moving bigint
--> 1 | 2

CREATE TABLE copied (id) AS SELECT a, b, c * 1.5 AS half, 'text' AS literal, b::varchar(3) AS short FROM t;
--> SELECT 2
SELECT * FROM copied ORDER BY 1;
--> id integer | b text | half numeric | literal text | short character varying(3)
--> 5 | x | 1.5 | text | x
--> 6 | y | 3.0 | text | y
SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 'copied'::regclass AND attnum > 0 ORDER BY attnum;
--> attname name | format_type text
--> id | integer
--> b | text
--> half | numeric
--> literal | text
--> short | character varying(3)
CREATE TABLE IF NOT EXISTS copied AS SELECT 1;
CREATE TABLE shape AS TABLE t WITH NO DATA;
SELECT * FROM shape;
--> a integer | b text | c integer | d integer | e integer
CREATE TABLE many AS SELECT generate_series(1, 5000) AS n;
--> SELECT 5000
CREATE TABLE x (a, b, c) AS SELECT 1;
--> ERROR 42601: too many column names were specified
CREATE TABLE x AS SELECT 1 AS a, 2 AS a;
--> ERROR 42701: column "a" specified more than once
CREATE TABLE x AS SELECT 1 / (n - 4000) FROM many;
--> ERROR 22012: division by zero
SELECT to_regclass('x');
--> to_regclass regclass
--> NULL

TRUNCATE t, many;
INSERT INTO t (a, b, c) VALUES (5, 'x', 1) RETURNING *;
--> a integer | b text | c integer | d integer | e integer
--> 5 | x | 1 | 7 | 7
--> INSERT 0 1
TRUNCATE t RESTART IDENTITY;
INSERT INTO t (a, b, c) VALUES (5, 'x', 1) RETURNING *;
--> a integer | b text | c integer | d integer | e integer
--> 5 | x | 1 | 1 | 1
--> INSERT 0 1
-- @crash
SELECT * FROM t;
--> a integer | b text | c integer | d integer | e integer
--> 5 | x | 1 | 1 | 1
SELECT count(*) FROM many;
--> count bigint
--> 0
INSERT INTO t (a, b, c) VALUES (9, 'x', 1);
--> ERROR 23505: duplicate key value violates unique constraint "t_b_key"
--> DETAIL: Key (b)=(x) already exists.
