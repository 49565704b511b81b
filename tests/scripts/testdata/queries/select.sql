-- @wording on
CREATE TABLE dept (id int PRIMARY KEY, name text NOT NULL, city varchar(10));
CREATE TABLE emp (id int PRIMARY KEY, name text, dept int, boss int, pay numeric(8,2), hired date);
INSERT INTO dept VALUES (1, 'sales', 'Oslo'), (2, 'ops', 'Lima'), (3, 'legal', NULL), (4, 'labs', 'Oslo');
--> INSERT 0 4
INSERT INTO emp VALUES (1, 'ann', 1, NULL, 500, '2020-01-10'), (2, 'bo', 1, 1, 300, '2020-01-12'), (3, 'cy', 2, 1, 300, '2021-06-01'), (4, 'di', 2, 3, 250.5, '2021-06-01'), (5, 'ed', NULL, 3, NULL, NULL), (6, 'flo', 1, 2, 300, '2022-03-05'), (7, 'gus', 9, 6, 100, '2022-03-06');
--> INSERT 0 7

-- Result columns are named and typed as in PostgreSQL.
SELECT 1, 'a', NULL, 1.5, true, 1::int8, 'x'::varchar(3), now() IS NULL, CASE WHEN true THEN 1 END, (SELECT 1 AS z), EXISTS (SELECT), ARRAY[1], ROW(1, 'a'), coalesce(1, 2);
--> ?column? integer | ?column? text | ?column? text | ?column? numeric | ?column? boolean | int8 bigint | varchar character varying(3) | ?column? boolean | case integer | z integer | exists boolean | array integer[] | row record | coalesce integer
--> 1 | a | NULL | 1.5 | t | 1 | x | f | 1 | 1 | t | {1} | (1,a) | 1
SELECT * FROM dept ORDER BY id;
--> id integer | name text | city character varying(10)
--> 1 | sales | Oslo
--> 2 | ops | Lima
--> 3 | legal | NULL
--> 4 | labs | Oslo
SELECT d.*, public.emp.name FROM dept d, emp WHERE d.id = emp.id ORDER BY 1;
--> id integer | name text | city character varying(10) | name text
--> 1 | sales | Oslo | ann
--> 2 | ops | Lima | bo
--> 3 | legal | NULL | cy
--> 4 | labs | Oslo | di
SELECT a, b, city FROM dept AS d (a, b) ORDER BY a DESC;
--> a integer | b text | city character varying(10)
--> 4 | labs | Oslo
--> 3 | legal | NULL
--> 2 | ops | Lima
--> 1 | sales | Oslo
SELECT count(*) FROM (SELECT FROM emp) s;
--> count bigint
--> 7
TABLE dept ORDER BY 2 LIMIT 2;
--> id integer | name text | city character varying(10)
--> 4 | labs | Oslo
--> 3 | legal | NULL
SELECT 1 WHERE false;
--> ?column? integer
SELECT id FROM emp WHERE NULL;
--> id integer
SELECT name COLLATE "C" FROM emp WHERE pay BETWEEN 250 AND 300 AND name LIKE '%o' ORDER BY 1;
--> name text
--> bo
--> flo

-- Whole rows and their fields.
SELECT d::text, (d).name, (d.*).city FROM dept d ORDER BY id;
--> d text | name text | city character varying(10)
--> (1,sales,Oslo) | sales | Oslo
--> (2,ops,Lima) | ops | Lima
--> (3,legal,) | legal | NULL
--> (4,labs,Oslo) | labs | Oslo
SELECT (d).* FROM dept d WHERE id = 1;
--> id integer | name text | city character varying(10)
--> 1 | sales | Oslo
SELECT ROW(d.*, 5), to_json(d) FROM dept d WHERE id = 3;
--> row record | to_json json
--> (3,legal,,5) | {"id":3,"name":"legal","city":null}
SELECT e.id, d::text, d IS NULL AS padded FROM emp e LEFT JOIN dept d ON d.id = e.dept ORDER BY 1;
--> id integer | d text | padded boolean
--> 1 | (1,sales,Oslo) | f
--> 2 | (1,sales,Oslo) | f
--> 3 | (2,ops,Lima) | f
--> 4 | (2,ops,Lima) | f
--> 5 | NULL | t
--> 6 | (1,sales,Oslo) | f
--> 7 | NULL | t
SELECT (r).f2, (r).* FROM (SELECT ROW(1, 'a'::text) AS r) s;
--> f2 text | f1 integer | f2 text
--> a | 1 | a
SELECT (x).name FROM (SELECT d AS x FROM dept d) s ORDER BY 1;
--> name text
--> labs
--> legal
--> ops
--> sales
SELECT (id).x FROM dept;
--> ERROR 42809: column notation .x applied to type integer, which is not a composite type (at 9)
-- A table has no type of its own, so its row is a record.
-- @weir only
SELECT d FROM dept d WHERE id = 1;
--> d record
--> (1,sales,Oslo)
SELECT CASE WHEN id > 1 THEN id ELSE name END FROM dept;
--> ERROR 42804: CASE types text and integer cannot be matched (at 30)
SELECT coalesce(NULL, id, name) FROM dept;
--> ERROR 42804: COALESCE types integer and text cannot be matched (at 27)
SELECT ARRAY[id, name] FROM dept;
--> ERROR 42804: ARRAY types integer and text cannot be matched (at 18)

-- VALUES.
VALUES (1, 'a'), (2.5, NULL), (NULL, 'c');
--> column1 numeric | column2 text
--> 1 | a
--> 2.5 | NULL
--> NULL | c
VALUES (3), (1), (2) ORDER BY -column1 LIMIT 2;
--> column1 integer
--> 3
--> 2
SELECT * FROM (VALUES (1, 2), (3, 4)) v (a) ORDER BY a;
--> a integer | column2 integer
--> 1 | 2
--> 3 | 4
VALUES (1), (1, 2);
--> ERROR 42601: VALUES lists must all be the same length (at 14)
VALUES (1), (true);
--> ERROR 42804: VALUES types integer and boolean cannot be matched (at 14)

-- ORDER BY.
SELECT name FROM emp ORDER BY pay, id;
--> name text
--> gus
--> di
--> bo
--> cy
--> flo
--> ann
--> ed
SELECT name FROM emp ORDER BY pay DESC, id DESC;
--> name text
--> ed
--> ann
--> flo
--> cy
--> bo
--> di
--> gus
SELECT name FROM emp ORDER BY pay NULLS FIRST, hired DESC NULLS LAST, name;
--> name text
--> ed
--> gus
--> di
--> flo
--> cy
--> bo
--> ann
SELECT -id AS id FROM emp ORDER BY id LIMIT 2;
--> id integer
--> -7
--> -6
SELECT -id AS id FROM emp ORDER BY emp.id LIMIT 2;
--> id integer
--> -1
--> -2
SELECT -id AS id FROM emp ORDER BY id + 0 LIMIT 2;
--> id integer
--> -1
--> -2
SELECT x FROM (VALUES ('NaN'::float8), ('-Infinity'), (0), (-1.5), (NULL), ('Infinity'), (2)) v (x) ORDER BY x DESC;
--> x double precision
--> NULL
--> NaN
--> Infinity
--> 2
--> 0
--> -1.5
--> -Infinity
SELECT id AS a, name AS a FROM emp ORDER BY a;
--> ERROR 42702: ORDER BY "a" is ambiguous (at 45)
SELECT id FROM emp ORDER BY 2;
--> ERROR 42P10: ORDER BY position 2 is not in select list (at 29)
SELECT id FROM emp ORDER BY 'id';
--> ERROR 42601: non-integer constant in ORDER BY (at 29)
SELECT '{}'::json ORDER BY 1;
--> ERROR 42883: could not identify an ordering operator for type json (at 28)
--> HINT: Use an explicit ordering operator or modify the query.

-- LIMIT, OFFSET and FETCH.
SELECT id FROM emp ORDER BY id LIMIT 2 OFFSET 3;
--> id integer
--> 4
--> 5
SELECT id FROM emp ORDER BY id DESC LIMIT NULL OFFSET 5;
--> id integer
--> 2
--> 1
SELECT id FROM emp ORDER BY id LIMIT (SELECT count(*) FROM dept) - 2.4;
--> id integer
--> 1
--> 2
SELECT id FROM emp LIMIT 0;
--> id integer
SELECT pay FROM emp ORDER BY pay FETCH FIRST 3 ROWS WITH TIES;
--> pay numeric(8,2)
--> 100.00
--> 250.50
--> 300.00
--> 300.00
--> 300.00
SELECT pay FROM emp ORDER BY pay OFFSET 3 FETCH FIRST 1 ROW WITH TIES;
--> pay numeric(8,2)
--> 300.00
--> 300.00
SELECT count(*) FROM (SELECT FROM generate_series(1, 10000) g ORDER BY g / 5000 FETCH FIRST 2048 ROWS WITH TIES) s;
--> count bigint
--> 4999
SELECT g FROM generate_series(1, 20000) g ORDER BY g % 1000 DESC, g LIMIT 3 OFFSET 19;
--> g integer
--> 19999
--> 998
--> 1998
SELECT g FROM generate_series(1, 20000) g ORDER BY nullif(g % 7000, 0) DESC, g DESC LIMIT 4;
--> g integer
--> 14000
--> 7000
--> 13999
--> 6999
SELECT id FROM emp ORDER BY id FETCH FIRST NULL ROWS WITH TIES;
--> ERROR 2201W: row count cannot be null in FETCH FIRST ... WITH TIES clause
SELECT id FROM emp LIMIT -1;
--> ERROR 2201W: LIMIT must not be negative
SELECT id FROM emp OFFSET -1;
--> ERROR 2201X: OFFSET must not be negative
SELECT id FROM emp LIMIT id;
--> ERROR 42P10: argument of LIMIT must not contain variables (at 26)
SELECT id FROM emp LIMIT true;
--> ERROR 42804: argument of LIMIT must be type bigint, not type boolean (at 26)

-- DISTINCT and DISTINCT ON.
SELECT DISTINCT pay FROM emp ORDER BY pay;
--> pay numeric(8,2)
--> 100.00
--> 250.50
--> 300.00
--> 500.00
--> NULL
SELECT DISTINCT dept, pay > 280 FROM emp ORDER BY 1, 2;
--> dept integer | ?column? boolean
--> 1 | t
--> 2 | f
--> 2 | t
--> 9 | f
--> NULL | NULL
SELECT DISTINCT ON (dept) dept, name FROM emp ORDER BY dept, pay DESC, id;
--> dept integer | name text
--> 1 | ann
--> 2 | cy
--> 9 | gus
--> NULL | ed
SELECT DISTINCT ON (dept % 2, pay) pay FROM emp ORDER BY pay;
--> pay numeric(8,2)
--> 100.00
--> 250.50
--> 300.00
--> 300.00
--> 500.00
--> NULL
SELECT * FROM (SELECT DISTINCT ON (dept) dept, name FROM emp ORDER BY dept, id) s WHERE name = 'bo';
--> dept integer | name text
SELECT DISTINCT dept FROM emp ORDER BY name;
--> ERROR 42P10: for SELECT DISTINCT, ORDER BY expressions must appear in select list (at 40)
SELECT DISTINCT ON (dept) name FROM emp ORDER BY name;
--> ERROR 42P10: SELECT DISTINCT ON expressions must match initial ORDER BY expressions (at 21)
SELECT DISTINCT '{}'::json;
--> ERROR 42883: could not identify an equality operator for type json (at 17)

-- Names that do not resolve.
SELECT nme FROM emp;
--> ERROR 42703: column "nme" does not exist (at 8)
--> HINT: Perhaps you meant to reference the column "emp.name".
SELECT emp.nme FROM emp;
--> ERROR 42703: column emp.nme does not exist (at 8)
--> HINT: Perhaps you meant to reference the column "emp.name".
SELECT emp.id FROM emp e;
--> ERROR 42P01: invalid reference to FROM-clause entry for table "emp" (at 8)
--> HINT: Perhaps you meant to reference the table alias "e".
SELECT x.id FROM emp;
--> ERROR 42P01: missing FROM-clause entry for table "x" (at 8)
SELECT id FROM emp, dept;
--> ERROR 42702: column reference "id" is ambiguous (at 8)
SELECT 1 FROM emp, emp;
--> ERROR 42712: table name "emp" specified more than once
SELECT 1 FROM nothing;
--> ERROR 42P01: relation "nothing" does not exist (at 15)
SELECT *;
--> ERROR 42601: SELECT * with no tables specified is not valid (at 8)
SELECT 1 FROM dept d (a, b, c, d);
--> ERROR 42P10: table "d" has 3 columns available but 4 columns specified
SELECT 1 FROM emp WHERE id;
--> ERROR 42804: argument of WHERE must be type boolean, not type integer (at 25)
SELECT nosuch.f(1);
--> ERROR 3F000: schema "nosuch" does not exist (at 8)

-- Locking clauses.
SELECT name FROM emp WHERE id = 1 FOR UPDATE;
--> name text
--> ann
SELECT e.name FROM emp e LEFT JOIN dept d ON d.id = e.dept WHERE e.id = 5 FOR SHARE OF e;
--> name text
--> ed
SELECT count(*) FROM emp FOR UPDATE;
--> ERROR 0A000: FOR UPDATE is not allowed with aggregate functions
SELECT 1 FROM emp FOR UPDATE OF dept;
--> ERROR 42P01: relation "dept" in FOR UPDATE clause not found in FROM clause (at 33)
