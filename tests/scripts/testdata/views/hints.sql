-- What a refusal advises can be done.
CREATE STREAM s (k int, a int, label text);
CREATE MATERIALIZED VIEW v AS SELECT k, count(*) FROM s GROUP BY k HAVING min(a) > 0;
INSERT INTO s VALUES (1, 0), (2, 1);
--> INSERT 0 2
-- @wording on
-- @weir only
CREATE OR REPLACE MATERIALIZED VIEW v AS SELECT k, count(*) FROM s GROUP BY k;
--> ERROR 42P17: materialized view "v" would lose its history, because an aggregate is left out
--> DETAIL: It is in: HAVING.
--> HINT: Move it from HAVING to a new column, and then drop that with ALTER MATERIALIZED VIEW ... DROP COLUMN.
-- @weir only
CREATE OR REPLACE MATERIALIZED VIEW v AS SELECT k, count(*), min(a) FROM s GROUP BY k;
-- @weir only
ALTER MATERIALIZED VIEW v DROP COLUMN min;
-- @weir only
SELECT * FROM v ORDER BY k;
--> k integer | count bigint
--> 1 | 1
--> 2 | 1

-- @weir only
CREATE MATERIALIZED VIEW seen AS SELECT count(*) FROM s WHERE visible(label);
--> ERROR 0A000: a materialized view cannot use visible(s.label), whose value changes
--> HINT: Keep the label as a column of the view, and test it in a policy: CREATE POLICY ... USING (visible(label)).
