SELECT DATE '2024-01-31' + 30, DATE '2024-03-01' - DATE '2024-02-01', DATE '2024-01-31' + INTERVAL '1 month', DATE '2024-01-31' + TIME '10:00', TIME '23:00' + INTERVAL '2 hours';
--> ?column? date | ?column? integer | ?column? timestamp without time zone | ?column? timestamp without time zone | ?column? time without time zone
--> 2024-03-01 | 29 | 2024-02-29 00:00:00 | 2024-01-31 10:00:00 | 01:00:00
SELECT TIMESTAMP '2024-03-01' - TIMESTAMP '2024-01-01 12:00', INTERVAL '1 month' / 4, 1.5 * INTERVAL '1 day', -INTERVAL '1 hour', justify_interval('1 mon -1 hour');
--> ?column? interval | ?column? interval | ?column? interval | ?column? interval | justify_interval interval
--> 59 days 12:00:00 | 7 days 12:00:00 | 1 day 12:00:00 | -01:00:00 | 29 days 23:00:00
SELECT age(TIMESTAMP '2024-03-01', TIMESTAMP '1990-06-13 12:00'), isfinite(DATE 'infinity'), (DATE '2024-01-01', DATE '2024-02-01') OVERLAPS (DATE '2024-01-15', INTERVAL '1 day');
--> age interval | isfinite boolean | overlaps boolean
--> 33 years 8 mons 17 days 12:00:00 | f | t
SELECT u, date_trunc(u, TIMESTAMP '2024-08-15 13:45:30.123456') FROM unnest(ARRAY['ms', 'minute', 'day', 'week', 'quarter', 'century']) u;
--> u text | date_trunc timestamp without time zone
--> century | 2001-01-01 00:00:00
--> day | 2024-08-15 00:00:00
--> minute | 2024-08-15 13:45:00
--> ms | 2024-08-15 13:45:30.123
--> quarter | 2024-07-01 00:00:00
--> week | 2024-08-12 00:00:00
SELECT date_trunc('fortnight', now());
--> ERROR 22023
SELECT extract(year FROM DATE '2024-08-15'), extract(second FROM TIME '01:02:03.5'), extract(epoch FROM INTERVAL '1 day'), date_part('dow', DATE '2024-08-15'), extract(week FROM TIMESTAMP '2021-01-03');
--> extract numeric | extract numeric | extract numeric | date_part double precision | extract numeric
--> 2024 | 3.500000 | 86400.000000 | 4 | 53
SELECT extract(hour FROM DATE '2024-08-15');
--> ERROR 0A000
SELECT date_bin('15 minutes', TIMESTAMP '2024-08-15 13:44', '2001-01-01 00:05'), make_date(2024, 2, 29), make_time(1, 2, 3.5), make_interval(days => 3, hours => 4), to_timestamp(1700000000.5);
--> date_bin timestamp without time zone | make_date date | make_time time without time zone | make_interval interval | to_timestamp timestamp with time zone
--> 2024-08-15 13:35:00 | 2024-02-29 | 01:02:03.5 | 3 days 04:00:00 | 2023-11-14 22:13:20.5+00
SELECT make_date(2023, 2, 29);
--> ERROR 22008
SELECT to_char(TIMESTAMP '2024-08-01 13:05:09', 'FMDay, FMDDth Mon YYYY HH12:MI am'), to_char(INTERVAL '26 hours', 'HH24:MI'), to_char(-1234.5, '9,999.00'), to_char(0.5, 'FM0.00'), to_char(1994, 'FMRN');
--> to_char text | to_char text | to_char text | to_char text | to_char text
--> Thursday, 1st Aug 2024 01:05 pm | 26:00 | -1,234.50 | 0.50 | MCMXCIV
SELECT to_date('05 Dec 2000', 'DD Mon YYYY'), to_timestamp('2024-08-01 1:05 PM +02', 'YYYY-MM-DD HH:MI AM TZH'), to_number('$1,234.50', 'L9,999.99');
--> to_date date | to_timestamp timestamp with time zone | to_number numeric
--> 2000-12-05 | 2024-08-01 11:05:00+00 | 1234.50
SELECT to_date('2023-02-30', 'YYYY-MM-DD');
--> ERROR 22008
SET timezone = 'America/New_York';
SELECT t, t + INTERVAL '1 day', t + INTERVAL '24 hours', date_trunc('day', t), date_trunc('hour', t), date_trunc('day', t, 'Asia/Tokyo'), extract(timezone_hour FROM t) FROM (VALUES (TIMESTAMPTZ '2024-03-09 12:30'), ('2024-11-03 05:30+00'), ('2024-11-03 06:30+00')) v(t);
--> t timestamp with time zone | ?column? timestamp with time zone | ?column? timestamp with time zone | date_trunc timestamp with time zone | date_trunc timestamp with time zone | date_trunc timestamp with time zone | extract numeric
--> 2024-03-09 12:30:00-05 | 2024-03-10 12:30:00-04 | 2024-03-10 13:30:00-04 | 2024-03-09 00:00:00-05 | 2024-03-09 12:00:00-05 | 2024-03-09 10:00:00-05 | -5
--> 2024-11-03 01:30:00-04 | 2024-11-04 01:30:00-05 | 2024-11-04 00:30:00-05 | 2024-11-03 00:00:00-04 | 2024-11-03 01:00:00-04 | 2024-11-02 11:00:00-04 | -4
--> 2024-11-03 01:30:00-05 | 2024-11-04 01:30:00-05 | 2024-11-04 01:30:00-05 | 2024-11-03 00:00:00-04 | 2024-11-03 01:00:00-05 | 2024-11-02 11:00:00-04 | -5
SELECT TIMESTAMP '2024-03-10 02:30' AT TIME ZONE 'America/New_York', TIMESTAMPTZ '2024-01-01 00:00+00' AT TIME ZONE 'PST', TIMESTAMPTZ '2024-01-01 00:00+00' AT TIME ZONE INTERVAL '5:30', make_timestamptz(2024, 1, 1, 0, 0, 0, 'Europe/Paris');
--> timezone timestamp with time zone | timezone timestamp without time zone | timezone timestamp without time zone | make_timestamptz timestamp with time zone
--> 2024-03-10 03:30:00-04 | 2023-12-31 16:00:00 | 2024-01-01 05:30:00 | 2023-12-31 18:00:00-05
SELECT now() AT TIME ZONE 'Nowhere';
--> ERROR 22023
SELECT generate_series(TIMESTAMPTZ '2024-03-09', '2024-03-11', '1 day');
--> generate_series timestamp with time zone
--> 2024-03-09 00:00:00-05
--> 2024-03-10 00:00:00-05
--> 2024-03-11 00:00:00-04
SELECT now() = current_timestamp, current_date = now()::date, localtimestamp = now()::timestamp, localtime(0) = now()::time(0), statement_timestamp() >= now(), clock_timestamp() >= now(), age(current_date::timestamp);
--> ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean | age interval
--> t | t | t | t | t | t | 00:00:00
SELECT pg_sleep(0.001), current_setting('TimeZone'), current_setting('no.such', true), set_config('timezone', 'UTC', false), current_schema(), current_schemas(true);
--> pg_sleep void | current_setting text | current_setting text | set_config text | current_schema name | current_schemas name[]
-->  | America/New_York | NULL | UTC | public | {pg_catalog,public}
