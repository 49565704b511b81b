-- Sets and volatile functions in a select list run on the sorted rows.
CREATE TABLE t (a int, b int);
INSERT INTO t VALUES (3, 1), (1, 2), (2, 0), (1, 3);
--> INSERT 0 4
CREATE SEQUENCE s;
SELECT a, b, nextval('s') FROM t ORDER BY a, b;
--> a integer | b integer | nextval bigint
--> 1 | 2 | 1
--> 1 | 3 | 2
--> 2 | 0 | 3
--> 3 | 1 | 4
SELECT a, nextval('s') FROM t ORDER BY a DESC LIMIT 2;
--> a integer | nextval bigint
--> 3 | 5
--> 2 | 6
SELECT a, nextval('s') + row_number() OVER (ORDER BY b) FROM t ORDER BY b DESC OFFSET 2;
--> a integer | ?column? bigint
--> 3 | 11
--> 2 | 11
SELECT a, nextval('s') n FROM t ORDER BY n DESC;
--> a integer | n bigint
--> 1 | 14
--> 2 | 13
--> 1 | 12
--> 3 | 11
SELECT a, nextval('s') + count(*) FROM t GROUP BY a ORDER BY a DESC;
--> a integer | ?column? bigint
--> 3 | 16
--> 2 | 17
--> 1 | 19
SELECT DISTINCT ON (a) a, generate_series(1, b) FROM t ORDER BY a, b;
--> a integer | generate_series integer
--> 1 | 1
--> 1 | 2
--> 3 | 1
SELECT DISTINCT ON (a) a, generate_series(1, b) g, generate_series(5, 6) FROM t WHERE b < 3 ORDER BY a, g DESC;
--> a integer | g integer | generate_series integer
--> 1 | 2 | 6
--> 2 | NULL | 5
--> 3 | NULL | 6
SELECT b, generate_series(1, b), 'x' FROM t ORDER BY b LIMIT 4;
--> b integer | generate_series integer | ?column? text
--> 1 | 1 | x
--> 2 | 1 | x
--> 2 | 2 | x
--> 3 | 1 | x
SELECT b, generate_series(1, b) FROM t ORDER BY b DESC FETCH FIRST 1 ROW WITH TIES;
--> b integer | generate_series integer
--> 3 | 1
--> 3 | 2
--> 3 | 3
SELECT * FROM (SELECT b, generate_series(1, b) g FROM t ORDER BY b) q WHERE g = 2;
--> b integer | g integer
--> 2 | 2
--> 3 | 2
