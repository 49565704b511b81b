-- @wording on
CREATE TABLE dept (id int PRIMARY KEY, name text NOT NULL, city varchar(10));
CREATE TABLE emp (id int PRIMARY KEY, name text, dept int, boss int, pay numeric(8,2), hired date);
INSERT INTO dept VALUES (1, 'sales', 'Oslo'), (2, 'ops', 'Lima'), (3, 'legal', NULL), (4, 'labs', 'Oslo');
--> INSERT 0 4
INSERT INTO emp VALUES (1, 'ann', 1, NULL, 500, '2020-01-10'), (2, 'bo', 1, 1, 300, '2020-01-12'), (3, 'cy', 2, 1, 300, '2021-06-01'), (4, 'di', 2, 3, 250.5, '2021-06-01'), (5, 'ed', NULL, 3, NULL, NULL), (6, 'flo', 1, 2, 300, '2022-03-05'), (7, 'gus', 9, 6, 100, '2022-03-06');
--> INSERT 0 7

-- An ordinary view reads as its query.
CREATE VIEW staff (who) AS SELECT e.name, d.name AS dept, pay FROM emp e JOIN dept d ON d.id = e.dept;
CREATE VIEW totals AS SELECT dept, sum(pay) AS total, 'x' AS tag FROM staff GROUP BY dept;
SELECT * FROM staff WHERE dept = 'ops' ORDER BY who;
--> who text | dept text | pay numeric(8,2)
--> cy | ops | 300.00
--> di | ops | 250.50
SELECT a.*, b.total FROM totals a JOIN totals b ON a.total < b.total;
--> dept text | total numeric | tag text | total numeric
--> ops | 550.50 | x | 1100.00
SELECT s::text FROM staff s (name) WHERE name = 'ann';
--> s text
--> (ann,sales,500.00)
WITH emp AS (SELECT 1) SELECT count(*) FROM staff;
--> count bigint
--> 5

-- It keeps its meaning when what it reads is renamed or widened.
CREATE VIEW places AS SELECT * FROM dept NATURAL JOIN (VALUES (1, 'north')) v (id, region);
ALTER TABLE dept ADD COLUMN region text;
ALTER TABLE dept RENAME COLUMN city TO town;
ALTER TABLE emp RENAME TO people;
ALTER TABLE people DROP COLUMN boss;
SELECT * FROM places;
--> id integer | name text | city character varying(10) | region text
--> 1 | sales | Oslo | north
SELECT * FROM totals ORDER BY 1;
--> dept text | total numeric | tag text
--> ops | 550.50 | x
--> sales | 1100.00 | x

-- A view on a stream is filtered, joined and ranked like a table.
CREATE STREAM sale (item int, shop text, price float8);
CREATE MATERIALIZED VIEW takings AS SELECT item, shop, count(*) AS n, sum(price) AS total, 100 / (min(price)::int - 7) AS odd FROM sale GROUP BY 1, 2 HAVING item <> 3;
INSERT INTO sale SELECT g % 6000, 's' || g % 2, nullif(g * 31 % 5003, 0) FROM generate_series(1, 9000) g;
--> INSERT 0 9000
SELECT * FROM takings WHERE item = 4 AND shop = 's0';
--> item integer | shop text | n bigint | total double precision | odd integer
--> 4 | s0 | 2 | 1137 | 0
SELECT item FROM takings WHERE item IN (3, 5, 7, 8) AND shop = 's1' ORDER BY 1;
--> item integer
--> 5
--> 7
SELECT id, total FROM dept LEFT JOIN takings ON item = id AND shop = 's' || id % 2 ORDER BY 1;
--> id integer | total double precision
--> 1 | 951
--> 2 | 1013
--> 3 | NULL
--> 4 | 1137
SELECT item, n, total FROM takings ORDER BY total DESC, item LIMIT 4;
--> item integer | n bigint | total double precision
--> 5003 | 1 | NULL
--> 1101 | 2 | 9115
--> 294 | 2 | 9111
--> 2392 | 2 | 9109
SELECT item, total FROM takings WHERE n = 1 ORDER BY shop DESC, total LIMIT 2 OFFSET 1;
--> item integer | total double precision
--> 4035 | 10
--> 5649 | 14

-- A view that leans on a primary key for its grouping depends on that key.
CREATE VIEW named AS SELECT id, name FROM dept GROUP BY id;
ALTER TABLE dept DROP CONSTRAINT dept_pkey;
--> ERROR 2BP01: cannot drop constraint dept_pkey on table dept because other objects depend on it
--> DETAIL: view named depends on constraint dept_pkey on table dept
--> HINT: Use DROP ... CASCADE to drop the dependent objects too.
