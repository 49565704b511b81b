-- Lookups that differ only in their keys share a plan, and nothing may show that.
-- @wording on
CREATE TABLE t (id bigint PRIMARY KEY, small smallint, name varchar(3), code char(4), day date, price numeric(4,1), ok bool);
INSERT INTO t VALUES (1, 1, 'ann', 'a', '2027-01-01', 1.5, true), (2, 2, 'o''b', 'b', '2027-01-02', 2, false), (5000000000, 3, '', 'c', NULL, NULL, NULL);
--> INSERT 0 3
SELECT name FROM t WHERE id = 1;
--> name character varying(3)
--> ann
SELECT name FROM t WHERE id = 2;
--> name character varying(3)
--> o'b
SELECT name FROM t WHERE id = 5000000000;
--> name character varying(3)
--> 
SELECT name FROM t WHERE id = 99999999999999999999;
--> name character varying(3)
SELECT name FROM t WHERE id = '2';
--> name character varying(3)
--> o'b
SELECT name FROM t WHERE id = 'two';
--> ERROR 22P02: invalid input syntax for type bigint: "two" (at 31)
SELECT name FROM t WHERE id = 0x2;
--> name character varying(3)
--> o'b
SELECT id FROM t WHERE small = 70000;
--> id bigint
SELECT id FROM t WHERE small = '70000';
--> ERROR 22003: value "70000" is out of range for type smallint (at 32)
SELECT id FROM t WHERE name = 'o''b';
--> id bigint
--> 2
SELECT id FROM t WHERE name = E'an\156';
--> id bigint
--> 1
SELECT id FROM t WHERE name = '';
--> id bigint
--> 5000000000
SELECT id FROM t WHERE name = 'annie';
--> id bigint
SELECT id FROM t WHERE name = 1;
--> ERROR 42883: operator does not exist: character varying = integer (at 29)
--> HINT: No operator matches the given name and argument types. You might need to add explicit type casts.
SELECT id FROM t WHERE code='b 'AND t.day='2027-01-02'OR"ok"='yes'ORDER BY 1;
--> id bigint
--> 1
--> 2
SELECT id FROM t WHERE price = '1.54';
--> id bigint
SELECT id FROM t WHERE price = 2;
--> id bigint
--> 2
SELECT id FROM t WHERE id = 1 + 1;
--> id bigint
--> 2
SELECT id FROM t WHERE id = 1 AND missing = 2;
--> ERROR 42703: column "missing" does not exist (at 35)
SELECT id FROM t WHERE id = 1 AND small = $1;
--> ERROR 42P02: there is no parameter $1 (at 43)
SELECT 1 / (small - 1) FROM t WHERE id = 1;
--> ERROR 22012: division by zero
SELECT ok AND id = 1 AS first, count(*) FROM t WHERE small = 1 OR small = 2 GROUP BY ok AND id = 1 ORDER BY 1;
--> first boolean | count bigint
--> f | 1
--> t | 1
SELECT id FROM t WHERE id = 1 UNION SELECT id FROM t WHERE id = 2 ORDER BY 1;
--> id bigint
--> 1
--> 2

-- A new definition shows at once.
SELECT * FROM t WHERE id = 1;
--> id bigint | small smallint | name character varying(3) | code character(4) | day date | price numeric(4,1) | ok boolean
--> 1 | 1 | ann | a    | 2027-01-01 | 1.5 | t
ALTER TABLE t DROP COLUMN day;
SELECT * FROM t WHERE id = 2;
--> id bigint | small smallint | name character varying(3) | code character(4) | price numeric(4,1) | ok boolean
--> 2 | 2 | o'b | b    | 2.0 | f
BEGIN;
SELECT name FROM t WHERE id = 'two';
--> ERROR 22P02: invalid input syntax for type bigint: "two" (at 31)
SELECT name FROM t WHERE id = 1;
--> ERROR 25P02: current transaction is aborted, commands ignored until end of transaction block
ROLLBACK;
DROP TABLE t;
SELECT name FROM t WHERE id = 1;
--> ERROR 42P01: relation "t" does not exist (at 18)
