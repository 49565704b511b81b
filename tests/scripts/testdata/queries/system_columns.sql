-- PostgreSQL's system columns are refused by name, and not as misspellings.
CREATE TABLE t (a int);
-- @weir only
DELETE FROM t WHERE t.ctid IS NULL;
--> ERROR 0A000
-- @weir only
INSERT INTO t VALUES (1) RETURNING xmax = 0;
--> ERROR 0A000
SELECT xmax;
--> ERROR 42703
