-- A repeatable transaction cannot lock a row that has changed under it.
CREATE TABLE account (id int PRIMARY KEY, balance int);
INSERT INTO account VALUES (1, 10);
--> INSERT 0 1
-- @session first
BEGIN ISOLATION LEVEL REPEATABLE READ;
SELECT balance FROM account;
--> balance integer
--> 10
-- @session second
UPDATE account SET balance = 0;
--> UPDATE 1
-- @session first
SELECT balance FROM account;
--> balance integer
--> 10
SELECT balance FROM account FOR UPDATE;
--> ERROR 40001
ROLLBACK;
BEGIN ISOLATION LEVEL SERIALIZABLE;
SELECT balance FROM account FOR SHARE;
--> balance integer
--> 0
UPDATE account SET balance = 5;
--> UPDATE 1
SELECT balance FROM account FOR UPDATE;
--> balance integer
--> 5
COMMIT;

CREATE TABLE doctors (name text PRIMARY KEY, on_call bool);
CREATE TABLE notes (note text);
INSERT INTO doctors VALUES ('ann', true), ('bob', true);
--> INSERT 0 2
-- @session first

-- One snapshot serves the whole transaction, and one that only reads never fails.
BEGIN ISOLATION LEVEL SERIALIZABLE;
SELECT count(*) FROM notes;
--> count bigint
--> 0
-- @session other
INSERT INTO notes VALUES ('a');
--> INSERT 0 1
-- @session first
SELECT count(*) FROM notes;
--> count bigint
--> 0
COMMIT;

-- An update is not lost.
-- @session first
BEGIN ISOLATION LEVEL REPEATABLE READ;
SELECT * FROM notes;
--> note text
--> a
-- @session other
UPDATE notes SET note = 'b';
--> UPDATE 1
-- @session first
UPDATE notes SET note = 'c';
--> ERROR 40001
COMMIT;
--> ROLLBACK

-- Write skew: each doctor sees the other on call, and leaves.
BEGIN ISOLATION LEVEL SERIALIZABLE;
SELECT count(*) FROM doctors WHERE on_call;
--> count bigint
--> 2
-- @session other
BEGIN ISOLATION LEVEL SERIALIZABLE;
SELECT count(*) FROM doctors WHERE on_call;
--> count bigint
--> 2
UPDATE doctors SET on_call = false WHERE name = 'bob';
--> UPDATE 1
COMMIT;
-- @session first
UPDATE doctors SET on_call = false WHERE name = 'ann';
--> ERROR 40001
COMMIT;
--> ROLLBACK
SELECT * FROM doctors;
--> name text | on_call boolean
--> ann | t
--> bob | f

-- weir tracks whole relations, so it also fails these two, which PostgreSQL commits.
BEGIN ISOLATION LEVEL REPEATABLE READ;
SELECT count(*) FROM doctors;
--> count bigint
--> 2
-- @session other
UPDATE doctors SET on_call = true WHERE name = 'bob';
--> UPDATE 1
-- @session first
-- @weir only
UPDATE doctors SET on_call = true WHERE name = 'ann';
--> ERROR 40001
ROLLBACK;
BEGIN ISOLATION LEVEL REPEATABLE READ;
SELECT count(*) FROM doctors;
--> count bigint
--> 2
-- @session other
UPDATE doctors SET on_call = false WHERE name = 'bob';
--> UPDATE 1
-- @session first
INSERT INTO notes VALUES ('d');
--> INSERT 0 1
-- @weir only
COMMIT;
--> ERROR 40001
