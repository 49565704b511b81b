-- An index on a view's keys or aggregates follows every commit. PostgreSQL has an ordinary view here, so it makes none.
CREATE STREAM trips (origin text, destination text, miles int);
CREATE MATERIALIZED VIEW routes AS SELECT origin, destination, sum(miles) AS miles, count(*) + 1 AS more FROM trips GROUP BY 1, 2;
INSERT INTO trips VALUES ('a', 'b', 5), ('a', 'c', 7), ('a long name of an airport', 'b', 1), (NULL, 'b', NULL);
--> INSERT 0 4
-- @weir only
CREATE INDEX ON routes (origin);
BEGIN;
-- @weir only
CREATE INDEX ON routes (miles);
INSERT INTO trips VALUES ('a', 'b', 4), ('z', 'b', 2);
--> INSERT 0 2
SELECT * FROM routes ORDER BY miles LIMIT 3;
--> origin text | destination text | miles bigint | more bigint
--> a long name of an airport | b | 1 | 2
--> z | b | 2 | 2
--> a | c | 7 | 2
SELECT * FROM routes WHERE origin IN ('a', 'z');
--> origin text | destination text | miles bigint | more bigint
--> a | b | 9 | 3
--> a | c | 7 | 2
--> z | b | 2 | 2
COMMIT;
-- @weir only
EXPLAIN SELECT destination FROM routes WHERE origin = 'a';
--> QUERY PLAN text
--> Index Scan using routes_origin_idx on routes
-->   Index Cond: origin = 'a'::text
-- @weir only
EXPLAIN SELECT origin FROM routes ORDER BY miles LIMIT 3;
--> QUERY PLAN text
--> Limit
-->   Count: '3'::bigint
-->   ->  Index Scan using routes_miles_idx on routes
INSERT INTO trips VALUES ('a long name of an airport', 'b', 7), ('a', 'd', 3);
--> INSERT 0 2
-- @crash
SELECT * FROM routes ORDER BY miles LIMIT 10;
--> origin text | destination text | miles bigint | more bigint
--> z | b | 2 | 2
--> a | d | 3 | 2
--> a | c | 7 | 2
--> a long name of an airport | b | 8 | 3
--> a | b | 9 | 3
--> NULL | b | NULL | 2
SELECT * FROM routes WHERE miles BETWEEN 7 AND 8;
--> origin text | destination text | miles bigint | more bigint
--> a long name of an airport | b | 8 | 3
--> a | c | 7 | 2
-- @postgres DELETE FROM trips WHERE origin = 'a' AND destination = 'c'
DELETE FROM routes WHERE origin = 'a' AND miles = 7;
--> DELETE 1
SELECT * FROM routes WHERE origin = 'a';
--> origin text | destination text | miles bigint | more bigint
--> a | b | 9 | 3
--> a | d | 3 | 2
-- @postgres CREATE OR REPLACE VIEW routes AS SELECT origin, destination, sum(miles) AS miles, count(*) + 2 AS more FROM trips GROUP BY 1, 2
CREATE OR REPLACE MATERIALIZED VIEW routes AS SELECT origin, destination, sum(miles) AS miles, count(*) + 2 AS more FROM trips GROUP BY 1, 2;
SELECT * FROM routes WHERE origin = 'a';
--> origin text | destination text | miles bigint | more bigint
--> a | b | 9 | 4
--> a | d | 3 | 3
-- @postgres TRUNCATE trips
TRUNCATE routes;
INSERT INTO trips VALUES ('a', 'e', 1);
--> INSERT 0 1
SELECT * FROM routes WHERE origin = 'a';
--> origin text | destination text | miles bigint | more bigint
--> a | e | 1 | 3
-- @weir only
CREATE INDEX ON routes (more);
--> ERROR 0A000
-- @weir only
CREATE UNIQUE INDEX ON routes (origin);
--> ERROR 0A000

CREATE TABLE t (k int, x int);
CREATE MATERIALIZED VIEW rows AS SELECT k, x FROM t;
-- @weir only
CREATE INDEX ON rows (x);
INSERT INTO t VALUES (1, 5), (1, 5), (2, 5), (3, 6);
--> INSERT 0 4
DELETE FROM t WHERE k = 2;
--> DELETE 1
SELECT * FROM rows WHERE x = 5;
--> k integer | x integer
--> 1 | 5
--> 1 | 5
