-- combine over a view on a table, whose groups shrink and leave.
-- @postgres CREATE TABLE r (id int, k text, i int, f float8, n numeric, t text, seq serial, PRIMARY KEY (id))
CREATE TABLE r (id int, k text, i int, f float8, n numeric, t text, PRIMARY KEY (id));
-- @postgres CREATE VIEW fine AS SELECT
CREATE MATERIALIZED VIEW fine AS SELECT k, id % 3 AS part, count(*) AS c0, sum(i) AS c1, sum(n) AS c2, avg(n) AS c3, avg(f) AS c4, max(t) AS c5, bit_and(i) AS c6, stddev(i) AS c7, count(DISTINCT t) AS c8, sum(DISTINCT i) AS c9, countif(i > 1) AS c10, vwap(n, i) AS c11, approx_count_distinct(t) AS c12, approx_percentile(f, 0.5) AS c13, arg_max(t, id) AS c14, arg_min(i, id::text) AS c15, var_pop(f) AS spread, approx_top_k(t, 2) AS top FROM r GROUP BY 1, 2;
INSERT INTO r (id, k, i, f, n, t) VALUES
  (9, 'x', 2, 1.5, 1.50, 'b'), (8, 'x', 2, NULL, 1.5, 'a text that is longer than two words'), (7, 'x', NULL, 4, 2.125, NULL),
  (6, 'y', 0, 0.25, 3, 'a'), (5, 'z', NULL, NULL, NULL, NULL);
--> INSERT 0 5
-- @postgres CREATE VIEW coarse AS SELECT
CREATE MATERIALIZED VIEW coarse AS SELECT k, combine(c0) AS c0, combine(c1) AS c1, combine(c2) AS c2, combine(c3) AS c3, combine(c4) AS c4, combine(c5) AS c5, combine(c6) AS c6, combine(c7) AS c7, combine(c8) AS c8, combine(c9) AS c9, combine(c10) AS c10, combine(c11) AS c11, combine(c12) AS c12, combine(c13) AS c13, combine(c14) AS c14, combine(c15) AS c15, combine(spread) AS spread, combine(top) AS top FROM fine GROUP BY k;
-- @postgres CREATE VIEW total AS SELECT count(*) AS c0, sum(i) AS c1, sum(n) AS c2, avg(n) AS c3, avg(f) AS c4, max(t) AS c5, bit_and(i) AS c6, stddev(i) AS c7, count(DISTINCT t) AS c8, sum(DISTINCT i) AS c9, count(*) FILTER (WHERE i > 1) AS c10, sum(n * i) / nullif(sum(i) FILTER (WHERE n IS NOT NULL), 0) AS c11, count(DISTINCT t) AS c12, percentile_disc(0.5) WITHIN GROUP (ORDER BY f) AS c13, (array_agg(t ORDER BY id DESC, seq DESC) FILTER (WHERE id IS NOT NULL))[1] AS c14, (array_agg(i ORDER BY id::text, seq) FILTER (WHERE id::text IS NOT NULL))[1] AS c15, round(var_pop(f)::numeric, 9) AS spread, mode() WITHIN GROUP (ORDER BY t) AS top FROM r
CREATE MATERIALIZED VIEW total AS SELECT combine(c0) AS c0, combine(c1) AS c1, combine(c2) AS c2, combine(c3) AS c3, combine(c4) AS c4, combine(c5) AS c5, combine(c6) AS c6, combine(c7) AS c7, combine(c8) AS c8, combine(c9) AS c9, combine(c10) AS c10, combine(c11) AS c11, combine(c12) AS c12, combine(c13) AS c13, combine(c14) AS c14, combine(c15) AS c15, round(combine(spread)::numeric, 9) AS spread, (combine(top))[1] AS top FROM coarse;
INSERT INTO r (id, k, i, f, n, t) VALUES
  (4, 'x', 5, -2, NULL, NULL), (3, 'x', -1, 8, 7, 'b'), (2, 'y', 3, 0.25, 3.0, 'c'), (1, 'y', 3, 6, -1, 'c');
--> INSERT 0 4
-- @postgres SELECT k, count(*) AS c0, sum(i) AS c1, sum(n) AS c2, avg(n) AS c3, avg(f) AS c4, max(t) AS c5, bit_and(i) AS c6, stddev(i) AS c7, count(DISTINCT t) AS c8, sum(DISTINCT i) AS c9, count(*) FILTER (WHERE i > 1) AS c10, sum(n * i) / nullif(sum(i) FILTER (WHERE n IS NOT NULL), 0) AS c11, count(DISTINCT t) AS c12, percentile_disc(0.5) WITHIN GROUP (ORDER BY f) AS c13, (array_agg(t ORDER BY id DESC, seq DESC) FILTER (WHERE id IS NOT NULL))[1] AS c14, (array_agg(i ORDER BY id::text, seq) FILTER (WHERE id::text IS NOT NULL))[1] AS c15, round(var_pop(f)::numeric, 9) AS spread, mode() WITHIN GROUP (ORDER BY t) AS top FROM r GROUP BY k ORDER BY k
SELECT k, combine(c0) AS c0, combine(c1) AS c1, combine(c2) AS c2, combine(c3) AS c3, combine(c4) AS c4, combine(c5) AS c5, combine(c6) AS c6, combine(c7) AS c7, combine(c8) AS c8, combine(c9) AS c9, combine(c10) AS c10, combine(c11) AS c11, combine(c12) AS c12, combine(c13) AS c13, combine(c14) AS c14, combine(c15) AS c15, round(combine(spread)::numeric, 9) AS spread, (combine(top))[1] AS top FROM fine GROUP BY k ORDER BY k;
--> k text | c0 bigint | c1 bigint | c2 numeric | c3 numeric | c4 double precision | c5 text | c6 integer | c7 numeric | c8 bigint | c9 bigint | c10 bigint | c11 numeric | c12 bigint | c13 double precision | c14 text | c15 integer | spread numeric | top text
--> x | 5 | 8 | 12.125 | 3.0312500000000000 | 2.875 | b | 0 | 2.4494897427831781 | 2 | 6 | 3 | -0.33333333333333333333 | 2 | 1.5 | b | -1 | 13.296875000 | b
--> y | 3 | 6 | 5.0 | 1.6666666666666667 | 2.1666666666666665 | c | 0 | 1.7320508075688773 | 2 | 3 | 2 | 1.00000000000000000000 | 2 | 0.25 | a | 3 | 7.347222222 | c
--> z | 1 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | 0 | NULL | 0 | NULL | 0 | NULL | NULL | NULL | NULL | NULL
SELECT * FROM total;
--> c0 bigint | c1 bigint | c2 numeric | c3 numeric | c4 double precision | c5 text | c6 integer | c7 numeric | c8 bigint | c9 bigint | c10 bigint | c11 numeric | c12 bigint | c13 double precision | c14 text | c15 integer | spread numeric | top text
--> 9 | 14 | 17.125 | 2.4464285714285714 | 2.5714285714285716 | c | 0 | 2.0000000000000000 | 4 | 9 | 5 | 0.55555555555555555556 | 4 | 1.5 | b | 3 | 10.869897959 | b
-- @crash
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
-- @postgres SELECT k, count(*) AS c0, sum(i) AS c1, sum(n) AS c2, avg(n) AS c3, avg(f) AS c4, max(t) AS c5, bit_and(i) AS c6, stddev(i) AS c7, count(DISTINCT t) AS c8, sum(DISTINCT i) AS c9, count(*) FILTER (WHERE i > 1) AS c10, sum(n * i) / nullif(sum(i) FILTER (WHERE n IS NOT NULL), 0) AS c11, count(DISTINCT t) AS c12, percentile_disc(0.5) WITHIN GROUP (ORDER BY f) AS c13, (array_agg(t ORDER BY id DESC, seq DESC) FILTER (WHERE id IS NOT NULL))[1] AS c14, (array_agg(i ORDER BY id::text, seq) FILTER (WHERE id::text IS NOT NULL))[1] AS c15, round(var_pop(f)::numeric, 9) AS spread, mode() WITHIN GROUP (ORDER BY t) AS top FROM r GROUP BY k ORDER BY k
SELECT k, combine(c0) AS c0, combine(c1) AS c1, combine(c2) AS c2, combine(c3) AS c3, combine(c4) AS c4, combine(c5) AS c5, combine(c6) AS c6, combine(c7) AS c7, combine(c8) AS c8, combine(c9) AS c9, combine(c10) AS c10, combine(c11) AS c11, combine(c12) AS c12, combine(c13) AS c13, combine(c14) AS c14, combine(c15) AS c15, round(combine(spread)::numeric, 9) AS spread, (combine(top))[1] AS top FROM fine GROUP BY k ORDER BY k;
--> k text | c0 bigint | c1 bigint | c2 numeric | c3 numeric | c4 double precision | c5 text | c6 integer | c7 numeric | c8 bigint | c9 bigint | c10 bigint | c11 numeric | c12 bigint | c13 double precision | c14 text | c15 integer | spread numeric | top text
--> x | 3 | 9 | 8.50 | 4.2500000000000000 | 2.5 | b | 5 | 3.4641016151377546 | 1 | 4 | 2 | 0.12500000000000000000 | 1 | 1.5 | b | -1 | 17.166666667 | b
--> y | 3 | 5 | 6.5 | 2.1666666666666667 | 0.25 | c | 0 | 1.5275252316519467 | 3 | 5 | 2 | 2.0000000000000000 | 3 | 0.25 | a text that is longer than two words | 3 | 0.000000000 | a text that is longer than two words
--> z | 2 | 1 | 1 | 1.00000000000000000000 | 1 | new | 1 | NULL | 1 | 1 | 0 | 1.00000000000000000000 | 1 | 1 | new | 1 | 0.000000000 | new
SELECT * FROM total;
--> c0 bigint | c1 bigint | c2 numeric | c3 numeric | c4 double precision | c5 text | c6 integer | c7 numeric | c8 bigint | c9 bigint | c10 bigint | c11 numeric | c12 bigint | c13 double precision | c14 text | c15 integer | spread numeric | top text
--> 8 | 15 | 16.00 | 2.6666666666666667 | 1.5 | new | 0 | 2.3401261667248790 | 5 | 10 | 4 | 1.1500000000000000 | 5 | 0.25 | new | 1 | 9.645833333 | b
