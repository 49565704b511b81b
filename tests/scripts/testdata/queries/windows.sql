-- @wording on
CREATE TABLE dept (id int PRIMARY KEY, name text NOT NULL, city varchar(10));
CREATE TABLE emp (id int PRIMARY KEY, name text, dept int, boss int, pay numeric(8,2), hired date);
INSERT INTO dept VALUES (1, 'sales', 'Oslo'), (2, 'ops', 'Lima'), (3, 'legal', NULL), (4, 'labs', 'Oslo');
--> INSERT 0 4
INSERT INTO emp VALUES (1, 'ann', 1, NULL, 500, '2020-01-10'), (2, 'bo', 1, 1, 300, '2020-01-12'), (3, 'cy', 2, 1, 300, '2021-06-01'), (4, 'di', 2, 3, 250.5, '2021-06-01'), (5, 'ed', NULL, 3, NULL, NULL), (6, 'flo', 1, 2, 300, '2022-03-05'), (7, 'gus', 9, 6, 100, '2022-03-06');
--> INSERT 0 7

-- Ranks.
SELECT id, row_number() OVER (ORDER BY pay, id), rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w FROM emp WINDOW w AS (ORDER BY pay) ORDER BY id;
--> id integer | row_number bigint | rank bigint | dense_rank bigint | percent_rank double precision | cume_dist double precision
--> 1 | 6 | 6 | 4 | 0.8333333333333334 | 0.8571428571428571
--> 2 | 3 | 3 | 3 | 0.3333333333333333 | 0.7142857142857143
--> 3 | 4 | 3 | 3 | 0.3333333333333333 | 0.7142857142857143
--> 4 | 2 | 2 | 2 | 0.16666666666666666 | 0.2857142857142857
--> 5 | 7 | 7 | 5 | 1 | 1
--> 6 | 5 | 3 | 3 | 0.3333333333333333 | 0.7142857142857143
--> 7 | 1 | 1 | 1 | 0 | 0.14285714285714285
SELECT id, rank() OVER (PARTITION BY dept ORDER BY pay DESC), ntile(3) OVER (ORDER BY id), ntile(10) OVER (ORDER BY id) FROM emp ORDER BY id;
--> id integer | rank bigint | ntile integer | ntile integer
--> 1 | 1 | 1 | 1
--> 2 | 2 | 1 | 2
--> 3 | 1 | 1 | 3
--> 4 | 2 | 2 | 4
--> 5 | 1 | 2 | 5
--> 6 | 2 | 3 | 6
--> 7 | 1 | 3 | 7
SELECT * FROM (SELECT dept, name, row_number() OVER (PARTITION BY dept ORDER BY pay, id) AS n FROM emp) s WHERE n = 1 AND dept < 3 AND name <> 'bo' ORDER BY 1;
--> dept integer | name text | n bigint
--> 2 | di | 1
SELECT rank() OVER () FROM emp WHERE false;
--> rank bigint

-- Values of other rows.
SELECT id, lag(name) OVER w, lead(pay, 2) OVER w, lag(id, -1, 0.5) OVER w, lag(id, boss) OVER w FROM emp WINDOW w AS (ORDER BY id) ORDER BY id;
--> id integer | lag text | lead numeric | lag numeric | lag integer
--> 1 | NULL | 300.00 | 2 | NULL
--> 2 | ann | 250.50 | 3 | 1
--> 3 | bo | NULL | 4 | 2
--> 4 | cy | 300.00 | 5 | 1
--> 5 | di | 100.00 | 6 | 2
--> 6 | ed | NULL | 7 | 4
--> 7 | flo | NULL | 0.5 | 1
SELECT id, first_value(name) OVER w, last_value(name) OVER w, nth_value(name, 2) OVER w FROM emp WINDOW w AS (PARTITION BY dept ORDER BY id) ORDER BY id;
--> id integer | first_value text | last_value text | nth_value text
--> 1 | ann | ann | NULL
--> 2 | ann | bo | bo
--> 3 | cy | cy | NULL
--> 4 | cy | di | di
--> 5 | ed | ed | NULL
--> 6 | ann | flo | bo
--> 7 | gus | gus | NULL

-- Aggregates over frames.
SELECT id, sum(pay) OVER (), sum(pay) OVER (PARTITION BY dept), count(*) OVER (ORDER BY pay), count(*) FILTER (WHERE id % 2 = 0) OVER (ORDER BY id) FROM emp ORDER BY id;
--> id integer | sum numeric | sum numeric | count bigint | count bigint
--> 1 | 1750.50 | 1100.00 | 6 | 0
--> 2 | 1750.50 | 1100.00 | 5 | 1
--> 3 | 1750.50 | 550.50 | 5 | 1
--> 4 | 1750.50 | 550.50 | 2 | 2
--> 5 | 1750.50 | NULL | 7 | 2
--> 6 | 1750.50 | 1100.00 | 5 | 3
--> 7 | 1750.50 | 100.00 | 1 | 3
SELECT id, array_agg(id) OVER (w ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING), array_agg(id) OVER (w ROWS BETWEEN 3 PRECEDING AND 2 PRECEDING), sum(id) OVER (w ROWS BETWEEN 2 FOLLOWING AND UNBOUNDED FOLLOWING), count(*) OVER (w ROWS BETWEEN UNBOUNDED PRECEDING AND 2 PRECEDING) FROM emp WINDOW w AS (ORDER BY id) ORDER BY id;
--> id integer | array_agg integer[] | array_agg integer[] | sum bigint | count bigint
--> 1 | {1,2} | NULL | 25 | 0
--> 2 | {1,2,3} | NULL | 22 | 0
--> 3 | {2,3,4} | {1} | 18 | 1
--> 4 | {3,4,5} | {1,2} | 13 | 2
--> 5 | {4,5,6} | {2,3} | 7 | 3
--> 6 | {5,6,7} | {3,4} | NULL | 4
--> 7 | {6,7} | {4,5} | NULL | 5
SELECT id, sum(id) OVER (ORDER BY pay GROUPS BETWEEN 1 PRECEDING AND 1 FOLLOWING), sum(id) OVER (ORDER BY pay GROUPS BETWEEN 1 FOLLOWING AND 2 FOLLOWING) FROM emp ORDER BY id;
--> id integer | sum bigint | sum bigint
--> 1 | 17 | 5
--> 2 | 16 | 6
--> 3 | 16 | 6
--> 4 | 22 | 12
--> 5 | 6 | NULL
--> 6 | 16 | 6
--> 7 | 11 | 15
SELECT id, sum(id) OVER (ORDER BY pay RANGE 50 PRECEDING), sum(id) OVER (ORDER BY pay DESC RANGE BETWEEN 1 FOLLOWING AND 200 FOLLOWING), sum(id) OVER (ORDER BY hired RANGE BETWEEN '2 days' PRECEDING AND '1 day' FOLLOWING), sum(id) OVER (ORDER BY boss NULLS FIRST RANGE BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) FROM emp ORDER BY id;
--> id integer | sum bigint | sum bigint | sum bigint | sum bigint
--> 1 | 1 | 11 | 1 | 1
--> 2 | 15 | 11 | 3 | 1
--> 3 | 15 | 11 | 7 | 1
--> 4 | 4 | 7 | 7 | 12
--> 5 | 5 | 5 | 5 | 12
--> 6 | 15 | 11 | 13 | 6
--> 7 | 7 | NULL | 13 | 21
SELECT id, sum(id) OVER (w GROUPS 1 PRECEDING EXCLUDE CURRENT ROW), sum(id) OVER (w GROUPS 1 PRECEDING EXCLUDE GROUP), sum(id) OVER (w GROUPS 1 PRECEDING EXCLUDE TIES), first_value(pay) OVER (w RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING EXCLUDE GROUP) FROM emp WINDOW w AS (ORDER BY pay) ORDER BY id;
--> id integer | sum bigint | sum bigint | sum bigint | first_value numeric
--> 1 | 11 | 11 | 12 | NULL
--> 2 | 13 | 4 | 6 | 500.00
--> 3 | 12 | 4 | 7 | 500.00
--> 4 | 7 | 7 | 11 | 300.00
--> 5 | 1 | 1 | 6 | NULL
--> 6 | 9 | 4 | 10 | 500.00
--> 7 | NULL | NULL | 7 | 250.50

-- Wide frames keep their rows in order.
SELECT sum(s), sum(m), md5(string_agg(md5(t), '' ORDER BY g)) FROM (SELECT g, sum(g) OVER w AS s, max(g * 37 % 1009) OVER w AS m, string_agg(chr(65 + g % 26), '') OVER w AS t FROM generate_series(1, 3000) g WINDOW w AS (PARTITION BY g / 2200 ORDER BY g ROWS BETWEEN 700 PRECEDING AND 45 FOLLOWING EXCLUDE CURRENT ROW)) s;
--> sum numeric | sum bigint | md5 text
--> 2190067555 | 3021024 | 746b228d773b5fa19c9adeb414cb3598

-- Windows come after grouping.
SELECT dept, sum(pay), rank() OVER (ORDER BY sum(pay) DESC), sum(count(*)) OVER (ORDER BY dept) FROM emp GROUP BY dept ORDER BY 1;
--> dept integer | sum numeric | rank bigint | sum numeric
--> 1 | 1100.00 | 2 | 3
--> 2 | 550.50 | 3 | 5
--> 9 | 100.00 | 4 | 6
--> NULL | NULL | 1 | 7
SELECT DISTINCT count(*) OVER (PARTITION BY dept) FROM emp ORDER BY count(*) OVER (PARTITION BY dept);
--> count bigint
--> 1
--> 2
--> 3

-- Mistakes.
SELECT rank() FROM emp;
--> ERROR 42809: window function rank requires an OVER clause (at 8)
SELECT abs(id) OVER () FROM emp;
--> ERROR 42809: OVER specified, but abs is not a window function nor an aggregate function (at 8)
SELECT 1 FROM emp WHERE rank() OVER () = 1;
--> ERROR 42P20: window functions are not allowed in WHERE (at 25)
SELECT rank() OVER () FROM emp GROUP BY 1;
--> ERROR 42P20: window functions are not allowed in GROUP BY (at 8)
SELECT sum(rank() OVER ()) FROM emp;
--> ERROR 42803: aggregate function calls cannot contain window function calls (at 12)
SELECT sum(rank() OVER ()) OVER () FROM emp;
--> ERROR 42P20: window function calls cannot be nested (at 12)
SELECT rank() OVER w FROM emp;
--> ERROR 42704: window "w" does not exist (at 20)
SELECT rank() OVER (w ORDER BY id) FROM emp WINDOW w AS (ORDER BY pay);
--> ERROR 42P20: cannot override ORDER BY clause of window "w" (at 20)
SELECT rank() OVER (ORDER BY name) FROM emp GROUP BY dept;
--> ERROR 42803: column "emp.name" must appear in the GROUP BY clause or be used in an aggregate function (at 30)
SELECT count(DISTINCT id) OVER () FROM emp;
--> ERROR 0A000: DISTINCT is not implemented for window functions (at 8)
SELECT sum(id) OVER (ORDER BY name RANGE 1 PRECEDING) FROM emp;
--> ERROR 0A000: RANGE with offset PRECEDING/FOLLOWING is not supported for column type text (at 42)
SELECT sum(id) OVER (RANGE 1 PRECEDING) FROM emp;
--> ERROR 42P20: RANGE with offset PRECEDING/FOLLOWING requires exactly one ORDER BY column (at 21)
SELECT sum(id) OVER (ROWS -1 PRECEDING) FROM emp;
--> ERROR 22013: frame starting offset must not be negative
SELECT sum(id) OVER (ROWS NULL PRECEDING) FROM emp;
--> ERROR 22004: frame starting offset must not be null
SELECT sum(id) OVER (ROWS id PRECEDING) FROM emp;
--> ERROR 42P10: argument of ROWS must not contain variables (at 27)
SELECT ntile(0) OVER () FROM emp;
--> ERROR 22014: argument of ntile must be greater than zero
