-- PostgreSQL has no TTL, so these outcomes are weir's own.
-- @wording on
-- @weir only
CREATE TABLE t (k int PRIMARY KEY, at timestamptz, spare date) USING TTL 1 HOURS ON COLUMN at;
-- @weir only
CREATE MATERIALIZED VIEW bad MIGRATE TO TARGET old AS SELECT count(*) FROM t;
--> ERROR 42P17: MIGRATE TO TARGET needs USING TTL (at 48)
--> HINT: Rows go to the target when they expire.
-- @weir only
CREATE TABLE bad (k int) USING TTL 1 ON COLUMN k;
--> ERROR 42804: the TTL column "k" must be a timestamp or a date, not integer (at 48)
-- @weir only
CREATE TABLE bad (k int) USING TTL 1 ON COLUMN at;
--> ERROR 42703: column "at" of relation "bad" does not exist (at 48)
-- @weir only
CREATE TABLE bad USING TTL 1 ON COLUMN at (at date) USING TTL 1 ON COLUMN at;
--> ERROR 42601: conflicting or redundant options (at 53)
-- @weir only
CREATE TABLE bad USING TTL 1 ON COLUMN at AS TABLE t;
--> ERROR 0A000: USING TTL, MIGRATE or EXPORT in CREATE TABLE AS is not supported (at 43)
-- @weir only
ALTER TABLE t RENAME at TO seen;
-- @weir only
ALTER TABLE t DROP seen CASCADE;
--> ERROR 42P16: cannot drop column "seen" because the TTL depends on it
-- @weir only
ALTER TABLE t ALTER seen TYPE date;
--> ERROR 42P16: cannot alter type of column "seen" because the TTL depends on it
-- @weir only
DROP INDEX t_at_expiry;
--> ERROR 2BP01: cannot drop index t_at_expiry because the TTL of table t requires it
-- @weir only
ALTER TABLE t DROP spare;
-- @weir only
COPY t FROM STDIN;
1	2000-01-01
1	2999-01-01
1	2999-01-01
\.
--> ERROR 23505: duplicate key value violates unique constraint "t_pkey"
--> DETAIL: Key (k)=(1) already exists.
--> CONTEXT: COPY t, line 3: "1	2999-01-01"
-- @weir only
INSERT INTO t VALUES (1, '2000-01-01'), (2, now()), (3, NULL);
--> INSERT 0 3
-- @weir only
SELECT k FROM t;
--> k integer
--> 2
--> 3
