CREATE TABLE stock (id integer PRIMARY KEY, name text DEFAULT 'unnamed', qty integer);
CREATE TABLE delivery (id integer, qty integer);
INSERT INTO stock VALUES (1, 'nut', 10), (2, 'bolt', 20), (3, 'gear', NULL);
--> INSERT 0 3
INSERT INTO delivery VALUES (1, 5), (1, 5), (2, 7), (9, 1);
--> INSERT 0 4

UPDATE stock SET qty = qty + 1 WHERE id = 1;
--> UPDATE 1
UPDATE stock SET qty = 0 WHERE id = 99;
--> UPDATE 0
UPDATE stock s SET id = qty, qty = s.id WHERE s.id = 2 RETURNING *, old.id, new.id;
--> id integer | name text | qty integer | id integer | id integer
--> 20 | bolt | 2 | 2 | 20
--> UPDATE 1
UPDATE stock SET (id, qty) = (qty, id), name = DEFAULT WHERE id = 20 RETURNING stock::text;
--> stock text
--> (2,unnamed,20)
--> UPDATE 1
UPDATE stock SET qty = (SELECT sum(qty) FROM stock) WHERE qty IS NULL RETURNING qty;
--> qty integer
--> 31
--> UPDATE 1

-- A row that the join finds twice changes once.
WITH changed AS (UPDATE stock s SET qty = s.qty + d.qty FROM delivery d WHERE d.id = s.id RETURNING s.*, d.qty AS added)
SELECT * FROM changed ORDER BY id;
--> id integer | name text | qty integer | added integer
--> 1 | nut | 16 | 5
--> 2 | unnamed | 27 | 7
UPDATE stock SET qty = 0 FROM delivery d LEFT JOIN delivery e ON false WHERE stock.id = d.id AND d.id = 2 RETURNING *;
--> id integer | name text | qty integer | id integer | qty integer | id integer | qty integer
--> 2 | unnamed | 0 | 2 | 7 | NULL | NULL
--> UPDATE 1

UPDATE stock SET (name, qty) = (SELECT count(*), sum(qty) FROM delivery WHERE delivery.id = stock.id);
--> UPDATE 3
UPDATE stock SET (name, qty) = (SELECT 'x', 1 WHERE false) WHERE id = 2;
--> UPDATE 1
SELECT * FROM stock ORDER BY id;
--> id integer | name text | qty integer
--> 1 | 2 | 10
--> 2 | NULL | NULL
--> 3 | 0 | NULL

-- Moved rows are not met again, through the key or through an index.
CREATE TABLE big (id integer PRIMARY KEY, n integer);
CREATE INDEX ON big (n);
INSERT INTO big SELECT i, i FROM generate_series(1, 5000) i;
--> INSERT 0 5000
UPDATE big SET id = id + 5000 WHERE id > 0;
--> UPDATE 5000
UPDATE big SET n = n + 1 WHERE n BETWEEN 1 AND 10000;
--> UPDATE 5000
UPDATE big SET n = n + 1 FROM generate_series(1, 3);
--> UPDATE 5000
SELECT count(*), min(id), max(id), min(n), max(n) FROM big;
--> count bigint | min integer | max integer | min integer | max integer
--> 5000 | 5001 | 10000 | 3 | 5002
DELETE FROM big USING generate_series(1, 3) WHERE id % 2 = 0;
--> DELETE 2500
SELECT * FROM big WHERE n < 8 ORDER BY n;
--> id integer | n integer
--> 5001 | 3
--> 5003 | 5
--> 5005 | 7

-- Equal rows of a table with no key are still separate rows.
UPDATE delivery SET qty = qty * 2 WHERE id = 1;
--> UPDATE 2
DELETE FROM delivery d USING stock s WHERE s.id = d.id AND s.id = 2 RETURNING d.*, s.id, old.qty, new.qty;
--> id integer | qty integer | id integer | qty integer | qty integer
--> 2 | 7 | 2 | 7 | NULL
--> DELETE 1
DELETE FROM delivery WHERE id NOT IN (SELECT id FROM stock);
--> DELETE 1
SELECT * FROM delivery;
--> id integer | qty integer
--> 1 | 10
--> 1 | 10

-- The members of WITH see the same rows, and run even if nothing reads them.
WITH moved AS (DELETE FROM delivery RETURNING *) INSERT INTO big SELECT id, sum(qty) FROM moved GROUP BY id;
--> INSERT 0 1
WITH gone AS (DELETE FROM stock WHERE id = 3), added AS (INSERT INTO stock VALUES (4) RETURNING id) SELECT count(*), max(id) FROM stock;
--> count bigint | max integer
--> 3 | 3
WITH first AS (UPDATE stock SET qty = 100 WHERE id = 1 RETURNING id) UPDATE stock SET qty = 200 WHERE id IN (SELECT id FROM first);
--> UPDATE 0
SELECT * FROM stock ORDER BY id;
--> id integer | name text | qty integer
--> 1 | 2 | 100
--> 2 | NULL | NULL
--> 4 | unnamed | NULL

BEGIN;
UPDATE stock SET qty = 1;
--> UPDATE 3
SAVEPOINT before;
DELETE FROM stock;
--> DELETE 3
SELECT count(*) FROM stock;
--> count bigint
--> 0
ROLLBACK TO before;
SELECT sum(qty) FROM stock;
--> sum bigint
--> 3
ROLLBACK;
SELECT sum(qty) FROM stock;
--> sum bigint
--> 100

-- @wording on
UPDATE stock SET colour = 1;
--> ERROR 42703: column "colour" of relation "stock" does not exist (at 18)
UPDATE stock SET qty = 1, qty = 2;
--> ERROR 42601: multiple assignments to same column "qty"
UPDATE stock SET qty = true;
--> ERROR 42804: column "qty" is of type integer but expression is of type boolean (at 24)
--> HINT: You will need to rewrite or cast the expression.
UPDATE stock SET qty = max(qty);
--> ERROR 42803: aggregate functions are not allowed in UPDATE (at 24)
UPDATE stock SET qty = generate_series(1, 2);
--> ERROR 0A000: set-returning functions are not allowed in UPDATE (at 24)
UPDATE stock SET qty = 1 RETURNING count(*);
--> ERROR 42803: aggregate functions are not allowed in RETURNING (at 36)
UPDATE stock SET (name, qty) = (SELECT 1);
--> ERROR 42601: number of columns does not match number of values (at 32)
UPDATE stock SET (name, qty) = (SELECT name, qty FROM stock);
--> ERROR 21000: more than one row returned by a subquery used as an expression
UPDATE stock s SET qty = stock.qty;
--> ERROR 42P01: invalid reference to FROM-clause entry for table "stock" (at 26)
--> HINT: Perhaps you meant to reference the table alias "s".
UPDATE stock SET qty = 1 FROM stock;
--> ERROR 42712: table name "stock" specified more than once
DELETE FROM stock WHERE qty;
--> ERROR 42804: argument of WHERE must be type boolean, not type integer (at 25)

-- The FROM list cannot read the target.
CREATE TABLE shielded (a int);
UPDATE shielded SET a = 1 FROM LATERAL (SELECT shielded.a) x;
--> ERROR 42P10: invalid reference to FROM-clause entry for table "shielded" (at 48)
--> HINT: There is an entry for table "shielded", but it cannot be referenced from this part of the query.
UPDATE shielded s SET a = 1 FROM generate_series(1, a) x;
--> ERROR 42P10: invalid reference to FROM-clause entry for table "s" (at 53)
--> HINT: There is an entry for table "s", but it cannot be referenced from this part of the query.
DELETE FROM shielded s USING LATERAL (SELECT s) x;
--> ERROR 42P10: invalid reference to FROM-clause entry for table "s" (at 46)
--> HINT: There is an entry for table "s", but it cannot be referenced from this part of the query.
DELETE FROM shielded USING generate_series(1, 2) g, LATERAL (SELECT g AS h) x WHERE a = h;
--> DELETE 0
