CREATE TABLE t (id int PRIMARY KEY, a int[]);
INSERT INTO t VALUES (1, '{3,1,2}'), (2, '{}'), (3, NULL), (4, '{5,NULL}');
--> INSERT 0 4
SELECT a[1], a[id], a[2:], a[:1], a[0:9], cardinality(a), array_length(a, 1), array_dims(a) FROM t ORDER BY id;
--> a integer | a integer | a integer[] | a integer[] | a integer[] | cardinality integer | array_length integer | array_dims text
--> 3 | 3 | {1,2} | {3} | {3,1,2} | 3 | 3 | [1:3]
--> NULL | NULL | {} | {} | {} | 0 | NULL | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 5 | NULL | {NULL} | {5} | {5,NULL} | 2 | 2 | [1:2]
SELECT a || 9, 0 || a, a || a, a || '{7}', a || 1.5, array_remove(a, NULL), array_replace(a, 1, 0), array_position(a, 2), array_to_string(a, '-', '?'), array_sort(a) FROM t ORDER BY id;
--> ?column? integer[] | ?column? integer[] | ?column? integer[] | ?column? integer[] | ?column? numeric[] | array_remove integer[] | array_replace integer[] | array_position integer | array_to_string text | array_sort integer[]
--> {3,1,2,9} | {0,3,1,2} | {3,1,2,3,1,2} | {3,1,2,7} | {3,1,2,1.5} | {3,1,2} | {3,0,2} | 3 | 3-1-2 | {1,2,3}
--> {9} | {0} | {} | {7} | {1.5} | {} | {} | NULL |  | {}
--> {9} | {0} | NULL | {7} | {1.5} | NULL | NULL | NULL | NULL | NULL
--> {5,NULL,9} | {0,5,NULL} | {5,NULL,5,NULL} | {5,NULL,7} | {5,NULL,1.5} | {5} | {5,NULL} | NULL | 5-? | {5,NULL}
SELECT a @> '{1}', a <@ '{1,2,3,5}', a && ARRAY[5, 2], a = '{}', a < '{4}' FROM t ORDER BY id;
--> ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean
--> t | t | t | f | t
--> f | t | f | t | t
--> NULL | NULL | NULL | NULL | NULL
--> f | f | t | f | f
SELECT ARRAY[1, 2.5], ARRAY['a', NULL], ARRAY[]::date[], array_fill(7, ARRAY[2]), trim_array(ARRAY[1, 2, 3], 1), array_reverse(ARRAY[1, 2]), cardinality(array_sample(ARRAY[1, 2, 3], 2));
--> array numeric[] | array text[] | array date[] | array_fill integer[] | trim_array integer[] | array_reverse integer[] | cardinality integer
--> {1,2.5} | {a,NULL} | {} | {7,7} | {1,2} | {2,1} | 2
SELECT ARRAY[];
--> ERROR 42P18
SELECT ARRAY[1, true];
--> ERROR 42804
SELECT id[1] FROM t;
--> ERROR 42804
SELECT id, unnest(a), generate_subscripts(a, 1, true) FROM t ORDER BY 1, 3;
--> id integer | unnest integer | generate_subscripts integer
--> 1 | 2 | 1
--> 1 | 1 | 2
--> 1 | 3 | 3
--> 4 | NULL | 1
--> 4 | 5 | 2
SELECT * FROM generate_series(10, 1, -4), generate_series(0.5, 1.6) n ORDER BY 1, 2;
--> generate_series integer | n numeric
--> 2 | 0.5
--> 2 | 1.5
--> 6 | 0.5
--> 6 | 1.5
--> 10 | 0.5
--> 10 | 1.5
SELECT count(*), sum(g) FROM generate_series(1, 10000) g;
--> count bigint | sum bigint
--> 10000 | 50005000
SELECT generate_series(9223372036854775806, 9223372036854775807);
--> generate_series bigint
--> 9223372036854775806
--> 9223372036854775807
SELECT generate_series(1, 2, 0);
--> ERROR 22023
