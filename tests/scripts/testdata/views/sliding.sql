-- Sliding windows, with rows far enough from their edges that no time need pass.
CREATE STREAM s (k text, x int, at timestamptz DEFAULT now(), local timestamp, day date);
SET TimeZone = 'Asia/Kathmandu';
CREATE MATERIALIZED VIEW recent AS SELECT k, count(*) AS n, avg(x) AS mean FROM s WHERE at > now() - interval '1 hour' GROUP BY k;
CREATE MATERIALIZED VIEW upto AS SELECT count(*) FROM s WHERE at BETWEEN current_timestamp - interval '1 week' AND now();
CREATE MATERIALIZED VIEW locals AS SELECT count(*) FROM s WHERE now() - interval '1 hour' < local;
CREATE MATERIALIZED VIEW utc AS SELECT count(*) FROM s WHERE local > (now() AT TIME ZONE 'UTC') + interval '1 hour';
CREATE MATERIALIZED VIEW days AS SELECT count(*) FROM s WHERE day >= current_date - 7;
CREATE MATERIALIZED VIEW months AS SELECT count(*) FROM s WHERE day > now() - interval '1 month';
CREATE MATERIALIZED VIEW ages AS SELECT count(*) FILTER (WHERE now() - at < '1 hour') AS young, count(*) FILTER (WHERE at - now() < '-1 day') AS old FROM s;
CREATE MATERIALIZED VIEW silent AS SELECT k FROM s GROUP BY k HAVING max(at) < now() - interval '2 hours';
INSERT INTO s
  SELECT k, x, now() + age, localtimestamp + age, now() + age
  FROM (VALUES ('a', 1, interval '0'), ('a', 4, '-30 minutes'), ('a', 9, '-3 days'), ('b', 2, '-20 days'), ('c', 3, '2 days'), ('d', 5, '-1 year'), ('e', 6, NULL)) v(k, x, age);
--> INSERT 0 7
INSERT INTO s VALUES ('f', 7, 'infinity', 'infinity', 'infinity'), ('g', 8, '-infinity', '-infinity', '-infinity'),
  ('h', 9, '294000-01-01', '294000-01-01', '5000000-01-01'), ('i', 1, '4000-01-01 BC', '4000-01-01 BC', '4000-01-01 BC');
--> INSERT 0 4
-- @crash
SET TimeZone = 'Asia/Kathmandu';
TABLE recent;
--> k text | n bigint | mean numeric
--> a | 2 | 2.5000000000000000
--> c | 1 | 3.0000000000000000
--> f | 1 | 7.0000000000000000
--> h | 1 | 9.0000000000000000
SELECT * FROM recent WHERE k = 'a';
--> k text | n bigint | mean numeric
--> a | 2 | 2.5000000000000000
SELECT * FROM upto, locals, utc, days, months, ages;
--> count bigint | count bigint | count bigint | count bigint | count bigint | young bigint | old bigint
--> 3 | 5 | 5 | 6 | 7 | 5 | 5
TABLE silent;
--> k text
--> b
--> d
--> g
--> i
-- @postgres SELECT avg(x) AS combine FROM s WHERE at > now() - interval '1 hour'
SELECT combine(mean) FROM recent;
--> combine numeric
--> 4.8000000000000000

-- A policy hides groups of a window as it does any others.
-- @weir only
CREATE ROLE reader;
-- @weir only
GRANT SELECT ON recent TO reader;
-- @weir only
CREATE POLICY p ON recent USING (n > 1);
-- @weir only
SET ROLE reader;
-- @weir only
SELECT k, n FROM recent;
--> k text | n bigint
--> a | 2
-- @weir only
RESET ROLE;

-- @wording on
-- @weir only
UPDATE recent SET n = 0;
--> ERROR 0A000: cannot update materialized view "recent", which has a sliding window (at 19)
--> DETAIL: A value that is set has no time at which to leave the window.
--> HINT: Insert a row that corrects it, or reset the group with DELETE.
-- @weir only
CREATE OR REPLACE MATERIALIZED VIEW upto AS SELECT count(*) FROM s WHERE at BETWEEN now() - interval '2 weeks' AND now();
--> ERROR 42P17: materialized view "upto" would lose its history, because its source or filter would change
--> HINT: Create a view under another name, or drop this one first if its groups may go.
-- @weir only
CREATE MATERIALIZED VIEW bad AS SELECT count(*), now() FROM s;
--> ERROR 0A000: a materialized view cannot use now(), whose value changes
--> HINT: Give the stream or table a column with DEFAULT now(), and use the column. A view can also compare a time with now() plus or minus a constant, as in ts > now() - interval '1 minute'.
-- @weir only
CREATE MATERIALIZED VIEW bad AS SELECT max(now() - at) FROM s;
--> ERROR 0A000: a materialized view cannot use now(), whose value changes
--> HINT: Give the stream or table a column with DEFAULT now(), and use the column. A view can also compare a time with now() plus or minus a constant, as in ts > now() - interval '1 minute'.
-- @weir only
CREATE MATERIALIZED VIEW bad AS SELECT count(*) FROM s WHERE at > date_trunc('hour', now());
--> ERROR 0A000: a materialized view cannot use now(), whose value changes
--> HINT: Give the stream or table a column with DEFAULT now(), and use the column. A view can also compare a time with now() plus or minus a constant, as in ts > now() - interval '1 minute'.
-- @weir only
CREATE MATERIALIZED VIEW bad AS SELECT count(*) FROM s WHERE at > now() - x * interval '1 second';
--> ERROR 0A000: a materialized view cannot use now(), whose value changes
--> HINT: Give the stream or table a column with DEFAULT now(), and use the column. A view can also compare a time with now() plus or minus a constant, as in ts > now() - interval '1 minute'.
-- @weir only
CREATE MATERIALIZED VIEW bad AS SELECT count(*) FROM s WHERE at::time > localtime;
--> ERROR 0A000: a materialized view cannot use now(), whose value changes
--> HINT: Give the stream or table a column with DEFAULT now(), and use the column. A view can also compare a time with now() plus or minus a constant, as in ts > now() - interval '1 minute'.
-- @weir only
CREATE MATERIALIZED VIEW bad AS SELECT count(*) FROM s WHERE at > now() - interval '5000 years';
--> ERROR 0A000: a materialized view cannot use now(), whose value changes
--> HINT: Give the stream or table a column with DEFAULT now(), and use the column. A view can also compare a time with now() plus or minus a constant, as in ts > now() - interval '1 minute'.
-- @weir only
CREATE MATERIALIZED VIEW bad AS SELECT count(*) FROM s WHERE at > clock_timestamp();
--> ERROR 0A000: a materialized view cannot use clock_timestamp(), whose value changes
--> HINT: Give the stream or table a column with that as its default, such as DEFAULT now(), and use the column.
CREATE TABLE t (k text, until timestamptz);
-- @weir only
CREATE MATERIALIZED VIEW bad AS SELECT count(*) FROM s LEFT JOIN t ON t.k = s.k AND until > now();
--> ERROR 0A000: now() in the condition or on the optional side of an outer join in a materialized view is not supported
--> HINT: Make the sliding window a materialized view of its own, and join that.
-- @weir only
CREATE STREAM bad AS SELECT k FROM s WHERE at > now() - interval '1 minute';
--> ERROR 0A000: a derived stream cannot use now(), whose value changes
--> HINT: Give the stream or table a column with DEFAULT now(), and use the column. A view can also compare a time with now() plus or minus a constant, as in ts > now() - interval '1 minute'.
-- @weir only
CREATE MATERIALIZED VIEW bad WITH (step = '1 second') AS SELECT count(*) FROM s;
--> ERROR 22023: step is for a view with a sliding window (at 36)
--> HINT: Write the window as in WHERE ts > now() - interval '1 minute'. A comparison in HAVING is exact, and needs no step.
-- @weir only
CREATE MATERIALIZED VIEW bad WITH (step = '0') AS SELECT count(*) FROM s WHERE at > now();
--> ERROR 22023: step must be an interval above zero, and of at most 1000 years (at 36)
-- @weir only
CREATE MATERIALIZED VIEW bad WITH (step = 'soon') AS SELECT count(*) FROM s WHERE at > now();
--> ERROR 22007: invalid input syntax for type interval: "soon" (at 36)
-- @weir only
CREATE MATERIALIZED VIEW bad WITH (step = '1 s', step = '2 s') AS SELECT count(*) FROM s WHERE at > now();
--> ERROR 22023: parameter "step" specified more than once (at 50)
-- @weir only
CREATE MATERIALIZED VIEW bad WITH (step = '1 ms') AS SELECT count(*) FROM s WHERE at > now() - interval '100001 ms';
--> ERROR 54000: a sliding window can have at most 100000 steps (at 36)
--> HINT: Use a longer step.
-- @weir only
CREATE MATERIALIZED VIEW fine WITH (step = '1 ms') AS SELECT count(*) FROM s WHERE at > now() - interval '100 s';
-- @weir only
CREATE MATERIALIZED VIEW bad AS SELECT countif(at > now() - '1 s'::interval) AS c1, countif(at > now() - '2 s'::interval) AS c2, countif(at > now() - '3 s'::interval) AS c3, countif(at > now() - '4 s'::interval) AS c4, countif(at > now() - '5 s'::interval) AS c5, countif(at > now() - '6 s'::interval) AS c6, countif(at > now() - '7 s'::interval) AS c7, countif(at > now() - '8 s'::interval) AS c8, countif(at > now() - '9 s'::interval) AS c9, countif(at > now() - '10 s'::interval) AS c10, countif(at > now() - '11 s'::interval) AS c11, countif(at > now() - '12 s'::interval) AS c12, countif(at > now() - '13 s'::interval) AS c13, countif(at > now() - '14 s'::interval) AS c14, countif(at > now() - '15 s'::interval) AS c15, countif(at > now() - '16 s'::interval) AS c16, countif(at > now() - '17 s'::interval) AS c17 FROM s;
--> ERROR 54000: a view can have at most 16 comparisons with now() beside those that WHERE joins by AND
-- @weir only
CREATE MATERIALIZED VIEW many AS SELECT countif(at > now() - '1 s'::interval) AS c1, countif(at > now() - '2 s'::interval) AS c2, countif(at > now() - '3 s'::interval) AS c3, countif(at > now() - '4 s'::interval) AS c4, countif(at > now() - '5 s'::interval) AS c5, countif(at > now() - '6 s'::interval) AS c6, countif(at > now() - '7 s'::interval) AS c7, countif(at > now() - '8 s'::interval) AS c8, countif(at > now() - '9 s'::interval) AS c9, countif(at > now() - '10 s'::interval) AS c10, countif(at > now() - '11 s'::interval) AS c11, countif(at > now() - '12 s'::interval) AS c12, countif(at > now() - '13 s'::interval) AS c13, countif(at > now() - '14 s'::interval) AS c14, countif(at > now() - '15 s'::interval) AS c15, countif(at > now() - '16 s'::interval) AS c16 FROM s;
-- @weir only
SELECT name, step FROM weir_views WHERE name IN ('recent', 'fine', 'silent');
--> name name | step interval
--> fine | 00:00:00.001
--> recent | 00:01:00
--> silent | NULL
