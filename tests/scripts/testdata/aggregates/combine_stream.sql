-- combine over a view on a stream, in queries and in views on views. PostgreSQL aggregates the raw rows.
-- @postgres CREATE TABLE r (id int, k text, i int, f float8, n numeric, t text, seq serial)
CREATE STREAM r (id int, k text, i int, f float8, n numeric, t text);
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
-- @postgres DELETE FROM r WHERE k = 'y' AND id % 3 = 1
DELETE FROM fine WHERE k = 'y' AND part = 1;
--> DELETE 1
INSERT INTO r (id, k, i, f, n, t) VALUES
  (12, 'x', 7, 0.5, 0.0001, 'z');
--> INSERT 0 1
-- @postgres SELECT k, count(*) AS c0, sum(i) AS c1, sum(n) AS c2, avg(n) AS c3, avg(f) AS c4, max(t) AS c5, bit_and(i) AS c6, stddev(i) AS c7, count(DISTINCT t) AS c8, sum(DISTINCT i) AS c9, count(*) FILTER (WHERE i > 1) AS c10, sum(n * i) / nullif(sum(i) FILTER (WHERE n IS NOT NULL), 0) AS c11, count(DISTINCT t) AS c12, percentile_disc(0.5) WITHIN GROUP (ORDER BY f) AS c13, (array_agg(t ORDER BY id DESC, seq DESC) FILTER (WHERE id IS NOT NULL))[1] AS c14, (array_agg(i ORDER BY id::text, seq) FILTER (WHERE id::text IS NOT NULL))[1] AS c15, round(var_pop(f)::numeric, 9) AS spread, mode() WITHIN GROUP (ORDER BY t) AS top FROM r GROUP BY k ORDER BY k
SELECT k, combine(c0) AS c0, combine(c1) AS c1, combine(c2) AS c2, combine(c3) AS c3, combine(c4) AS c4, combine(c5) AS c5, combine(c6) AS c6, combine(c7) AS c7, combine(c8) AS c8, combine(c9) AS c9, combine(c10) AS c10, combine(c11) AS c11, combine(c12) AS c12, combine(c13) AS c13, combine(c14) AS c14, combine(c15) AS c15, round(combine(spread)::numeric, 9) AS spread, (combine(top))[1] AS top FROM fine GROUP BY k ORDER BY k;
--> k text | c0 bigint | c1 bigint | c2 numeric | c3 numeric | c4 double precision | c5 text | c6 integer | c7 numeric | c8 bigint | c9 bigint | c10 bigint | c11 numeric | c12 bigint | c13 double precision | c14 text | c15 integer | spread numeric | top text
--> x | 6 | 15 | 12.1251 | 2.4250200000000000 | 2.4 | z | 0 | 3.0822070014844882 | 3 | 13 | 4 | -0.09993000000000000000 | 3 | 1.5 | z | 7 | 11.540000000 | b
--> y | 2 | 3 | 6.0 | 3.0000000000000000 | 0.25 | c | 0 | 2.1213203435596426 | 2 | 3 | 1 | 3.0000000000000000 | 2 | 0.25 | a | 3 | 0.000000000 | a
--> z | 1 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | 0 | NULL | 0 | NULL | 0 | NULL | NULL | NULL | NULL | NULL
SELECT * FROM total;
--> c0 bigint | c1 bigint | c2 numeric | c3 numeric | c4 double precision | c5 text | c6 integer | c7 numeric | c8 bigint | c9 bigint | c10 bigint | c11 numeric | c12 bigint | c13 double precision | c14 text | c15 integer | spread numeric | top text
--> 9 | 18 | 18.1251 | 2.5893000000000000 | 1.7857142857142858 | z | 0 | 2.7602622373694169 | 5 | 16 | 5 | 0.61543846153846153846 | 5 | 0.5 | z | 7 | 9.186224490 | b
-- @postgres SELECT avg(f) FILTER (WHERE id % 3 = 0) AS mean FROM r
SELECT combine(c4) FILTER (WHERE part = 0) AS mean FROM fine;
--> mean double precision
--> 2.5625
-- @postgres SELECT avg(f) AS combine FROM r WHERE k = 'x'
WITH some_groups AS (SELECT c4 AS m FROM fine WHERE k = 'x') SELECT combine(m) FROM some_groups;
--> combine double precision
--> 2.4
-- @postgres SELECT v.k, avg(f) AS combine FROM (VALUES ('x'), ('none')) v (k) LEFT JOIN r USING (k) GROUP BY 1 ORDER BY 1
SELECT v.k, combine(c4) FROM (VALUES ('x'), ('none')) v (k) LEFT JOIN fine USING (k) GROUP BY 1 ORDER BY 1;
--> k text | combine double precision
--> none | NULL
--> x | 2.4
-- @postgres SELECT k, avg(f) AS combine FROM r GROUP BY ROLLUP (k) ORDER BY 1
SELECT k, combine(c4) FROM fine GROUP BY ROLLUP (k) ORDER BY 1;
--> k text | combine double precision
--> x | 2.4
--> y | 0.25
--> z | NULL
--> NULL | 1.7857142857142858
-- @postgres SELECT DISTINCT k, avg(f) OVER (ORDER BY k) AS combine FROM r ORDER BY 1
SELECT k, combine(c4) OVER (ORDER BY k) FROM coarse ORDER BY 1;
--> k text | combine double precision
--> x | 2.4
--> y | 1.7857142857142858
--> z | 1.7857142857142858

-- Counts that UPDATE has set add up like any others.
-- @postgres CREATE TABLE usage AS SELECT * FROM (VALUES ('x', 1::int8, 1::int8), ('y', 1, 2), ('z', 1, 3)) v (k, n, total) WITH NO DATA
CREATE MATERIALIZED VIEW usage AS SELECT k, count(i) AS n, sum(i) AS total FROM r GROUP BY k;
-- @postgres CREATE VIEW all_usage AS SELECT sum(n)::int8 AS n, sum(total)::int8 AS total FROM usage
CREATE MATERIALIZED VIEW all_usage AS SELECT combine(n) AS n, combine(total) AS total FROM usage;
-- @postgres INSERT INTO usage VALUES ('x', 1, 1), ('y', 1, 2), ('z', 1, 3)
INSERT INTO r (k, i) VALUES ('x', 1), ('y', 2), ('z', 3);
--> INSERT 0 3
UPDATE usage SET n = 10;
--> UPDATE 3
SELECT * FROM all_usage;
--> n bigint | total bigint
--> 30 | 6
UPDATE usage SET n = 0;
--> UPDATE 3
SELECT * FROM all_usage;
--> n bigint | total bigint
--> 0 | 6

-- @wording on
-- @weir only
SELECT combine(k) FROM fine;
--> ERROR 42809: the argument of combine must be an aggregate column of a materialized view (at 16)
--> DETAIL: Only a column that is one aggregate, with nothing computed on top, has a state to merge.
--> HINT: Give the view a column for the bare aggregate, and compute with the result of combine.
-- @weir only
SELECT combine(c0 + 1) FROM fine;
--> ERROR 42809: the argument of combine must be an aggregate column of a materialized view (at 16)
--> DETAIL: Only a column that is one aggregate, with nothing computed on top, has a state to merge.
--> HINT: Give the view a column for the bare aggregate, and compute with the result of combine.
-- @weir only
SELECT combine(1);
--> ERROR 42809: the argument of combine must be an aggregate column of a materialized view
--> DETAIL: Only a column that is one aggregate, with nothing computed on top, has a state to merge.
--> HINT: Give the view a column for the bare aggregate, and compute with the result of combine.
-- @weir only
SELECT combine(spread) FROM total;
--> ERROR 42809: the argument of combine must be an aggregate column of a materialized view (at 16)
--> DETAIL: Only a column that is one aggregate, with nothing computed on top, has a state to merge.
--> HINT: Give the view a column for the bare aggregate, and compute with the result of combine.
-- @weir only
SELECT combine(DISTINCT c0) FROM fine;
--> ERROR 0A000: combine cannot have DISTINCT or ORDER BY (at 25)
-- @weir only
SELECT combine(c0) FROM (SELECT c0 FROM fine UNION ALL SELECT c0 FROM coarse) s;
--> ERROR 42809: the argument of combine must be an aggregate column of a materialized view (at 16)
--> DETAIL: Only a column that is one aggregate, with nothing computed on top, has a state to merge.
--> HINT: Give the view a column for the bare aggregate, and compute with the result of combine.
-- @weir only
CREATE MATERIALIZED VIEW latest AS SELECT k, lastval(i) AS i FROM r GROUP BY k;
-- @weir only
SELECT combine(i) FROM latest;
--> ERROR 0A000: cannot combine lastval of a stream (at 16)
--> DETAIL: A view does not record in which order the rows of different groups arrived.
--> HINT: Give the view arg_min or arg_max by a time column, and combine that.
-- @weir only
CREATE MATERIALIZED VIEW refused AS SELECT lastval(i) FROM latest;
--> ERROR 0A000: a view on a view cannot use lastval
--> DETAIL: The rows of a view have no order of arrival.
--> HINT: Use arg_min or arg_max, by a column that gives the order.
-- @weir only
CREATE MATERIALIZED VIEW refused AS SELECT combine(i) FROM r;
--> ERROR 42809: the argument of combine must be an aggregate column of a materialized view (at 52)
--> DETAIL: Only a column that is one aggregate, with nothing computed on top, has a state to merge.
--> HINT: Give the view a column for the bare aggregate, and compute with the result of combine.
