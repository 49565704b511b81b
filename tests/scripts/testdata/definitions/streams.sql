-- @wording on
-- @weir only
CREATE STREAM s PARTITION ON COLUMN k EXPORT TO TARGET Archive (k text NOT NULL, x int CHECK (x > 0), y int DEFAULT 5);
-- @weir only
CREATE STREAM IF NOT EXISTS s (k text);
-- @weir only
CREATE STREAM bad (k text PRIMARY KEY);
--> ERROR 0A000: a primary key constraint on a stream is not supported (at 27)
--> HINT: A stream keeps no rows to compare a new one with.
-- @weir only
CREATE STREAM bad PARTITION ON COLUMN z (k text);
--> ERROR 42703: column "z" named in partition key does not exist (at 39)

-- A plain view on a stream is a materialized one.
-- @weir only
CREATE VIEW totals AS SELECT k, sum(y) AS total FROM s GROUP BY k;
-- @weir only
INSERT INTO s (k, x) VALUES ('a', 1), ('b', 2);
--> INSERT 0 2
-- @weir only
INSERT INTO s (k, x) VALUES ('a', 0);
--> ERROR 23514: new row for relation "s" violates check constraint "s_x_check"
--> DETAIL: Failing row contains (a, 0, 5).
-- @weir only
SELECT name, target, partition_column, views, committed_rows FROM weir_streams;
--> name name | target text | partition_column name | views integer | committed_rows bigint
--> s | archive | k | 1 | 2
-- @weir only
SELECT name, source, time_zone, groups, definition FROM weir_views;
--> name name | source text | time_zone text | groups bigint | definition text
--> totals | s | UTC | 2 | SELECT k, sum(y) AS total FROM s GROUP BY k
-- @weir only
SELECT stream, target, committed_rows, delivered_rows FROM weir_exports;
--> stream text | target text | committed_rows bigint | delivered_rows bigint
--> s | archive | 2 | 0
-- @weir only
SELECT relname, relkind FROM pg_class WHERE relname IN ('s', 'totals') ORDER BY 1;
--> relname name | relkind "char"
--> s | r
--> totals | m
-- @weir only
SELECT table_name, table_type FROM information_schema.tables WHERE table_schema = 'public' ORDER BY 1;
--> table_name name | table_type character varying
--> s | BASE TABLE
--> totals | VIEW

-- A view keeps its groups while its stream changes shape.
-- @weir only
ALTER STREAM s DROP COLUMN x;
-- @weir only
ALTER STREAM s ADD COLUMN z int DEFAULT 1;
-- @weir only
ALTER STREAM s RENAME COLUMN y TO amount;
-- @weir only
ALTER STREAM s RENAME TO sales;
-- @weir only
ALTER MATERIALIZED VIEW totals RENAME COLUMN total TO sold;
-- @weir only
INSERT INTO sales (k, amount) VALUES ('a', 100);
--> INSERT 0 1
-- @weir only
SELECT * FROM totals ORDER BY 1;
--> k text | sold bigint
--> a | 105
--> b | 5
-- @weir only
ALTER STREAM sales DROP COLUMN amount;
--> ERROR 2BP01: cannot drop column amount of stream sales because other objects depend on it
--> DETAIL: materialized view totals depends on column amount of stream sales
--> HINT: Use DROP ... CASCADE to drop the dependent objects too.
-- @weir only
ALTER STREAM sales DROP COLUMN k;
--> ERROR 42P16: cannot drop column "k" because it is part of the partition key of relation "sales"
-- @weir only
ALTER STREAM sales NO EXPORT;
-- @weir only
ALTER STREAM sales DISCARD BACKLOG;
-- @weir only
SELECT name, target FROM weir_streams;
--> name name | target text
--> sales | NULL

-- @weir only
CREATE UNIQUE INDEX ON totals (k);
-- @weir only
CREATE INDEX ON totals (sold);
-- @weir only
CREATE UNIQUE INDEX ON totals (sold);
--> ERROR 0A000: a unique index that leaves out a GROUP BY key of its materialized view is not supported
--> HINT: Only the whole group key is sure to be unique.
-- @weir only
CREATE INDEX ON sales (k);
--> ERROR 42809: cannot create index on relation "sales"
--> DETAIL: This operation is not supported for streams.
-- @weir only
SELECT * FROM totals WHERE sold = 5;
--> k text | sold bigint
--> b | 5
-- @weir only
SELECT * FROM totals WHERE k = 'a';
--> k text | sold bigint
--> a | 105
-- @weir only
REFRESH MATERIALIZED VIEW totals;
-- @weir only
TRUNCATE sales;
--> ERROR 42809: "sales" is not a table
--> HINT: A stream keeps no rows. Truncate a view on it to reset that view's groups.
-- @weir only
TRUNCATE totals;
-- @weir only
INSERT INTO sales (k) VALUES ('c');
--> INSERT 0 1
-- @crash
-- @weir only
SELECT * FROM totals;
--> k text | sold bigint
--> c | 5

-- @weir only
CREATE TABLE t (a int);
-- @weir only
CREATE MATERIALIZED VIEW bad AS SELECT count(*) FROM t FULL JOIN t AS u ON true;
--> ERROR 0A000: FULL JOIN in a materialized view is not supported
--> HINT: Leave it out of the view, and use it in the query that reads the view.
-- @weir only
CREATE MATERIALIZED VIEW bad AS SELECT k FROM sales;
--> ERROR 0A000: a view on a stream must aggregate its rows
--> DETAIL: A stream does not keep its rows, and this view would have to.
--> HINT: Use GROUP BY, an aggregate function or DISTINCT. To keep every row, export the stream or use a table.
-- @weir only
CREATE MATERIALIZED VIEW bad USING TTL 1 DAYS ON COLUMN k AS SELECT k, count(*) FROM sales GROUP BY k;
--> ERROR 42804: the TTL column "k" must be a timestamp or a date, not text (at 57)
-- @weir only
CREATE OR REPLACE VIEW totals AS SELECT k, count(*) FROM sales GROUP BY k;
--> ERROR 42P16: cannot change name of view column "sold" to "count"
--> HINT: Use ALTER VIEW ... RENAME COLUMN ... to change name of view column instead.
-- @weir only
CREATE TABLE bad (a int REFERENCES t);
--> ERROR 0A000: a foreign key is not supported (at 25)
-- @weir only
CREATE TEMPORARY TABLE bad (a int);
--> ERROR 0A000: a temporary relation is not supported (at 8)

-- @weir only
CREATE VIEW best AS SELECT max(sold) FROM totals;
-- @weir only
DROP TABLE sales;
--> ERROR 42809: "sales" is not a table
--> HINT: Use DROP STREAM to remove a stream.
-- @weir only
DROP STREAM sales;
--> ERROR 2BP01: cannot drop stream sales because other objects depend on it
--> DETAIL: materialized view totals depends on stream sales\nview best depends on materialized view totals
--> HINT: Use DROP ... CASCADE to drop the dependent objects too.
-- @weir only
DROP VIEW totals;
--> ERROR 2BP01: cannot drop materialized view totals because other objects depend on it
--> DETAIL: view best depends on materialized view totals
--> HINT: Use DROP ... CASCADE to drop the dependent objects too.
-- @weir only
DROP STREAM sales CASCADE;
-- @weir only
DROP STREAM IF EXISTS sales;
