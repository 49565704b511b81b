-- Equal keys share a group however they are spelled, and the first spelling stays.
CREATE STREAM s (f float8, n numeric, d interval, b bigint, ts timestamptz, day date, flag boolean);
CREATE MATERIALIZED VIEW floats AS SELECT f, count(*) FROM s GROUP BY f;
CREATE MATERIALIZED VIEW numerics AS SELECT n, count(*) FROM s GROUP BY n;
CREATE MATERIALIZED VIEW spans AS SELECT d, count(*) FROM s GROUP BY d;
CREATE MATERIALIZED VIEW several AS SELECT b, day, flag, count(*) FROM s GROUP BY b, day, flag;
CREATE MATERIALIZED VIEW hours AS SELECT date_trunc('hour', ts, 'Europe/Paris') AS hour, count(*) FROM s GROUP BY 1;
INSERT INTO s VALUES ('0', 1.50, '24 hours', -9223372036854775808, '2024-10-27 00:30+00', 'infinity', true);
--> INSERT 0 1
INSERT INTO s VALUES ('-0', 1.5, '1 day', -9223372036854775807, '2024-10-27 01:30+00', '-infinity', false),
  ('NaN', 123456789012345678901234567890.5, '30 days', NULL, NULL, NULL, NULL), ('NaN', 'NaN', '1 month', 0, 'infinity', '2000-01-01', NULL);
--> INSERT 0 3
-- @crash
INSERT INTO s VALUES (NULL, 1.500, NULL, NULL, NULL, NULL, NULL);
--> INSERT 0 1
SELECT * FROM floats;
--> f double precision | count bigint
--> 0 | 2
--> NULL | 1
--> NaN | 2
SELECT * FROM numerics;
--> n numeric | count bigint
--> 1.50 | 3
--> 123456789012345678901234567890.5 | 1
--> NaN | 1
SELECT * FROM spans;
--> d interval | count bigint
--> 24:00:00 | 2
--> 30 days | 2
--> NULL | 1
SELECT * FROM several;
--> b bigint | day date | flag boolean | count bigint
--> -9223372036854775807 | -infinity | f | 1
--> -9223372036854775808 | infinity | t | 1
--> 0 | 2000-01-01 | NULL | 1
--> NULL | NULL | NULL | 2
SELECT * FROM hours;
--> hour timestamp with time zone | count bigint
--> 2024-10-27 00:00:00+00 | 1
--> 2024-10-27 01:00:00+00 | 1
--> NULL | 2
--> infinity | 1
SELECT * FROM numerics WHERE n = 1.5000;
--> n numeric | count bigint
--> 1.50 | 3
SELECT * FROM floats WHERE f = '-0';
--> f double precision | count bigint
--> 0 | 2
SELECT * FROM several WHERE b = 0 AND day = '2000-01-01' AND flag;
--> b bigint | day date | flag boolean | count bigint

-- A view keeps the time zone of its creation, whatever a writer's is.
SET TimeZone = 'Asia/Tokyo';
CREATE STREAM visits (ts timestamptz);
-- @postgres CREATE VIEW days AS SELECT (ts AT TIME ZONE 'Asia/Tokyo')::date AS day, count(*) FROM visits GROUP BY 1
CREATE MATERIALIZED VIEW days AS SELECT ts::date AS day, count(*) FROM visits GROUP BY 1;
SET TimeZone = 'America/New_York';
INSERT INTO visits VALUES ('2027-01-04 16:00+00');
--> INSERT 0 1
-- @crash
INSERT INTO visits VALUES ('2027-01-04 17:00+00');
--> INSERT 0 1
SELECT * FROM days;
--> day date | count bigint
--> 2027-01-05 | 2
