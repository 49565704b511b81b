SELECT coalesce(1, 'a'::text);
--> ERROR 42804
SELECT concat('a', 'b'), json_build_array('a', NULL), format('%s', 'x'), 'a' IS NULL, ROW('a', 1), num_nulls('a');
--> concat text | json_build_array json | format text | ?column? boolean | row record | num_nulls integer
--> ab | ["a", null] | x | f | (a,1) | 0
SELECT ARRAY[ROW(1,2)] = ARRAY[ROW(1,2)], ROW(1,2) IN (ROW(1,2), ROW(3,4)), (1,2) BETWEEN (1,1) AND (1,3);
--> ?column? boolean | ?column? boolean | ?column? boolean
--> t | t | t
SELECT (SELECT 1) BETWEEN 0 AND 2, nullif((SELECT 1), 1), CASE (SELECT 2) WHEN 2 THEN 'x' END;
--> ?column? boolean | nullif integer | case text
--> t | NULL | x
SELECT sum(g) BETWEEN 1 AND 10, nullif(count(*), 0), CASE max(g) WHEN 3 THEN min(g) END FROM generate_series(1,3) g;
--> ?column? boolean | nullif bigint | case integer
--> t | 3 | 1
SELECT g % 2 BETWEEN 0 AND 0, count(*) FROM generate_series(1,3) g GROUP BY g % 2 ORDER BY 1;
--> ?column? boolean | count bigint
--> f | 2
--> t | 1
SELECT nullif(g % 2, 0), count(*) FROM generate_series(1,3) g GROUP BY 1 ORDER BY 1;
--> nullif integer | count bigint
--> 1 | 2
--> NULL | 1
SELECT nullif(g + 1, (SELECT g * 2)), (g+1) IN (g, (SELECT g+1)) FROM generate_series(1,3) g;
--> nullif integer | ?column? boolean
--> 3 | t
--> 4 | t
--> NULL | t
SELECT nullif(generate_series(1,3), 2);
--> nullif integer
--> 1
--> 3
--> NULL
SELECT nullif(row_number() OVER (), 2) FROM generate_series(1,3) g;
--> nullif bigint
--> 1
--> 3
--> NULL
SELECT 'a'::varchar(3) || 'b', coalesce('a'::varchar(3), 'b'::varchar(3)), CASE WHEN true THEN 1.0::numeric(3,1) ELSE 2::numeric(3,1) END, (ARRAY['a'::varchar(2)])[1], nullif(1.0::numeric(3,1), 2), greatest('a'::char(2), 'b'::char(2));
--> ?column? text | coalesce character varying(3) | case numeric(3,1) | array character varying(2) | nullif numeric(3,1) | greatest character(2)
--> ab | a | 1.0 | a | 1.0 | b 
SELECT 'a'::char(3) = 'a', 'a '::varchar = 'a'::char(2), 'a'::char(3) IN ('a', 'b'), 'a'::char(3) LIKE 'a', 'a'::name = 'a'::text, 'r'::"char" IN ('r','v');
--> ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean
--> t | t | t | f | t | t
SELECT current_timestamp(3) IS NULL, current_user IS NULL, current_database() IS NULL, current_catalog IS NULL, localtime(2) IS NULL;
--> ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean
--> f | f | f | f | f
SELECT pg_catalog.lower('A'), 1 OPERATOR(pg_catalog.+) 2, 'a' COLLATE "C" < 'b', substring('abc', 2), substring('abc', '2'), trim(BOTH FROM ' a');
--> lower text | ?column? integer | ?column? boolean | substring text | substring text | btrim text
--> a | 3 | t | bc | NULL | a
SELECT DATE '2024-01-01' IN ('2024-01-01', TIMESTAMP '2024-01-02'), 1 IN (1.0, 2::float4), 1::int2 = ANY (ARRAY[1::int8]), NULL IN (1,2), NULL = NULL, NULL::int + NULL;
--> ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean | ?column? integer
--> t | t | t | NULL | NULL | NULL
SELECT round(avg(g), 2), sum(g)::float8 / count(*), to_char(sum(g), 'FM999'), extract(epoch FROM now() - now()) FROM generate_series(1,3) g;
--> round numeric | ?column? double precision | to_char text | extract numeric
--> 2.00 | 2 | 6 | 0.000000
SELECT * FROM unnest(ARRAY[1,2], ARRAY['a']) WITH ORDINALITY;
--> unnest integer | unnest text | ordinality bigint
--> 1 | a | 1
--> 2 | NULL | 2
SELECT (jsonb_each('{"a":1}')).key, (jsonb_each('{"a":1}')).*;
--> key text | key text | value jsonb
--> a | a | 1
SELECT '{"a":1}' ->> 'a';
--> ERROR 42725
SELECT '{"a":1}'::jsonb - 'a', '[1]'::jsonb -> 0, '{"a":1}'::jsonb || '{}', '{"a":1}'::jsonb = '{"a":1.0}';
--> ?column? jsonb | ?column? jsonb | ?column? jsonb | ?column? boolean
--> {} | 1 | {"a": 1} | t
SELECT now() AT LOCAL IS NULL, '1'::interval * 2, timestamp '2024-01-01' - '1 day'::interval, date_part('year', '2024-01-01'::date), date '2024-01-01' - 1;
--> ?column? boolean | ?column? interval | ?column? timestamp without time zone | date_part double precision | ?column? date
--> f | 00:00:02 | 2023-12-31 00:00:00 | 2024 | 2023-12-31
SELECT array_length(NULL, 1);
--> ERROR 42804
SELECT ARRAY[1] || NULL, NULL || ARRAY[1], ARRAY[1] @> NULL, array_append(NULL, 1), array_cat(NULL, NULL);
--> ?column? integer[] | ?column? integer[] | ?column? boolean | array_append integer[] | array_cat text[]
--> {1} | {1} | NULL | {1} | NULL
SELECT ARRAY[NULL], ARRAY[1]::text[];
--> array text[] | array text[]
--> {NULL} | {1}
SELECT '{a}'::text[] = ARRAY['a'::varchar];
--> ERROR 42883
SELECT timestamp(date '2024-01-01');
--> ERROR 42601
SELECT "timestamp"(date '2024-01-01'), bool(1), name('a'), "interval"('1 day');
--> timestamp timestamp without time zone | bool boolean | name name | interval interval
--> 2024-01-01 00:00:00 | t | a | 1 day
SELECT length(1);
--> ERROR 42883
SELECT 1::int8 << 2::int8;
--> ERROR 42883
SELECT substr('abc', 1::int8);
--> ERROR 42883
SELECT octet_length(pg_typeof(1)::text), pg_typeof(1) = 'integer'::regtype, pg_typeof(sum(1));
--> octet_length integer | ?column? boolean | pg_typeof regtype
--> 7 | t | bigint
SELECT json_agg(t), jsonb_agg(t) FROM (SELECT 1 AS a) t;
--> json_agg json | jsonb_agg jsonb
--> [{"a":1}] | [{"a": 1}]
