-- @wording on
CREATE TABLE dept (id int PRIMARY KEY, name text NOT NULL, city varchar(10));
CREATE TABLE emp (id int PRIMARY KEY, name text, dept int, boss int, pay numeric(8,2), hired date);
INSERT INTO dept VALUES (1, 'sales', 'Oslo'), (2, 'ops', 'Lima'), (3, 'legal', NULL), (4, 'labs', 'Oslo');
--> INSERT 0 4
INSERT INTO emp VALUES (1, 'ann', 1, NULL, 500, '2020-01-10'), (2, 'bo', 1, 1, 300, '2020-01-12'), (3, 'cy', 2, 1, 300, '2021-06-01'), (4, 'di', 2, 3, 250.5, '2021-06-01'), (5, 'ed', NULL, 3, NULL, NULL), (6, 'flo', 1, 2, 300, '2022-03-05'), (7, 'gus', 9, 6, 100, '2022-03-06');
--> INSERT 0 7
CREATE STREAM events (k text, x int);
CREATE MATERIALIZED VIEW totals AS SELECT k, sum(x) AS total, avg(x) + 1 AS mean FROM events GROUP BY k;

-- Only the conditions that an index cannot answer remain.
-- @weir only
EXPLAIN SELECT name FROM emp WHERE id = 3 AND pay > 1 + 1;
--> QUERY PLAN text
--> Filter: (emp.pay > 2)
-->   ->  Index Scan using emp_pkey on emp
-->         Index Cond: id = 3
-- @weir only
EXPLAIN SELECT name FROM emp WHERE id > 3 ORDER BY id LIMIT 2;
--> QUERY PLAN text
--> Limit
-->   Count: '2'::bigint
-->   ->  Filter: (emp.id > 3)
-->         ->  Index Scan using emp_pkey on emp
-->               Index Cond: id > 3
-- @weir only
EXPLAIN SELECT name FROM emp ORDER BY pay DESC LIMIT 2;
--> QUERY PLAN text
--> Top-N Limit
-->   Count: '2'::bigint
-->   ->  Sort
-->         Sort Key: emp.pay DESC
-->         ->  Seq Scan on emp
-- @weir only
EXPLAIN SELECT mean FROM totals WHERE k = 'a';
--> QUERY PLAN text
--> Compute: (avg + 1)
-->   ->  Index Scan using the group key on totals
-->         Index Cond: k = 'a'::text
-- @weir only
EXPLAIN VERBOSE SELECT k FROM totals ORDER BY total DESC LIMIT 10;
--> QUERY PLAN text
--> Top-N Limit
-->   Output: k
-->   Count: '10'::bigint
-->   ->  Sort
-->         Output: k
-->         Sort Key: totals.total DESC
-->         ->  Seq Scan on totals
-->               Output: k, total

-- Conditions move below joins, groups and unions, and the narrowest input comes first.
-- @weir only
EXPLAIN SELECT e.name FROM emp e, emp b, dept d WHERE e.boss = b.id AND b.dept = d.id AND d.city = 'Oslo';
--> QUERY PLAN text
--> Hash Join
-->   Hash Cond: b.id = e.boss
-->   ->  Hash Join
-->         Hash Cond: d.id = b.dept
-->         Lookup If Few Keys: d using dept_pkey
-->         ->  Filter: ((d.city)::text = 'Oslo'::text)
-->               ->  Seq Scan on dept d
-->         ->  Seq Scan on emp b
-->   ->  Seq Scan on emp e
-- @weir only
EXPLAIN SELECT * FROM (SELECT dept, count(*) AS n FROM emp GROUP BY 1 UNION ALL SELECT id, 0 FROM dept) s WHERE dept = 2 AND n < 5;
--> QUERY PLAN text
--> Append
-->   ->  Filter: (count(*) < 5)
-->         ->  HashAggregate
-->               Group Key: (emp.dept)
-->               ->  Filter: (emp.dept = 2)
-->                     ->  Seq Scan on emp
-->   ->  Compute: (0)::bigint
-->         ->  Filter: ((0)::bigint < 5)
-->               ->  Compute: 0
-->                     ->  Index Scan using dept_pkey on dept
-->                           Index Cond: id = 2
-- @weir only
EXPLAIN WITH e AS (SELECT * FROM emp) SELECT name, rank() OVER (PARTITION BY dept ORDER BY pay) FROM e WHERE id IN (1, 2);
--> QUERY PLAN text
--> WindowAgg
-->   Partition Key: emp.dept
-->   Order Key: emp.pay
-->   ->  Sort
-->         Sort Key: emp.dept, emp.pay
-->         ->  Compute: emp.name, emp.dept, emp.pay
-->               ->  Index Scan using emp_pkey on emp
-->                     Index Cond: id = ANY ('{1,2}'::integer[])

-- Subqueries become joins.
-- @weir only
EXPLAIN SELECT name FROM dept d WHERE id IN (SELECT boss FROM emp) AND NOT EXISTS (SELECT FROM emp WHERE dept = d.id);
--> QUERY PLAN text
--> Hash Anti Join
-->   Hash Cond: d.id = emp.dept
-->   ->  Hash Semi Join
-->         Hash Cond: d.id = emp.boss
-->         Lookup If Few Keys: d using dept_pkey
-->         ->  Seq Scan on dept d
-->         ->  Seq Scan on emp
-->   ->  Seq Scan on emp
-- @weir only
EXPLAIN (ANALYZE, TIMING off, SUMMARY off, COSTS off) SELECT (SELECT max(pay) FROM emp WHERE dept = d.id) FROM dept d;
--> QUERY PLAN text
--> Compute: (SubPlan 1) (actual rows=4 loops=1)
-->   ->  Seq Scan on dept d (actual rows=4 loops=1)
-->   SubPlan 1
-->     ->  Aggregate (actual rows=4 loops=4)
-->           ->  Hash Join (actual rows=5 loops=4)
-->                 Hash Cond: d.id = emp.dept
-->                 ->  Values (1) (actual rows=4 loops=4)
-->                 ->  Seq Scan on emp (actual rows=7 loops=1)
-- @weir only
EXPLAIN (ANALYZE, TIMING off, SUMMARY off) WITH RECURSIVE n (i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 3) SELECT * FROM n, generate_series(1, i);
--> QUERY PLAN text
--> With (actual rows=6 loops=1)
-->   CTE n
-->     ->  Recursive Union (actual rows=3 loops=1)
-->           ->  Compute: 1 (actual rows=1 loops=1)
-->                 ->  Values (1) (actual rows=1 loops=1)
-->           ->  Compute: (n.i + 1) (actual rows=2 loops=3)
-->                 ->  Filter: (n.i < 3) (actual rows=2 loops=3)
-->                       ->  WorkTable Scan on n (actual rows=3 loops=3)
-->   ->  Function Scan: generate_series(1, n.i, 1) (actual rows=6 loops=1)
-->         ->  CTE Scan on n (actual rows=3 loops=1)

-- Only ANALYZE runs the statement.
-- @weir only
EXPLAIN DELETE FROM emp WHERE id = 1;
--> QUERY PLAN text
--> Delete on emp
-->   ->  Index Scan using emp_pkey on emp
-->         Index Cond: id = 1
-- @weir only
EXPLAIN (ANALYZE, TIMING off, SUMMARY off) DELETE FROM emp WHERE id = 2;
--> QUERY PLAN text
--> Delete on emp (actual rows=0 loops=1)
-->   ->  Index Scan using emp_pkey on emp (actual rows=1 loops=1)
-->         Index Cond: id = 2
-- @weir only
SELECT id FROM emp WHERE id < 4 ORDER BY 1;
--> id integer
--> 1
--> 3

-- What is refused.
-- @weir only
EXPLAIN (FORMAT json) SELECT 1;
--> ERROR 0A000: EXPLAIN in the format JSON is not supported (at 10)
-- @weir only
EXPLAIN (BUFFERS) SELECT 1;
--> ERROR 0A000: the EXPLAIN option BUFFERS is not supported (at 10)
-- @weir only
SELECT * FROM emp FOR UPDATE SKIP LOCKED;
--> ERROR 0A000: FOR UPDATE with NOWAIT or SKIP LOCKED is not supported (at 19)
--> HINT: One transaction at a time writes tables. Set lock_timeout to bound the wait.
-- @weir only
SELECT * FROM events;
--> ERROR 42809: cannot read from stream "events"
--> DETAIL: A stream does not keep its rows.
--> HINT: Create a materialized view on the stream, and read that.
EXPLAIN (nonsense) SELECT 1;
--> ERROR 42601: unrecognized EXPLAIN option "nonsense" (at 10)
EXPLAIN (TIMING) SELECT 1;
--> ERROR 22023: EXPLAIN option TIMING requires ANALYZE
