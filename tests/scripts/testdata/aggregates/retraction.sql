-- Rows that leave a view on a table take out exactly what they put in.
CREATE TABLE t (id int PRIMARY KEY, x float8, n numeric);
CREATE MATERIALIZED VIEW floats AS SELECT sum(x), avg(x), var_pop(x), regr_sxy(x, id), regr_sxx(x, id), max(x) FROM t;
CREATE MATERIALIZED VIEW numerics AS SELECT sum(n), avg(n), var_samp(n) FROM t;
INSERT INTO t VALUES (1, 3, 3), (2, 1e17, 0.00001), (3, 'NaN', 'NaN'), (4, 'Infinity', 'Infinity'), (5, '-Infinity', '-Infinity');
--> INSERT 0 5
SELECT * FROM floats, numerics;
--> sum double precision | avg double precision | var_pop double precision | regr_sxy double precision | regr_sxx double precision | max double precision | sum numeric | avg numeric | var_samp numeric
--> NaN | NaN | NaN | NaN | 10 | NaN | NaN | NaN | NaN
DELETE FROM t WHERE id = 3;
--> DELETE 1
SELECT * FROM floats, numerics;
--> sum double precision | avg double precision | var_pop double precision | regr_sxy double precision | regr_sxx double precision | max double precision | sum numeric | avg numeric | var_samp numeric
--> NaN | NaN | NaN | NaN | 10 | Infinity | NaN | NaN | NaN
DELETE FROM t WHERE id = 4;
--> DELETE 1
SELECT * FROM floats, numerics;
--> sum double precision | avg double precision | var_pop double precision | regr_sxy double precision | regr_sxx double precision | max double precision | sum numeric | avg numeric | var_samp numeric
--> -Infinity | -Infinity | NaN | NaN | 8.666666666666666 | 1e+17 | -Infinity | -Infinity | NaN
DELETE FROM t WHERE id > 1;
--> DELETE 2
SELECT * FROM floats, numerics;
--> sum double precision | avg double precision | var_pop double precision | regr_sxy double precision | regr_sxx double precision | max double precision | sum numeric | avg numeric | var_samp numeric
--> 3 | 3 | 0 | 0 | 0 | 3 | 3 | 3.0000000000000000 | NULL
UPDATE t SET x = '-0', n = 0.00;
--> UPDATE 1
SELECT * FROM floats, numerics;
--> sum double precision | avg double precision | var_pop double precision | regr_sxy double precision | regr_sxx double precision | max double precision | sum numeric | avg numeric | var_samp numeric
--> -0 | 0 | 0 | 0 | 0 | -0 | 0.00 | 0.00000000000000000000 | NULL

-- A sum out of range fails its readers only, and only while it is.
INSERT INTO t VALUES (2, 1.5e308), (3, 1.5e308);
--> INSERT 0 2
SELECT sum FROM floats;
--> ERROR 22003
DELETE FROM t;
--> DELETE 3
SELECT * FROM floats, numerics;
--> sum double precision | avg double precision | var_pop double precision | regr_sxy double precision | regr_sxx double precision | max double precision | sum numeric | avg numeric | var_samp numeric
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL

-- Large values that lie close together.
INSERT INTO t VALUES (1, 1000000001, 1e30), (2, 1000000002, 1e30 + 1), (3, 1000000003, 1e30 + 2), (4, -5e150, 0.5);
--> INSERT 0 4
DELETE FROM t WHERE id = 4;
--> DELETE 1
SELECT * FROM floats, numerics;
--> sum double precision | avg double precision | var_pop double precision | regr_sxy double precision | regr_sxx double precision | max double precision | sum numeric | avg numeric | var_samp numeric
--> 3000000006 | 1000000002 | 0.6666666666666666 | 2 | 2 | 1000000003 | 3000000000000000000000000000003 | 1000000000000000000000000000001 | 1.00000000000000000000

-- A joined row was last written when the newer of its parts was.
CREATE TABLE shelf (id int PRIMARY KEY, label text);
CREATE TABLE item (id int PRIMARY KEY, shelf int, name text);
CREATE INDEX ON item (shelf);
INSERT INTO shelf VALUES (1, 'top'), (2, 'bottom');
--> INSERT 0 2
INSERT INTO item VALUES (3, 1, 'jar'), (2, 1, 'cup'), (1, 2, 'pan');
--> INSERT 0 3
-- @postgres CREATE VIEW newest AS SELECT
CREATE MATERIALIZED VIEW newest AS SELECT lastval(name) FROM item LEFT JOIN shelf ON shelf.id = item.shelf;
-- @postgres SELECT 'pan' AS lastval
SELECT * FROM newest;
--> lastval text
--> pan
UPDATE shelf SET label = 'upper' WHERE id = 1;
--> UPDATE 1
-- @postgres SELECT 'cup' AS lastval
SELECT * FROM newest;
--> lastval text
--> cup
DELETE FROM item WHERE id = 2;
--> DELETE 1
-- @postgres SELECT 'jar' AS lastval
SELECT * FROM newest;
--> lastval text
--> jar
DELETE FROM shelf WHERE id = 1;
--> DELETE 1
-- @postgres SELECT 'pan' AS lastval
SELECT * FROM newest;
--> lastval text
--> pan
