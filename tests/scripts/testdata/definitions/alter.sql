-- @wording on
CREATE TABLE t (a int, b text, c int CHECK (c > 0));
INSERT INTO t VALUES (1, '10', 5), (2, '20', 5), (NULL, '30', NULL);
--> INSERT 0 3

-- Present rows get a new column's default, and keep it when the default changes.
ALTER TABLE t ADD d int DEFAULT 7, ADD e text, ADD f serial;
ALTER TABLE t ALTER d SET DEFAULT 8;
INSERT INTO t (a, b) VALUES (4, '40');
--> INSERT 0 1
ALTER TABLE t ALTER d DROP DEFAULT;
INSERT INTO t (a, b) VALUES (5, '50');
--> INSERT 0 1
ALTER TABLE t ADD g numeric(4, 1) NOT NULL DEFAULT 1.25 CHECK (g > 1);
SELECT * FROM t ORDER BY b;
--> a integer | b text | c integer | d integer | e text | f integer | g numeric(4,1)
--> 1 | 10 | 5 | 7 | NULL | 1 | 1.3
--> 2 | 20 | 5 | 7 | NULL | 2 | 1.3
--> NULL | 30 | NULL | 7 | NULL | 3 | 1.3
--> 4 | 40 | NULL | 8 | NULL | 4 | 1.3
--> 5 | 50 | NULL | NULL | NULL | 5 | 1.3
ALTER TABLE t DROP e;
ALTER TABLE t ADD e int;
SELECT * FROM t ORDER BY b;
--> a integer | b text | c integer | d integer | f integer | g numeric(4,1) | e integer
--> 1 | 10 | 5 | 7 | 1 | 1.3 | NULL
--> 2 | 20 | 5 | 7 | 2 | 1.3 | NULL
--> NULL | 30 | NULL | 7 | 3 | 1.3 | NULL
--> 4 | 40 | NULL | 8 | 4 | 1.3 | NULL
--> 5 | 50 | NULL | NULL | 5 | 1.3 | NULL

ALTER TABLE t ADD a int;
--> ERROR 42701: column "a" of relation "t" already exists
ALTER TABLE t ADD IF NOT EXISTS a int;
ALTER TABLE t ADD h int NOT NULL;
--> ERROR 23502: column "h" of relation "t" contains null values
ALTER TABLE t ADD h int DEFAULT 0 CHECK (h > 0);
--> ERROR 23514: check constraint "t_h_check" of relation "t" is violated by some row
ALTER TABLE t ADD h int DEFAULT 1 UNIQUE;
--> ERROR 23505: could not create unique index "t_h_key"
--> DETAIL: Key (h)=(1) is duplicated.
ALTER TABLE t DROP z;
--> ERROR 42703: column "z" of relation "t" does not exist
ALTER TABLE t DROP IF EXISTS z;
ALTER TABLE t ALTER a SET NOT NULL;
--> ERROR 23502: column "a" of relation "t" contains null values
ALTER TABLE t ADD CHECK (a > 1);
--> ERROR 23514: check constraint "t_a_check" of relation "t" is violated by some row
ALTER TABLE t ADD UNIQUE (c);
--> ERROR 23505: could not create unique index "t_c_key"
--> DETAIL: Key (c)=(5) is duplicated.
ALTER TABLE t ADD PRIMARY KEY (a);
--> ERROR 23502: column "a" of relation "t" contains null values
ALTER TABLE t ADD PRIMARY KEY (g);
--> ERROR 23505: could not create unique index "t_pkey"
--> DETAIL: Key (g)=(1.3) is duplicated.
ALTER TABLE t ADD UNIQUE (z);
--> ERROR 42703: column "z" named in key does not exist
ALTER TABLE t ADD CONSTRAINT t_c_check CHECK (a > 0);
--> ERROR 42710: constraint "t_c_check" for relation "t" already exists

-- Keys can come and go over present rows.
ALTER TABLE t ADD PRIMARY KEY (b), ADD UNIQUE (a);
SELECT a, d, g FROM t WHERE b = '20';
--> a integer | d integer | g numeric(4,1)
--> 2 | 7 | 1.3
SELECT b FROM t WHERE a = 4;
--> b text
--> 40
INSERT INTO t (a, b) VALUES (9, '20');
--> ERROR 23505: duplicate key value violates unique constraint "t_pkey"
--> DETAIL: Key (b)=(20) already exists.
ALTER TABLE t ADD PRIMARY KEY (f);
--> ERROR 42P16: multiple primary keys for table "t" are not allowed
ALTER TABLE t ALTER b DROP NOT NULL;
--> ERROR 42P16: column "b" is in a primary key
ALTER TABLE t DROP CONSTRAINT t_b_not_null;
--> ERROR 42P16: column "b" is in a primary key
ALTER TABLE t DROP CONSTRAINT t_pkey;
INSERT INTO t (a, b) VALUES (9, '20');
--> INSERT 0 1
INSERT INTO t (a, b) VALUES (9, '21');
--> ERROR 23505: duplicate key value violates unique constraint "t_a_key"
--> DETAIL: Key (a)=(9) already exists.
ALTER TABLE t DROP CONSTRAINT nothing;
--> ERROR 42704: constraint "nothing" of relation "t" does not exist
ALTER TABLE t DROP CONSTRAINT IF EXISTS nothing;

ALTER TABLE t ALTER b TYPE int;
--> ERROR 42804: column "b" cannot be cast automatically to type integer
--> HINT: You might need to specify "USING b::integer".
ALTER TABLE t ALTER b TYPE date USING a;
--> ERROR 42804: result of USING clause for column "b" cannot be cast automatically to type date
--> HINT: You might need to add an explicit cast.
ALTER TABLE t ALTER b TYPE varchar(1);
--> ERROR 22001: value too long for type character varying(1)
ALTER TABLE t ALTER f TYPE date USING now();
--> ERROR 42804: default for column "f" cannot be cast automatically to type date
ALTER TABLE t ALTER a TYPE bigint, ALTER a TYPE text;
--> ERROR 0A000: cannot alter type of column "a" twice
ALTER TABLE t ALTER a TYPE int USING 1;
--> ERROR 23505: could not create unique index "t_a_key"
--> DETAIL: Key (a)=(1) is duplicated.
ALTER TABLE t ALTER c TYPE int USING -c;
--> ERROR 23514: check constraint "t_c_check" of relation "t" is violated by some row
ALTER TABLE t ALTER b TYPE int USING NULL;
--> ERROR 23502: column "b" of relation "t" contains null values
ALTER TABLE t ALTER b TYPE int USING b::int + coalesce(a, 0), ALTER a TYPE numeric, ADD h text DEFAULT 'new';
SELECT a, b, d, g, h FROM t ORDER BY b;
--> a numeric | b integer | d integer | g numeric(4,1) | h text
--> 1 | 11 | 7 | 1.3 | new
--> 2 | 22 | 7 | 1.3 | new
--> 9 | 29 | NULL | 1.3 | new
--> NULL | 30 | 7 | 1.3 | new
--> 4 | 44 | 8 | 1.3 | new
--> 5 | 55 | NULL | 1.3 | new
SELECT b FROM t WHERE a = 4.0;
--> b integer
--> 44
ALTER TABLE t ALTER h TYPE varchar;
ALTER TABLE t ALTER h TYPE varchar(3);
INSERT INTO t (b, h) VALUES (0, 'long');
--> ERROR 22001: value too long for type character varying(3)

-- A check follows its column through a rename, and goes with it.
ALTER TABLE t RENAME c TO count;
ALTER TABLE t ADD c int;
INSERT INTO t (b, c) VALUES (1, -1);
--> INSERT 0 1
-- @wording off
INSERT INTO t (b, count) VALUES (1, -1);
--> ERROR 23514
-- @wording on
ALTER TABLE t RENAME CONSTRAINT t_c_check TO positive;
ALTER TABLE t RENAME CONSTRAINT t_a_key TO one_a;
SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = 't'::regclass ORDER BY 1;
--> conname name | pg_get_constraintdef text
--> one_a | UNIQUE (a)
--> positive | CHECK ((count > 0))
--> t_b_not_null | NOT NULL b
--> t_f_not_null | NOT NULL f
--> t_g_check | CHECK ((g > (1)::numeric))
--> t_g_not_null | NOT NULL g
ALTER TABLE t DROP count, DROP a, DROP f;
SELECT conname FROM pg_constraint WHERE conrelid = 't'::regclass ORDER BY 1;
--> conname name
--> t_b_not_null
--> t_g_check
--> t_g_not_null
SELECT to_regclass('t_f_seq'), to_regclass('one_a');
--> to_regclass regclass | to_regclass regclass
--> NULL | NULL
ALTER TABLE t RENAME z TO y;
--> ERROR 42703: column "z" does not exist
ALTER TABLE t RENAME b TO d;
--> ERROR 42701: column "d" of relation "t" already exists
ALTER TABLE t RENAME CONSTRAINT nothing TO y;
--> ERROR 42704: constraint "nothing" for table "t" does not exist
ALTER TABLE t RENAME TO u;
ALTER TABLE t RENAME TO u;
--> ERROR 42P01: relation "t" does not exist
ALTER TABLE IF EXISTS t RENAME TO u;
ALTER VIEW u RENAME TO v;
--> ERROR 42809: "u" is not a view
ALTER TABLE pg_class ADD z int;
--> ERROR 42501: permission denied: "pg_class" is a system catalog
ALTER TABLE u OWNER TO nobody;
--> ERROR 42704: role "nobody" does not exist
ALTER TABLE u OWNER TO CURRENT_USER;

-- Dropping a column of the primary key keeps the rows.
CREATE TABLE k (a int, b int, c text, PRIMARY KEY (a, b));
INSERT INTO k VALUES (1, 1, 'x'), (1, 2, 'y');
--> INSERT 0 2
ALTER TABLE k DROP b;
INSERT INTO k VALUES (1, 'z');
--> INSERT 0 1
ALTER TABLE k ADD id int GENERATED BY DEFAULT AS IDENTITY (START 10) PRIMARY KEY;
-- @crash
SELECT * FROM k ORDER BY c;
--> a integer | c text | id integer
--> 1 | x | 10
--> 1 | y | 11
--> 1 | z | 12
SELECT * FROM u ORDER BY b;
--> b integer | d integer | g numeric(4,1) | e integer | h character varying(3) | c integer
--> 1 | NULL | 1.3 | NULL | new | -1
--> 11 | 7 | 1.3 | NULL | new | NULL
--> 22 | 7 | 1.3 | NULL | new | NULL
--> 29 | NULL | 1.3 | NULL | new | NULL
--> 30 | 7 | 1.3 | NULL | new | NULL
--> 44 | 8 | 1.3 | NULL | new | NULL
--> 55 | NULL | 1.3 | NULL | new | NULL

ALTER TABLE k ALTER id DROP NOT NULL;
--> ERROR 42601: column "id" of relation "k" is an identity column
ALTER TABLE k ALTER id SET DEFAULT 1;
--> ERROR 42601: column "id" of relation "k" is an identity column
ALTER TABLE k ALTER id DROP DEFAULT;
--> ERROR 42601: column "id" of relation "k" is an identity column
--> HINT: Use ALTER TABLE ... ALTER COLUMN ... DROP IDENTITY instead.
ALTER TABLE k ALTER id TYPE text;
--> ERROR 22023: identity column type must be smallint, integer, or bigint
ALTER TABLE k ALTER id ADD GENERATED ALWAYS AS IDENTITY;
--> ERROR 55000: column "id" of relation "k" is already an identity column
ALTER TABLE k ALTER c DROP IDENTITY;
--> ERROR 55000: column "c" of relation "k" is not an identity column
ALTER TABLE k ALTER c ADD GENERATED ALWAYS AS IDENTITY;
--> ERROR 22023: identity column type must be smallint, integer, or bigint
ALTER TABLE k ALTER id DROP IDENTITY;
ALTER TABLE k ALTER a ADD GENERATED ALWAYS AS IDENTITY (START 100);
INSERT INTO k (id) VALUES (0) RETURNING *;
--> a integer | c text | id integer
--> 100 | NULL | 0
--> INSERT 0 1
