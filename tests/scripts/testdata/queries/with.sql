-- @wording on
CREATE TABLE dept (id int PRIMARY KEY, name text NOT NULL, city varchar(10));
CREATE TABLE emp (id int PRIMARY KEY, name text, dept int, boss int, pay numeric(8,2), hired date);
INSERT INTO dept VALUES (1, 'sales', 'Oslo'), (2, 'ops', 'Lima'), (3, 'legal', NULL), (4, 'labs', 'Oslo');
--> INSERT 0 4
INSERT INTO emp VALUES (1, 'ann', 1, NULL, 500, '2020-01-10'), (2, 'bo', 1, 1, 300, '2020-01-12'), (3, 'cy', 2, 1, 300, '2021-06-01'), (4, 'di', 2, 3, 250.5, '2021-06-01'), (5, 'ed', NULL, 3, NULL, NULL), (6, 'flo', 1, 2, 300, '2022-03-05'), (7, 'gus', 9, 6, 100, '2022-03-06');
--> INSERT 0 7

WITH rich AS (SELECT * FROM emp WHERE pay >= 300) SELECT name FROM rich WHERE id = 3;
--> name text
--> cy
WITH a (k) AS (SELECT dept, count(*) FROM emp GROUP BY 1), b AS (SELECT max(count) FROM a) SELECT * FROM a, b WHERE count = max;
--> k integer | count bigint | max bigint
--> 1 | 3 | 3
WITH emp AS (SELECT id * 10 AS id FROM emp) SELECT min(x.id), max(p.id) FROM emp x, public.emp p;
--> min integer | max integer
--> 10 | 7
WITH a AS (SELECT 1 AS x) SELECT (WITH a AS (SELECT x + 1 AS x FROM a) SELECT x FROM a), x FROM a;
--> x integer | x integer
--> 2 | 1
WITH unread AS (SELECT 1 / 0) SELECT 1;
--> ?column? integer
--> 1

-- A member is computed once, or once for each outer row that it reads.
WITH r AS (SELECT random() AS x) SELECT count(DISTINCT (SELECT x + 0 * id FROM r)) FROM emp;
--> count bigint
--> 1
SELECT id, (WITH m AS (SELECT pay FROM emp WHERE dept = d.id) SELECT count(*) FROM m WHERE pay = (SELECT min(pay) FROM m)) FROM dept d ORDER BY 1;
--> id integer | count bigint
--> 1 | 2
--> 2 | 1
--> 3 | 0
--> 4 | 0
SELECT id, (WITH m AS (SELECT d.id * 2 AS x) SELECT (SELECT x FROM m)) FROM dept d ORDER BY 1;
--> id integer | x integer
--> 1 | 2
--> 2 | 4
--> 3 | 6
--> 4 | 8
WITH g AS MATERIALIZED (SELECT generate_series(1, 5000) AS n) SELECT count(*) FROM g a JOIN g b ON a.n = b.n + 1;
--> count bigint
--> 4999

-- Recursion.
WITH RECURSIVE n (i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 100) SELECT sum(i) FROM n;
--> sum bigint
--> 5050
WITH RECURSIVE chain AS (SELECT id, name AS path FROM emp WHERE boss IS NULL UNION ALL SELECT e.id, path || '/' || name FROM emp e JOIN chain c ON e.boss = c.id) SELECT * FROM chain ORDER BY path;
--> id integer | path text
--> 1 | ann
--> 2 | ann/bo
--> 6 | ann/bo/flo
--> 7 | ann/bo/flo/gus
--> 3 | ann/cy
--> 4 | ann/cy/di
--> 5 | ann/cy/ed
WITH RECURSIVE up AS (SELECT * FROM emp WHERE id = 7 UNION ALL SELECT e.* FROM up JOIN emp e ON e.id = up.boss) SELECT name FROM up;
--> name text
--> ann
--> bo
--> flo
--> gus
WITH RECURSIVE ring (i) AS (SELECT 0 UNION SELECT (i + 3) % 5 FROM ring) SELECT * FROM ring;
--> i integer
--> 0
--> 1
--> 2
--> 3
--> 4
WITH RECURSIVE endless (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM endless) SELECT * FROM endless LIMIT 3;
--> i integer
--> 1
--> 2
--> 3
WITH RECURSIVE a AS (SELECT * FROM b UNION ALL SELECT 5), b AS (SELECT 1 AS x) SELECT * FROM a ORDER BY 1;
--> x integer
--> 1
--> 5
SELECT id, (WITH RECURSIVE r (i) AS (SELECT e.id UNION ALL SELECT boss FROM emp, r WHERE id = i) SELECT count(i) FROM r) FROM emp e ORDER BY 1;
--> id integer | count bigint
--> 1 | 1
--> 2 | 2
--> 3 | 2
--> 4 | 3
--> 5 | 3
--> 6 | 3
--> 7 | 4

-- Members that change data run once, whether they are read or not.
WITH moved AS (DELETE FROM emp WHERE id > 5 RETURNING *) INSERT INTO dept SELECT id, name FROM moved RETURNING id;
--> id integer
--> 6
--> 7
--> INSERT 0 2
WITH u AS (UPDATE emp SET pay = 1) SELECT sum(pay) FROM emp;
--> sum numeric
--> 1350.50
WITH i AS (INSERT INTO emp (id) VALUES (8), (9) RETURNING id) SELECT id FROM i LIMIT 0;
--> id integer
SELECT count(*), sum(pay) FROM emp;
--> count bigint | sum numeric
--> 7 | 5.00

-- Mistakes.
WITH a AS (SELECT 1), a AS (SELECT 2) SELECT 1;
--> ERROR 42712: WITH query name "a" specified more than once (at 23)
WITH a (x, y) AS (SELECT 1) SELECT 1;
--> ERROR 42P10: WITH query "a" has 1 columns available but 2 columns specified (at 6)
WITH d AS (DELETE FROM emp) SELECT * FROM d;
--> ERROR 0A000: WITH query "d" does not have a RETURNING clause (at 43)
SELECT * FROM (WITH d AS (DELETE FROM emp RETURNING id) SELECT * FROM d) s;
--> ERROR 0A000: WITH clause containing a data-modifying statement must be at the top level (at 21)
WITH RECURSIVE r AS (SELECT * FROM r) SELECT 1;
--> ERROR 42P19: recursive query "r" does not have the form non-recursive-term UNION [ALL] recursive-term (at 16)
WITH RECURSIVE r AS (SELECT * FROM r UNION SELECT 1) SELECT 1;
--> ERROR 42P19: recursive reference to query "r" must not appear within its non-recursive term (at 36)
WITH RECURSIVE r (i) AS (SELECT 1 UNION SELECT a.i FROM r a, r b) SELECT 1;
--> ERROR 42P19: recursive reference to query "r" must not appear more than once (at 62)
WITH RECURSIVE r (i) AS (SELECT 1 UNION SELECT (SELECT i FROM r)) SELECT 1;
--> ERROR 42P19: recursive reference to query "r" must not appear within a subquery (at 63)
WITH RECURSIVE r (i) AS (SELECT 1 UNION SELECT i FROM dept LEFT JOIN r ON true) SELECT 1;
--> ERROR 42P19: recursive reference to query "r" must not appear within an outer join (at 70)
WITH RECURSIVE r (i) AS (SELECT 1 UNION SELECT max(i) FROM r) SELECT 1;
--> ERROR 42P19: aggregate functions are not allowed in a recursive query's recursive term (at 48)
WITH RECURSIVE r (i) AS (SELECT 1 UNION SELECT i + 0.5 FROM r) SELECT 1;
--> ERROR 42804: recursive query "r" column 1 has type integer in non-recursive term but type numeric overall (at 33)
--> HINT: Cast the output of the non-recursive term to the correct type.
WITH RECURSIVE r (i) AS (SELECT 1 UNION SELECT i FROM r ORDER BY 1) SELECT 1;
--> ERROR 0A000: ORDER BY in a recursive query is not implemented (at 66)
