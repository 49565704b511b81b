-- Many rows look into one document, and then into another.
CREATE TABLE docs (id int, doc jsonb);
INSERT INTO docs VALUES (1, '{"1": 1.50, "10": {"b": [1, null], "a": "x"}, "11": "q\"r", "12": null, "": 0}'), (2, '[0,1,2,3,4,5,6,7,8,9,{"a":[1]},"11",null]'), (3, '"11"');
--> INSERT 0 3
SELECT id, array_agg(doc -> g::text ORDER BY g), array_agg(doc ->> g::text ORDER BY g), array_agg(doc -> g ORDER BY g), array_agg(doc ->> (11 - g) ORDER BY g) FROM docs, generate_series(0, 13 + id - id) g GROUP BY id ORDER BY id;
--> id integer | array_agg jsonb[] | array_agg text[] | array_agg jsonb[] | array_agg text[]
--> 1 | {NULL,1.50,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,"{\"a\": \"x\", \"b\": [1, null]}","\"q\\\"r\"","null",NULL} | {NULL,1.50,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,"{\"a\": \"x\", \"b\": [1, null]}","q\"r",NULL,NULL} | {NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL} | {NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL}
--> 2 | {NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL} | {NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL} | {0,1,2,3,4,5,6,7,8,9,"{\"a\": [1]}","\"11\"","null",NULL} | {11,"{\"a\": [1]}",9,8,7,6,5,4,3,2,1,0,NULL,11}
--> 3 | {NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL} | {NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL} | {"\"11\"",NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL} | {NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,11,11,NULL}
SELECT id, count(*) FILTER (WHERE doc ? g::text), count(*) FILTER (WHERE doc @> to_jsonb(g)), count(*) FILTER (WHERE '{"10": {"a": "x"}}' <@ doc) FROM docs, generate_series(0, 30 + id) g GROUP BY id ORDER BY id;
--> id integer | count bigint | count bigint | count bigint
--> 1 | 4 | 0 | 32
--> 2 | 1 | 10 | 0
--> 3 | 1 | 0 | 0
SELECT jsonb_exists(doc, '11'), jsonb_exists_any(doc, '{1,2}'), jsonb_exists_all(doc, '{1,2}') FROM docs ORDER BY id;
--> jsonb_exists boolean | jsonb_exists_any boolean | jsonb_exists_all boolean
--> t | t | f
--> t | f | f
--> t | f | f
