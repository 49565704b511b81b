-- Rows from JSON, by a column definition list.
SELECT * FROM jsonb_to_recordset('[{"a": 1, "b": "x", "c": [1, null, "3"], "d": {"k": 1}}, {"b": 2.50, "c": "{4}", "d": "s", "z": 0}, {"a": null, "d": null}]') AS x(a int, b text, c int[], d jsonb);
--> a integer | b text | c integer[] | d jsonb
--> 1 | x | {1,NULL,3} | {"k": 1}
--> NULL | 2.50 | {4} | "s"
--> NULL | NULL | NULL | NULL
SELECT * FROM json_to_record(' {"a": 1, "a": 1.005, "b": [1,  2], "c": "2024-01-02", "d": true} ') AS (a numeric(5,2), b varchar(9), c date, d bool);
--> a numeric(5,2) | b character varying(9) | c date | d boolean
--> 1.01 | [1,  2] | 2024-01-02 | t
SELECT x, x.a FROM json_to_recordset('[{"a": 1}]') x(a int);
--> x record | a integer
--> (1) | 1
SELECT * FROM jsonb_to_record(NULL) x(a int);
--> a integer
--> NULL
SELECT * FROM jsonb_to_recordset(NULL) x(a int);
--> a integer
SELECT v.n, x.a FROM (VALUES (1, '[{"a": 1}, {"a": 2}]'::jsonb), (2, '[]')) v(n, doc) LEFT JOIN jsonb_to_recordset(doc) x(a int) ON true ORDER BY 1, 2;
--> n integer | a integer
--> 1 | 1
--> 1 | 2
--> 2 | NULL
SELECT count(*), sum(a) FROM jsonb_to_recordset((SELECT jsonb_agg(jsonb_build_object('a', g)) FROM generate_series(1, 5000) g)) x(a int);
--> count bigint | sum bigint
--> 5000 | 12502500
CREATE VIEW listed AS SELECT * FROM jsonb_to_record('{"a": 1}') x(a int, b timestamp with time zone);
SELECT * FROM listed;
--> a integer | b timestamp with time zone
--> 1 | NULL
SELECT * FROM jsonb_to_record('{"a": 1.5}') x(a int);
--> ERROR 22P02
SELECT * FROM jsonb_to_record('{"a": 1}') x(a int[]);
--> ERROR 22P02
SELECT * FROM jsonb_to_record('{"a": "long"}') x(a varchar(2));
--> ERROR 22001
SELECT * FROM jsonb_to_record('[]') x(a int);
--> ERROR 22023
SELECT * FROM jsonb_to_recordset('{}') x(a int);
--> ERROR 22023
SELECT * FROM jsonb_to_recordset('[1]') x(a int);
--> ERROR 22023
SELECT * FROM jsonb_to_record('{}');
--> ERROR 42601
SELECT jsonb_to_record('{}');
--> ERROR 0A000
SELECT * FROM jsonb_to_record('{}') x(a int, a text);
--> ERROR 42701
SELECT * FROM jsonb_to_record('{}') x(a nothing);
--> ERROR 42704
SELECT * FROM jsonb_to_record('{}') WITH ORDINALITY x(a int);
--> ERROR 42601
SELECT * FROM generate_series(1, 2) x(a int);
--> ERROR 42601
