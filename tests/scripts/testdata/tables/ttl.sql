-- PostgreSQL has no TTL, so these outcomes are weir's own.
-- @wording on
-- @weir only
CREATE TABLE t (k int PRIMARY KEY, at timestamptz, spare date) USING TTL 1 HOURS ON COLUMN at;
-- @weir only
CREATE TABLE bad MIGRATE TO TARGET old (at date);
-- @weir only
CREATE TABLE bad (k int) USING TTL 1 ON COLUMN k;
-- @weir only
CREATE TABLE bad (k int) USING TTL 1 ON COLUMN at;
-- @weir only
CREATE TABLE bad USING TTL 1 ON COLUMN at (at date) USING TTL 1 ON COLUMN at;
-- @weir only
CREATE TABLE bad USING TTL 1 ON COLUMN at AS TABLE t;
-- @weir only
ALTER TABLE t RENAME at TO seen;
-- @weir only
ALTER TABLE t DROP seen CASCADE;
-- @weir only
ALTER TABLE t ALTER seen TYPE date;
-- @weir only
DROP INDEX t_at_expiry;
-- @weir only
ALTER TABLE t DROP spare;
-- @weir only
COPY t FROM STDIN;
1	2000-01-01
1	2999-01-01
1	2999-01-01
\.
-- @weir only
INSERT INTO t VALUES (1, '2000-01-01'), (2, now()), (3, NULL);
-- @weir only
SELECT k FROM t;
