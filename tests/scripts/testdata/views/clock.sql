-- A view on a stream has no clock, so a row whose text needs one is refused.
CREATE STREAM events (day text);
CREATE MATERIALIZED VIEW days AS SELECT day::date AS day, count(*) FROM events GROUP BY 1;
INSERT INTO events VALUES ('2024-02-29');
--> INSERT 0 1
-- @wording on
-- @weir only
INSERT INTO events VALUES ('2024-02-29'), ('today');
--> ERROR 0A000: reading the time "today" in a view on a stream is not supported
--> HINT: Such a view has no clock. Give the stream a column with DEFAULT now().
--> CONTEXT: materialized view "days"
-- @weir only
INSERT INTO events VALUES ('now');
--> ERROR 0A000: reading the time "now" in a view on a stream is not supported
--> HINT: Such a view has no clock. Give the stream a column with DEFAULT now().
--> CONTEXT: materialized view "days"
SELECT * FROM days;
--> day date | count bigint
--> 2024-02-29 | 1
SELECT word::date - current_date FROM (VALUES ('today'), ('tomorrow')) v(word);
--> ?column? integer
--> 0
--> 1
