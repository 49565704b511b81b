CREATE ROLE reader LOGIN PASSWORD 'not a secret';
CREATE TABLE kind (id serial PRIMARY KEY, name text NOT NULL, price numeric(8,2), weight float8, CHECK (price >= 0));
CREATE INDEX ON kind (name);
CREATE STREAM event EXPORT TO TARGET archive (
  k text, i int, b bigint, f float8, r real, n numeric, d date, ts timestamptz, span interval, flag boolean, u uuid, j jsonb, a int[]
);
CREATE MATERIALIZED VIEW keys AS SELECT k, i, b, f, n, d, ts, span, flag, u, j, a, count(*) FROM event GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12;
CREATE MATERIALIZED VIEW totals AS
  SELECT flag, count(*) AS rows, sum(i) AS i, sum(b) AS b, sum(f) AS f, sum(r) AS r, sum(n) AS n, sum(span) AS span, min(k) AS k, max(ts) AS ts,
         bit_or(i) AS bits, var_pop(n) AS exact_spread, var_pop(f) AS spread, corr(f, i), count(DISTINCT k) AS ks,
         firstval(k), lastval(k), arg_max(k, i), vwap(n, i), countif(i > 1), approx_count_distinct(k), approx_percentile(f, 0.5), approx_top_k(k, 1)
  FROM event GROUP BY 1;
CREATE INDEX ON totals (rows);
CREATE MATERIALIZED VIEW overall AS SELECT sum(rows) AS rows, max(b) AS b, combine(ks) AS ks FROM totals;
CREATE MATERIALIZED VIEW prices AS
  SELECT name, count(*), sum(price) AS price, avg(weight) AS weight, var_pop(weight), max(price) AS top, lastval(id) FROM kind GROUP BY 1;
CREATE POLICY by_name ON prices USING (visible(name));
GRANT SELECT ON prices TO reader;
