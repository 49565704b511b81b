CREATE TABLE t (id int PRIMARY KEY, n int, s varchar(5), f float8);
INSERT INTO t VALUES (1, 0, 'a', 'NaN'), (2, 2, 'bb', -0.0), (3, NULL, NULL, NULL), (4, 5, '12', 1.5);
--> INSERT 0 4
-- A branch that a row does not take cannot fail for it.
SELECT id, CASE WHEN n = 0 THEN -1 ELSE 10 / n END, CASE WHEN s ~ '^\d+$' THEN s::int END FROM t ORDER BY id;
--> id integer | case integer | case integer
--> 1 | -1 | NULL
--> 2 | 5 | NULL
--> 3 | NULL | NULL
--> 4 | 2 | 12
SELECT id, n = 0 OR 10 / n > 2, n <> 0 AND 10 / n > 2, coalesce(n, 1 / (id - 1)), 10 / nullif(n, 0) FROM t ORDER BY id;
--> id integer | ?column? boolean | ?column? boolean | coalesce integer | ?column? integer
--> 1 | t | f | 0 | NULL
--> 2 | t | t | 2 | 5
--> 3 | NULL | NULL | 0 | NULL
--> 4 | f | f | 5 | 2
SELECT 10 / n FROM t;
--> ERROR 22012
SELECT CASE WHEN false THEN 1 / 0 ELSE 1 END, coalesce(1, 1 / 0), false AND 1 / 0 = 1;
--> case integer | coalesce integer | ?column? boolean
--> 1 | 1 | f
SELECT CASE WHEN n > 100 THEN 1 / 0 END FROM t;
--> ERROR 22012
SELECT id, CASE n + 1 WHEN 1 THEN 'one' WHEN 3.0 THEN s END, CASE WHEN n > 0 THEN n ELSE f END FROM t ORDER BY id;
--> id integer | case character varying | f double precision
--> 1 | one | NaN
--> 2 | bb | 2
--> 3 | NULL | NULL
--> 4 | NULL | 5
SELECT CASE WHEN true THEN 1 ELSE 'x'::text END;
--> ERROR 42804
SELECT CASE WHEN 1 THEN 1 END;
--> ERROR 42804
SELECT greatest(n, id, 2.5), least(s, 'b'), greatest(f, 0), nullif(s, 'a'), nullif(n, 2.0) FROM t ORDER BY id;
--> greatest numeric | least character varying | greatest double precision | nullif text | nullif numeric
--> 2.5 | a | NaN | NULL | 0
--> 2.5 | b | 0 | bb | NULL
--> 3 | b | 0 | NULL | NULL
--> 5 | 12 | 1.5 | 12 | 5
SELECT pg_typeof(coalesce(s, s)), pg_typeof(coalesce(s, 'x'::text)), pg_typeof(nullif(s, 'a')), pg_typeof(NULL), pg_typeof('a') FROM t WHERE id = 1;
--> pg_typeof regtype | pg_typeof regtype | pg_typeof regtype | pg_typeof regtype | pg_typeof regtype
--> character varying | character varying | text | unknown | unknown
SELECT n IS NULL, n IS NOT NULL, (n > 0) IS TRUE, (n > 0) IS NOT FALSE, (n > 0) IS UNKNOWN, n IS DISTINCT FROM 2, f IS NOT DISTINCT FROM 'NaN' FROM t ORDER BY id;
--> ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean
--> f | t | f | f | f | t | t
--> f | t | t | t | f | f | f
--> t | f | f | t | t | t | f
--> f | t | t | t | f | t | f
SELECT n BETWEEN 1 AND 3, n + 1 NOT BETWEEN 1 AND 3, n BETWEEN SYMMETRIC 5 AND id, s BETWEEN 'a' AND 'b' FROM t ORDER BY id;
--> ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean
--> f | f | f | t
--> t | f | t | f
--> NULL | NULL | NULL | NULL
--> f | t | t | f
SELECT n IN (0, 5), n NOT IN (0, NULL), n IN (id, 5.0, 7), s IN ('a', '12'), f IN (0, 'NaN'), n IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10) FROM t ORDER BY id;
--> ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean
--> t | f | f | t | t | f
--> f | NULL | t | f | t | t
--> NULL | NULL | NULL | NULL | NULL | NULL
--> t | NULL | t | t | f | t
SELECT 1 IN (1, 'x');
--> ERROR 22P02
SELECT n = ANY ('{2,5}'), n <> ALL (ARRAY[id, 7]), n > ANY (ARRAY[]::int[]), s LIKE ANY (ARRAY['a%', '_2']), n = ANY (NULL::int[]) FROM t ORDER BY id;
--> ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean
--> f | t | f | t | NULL
--> t | f | f | f | NULL
--> NULL | NULL | f | NULL | NULL
--> t | t | f | t | NULL
SELECT 1 = ANY (1);
--> ERROR 42809
SELECT (id, n) < (2, 3), (n, id) >= (2, 3), (id, n) = (3, 1), (id, n) <> (2, 1), (id, s) IN ((1, 'a'), (3, 'c')), (n, s) IS NULL, (id, n) IS NOT NULL FROM t ORDER BY id;
--> ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean
--> t | f | f | t | t | f | t
--> t | f | f | t | f | f | t
--> f | NULL | NULL | t | NULL | t | f
--> f | t | f | t | f | f | t
SELECT (1, 2) = (1, 2, 3);
--> ERROR 42601
SELECT ROW(1, NULL) IS DISTINCT FROM ROW(1, NULL), ROW(1, 'a b', NULL), (ROW(1, 2)).f2, num_nulls(1, NULL, 'a'), num_nonnulls(NULL::int);
--> ?column? boolean | row record | f2 integer | num_nulls integer | num_nonnulls integer
--> f | (1,"a b",) | 2 | 1 | 0
SELECT a = b, a < b FROM (SELECT ROW(1, NULL::int) AS a, ROW(1, NULL::int) AS b) r;
--> ?column? boolean | ?column? boolean
--> t | f
