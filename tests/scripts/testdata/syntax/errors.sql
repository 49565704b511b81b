-- Errors point at the user's own text, in PostgreSQL's words, wherever MySQL's grammar differs.
-- @wording on
CREATE TABLE t (a int PRIMARY KEY, b text);
SELEC 1;
--> ERROR 42601: syntax error at or near "SELEC" (at 1)
SELECT 1 +;
--> ERROR 42601: syntax error at or near ";" (at 11)
SELECT * FROM;
--> ERROR 42601: syntax error at or near ";" (at 14)
SELECT a FROM t WHERE;
--> ERROR 42601: syntax error at or near ";" (at 22)
SELECT a b c FROM t;
--> ERROR 42601: syntax error at or near "c" (at 12)
SELECT 'é日本' || FROM t;
--> ERROR 42601: syntax error at or near "FROM" (at 17)
SELECT a,
       b
  FROM t
 GROUP a;
--> ERROR 42601: syntax error at or near "a" (at 36)
SELECT /* note */ 1 2;
--> ERROR 42601: syntax error at or near "2" (at 21)
SELECT 1 < 2 < 3;
--> ERROR 42601: syntax error at or near "<" (at 14)
SELECT 1 BETWEEN 0 OR 2;
--> ERROR 42601: syntax error at or near "OR" (at 20)
SELECT a IS 5 FROM t;
--> ERROR 42601: syntax error at or near "5" (at 13)
SELECT a IN () FROM t;
--> ERROR 42601: syntax error at or near ")" (at 14)
SELECT a::;
--> ERROR 42601: syntax error at or near ";" (at 11)
SELECT CAST(a int) FROM t;
--> ERROR 42601: syntax error at or near "int" (at 15)
SELECT CASE WHEN true 1 END;
--> ERROR 42601: syntax error at or near "1" (at 23)
SELECT (1, 2;
SELECT ARRAY[1, 2);
--> ERROR 42601: syntax error at or near ";" (at 13)
SELECT count(*) OVER (ORDER a) FROM t;
--> ERROR 42601: syntax error at or near "a" (at 29)
SELECT sum(a) FILTER (a > 0) FROM t;
--> ERROR 42601: syntax error at or near "a" (at 23)
SELECT * FROM t JOIN t u;
--> ERROR 42601: syntax error at or near ";" (at 25)
SELECT * FROM t FULL t u ON true;
--> ERROR 42601: syntax error at or near "t" (at 22)
SELECT * FROM t ORDER BY a NULLS;
--> ERROR 42601: syntax error at or near "NULLS" (at 28)
SELECT 1 UNION;
--> ERROR 42601: syntax error at or near ";" (at 15)
SELECT 1 OFFSET 1 + 1 ROWS;
--> ERROR 42601: syntax error at or near "ROWS" (at 23)
SELECT 1 OFFSET -0 ROWS FETCH FIRST +1 ROW ONLY;
--> ?column? integer
--> 1
SELECT 1 FETCH FIRST -a ROWS ONLY;
--> ERROR 42601: syntax error at or near "a" (at 23)
WITH w AS SELECT 1 SELECT 2;
--> ERROR 42601: syntax error at or near "SELECT" (at 11)
SELECT 1x;
--> ERROR 42601: trailing junk after numeric literal at or near "1x" (at 8)
SELECT E'\u12';
--> ERROR 22025: invalid Unicode escape (at 10)
--> HINT: Unicode escapes must be \uXXXX or \UXXXXXXXX.
SELECT "";
--> ERROR 42601: zero-length delimited identifier at or near """" (at 8)
INSERT INTO t VALUES (1, 'a'), (2 'b');
--> ERROR 42601: syntax error at or near "'b'" (at 35)
INSERT INTO t VALUES (1) ON CONFLICT DO;
--> ERROR 42601: syntax error at or near ";" (at 40)
UPDATE t SET a WHERE b = '';
--> ERROR 42601: syntax error at or near "WHERE" (at 16)
DELETE t;
--> ERROR 42601: syntax error at or near "t" (at 8)
CREATE TABLE u (a int,,);
--> ERROR 42601: syntax error at or near "," (at 23)
ALTER TABLE t ADD;
--> ERROR 42601: syntax error at or near ";" (at 18)

-- What only MySQL accepts is a mistake here too.
SELECT `a` FROM t;
--> ERROR 42601: syntax error at or near "FROM" (at 12)
SELECT a FROM t LIMIT 1, 2;
--> ERROR 42601: LIMIT #,# syntax is not supported (at 17)
--> HINT: Use separate LIMIT and OFFSET clauses.
SELECT 1 XOR 0;
--> ERROR 42601: syntax error at or near "0" (at 14)
SELECT 5 DIV 2;
--> ERROR 42601: syntax error at or near "2" (at 14)
SELECT b REGEXP 'a' FROM t;
--> ERROR 42601: syntax error at or near "'a'" (at 17)
SELECT 1 <=> 1;
--> ERROR 42883: operator does not exist: integer <=> integer (at 10)
--> HINT: No operator matches the given name and argument types. You might need to add explicit type casts.
SELECT now() + INTERVAL 1 DAY;
--> ERROR 42601: syntax error at or near "1" (at 25)
SELECT a FROM t GROUP BY a WITH ROLLUP;
--> ERROR 42601: syntax error at or near "WITH" (at 28)
SELECT * FROM t USE INDEX (t_pkey);
--> ERROR 42601: syntax error at or near "INDEX" (at 21)
SELECT * FROM t LOCK IN SHARE MODE;
--> ERROR 42601: syntax error at or near "IN" (at 22)
INSERT INTO t SET a = 1;
--> ERROR 42601: syntax error at or near "SET" (at 15)
INSERT INTO t VALUES (1) ON DUPLICATE KEY UPDATE a = 2;
--> ERROR 42601: syntax error at or near "DUPLICATE" (at 29)
REPLACE INTO t VALUES (1);
--> ERROR 42601: syntax error at or near "REPLACE" (at 1)
DELETE FROM t LIMIT 1;
--> ERROR 42601: syntax error at or near "LIMIT" (at 15)

-- What MySQL would misread keeps its meaning.
SELECT 1 || 'a', 2 # 3, 2 ^ 3, 5--3
 + 1, $$a$$, E'\x41' /*! + 1 */, 'a\';
--> ?column? text | ?column? integer | ?column? double precision | ?column? integer | ?column? text | ?column? text | ?column? text
--> 1a | 1 | 8 | 6 | a | A | a\

-- Errors found after parsing name what was written, too.
SELECT a || nothing FROM t;
--> ERROR 42703: column "nothing" does not exist (at 13)
SELECT a ->> 'k' FROM t;
--> ERROR 42883: operator does not exist: integer ->> unknown (at 10)
--> HINT: No operator matches the given name and argument types. You might need to add explicit type casts.
SELECT b::nothing FROM t;
--> ERROR 42704: type "nothing" does not exist (at 11)
SELECT a AT TIME ZONE 'UTC' FROM t;
--> ERROR 42883: function pg_catalog.timezone(unknown, integer) does not exist (at 10)
--> HINT: No function matches the given name and argument types. You might need to add explicit type casts.
SELECT a LIKE 'x' FROM t;
--> ERROR 42883: operator does not exist: integer ~~ unknown (at 10)
--> HINT: No operator matches the given name and argument types. You might need to add explicit type casts.
SELECT a = ANY (b) FROM t;
--> ERROR 42809: op ANY/ALL (array) requires array on right side (at 10)
SELECT * FROM nothing(1);
--> ERROR 42883: function nothing(integer) does not exist (at 15)
--> HINT: No function matches the given name and argument types. You might need to add explicit type casts.
SELECT 1 AS a_name_that_is_longer_than_the_sixty_three_bytes_that_a_name_may_have;
--> a_name_that_is_longer_than_the_sixty_three_bytes_that_a_name_ma integer
--> 1
SELECT extract(year FROM a) FROM t;
--> ERROR 42883: function pg_catalog.extract(unknown, integer) does not exist (at 8)
--> HINT: No function matches the given name and argument types. You might need to add explicit type casts.
SELECT trim(a) FROM t;
--> ERROR 42883: function pg_catalog.btrim(integer) does not exist (at 8)
--> HINT: No function matches the given name and argument types. You might need to add explicit type casts.
SELECT substring(a FROM 1) FROM t;
--> ERROR 42883: function pg_catalog.substring(integer, integer) does not exist (at 8)
--> HINT: No function matches the given name and argument types. You might need to add explicit type casts.
SELECT position(a IN b) FROM t;
--> ERROR 42883: function pg_catalog.position(text, integer) does not exist (at 8)
--> HINT: No function matches the given name and argument types. You might need to add explicit type casts.
SELECT b SIMILAR TO a FROM t;
--> ERROR 42883: function pg_catalog.similar_to_escape(integer) does not exist (at 10)
--> HINT: No function matches the given name and argument types. You might need to add explicit type casts.
