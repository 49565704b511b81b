-- Every part of a view is computed in the zone of its creation, for any reader.
CREATE STREAM seen (at timestamptz);
SET timezone = 'Asia/Tokyo';
CREATE MATERIALIZED VIEW days AS SELECT date_trunc('day', at)::date AS day, to_char(max(at), 'HH24') AS hour
  FROM seen GROUP BY date_trunc('day', at) HAVING min(at) >= date '2020-01-01';
SET timezone = 'UTC';
CREATE MATERIALIZED VIEW latest AS SELECT max(day) FROM days;
INSERT INTO seen VALUES ('2019-12-31 16:00+00'), ('2020-01-01 20:00+00'), ('2019-12-31 14:00+00');
--> INSERT 0 3
-- @postgres VALUES (date '2020-01-01', '01'), (date '2020-01-02', '05')
SELECT day AS column1, hour AS column2 FROM days ORDER BY 1;
--> column1 date | column2 text
--> 2020-01-01 | 01
--> 2020-01-02 | 05
-- @postgres SELECT '05' AS hour
SELECT hour FROM days WHERE day = '2020-01-02';
--> hour text
--> 05
-- @postgres SELECT date '2020-01-02' AS max
TABLE latest;
--> max date
--> 2020-01-02
