-- Every family of aggregate in views on a table, under updates, deletes and a crash.
-- @postgres CREATE TABLE r (id int, k text, i int, f float8, n numeric, t text, seq serial, PRIMARY KEY (id))
CREATE TABLE r (id int, k text, i int, f float8, n numeric, t text, PRIMARY KEY (id));
INSERT INTO r (id, k, i, f, n, t) VALUES
  (9, 'x', 2, 1.5, 1.50, 'b'), (8, 'x', 2, NULL, 1.5, 'a text that is longer than two words'), (7, 'x', NULL, 4, 2.125, NULL),
  (6, 'y', 0, 0.25, 3, 'a'), (5, 'z', NULL, NULL, NULL, NULL);
--> INSERT 0 5
-- @postgres CREATE VIEW arrival AS SELECT k, (array_agg(i ORDER BY seq) FILTER (WHERE i IS NOT NULL AND true))[1] AS c1, (array_agg(i ORDER BY seq DESC) FILTER (WHERE i IS NOT NULL AND true))[1] AS c2, (array_agg(t ORDER BY seq) FILTER (WHERE t IS NOT NULL AND true))[1] AS c3, (array_agg(t ORDER BY seq DESC) FILTER (WHERE t IS NOT NULL AND true))[1] AS c4, (array_agg(n ORDER BY seq DESC) FILTER (WHERE n IS NOT NULL AND true))[1] AS c5, (array_agg(f ORDER BY seq DESC) FILTER (WHERE f IS NOT NULL AND true))[1] AS c6, (array_agg(t ORDER BY seq DESC) FILTER (WHERE t IS NOT NULL AND i < 3))[1] AS c7 FROM r GROUP BY k
CREATE MATERIALIZED VIEW arrival AS SELECT k, firstval(i) AS c1, lastval(i) AS c2, firstval(t) AS c3, lastval(t) AS c4, lastval(n) AS c5, lastval(DISTINCT f) AS c6, lastval(t) FILTER (WHERE i < 3) AS c7 FROM r GROUP BY k;
-- @postgres CREATE VIEW ranked AS SELECT k, (array_agg(t ORDER BY i, seq) FILTER (WHERE i IS NOT NULL))[1] AS c1, (array_agg(t ORDER BY i DESC, seq DESC) FILTER (WHERE i IS NOT NULL))[1] AS c2, (array_agg(i ORDER BY t, seq) FILTER (WHERE t IS NOT NULL))[1] AS c3, (array_agg(i ORDER BY t DESC, seq DESC) FILTER (WHERE t IS NOT NULL))[1] AS c4, (array_agg(f ORDER BY n DESC, seq DESC) FILTER (WHERE n IS NOT NULL))[1] AS c5, (array_agg(i ORDER BY f, seq) FILTER (WHERE f IS NOT NULL))[1] AS c6 FROM r GROUP BY k
CREATE MATERIALIZED VIEW ranked AS SELECT k, arg_min(t, i) AS c1, arg_max(t, i) AS c2, arg_min(i, t) AS c3, arg_max(i, t) AS c4, arg_max(f, n) AS c5, arg_min(i, f) AS c6 FROM r GROUP BY k;
-- @postgres CREATE VIEW conditional AS SELECT k, count(*) FILTER (WHERE i > 1) AS c1, count(DISTINCT i > 1) FILTER (WHERE i > 1) AS c2, sum(n) FILTER (WHERE i > 1) AS c3, sum(6 / i) FILTER (WHERE i <> 0) AS c4, sum(DISTINCT i) FILTER (WHERE f > 0) AS c5, avg(f) FILTER (WHERE i > 1 AND t <> 'a') AS c6 FROM r GROUP BY k
CREATE MATERIALIZED VIEW conditional AS SELECT k, countif(i > 1) AS c1, countif(DISTINCT i > 1) AS c2, sumif(n, i > 1) AS c3, sumif(6 / i, i <> 0) AS c4, sumif(DISTINCT i, f > 0) AS c5, avgif(f, i > 1) FILTER (WHERE t <> 'a') AS c6 FROM r GROUP BY k;
-- @postgres CREATE VIEW weighted AS SELECT k, sum(n * i) / nullif(sum(i) FILTER (WHERE n IS NOT NULL), 0) AS c1, sum(f * i) / nullif(sum(i) FILTER (WHERE f IS NOT NULL), 0) AS c2, sum(i::numeric * i) / nullif(sum(i), 0) AS c3 FROM r GROUP BY k
CREATE MATERIALIZED VIEW weighted AS SELECT k, vwap(n, i) AS c1, vwap(f, i) AS c2, vwap(i, i) AS c3 FROM r GROUP BY k;
-- @postgres CREATE VIEW sketches AS SELECT k, count(DISTINCT t) AS c1, count(DISTINCT n) AS c2, percentile_disc(0.5) WITHIN GROUP (ORDER BY f) AS c3, percentile_disc(ARRAY[0, 0.9, 1]) WITHIN GROUP (ORDER BY i::float8) AS c4, mode() WITHIN GROUP (ORDER BY t) AS c5 FROM r GROUP BY k
CREATE MATERIALIZED VIEW sketches AS SELECT k, approx_count_distinct(t) AS c1, approx_count_distinct(n) AS c2, approx_percentile(f, 0.5) AS c3, approx_percentile(i, ARRAY[0, 0.9, 1]) AS c4, (approx_top_k(t, 2))[1] AS c5 FROM r GROUP BY k;
CREATE MATERIALIZED VIEW distinct_values AS SELECT k, count(DISTINCT i) AS c1, count(DISTINCT t) AS c2, count(DISTINCT n) AS c3, sum(DISTINCT i) AS c4, avg(DISTINCT f) AS c5, max(DISTINCT t) AS c6 FROM r GROUP BY k;
CREATE MATERIALIZED VIEW totals AS SELECT k, sum(n) AS c1, avg(n) AS c2, sum(f) AS c3, avg(f) AS c4, min(t) AS c5, max(f) AS c6, bit_and(i) AS c7, bit_or(i) AS c8, bit_xor(i) AS c9, bool_and(i > 0) AS c10, bool_or(f > 2) AS c11 FROM r GROUP BY k;
CREATE MATERIALIZED VIEW spreads AS SELECT k, var_samp(i) AS c1, stddev_pop(n) AS c2, round(var_pop(f)::numeric, 9) AS c3, round(corr(f, i)::numeric, 9) AS c4, round(regr_slope(f, i)::numeric, 9) AS c5 FROM r GROUP BY k;
INSERT INTO r (id, k, i, f, n, t) VALUES
  (4, 'x', 5, -2, NULL, NULL), (3, 'x', -1, 8, 7, 'b'), (2, 'y', 3, 0.25, 3.0, 'c'), (1, 'y', 3, 6, -1, 'c');
--> INSERT 0 4
SELECT * FROM arrival ORDER BY k;
--> k text | c1 integer | c2 integer | c3 text | c4 text | c5 numeric | c6 double precision | c7 text
--> x | 2 | -1 | b | b | 7 | 8 | b
--> y | 0 | 3 | a | c | -1 | 6 | a
--> z | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT * FROM ranked ORDER BY k;
--> k text | c1 text | c2 text | c3 integer | c4 integer | c5 double precision | c6 integer
--> x | b | NULL | 2 | -1 | 8 | 5
--> y | a | c | 0 | 3 | 0.25 | 0
--> z | NULL | NULL | NULL | NULL | NULL | NULL
SELECT * FROM conditional ORDER BY k;
--> k text | c1 bigint | c2 bigint | c3 numeric | c4 bigint | c5 bigint | c6 double precision
--> x | 3 | 1 | 3.00 | 1 | 1 | 1.5
--> y | 2 | 1 | 2.0 | 4 | 3 | 3.125
--> z | 0 | 0 | NULL | NULL | NULL | NULL
SELECT * FROM weighted ORDER BY k;
--> k text | c1 numeric | c2 double precision | c3 numeric
--> x | -0.33333333333333333333 | -2.5 | 4.2500000000000000
--> y | 1.00000000000000000000 | 3.125 | 3.0000000000000000
--> z | NULL | NULL | NULL
SELECT * FROM sketches ORDER BY k;
--> k text | c1 bigint | c2 bigint | c3 double precision | c4 double precision[] | c5 text
--> x | 2 | 3 | 1.5 | {-1,5,5} | b
--> y | 2 | 2 | 0.25 | {0,3,3} | c
--> z | 0 | 0 | NULL | NULL | NULL
SELECT * FROM distinct_values ORDER BY k;
--> k text | c1 bigint | c2 bigint | c3 bigint | c4 bigint | c5 double precision | c6 text
--> x | 3 | 2 | 3 | 6 | 2.875 | b
--> y | 2 | 2 | 2 | 3 | 3.125 | c
--> z | 0 | 0 | 0 | NULL | NULL | NULL
SELECT * FROM totals ORDER BY k;
--> k text | c1 numeric | c2 numeric | c3 double precision | c4 double precision | c5 text | c6 double precision | c7 integer | c8 integer | c9 integer | c10 boolean | c11 boolean
--> x | 12.125 | 3.0312500000000000 | 11.5 | 2.875 | a text that is longer than two words | 8 | 0 | -1 | -6 | f | t
--> y | 5.0 | 1.6666666666666667 | 6.5 | 2.1666666666666665 | a | 6 | 0 | 3 | 0 | f | t
--> z | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT * FROM spreads ORDER BY k;
--> k text | c1 numeric | c2 numeric | c3 numeric | c4 numeric | c5 numeric
--> x | 6.0000000000000000 | 2.3055215651778233 | 13.296875000 | -0.985329278 | -1.666666667
--> y | 3.0000000000000000 | 1.8856180831641267 | 7.347222222 | 0.500000000 | 0.958333333
--> z | NULL | NULL | NULL | NULL | NULL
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
-- @crash
SELECT * FROM arrival ORDER BY k;
--> k text | c1 integer | c2 integer | c3 text | c4 text | c5 numeric | c6 double precision | c7 text
--> x | 5 | 5 | b | b | 1.50 | 1.5 | b
--> y | 3 | 0 | c | again | 3 | 0.25 | again
--> z | 1 | 1 | new | new | 1 | 1 | new
SELECT * FROM ranked ORDER BY k;
--> k text | c1 text | c2 text | c3 integer | c4 integer | c5 double precision | c6 integer
--> x | b | b | -1 | 5 | 8 | 5
--> y | again | c | 2 | 3 | 0.25 | 3
--> z | new | new | 1 | 1 | 1 | 1
SELECT * FROM conditional ORDER BY k;
--> k text | c1 bigint | c2 bigint | c3 numeric | c4 bigint | c5 bigint | c6 double precision
--> x | 2 | 1 | 1.50 | -4 | 4 | 1.5
--> y | 2 | 1 | 3.5 | 5 | 3 | 0.25
--> z | 0 | 0 | NULL | 6 | 1 | NULL
SELECT * FROM weighted ORDER BY k;
--> k text | c1 numeric | c2 double precision | c3 numeric
--> x | 0.12500000000000000000 | -1.1666666666666667 | 5.6666666666666667
--> y | 2.0000000000000000 | 0.25 | 2.6000000000000000
--> z | 1.00000000000000000000 | 1 | 1.00000000000000000000
SELECT * FROM sketches ORDER BY k;
--> k text | c1 bigint | c2 bigint | c3 double precision | c4 double precision[] | c5 text
--> x | 1 | 2 | 1.5 | {-1,5,5} | b
--> y | 3 | 2 | 0.25 | {0,3,3} | a text that is longer than two words
--> z | 1 | 1 | 1 | {1,1,1} | new
SELECT * FROM distinct_values ORDER BY k;
--> k text | c1 bigint | c2 bigint | c3 bigint | c4 bigint | c5 double precision | c6 text
--> x | 2 | 1 | 2 | 4 | 2.5 | b
--> y | 3 | 3 | 2 | 5 | 0.25 | c
--> z | 1 | 1 | 1 | 1 | 1 | new
SELECT * FROM totals ORDER BY k;
--> k text | c1 numeric | c2 numeric | c3 double precision | c4 double precision | c5 text | c6 double precision | c7 integer | c8 integer | c9 integer | c10 boolean | c11 boolean
--> x | 8.50 | 4.2500000000000000 | 7.5 | 2.5 | b | 8 | 5 | -1 | -1 | f | t
--> y | 6.5 | 2.1666666666666667 | 0.5 | 0.25 | a text that is longer than two words | 0.25 | 0 | 3 | 1 | f | f
--> z | 1 | 1.00000000000000000000 | 1 | 1 | new | 1 | 1 | 1 | 1 | t | f
SELECT * FROM spreads ORDER BY k;
--> k text | c1 numeric | c2 numeric | c3 numeric | c4 numeric | c5 numeric
--> x | 12.0000000000000000 | 2.7500000000000000 | 17.166666667 | -0.938652205 | -1.375000000
--> y | 2.3333333333333333 | 1.1785113019775792 | 0.000000000 | NULL | 0.000000000
--> z | NULL | 0 | 0.000000000 | NULL | NULL
DELETE FROM r WHERE id NOT IN (3, 5);
--> DELETE 6
SELECT * FROM arrival ORDER BY k;
--> k text | c1 integer | c2 integer | c3 text | c4 text | c5 numeric | c6 double precision | c7 text
--> x | -1 | -1 | b | b | 7 | 8 | b
--> z | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT * FROM ranked ORDER BY k;
--> k text | c1 text | c2 text | c3 integer | c4 integer | c5 double precision | c6 integer
--> x | b | b | -1 | -1 | 8 | -1
--> z | NULL | NULL | NULL | NULL | NULL | NULL
SELECT * FROM conditional ORDER BY k;
--> k text | c1 bigint | c2 bigint | c3 numeric | c4 bigint | c5 bigint | c6 double precision
--> x | 0 | 0 | NULL | -6 | -1 | NULL
--> z | 0 | 0 | NULL | NULL | NULL | NULL
SELECT * FROM weighted ORDER BY k;
--> k text | c1 numeric | c2 double precision | c3 numeric
--> x | 7.0000000000000000 | 8 | -1.00000000000000000000
--> z | NULL | NULL | NULL
SELECT * FROM sketches ORDER BY k;
--> k text | c1 bigint | c2 bigint | c3 double precision | c4 double precision[] | c5 text
--> x | 1 | 1 | 8 | {-1,-1,-1} | b
--> z | 0 | 0 | NULL | NULL | NULL
SELECT * FROM distinct_values ORDER BY k;
--> k text | c1 bigint | c2 bigint | c3 bigint | c4 bigint | c5 double precision | c6 text
--> x | 1 | 1 | 1 | -1 | 8 | b
--> z | 0 | 0 | 0 | NULL | NULL | NULL
SELECT * FROM totals ORDER BY k;
--> k text | c1 numeric | c2 numeric | c3 double precision | c4 double precision | c5 text | c6 double precision | c7 integer | c8 integer | c9 integer | c10 boolean | c11 boolean
--> x | 7 | 7.0000000000000000 | 8 | 8 | b | 8 | -1 | -1 | -1 | f | t
--> z | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT * FROM spreads ORDER BY k;
--> k text | c1 numeric | c2 numeric | c3 numeric | c4 numeric | c5 numeric
--> x | NULL | 0 | 0.000000000 | NULL | NULL
--> z | NULL | NULL | NULL | NULL | NULL
