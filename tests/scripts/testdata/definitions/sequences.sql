-- @wording on
CREATE SEQUENCE q;
CREATE SEQUENCE down AS smallint INCREMENT -2 MINVALUE -3 CYCLE;
SELECT nextval('q'), nextval('q'), nextval('down'), nextval('down'), nextval('down');
--> nextval bigint | nextval bigint | nextval bigint | nextval bigint | nextval bigint
--> 1 | 2 | -1 | -3 | -1
SELECT seqrelid::regclass, seqtypid::regtype, seqstart, seqincrement, seqmin, seqmax, seqcache, seqcycle FROM pg_sequence ORDER BY 1;
--> seqrelid regclass | seqtypid regtype | seqstart bigint | seqincrement bigint | seqmin bigint | seqmax bigint | seqcache bigint | seqcycle boolean
--> q | bigint | 1 | 1 | 1 | 9223372036854775807 | 1 | f
--> down | smallint | -1 | -2 | -3 | -1 | 1 | t
ALTER SEQUENCE q RESTART WITH 10 INCREMENT 5;
SELECT nextval('q'), nextval('q');
--> nextval bigint | nextval bigint
--> 10 | 15
ALTER SEQUENCE q START 3 AS int;
SELECT nextval('q');
--> nextval bigint
--> 20
ALTER SEQUENCE q RESTART;
SELECT nextval('q');
--> nextval bigint
--> 3
SELECT seqmax FROM pg_sequence WHERE seqrelid = 'q'::regclass;
--> seqmax bigint
--> 2147483647
BEGIN;
ALTER SEQUENCE q RESTART WITH 1000;
SELECT nextval('q');
--> nextval bigint
--> 1000
ROLLBACK;
SELECT nextval('q');
--> nextval bigint
--> 8

CREATE SEQUENCE x INCREMENT 0;
--> ERROR 22023: INCREMENT must not be zero
CREATE SEQUENCE x AS text;
--> ERROR 22023: sequence type must be smallint, integer, or bigint
CREATE SEQUENCE x AS smallint MAXVALUE 100000;
--> ERROR 22023: MAXVALUE (100000) is out of range for sequence data type smallint
CREATE SEQUENCE x MINVALUE 5 MAXVALUE 5;
--> ERROR 22023: MINVALUE (5) must be less than MAXVALUE (5)
CREATE SEQUENCE x START 0;
--> ERROR 22023: START value (0) cannot be less than MINVALUE (1)
CREATE SEQUENCE x START 10 MAXVALUE 5;
--> ERROR 22023: START value (10) cannot be greater than MAXVALUE (5)
CREATE SEQUENCE x CACHE 0;
--> ERROR 22023: CACHE (0) must be greater than zero
CREATE SEQUENCE x OWNED BY q.last_value;
--> ERROR 42809: sequence cannot be owned by relation "q"
--> DETAIL: This operation is not supported for sequences.
CREATE SEQUENCE IF NOT EXISTS q;
ALTER SEQUENCE q RESTART 0;
--> ERROR 22023: RESTART value (0) cannot be less than MINVALUE (1)

-- A default holds on to its sequence, not to the name.
CREATE TABLE t (code text DEFAULT 'c' || nextval('q'), id serial, fixed int GENERATED ALWAYS AS IDENTITY);
ALTER SEQUENCE q RENAME TO codes;
CREATE SEQUENCE q START 500;
INSERT INTO t DEFAULT VALUES RETURNING *;
--> code text | id integer | fixed integer
--> c13 | 1 | 1
--> INSERT 0 1
SELECT pg_get_serial_sequence('t', 'id'), pg_get_serial_sequence('t', 'fixed'), pg_get_serial_sequence('t', 'code');
--> pg_get_serial_sequence text | pg_get_serial_sequence text | pg_get_serial_sequence text
--> public.t_id_seq | public.t_fixed_seq | NULL
DROP SEQUENCE codes;
--> ERROR 2BP01: cannot drop sequence codes because other objects depend on it
--> DETAIL: default value for column code of table t depends on sequence codes
--> HINT: Use DROP ... CASCADE to drop the dependent objects too.
DROP SEQUENCE t_id_seq;
--> ERROR 2BP01: cannot drop sequence t_id_seq because other objects depend on it
--> DETAIL: default value for column id of table t depends on sequence t_id_seq
--> HINT: Use DROP ... CASCADE to drop the dependent objects too.
DROP SEQUENCE t_fixed_seq;
--> ERROR 2BP01: cannot drop sequence t_fixed_seq because column fixed of table t requires it
--> HINT: You can drop column fixed of table t instead.
ALTER SEQUENCE t_fixed_seq OWNED BY NONE;
--> ERROR 0A000: cannot change ownership of identity sequence
--> DETAIL: Sequence "t_fixed_seq" is linked to table "t".
ALTER SEQUENCE q OWNED BY t.nothing;
--> ERROR 42703: column "nothing" of relation "t" does not exist
ALTER SEQUENCE q OWNED BY t.code;
ALTER SEQUENCE t_id_seq OWNED BY NONE;
DROP SEQUENCE codes CASCADE;
INSERT INTO t DEFAULT VALUES RETURNING *;
--> code text | id integer | fixed integer
--> NULL | 2 | 2
--> INSERT 0 1
DROP TABLE t;
SELECT relname FROM pg_class WHERE relkind = 'S' ORDER BY 1;
--> relname name
--> down
--> t_id_seq

-- A default may name a sequence that its own statement makes.
CREATE TABLE pair (a serial, b int DEFAULT nextval('pair_a_seq'));
INSERT INTO pair DEFAULT VALUES RETURNING *;
--> a integer | b integer
--> 1 | 2
--> INSERT 0 1
DROP TABLE pair;

-- New bounds must hold the present value.
CREATE SEQUENCE bounded;
SELECT setval('bounded', 40000);
--> setval bigint
--> 40000
ALTER SEQUENCE bounded MAXVALUE 100;
--> ERROR 22023: RESTART value (40000) cannot be greater than MAXVALUE (100)
ALTER SEQUENCE bounded MINVALUE 50000 START 50000;
--> ERROR 22023: RESTART value (40000) cannot be less than MINVALUE (50000)
ALTER SEQUENCE bounded AS smallint;
--> ERROR 22023: RESTART value (40000) cannot be greater than MAXVALUE (32767)
ALTER SEQUENCE bounded MAXVALUE 40000;
ALTER SEQUENCE bounded MAXVALUE 100 RESTART;
SELECT nextval('bounded');
--> nextval bigint
--> 1
CREATE TABLE narrowed (id int GENERATED ALWAYS AS IDENTITY);
SELECT setval('narrowed_id_seq', 40000);
--> setval bigint
--> 40000
ALTER TABLE narrowed ALTER id TYPE smallint;
--> ERROR 22023: RESTART value (40000) cannot be greater than MAXVALUE (32767)

-- A sequence reads as one row, for those who may see it.
CREATE SEQUENCE shown START 5;
SELECT last_value, is_called FROM shown;
--> last_value bigint | is_called boolean
--> 5 | f
SELECT last_value FROM pg_sequences WHERE sequencename = 'shown';
--> last_value bigint
--> NULL
SELECT nextval('shown');
--> nextval bigint
--> 5
SELECT s.last_value, is_called, p.last_value FROM shown s, pg_sequences p WHERE sequencename = 'shown';
--> last_value bigint | is_called boolean | last_value bigint
--> 5 | t | 5
SELECT last_value FROM shown FOR UPDATE;
--> ERROR 42809: cannot lock rows in sequence "shown"
-- @weir only
CREATE MATERIALIZED VIEW follows AS SELECT max(last_value) FROM shown;
--> ERROR 0A000: a materialized view on a sequence is not supported
BEGIN;
CREATE ROLE sequence_reader;
SET ROLE sequence_reader;
SELECT last_value FROM pg_sequences WHERE sequencename = 'shown';
--> last_value bigint
--> NULL
SELECT last_value FROM shown;
--> ERROR 42501: permission denied for sequence shown
ROLLBACK;
