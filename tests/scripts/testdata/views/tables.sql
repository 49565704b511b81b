-- Views on tables start from the present rows, and follow every change.
CREATE TABLE t (id int PRIMARY KEY, k text, x float8, n numeric);
INSERT INTO t VALUES (1, 'a', 3, 1.50), (2, 'a', 1e17, 1.5), (3, 'b', 'NaN', 2), (4, NULL, 'Infinity', NULL);
--> INSERT 0 4
CREATE MATERIALIZED VIEW totals AS SELECT count(*), sum(x), max(x), min(k), count(DISTINCT n) AS ns, sum(id) AS ids FROM t;
CREATE MATERIALIZED VIEW by_key AS SELECT k, count(*), max(id), avg(n), string_agg(id::text, ',' ORDER BY id DESC) FROM t GROUP BY k HAVING count(*) < 3;
CREATE MATERIALIZED VIEW plain AS SELECT k, n FROM t WHERE id < 100;
CREATE MATERIALIZED VIEW kinds AS SELECT DISTINCT k FROM t;
TABLE totals;
--> count bigint | sum double precision | max double precision | min text | ns bigint | ids bigint
--> 4 | NaN | NaN | a | 2 | 10
TABLE by_key;
--> k text | count bigint | max integer | avg numeric | string_agg text
--> NULL | 1 | 4 | NULL | 4
--> a | 2 | 2 | 1.5000000000000000 | 2,1
--> b | 1 | 3 | 2.0000000000000000 | 3
TABLE plain;
--> k text | n numeric
--> NULL | NULL
--> a | 1.5
--> a | 1.50
--> b | 2
DELETE FROM t WHERE id > 1;
--> DELETE 3
TABLE totals;
--> count bigint | sum double precision | max double precision | min text | ns bigint | ids bigint
--> 1 | 3 | 3 | a | 1 | 1
TABLE by_key;
--> k text | count bigint | max integer | avg numeric | string_agg text
--> a | 1 | 1 | 1.50000000000000000000 | 1
TABLE kinds;
--> k text
--> a
INSERT INTO t VALUES (1, 'c', 0, 0), (5, 'c', 8, 0), (6, 'c', 8, 0) ON CONFLICT (id) DO UPDATE SET x = t.x + 1;
--> INSERT 0 3
-- @crash
TABLE totals;
--> count bigint | sum double precision | max double precision | min text | ns bigint | ids bigint
--> 3 | 20 | 8 | a | 2 | 12
TABLE plain;
--> k text | n numeric
--> a | 1.50
--> c | 0
--> c | 0
BEGIN;
UPDATE t SET k = 'd' WHERE id = 6;
--> UPDATE 1
SAVEPOINT s;
DELETE FROM t;
--> DELETE 3
TABLE totals;
--> count bigint | sum double precision | max double precision | min text | ns bigint | ids bigint
--> 0 | NULL | NULL | NULL | 0 | NULL
TABLE by_key;
--> k text | count bigint | max integer | avg numeric | string_agg text
ROLLBACK TO s;
SELECT * FROM by_key WHERE k = 'd';
--> k text | count bigint | max integer | avg numeric | string_agg text
--> d | 1 | 6 | 0.00000000000000000000 | 6
COMMIT;
TABLE by_key;
--> k text | count bigint | max integer | avg numeric | string_agg text
--> a | 1 | 1 | 1.50000000000000000000 | 1
--> c | 1 | 5 | 0.00000000000000000000 | 5
--> d | 1 | 6 | 0.00000000000000000000 | 6
ALTER TABLE t ADD COLUMN r int, DROP CONSTRAINT t_pkey;
TABLE totals;
--> count bigint | sum double precision | max double precision | min text | ns bigint | ids bigint
--> 3 | 20 | 8 | a | 2 | 12
TRUNCATE t;
TABLE totals;
--> count bigint | sum double precision | max double precision | min text | ns bigint | ids bigint
--> 0 | NULL | NULL | NULL | 0 | NULL
TABLE plain;
--> k text | n numeric
-- @weir only
DELETE FROM by_key;
--> ERROR 42809

-- Joins, inner and left, and a table joined to itself.
CREATE TABLE dept (id int PRIMARY KEY, name text, open boolean);
CREATE TABLE person (id int PRIMARY KEY, dept int, boss int, pay int);
INSERT INTO dept VALUES (1, 'ops', true), (2, 'dev', true), (3, 'law', false);
--> INSERT 0 3
INSERT INTO person VALUES (1, 1, NULL, 10), (2, 1, 1, 20), (3, NULL, 1, 30);
--> INSERT 0 3
CREATE MATERIALIZED VIEW payroll AS SELECT d.name, count(p.id), count(*) AS rows, sum(pay) FROM dept d LEFT JOIN person p ON p.dept = d.id GROUP BY 1;
CREATE MATERIALIZED VIEW outpaid AS SELECT b.id, count(*) FROM person p, person b, dept WHERE p.boss = b.id AND p.pay > b.pay AND dept.id = b.dept AND open GROUP BY 1;
CREATE MATERIALIZED VIEW rich AS SELECT d.name, p.id FROM dept d LEFT JOIN person p ON p.dept = d.id AND p.pay > 10 * d.id;
TABLE payroll;
--> name text | count bigint | rows bigint | sum bigint
--> dev | 0 | 1 | NULL
--> law | 0 | 1 | NULL
--> ops | 2 | 2 | 30
TABLE outpaid;
--> id integer | count bigint
--> 1 | 2
TABLE rich;
--> name text | id integer
--> dev | NULL
--> law | NULL
--> ops | 2
UPDATE person SET dept = 2, pay = pay + 5;
--> UPDATE 3
TABLE payroll;
--> name text | count bigint | rows bigint | sum bigint
--> dev | 3 | 3 | 75
--> law | 0 | 1 | NULL
--> ops | 0 | 1 | NULL
TABLE outpaid;
--> id integer | count bigint
--> 1 | 2
TABLE rich;
--> name text | id integer
--> dev | 2
--> dev | 3
--> law | NULL
--> ops | NULL
WITH moved AS (UPDATE dept SET id = id + 10 WHERE id = 2 RETURNING id) UPDATE person SET dept = (TABLE moved) WHERE id = 1;
--> UPDATE 1
-- @crash
TABLE payroll;
--> name text | count bigint | rows bigint | sum bigint
--> dev | 1 | 1 | 15
--> law | 0 | 1 | NULL
--> ops | 0 | 1 | NULL
TABLE outpaid;
--> id integer | count bigint
--> 1 | 2
TABLE rich;
--> name text | id integer
--> dev | NULL
--> law | NULL
--> ops | NULL
