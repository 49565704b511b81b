-- A date or timestamp that the other operand's type cannot hold still compares.
CREATE TABLE moments (d date PRIMARY KEY, t timestamp);
INSERT INTO moments VALUES ('5874897-12-31', '294276-12-31 23:59:59'), ('4714-11-24 BC', '4714-11-24 BC'), ('2024-02-29', '2024-02-29'), ('infinity', 'infinity');
--> INSERT 0 4
SET TIME ZONE 'America/New_York';
SELECT d, d = t, d > t, d < timestamp 'infinity', t < timestamptz 'infinity', d IS DISTINCT FROM t FROM moments ORDER BY d;
--> d date | ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean
--> 4714-11-24 BC | t | f | t | t | f
--> 2024-02-29 | t | f | t | t | f
--> 5874897-12-31 | f | t | t | t | t
--> infinity | t | f | f | f | f
SELECT a.d FROM moments a JOIN moments b ON a.d = b.t ORDER BY 1;
--> d date
--> 4714-11-24 BC
--> 2024-02-29
--> infinity
SELECT timestamp '2030-01-01' < ANY (array_agg(d)) FROM moments WHERE isfinite(d);
--> ?column? boolean
--> t
SELECT d::timestamp > t FROM moments;
--> ERROR 22008
SELECT nullif(date '2024-02-28', timestamptz '2024-01-01'), nullif(timestamp '2024-02-28', date '2024-02-28');
--> nullif date | nullif timestamp without time zone
--> 2024-02-28 | NULL

-- The abbreviations of the session's zone outrank the usual ones.
SET TIME ZONE 'Asia/Kolkata';
SELECT timestamptz '2024-01-01 12:00 IST', timestamptz '2024-01-01 12:00 LMT', timestamptz '2024-01-01 12:00+00' AT TIME ZONE 'IST', to_timestamp('2024 IST', 'YYYY TZ');
--> timestamptz timestamp with time zone | timestamptz timestamp with time zone | timezone timestamp without time zone | to_timestamp timestamp with time zone
--> 2024-01-01 12:00:00+05:30 | 2024-01-01 11:36:32+05:30 | 2024-01-01 17:30:00 | 2024-01-01 00:00:00+05:30
SET TIME ZONE 'UTC';
SELECT timestamptz '2024-01-01 12:00 IST', timestamptz '2024-01-01 12:00+00' AT TIME ZONE 'IST', to_timestamp('2024 IST', 'YYYY TZ');
--> timestamptz timestamp with time zone | timezone timestamp without time zone | to_timestamp timestamp with time zone
--> 2024-01-01 10:00:00+00 | 2024-01-01 14:00:00 | 2023-12-31 22:00:00+00
SELECT timestamptz '2024-01-01 12:00 LMT';
--> ERROR 22007

-- Types that weir lacks still make an untyped argument ambiguous.
SELECT trunc('1.5');
--> ERROR 42725
SELECT '{1}' && '{1}';
--> ERROR 42725
SELECT '{1}' @> 1;
--> ERROR 42725
SELECT bit_count('1');
--> ERROR 42725
SELECT unnest(NULL);
--> ERROR 42725
-- @weir only
SELECT get_bit('101', 1);
--> ERROR 0A000

SELECT ARRAY[1, ARRAY[2]];
--> ERROR 42804
SELECT array_append(NULL, ARRAY[1]);
--> ERROR 42704
SELECT power(1e20, -1.5), power(99999999999999999999999999999999999999.9, -1.5), power(100.0, 1.5);
--> power numeric | power numeric | power numeric
--> 0.0000000000000000000000000000010000000000000000 | 0.000000000000000000000000000000000000000000000000000000001000000000000000 | 1000.0000000000000
SELECT substring(NULL::text SIMILAR 'a' ESCAPE 'too long');
--> substring text
--> NULL

-- A frame over times of day ignores the days of its offset.
SELECT t, count(*) OVER (ORDER BY t RANGE '1 day 1 hour' PRECEDING) FROM (VALUES (time '1:00'), ('2:00'), ('9:00')) v(t) ORDER BY t;
--> t time without time zone | count bigint
--> 01:00:00 | 1
--> 02:00:00 | 2
--> 09:00:00 | 1

-- @wording on
SELECT generate_series(1, 2) BETWEEN 1 AND 2;
--> ERROR 42804: argument of AND must not return a set (at 8)
SELECT generate_series(1, 2) NOT BETWEEN 1 AND 2;
--> ERROR 42804: argument of OR must not return a set (at 8)
SELECT generate_series(1, 2) > 1 IS TRUE;
--> ERROR 42804: argument of IS TRUE must not return a set (at 8)
SELECT (generate_series(1, 2), 1) = (1, 1);
--> ERROR 42804: row comparison operator must not return a set (at 35)
SELECT to_date('12:34:56', 'TZ OF');
--> ERROR 22007: conflicting values for "OF" field in formatting string
--> DETAIL: This value contradicts a previous setting for the same field type.
SELECT to_date('20', 'TZH');
--> ERROR 22009: time zone displacement out of range: "20"

-- A timestamp too early for the zone joins with nothing, not even NULL.
SET TIME ZONE 'Asia/Kolkata';
SELECT * FROM (VALUES (NULL::timestamptz), ('2024-02-29')) a(t) LEFT JOIN moments ON a.t = moments.t;
--> t timestamp with time zone | d date | t timestamp without time zone
--> 2024-02-29 00:00:00+05:30 | 2024-02-29 | 2024-02-29 00:00:00
--> NULL | NULL | NULL

SELECT nullif('a'::varchar, 'b'::name), repeat('a', 70)::varchar = repeat('a', 70)::name;
--> nullif text | ?column? boolean
--> a | f
SELECT format('%*s', -2147483648, 'a');
--> ERROR 22003: number is out of range
-- @wording off
SELECT make_interval(years => 2147483647, secs => 1e308);
--> ERROR 22008
SELECT date '294277-01-01'::timestamptz;
--> ERROR 22008

-- An offset outranks an abbreviation.
SELECT to_timestamp('2024 EST +02', 'YYYY TZ OF');
--> to_timestamp timestamp with time zone
--> 2024-01-01 03:30:00+05:30
SELECT nullif('a'::name, 'b'::text);
--> nullif name
--> a

SELECT to_char('NaN'::float8, '999th');
--> ERROR 22P02
SELECT to_char('Infinity'::numeric, '999999999TH');
--> ERROR 22P02
SELECT to_char('NaN'::numeric, '9th'), to_char('-Infinity'::float8, '999999999TH');
--> to_char text | to_char text
-->  # |  -Infinity

SELECT extract(timezone_hour FROM timestamp 'infinity'), date_part('timezone', date '-infinity');
--> extract numeric | date_part double precision
--> NULL | NULL
SELECT extract(timezone FROM timestamp '2024-02-29');
--> ERROR 0A000
