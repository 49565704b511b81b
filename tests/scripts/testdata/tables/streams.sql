-- A stream applies defaults and constraints as a table does, but has no rows to change.
CREATE STREAM click (page text NOT NULL, ms integer DEFAULT 10 CHECK (ms > 0));
CREATE MATERIALIZED VIEW load AS SELECT page, sum(ms) AS ms FROM click GROUP BY page;
-- @wording on
INSERT INTO click VALUES ('/home', DEFAULT), ('/docs', 5) RETURNING *, ms * 2 AS twice;
--> page text | ms integer | twice integer
--> /docs | 5 | 10
--> /home | 10 | 20
--> INSERT 0 2
WITH added AS (INSERT INTO click (page) VALUES ('/home') RETURNING ms) SELECT sum(ms) FROM added;
--> sum bigint
--> 10
INSERT INTO click VALUES ('/home', 1), ('/home', 0);
--> ERROR 23514: new row for relation "click" violates check constraint "click_ms_check"
--> DETAIL: Failing row contains (/home, 0).
INSERT INTO click DEFAULT VALUES;
--> ERROR 23502: null value in column "page" of relation "click" violates not-null constraint
--> DETAIL: Failing row contains (null, 10).
SELECT * FROM load ORDER BY page;
--> page text | ms bigint
--> /docs | 5
--> /home | 20
-- @weir only
UPDATE click SET ms = 1;
--> ERROR 42809: cannot update stream "click"
--> DETAIL: A stream does not keep its rows.
--> HINT: Keep aggregates of them in a materialized view, or follow them with SUBSCRIBE.
-- @weir only
DELETE FROM click;
--> ERROR 42809: cannot delete from stream "click"
--> DETAIL: A stream does not keep its rows.
--> HINT: Keep aggregates of them in a materialized view, or follow them with SUBSCRIBE.
-- @weir only
INSERT INTO click VALUES ('/home') ON CONFLICT DO NOTHING;
--> ERROR 42809: ON CONFLICT cannot be used with stream "click" (at 36)
--> DETAIL: A stream keeps no rows for a new one to conflict with.
-- @weir only
INSERT INTO load DEFAULT VALUES;
--> ERROR 42809: cannot change materialized view "load"
--> HINT: Insert into its stream instead.
-- @weir only
INSERT INTO load VALUES ('/home', 1);
--> ERROR 42809: cannot change materialized view "load"
--> HINT: Insert into its stream instead.
