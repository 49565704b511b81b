-- @wording on
CREATE TABLE dept (id int PRIMARY KEY, name text NOT NULL, city varchar(10));
CREATE TABLE emp (id int PRIMARY KEY, name text, dept int, boss int, pay numeric(8,2), hired date);
INSERT INTO dept VALUES (1, 'sales', 'Oslo'), (2, 'ops', 'Lima'), (3, 'legal', NULL), (4, 'labs', 'Oslo');
--> INSERT 0 4
INSERT INTO emp VALUES (1, 'ann', 1, NULL, 500, '2020-01-10'), (2, 'bo', 1, 1, 300, '2020-01-12'), (3, 'cy', 2, 1, 300, '2021-06-01'), (4, 'di', 2, 3, 250.5, '2021-06-01'), (5, 'ed', NULL, 3, NULL, NULL), (6, 'flo', 1, 2, 300, '2022-03-05'), (7, 'gus', 9, 6, 100, '2022-03-06');
--> INSERT 0 7

-- In FROM.
SELECT * FROM generate_series(1, 3);
--> generate_series integer
--> 1
--> 2
--> 3
SELECT g, g.g FROM generate_series(1, 2) g;
--> g integer | g integer
--> 1 | 1
--> 2 | 2
SELECT * FROM unnest(ARRAY['a', 'b']) WITH ORDINALITY;
--> unnest text | ordinality bigint
--> a | 1
--> b | 2
SELECT * FROM unnest(ARRAY[1, 2, 3], ARRAY['a']) WITH ORDINALITY AS u (n, t, i);
--> n integer | t text | i bigint
--> 1 | a | 1
--> 2 | NULL | 2
--> 3 | NULL | 3
SELECT * FROM ROWS FROM (generate_series(1, 2), upper('x'), jsonb_each('{"a": 1}'));
--> generate_series integer | upper text | key text | value jsonb
--> 1 | X | a | 1
--> 2 | NULL | NULL | NULL
SELECT * FROM lower('A') l;
--> l text
--> a
SELECT e, key FROM jsonb_each_text('{"a": 1, "b": null}') e;
--> e record | key text
--> (a,1) | a
--> (b,) | b
SELECT x, value FROM jsonb_array_elements('[1]') x;
--> x jsonb | value jsonb
--> 1 | 1
SELECT id, g, ordinality FROM dept, generate_series(id, 2) WITH ORDINALITY g (g) ORDER BY 1, 2;
--> id integer | g integer | ordinality bigint
--> 1 | 1 | 1
--> 1 | 2 | 2
--> 2 | 2 | 1
SELECT id, g FROM dept LEFT JOIN generate_series(id, 2) g ON g > 1 ORDER BY 1, 2;
--> id integer | g integer
--> 1 | 2
--> 2 | 2
--> 3 | NULL
--> 4 | NULL

-- In the select list, where several run in step.
SELECT generate_series(1, 3), unnest(ARRAY['a', 'b']), 0;
--> generate_series integer | unnest text | ?column? integer
--> 1 | a | 0
--> 2 | b | 0
--> 3 | NULL | 0
SELECT id, generate_series(1, 3 - id) * 10 AS g FROM dept ORDER BY g DESC, id;
--> id integer | g integer
--> 1 | 20
--> 1 | 10
--> 2 | 10
SELECT rank() OVER (ORDER BY generate_series(1, id)) FROM dept WHERE id < 3 ORDER BY 1;
--> rank bigint
--> 1
--> 1
--> 3
SELECT generate_series(1, generate_series(1, 3));
--> generate_series integer
--> 1
--> 1
--> 1
--> 2
--> 2
--> 3
SELECT (jsonb_each('{"a": 1, "b": 2}')).*, jsonb_each('{"c": 3}');
--> key text | value jsonb | jsonb_each record
--> a | 1 | (c,3)
--> b | 2 | NULL
SELECT (e).key FROM (SELECT jsonb_each('{"a": 1}') AS e) s;
--> key text
--> a
SELECT unnest(array_agg(id ORDER BY id DESC)), count(*) FROM dept LIMIT 2;
--> unnest integer | count bigint
--> 3 | 4
--> 4 | 4
SELECT unnest(ARRAY[dept, boss]) AS k, count(*) FROM emp GROUP BY 1 ORDER BY 1;
--> k integer | count bigint
--> 1 | 5
--> 2 | 3
--> 3 | 2
--> 6 | 1
--> 9 | 1
--> NULL | 2
SELECT DISTINCT generate_series(1, id) FROM dept ORDER BY generate_series(1, id);
--> generate_series integer
--> 1
--> 2
--> 3
--> 4
SELECT count(*), count(a), sum(b) FROM (SELECT generate_series(1, 2500 * id) AS a, generate_series(1, 5001) AS b FROM dept) s;
--> count bigint | count bigint | sum bigint
--> 27502 | 25000 | 50030004

-- Where they are not allowed.
SELECT 1 WHERE generate_series(1, 2) > 1;
--> ERROR 0A000: set-returning functions are not allowed in WHERE (at 16)
SELECT CASE WHEN true THEN generate_series(1, 2) END;
--> ERROR 0A000: set-returning functions are not allowed in CASE (at 28)
--> HINT: You might be able to move the set-returning function into a LATERAL FROM item.
SELECT sum(generate_series(1, 2));
--> ERROR 0A000: aggregate function calls cannot contain set-returning function calls (at 12)
--> HINT: You might be able to move the set-returning function into a LATERAL FROM item.
SELECT 1 LIMIT generate_series(1, 2);
--> ERROR 0A000: set-returning functions are not allowed in LIMIT (at 16)
SELECT * FROM abs(generate_series(1, 2));
--> ERROR 0A000: set-returning functions must appear at top level of FROM (at 19)
SELECT * FROM dept, generate_series(1, max(id));
--> ERROR 42803: aggregate functions are not allowed in functions in FROM (at 40)
