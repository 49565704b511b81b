-- @wording on
CREATE TABLE t (a int PRIMARY KEY, b text, c int);
INSERT INTO t SELECT n, 'b' || n % 10, nullif(n, 3) FROM generate_series(1, 3000) n;
--> INSERT 0 3000
CREATE INDEX ON t (b);
CREATE INDEX ON t (b);
CREATE INDEX ON t (c DESC, b NULLS FIRST, c);
CREATE UNIQUE INDEX one_c ON t USING btree (c) NULLS NOT DISTINCT;
SELECT indexdef FROM pg_indexes WHERE tablename = 't' ORDER BY indexname;
--> indexdef text
--> CREATE UNIQUE INDEX one_c ON public.t USING btree (c) NULLS NOT DISTINCT
--> CREATE INDEX t_b_idx ON public.t USING btree (b)
--> CREATE INDEX t_b_idx1 ON public.t USING btree (b)
--> CREATE INDEX t_c_b_c1_idx ON public.t USING btree (c DESC, b NULLS FIRST, c)
--> CREATE UNIQUE INDEX t_pkey ON public.t USING btree (a)
SELECT count(*) FROM t WHERE b = 'b3';
--> count bigint
--> 300
SELECT a FROM t WHERE c BETWEEN 2 AND 4 ORDER BY 1;
--> a integer
--> 2
--> 4
INSERT INTO t VALUES (0, '', NULL);
--> ERROR 23505: duplicate key value violates unique constraint "one_c"
--> DETAIL: Key (c)=(null) already exists.
CREATE INDEX ON t (z);
--> ERROR 42703: column "z" does not exist
CREATE INDEX one_c ON t (a);
--> ERROR 42P07: relation "one_c" already exists
CREATE INDEX IF NOT EXISTS one_c ON t (a);
CREATE INDEX ON t USING nothing (a);
--> ERROR 42704: access method "nothing" does not exist
CREATE INDEX ON nothing (a);
--> ERROR 42P01: relation "nothing" does not exist
CREATE TABLE one_c (a int);
--> ERROR 42P07: relation "one_c" already exists
SELECT * FROM one_c;
--> ERROR 42809: cannot open relation "one_c" (at 15)
--> DETAIL: This operation is not supported for indexes.
-- @wording off
CREATE UNIQUE INDEX ON t (b);
--> ERROR 23505
-- @wording on

ALTER INDEX one_c RENAME TO unique_c;
ALTER INDEX t_pkey RENAME TO the_key;
SELECT conname FROM pg_constraint WHERE conrelid = 't'::regclass ORDER BY 1;
--> conname name
--> t_a_not_null
--> the_key
DROP INDEX the_key;
--> ERROR 2BP01: cannot drop index the_key because constraint the_key on table t requires it
--> HINT: You can drop constraint the_key on table t instead.
DROP INDEX t;
--> ERROR 42809: "t" is not an index
--> HINT: Use DROP TABLE to remove a table.
DROP TABLE the_key;
--> ERROR 42809: "the_key" is not a table
--> HINT: Use DROP INDEX to remove an index.
DROP INDEX nothing;
--> ERROR 42704: index "nothing" does not exist
DROP INDEX IF EXISTS nothing;
DROP INDEX unique_c, t_b_idx;
INSERT INTO t VALUES (0, 'b3', NULL);
--> INSERT 0 1
-- @crash
SELECT count(*) FROM t WHERE b = 'b3';
--> count bigint
--> 301

-- @weir only
CREATE INDEX ON t (lower(b));
--> ERROR 0A000: an index on an expression is not supported (at 20)
-- @weir only
CREATE INDEX ON t (b) WHERE c > 0;
--> ERROR 0A000: a partial index is not supported (at 29)
-- @weir only
CREATE INDEX ON t (b) INCLUDE (c);
--> ERROR 0A000: INCLUDE in an index is not supported (at 32)
-- @weir only
CREATE INDEX ON t USING hash (b);
--> ERROR 0A000: index access method "hash" is not supported
--> HINT: Leave out USING to get an ordered index.
-- @weir only
CREATE INDEX CONCURRENTLY ON t (b);
--> ERROR 0A000: CREATE INDEX CONCURRENTLY is not supported
--> HINT: A plain CREATE INDEX holds back neither readers nor inserts into streams.
