-- @wording on
CREATE TABLE account (id integer PRIMARY KEY, name text NOT NULL, balance numeric CHECK (balance >= 0), "Tax id" numeric UNIQUE, CONSTRAINT a_name CHECK (name <> 'root'));
INSERT INTO account VALUES (1, 'ann', 10, 1.0), (2, 'bob', NULL, NULL), (3, 'cy', 0, NULL);
--> INSERT 0 3
INSERT INTO account VALUES (1, 'again');
--> ERROR 23505: duplicate key value violates unique constraint "account_pkey"
--> DETAIL: Key (id)=(1) already exists.
INSERT INTO account VALUES (4, 'twin'), (4, 'twin');
--> ERROR 23505: duplicate key value violates unique constraint "account_pkey"
--> DETAIL: Key (id)=(4) already exists.
INSERT INTO account VALUES (4, 'dee', 0, 1.00);
--> ERROR 23505: duplicate key value violates unique constraint "account_Tax id_key"
--> DETAIL: Key ("Tax id")=(1.00) already exists.
INSERT INTO account VALUES (NULL, 'dee');
--> ERROR 23502: null value in column "id" of relation "account" violates not-null constraint
--> DETAIL: Failing row contains (null, dee, null, null).
INSERT INTO account (id) VALUES (4);
--> ERROR 23502: null value in column "name" of relation "account" violates not-null constraint
--> DETAIL: Failing row contains (4, null, null, null).
INSERT INTO account VALUES (4, repeat('é', 100), -1);
--> ERROR 23514: new row for relation "account" violates check constraint "account_balance_check"
--> DETAIL: Failing row contains (4, éééééééééééééééééééééééééééééééé..., -1, null).

-- The first failing row decides, and within it NOT NULL, then the checks by name.
INSERT INTO account VALUES (4, 'root', -1), (5, NULL, 0);
--> ERROR 23514: new row for relation "account" violates check constraint "a_name"
--> DETAIL: Failing row contains (4, root, -1, null).
INSERT INTO account VALUES (4, NULL, -1);
--> ERROR 23502: null value in column "name" of relation "account" violates not-null constraint
--> DETAIL: Failing row contains (4, null, -1, null).
INSERT INTO account VALUES (1, 'again', 0), (5, NULL, 0);
--> ERROR 23505: duplicate key value violates unique constraint "account_pkey"
--> DETAIL: Key (id)=(1) already exists.
UPDATE account SET balance = balance - 5;
--> ERROR 23514: new row for relation "account" violates check constraint "account_balance_check"
--> DETAIL: Failing row contains (3, cy, -5, null).
UPDATE account SET name = NULL WHERE id = 2;
--> ERROR 23502: null value in column "name" of relation "account" violates not-null constraint
--> DETAIL: Failing row contains (2, null, null, null).
UPDATE account SET id = 1 WHERE id = 2;
--> ERROR 23505: duplicate key value violates unique constraint "account_pkey"
--> DETAIL: Key (id)=(1) already exists.
UPDATE account SET "Tax id" = 7;
--> ERROR 23505: duplicate key value violates unique constraint "account_Tax id_key"
--> DETAIL: Key ("Tax id")=(7) already exists.
SELECT * FROM account ORDER BY id;
--> id integer | name text | balance numeric | Tax id numeric
--> 1 | ann | 10 | 1.0
--> 2 | bob | NULL | NULL
--> 3 | cy | 0 | NULL

-- A key is free again once its row has left it.
BEGIN;
DELETE FROM account WHERE id = 1;
--> DELETE 1
INSERT INTO account VALUES (1, 'new ann', 1, 1);
--> INSERT 0 1
UPDATE account SET id = 9, "Tax id" = 2 WHERE id = 1;
--> UPDATE 1
INSERT INTO account VALUES (1, 'third ann', 1, 1);
--> INSERT 0 1
COMMIT;
SELECT * FROM account ORDER BY id;
--> id integer | name text | balance numeric | Tax id numeric
--> 1 | third ann | 1 | 1
--> 2 | bob | NULL | NULL
--> 3 | cy | 0 | NULL
--> 9 | new ann | 1 | 2

CREATE TABLE pair (a integer, b text, UNIQUE (a, b));
INSERT INTO pair VALUES (1, NULL), (1, NULL), (1, 'x'), (NULL, 'x');
--> INSERT 0 4
INSERT INTO pair VALUES (1, 'x');
--> ERROR 23505: duplicate key value violates unique constraint "pair_a_b_key"
--> DETAIL: Key (a, b)=(1, x) already exists.
CREATE UNIQUE INDEX pair_strict ON pair (a, b) NULLS NOT DISTINCT;
--> ERROR 23505: could not create unique index "pair_strict"
--> DETAIL: Key (a, b)=(1, null) is duplicated.
CREATE TABLE strict (a integer UNIQUE NULLS NOT DISTINCT);
INSERT INTO strict VALUES (NULL), (NULL);
--> ERROR 23505: duplicate key value violates unique constraint "strict_a_key"
--> DETAIL: Key (a)=(null) already exists.

-- A key is shown in the session's time zone.
SET TIME ZONE 'Asia/Tokyo';
CREATE TABLE moment (at timestamptz PRIMARY KEY);
INSERT INTO moment VALUES ('2027-01-04 00:00+00'), ('2027-01-04 09:00');
--> ERROR 23505: duplicate key value violates unique constraint "moment_pkey"
--> DETAIL: Key (at)=(2027-01-04 09:00:00+09) already exists.

COPY account (id, name) FROM STDIN;
20	fine
21	\N
\.
--> ERROR 23502: null value in column "name" of relation "account" violates not-null constraint
--> DETAIL: Failing row contains (21, null, null, null).
--> CONTEXT: COPY account, line 2: "21	\N"
COPY account (id, colour) FROM STDIN;
\.
--> ERROR 42703: column "colour" of relation "account" does not exist
CREATE TABLE filled (id serial, note text DEFAULT 'none', n integer DEFAULT 7);
COPY filled (n, note) FROM STDIN (FORMAT csv, DEFAULT '?');
1,?
?,given
\.
--> COPY 2
SELECT * FROM filled ORDER BY id;
--> id integer | note text | n integer
--> 1 | none | 1
--> 2 | given | 7
