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
--> count bigint | b numeric | mean_b numeric | f double precision | mean_f double precision | n numeric | mean_n numeric | first_k text | last_ts timestamp with time zone | d interval | mean_d interval | top_n numeric | low_f double precision
--> 0 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT * FROM by_key;
--> k text | count bigint | xs bigint | min integer | max integer | sum bigint | avg numeric

INSERT INTO s VALUES (NULL, 1, 9000000000000000000, 1.5, 1.25, '2027-01-04 09:00+01', '1 day');
--> INSERT 0 1
INSERT INTO s VALUES (NULL, 2, 9000000000000000000, -0.25, 10.000, '2027-01-05 09:00', '1 month 3 hours'),
  ('a', NULL, NULL, NULL, NULL, NULL, NULL), ('a', 6, 7, 2, -3, 'epoch', '-1 hour'), ('b', 0, -1, 4, 0.5, NULL, NULL);
--> INSERT 0 4
COPY s (x, k) FROM STDIN (FORMAT csv);
2000000000,a key that is longer than fifteen bytes
2000000000,a key that is longer than fifteen bytes
3,""
\.
--> COPY 3
SELECT * FROM by_key;
--> k text | count bigint | xs bigint | min integer | max integer | sum bigint | avg numeric
-->  | 1 | 1 | 3 | 3 | 3 | 3.0000000000000000
--> NULL | 2 | 2 | 1 | 2 | 3 | 1.5000000000000000
--> a key that is longer than fifteen bytes | 2 | 2 | 2000000000 | 2000000000 | 4000000000 | 2000000000.00000000
--> a | 2 | 1 | 6 | 6 | 6 | 6.0000000000000000
--> b | 1 | 1 | 0 | 0 | 0 | 0.00000000000000000000
SELECT * FROM totals;
--> count bigint | b numeric | mean_b numeric | f double precision | mean_f double precision | n numeric | mean_n numeric | first_k text | last_ts timestamp with time zone | d interval | mean_d interval | top_n numeric | low_f double precision
--> 8 | 18000000000000000006 | 4500000000000000002 | 7.25 | 1.8125 | 8.750 | 2.1875000000000000 |  | 2027-01-05 09:00:00+00 | 1 mon 1 day 02:00:00 | 10 days 08:40:00 | 10.000 | -0.25
SELECT * FROM filtered;
--> small boolean | kind text | big_f bigint | doubled numeric | share bigint
--> NULL | early | 0 | NULL | NULL
--> f | a key that is longer than fifteen bytes | 0 | NULL | 0
--> f | early | 1 | 1.0 | NULL
--> t |  | 0 | NULL | 33
--> t | ? | 1 | 22.6 | 150

-- Lookups by key.
SELECT * FROM by_key WHERE k = 'a';
--> k text | count bigint | xs bigint | min integer | max integer | sum bigint | avg numeric
--> a | 2 | 1 | 6 | 6 | 6 | 6.0000000000000000
SELECT * FROM by_key WHERE k = 'a key that is longer than fifteen bytes';
--> k text | count bigint | xs bigint | min integer | max integer | sum bigint | avg numeric
--> a key that is longer than fifteen bytes | 2 | 2 | 2000000000 | 2000000000 | 4000000000 | 2000000000.00000000
SELECT * FROM by_key WHERE k IN ('', 'b', 'absent');
--> k text | count bigint | xs bigint | min integer | max integer | sum bigint | avg numeric
-->  | 1 | 1 | 3 | 3 | 3 | 3.0000000000000000
--> b | 1 | 1 | 0 | 0 | 0 | 0.00000000000000000000
SELECT * FROM by_key WHERE k IS NULL;
--> k text | count bigint | xs bigint | min integer | max integer | sum bigint | avg numeric
--> NULL | 2 | 2 | 1 | 2 | 3 | 1.5000000000000000

-- @crash
SELECT * FROM by_key;
--> k text | count bigint | xs bigint | min integer | max integer | sum bigint | avg numeric
-->  | 1 | 1 | 3 | 3 | 3 | 3.0000000000000000
--> NULL | 2 | 2 | 1 | 2 | 3 | 1.5000000000000000
--> a key that is longer than fifteen bytes | 2 | 2 | 2000000000 | 2000000000 | 4000000000 | 2000000000.00000000
--> a | 2 | 1 | 6 | 6 | 6 | 6.0000000000000000
--> b | 1 | 1 | 0 | 0 | 0 | 0.00000000000000000000
INSERT INTO s (k, x, f, n) VALUES ('a', 7, 'NaN', 'NaN');
--> INSERT 0 1
SELECT * FROM by_key;
--> k text | count bigint | xs bigint | min integer | max integer | sum bigint | avg numeric
-->  | 1 | 1 | 3 | 3 | 3 | 3.0000000000000000
--> NULL | 2 | 2 | 1 | 2 | 3 | 1.5000000000000000
--> a key that is longer than fifteen bytes | 2 | 2 | 2000000000 | 2000000000 | 4000000000 | 2000000000.00000000
--> a | 3 | 2 | 6 | 7 | 13 | 6.5000000000000000
--> b | 1 | 1 | 0 | 0 | 0 | 0.00000000000000000000
SELECT * FROM totals;
--> count bigint | b numeric | mean_b numeric | f double precision | mean_f double precision | n numeric | mean_n numeric | first_k text | last_ts timestamp with time zone | d interval | mean_d interval | top_n numeric | low_f double precision
--> 9 | 18000000000000000006 | 4500000000000000002 | NaN | NaN | NaN | NaN |  | 2027-01-05 09:00:00+00 | 1 mon 1 day 02:00:00 | 10 days 08:40:00 | NaN | -0.25
SELECT * FROM filtered;
--> small boolean | kind text | big_f bigint | doubled numeric | share bigint
--> NULL | early | 0 | NULL | NULL
--> f | a key that is longer than fifteen bytes | 0 | NULL | 0
--> f | early | 2 | NaN | 14
--> t |  | 0 | NULL | 33
--> t | ? | 1 | 22.6 | 150
