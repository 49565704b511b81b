-- @weir only from here
CREATE TABLE t (ts timestamp, second int);
INSERT INTO t VALUES ('2023-08-17 13:47:29.123456', 90);
--> INSERT 0 1
SELECT TRUNCATE(YEAR, ts) year, truncate(quarter, ts) quarter, TRUNCATE(Month, ts) month, TRUNCATE(DAY, ts) day FROM t;
--> year timestamp without time zone | quarter timestamp without time zone | month timestamp without time zone | day timestamp without time zone
--> 2023-01-01 00:00:00 | 2023-07-01 00:00:00 | 2023-08-01 00:00:00 | 2023-08-17 00:00:00
SELECT TRUNCATE(HOUR, ts) hour, TRUNCATE(MINUTE, ts) minute, TRUNCATE(SECOND, ts) second, TRUNCATE(MILLISECOND, ts), TRUNCATE(MICROSECOND, ts) FROM t;
--> hour timestamp without time zone | minute timestamp without time zone | second timestamp without time zone | truncate timestamp without time zone | truncate timestamp without time zone
--> 2023-08-17 13:00:00 | 2023-08-17 13:47:00 | 2023-08-17 13:47:29 | 2023-08-17 13:47:29.123 | 2023-08-17 13:47:29.123456
SELECT DATEADD(YEAR, 1, ts), DATEADD(QUARTER, -1, ts), DATEADD(MONTH, 5, ts), DATEADD(DAY, -17, ts), DATEADD(HOUR, 11, ts) FROM t;
--> dateadd timestamp without time zone | dateadd timestamp without time zone | dateadd timestamp without time zone | dateadd timestamp without time zone | dateadd timestamp without time zone
--> 2024-08-17 13:47:29.123456 | 2023-05-17 13:47:29.123456 | 2024-01-17 13:47:29.123456 | 2023-07-31 13:47:29.123456 | 2023-08-18 00:47:29.123456
SELECT DATEADD(MINUTE, second, ts), DATEADD(SECOND, second, ts), DATEADD(MILLISECOND, 1, ts), DATEADD(MICROSECOND, -1, ts), DATEADD(DAY, NULL, ts) FROM t;
--> dateadd timestamp without time zone | dateadd timestamp without time zone | dateadd timestamp without time zone | dateadd timestamp without time zone | dateadd timestamp without time zone
--> 2023-08-17 15:17:29.123456 | 2023-08-17 13:48:59.123456 | 2023-08-17 13:47:29.124456 | 2023-08-17 13:47:29.123455 | NULL
-- The last day of a month goes to the last day of another.
SELECT d::date, DATEADD(MONTH, 1, d)::date, DATEADD(YEAR, 1, d)::date, DATEADD(MONTH, -1, d)::date
FROM unnest('{2023-02-28,2023-01-30,2024-02-28,2024-02-29,2023-04-30}'::timestamp[]) d ORDER BY 1;
--> d date | dateadd date | dateadd date | dateadd date
--> 2023-01-30 | 2023-02-28 | 2024-01-30 | 2022-12-30
--> 2023-02-28 | 2023-03-31 | 2024-02-29 | 2023-01-31
--> 2023-04-30 | 2023-05-31 | 2024-04-30 | 2023-03-31
--> 2024-02-28 | 2024-03-28 | 2025-02-28 | 2024-01-28
--> 2024-02-29 | 2024-03-31 | 2025-02-28 | 2024-01-31
SELECT SINCE_EPOCH(SECOND, ts), SINCE_EPOCH(MILLIS, ts), SINCE_EPOCH(MILLISECOND, ts), SINCE_EPOCH(MICROS, ts), SINCE_EPOCH(MICROSECOND, ts) FROM t;
--> since_epoch bigint | since_epoch bigint | since_epoch bigint | since_epoch bigint | since_epoch bigint
--> 1692280049 | 1692280049123 | 1692280049123 | 1692280049123456 | 1692280049123456
SELECT SINCE_EPOCH(SECOND, timestamp '1969-12-31 23:59:58.5');
--> since_epoch bigint
--> -1
SELECT TO_TIMESTAMP(SECOND, second), TO_TIMESTAMP(MILLIS, 1500), TO_TIMESTAMP(MICROSECOND, -1), TO_TIMESTAMP(MICROS, SINCE_EPOCH(MICROS, ts)) = ts FROM t;
--> to_timestamp timestamp without time zone | to_timestamp timestamp without time zone | to_timestamp timestamp without time zone | ?column? boolean
--> 1970-01-01 00:01:30 | 1970-01-01 00:00:01.5 | 1969-12-31 23:59:59.999999 | t
SELECT TIME_WINDOW(MILLIS, 250, ts), TIME_WINDOW(SECOND, 7, ts), TIME_WINDOW(MINUTE, 15, ts, START), TIME_WINDOW(MINUTE, 15, ts, END), TIME_WINDOW(HOUR, 5, ts) FROM t;
--> time_window timestamp without time zone | time_window timestamp without time zone | time_window timestamp without time zone | time_window timestamp without time zone | time_window timestamp without time zone
--> 2023-08-17 13:47:29 | 2023-08-17 13:47:24 | 2023-08-17 13:45:00 | 2023-08-17 14:00:00 | 2023-08-17 11:00:00
SELECT TIME_WINDOW(DAY, 10, ts), TIME_WINDOW(WEEK, 2, ts), TIME_WINDOW(MONTH, 5, ts), TIME_WINDOW(QUARTER, 1, ts, END), TIME_WINDOW(YEAR, 4, ts) FROM t;
--> time_window timestamp without time zone | time_window timestamp without time zone | time_window timestamp without time zone | time_window timestamp without time zone | time_window timestamp without time zone
--> 2023-08-11 00:00:00 | 2023-08-14 00:00:00 | 2023-05-01 00:00:00 | 2023-10-01 00:00:00 | 2022-01-01 00:00:00
SELECT TIME_WINDOW(WEEK, 1, timestamp '1970-01-01'), TIME_WINDOW(MONTH, 2, timestamp '1969-12-31'), TIME_WINDOW(HOUR, 1, timestamp '2020-01-01', END);
--> time_window timestamp without time zone | time_window timestamp without time zone | time_window timestamp without time zone
--> 1969-12-29 00:00:00 | 1969-11-01 00:00:00 | 2020-01-01 01:00:00
SELECT x, DECODE(x, 1, 'one', NULL, 'none', 'many'), DECODE(x + 0, 2, 20), NVL(x, -1) FROM unnest('{1,2,NULL}'::int[]) x ORDER BY 1;
--> x integer | decode text | decode integer | nvl integer
--> 1 | one | NULL | 1
--> 2 | many | 20 | 2
--> NULL | none | NULL | -1
SELECT APPROX_COUNT_DISTINCT(x) FROM unnest('{1,2,2,NULL}'::int[]) x;
--> approx_count_distinct bigint
--> 2
SELECT NOW = NOW(), NOW = CURRENT_TIMESTAMP, DATEADD(DAY, -1, NOW) < NOW FROM t;
--> ?column? boolean | ?column? boolean | ?column? boolean
--> t | t | t
SELECT n = now(), n = now FROM (SELECT NOW n, NOW, count(*) FROM t GROUP BY NOW ORDER BY NOW) s;
--> ?column? boolean | ?column? boolean
--> t | t
-- They count in UTC, whatever the session's zone.
SET TIME ZONE 'America/New_York';
SELECT TRUNCATE(DAY, z), DATEADD(DAY, 1, z), SINCE_EPOCH(SECOND, z), TIME_WINDOW(DAY, 1, z) FROM (SELECT timestamptz '2024-03-09 22:00') s (z);
--> truncate timestamp with time zone | dateadd timestamp with time zone | since_epoch bigint | time_window timestamp with time zone
--> 2024-03-09 19:00:00-05 | 2024-03-10 23:00:00-04 | 1710039600 | 2024-03-09 19:00:00-05
RESET TIME ZONE;
-- @wording on
SELECT TRUNCATE(FORTNIGHT, ts) FROM t;
--> ERROR 22023: unit "fortnight" is not one that this function takes (at 8)
--> HINT: Use one of MICROSECOND, MILLISECOND, SECOND, MINUTE, HOUR, DAY, WEEK, MONTH, QUARTER, YEAR.
SELECT SINCE_EPOCH(DAY, ts) FROM t;
--> ERROR 22023: unit "day" is not one that this function takes (at 8)
--> HINT: Use one of MICROSECOND, MILLISECOND, SECOND.
SELECT DATEADD(ts::text, 1, ts) FROM t;
--> ERROR 22023: the unit of time must be a keyword such as SECOND (at 8)
SELECT TIME_WINDOW(MINUTE, 0, ts) FROM t;
--> ERROR 22023: the size of a time window must be greater than zero
SELECT TIME_WINDOW(MINUTE, 1, ts, 'middle') FROM t;
--> ERROR 22023: the edge of a time window must be START or END
SELECT TIME_WINDOW(DAY, 9223372036854775807, ts) FROM t;
--> ERROR 22008: interval out of range
SELECT DATEADD(MONTH, 9223372036854775807, ts) FROM t;
--> ERROR 22008: timestamp out of range
SELECT DATEADD(DAY, 9223372036854775807, ts) FROM t;
--> ERROR 22008: interval out of range
SELECT TO_TIMESTAMP(SECOND, 9223372036854775807);
--> ERROR 22008: timestamp out of range
SELECT SINCE_EPOCH(SECOND, timestamp 'infinity');
--> ERROR 22008: timestamp out of range
SELECT migrating FROM t;
--> ERROR 42703: column "migrating" does not exist (at 8)
-- @wording off
-- Stored text reads the same after a restart.
CREATE STREAM s (at timestamp DEFAULT NOW NOT NULL, since timestamp DEFAULT TO_TIMESTAMP(SECOND, 86400), n int);
CREATE VIEW v AS SELECT TIME_WINDOW(HOUR, 6, since, END) since, DECODE(n, 1, 'one', 'more') kind, COUNT(*) n FROM s
  GROUP BY TIME_WINDOW(HOUR, 6, since, END), DECODE(n, 1, 'one', 'more');
INSERT INTO s (n) VALUES (1), (2);
--> INSERT 0 2
-- @crash
INSERT INTO s (n) VALUES (3);
--> INSERT 0 1
SELECT * FROM v ORDER BY kind;
--> since timestamp without time zone | kind text | n bigint
--> 1970-01-02 06:00:00 | more | 2
--> 1970-01-02 06:00:00 | one | 1
-- DATEADD and NOW make a sliding window.
CREATE VIEW lately AS SELECT COUNT(*) FROM s WHERE at > DATEADD(HOUR, -1, NOW);
INSERT INTO s (at) VALUES (NOW), (DATEADD(MINUTE, -30, NOW)), (DATEADD(MINUTE, -90, NOW));
--> INSERT 0 3
SELECT * FROM lately;
--> count bigint
--> 2
