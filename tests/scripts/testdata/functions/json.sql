CREATE TABLE t (id int PRIMARY KEY, j json, b jsonb);
INSERT INTO t SELECT id, v::json, v::jsonb FROM (VALUES (1, '{"b": [1,  {"c": "x\ty"}], "a": 1.50, "n": null}'), (2, '["a", 2]'), (3, '"a"'), (4, NULL)) x(id, v);
--> INSERT 0 4
SELECT j -> 'b', b -> 'b', j ->> 'a', b ->> 'n', b -> -1, j #> '{b,1}', b #>> '{b,1,c}', b['b'][0], jsonb_typeof(b), json_extract_path_text(j, 'b', '0') FROM t ORDER BY id;
--> ?column? json | ?column? jsonb | ?column? text | ?column? text | ?column? jsonb | ?column? json | ?column? text | b jsonb | jsonb_typeof text | json_extract_path_text text
--> [1,  {"c": "x\ty"}] | [1, {"c": "x\ty"}] | 1.50 | NULL | NULL | {"c": "x\ty"} | x	y | 1 | object | 1
--> NULL | NULL | NULL | NULL | 2 | NULL | NULL | NULL | array | NULL
--> NULL | NULL | NULL | NULL | "a" | NULL | NULL | NULL | string | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT b ? 'a', b ?| '{x,n}', b ?& '{a,b}', b @> '{"a": 1.5}', b @> '"a"', '[2]' <@ b FROM t ORDER BY id;
--> ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean
--> t | t | t | t | f | f
--> t | f | f | f | t | t
--> t | f | f | f | t | f
--> NULL | NULL | NULL | NULL | NULL | NULL
SELECT b || '{"a": 0}', b - 'a', b #- '{0}', jsonb_strip_nulls(b), jsonb_set(b, '{1}', '9'), jsonb_insert(b, '{0}', 'true') FROM t WHERE id < 3 ORDER BY id;
--> ?column? jsonb | ?column? jsonb | ?column? jsonb | jsonb_strip_nulls jsonb | jsonb_set jsonb | jsonb_insert jsonb
--> {"a": 0, "b": [1, {"c": "x\ty"}], "n": null} | {"b": [1, {"c": "x\ty"}], "n": null} | {"a": 1.50, "b": [1, {"c": "x\ty"}], "n": null} | {"a": 1.50, "b": [1, {"c": "x\ty"}]} | {"1": 9, "a": 1.50, "b": [1, {"c": "x\ty"}], "n": null} | {"0": true, "a": 1.50, "b": [1, {"c": "x\ty"}], "n": null}
--> ["a", 2, {"a": 0}] | [2] | [2] | ["a", 2] | ["a", 9] | [true, "a", 2]
SELECT b - 'a' FROM t WHERE id = 3;
--> ERROR 22023
SELECT j = j FROM t;
--> ERROR 42883
SELECT jsonb_pretty(b) FROM t WHERE id = 1;
--> jsonb_pretty text
--> {\n    "a": 1.50,\n    "b": [\n        1,\n        {\n            "c": "x\ty"\n        }\n    ],\n    "n": null\n}
SELECT e.* FROM t, jsonb_each(b) e WHERE id = 1;
--> key text | value jsonb
--> a | 1.50
--> b | [1, {"c": "x\ty"}]
--> n | null
SELECT json_each_text(j), json_object_keys(j) FROM t WHERE id = 1;
--> json_each_text record | json_object_keys text
--> (a,1.50) | a
--> (b,"[1,  {""c"": ""x\\ty""}]") | b
--> (n,) | n
SELECT value, jsonb_array_length(b) FROM t, jsonb_array_elements_text(b) WHERE id = 2;
--> value text | jsonb_array_length integer
--> 2 | 2
--> a | 2
SELECT jsonb_array_elements('{}');
--> ERROR 22023
SELECT json_build_object('b', 1, 'a', ARRAY['x', NULL]), jsonb_build_object('b', 1, 2, ROW(1, 'x')), json_build_array(1.0, NULL, 'NaN'::float8, TIMESTAMPTZ '2024-01-01 10:00+00'), json_object('{a,1}');
--> json_build_object json | jsonb_build_object jsonb | json_build_array json | json_object json
--> {"b" : 1, "a" : ["x",null]} | {"2": {"f1": 1, "f2": "x"}, "b": 1} | [1.0, null, "NaN", "2024-01-01T10:00:00+00:00"] | {"a" : "1"}
SELECT json_build_object('a');
--> ERROR 22023
SELECT to_json(t), to_jsonb(t), row_to_json(ROW(id, 'x')), array_to_json(ARRAY[id]) FROM t WHERE id = 2;
--> to_json json | to_jsonb jsonb | row_to_json json | array_to_json json
--> {"id":2,"j":["a", 2],"b":["a", 2]} | {"b": ["a", 2], "j": ["a", 2], "id": 2} | {"f1":2,"f2":"x"} | [2]
SELECT to_json('a');
--> ERROR 42804
