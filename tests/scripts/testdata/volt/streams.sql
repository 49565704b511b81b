-- @weir only from here
CREATE STREAM a PARTITION ON COLUMN id EXPORT TO TARGET out (id INTEGER NOT NULL, n BIGINT DEFAULT '0', note VARCHAR(4 BYTES),);
CREATE STREAM b EXPORT TO TARGET OUT PARTITION ON COLUMN id (id INTEGER NOT NULL);
CREATE STREAM c PARTITION ON COLUMN id EXPORT TO TOPIC news WITH KEY (id) VALUE (id, n) (id INTEGER NOT NULL, n FLOAT);
CREATE STREAM d EXPORT TO TOPIC news WITH KEY (n) (id INTEGER, n FLOAT);
CREATE STREAM e (id INTEGER);
PARTITION TABLE e ON COLUMN id;
ALTER STREAM b ALTER EXPORT TO TARGET other;
CREATE TABLE old (id INTEGER NOT NULL, kind TINYINT);
PARTITION TABLE old ON COLUMN id;
EXPORT TABLE old TO STREAM archive;
CREATE TABLE older (id INTEGER);
EXPORT TABLE older;
SELECT name, target, partition_column FROM weir_streams ORDER BY 1;
--> name name | target text | partition_column name
--> a | out | id
--> b | other | id
--> c | news | id
--> d | news | n
--> e | NULL | id
--> old | archive | id
--> older | default | NULL
INSERT INTO old VALUES (1, 1);
--> INSERT 0 1
INSERT INTO old VALUES (1, 128);
--> ERROR 23514
SELECT * FROM old;
--> ERROR 42809
UPSERT INTO a VALUES (1);
--> ERROR 42P10
-- A view needs neither COUNT(*), GROUP BY nor the partition column.
CREATE VIEW totals (id, entries, total, low, high) AS SELECT id, COUNT(*), SUM(n * 2), MIN(n), MAX(n) FROM a WHERE n >= 0 GROUP BY id;
CREATE VIEW overall AS SELECT SUM(n) total, AVG(n) mean FROM a;
CREATE INDEX totals_by_high ON totals (high);
INSERT INTO a (id) VALUES (1);
--> INSERT 0 1
INSERT INTO a SELECT 2, 5, 'éé';
--> INSERT 0 1
INSERT INTO a VALUES (2, 7, 'ééé');
--> ERROR 23514
UPDATE totals SET entries = 10 WHERE id = 1;
--> UPDATE 1
DELETE FROM totals WHERE id = 2;
--> DELETE 1
INSERT INTO a VALUES (2, 1, NULL);
--> INSERT 0 1
SELECT * FROM totals ORDER BY id;
--> id integer | entries bigint | total numeric | low bigint | high bigint
--> 1 | 10 | 0 | 0 | 0
--> 2 | 1 | 2 | 1 | 1
SELECT * FROM overall;
--> total numeric | mean numeric
--> 6 | 2.0000000000000000
CREATE STREAM ticks (at TIMESTAMP NOT NULL);
CREATE VIEW bars MIGRATE TO TARGET out (minute, n) AS SELECT TRUNCATE(MINUTE, at), COUNT(*) FROM ticks GROUP BY TRUNCATE(MINUTE, at)
  USING TTL 5 MINUTES ON COLUMN minute BATCH_SIZE 10;
INSERT INTO ticks VALUES (NOW), ('2001-01-01');
--> INSERT 0 2
SELECT n FROM bars;
--> n bigint
--> 1
-- ALTER
ALTER STREAM a ADD COLUMN code TINYINT DEFAULT 1 NOT NULL;
ALTER STREAM a ADD spare INTEGER;
ALTER STREAM a DROP spare;
ALTER STREAM a ALTER note VARCHAR(6 BYTES) DEFAULT 'ééé' NOT NULL;
ALTER STREAM a ALTER COLUMN code SMALLINT;
INSERT INTO a (id, code) VALUES (3, 1000), (3, NULL);
--> INSERT 0 2
INSERT INTO a (id, note) VALUES (3, NULL);
--> ERROR 23502
INSERT INTO a (id, note) VALUES (3, 'éééé');
--> ERROR 23514
ALTER STREAM a ALTER COLUMN note SET NULL;
ALTER STREAM a ALTER code SET DEFAULT 4;
ALTER STREAM a ALTER code SET NOT NULL;
INSERT INTO a (id, note) VALUES (3, NULL);
--> INSERT 0 1
-- DROP
DROP VIEW overall IF EXISTS;
DROP VIEW overall IF EXISTS;
DROP INDEX totals_by_high IF EXISTS;
DROP STREAM a IF EXISTS;
--> ERROR 2BP01
DROP STREAM a IF EXISTS CASCADE;
DROP STREAM a IF EXISTS;
DROP TABLE absent IF EXISTS CASCADE;
DROP PROCEDURE absent IF EXISTS;
DROP FUNCTION absent IF EXISTS;
DROP TASK absent IF EXISTS;
DROP ROLE absent IF EXISTS;
