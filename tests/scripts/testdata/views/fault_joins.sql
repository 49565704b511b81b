-- A row is not left out in silence because its join condition, or its time in a window, fails.
CREATE STREAM s (k text, a int, b int, f float8, at timestamptz DEFAULT now());
CREATE TABLE grade (n bigint PRIMARY KEY, name text);
INSERT INTO grade VALUES (2, 'low'), (4, 'high');
--> INSERT 0 2
CREATE MATERIALIZED VIEW ratio AS
  SELECT k, sum(a) / sum(b) AS r, sum(f) AS f, max(at) + sum(a) / sum(b) * interval '1 second' AS at FROM s GROUP BY k;
CREATE MATERIALIZED VIEW by_key AS SELECT name, count(*) FROM ratio JOIN grade ON n = r GROUP BY name;
CREATE MATERIALIZED VIEW by_sum AS SELECT k, name FROM grade JOIN ratio ON n = r + 2;
CREATE MATERIALIZED VIEW by_range AS SELECT count(*) FROM ratio JOIN grade ON n >= r;
CREATE MATERIALIZED VIEW padded AS SELECT name, k FROM grade LEFT JOIN ratio ON n = r;
CREATE MATERIALIZED VIEW padded_range AS SELECT name, count(k) FROM grade LEFT JOIN ratio ON n < r GROUP BY name;
CREATE MATERIALIZED VIEW twice AS SELECT a.name, b.name AS other FROM ratio JOIN grade a ON a.n = r JOIN grade b ON b.n = 6 - a.n;
CREATE MATERIALIZED VIEW united AS SELECT count(*) FROM (SELECT r FROM ratio UNION ALL SELECT n FROM grade) u JOIN grade ON n = r;
CREATE MATERIALIZED VIEW by_float AS SELECT count(*) FROM ratio JOIN grade ON n = f;
CREATE MATERIALIZED VIEW recent AS SELECT count(*) FROM ratio WHERE at BETWEEN now() - interval '1 hour' AND now() + interval '1 hour';
CREATE MATERIALIZED VIEW recent_join AS SELECT name, count(*) FROM ratio JOIN grade ON n = r WHERE at > now() - interval '1 hour' GROUP BY name;
INSERT INTO s VALUES ('a', 6, 0, 2), ('z', 8, 2, 1), ('n', NULL, 1, NULL);
--> INSERT 0 3
-- @crash
SELECT * FROM by_key ORDER BY 1;
--> ERROR 22012
SELECT * FROM by_sum ORDER BY 1;
--> ERROR 22012
SELECT * FROM by_range ORDER BY 1;
--> ERROR 22012
SELECT * FROM padded ORDER BY 1;
--> ERROR 22012
SELECT * FROM padded_range ORDER BY 1;
--> ERROR 22012
SELECT * FROM twice ORDER BY 1;
--> ERROR 22012
SELECT * FROM united ORDER BY 1;
--> ERROR 22012
SELECT * FROM by_float ORDER BY 1;
--> count bigint
--> 1
SELECT * FROM recent ORDER BY 1;
--> ERROR 22012
SELECT * FROM recent_join ORDER BY 1;
--> ERROR 22012
INSERT INTO s VALUES ('a', 0, 3, 0);
--> INSERT 0 1
SELECT * FROM by_key ORDER BY 1;
--> name text | count bigint
--> high | 1
--> low | 1
SELECT * FROM by_sum ORDER BY 1;
--> k text | name text
--> a | high
SELECT * FROM by_range ORDER BY 1;
--> count bigint
--> 3
SELECT * FROM padded ORDER BY 1;
--> name text | k text
--> high | z
--> low | a
SELECT * FROM padded_range ORDER BY 1;
--> name text | count bigint
--> high | 0
--> low | 1
SELECT * FROM twice ORDER BY 1;
--> name text | other text
--> high | low
--> low | high
SELECT * FROM united ORDER BY 1;
--> count bigint
--> 4
SELECT * FROM by_float ORDER BY 1;
--> count bigint
--> 1
SELECT * FROM recent ORDER BY 1;
--> count bigint
--> 2
SELECT * FROM recent_join ORDER BY 1;
--> name text | count bigint
--> high | 1
--> low | 1
INSERT INTO s VALUES ('a', 0, 0, 1e308), ('a', 0, 0, 1e308);
--> INSERT 0 2
TABLE by_float;
--> ERROR 22003
