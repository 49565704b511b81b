-- @wording on
CREATE TABLE dept (id int PRIMARY KEY, name text NOT NULL, city varchar(10));
CREATE TABLE emp (id int PRIMARY KEY, name text, dept int, boss int, pay numeric(8,2), hired date);
INSERT INTO dept VALUES (1, 'sales', 'Oslo'), (2, 'ops', 'Lima'), (3, 'legal', NULL), (4, 'labs', 'Oslo');
--> INSERT 0 4
INSERT INTO emp VALUES (1, 'ann', 1, NULL, 500, '2020-01-10'), (2, 'bo', 1, 1, 300, '2020-01-12'), (3, 'cy', 2, 1, 300, '2021-06-01'), (4, 'di', 2, 3, 250.5, '2021-06-01'), (5, 'ed', NULL, 3, NULL, NULL), (6, 'flo', 1, 2, 300, '2022-03-05'), (7, 'gus', 9, 6, 100, '2022-03-06');
--> INSERT 0 7

SELECT dept FROM emp UNION SELECT id FROM dept ORDER BY 1;
--> dept integer
--> 1
--> 2
--> 3
--> 4
--> 9
--> NULL
SELECT dept FROM emp UNION ALL SELECT id FROM dept ORDER BY dept DESC LIMIT 4;
--> dept integer
--> NULL
--> 9
--> 4
--> 3
SELECT dept FROM emp INTERSECT SELECT boss FROM emp ORDER BY 1;
--> dept integer
--> 1
--> 2
--> NULL
SELECT dept FROM emp INTERSECT ALL SELECT boss FROM emp ORDER BY 1;
--> dept integer
--> 1
--> 1
--> 2
--> NULL
SELECT dept FROM emp EXCEPT SELECT 2 ORDER BY 1;
--> dept integer
--> 1
--> 9
--> NULL
SELECT dept FROM emp EXCEPT ALL SELECT boss FROM emp ORDER BY 1;
--> dept integer
--> 1
--> 2
--> 9

-- INTERSECT binds tighter, and a later UNION removes earlier duplicates.
SELECT 1 UNION SELECT 2 INTERSECT SELECT 3;
--> ?column? integer
--> 1
SELECT 1 UNION ALL SELECT 1 UNION SELECT 2 UNION ALL SELECT 2 ORDER BY 1;
--> ?column? integer
--> 1
--> 2
--> 2
(SELECT id FROM emp ORDER BY id DESC LIMIT 1) UNION ALL (SELECT id FROM dept ORDER BY id LIMIT 1) ORDER BY 1;
--> id integer
--> 1
--> 7

-- The sides take a common type.
SELECT 1 AS a, NULL AS b, 'x' AS c UNION ALL SELECT 2.5, 3, NULL ORDER BY a;
--> a numeric | b integer | c text
--> 1 | NULL | x
--> 2.5 | 3 | NULL
SELECT '2' UNION SELECT 2;
--> ?column? integer
--> 2
SELECT city FROM dept UNION SELECT city FROM dept ORDER BY 1;
--> city character varying(10)
--> Lima
--> Oslo
--> NULL
SELECT count(*) FROM (SELECT FROM emp UNION ALL SELECT FROM dept) s;
--> count bigint
--> 11
SELECT b FROM (SELECT id, name FROM emp UNION ALL SELECT id, name FROM dept) s (a, b) WHERE a = 2 ORDER BY 1;
--> b text
--> bo
--> ops
SELECT count(*) FROM (SELECT g % 3000 FROM generate_series(1, 9000) g EXCEPT ALL SELECT generate_series(1, 5000)) s;
--> count bigint
--> 6001
SELECT 1 UNION SELECT 1, 2;
--> ERROR 42601: each UNION query must have the same number of columns (at 23)
SELECT 1 UNION SELECT true;
--> ERROR 42804: UNION types integer and boolean cannot be matched (at 23)
SELECT 1 UNION SELECT 'x';
--> ERROR 22P02: invalid input syntax for type integer: "x" (at 23)
SELECT 1 AS a UNION SELECT 2 ORDER BY a + 1;
--> ERROR 0A000: invalid UNION/INTERSECT/EXCEPT ORDER BY clause (at 39)
--> DETAIL: Only result column names can be used, not expressions or functions.
--> HINT: Add the expression/function to every SELECT, or move the UNION into a FROM clause.
SELECT '1'::json UNION SELECT '1'::json;
--> ERROR 42883: could not identify an equality operator for type json (at 8)
