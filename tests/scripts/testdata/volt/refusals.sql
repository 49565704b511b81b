-- @weir only from here
-- @wording on
CREATE STREAM s (a INTEGER, b INTEGER);
CREATE TABLE t (a INTEGER PRIMARY KEY, b INTEGER);
LOAD CLASSES procs.jar;
--> ERROR 0A000: Java (LOAD CLASSES) is not supported (at 1)
--> HINT: Write the procedure in SQL, with CREATE PROCEDURE name AS .., or move its logic into the client.
REMOVE CLASSES shop.*;
--> ERROR 0A000: Java (REMOVE CLASSES) is not supported (at 1)
--> HINT: Write the procedure in SQL, with CREATE PROCEDURE name AS .., or move its logic into the client.
CREATE PROCEDURE FROM CLASS shop.procs.Place;
--> ERROR 0A000: Java (CREATE PROCEDURE FROM CLASS shop.procs.Place) is not supported (at 18)
--> HINT: Write the procedure in SQL, with CREATE PROCEDURE name AS .., or move its logic into the client.
CREATE PROCEDURE ALLOW clerk PARTITION ON TABLE t COLUMN a FROM CLASS shop.Place;
--> ERROR 0A000: Java (CREATE PROCEDURE FROM CLASS shop.Place) is not supported (at 60)
--> HINT: Write the procedure in SQL, with CREATE PROCEDURE name AS .., or move its logic into the client.
CREATE COMPOUND PROCEDURE FROM CLASS shop.Flow;
--> ERROR 0A000: Java (CREATE PROCEDURE FROM CLASS shop.Flow) is not supported (at 27)
--> HINT: Write the procedure in SQL, with CREATE PROCEDURE name AS .., or move its logic into the client.
CREATE FUNCTION half FROM METHOD shop.Math.half;
--> ERROR 0A000: Java (CREATE FUNCTION half FROM METHOD) is not supported (at 8)
--> HINT: Write the procedure in SQL, with CREATE PROCEDURE name AS .., or move its logic into the client.
CREATE AGGREGATE FUNCTION median FROM CLASS shop.Median;
--> ERROR 0A000: Java (CREATE AGGREGATE FUNCTION median FROM CLASS) is not supported (at 8)
--> HINT: Write the procedure in SQL, with CREATE PROCEDURE name AS .., or move its logic into the client.
CREATE TASK nightly ON SCHEDULE EVERY 1 DAYS PROCEDURE tidy ON ERROR LOG RUN ON PARTITIONS;
--> ERROR 0A000: CREATE TASK nightly is not supported (at 8)
--> HINT: Run CALL from a scheduler such as cron. USING TTL and sliding windows need no task.
ALTER TASK nightly DISABLE;
--> ERROR 0A000: ALTER TASK is not supported (at 7)
DROP TASK nightly;
--> ERROR 0A000: DROP TASK is not supported (at 6)
CREATE ROLE clerk WITH SQLREAD, DEFAULTPROC;
--> ERROR 0A000: a role with Volt's permissions is not supported (at 24)
--> HINT: Create the role without WITH, and GRANT what it needs.
CREATE ROLE clerk WITH ADMIN;
--> ERROR 0A000: a role with Volt's permissions is not supported (at 24)
--> HINT: Create the role without WITH, and GRANT what it needs.
CREATE TABLE g (area GEOGRAPHY);
--> ERROR 0A000: type GEOGRAPHY is not supported (at 22)
CREATE TABLE g (place GEOGRAPHY_POINT);
--> ERROR 0A000: type GEOGRAPHY_POINT is not supported (at 23)
--> HINT: Use two float columns.
CREATE TABLE g (a INTEGER, LIMIT PARTITION ROWS 10 EXECUTE (DELETE FROM g));
--> ERROR 0A000: Volt's LIMIT PARTITION ROWS is not supported (at 28)
--> HINT: Bound the table by age, with USING TTL.
CREATE TABLE g (a INTEGER, CONSTRAINT few LIMIT PARTITION ROWS 10);
--> ERROR 0A000: Volt's LIMIT PARTITION ROWS is not supported (at 43)
--> HINT: Bound the table by age, with USING TTL.
CREATE PROCEDURE nibble AS DELETE FROM t WHERE a < ? ORDER BY a LIMIT 100;
--> ERROR 0A000: Volt's DELETE with ORDER BY or LIMIT is not supported (at 54)
--> HINT: Write DELETE .. WHERE key IN (SELECT key .. ORDER BY .. LIMIT ..).
ALTER TABLE t ADD LIMIT PARTITION ROWS 10;
--> ERROR 0A000: Volt's LIMIT PARTITION ROWS is not supported (at 15)
--> HINT: Bound the table by age, with USING TTL.
ALTER STREAM s ADD COLUMN c INTEGER BEFORE b;
--> ERROR 0A000: ADD COLUMN .. BEFORE is not supported (at 37)
--> HINT: A new column comes last. Leave out BEFORE, and name the columns in INSERT.
CREATE STREAM k PARTITION ON COLUMN a EXPORT TO TOPIC news WITH KEY (b) (a INTEGER, b INTEGER);
--> ERROR 0A000: a topic's KEY other than the partition column is not supported (at 70)
CREATE STREAM k EXPORT TO TOPIC news WITH VALUE (b) (a INTEGER, b INTEGER);
--> ERROR 0A000: a topic's VALUE other than all columns in order is not supported (at 50)
--> HINT: Export some columns with CREATE STREAM .. EXPORT TO TARGET .. AS SELECT.
CREATE TABLE k MIGRATE TO TOPIC news WITH KEY (a) (a INTEGER);
--> ERROR 0A000: WITH KEY or VALUE for the topic of a table or a view is not supported (at 38)
CREATE INDEX i ON t (ABS(a));
--> ERROR 0A000: an index on an expression is not supported (at 22)
CREATE INDEX i ON t (a) WHERE b > 0;
--> ERROR 0A000: a partial index is not supported (at 31)
SELECT FIELD('{}', 'a');
--> ERROR 0A000: Volt's function FIELD is not supported (at 8)
--> HINT: Use PostgreSQL's form, such as CAST(a AS json) ->> 'key', EXTRACT(YEAR FROM a) or a & b.
DR TABLE t;
--> ERROR 0A000: Volt's DR TABLE is not supported (at 1)
EXEC t.insert 1 2;
--> ERROR 0A000: EXEC as a statement is not supported (at 1)
--> HINT: Write CALL name(arguments). `weir sql` reads exec in scripts.
CREATE PROCEDURE p(a int) LANGUAGE sql BEGIN ATOMIC SELECT 1; END;
--> ERROR 0A000: CREATE PROCEDURE with a list of parameters is not supported (at 19)
--> HINT: Write CREATE PROCEDURE name AS statement, with a ? for each parameter.
EXPORT TABLE t;
--> ERROR 55000: cannot make table "t" a stream, because it has a key, an index, a TTL or a target
CREATE TABLE filled AS SELECT 1 AS a;
--> SELECT 1
EXPORT TABLE filled;
--> ERROR 55000: cannot make table "filled" a stream, because it has rows
