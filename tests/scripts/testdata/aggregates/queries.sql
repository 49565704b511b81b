-- Every family of aggregate in queries. On a table, arrival is the order of last write.
-- @postgres CREATE TABLE r (id int, k text, i int, f float8, n numeric, t text, seq serial, PRIMARY KEY (id))
CREATE TABLE r (id int, k text, i int, f float8, n numeric, t text, PRIMARY KEY (id));
INSERT INTO r (id, k, i, f, n, t) VALUES
  (9, 'x', 2, 1.5, 1.50, 'b'), (8, 'x', 2, NULL, 1.5, 'a text that is longer than two words'), (7, 'x', NULL, 4, 2.125, NULL),
  (6, 'y', 0, 0.25, 3, 'a'), (5, 'z', NULL, NULL, NULL, NULL);
--> INSERT 0 5
INSERT INTO r (id, k, i, f, n, t) VALUES
  (4, 'x', 5, -2, NULL, NULL), (3, 'x', -1, 8, 7, 'b'), (2, 'y', 3, 0.25, 3.0, 'c'), (1, 'y', 3, 6, -1, 'c');
--> INSERT 0 4
-- @postgres UPDATE r SET i = 5, seq = DEFAULT WHERE id = 9
UPDATE r SET i = 5 WHERE id = 9;
--> UPDATE 1
-- @postgres UPDATE r SET k = 'y', n = 0.5, seq = DEFAULT WHERE id = 8
UPDATE r SET k = 'y', n = 0.5 WHERE id = 8;
--> UPDATE 1
DELETE FROM r WHERE id IN (1, 7);
--> DELETE 2
-- @postgres INSERT INTO r VALUES (10, 'z', 1, 1, 1, 'new'), (6, 'y', 4, 2, 2, 'again') ON CONFLICT (id) DO UPDATE SET t = excluded.t, seq = excluded.seq
INSERT INTO r VALUES (10, 'z', 1, 1, 1, 'new'), (6, 'y', 4, 2, 2, 'again') ON CONFLICT (id) DO UPDATE SET t = excluded.t;
--> INSERT 0 2
-- @postgres SELECT k, (array_agg(i ORDER BY seq) FILTER (WHERE i IS NOT NULL AND true))[1] AS c1, (array_agg(i ORDER BY seq DESC) FILTER (WHERE i IS NOT NULL AND true))[1] AS c2, (array_agg(t ORDER BY seq) FILTER (WHERE t IS NOT NULL AND true))[1] AS c3, (array_agg(t ORDER BY seq DESC) FILTER (WHERE t IS NOT NULL AND true))[1] AS c4, (array_agg(n ORDER BY seq DESC) FILTER (WHERE n IS NOT NULL AND true))[1] AS c5, (array_agg(f ORDER BY seq DESC) FILTER (WHERE f IS NOT NULL AND true))[1] AS c6, (array_agg(t ORDER BY seq DESC) FILTER (WHERE t IS NOT NULL AND i < 3))[1] AS c7 FROM r GROUP BY k ORDER BY k
SELECT k, firstval(i) AS c1, lastval(i) AS c2, firstval(t) AS c3, lastval(t) AS c4, lastval(n) AS c5, lastval(DISTINCT f) AS c6, lastval(t) FILTER (WHERE i < 3) AS c7 FROM r GROUP BY k ORDER BY k;
--> k text | c1 integer | c2 integer | c3 text | c4 text | c5 numeric | c6 double precision | c7 text
--> x | 5 | 5 | b | b | 1.50 | 1.5 | b
--> y | 3 | 0 | c | again | 3 | 0.25 | again
--> z | 1 | 1 | new | new | 1 | 1 | new
-- @postgres SELECT k, (array_agg(t ORDER BY i, seq) FILTER (WHERE i IS NOT NULL))[1] AS c1, (array_agg(t ORDER BY i DESC, seq DESC) FILTER (WHERE i IS NOT NULL))[1] AS c2, (array_agg(i ORDER BY t, seq) FILTER (WHERE t IS NOT NULL))[1] AS c3, (array_agg(i ORDER BY t DESC, seq DESC) FILTER (WHERE t IS NOT NULL))[1] AS c4, (array_agg(f ORDER BY n DESC, seq DESC) FILTER (WHERE n IS NOT NULL))[1] AS c5, (array_agg(i ORDER BY f, seq) FILTER (WHERE f IS NOT NULL))[1] AS c6 FROM r GROUP BY k ORDER BY k
SELECT k, arg_min(t, i) AS c1, arg_max(t, i) AS c2, arg_min(i, t) AS c3, arg_max(i, t) AS c4, arg_max(f, n) AS c5, arg_min(i, f) AS c6 FROM r GROUP BY k ORDER BY k;
--> k text | c1 text | c2 text | c3 integer | c4 integer | c5 double precision | c6 integer
--> x | b | b | -1 | 5 | 8 | 5
--> y | again | c | 2 | 3 | 0.25 | 3
--> z | new | new | 1 | 1 | 1 | 1
-- @postgres SELECT k, count(*) FILTER (WHERE i > 1) AS c1, count(DISTINCT i > 1) FILTER (WHERE i > 1) AS c2, sum(n) FILTER (WHERE i > 1) AS c3, sum(6 / i) FILTER (WHERE i <> 0) AS c4, sum(DISTINCT i) FILTER (WHERE f > 0) AS c5, avg(f) FILTER (WHERE i > 1 AND t <> 'a') AS c6 FROM r GROUP BY k ORDER BY k
SELECT k, countif(i > 1) AS c1, countif(DISTINCT i > 1) AS c2, sumif(n, i > 1) AS c3, sumif(6 / i, i <> 0) AS c4, sumif(DISTINCT i, f > 0) AS c5, avgif(f, i > 1) FILTER (WHERE t <> 'a') AS c6 FROM r GROUP BY k ORDER BY k;
--> k text | c1 bigint | c2 bigint | c3 numeric | c4 bigint | c5 bigint | c6 double precision
--> x | 2 | 1 | 1.50 | -4 | 4 | 1.5
--> y | 2 | 1 | 3.5 | 5 | 3 | 0.25
--> z | 0 | 0 | NULL | 6 | 1 | NULL
-- @postgres SELECT k, sum(n * i) / nullif(sum(i) FILTER (WHERE n IS NOT NULL), 0) AS c1, sum(f * i) / nullif(sum(i) FILTER (WHERE f IS NOT NULL), 0) AS c2, sum(i::numeric * i) / nullif(sum(i), 0) AS c3 FROM r GROUP BY k ORDER BY k
SELECT k, vwap(n, i) AS c1, vwap(f, i) AS c2, vwap(i, i) AS c3 FROM r GROUP BY k ORDER BY k;
--> k text | c1 numeric | c2 double precision | c3 numeric
--> x | 0.12500000000000000000 | -1.1666666666666667 | 5.6666666666666667
--> y | 2.0000000000000000 | 0.25 | 2.6000000000000000
--> z | 1.00000000000000000000 | 1 | 1.00000000000000000000
-- @postgres SELECT k, count(DISTINCT t) AS c1, count(DISTINCT n) AS c2, percentile_disc(0.5) WITHIN GROUP (ORDER BY f) AS c3, percentile_disc(ARRAY[0, 0.9, 1]) WITHIN GROUP (ORDER BY i::float8) AS c4, mode() WITHIN GROUP (ORDER BY t) AS c5 FROM r GROUP BY k ORDER BY k
SELECT k, approx_count_distinct(t) AS c1, approx_count_distinct(n) AS c2, approx_percentile(f, 0.5) AS c3, approx_percentile(i, ARRAY[0, 0.9, 1]) AS c4, (approx_top_k(t, 2))[1] AS c5 FROM r GROUP BY k ORDER BY k;
--> k text | c1 bigint | c2 bigint | c3 double precision | c4 double precision[] | c5 text
--> x | 1 | 2 | 1.5 | {-1,5,5} | b
--> y | 3 | 2 | 0.25 | {0,3,3} | a text that is longer than two words
--> z | 1 | 1 | 1 | {1,1,1} | new
SELECT k, count(DISTINCT i) AS c1, count(DISTINCT t) AS c2, count(DISTINCT n) AS c3, sum(DISTINCT i) AS c4, avg(DISTINCT f) AS c5, max(DISTINCT t) AS c6 FROM r GROUP BY k ORDER BY k;
--> k text | c1 bigint | c2 bigint | c3 bigint | c4 bigint | c5 double precision | c6 text
--> x | 2 | 1 | 2 | 4 | 2.5 | b
--> y | 3 | 3 | 2 | 5 | 0.25 | c
--> z | 1 | 1 | 1 | 1 | 1 | new
SELECT k, sum(n) AS c1, avg(n) AS c2, sum(f) AS c3, avg(f) AS c4, min(t) AS c5, max(f) AS c6, bit_and(i) AS c7, bit_or(i) AS c8, bit_xor(i) AS c9, bool_and(i > 0) AS c10, bool_or(f > 2) AS c11 FROM r GROUP BY k ORDER BY k;
--> k text | c1 numeric | c2 numeric | c3 double precision | c4 double precision | c5 text | c6 double precision | c7 integer | c8 integer | c9 integer | c10 boolean | c11 boolean
--> x | 8.50 | 4.2500000000000000 | 7.5 | 2.5 | b | 8 | 5 | -1 | -1 | f | t
--> y | 6.5 | 2.1666666666666667 | 0.5 | 0.25 | a text that is longer than two words | 0.25 | 0 | 3 | 1 | f | f
--> z | 1 | 1.00000000000000000000 | 1 | 1 | new | 1 | 1 | 1 | 1 | t | f
SELECT k, var_samp(i) AS c1, stddev_pop(n) AS c2, round(var_pop(f)::numeric, 9) AS c3, round(corr(f, i)::numeric, 9) AS c4, round(regr_slope(f, i)::numeric, 9) AS c5 FROM r GROUP BY k ORDER BY k;
--> k text | c1 numeric | c2 numeric | c3 numeric | c4 numeric | c5 numeric
--> x | 12.0000000000000000 | 2.7500000000000000 | 17.166666667 | -0.938652205 | -1.375000000
--> y | 2.3333333333333333 | 1.1785113019775792 | 0.000000000 | NULL | 0.000000000
--> z | NULL | 0 | 0.000000000 | NULL | NULL

-- The order of last write reaches through subqueries, WITH, unions and joins.
-- @postgres SELECT 'again' AS lastval
SELECT lastval(t) FROM (SELECT t FROM r WHERE k = 'y') s;
--> lastval text
--> again
-- @postgres SELECT 5 AS firstval, 6 AS lastval
WITH s AS MATERIALIZED (SELECT id FROM r) SELECT firstval(id), (SELECT lastval(id) FROM s) FROM s;
--> firstval integer | lastval integer
--> 5 | 6
-- @postgres SELECT 5 AS firstval
WITH s AS (SELECT id FROM r) SELECT firstval(id) FROM s;
--> firstval integer
--> 5
-- @postgres SELECT 6 AS lastval
SELECT lastval(id) FROM (SELECT id FROM r WHERE id < 7 UNION ALL SELECT id FROM r WHERE id > 7) s;
--> lastval integer
--> 6
-- @postgres SELECT 5 AS lastval
SELECT lastval(a.id) FROM r a LEFT JOIN r b ON b.id = a.id + 1 WHERE a.id <> 6;
--> lastval integer
--> 5
-- @postgres SELECT 10 AS lastval
SELECT lastval(id) FROM (SELECT id FROM r ORDER BY id) s;
--> lastval integer
--> 10
-- @postgres SELECT 2 AS lastval, 10 AS firstval
SELECT lastval(id ORDER BY id DESC), firstval(id ORDER BY id DESC) FROM r;
--> lastval integer | firstval integer
--> 2 | 10
-- @postgres SELECT id, coalesce(t, lag(t) OVER (ORDER BY id)) AS lastval FROM r ORDER BY id
SELECT id, lastval(t) OVER (ORDER BY id ROWS 1 PRECEDING) FROM r ORDER BY id;
--> id integer | lastval text
--> 2 | c
--> 3 | b
--> 4 | b
--> 5 | NULL
--> 6 | again
--> 8 | a text that is longer than two words
--> 9 | b
--> 10 | new
-- @postgres SELECT 0::int8 AS countif, NULL::int AS lastval, NULL::numeric AS vwap, 0::int8 AS approx_count_distinct, NULL::float8 AS approx_percentile, NULL::text[] AS approx_top_k
SELECT countif(i > 0), lastval(i), vwap(n, i), approx_count_distinct(i), approx_percentile(f, 0.5), approx_top_k(t, 1) FROM r WHERE false;
--> countif bigint | lastval integer | vwap numeric | approx_count_distinct bigint | approx_percentile double precision | approx_top_k text[]
--> 0 | NULL | NULL | 0 | NULL | NULL
-- @postgres SELECT '{1.50,3,0}'::numeric[] AS approx_top_k, 13.0 / 8 AS vwap, 1.5::float8 AS approx_percentile, '{0,1.5}'::numeric[] AS once
SELECT approx_top_k(x, 3), vwap(DISTINCT x, 2), approx_percentile(DISTINCT x, 0.5), approx_top_k(DISTINCT x, 2) AS once FROM unnest('{3,1.5,1.50,1.50,3,2,0}'::numeric[]) x;
--> approx_top_k numeric[] | vwap numeric | approx_percentile double precision | once numeric[]
--> {1.50,3,0} | 1.6250000000000000 | 1.5 | {0,1.5}
CREATE SEQUENCE counter;
SELECT nextval('counter'), lastval();
--> nextval bigint | lastval bigint
--> 1 | 1
SELECT jsonb_object_agg(NULL::text, 1);
--> ERROR 22023

-- @wording on
-- @weir only
SELECT approx_percentile(f, 2) FROM r;
--> ERROR 22003: percentile value 2 is not between 0 and 1 (at 8)
-- @weir only
SELECT approx_percentile(f, f) FROM r;
--> ERROR 22023: the last argument of approx_percentile must be a constant (at 8)
-- @weir only
SELECT approx_top_k(t, 0) FROM r;
--> ERROR 22023: k of approx_top_k must be between 1 and 1000 (at 8)
-- @weir only
SELECT approx_top_k(t, 1001) FROM r;
--> ERROR 22023: k of approx_top_k must be between 1 and 1000 (at 8)
-- @weir only
SELECT approx_count_distinct('1'::json) FROM r;
--> ERROR 42883: could not identify an equality operator for type json (at 30)
-- @weir only
SELECT arg_max(i, '1'::json) FROM r;
--> ERROR 42883: could not identify an ordering operator for type json (at 19)
--> HINT: Use an explicit ordering operator or modify the query.
-- @weir only
SELECT countif(i) FROM r;
--> ERROR 42883: function countif(integer) does not exist (at 8)
--> HINT: No function matches the given name and argument types. You might need to add explicit type casts.
-- @postgres SELECT 1000 AS cardinality
SELECT cardinality(approx_top_k(x, 1000)) FROM generate_series(1, 1500) x;
--> cardinality integer
--> 1000
