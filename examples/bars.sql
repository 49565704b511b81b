-- Price bars: one for each symbol and minute, which can be read while it forms and is exported when it is final.
CREATE STREAM trade (symbol text NOT NULL, price numeric NOT NULL, volume integer NOT NULL, at timestamptz NOT NULL DEFAULT now());

-- A bar is final 70 seconds after its minute begins, which leaves ten for late trades. Any that come
-- later still are exported as a further row, with weir_late true.
CREATE MATERIALIZED VIEW minute_bar MIGRATE TO TARGET bars USING TTL 70 seconds ON COLUMN minute AS
  SELECT symbol, time_bucket('1 minute', at) AS minute,
    arg_min(price, at) AS open, max(price) AS high, min(price) AS low, arg_max(price, at) AS close,
    sum(volume) AS volume, round(vwap(price, volume), 2) AS vwap
  FROM trade GROUP BY 1, 2;

-- A bar by volume is final with the trade that fills it.
CREATE STREAM volume_bar EXPORT TO TARGET bars AS
  SELECT symbol, firstval(price) AS open, max(price) AS high, min(price) AS low, lastval(price) AS close, sum(volume) AS volume
  FROM trade GROUP BY symbol WINDOW CLOSE WHEN sum(volume) >= 10000;

INSERT INTO trade (symbol, price, volume) VALUES
  ('ACME', 41.20, 3000), ('GLBX', 7.05, 500), ('ACME', 41.90, 4000), ('ACME', 40.85, 3500), ('GLBX', 7.10, 1500), ('ACME', 41.05, 200);

SELECT symbol, open, high, low, close, volume, vwap FROM minute_bar ORDER BY symbol;
