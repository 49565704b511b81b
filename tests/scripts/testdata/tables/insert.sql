-- Every source of rows, with defaults and assignment casts.
CREATE TABLE item (id integer PRIMARY KEY, name text NOT NULL DEFAULT 'unnamed', code varchar(3), price numeric(6,2) DEFAULT 1 + 1);
INSERT INTO item VALUES (1, 'one', 'a', 1.005), (2, DEFAULT, NULL, DEFAULT), (3, 42, 'c  ', '3');
--> INSERT 0 3
INSERT INTO item (price, id) VALUES (7, 4.5), (-0.0, '6');
--> INSERT 0 2
INSERT INTO item VALUES (7);
--> INSERT 0 1
INSERT INTO item VALUES (4 + 4, upper('eight'), DEFAULT), (9, (SELECT max(name) FROM item), 'i');
--> INSERT 0 2
INSERT INTO item (id, name) VALUES (10, true), (11, 1.50), (12, 007), (13, 1e3);
--> INSERT 0 4
INSERT INTO item (id, price) SELECT id + 20, '9.999' FROM item WHERE id < 3;
--> INSERT 0 2
INSERT INTO item (id) VALUES (32), (31), (30) ORDER BY 1 LIMIT 2;
--> INSERT 0 2
INSERT INTO item (id, name) VALUES (generate_series(40, 42), DEFAULT);
--> INSERT 0 3
WITH more AS (SELECT 50 AS id) INSERT INTO item SELECT * FROM more;
--> INSERT 0 1
INSERT INTO item SELECT * FROM item WHERE false;
--> INSERT 0 0
SELECT * FROM item ORDER BY id;
--> id integer | name text | code character varying(3) | price numeric(6,2)
--> 1 | one | a | 1.01
--> 2 | unnamed | NULL | 2.00
--> 3 | 42 | c   | 3.00
--> 5 | unnamed | NULL | 7.00
--> 6 | unnamed | NULL | 0.00
--> 7 | unnamed | NULL | 2.00
--> 8 | EIGHT | NULL | 2.00
--> 9 | unnamed | i | 2.00
--> 10 | true | NULL | 2.00
--> 11 | 1.50 | NULL | 2.00
--> 12 | 7 | NULL | 2.00
--> 13 | 1000 | NULL | 2.00
--> 21 | unnamed | NULL | 10.00
--> 22 | unnamed | NULL | 10.00
--> 30 | unnamed | NULL | 2.00
--> 31 | unnamed | NULL | 2.00
--> 40 | unnamed | NULL | 2.00
--> 41 | unnamed | NULL | 2.00
--> 42 | unnamed | NULL | 2.00
--> 50 | unnamed | NULL | 2.00

-- A statement does not see its own rows.
CREATE TABLE doubled (n integer);
INSERT INTO doubled SELECT generate_series(1, 5000);
--> INSERT 0 5000
INSERT INTO doubled SELECT n + 5000 FROM doubled;
--> INSERT 0 5000
INSERT INTO doubled DEFAULT VALUES;
--> INSERT 0 1
SELECT count(*), count(n), count(DISTINCT n), max(n) FROM doubled;
--> count bigint | count bigint | count bigint | max integer
--> 10001 | 10000 | 10000 | 10000

-- A literal reads as it would through its own type and a cast.
CREATE TABLE kinds (f float8, r real, s smallint, b boolean, t timestamp(0), i interval day, c char(3), a integer[], x text);
INSERT INTO kinds VALUES (-0.0, 0.1, 2.5, true, '2027-01-04 09:00:00.6', '1', 'a', '{1,NULL}', 'a '::char(3)),
  ('-0', 16777217, -3.5, 'no', '2027-01-04'::date, '1 day 1 hour'::interval, 'abcdef'::varchar(2), NULL::integer[], 1.0::float8),
  (1e-3, -0, 1e2, NULL, '2027-01-04 09:00'::timestamp, NULL, 'xy'::bpchar, '{}', '1'::integer);
--> INSERT 0 3
SELECT * FROM kinds ORDER BY s;
--> f double precision | r real | s smallint | b boolean | t timestamp(0) without time zone | i interval day | c character(3) | a integer[] | x text
--> -0 | 1.6777216e+07 | -4 | f | 2027-01-04 00:00:00 | 1 day | ab  | NULL | 1
--> 0 | 0.1 | 3 | t | 2027-01-04 09:00:01 | 1 day | a   | {1,NULL} | a
--> 0.001 | 0 | 100 | NULL | 2027-01-04 09:00:00 | NULL | xy  | {} | 1

CREATE TABLE nothing ();
INSERT INTO nothing DEFAULT VALUES RETURNING 1 AS one;
--> one integer
--> 1
--> INSERT 0 1
INSERT INTO nothing SELECT FROM generate_series(1, 2);
--> INSERT 0 2
SELECT count(*) FROM nothing;
--> count bigint
--> 3

-- @wording on
INSERT INTO missing VALUES (1);
--> ERROR 42P01: relation "missing" does not exist (at 13)
INSERT INTO item (id, colour) VALUES (1, 2);
--> ERROR 42703: column "colour" of relation "item" does not exist (at 23)
INSERT INTO item (id, id) VALUES (1, 2);
--> ERROR 42701: column "id" specified more than once (at 23)
INSERT INTO item (id) VALUES (1, 2);
--> ERROR 42601: INSERT has more expressions than target columns (at 34)
INSERT INTO item (id, name) VALUES (1);
--> ERROR 42601: INSERT has more target columns than expressions (at 23)
INSERT INTO item (id) VALUES (1 + 1, 2);
--> ERROR 42601: INSERT has more expressions than target columns (at 38)
INSERT INTO item VALUES (1), (1, 'a');
--> ERROR 42601: VALUES lists must all be the same length (at 31)
INSERT INTO item (id, name) SELECT 1;
--> ERROR 42601: INSERT has more target columns than expressions (at 23)
INSERT INTO item (id) SELECT 1, 2;
--> ERROR 42601: INSERT has more expressions than target columns (at 33)
INSERT INTO item (id) VALUES (true);
--> ERROR 42804: column "id" is of type integer but expression is of type boolean (at 31)
--> HINT: You will need to rewrite or cast the expression.
INSERT INTO item (id) SELECT name FROM item;
--> ERROR 42804: column "id" is of type integer but expression is of type text (at 30)
--> HINT: You will need to rewrite or cast the expression.
INSERT INTO item (id) VALUES ('x');
--> ERROR 22P02: invalid input syntax for type integer: "x" (at 31)
INSERT INTO item (id) VALUES (3000000000);
--> ERROR 22003: integer out of range
INSERT INTO item (id) VALUES ('3000000000');
--> ERROR 22003: value "3000000000" is out of range for type integer (at 31)
INSERT INTO item (id, code) VALUES (99, 'abcd');
--> ERROR 22001: value too long for type character varying(3)
INSERT INTO item (id, price) VALUES (99, 10000);
--> ERROR 22003: numeric field overflow
--> DETAIL: A field with precision 6, scale 2 must round to an absolute value less than 10^4.
INSERT INTO item (id) VALUES (count(*));
--> ERROR 42803: aggregate functions are not allowed in VALUES (at 31)
INSERT INTO item (id) VALUES (id);
--> ERROR 42703: column "id" does not exist (at 31)
--> DETAIL: There is a column named "id" in table "item", but it cannot be referenced from this part of the query.
INSERT INTO item (id) VALUES (DEFAULT + 1);
--> ERROR 42601: DEFAULT is not allowed in this context (at 31)
INSERT INTO item (id) VALUES (generate_series(1, 3)), (4);
--> ERROR 0A000: set-returning functions are not allowed in VALUES (at 31)
