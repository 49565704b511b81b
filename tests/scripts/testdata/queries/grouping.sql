-- @wording on
CREATE TABLE dept (id int PRIMARY KEY, name text NOT NULL, city varchar(10));
CREATE TABLE emp (id int PRIMARY KEY, name text, dept int, boss int, pay numeric(8,2), hired date);
INSERT INTO dept VALUES (1, 'sales', 'Oslo'), (2, 'ops', 'Lima'), (3, 'legal', NULL), (4, 'labs', 'Oslo');
--> INSERT 0 4
INSERT INTO emp VALUES (1, 'ann', 1, NULL, 500, '2020-01-10'), (2, 'bo', 1, 1, 300, '2020-01-12'), (3, 'cy', 2, 1, 300, '2021-06-01'), (4, 'di', 2, 3, 250.5, '2021-06-01'), (5, 'ed', NULL, 3, NULL, NULL), (6, 'flo', 1, 2, 300, '2022-03-05'), (7, 'gus', 9, 6, 100, '2022-03-06');
--> INSERT 0 7

-- Aggregates, with and without groups.
SELECT count(*), count(pay), sum(pay), min(name), max(hired), round(avg(pay), 3) FROM emp;
--> count bigint | count bigint | sum numeric | min text | max date | round numeric
--> 7 | 6 | 1750.50 | ann | 2022-03-06 | 291.750
SELECT count(*), sum(id), max(name) FROM emp WHERE false;
--> count bigint | sum bigint | max text
--> 0 | NULL | NULL
SELECT dept, count(*) FROM emp WHERE false GROUP BY dept;
--> dept integer | count bigint
SELECT dept, count(*), sum(pay) FILTER (WHERE id > 1), count(DISTINCT pay) FROM emp GROUP BY dept ORDER BY 1;
--> dept integer | count bigint | sum numeric | count bigint
--> 1 | 3 | 600.00 | 2
--> 2 | 2 | 550.50 | 2
--> 9 | 1 | 100.00 | 1
--> NULL | 1 | NULL | 0
SELECT dept % 2 AS odd, sum(id) + dept % 2 FROM emp GROUP BY odd ORDER BY sum(id) DESC;
--> odd integer | ?column? bigint
--> 1 | 17
--> 0 | 7
--> NULL | NULL
SELECT upper(name) FROM emp GROUP BY name HAVING sum(pay) > 299 AND name > 'b' ORDER BY 1;
--> upper text
--> BO
--> CY
--> FLO
SELECT 1 FROM emp HAVING count(*) > 100;
--> ?column? integer
SELECT 1 FROM emp GROUP BY ();
--> ?column? integer
--> 1
SELECT 'k' AS k, count(*) FROM emp GROUP BY 1;
--> k text | count bigint
--> k | 7
SELECT * FROM (SELECT dept, count(*) AS n FROM emp GROUP BY 1) s WHERE dept < 5 AND n > 2;
--> dept integer | n bigint
--> 1 | 3
SELECT * FROM (SELECT count(*) AS n FROM emp) s WHERE now() IS NULL;
--> n bigint
SELECT count(*), sum(n) FROM (SELECT g % 5000, count(*) AS n FROM generate_series(1, 20000) g GROUP BY 1) s;
--> count bigint | sum numeric
--> 5000 | 20000

-- A primary key determines the rest of its row.
SELECT d.id, d.name, count(e.id) FROM dept d LEFT JOIN emp e ON e.dept = d.id GROUP BY d.id ORDER BY d.city, 1;
--> id integer | name text | count bigint
--> 2 | ops | 2
--> 1 | sales | 3
--> 4 | labs | 0
--> 3 | legal | 0
SELECT d::text, count(*) FROM emp e LEFT JOIN dept d ON e.dept = d.id GROUP BY d.id ORDER BY d.id;
--> d text | count bigint
--> (1,sales,Oslo) | 3
--> (2,ops,Lima) | 2
--> NULL | 2
SELECT name FROM dept GROUP BY ROLLUP (id);
--> ERROR 42803: column "dept.name" must appear in the GROUP BY clause or be used in an aggregate function (at 8)

-- Ordered and ordered-set aggregates.
SELECT dept, string_agg(name, ',' ORDER BY pay DESC, name), array_agg(DISTINCT pay ORDER BY pay DESC) FROM emp GROUP BY 1 ORDER BY 1;
--> dept integer | string_agg text | array_agg numeric[]
--> 1 | ann,bo,flo | {500.00,300.00}
--> 2 | cy,di | {300.00,250.50}
--> 9 | gus | {100.00}
--> NULL | ed | {NULL}
SELECT percentile_cont(0.3) WITHIN GROUP (ORDER BY pay), percentile_disc(0.3) WITHIN GROUP (ORDER BY pay DESC), mode() WITHIN GROUP (ORDER BY pay) FROM emp;
--> percentile_cont double precision | percentile_disc numeric | mode numeric
--> 275.25 | 300.00 | 300.00
SELECT json_agg(d ORDER BY id) FROM dept d WHERE id = 1;
--> json_agg json
--> [{"id":1,"name":"sales","city":"Oslo"}]
SELECT array_agg(DISTINCT pay ORDER BY id) FROM emp;
--> ERROR 42P10: in an aggregate with DISTINCT, ORDER BY expressions must appear in argument list (at 40)
SELECT percentile_cont(0.5, 1) FROM emp;
--> ERROR 42809: WITHIN GROUP is required for ordered-set aggregate percentile_cont (at 8)
SELECT sum() WITHIN GROUP (ORDER BY id) FROM emp;
--> ERROR 42809: sum is not an ordered-set aggregate, so it cannot have WITHIN GROUP (at 8)
SELECT percentile_disc(id / 10.0) WITHIN GROUP (ORDER BY pay) FROM emp;
--> ERROR 42803: column "emp.id" must appear in the GROUP BY clause or be used in an aggregate function (at 24)
--> DETAIL: Direct arguments of an ordered-set aggregate must use only grouped columns.

-- Grouping sets.
SELECT dept, pay, count(*), GROUPING(dept, pay) FROM emp GROUP BY ROLLUP (dept, pay) ORDER BY 4, 1, 2;
--> dept integer | pay numeric(8,2) | count bigint | grouping integer
--> 1 | 300.00 | 2 | 0
--> 1 | 500.00 | 1 | 0
--> 2 | 250.50 | 1 | 0
--> 2 | 300.00 | 1 | 0
--> 9 | 100.00 | 1 | 0
--> NULL | NULL | 1 | 0
--> 1 | NULL | 3 | 1
--> 2 | NULL | 2 | 1
--> 9 | NULL | 1 | 1
--> NULL | NULL | 1 | 1
--> NULL | NULL | 7 | 3
SELECT dept, boss, count(*) FROM emp WHERE id < 4 GROUP BY CUBE (dept, boss) ORDER BY GROUPING(dept, boss), 1, 2;
--> dept integer | boss integer | count bigint
--> 1 | 1 | 1
--> 1 | NULL | 1
--> 2 | 1 | 1
--> 1 | NULL | 2
--> 2 | NULL | 1
--> NULL | 1 | 2
--> NULL | NULL | 1
--> NULL | NULL | 3
SELECT dept, hired, sum(id) FROM emp WHERE id < 5 GROUP BY GROUPING SETS ((dept, hired), dept, (), ()) ORDER BY 1, 2, 3;
--> dept integer | hired date | sum bigint
--> 1 | 2020-01-10 | 1
--> 1 | 2020-01-12 | 2
--> 1 | NULL | 3
--> 2 | 2021-06-01 | 7
--> 2 | NULL | 7
--> NULL | NULL | 10
--> NULL | NULL | 10
SELECT dept, boss, count(*) FROM emp WHERE id < 3 GROUP BY DISTINCT dept, ROLLUP (dept, boss) ORDER BY 1, 2, 3;
--> dept integer | boss integer | count bigint
--> 1 | 1 | 1
--> 1 | NULL | 1
--> 1 | NULL | 2
SELECT dept, count(*) FROM emp WHERE false GROUP BY ROLLUP (dept);
--> dept integer | count bigint
--> NULL | 0
SELECT dept, count(*) FROM emp GROUP BY ROLLUP (dept) HAVING dept IS NULL ORDER BY 2;
--> dept integer | count bigint
--> NULL | 1
--> NULL | 7
SELECT x, y FROM (SELECT id AS x, id AS y FROM dept WHERE id = 1) s GROUP BY ROLLUP (x, y) ORDER BY 1, 2;
--> x integer | y integer
--> 1 | 1
--> 1 | NULL
--> NULL | NULL
SELECT GROUPING(name) FROM emp GROUP BY dept;
--> ERROR 42803: arguments to GROUPING must be grouping expressions of the associated query level (at 17)

-- Mistakes.
SELECT name, count(*) FROM emp;
--> ERROR 42803: column "emp.name" must appear in the GROUP BY clause or be used in an aggregate function (at 8)
SELECT dept + id FROM emp GROUP BY dept;
--> ERROR 42803: column "emp.id" must appear in the GROUP BY clause or be used in an aggregate function (at 15)
SELECT * FROM emp GROUP BY dept;
--> ERROR 42803: column "emp.id" must appear in the GROUP BY clause or be used in an aggregate function (at 8)
SELECT 1 FROM emp WHERE count(*) > 1;
--> ERROR 42803: aggregate functions are not allowed in WHERE (at 25)
SELECT 1 FROM emp JOIN dept ON count(*) > 1;
--> ERROR 42803: aggregate functions are not allowed in JOIN conditions (at 32)
SELECT count(*) FROM emp GROUP BY 1;
--> ERROR 42803: aggregate functions are not allowed in GROUP BY (at 8)
SELECT 1 FROM emp GROUP BY sum(id);
--> ERROR 42803: aggregate functions are not allowed in GROUP BY (at 28)
SELECT 1 FROM emp GROUP BY 2;
--> ERROR 42P10: GROUP BY position 2 is not in select list (at 28)
SELECT sum(count(*)) FROM emp;
--> ERROR 42803: aggregate function calls cannot be nested (at 12)
SELECT count() FROM emp;
--> ERROR 42809: count(*) must be used to call a parameterless aggregate function (at 8)
SELECT sum(name) FROM emp;
--> ERROR 42883: function sum(text) does not exist (at 8)
--> HINT: No function matches the given name and argument types. You might need to add explicit type casts.
SELECT abs(DISTINCT id) FROM emp;
--> ERROR 42809: DISTINCT specified, but abs is not an aggregate function (at 8)
SELECT count(*) FILTER (WHERE sum(id) > 1) FROM emp;
--> ERROR 42803: aggregate functions are not allowed in FILTER (at 31)

-- ROW makes one key, and a bare list several.
SELECT a FROM (VALUES (1, 2)) v (a, b) GROUP BY ROW(a, b);
--> ERROR 42803: column "v.a" must appear in the GROUP BY clause or be used in an aggregate function (at 8)
SELECT a FROM (VALUES (1, 2)) v (a, b) GROUP BY (a, b);
--> a integer
--> 1
SELECT ROW(a, b), count(*) FROM (VALUES (1, 2), (1, 2), (1, NULL)) v (a, b) GROUP BY ROLLUP (ROW(a, b)) ORDER BY 1;
--> row record | count bigint
--> (1,2) | 2
--> (1,) | 1
--> NULL | 3
