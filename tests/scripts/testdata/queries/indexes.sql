-- @wording on
CREATE TABLE dept (id int PRIMARY KEY, name text NOT NULL, city varchar(10));
CREATE TABLE emp (id int PRIMARY KEY, name text, dept int, boss int, pay numeric(8,2), hired date);
INSERT INTO dept VALUES (1, 'sales', 'Oslo'), (2, 'ops', 'Lima'), (3, 'legal', NULL), (4, 'labs', 'Oslo');
--> INSERT 0 4
INSERT INTO emp VALUES (1, 'ann', 1, NULL, 500, '2020-01-10'), (2, 'bo', 1, 1, 300, '2020-01-12'), (3, 'cy', 2, 1, 300, '2021-06-01'), (4, 'di', 2, 3, 250.5, '2021-06-01'), (5, 'ed', NULL, 3, NULL, NULL), (6, 'flo', 1, 2, 300, '2022-03-05'), (7, 'gus', 9, 6, 100, '2022-03-06');
--> INSERT 0 7

-- An index never changes a result.
CREATE TABLE big (a int, b int8, c varchar(8), d numeric, e date, PRIMARY KEY (a, b));
INSERT INTO big SELECT g / 10, g % 10, 'c' || g, nullif(g % 100, 0) / 4.0, date '2020-01-01' + g FROM generate_series(0, 9999) g;
--> INSERT 0 10000
CREATE UNIQUE INDEX ON big (c);
CREATE INDEX ON big (d, e);
SELECT c FROM big WHERE a = 7 AND b = 3;
--> c character varying(8)
--> c73
SELECT c FROM big WHERE 7 = a AND b IN (9, 2, 2, NULL, 77) ORDER BY b;
--> c character varying(8)
--> c72
--> c79
SELECT c FROM big WHERE a IN (9, 8) AND b IN (1, 0) ORDER BY a, b;
--> c character varying(8)
--> c80
--> c81
--> c90
--> c91
SELECT c FROM big WHERE (a = 5 OR a = 4) AND b > 7 ORDER BY a, b;
--> c character varying(8)
--> c48
--> c49
--> c58
--> c59
SELECT c FROM big WHERE a = ANY ('{}'::int[]) OR a = ANY (NULL::int[]);
--> c character varying(8)
SELECT c FROM big WHERE a = 1 AND a = 2;
--> c character varying(8)
SELECT c FROM big WHERE a = 4294967297 AND b = 1;
--> c character varying(8)
SELECT count(*) FROM big WHERE a = 1.0;
--> count bigint
--> 10
SELECT count(*) FROM big WHERE a > 997.5;
--> count bigint
--> 20
SELECT count(*) FROM big WHERE a > 10 AND a <= 12 AND a > 11;
--> count bigint
--> 10
SELECT count(*) FROM big WHERE a < 4294967297 AND a >= -4294967297;
--> count bigint
--> 10000
SELECT count(*) FROM big WHERE a > (SELECT NULL::int);
--> count bigint
--> 0
SELECT a, b FROM big WHERE c = 'c123';
--> a integer | b bigint
--> 12 | 3
SELECT a, b FROM big WHERE c = 'c123'::char(8);
--> a integer | b bigint
--> 12 | 3
SELECT a, b FROM big WHERE c = 'longer than the column';
--> a integer | b bigint
SELECT c FROM big WHERE c BETWEEN 'c9997' AND 'd' ORDER BY c;
--> c character varying(8)
--> c9997
--> c9998
--> c9999
SELECT count(*) FROM big WHERE d = 2.500 AND e < '2021-01-01';
--> count bigint
--> 4
SELECT count(*) FROM big WHERE d = 2.5 AND e < timestamp '2020-01-11 00:00:01';
--> count bigint
--> 1
SELECT count(*) FROM big WHERE d > 24 AND d <= 'NaN';
--> count bigint
--> 300

-- An index can give the order.
SELECT a, b FROM big ORDER BY a, b LIMIT 2 OFFSET 9;
--> a integer | b bigint
--> 0 | 9
--> 1 | 0
SELECT c FROM big ORDER BY c LIMIT 3;
--> c character varying(8)
--> c0
--> c1
--> c10
SELECT d FROM big ORDER BY d LIMIT 2 OFFSET 9899;
--> d numeric
--> 24.7500000000000000
--> NULL
SELECT a, b FROM big WHERE a IN (2, 1) AND b < 2 ORDER BY b, a;
--> a integer | b bigint
--> 1 | 0
--> 2 | 0
--> 1 | 1
--> 2 | 1
SELECT a, b FROM big ORDER BY a DESC, b DESC LIMIT 2;
--> a integer | b bigint
--> 999 | 9
--> 999 | 8

-- A small side of a join looks its keys up in the other.
SELECT name, c FROM dept JOIN big ON a = id AND b = id + 1 ORDER BY 1;
--> name text | c character varying(8)
--> labs | c45
--> legal | c34
--> ops | c23
--> sales | c12
SELECT name, a FROM emp LEFT JOIN big ON c = 'c' || pay::int AND a > 20 ORDER BY 1;
--> name text | a integer
--> ann | 50
--> bo | 30
--> cy | 30
--> di | 25
--> ed | NULL
--> flo | 30
--> gus | NULL
SELECT count(*), sum(b) FROM big JOIN generate_series(-5, 200) g ON a = g;
--> count bigint | sum numeric
--> 2010 | 9045
SELECT count(*) FROM big WHERE a IN (SELECT boss FROM emp);
--> count bigint
--> 40
SELECT name FROM emp e WHERE NOT EXISTS (SELECT FROM big WHERE a = e.dept AND b = e.boss + 4) ORDER BY 1;
--> name text
--> ann
--> ed
--> gus
SELECT id, (SELECT count(*) FROM emp JOIN big ON a = emp.id WHERE dept = d.id) FROM dept d ORDER BY 1;
--> id integer | count bigint
--> 1 | 30
--> 2 | 20
--> 3 | 0
--> 4 | 0
SELECT count(*) FROM big x JOIN big y ON x.a = y.a AND x.b = y.b + 1;
--> count bigint
--> 9000
