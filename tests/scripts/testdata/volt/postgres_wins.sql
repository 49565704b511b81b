-- What PostgreSQL accepts keeps its meaning, even where it looks like Volt's dialect.
CREATE TABLE t (now int, second text, migrating bool, upsert int, tinyint int, assumeunique int, truncate int, export int);
INSERT INTO t VALUES (7, '2024-03-01', true, 1, 2, 3, 4, 5);
--> INSERT 0 1
SELECT now, migrating, upsert, tinyint, assumeunique, truncate FROM t;
--> now integer | migrating boolean | upsert integer | tinyint integer | assumeunique integer | truncate integer
--> 7 | t | 1 | 2 | 3 | 4
SELECT (SELECT now) FROM t;
--> now integer
--> 7
SELECT to_timestamp(second, 'YYYY-MM-DD') = '2024-03-01' FROM t;
--> ?column? boolean
--> t
SELECT now FROM (SELECT 1 AS a) now;
--> now record
--> (1)
SELECT decode('4142', 'hex');
--> decode bytea
--> \x4142
SELECT count(*) FROM user;
--> count bigint
--> 1
SELECT interval '3' day, interval '90' minute;
--> interval interval day | interval interval minute
--> 3 days | 01:30:00
SELECT '{"a": 1}'::jsonb ? 'a';
--> ?column? boolean
--> t
SELECT 1.50::decimal;
--> numeric numeric
--> 1.50
INSERT INTO t (now) VALUES (1), (1);
--> INSERT 0 2
CREATE TABLE moments (at timestamp);
INSERT INTO moments VALUES (1700000000000000);
--> ERROR 42804
CREATE TABLE bad (a int DEFAULT second);
--> ERROR 0A000
ALTER TABLE t ALTER export TYPE bigint, ALTER upsert SET DEFAULT 1;
PREPARE p AS SELECT 1;
EXECUTE p;
--> ?column? integer
--> 1
CALL absent(1);
--> ERROR 42883
DROP PROCEDURE IF EXISTS absent;
-- The loose syntax that real scripts rely on is PostgreSQL's own.
CREATE TABLE Loose (Second int DEFAULT '0', value int, domain varchar(9));
CREATE INDEX rank ON LOOSE (value);
CREATE INDEX ttl ON loose (domain);
INSERT INTO loose (value, domain) VALUES (1, 'a'), (2, 'b'), (3, 'c');
--> INSERT 0 3
SELECT second, value * 2 value, CAST(value AS VARCHAR) label FROM loose l ORDER BY domain OFFSET 1 LIMIT 30;
--> second integer | value integer | label character varying
--> 0 | 4 | 2
--> 0 | 6 | 3
