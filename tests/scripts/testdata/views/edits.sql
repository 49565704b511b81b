-- A column that fails for a group stops its readers, and not those who mend or reset the group.
CREATE STREAM s (k int, a int, b int);
CREATE MATERIALIZED VIEW r AS SELECT k, sum(a) / sum(b) AS ratio, sum(b) AS total, avg(b) AS mean, count(*) AS n FROM s GROUP BY k;
INSERT INTO s VALUES (1, 6, 0), (2, 6, 0), (3, 6, 0), (4, 6, 2);
--> INSERT 0 4
TABLE r;
--> ERROR 22012
-- @weir only
UPDATE r SET total = 3 WHERE k = 1 RETURNING k, old.total, new.total, old.mean, n;
--> k integer | total bigint | total bigint | mean numeric | n bigint
--> 1 | 0 | 3 | 0.00000000000000000000 | 1
--> UPDATE 1
-- @weir only
DELETE FROM r WHERE k = 2 RETURNING *;
--> ERROR 22012
-- @weir only
DELETE FROM r WHERE k = 2 RETURNING k, total;
--> k integer | total bigint
--> 2 | 0
--> DELETE 1
-- @weir only
DELETE FROM r WHERE k = 3;
--> DELETE 1
-- @weir only
SELECT * FROM r ORDER BY k;
--> k integer | ratio bigint | total bigint | mean numeric | n bigint
--> 1 | 2 | 3 | 3.0000000000000000 | 1
--> 4 | 3 | 2 | 2.0000000000000000 | 1

-- RETURNING never shows a value that the UPDATE has made out of date.
-- @wording on
-- @weir only
UPDATE r SET total = 1 RETURNING ratio;
--> ERROR 0A000: RETURNING column "ratio", which changes with "total", is not supported (at 34)
--> HINT: Read the view after the UPDATE, in the same transaction.
-- @weir only
UPDATE r SET total = 1 RETURNING new.mean;
--> ERROR 0A000: RETURNING column "mean", which changes with "total", is not supported (at 34)
--> HINT: Read the view after the UPDATE, in the same transaction.
-- @weir only
UPDATE r SET n = 5 WHERE k = 4 RETURNING *;
--> k integer | ratio bigint | total bigint | mean numeric | n bigint
--> 4 | 3 | 2 | 2.0000000000000000 | 5
--> UPDATE 1
-- @weir only
DELETE FROM r WHERE k = 4 RETURNING r;
--> r record
--> (4,3,2,2.0000000000000000,5)
--> DELETE 1
-- @weir only
WITH gone AS (DELETE FROM r RETURNING (SELECT ratio + 1) AS next) TABLE gone;
--> next bigint
--> 3

-- @weir only
INSERT INTO r VALUES (1);
--> ERROR 42809: cannot change materialized view "r"
--> HINT: Insert into its stream instead.
CREATE MATERIALIZED VIEW groups AS SELECT count(*) FROM r;
-- @weir only
DELETE FROM groups;
--> ERROR 42809: cannot change materialized view "groups"
--> HINT: This view follows its tables and views. Change those instead.
