-- Real flights: two views on one stream, loaded with COPY. Run from this folder.
CREATE TABLE airport (
  iata text PRIMARY KEY, name text, city text, state text, country text, latitude double precision, longitude double precision
);
\copy airport FROM 'data/airports.csv' (FORMAT csv, HEADER)

CREATE STREAM flight (departed timestamp, delay integer, distance integer, origin text, destination text);

CREATE MATERIALIZED VIEW routes AS
  SELECT origin, destination, count(*) AS flights, avg(delay) AS mean_delay, max(delay) AS worst, sum(distance) AS miles
  FROM flight GROUP BY origin, destination;

CREATE MATERIALIZED VIEW days AS
  SELECT origin, date_trunc('day', departed) AS day, count(*) AS flights, count(*) FILTER (WHERE delay > 15) AS late
  FROM flight GROUP BY origin, day;

\copy flight FROM PROGRAM 'gzip -dc data/flights-2001-01.csv.gz' (FORMAT csv, HEADER)

SELECT count(*) AS routes, sum(flights) AS flights, sum(miles) AS miles FROM routes;

SELECT a.city AS origin, b.city AS destination, r.flights, round(r.mean_delay, 2) AS mean_delay, r.worst
FROM routes r JOIN airport a ON a.iata = r.origin JOIN airport b ON b.iata = r.destination
WHERE r.flights >= 300 ORDER BY r.mean_delay DESC LIMIT 5;

SELECT day::date, flights, late FROM days WHERE origin = 'ORD' ORDER BY late DESC, day LIMIT 3;
