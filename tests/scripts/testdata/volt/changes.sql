-- @weir only from here
-- A table exports its changes through a stream. Views on that stream show what it carries.
CREATE TABLE stock EXPORT TO TARGET out ON INSERT, DELETE, UPDATE (id INTEGER PRIMARY KEY, n INTEGER, spare INTEGER);
CREATE TABLE added EXPORT TO TOPIC out (id INTEGER PRIMARY KEY, n INTEGER);
CREATE TABLE former EXPORT TO TARGET out ON UPDATE_OLD (id INTEGER PRIMARY KEY, n INTEGER);
CREATE TABLE latter EXPORT TO TARGET out ON UPDATE_NEW, DELETE (id INTEGER PRIMARY KEY, n INTEGER);
CREATE VIEW seen AS SELECT source, weir_op, n, count(*) FROM (
  SELECT 'stock' AS source, weir_op, n FROM stock__changes UNION ALL SELECT 'added', weir_op, n FROM added__changes
  UNION ALL SELECT 'former', weir_op, n FROM former__changes UNION ALL SELECT 'latter', weir_op, n FROM latter__changes) s GROUP BY 1, 2, 3;
CREATE PROCEDURE put AS BEGIN
  UPSERT INTO stock VALUES (1, ?); UPSERT INTO added SELECT id, n FROM stock; UPSERT INTO former TABLE added; UPSERT INTO latter TABLE added;
END;
CALL put(10);
CALL put(20);
CREATE PROCEDURE empty AS BEGIN DELETE FROM stock; DELETE FROM added; DELETE FROM former; DELETE FROM latter; END;
CALL empty();
SELECT * FROM seen ORDER BY 1, 2;
--> source text | weir_op text | n integer | count bigint
--> added | insert | 10 | 1
--> former | update_old | 10 | 1
--> latter | delete | 20 | 1
--> latter | update_new | 20 | 1
--> stock | delete | 20 | 1
--> stock | insert | 10 | 1
--> stock | update_new | 20 | 1
--> stock | update_old | 10 | 1
-- The stream follows its table, even for rows that the transaction wrote before.
BEGIN;
INSERT INTO stock VALUES (2, 30);
--> INSERT 0 1
ALTER TABLE stock ADD COLUMN place VARCHAR(9) DEFAULT 'attic', DROP COLUMN spare;
ALTER TABLE stock RENAME TO store;
PARTITION TABLE store ON COLUMN id;
COMMIT;
-- @crash
SELECT * FROM seen WHERE n = 30;
--> source text | weir_op text | n integer | count bigint
--> stock | insert | 30 | 1
CREATE VIEW places AS SELECT weir_op, place, count(*) FROM store__changes GROUP BY 1, 2;
UPDATE store SET place = 'cellar';
--> UPDATE 1
TRUNCATE store;
SELECT * FROM places ORDER BY 1;
--> weir_op text | place character varying(9) | count bigint
--> delete | cellar | 1
--> update_new | cellar | 1
--> update_old | attic | 1
ALTER TABLE store DROP COLUMN place;
--> ERROR 2BP01
ALTER TABLE store ADD COLUMN weir_op int;
--> ERROR 42701
SELECT name, target, partition_column FROM weir_streams ORDER BY 1;
--> name name | target text | partition_column name
--> added__changes | out | NULL
--> former__changes | out | NULL
--> latter__changes | out | NULL
--> store__changes | out | id
DROP VIEW seen, places;
DROP PROCEDURE put, empty;
DROP TABLE store, added, former, latter;
SELECT count(*) FROM weir_streams;
--> count bigint
--> 0
CREATE TABLE bad EXPORT TO TARGET out ON UPDATE, UPDATE_OLD (id INTEGER);
--> ERROR 42601
CREATE TABLE bad EXPORT TO TARGET out ON UPDATE_OLD, UPDATE_NEW (id INTEGER);
--> ERROR 42601
