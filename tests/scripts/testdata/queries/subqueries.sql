-- @wording on
CREATE TABLE dept (id int PRIMARY KEY, name text NOT NULL, city varchar(10));
CREATE TABLE emp (id int PRIMARY KEY, name text, dept int, boss int, pay numeric(8,2), hired date);
INSERT INTO dept VALUES (1, 'sales', 'Oslo'), (2, 'ops', 'Lima'), (3, 'legal', NULL), (4, 'labs', 'Oslo');
--> INSERT 0 4
INSERT INTO emp VALUES (1, 'ann', 1, NULL, 500, '2020-01-10'), (2, 'bo', 1, 1, 300, '2020-01-12'), (3, 'cy', 2, 1, 300, '2021-06-01'), (4, 'di', 2, 3, 250.5, '2021-06-01'), (5, 'ed', NULL, 3, NULL, NULL), (6, 'flo', 1, 2, 300, '2022-03-05'), (7, 'gus', 9, 6, 100, '2022-03-06');
--> INSERT 0 7

-- Scalar subqueries.
SELECT name, (SELECT name FROM dept WHERE id = e.dept) FROM emp e ORDER BY 1;
--> name text | name text
--> ann | sales
--> bo | sales
--> cy | ops
--> di | ops
--> ed | NULL
--> flo | sales
--> gus | NULL
SELECT name FROM emp WHERE pay > (SELECT avg(pay) FROM emp) ORDER BY 1;
--> name text
--> ann
--> bo
--> cy
--> flo
SELECT name FROM emp e WHERE pay = (SELECT max(pay) FROM emp WHERE dept = e.dept) ORDER BY 1;
--> name text
--> ann
--> cy
--> gus
SELECT id, (SELECT count(*) FROM emp WHERE dept = d.id AND pay < d.id * 301) FROM dept d ORDER BY 1;
--> id integer | count bigint
--> 1 | 2
--> 2 | 2
--> 3 | 0
--> 4 | 0
SELECT id, (SELECT (SELECT count(*) FROM emp x WHERE x.dept = d.id AND x.boss = e.id) FROM emp e WHERE e.id = d.id) FROM dept d ORDER BY 1;
--> id integer | count bigint
--> 1 | 1
--> 2 | 0
--> 3 | 0
--> 4 | 0
SELECT name FROM emp WHERE id = (SELECT max(id) FROM dept);
--> name text
--> di
SELECT id, CASE WHEN id > 2 THEN (SELECT name FROM emp WHERE dept = d.id) END FROM dept d ORDER BY 1;
--> id integer | case text
--> 1 | NULL
--> 2 | NULL
--> 3 | NULL
--> 4 | NULL
SELECT (1, 'sales') = (SELECT id, name FROM dept WHERE id = 1), (1, 'x') < (SELECT id, name FROM dept WHERE false);
--> ?column? boolean | ?column? boolean
--> t | NULL
SELECT (SELECT id FROM dept);
--> ERROR 21000: more than one row returned by a subquery used as an expression
SELECT (SELECT 1, 2);
--> ERROR 42601: subquery must return only one column (at 8)

-- EXISTS.
SELECT name FROM dept d WHERE EXISTS (SELECT FROM emp WHERE dept = d.id) ORDER BY 1;
--> name text
--> ops
--> sales
SELECT name FROM dept d WHERE NOT EXISTS (SELECT 1 / 0 FROM emp WHERE dept = d.id AND pay > 400) ORDER BY 1;
--> name text
--> labs
--> legal
--> ops
SELECT name FROM emp a WHERE EXISTS (SELECT FROM emp b WHERE a.pay = b.pay AND a.id <> b.id) ORDER BY 1;
--> name text
--> bo
--> cy
--> flo
SELECT name FROM emp a WHERE NOT EXISTS (SELECT FROM emp b WHERE a.dept = b.dept AND b.pay > a.pay) ORDER BY 1;
--> name text
--> ann
--> cy
--> ed
--> gus
SELECT name FROM dept d WHERE id = 3 OR EXISTS (SELECT FROM emp WHERE dept = d.id HAVING count(*) > 2) ORDER BY 1;
--> name text
--> legal
--> sales
SELECT name FROM dept d WHERE EXISTS (SELECT FROM emp WHERE dept = d.id OFFSET 2);
--> name text
--> sales

-- IN, ANY and ALL, with NULLs.
SELECT id, id IN (SELECT dept FROM emp), id NOT IN (SELECT dept FROM emp WHERE dept > 0) FROM dept ORDER BY 1;
--> id integer | ?column? boolean | ?column? boolean
--> 1 | t | f
--> 2 | t | f
--> 3 | NULL | t
--> 4 | NULL | t
SELECT name FROM dept WHERE id IN (SELECT dept FROM emp) ORDER BY 1;
--> name text
--> ops
--> sales
SELECT name FROM dept WHERE id NOT IN (SELECT dept FROM emp);
--> name text
SELECT NULL::int IN (SELECT 1 WHERE false), NULL IN (SELECT 1), '1' IN (SELECT 1), 1.0 IN (SELECT 1), 1 <> ALL (SELECT 2);
--> ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean
--> f | NULL | t | t | t
SELECT id, pay > ALL (SELECT pay FROM emp WHERE dept = 2), pay < ANY (SELECT pay FROM emp), pay = ALL (SELECT 1 WHERE false) FROM emp ORDER BY 1;
--> id integer | ?column? boolean | ?column? boolean | ?column? boolean
--> 1 | t | NULL | t
--> 2 | f | t | t
--> 3 | f | t | t
--> 4 | f | t | t
--> 5 | NULL | NULL | t
--> 6 | f | t | t
--> 7 | f | t | t
SELECT id, (dept, boss) IN (SELECT dept, id FROM emp), (dept, boss) NOT IN (VALUES (1, 1), (2, NULL)) FROM emp ORDER BY 1;
--> id integer | ?column? boolean | ?column? boolean
--> 1 | NULL | NULL
--> 2 | t | f
--> 3 | f | NULL
--> 4 | t | NULL
--> 5 | NULL | NULL
--> 6 | t | t
--> 7 | f | t
SELECT id, boss IN (SELECT id FROM emp WHERE dept = e.dept) FROM emp e ORDER BY 1;
--> id integer | ?column? boolean
--> 1 | NULL
--> 2 | t
--> 3 | f
--> 4 | t
--> 5 | f
--> 6 | t
--> 7 | f
SELECT 1 IN (SELECT 1, 2);
--> ERROR 42601: subquery has too many columns (at 10)
SELECT (1, 2) IN (SELECT 1);
--> ERROR 42601: subquery has too few columns (at 15)
SELECT 1 IN (SELECT 'a'::text);
--> ERROR 42883: operator does not exist: integer = text (at 10)
--> HINT: No operator matches the given name and argument types. You might need to add explicit type casts.

-- ARRAY.
SELECT id, ARRAY(SELECT name FROM emp WHERE dept = d.id ORDER BY pay, name DESC) FROM dept d ORDER BY 1;
--> id integer | array text[]
--> 1 | {flo,bo,ann}
--> 2 | {di,cy}
--> 3 | {}
--> 4 | {}
SELECT name FROM emp WHERE id = ANY (ARRAY(SELECT boss FROM emp)) ORDER BY 1;
--> name text
--> ann
--> bo
--> cy
--> flo

-- Subqueries and grouping.
SELECT dept, (SELECT name FROM dept WHERE id = e.dept), count(*) FROM emp e GROUP BY dept ORDER BY 1;
--> dept integer | name text | count bigint
--> 1 | sales | 3
--> 2 | ops | 2
--> 9 | NULL | 1
--> NULL | NULL | 1
SELECT dept FROM emp e GROUP BY dept HAVING EXISTS (SELECT FROM dept WHERE id = e.dept AND id < count(e.id)) ORDER BY 1;
--> dept integer
--> 1
SELECT (SELECT sum(e.pay)) FROM emp e;
--> sum numeric
--> 1750.50
SELECT sum((SELECT max(id) FROM dept WHERE id <= e.id)) FROM emp e;
--> sum bigint
--> 22
SELECT (SELECT city FROM dept WHERE id = e.dept) AS city, count(*) FROM emp e GROUP BY 1 ORDER BY 1;
--> city character varying(10) | count bigint
--> Lima | 2
--> Oslo | 3
--> NULL | 2
SELECT (SELECT e.name) FROM emp e GROUP BY dept;
--> ERROR 42803: subquery uses ungrouped column "e.name" from outer query (at 16)

-- Correlation by equality takes linear time.
SELECT sum((SELECT count(*) FROM generate_series(1, 30000) b WHERE b / 2 = a)) FROM generate_series(1, 3000) a;
--> sum numeric
--> 6000
SELECT count(*) FROM generate_series(1, 30000) a WHERE EXISTS (SELECT FROM generate_series(1, 30000) b WHERE b % 2 = a % 3 AND b <> a);
--> count bigint
--> 20000
