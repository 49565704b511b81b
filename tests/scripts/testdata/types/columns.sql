-- A column's modifier rounds, pads or refuses, and the value survives storage.
-- @wording on
CREATE TABLE t (n numeric(5,2), v varchar(3), c char(3), ts timestamp(1), i interval day to minute, a numeric(2,1)[]);
INSERT INTO t VALUES (1.005, 'ab   ', 'é', '2001-02-03 04:05:06.75', '1 mon 2 days 03:04:05', '{1.25,NULL}');
--> INSERT 0 1
INSERT INTO t (n) VALUES (999.995);
--> ERROR 22003: numeric field overflow
--> DETAIL: A field with precision 5, scale 2 must round to an absolute value less than 10^3.
INSERT INTO t (v) VALUES ('abcd');
--> ERROR 22001: value too long for type character varying(3)
INSERT INTO t (a) VALUES ('{10}');
--> ERROR 22003: numeric field overflow
--> DETAIL: A field with precision 2, scale 1 must round to an absolute value less than 10^1.
CREATE TABLE other (b bytea, u uuid, j json, jb jsonb, d date, tm time, tz timestamptz, r real, big numeric);
INSERT INTO other VALUES ('a\000', '{A0EEBC999C0B4EF8BB6D6BB9BD380A11}', '{"b": 1,  "a": 1e1}', '{"b": 1,  "a": 1e1}',
  'March 15, 44 BC', '4:05 pm', '2024-11-03 01:30 America/New_York', 1e6, -1e30);
--> INSERT 0 1
-- @crash
SELECT *, c || '|' FROM t;
--> n numeric(5,2) | v character varying(3) | c character(3) | ts timestamp(1) without time zone | i interval day to minute | a numeric(2,1)[] | ?column? text
--> 1.01 | ab  | é   | 2001-02-03 04:05:06.8 | 1 mon 2 days 03:04:00 | {1.3,NULL} | é|
SELECT * FROM other;
--> b bytea | u uuid | j json | jb jsonb | d date | tm time without time zone | tz timestamp with time zone | r real | big numeric
--> \x6100 | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11 | {"b": 1,  "a": 1e1} | {"a": 10, "b": 1} | 0044-03-15 BC | 16:05:00 | 2024-11-03 06:30:00+00 | 1e+06 | -1000000000000000000000000000000
SET TimeZone = 'asia/kathmandu';
SELECT tz, tz::date, '2024-01-01'::timestamptz, '1900-01-01 00:00Z'::timestamptz FROM other;
--> tz timestamp with time zone | tz date | timestamptz timestamp with time zone | timestamptz timestamp with time zone
--> 2024-11-03 12:15:00+05:45 | 2024-11-03 | 2024-01-01 00:00:00+05:45 | 1900-01-01 05:41:16+05:41:16
SET extra_float_digits = 0;
SELECT 0.1::float8 + 0.2, 1234567::real;
--> ?column? double precision | float4 real
--> 0.3 | 1.23457e+06
RESET extra_float_digits;
SELECT 0.1::float8 + 0.2, 1234567::real;
--> ?column? double precision | float4 real
--> 0.30000000000000004 | 1.234567e+06
