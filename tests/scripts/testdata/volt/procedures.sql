-- @weir only from here
CREATE TABLE item (id INTEGER NOT NULL PRIMARY KEY, name VARCHAR(8), seen TIMESTAMP, tag VARBINARY(4));
CREATE STREAM bid PARTITION ON COLUMN item (item INTEGER NOT NULL, price FLOAT);
CREATE VIEW top (item, bids, high) AS SELECT item, COUNT(*), MAX(price) FROM bid GROUP BY item;
-- The default procedures. An integer is microseconds for a time, and text is hex for bytes.
CALL ITEM.Insert(1, 'clock', 1700000000000001, 'CAFE');
CALL item.upsert(2, 007, '2024-01-01', '\x01');
CALL public.item.upsert(2, 008, 1 + 1, 1234);
CALL item.insert(3, NULL, NULL, NULL);
CALL item.update(4, 'lamp', NULL, NULL, 3);
CALL item.select(4);
--> id integer | name character varying(8) | seen timestamp without time zone | tag bytea
--> 4 | lamp | NULL | NULL
CALL item.delete(4);
CALL bid.insert(1, 5);
SELECT * FROM item ORDER BY id;
--> id integer | name character varying(8) | seen timestamp without time zone | tag bytea
--> 1 | clock | 2023-11-14 22:13:20.000001 | \xcafe
--> 2 | 008 | 1970-01-01 00:00:00.000002 | \x1234
CREATE PROCEDURE Place PARTITION ON TABLE bid COLUMN item PARAMETER 0 AS BEGIN
  INSERT INTO bid VALUES (?,?);
  UPDATE item SET name = CASE WHEN id=? THEN CASE WHEN true THEN 'sold;' END ELSE name END;
  SELECT bids, high, '?' AS "end" FROM top WHERE item=? ORDER BY 1 LIMIT?;
END;
CALL place(1, 9.5, 1, 1, 5);
--> bids bigint | high double precision | end text
--> 2 | 9.5 | ?
CREATE PROCEDURE rename DIRECTED AS UPDATE item SET name = ?||'!' WHERE id>0-? AND id<?+1;
CALL rename('x', -1, 2);
SELECT id, name FROM item ORDER BY id;
--> id integer | name character varying(8)
--> 1 | sold;
--> 2 | x!
PARTITION PROCEDURE rename ON TABLE item COLUMN id PARAMETER 1;
-- The result is that of the last statement that has one.
CREATE PROCEDURE settle AS BEGIN SELECT 1; SELECT * FROM top ORDER BY 1; DELETE FROM top; TRUNCATE TABLE item END;
BEGIN;
CALL settle();
--> item integer | bids bigint | high double precision
--> 1 | 2 | 9.5
SELECT (SELECT count(*) FROM top), (SELECT count(*) FROM item);
--> count bigint | count bigint
--> 0 | 0
ROLLBACK;
CREATE PROCEDURE hours AS BEGIN SELECT TIME_WINDOW(HOUR, 1, seen, END), TO_TIMESTAMP(SECOND, ?) FROM item WHERE seen > DATEADD(DAY, ?, ?); END;
CALL hours(60, -1, 1700000000000000);
--> time_window timestamp without time zone | to_timestamp timestamp without time zone
--> 2023-11-14 23:00:00 | 1970-01-01 00:01:00
CREATE PROCEDURE some_ AS SELECT id FROM item WHERE id IN ? AND name NOT IN ?;
CALL some_('{1,2}', ARRAY['x!']);
--> id integer
--> 1
DROP PROCEDURE some_;
-- A call is atomic.
CREATE PROCEDURE both_ AS BEGIN INSERT INTO bid VALUES (?, 1); INSERT INTO item (id) VALUES (?); END;
CALL both_(7, 1);
--> ERROR 23505
SELECT count(*) FROM top WHERE item = 7;
--> count bigint
--> 0
BEGIN READ ONLY;
CALL both_(7, 7);
--> ERROR 25006
ROLLBACK;
SELECT proname, pronargs, pg_get_function_arguments(oid) FROM pg_proc WHERE prokind = 'p' ORDER BY 1;
--> proname name | pronargs smallint | pg_get_function_arguments text
--> both_ | 2 | IN integer, IN integer
--> hours | 3 | IN bigint, IN bigint, IN timestamp with time zone
--> place | 5 | IN integer, IN double precision, IN integer, IN integer, IN bigint
--> rename | 3 | IN text, IN integer, IN integer
--> settle | 0 | 
-- @wording on
CALL place(1);
--> ERROR 42883: procedure place takes 5 arguments, not 1 (at 6)
--> DETAIL: It is place(integer, double precision, integer, integer, bigint).
CALL place('x', 1, 1, 1, 1);
--> ERROR 22P02: invalid input syntax for type integer: "x" (at 12)
CALL place(1.5, 1, 1, 1, 1);
--> ERROR 22P02: invalid input syntax for type integer: "1.5" (at 12)
CALL place(now(), 1, 1, 1, 1);
--> ERROR 42804: argument 1 must be type integer, not type timestamp with time zone (at 12)
--> HINT: You will need to rewrite or cast the expression.
CALL place($1, 1, 1, 1, 1);
--> ERROR 42P02: there is no parameter $1 (at 12)
CALL place((SELECT 1), 1, 1, 1, 1);
--> ERROR 0A000: cannot use subquery in CALL argument (at 12)
CALL item.insert(9, 'far too long', NULL, NULL);
--> ERROR 22001: value too long for type character varying(8)
--> CONTEXT: procedure item.insert, statement 1
CALL item.insert(9, 'a', NULL, 'not hex');
--> ERROR 22023: invalid hexadecimal digit: "n" (at 32)
CALL bid.delete(1);
--> ERROR 42883: procedure bid.delete does not exist (at 6)
--> HINT: The stream "bid" has no primary key, so its only default procedure is insert.
CALL top.insert(1, 1, 1);
--> ERROR 42883: procedure top.insert does not exist (at 6)
--> HINT: Only tables and streams have default procedures.
CREATE PROCEDURE place AS SELECT 1;
--> ERROR 42723: procedure "place" already exists
CREATE PROCEDURE p AS BEGIN SELECT ?, ?; SELECT ?, ?, absent FROM item; END;
--> ERROR 42703: column "absent" does not exist (at 55)
CREATE PROCEDURE p AS SELECT ? + ? FROM FROM;
--> ERROR 42601: syntax error at or near "FROM" (at 41)
CREATE PROCEDURE p AS SELECT $1;
--> ERROR 42601: a parameter of a procedure is written as ? (at 30)
CREATE PROCEDURE p AS BEGIN END;
--> ERROR 42601: syntax error at or near "END" (at 29)
CREATE PROCEDURE p AS BEGIN COMMIT; END;
--> ERROR 0A000: COMMIT in a procedure is not supported (at 29)
CREATE PROCEDURE p AS CALL place(1, 1, 1, 1, 1);
--> ERROR 0A000: CALL in a procedure is not supported (at 23)
CREATE PROCEDURE p PARTITION ON TABLE item COLUMN absent AS SELECT ?;
--> ERROR 42703: column "absent" of relation "item" does not exist (at 51)
CREATE PROCEDURE p PARTITION ON TABLE item COLUMN id PARAMETER 1 AS SELECT ?;
--> ERROR 42P02: procedure "p" has no parameter 1 to partition on (at 30)
--> HINT: PARAMETER counts from 0.
CREATE PROCEDURE p ALLOW absent AS SELECT 1;
--> ERROR 42704: role "absent" does not exist
PARTITION PROCEDURE absent ON TABLE item COLUMN id;
--> ERROR 42883: procedure absent does not exist
-- A procedure holds on to what it uses, and follows a new name.
ALTER STREAM bid ADD note VARCHAR(9);
CREATE PROCEDURE noted AS INSERT INTO bid (item, note) VALUES (?, ?);
ALTER STREAM bid DROP note;
--> ERROR 2BP01: ALTER STREAM would break procedure noted
--> DETAIL: It would fail with: column "note" of relation "bid" does not exist.
--> HINT: Drop the procedure first, and create it again afterwards.
ALTER STREAM bid RENAME note TO remark;
--> ERROR 2BP01: ALTER STREAM would break procedure noted
--> DETAIL: It would fail with: column "note" of relation "bid" does not exist.
--> HINT: Drop the procedure first, and create it again afterwards.
DROP TABLE item;
--> ERROR 2BP01: cannot drop table item because other objects depend on it
--> DETAIL: procedure place depends on table item\nprocedure rename depends on table item\nprocedure settle depends on table item\nprocedure hours depends on table item\nprocedure both_ depends on table item
--> HINT: Use DROP ... CASCADE to drop the dependent objects too.
-- @wording off
ALTER STREAM bid RENAME TO offer;
-- @crash
CALL noted(8, 'a');
SELECT bids FROM top WHERE item = 8;
--> bids bigint
--> 1
CREATE OR REPLACE PROCEDURE noted AS SELECT * FROM item WHERE id = ?;
ALTER TABLE item ADD COLUMN extra int DEFAULT 3;
CALL noted(2);
--> id integer | name character varying(8) | seen timestamp without time zone | tag bytea | extra integer
--> 2 | x! | 1970-01-01 00:00:00.000002 | \x1234 | 3
DROP PROCEDURE noted, hours;
CALL noted(2);
--> ERROR 42883
DROP TABLE item CASCADE;
SELECT count(*) FROM pg_proc WHERE prokind = 'p';
--> count bigint
--> 0
CREATE SCHEMA shop;
CREATE PROCEDURE shop.one AS SELECT 1;
CALL one();
--> ERROR 42883
CALL shop.one();
--> ?column? integer
--> 1
DROP SCHEMA shop;
--> ERROR 2BP01
DROP SCHEMA shop CASCADE;
