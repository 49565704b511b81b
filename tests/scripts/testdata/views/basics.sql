-- Views on a stream read as their queries would over all the committed rows.
CREATE STREAM s (k text, x int, b bigint, f float8, n numeric, ts timestamptz, d interval);
CREATE MATERIALIZED VIEW by_key AS SELECT k, count(*), count(x) AS xs, min(x), max(x), sum(x), avg(x) FROM s GROUP BY k;
CREATE MATERIALIZED VIEW totals AS
  SELECT count(*), sum(b) AS b, avg(b) AS mean_b, sum(f) AS f, avg(f) AS mean_f, sum(n) AS n, avg(n) AS mean_n,
         min(k) AS first_k, max(ts) AS last_ts, sum(d) AS d, avg(d) AS mean_d, max(n) AS top_n, min(f) AS low_f
  FROM s;
CREATE MATERIALIZED VIEW filtered AS
  SELECT x BETWEEN 1 AND 5 AS small, CASE WHEN k IN ('a', 'b') THEN 'early' ELSE coalesce(k, '?') END AS kind,
         count(*) FILTER (WHERE f > 1) AS big_f, sum(round(n, 1) * 2) AS doubled, sum(100 / x) FILTER (WHERE x <> 0) AS share
  FROM s WHERE b IS DISTINCT FROM 7 GROUP BY 1, 2;

-- Without GROUP BY there is one row from the start.
SELECT * FROM totals;
SELECT * FROM by_key;

INSERT INTO s VALUES (NULL, 1, 9000000000000000000, 1.5, 1.25, '2027-01-04 09:00+01', '1 day');
INSERT INTO s VALUES (NULL, 2, 9000000000000000000, -0.25, 10.000, '2027-01-05 09:00', '1 month 3 hours'),
  ('a', NULL, NULL, NULL, NULL, NULL, NULL), ('a', 6, 7, 2, -3, 'epoch', '-1 hour'), ('b', 0, -1, 4, 0.5, NULL, NULL);
COPY s (x, k) FROM STDIN (FORMAT csv);
2000000000,a key that is longer than fifteen bytes
2000000000,a key that is longer than fifteen bytes
3,""
\.
SELECT * FROM by_key;
SELECT * FROM totals;
SELECT * FROM filtered;

-- Lookups by key.
SELECT * FROM by_key WHERE k = 'a';
SELECT * FROM by_key WHERE k = 'a key that is longer than fifteen bytes';
SELECT * FROM by_key WHERE k IN ('', 'b', 'absent');
SELECT * FROM by_key WHERE k IS NULL;

-- @crash
SELECT * FROM by_key;
INSERT INTO s (k, x, f, n) VALUES ('a', 7, 'NaN', 'NaN');
SELECT * FROM by_key;
SELECT * FROM totals;
SELECT * FROM filtered;
