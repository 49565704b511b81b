-- Keys and indexes give what a full scan would, also after the columns change.
CREATE TABLE reading (site text, day integer, level numeric, note text, PRIMARY KEY (site, day));
INSERT INTO reading SELECT site, day, nullif(day * 1.5, 0), site || day FROM unnest('{a,ab,b}'::text[]) site, generate_series(-2, 2) day;
--> INSERT 0 15
CREATE INDEX ON reading (level DESC);
SELECT note FROM reading WHERE site = 'a' AND day = -1;
--> note text
--> a-1
SELECT note FROM reading WHERE site IN ('b', 'a', 'z') AND day > 1 ORDER BY note;
--> note text
--> a2
--> b2
SELECT note FROM reading WHERE site = 'ab' AND day >= -1 AND day < 1 ORDER BY day;
--> note text
--> ab-1
--> ab0
SELECT note FROM reading WHERE site = 'a' AND day > 1 AND day < 1;
--> note text
SELECT note FROM reading WHERE site = 'a' AND day = 3000000000;
--> note text
SELECT note FROM reading WHERE level > 1.50 ORDER BY note;
--> note text
--> a2
--> ab2
--> b2
SELECT note FROM reading WHERE level = -3.000 ORDER BY note;
--> note text
--> a-2
--> ab-2
--> b-2

ALTER TABLE reading DROP COLUMN note;
ALTER TABLE reading ADD COLUMN unit text DEFAULT 'm';
ALTER TABLE reading ADD COLUMN checked boolean;
INSERT INTO reading VALUES ('a', 3, 3, 'ft', true);
--> INSERT 0 1
UPDATE reading SET checked = false WHERE site = 'b' AND level = 3;
--> UPDATE 1
SELECT * FROM reading WHERE level = 3 ORDER BY site, day;
--> site text | day integer | level numeric | unit text | checked boolean
--> a | 2 | 3.0 | m | NULL
--> a | 3 | 3 | ft | t
--> ab | 2 | 3.0 | m | NULL
--> b | 2 | 3.0 | m | f
-- @crash
SELECT unit, checked, count(*) FROM reading GROUP BY 1, 2 ORDER BY 1, 2;
--> unit text | checked boolean | count bigint
--> ft | t | 1
--> m | f | 1
--> m | NULL | 14

-- Each snapshot reads its own version, whatever others have scanned since.
-- @session reader
BEGIN ISOLATION LEVEL REPEATABLE READ;
SELECT sum(day) FROM reading;
--> sum bigint
--> 3
-- @session writer
UPDATE reading SET day = day + 100;
--> UPDATE 16
SELECT sum(day) FROM reading;
--> sum bigint
--> 1603
BEGIN;
DELETE FROM reading WHERE site = 'a';
--> DELETE 6
SELECT sum(day) FROM reading;
--> sum bigint
--> 1000
-- @session reader
SELECT sum(day) FROM reading;
--> sum bigint
--> 3
COMMIT;
SELECT sum(day) FROM reading;
--> sum bigint
--> 1603
-- @session writer
ROLLBACK;
SELECT sum(day) FROM reading;
--> sum bigint
--> 1603
