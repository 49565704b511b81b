SELECT 2.5::int, 3.5::float8::int, 2.5::float8::int, -2.5::int2, '12'::text::int8, 1e10::float4, 0.1::float4::numeric, 0.1::float4::float8, 7::bool, true::int;
--> int4 integer | int4 integer | int4 integer | ?column? smallint | int8 bigint | float4 real | numeric numeric | float8 double precision | bool boolean | int4 integer
--> 3 | 4 | 2 | -3 | 12 | 1e+10 | 0.1 | 0.10000000149011612 | t | 1
SELECT 32768::int2;
--> ERROR 22003
SELECT 'NaN'::numeric::int;
--> ERROR 0A000
SELECT 1e300::float4;
--> ERROR 22003
SELECT 1::int8::bool;
--> ERROR 42846
SELECT 12.345::numeric(4, 2), 1234::numeric(3, -1), 'abcdef'::varchar(3), 'a'::char(3), 'a  '::char(3)::text || '|', 12345::varchar(2), true::text, true::char(2);
--> numeric numeric(4,2) | numeric numeric(3,-1) | varchar character varying(3) | bpchar character(3) | ?column? text | varchar character varying(2) | text text | bpchar character(2)
--> 12.35 | 1230 | abc | a   | a| | 12 | true | tr
SELECT 123.45::numeric(4, 2);
--> ERROR 22003
SELECT '2024-02-29 13:45:30.567'::timestamp::timestamp(1), '13:45:30.5'::time::time(0), '1 day 02:03:04'::interval::interval hour, INTERVAL '1' DAY;
--> timestamp timestamp(1) without time zone | time time(0) without time zone | interval interval hour | interval interval day
--> 2024-02-29 13:45:30.6 | 13:45:31 | 1 day 02:00:00 | 1 day
SELECT '{1.5,NULL}'::numeric[]::int[], ARRAY['abc']::varchar(2)[], ARRAY[1, 2]::text, '{1,2}'::text::int[], ARRAY[1.26]::numeric(2, 1)[];
--> int4 integer[] | array character varying(2)[] | array text | int4 integer[] | array numeric(2,1)[]
--> {2,NULL} | {ab} | {1,2} | {1,2} | {1.3}
SELECT '1.50'::jsonb::numeric, 'true'::jsonb::bool, 'null'::jsonb::int, '{"b":1, "a":2}'::json::jsonb, 1::int2::bytea, '\xff'::bytea::int;
--> numeric numeric | bool boolean | int4 integer | jsonb jsonb | bytea bytea | int4 integer
--> 1.50 | t | NULL | {"a": 2, "b": 1} | \x0001 | 255
SELECT '"1"'::jsonb::int;
--> ERROR 22023
SELECT date('2024-02-29 13:00'::timestamp), int4(2.6), text(5), float8('1.5');
--> date date | int4 integer | text text | float8 double precision
--> 2024-02-29 | 3 | 5 | 1.5
CREATE TABLE t (s varchar(3), n numeric(3, 1), i int, d date);
INSERT INTO t VALUES ('ab     '::text, 1.26::float8, 2.5, '2024-02-29 13:00'::timestamp), (12, 1, 1::int8, NULL);
--> INSERT 0 2
SELECT * FROM t;
--> s character varying(3) | n numeric(3,1) | i integer | d date
--> 12 | 1.0 | 1 | NULL
--> ab  | 1.3 | 3 | 2024-02-29
INSERT INTO t (s) VALUES ('abcd'::text);
--> ERROR 22001
INSERT INTO t (i) VALUES ('1'::text);
--> ERROR 42804
SET timezone = 'Asia/Kathmandu';
SELECT d::timestamptz, (d::timestamptz AT TIME ZONE 'UTC')::date, d = '2024-02-28 18:15+00'::timestamptz FROM t WHERE i = 3;
--> d timestamp with time zone | timezone date | ?column? boolean
--> 2024-02-29 00:00:00+05:45 | 2024-02-28 | t
