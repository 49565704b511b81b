-- An index gives the order in either direction, with the transaction's own changes.
CREATE TABLE t (a int, b int, c int, d text, PRIMARY KEY (a, b));
INSERT INTO t SELECT g / 10, g % 10, nullif(g, 55), 'd' || g % 7 FROM generate_series(0, 2999) g;
--> INSERT 0 3000
CREATE INDEX ON t (c);
SELECT a, b FROM t ORDER BY a DESC, b DESC LIMIT 3;
--> a integer | b integer
--> 299 | 9
--> 299 | 8
--> 299 | 7
SELECT a, b FROM t ORDER BY a DESC NULLS LAST, b DESC LIMIT 2 OFFSET 1500;
--> a integer | b integer
--> 149 | 9
--> 149 | 8
SELECT a, b FROM t ORDER BY a DESC, b LIMIT 2;
--> a integer | b integer
--> 299 | 0
--> 299 | 1
SELECT a, b FROM t WHERE a IN (3, 9, 5000, 7) AND b > 7 ORDER BY a DESC, b DESC;
--> a integer | b integer
--> 9 | 9
--> 9 | 8
--> 7 | 9
--> 7 | 8
--> 3 | 9
--> 3 | 8
SELECT a, b FROM t WHERE a IN (3, 9, 7) AND b = 7 ORDER BY a DESC;
--> a integer | b integer
--> 9 | 7
--> 7 | 7
--> 3 | 7
SELECT b FROM t WHERE a = 7 AND b <= 4 AND b > 1 ORDER BY b DESC;
--> b integer
--> 4
--> 3
--> 2
SELECT c FROM t ORDER BY c DESC LIMIT 2;
--> c integer
--> NULL
--> 2999
SELECT c FROM t ORDER BY c DESC NULLS LAST LIMIT 2;
--> c integer
--> 2999
--> 2998
SELECT c FROM t ORDER BY c NULLS FIRST LIMIT 2;
--> c integer
--> NULL
--> 0
SELECT c FROM t WHERE c < 57 ORDER BY c DESC LIMIT 2;
--> c integer
--> 56
--> 54
SELECT c FROM t WHERE c > 2997 ORDER BY c LIMIT 5;
--> c integer
--> 2998
--> 2999
SELECT c FROM t WHERE c > 2997 ORDER BY c DESC LIMIT 5;
--> c integer
--> 2999
--> 2998
SELECT b FROM (SELECT b FROM t WHERE a = 1 AND b < 3 ORDER BY b DESC) s ORDER BY b;
--> b integer
--> 0
--> 1
--> 2
SELECT (SELECT max(c) FROM t), (SELECT min(c) FROM t WHERE c > 54), (SELECT max(b) FROM t WHERE a = 4 AND d = 'd1'), (SELECT max(a) FROM t WHERE a < 0);
--> max integer | min integer | max integer | max integer
--> 2999 | 56 | 3 | NULL
SELECT max(b) FROM t WHERE a IN (1, 2) AND c < 22;
--> max integer
--> 9
SELECT max(c) FILTER (WHERE b = 1) FROM t;
--> max integer
--> 2991
SELECT sum((SELECT max(c) FROM t u WHERE u.c < t.c)), sum((SELECT c FROM t u WHERE u.c > t.c ORDER BY c LIMIT 1)) FROM t;
--> sum bigint | sum bigint
--> 4495446 | 4498445
BEGIN;
DELETE FROM t WHERE a = 299 AND b > 6 OR a = 298;
--> DELETE 13
UPDATE t SET d = 'new' WHERE a = 299 AND b = 5;
--> UPDATE 1
INSERT INTO t VALUES (300, 0, -1), (298, 3, 9000);
--> INSERT 0 2
SELECT a, b, d FROM t WHERE b > 2 OR a = 300 ORDER BY a DESC, b DESC LIMIT 7;
--> a integer | b integer | d text
--> 300 | 0 | NULL
--> 299 | 6 | d0
--> 299 | 5 | new
--> 299 | 4 | d5
--> 299 | 3 | d4
--> 298 | 3 | NULL
--> 297 | 9 | d4
SELECT a, b FROM t WHERE a < 299 ORDER BY a DESC, b DESC LIMIT 2;
--> a integer | b integer
--> 298 | 3
--> 297 | 9
SELECT (SELECT min(c) FROM t), (SELECT max(c) FROM t);
--> min integer | max integer
--> -1 | 9000
ROLLBACK;
-- @weir only
EXPLAIN SELECT * FROM t WHERE c < 100 ORDER BY c DESC LIMIT 5;
--> QUERY PLAN text
--> Limit
-->   Count: '5'::bigint
-->   ->  Filter: (t.c < 100)
-->         ->  Index Scan Backward using t_c_idx on t
-->               Index Cond: c < 100
-- @weir only
EXPLAIN SELECT max(a) FROM t;
--> QUERY PLAN text
--> Aggregate
-->   ->  Limit
-->         Count: '1'::bigint
-->         ->  Filter: (t.a IS NOT NULL)
-->               ->  Index Scan Backward using t_pkey on t

-- The next page, in both spellings.
SELECT a, b FROM t WHERE (a, b) > (7, 8) ORDER BY a, b LIMIT 3;
--> a integer | b integer
--> 7 | 9
--> 8 | 0
--> 8 | 1
SELECT a, b FROM t WHERE (7, 1) >= (a, b) ORDER BY a DESC, b DESC LIMIT 3;
--> a integer | b integer
--> 7 | 1
--> 7 | 0
--> 6 | 9
SELECT a, b FROM t WHERE (a, b) > (7, NULL) ORDER BY a, b LIMIT 1;
--> a integer | b integer
--> 8 | 0
SELECT a, b FROM t WHERE a < 7 OR a = 7 AND b < 1 ORDER BY a DESC, b DESC LIMIT 2;
--> a integer | b integer
--> 7 | 0
--> 6 | 9
SELECT a, b FROM t WHERE a > 7 OR a = 6 AND b > 8 ORDER BY a, b LIMIT 2;
--> a integer | b integer
--> 6 | 9
--> 8 | 0
SELECT a, b FROM t WHERE a > 7 OR b = 7 ORDER BY a, b LIMIT 2;
--> a integer | b integer
--> 0 | 7
--> 1 | 7
-- @weir only
EXPLAIN SELECT c FROM t WHERE (a, b) > (7, 8) ORDER BY a, b LIMIT 3;
--> QUERY PLAN text
--> Limit
-->   Count: '3'::bigint
-->   ->  Filter: CASE WHEN ((t.a <> 7) OR ((t.a <> 7) IS NULL)) THEN (t.a > 7) ELSE (t.b > 8) END
-->         ->  Index Scan using t_pkey on t
-->               Index Cond: a >= 7
-- @weir only
EXPLAIN SELECT c FROM t WHERE a < 7 OR a = 7 AND b < 1 ORDER BY a DESC, b DESC LIMIT 2;
--> QUERY PLAN text
--> Limit
-->   Count: '2'::bigint
-->   ->  Filter: ((t.a < 7) OR ((t.a = 7) AND (t.b < 1)))
-->         ->  Index Scan Backward using t_pkey on t
-->               Index Cond: a <= 7
