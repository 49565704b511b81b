-- An error over the aggregates of a view goes to the readers of the views on it too, and never to a writer.
CREATE STREAM s (k text, a int, b int, f float8);
CREATE MATERIALIZED VIEW ratio AS SELECT k, sum(a) / sum(b) AS r, sum(f) AS f, count(*) AS n FROM s GROUP BY k;
CREATE MATERIALIZED VIEW best AS SELECT k < 'm' AS early, max(r) AS r FROM ratio GROUP BY 1;
CREATE MATERIALIZED VIEW high AS SELECT k FROM ratio WHERE r > 2;
CREATE MATERIALIZED VIEW keyed AS SELECT r, count(*) FROM ratio GROUP BY r;
CREATE MATERIALIZED VIEW third AS SELECT sum(r) FROM best;
CREATE MATERIALIZED VIEW spared AS SELECT sum(n) AS n FROM ratio;
CREATE MATERIALIZED VIEW both_ways AS SELECT sum(r) FROM (SELECT r FROM ratio UNION ALL SELECT n FROM ratio) u;
CREATE MATERIALIZED VIEW floats AS SELECT max(f) FROM ratio;
CREATE MATERIALIZED VIEW shown AS SELECT k FROM s GROUP BY k HAVING sum(a) / sum(b) > 0;
CREATE MATERIALIZED VIEW counted AS SELECT count(*) FROM shown;
INSERT INTO s VALUES ('a', 6, 0, 1), ('z', 8, 2, 1);
--> INSERT 0 2
TABLE best;
--> ERROR 22012
SELECT * FROM best WHERE early = false;
--> early boolean | r bigint
--> f | 4
TABLE high;
--> ERROR 22012
TABLE keyed;
--> ERROR 22012
TABLE third;
--> ERROR 22012
TABLE spared;
--> n numeric
--> 2
TABLE both_ways;
--> ERROR 22012
TABLE floats;
--> max double precision
--> 1
TABLE counted;
--> ERROR 22012
-- A view can be made while its source fails.
CREATE MATERIALIZED VIEW later AS SELECT min(r) FROM ratio;
-- @crash
TABLE later;
--> ERROR 22012
TABLE third;
--> ERROR 22012
-- The views mend when their source does.
INSERT INTO s VALUES ('a', 0, 3, 1);
--> INSERT 0 1
TABLE best;
--> early boolean | r bigint
--> f | 4
--> t | 2
TABLE high;
--> k text
--> z
TABLE keyed;
--> r bigint | count bigint
--> 2 | 1
--> 4 | 1
TABLE third;
--> sum numeric
--> 6
TABLE both_ways;
--> sum numeric
--> 9
TABLE counted;
--> count bigint
--> 2
TABLE later;
--> min bigint
--> 2
-- So it is with an aggregate that is out of range.
INSERT INTO s VALUES ('q', 1, 1, 1e308), ('q', 2, 1, 1e308);
--> INSERT 0 2
TABLE floats;
--> ERROR 22003
TABLE spared;
--> n numeric
--> 5
-- @postgres WITH gone AS (DELETE FROM s WHERE k = 'q' AND a = 2) DELETE FROM s WHERE k = 'q' AND a = 1
DELETE FROM ratio WHERE k = 'q';
--> DELETE 1
TABLE floats;
--> max double precision
--> 2
