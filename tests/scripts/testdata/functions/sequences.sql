CREATE SEQUENCE a MAXVALUE 100;
CREATE SEQUENCE b START 50;
-- @wording on
SELECT currval('a');
--> ERROR 55000: currval of sequence "a" is not yet defined in this session
SELECT lastval();
--> ERROR 55000: lastval is not yet defined in this session
SELECT nextval('a'), currval('a'), lastval();
--> nextval bigint | currval bigint | lastval bigint
--> 1 | 1 | 1
SELECT nextval('b'), currval('a'), lastval();
--> nextval bigint | currval bigint | lastval bigint
--> 50 | 1 | 50
SELECT setval('a', 10), currval('a'), lastval(), nextval('a');
--> setval bigint | currval bigint | lastval bigint | nextval bigint
--> 10 | 10 | 50 | 11
SELECT setval('a', 20, false), currval('a'), nextval('a');
--> setval bigint | currval bigint | nextval bigint
--> 20 | 11 | 20
SELECT setval('a', NULL), currval(NULL);
--> setval bigint | currval bigint
--> NULL | NULL
SELECT setval('a', 101);
--> ERROR 22003: setval: value 101 is out of bounds for sequence "a" (1..100)
SELECT setval('a', 0);
--> ERROR 22003: setval: value 0 is out of bounds for sequence "a" (1..100)
SELECT currval('missing');
--> ERROR 42P01: relation "missing" does not exist (at 16)

-- A rollback gives nothing back.
BEGIN;
SELECT setval('a', 30);
--> setval bigint
--> 30
ROLLBACK;
SELECT currval('a'), nextval('a');
--> currval bigint | nextval bigint
--> 30 | 31

BEGIN READ ONLY;
SELECT currval('a');
--> currval bigint
--> 31
SELECT setval('a', 1);
--> ERROR 25006: cannot execute setval() in a read-only transaction
ROLLBACK;

-- Each session has its own values.
-- @session other
SELECT currval('a');
--> ERROR 55000: currval of sequence "a" is not yet defined in this session
SELECT setval('b', 7, false);
--> setval bigint
--> 7
SELECT currval('b');
--> ERROR 55000: currval of sequence "b" is not yet defined in this session
SELECT nextval('a'), lastval();
--> nextval bigint | lastval bigint
--> 32 | 32
DISCARD SEQUENCES;
SELECT lastval();
--> ERROR 55000: lastval is not yet defined in this session
SELECT nextval('b');
--> nextval bigint
--> 7
DROP SEQUENCE b;
SELECT lastval();
--> ERROR 55000: lastval is not yet defined in this session
