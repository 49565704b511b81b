-- @wording on
CREATE TABLE dept (id int PRIMARY KEY, name text NOT NULL, city varchar(10));
CREATE TABLE emp (id int PRIMARY KEY, name text, dept int, boss int, pay numeric(8,2), hired date);
INSERT INTO dept VALUES (1, 'sales', 'Oslo'), (2, 'ops', 'Lima'), (3, 'legal', NULL), (4, 'labs', 'Oslo');
--> INSERT 0 4
INSERT INTO emp VALUES (1, 'ann', 1, NULL, 500, '2020-01-10'), (2, 'bo', 1, 1, 300, '2020-01-12'), (3, 'cy', 2, 1, 300, '2021-06-01'), (4, 'di', 2, 3, 250.5, '2021-06-01'), (5, 'ed', NULL, 3, NULL, NULL), (6, 'flo', 1, 2, 300, '2022-03-05'), (7, 'gus', 9, 6, 100, '2022-03-06');
--> INSERT 0 7

-- Each kind of join.
SELECT e.name, d.name FROM emp e JOIN dept d ON d.id = e.dept ORDER BY 1;
--> name text | name text
--> ann | sales
--> bo | sales
--> cy | ops
--> di | ops
--> flo | sales
SELECT e.name, d.name FROM emp e LEFT JOIN dept d ON d.id = e.dept ORDER BY 1;
--> name text | name text
--> ann | sales
--> bo | sales
--> cy | ops
--> di | ops
--> ed | NULL
--> flo | sales
--> gus | NULL
SELECT e.name, d.name FROM emp e RIGHT JOIN dept d ON d.id = e.dept ORDER BY 1, 2;
--> name text | name text
--> ann | sales
--> bo | sales
--> cy | ops
--> di | ops
--> flo | sales
--> NULL | labs
--> NULL | legal
SELECT e.name, d.name FROM emp e FULL JOIN dept d ON d.id = e.dept AND e.pay > 260 ORDER BY 1, 2;
--> name text | name text
--> ann | sales
--> bo | sales
--> cy | ops
--> di | NULL
--> ed | NULL
--> flo | sales
--> gus | NULL
--> NULL | labs
--> NULL | legal
SELECT count(*) FROM emp CROSS JOIN dept, dept d2;
--> count bigint
--> 112
SELECT a.id, b.id FROM dept a JOIN dept b ON a.id < b.id - 1 ORDER BY 1, 2;
--> id integer | id integer
--> 1 | 3
--> 1 | 4
--> 2 | 4
SELECT a.id, b.id FROM dept a LEFT JOIN dept b ON a.id < b.id - 1 ORDER BY 1, 2;
--> id integer | id integer
--> 1 | 3
--> 1 | 4
--> 2 | 4
--> 3 | NULL
--> 4 | NULL
SELECT a.id, b.id FROM dept a FULL JOIN dept b ON false ORDER BY 1, 2;
--> id integer | id integer
--> 1 | NULL
--> 2 | NULL
--> 3 | NULL
--> 4 | NULL
--> NULL | 1
--> NULL | 2
--> NULL | 3
--> NULL | 4
SELECT e.name, b.name, d.name FROM emp e, dept d, emp b WHERE b.dept = d.id AND e.boss = b.id ORDER BY 1;
--> name text | name text | name text
--> bo | ann | sales
--> cy | ann | sales
--> di | cy | ops
--> ed | cy | ops
--> flo | bo | sales
--> gus | flo | sales

-- NULL keys match nothing, and keys of different types match by value.
SELECT a.id, b.id FROM dept a JOIN dept b ON a.city = b.city ORDER BY 1, 2;
--> id integer | id integer
--> 1 | 1
--> 1 | 4
--> 2 | 2
--> 4 | 1
--> 4 | 4
SELECT a.id, b.id FROM dept a JOIN dept b ON a.city IS NOT DISTINCT FROM b.city ORDER BY 1, 2;
--> id integer | id integer
--> 1 | 1
--> 1 | 4
--> 2 | 2
--> 3 | 3
--> 4 | 1
--> 4 | 4
SELECT v, name FROM (VALUES (1.0), (2.5), (3.00)) v (v) JOIN dept ON id = v ORDER BY 1;
--> v numeric | name text
--> 1.0 | sales
--> 3.00 | legal
SELECT v, name FROM (VALUES (2::int8), (4294967297)) v (v) JOIN dept ON id = v;
--> v bigint | name text
--> 2 | ops
SELECT v, id FROM (VALUES ('Lima'::char(6))) v (v) JOIN dept ON city = v;
--> v character(6) | id integer
--> Lima   | 2

-- ON and WHERE differ for an outer join.
SELECT d.name, e.name FROM dept d LEFT JOIN emp e ON e.dept = d.id AND d.city = 'Lima' ORDER BY 1, 2;
--> name text | name text
--> labs | NULL
--> legal | NULL
--> ops | cy
--> ops | di
--> sales | NULL
SELECT d.name, e.name FROM dept d LEFT JOIN emp e ON e.dept = d.id WHERE e.pay > 299 ORDER BY 1, 2;
--> name text | name text
--> ops | cy
--> sales | ann
--> sales | bo
--> sales | flo
SELECT d.name FROM dept d LEFT JOIN emp e ON e.dept = d.id WHERE e.id IS NULL ORDER BY 1;
--> name text
--> labs
--> legal
SELECT d.name, s.one, s.c FROM dept d LEFT JOIN (SELECT dept, 1 AS one, coalesce(boss, 0) AS c FROM emp WHERE id = 1) s ON s.dept = d.id ORDER BY 1;
--> name text | one integer | c integer
--> labs | NULL | NULL
--> legal | NULL | NULL
--> ops | NULL | NULL
--> sales | 1 | 0
SELECT d.name, e.name, b.name FROM dept d LEFT JOIN (emp e JOIN emp b ON b.id = e.boss) ON e.dept = d.id ORDER BY 1, 2;
--> name text | name text | name text
--> labs | NULL | NULL
--> legal | NULL | NULL
--> ops | cy | ann
--> ops | di | cy
--> sales | bo | ann
--> sales | flo | bo
SELECT d.id, e.id FROM dept d LEFT JOIN (SELECT * FROM emp WHERE false) e ON true ORDER BY 1;
--> id integer | id integer
--> 1 | NULL
--> 2 | NULL
--> 3 | NULL
--> 4 | NULL

-- USING and NATURAL merge columns.
SELECT * FROM dept JOIN emp USING (id) ORDER BY id;
--> id integer | name text | city character varying(10) | name text | dept integer | boss integer | pay numeric(8,2) | hired date
--> 1 | sales | Oslo | ann | 1 | NULL | 500.00 | 2020-01-10
--> 2 | ops | Lima | bo | 1 | 1 | 300.00 | 2020-01-12
--> 3 | legal | NULL | cy | 2 | 1 | 300.00 | 2021-06-01
--> 4 | labs | Oslo | di | 2 | 3 | 250.50 | 2021-06-01
SELECT id, dept.id, emp.id FROM dept RIGHT JOIN emp USING (id) ORDER BY 1;
--> id integer | id integer | id integer
--> 1 | 1 | 1
--> 2 | 2 | 2
--> 3 | 3 | 3
--> 4 | 4 | 4
--> 5 | NULL | 5
--> 6 | NULL | 6
--> 7 | NULL | 7
SELECT * FROM (VALUES (1, 'a'), (2, 'b')) l (k, x) FULL JOIN (VALUES (2.0, 'c'), (3.5, 'd')) r (k, y) USING (k) ORDER BY k;
--> k numeric | x text | y text
--> 1 | a | NULL
--> 2 | b | c
--> 3.5 | NULL | d
SELECT * FROM dept NATURAL JOIN (VALUES ('Oslo', 4, 'x')) v (city, id, z);
--> id integer | city character varying | name text | z text
--> 4 | Oslo | labs | x
SELECT * FROM (VALUES (1)) a (x) NATURAL JOIN (VALUES (2)) b (y);
--> x integer | y integer
--> 1 | 2
SELECT u.*, id FROM dept a JOIN dept b USING (id) JOIN emp USING (id) AS u ORDER BY 1;
--> id integer | id integer
--> 1 | 1
--> 2 | 2
--> 3 | 3
--> 4 | 4
SELECT j.k, j.city FROM (dept JOIN emp USING (id)) j (k) ORDER BY 1;
--> k integer | city character varying(10)
--> 1 | Oslo
--> 2 | Lima
--> 3 | NULL
--> 4 | Oslo
SELECT dept.id FROM (dept JOIN emp USING (id)) j;
--> ERROR 42P01: invalid reference to FROM-clause entry for table "dept" (at 8)
--> DETAIL: There is an entry for table "dept", but it cannot be referenced from this part of the query.
SELECT 1 FROM dept JOIN emp USING (city);
--> ERROR 42703: column "city" specified in USING clause does not exist in right table
SELECT 1 FROM dept JOIN emp USING (id, id);
--> ERROR 42701: column name "id" appears more than once in USING clause
SELECT 1 FROM dept JOIN (SELECT true AS id) b USING (id);
--> ERROR 42883: operator does not exist: integer = boolean
--> HINT: No operator matches the given name and argument types. You might need to add explicit type casts.
SELECT 1 FROM dept JOIN emp ON 1;
--> ERROR 42804: argument of JOIN/ON must be type boolean, not type integer (at 32)
SELECT 1 FROM dept a, dept b JOIN dept c ON a.id = c.id;
--> ERROR 42P01: invalid reference to FROM-clause entry for table "a" (at 45)
--> DETAIL: There is an entry for table "a", but it cannot be referenced from this part of the query.

-- LATERAL.
SELECT d.name, e.name FROM dept d, LATERAL (SELECT * FROM emp WHERE dept = d.id ORDER BY pay, id LIMIT 2) e ORDER BY 1, 2;
--> name text | name text
--> ops | cy
--> ops | di
--> sales | bo
--> sales | flo
SELECT d.name, e.name FROM dept d LEFT JOIN LATERAL (SELECT * FROM emp WHERE dept = d.id) e ON e.id > d.id + 1 ORDER BY 1, 2;
--> name text | name text
--> labs | NULL
--> legal | NULL
--> ops | di
--> sales | flo
SELECT d.id, s.* FROM dept d LEFT JOIN LATERAL (SELECT d.name WHERE d.id > 2) s ON true ORDER BY 1;
--> id integer | name text
--> 1 | NULL
--> 2 | NULL
--> 3 | legal
--> 4 | labs
SELECT d.id, n FROM dept d CROSS JOIN LATERAL (SELECT count(*) AS n FROM emp WHERE dept = d.id) s ORDER BY 1;
--> id integer | n bigint
--> 1 | 3
--> 2 | 2
--> 3 | 0
--> 4 | 0
SELECT a.id, b.id, c.x FROM dept a, dept b JOIN LATERAL (VALUES (a.id * 10 + b.id)) c (x) ON x % 11 = 0 ORDER BY 1;
--> id integer | id integer | x integer
--> 1 | 1 | 11
--> 2 | 2 | 22
--> 3 | 3 | 33
--> 4 | 4 | 44
SELECT 1 FROM dept d, (SELECT d.id) s;
--> ERROR 42P01: invalid reference to FROM-clause entry for table "d" (at 31)
--> DETAIL: There is an entry for table "d", but it cannot be referenced from this part of the query.
--> HINT: To reference that table, you must mark this subquery with LATERAL.
SELECT 1 FROM dept d, (SELECT city) s;
--> ERROR 42703: column "city" does not exist (at 31)
--> DETAIL: There is a column named "city" in table "d", but it cannot be referenced from this part of the query.
--> HINT: To reference that column, you must mark this subquery with LATERAL.
SELECT 1 FROM dept d RIGHT JOIN LATERAL (SELECT d.id) s ON true;
--> ERROR 42P10: invalid reference to FROM-clause entry for table "d" (at 49)
--> DETAIL: The combining JOIN type must be INNER or LEFT for a LATERAL reference.

-- Sides of many batches, either of which may be the smaller.
SELECT count(*), sum(a), sum(b) FROM generate_series(1, 9000) a JOIN generate_series(1, 5000) b ON a % 3000 = b % 4000;
--> count bigint | sum bigint | sum bigint
--> 12000 | 51006000 | 27009000
SELECT count(*), count(a), count(b) FROM generate_series(1, 3000) a LEFT JOIN generate_series(1, 20000) b ON a = b / 3 AND (a + b) % 7 = 0;
--> count bigint | count bigint | count bigint
--> 3000 | 3000 | 1285
SELECT count(*), count(a), count(b) FROM generate_series(1, 20000) a FULL JOIN generate_series(15000, 22000) b ON a = b AND a % 2 = 0;
--> count bigint | count bigint | count bigint
--> 24500 | 20000 | 7001
SELECT count(*), count(b) FROM generate_series(1, 5) a LEFT JOIN generate_series(1, 5000) b ON a % 2 = 0 AND b > a;
--> count bigint | count bigint
--> 9997 | 9994
