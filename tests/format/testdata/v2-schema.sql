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
SET LOCAL weir.dedup_key = 'the schema';
CREATE MATERIALIZED VIEW ratios AS SELECT k, sum(f) / sum(i - 2) AS ratio FROM event GROUP BY 1;
CREATE MATERIALIZED VIEW over_ratios AS SELECT count(*) AS groups FROM ratios;
CREATE STREAM tick (k text, at timestamptz, x int);
CREATE MATERIALIZED VIEW recent AS
  SELECT k, count(*), sum(x), max(x), count(DISTINCT x) AS xs, approx_percentile(x, 0.5), lastval(x) FROM tick
  WHERE at BETWEEN now() - interval '365000 days' AND now() GROUP BY 1;
CREATE STREAM doubled AS SELECT k, 2 * x AS x FROM tick;
CREATE STREAM batches AS SELECT k, sum(x), array_agg(x) AS xs FROM doubled GROUP BY k WINDOW OPEN WHEN x > 2 CLOSE WHEN count(*) = 5;
CREATE MATERIALIZED VIEW batch_totals AS SELECT k, count(*), sum(sum), lastval(xs) FROM batches GROUP BY 1;
CREATE STREAM kind_changes AS CHANGES OF kind;
CREATE MATERIALIZED VIEW kind_ops AS SELECT weir_op, count(*) FROM kind_changes GROUP BY 1;
CREATE ALERT busy AS SELECT k, count(*) AS n FROM tick GROUP BY k HAVING count(*) > 2;
CREATE MATERIALIZED VIEW raisings AS SELECT k, state, count(*) FROM busy GROUP BY 1, 2;
CREATE PROCEDURE add_tick AS INSERT INTO tick VALUES (?, '2026-01-01', ?);
