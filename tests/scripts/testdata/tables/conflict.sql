CREATE TABLE tally (word text PRIMARY KEY, n integer NOT NULL CHECK (n < 100), tag text UNIQUE);
INSERT INTO tally VALUES ('a', 1, 'x'), ('b', 1, NULL);
--> INSERT 0 2

INSERT INTO tally VALUES ('a', 5), ('c', 5), ('c', 6), ('d', 5) ON CONFLICT DO NOTHING RETURNING *;
--> word text | n integer | tag text
--> c | 5 | NULL
--> d | 5 | NULL
--> INSERT 0 2
INSERT INTO tally VALUES ('e', 1, 'x'), ('e', 2, 'y'), ('f', 3, 'y'), ('f', 4, NULL) ON CONFLICT DO NOTHING RETURNING *;
--> word text | n integer | tag text
--> e | 2 | y
--> f | 4 | NULL
--> INSERT 0 2
INSERT INTO tally VALUES ('g', 1), ('a', 2), ('h', 3), ('b', 4)
  ON CONFLICT (word) DO UPDATE SET n = tally.n + excluded.n RETURNING *, old.n, new.n;
--> word text | n integer | tag text | n integer | n integer
--> a | 3 | x | 1 | 3
--> b | 5 | NULL | 1 | 5
--> g | 1 | NULL | NULL | 1
--> h | 3 | NULL | NULL | 3
--> INSERT 0 4
INSERT INTO tally AS t VALUES ('a', 1), ('i', 1), ('a', 50), ('b', 2)
  ON CONFLICT ON CONSTRAINT tally_pkey DO UPDATE SET n = excluded.n WHERE excluded.n > t.n RETURNING *;
--> word text | n integer | tag text
--> a | 50 | x
--> i | 1 | NULL
--> INSERT 0 2
INSERT INTO tally VALUES ('j', 9, 'x') ON CONFLICT (tag) DO UPDATE SET word = excluded.word, tag = excluded.tag RETURNING *;
--> word text | n integer | tag text
--> j | 50 | x
--> INSERT 0 1
INSERT INTO tally VALUES ('b', 0) ON CONFLICT (word, word) WHERE n > 0
  DO UPDATE SET (n, tag) = (SELECT count(*) + excluded.n, max(word) FROM tally t WHERE t.n = tally.n) RETURNING *;
--> word text | n integer | tag text
--> b | 3 | d
--> INSERT 0 1

-- An update that moves a key frees it for the rows after it.
INSERT INTO tally VALUES ('c', 1), ('c', 2) ON CONFLICT (word) DO UPDATE SET word = 'moved' RETURNING *;
--> word text | n integer | tag text
--> c | 2 | NULL
--> moved | 5 | NULL
--> INSERT 0 2
SELECT * FROM tally ORDER BY word;
--> word text | n integer | tag text
--> b | 3 | d
--> c | 2 | NULL
--> d | 5 | NULL
--> e | 2 | y
--> f | 4 | NULL
--> g | 1 | NULL
--> h | 3 | NULL
--> i | 1 | NULL
--> j | 50 | x
--> moved | 5 | NULL

CREATE TABLE big (id integer, part integer, n integer, UNIQUE (id, part));
INSERT INTO big SELECT i * 2, 0, 1 FROM generate_series(1, 3000) i;
--> INSERT 0 3000
INSERT INTO big SELECT i * 7919 % 5000, 0, 1 FROM generate_series(1, 5000) i ON CONFLICT (part, id) DO UPDATE SET n = big.n + 1;
--> INSERT 0 5000
INSERT INTO big SELECT i / 2, 0, 1 FROM generate_series(1, 14000) i ON CONFLICT DO NOTHING;
--> INSERT 0 1500
INSERT INTO big VALUES (1, NULL, 1), (1, NULL, 1) ON CONFLICT (id, part) DO UPDATE SET n = 0;
--> INSERT 0 2
SELECT n, count(*) FROM big GROUP BY n ORDER BY n;
--> n integer | count bigint
--> 1 | 4504
--> 2 | 2499

-- @wording on
INSERT INTO tally VALUES ('b', 1), ('b', 2) ON CONFLICT (word) DO UPDATE SET n = 1;
--> ERROR 21000: ON CONFLICT DO UPDATE command cannot affect row a second time
--> HINT: Ensure that no rows proposed for insertion within the same command have duplicate constrained values.
INSERT INTO tally VALUES ('z', 1), ('z', 2) ON CONFLICT (word) DO UPDATE SET n = 1 WHERE false;
--> ERROR 21000: ON CONFLICT DO UPDATE command cannot affect row a second time
--> HINT: Ensure that no rows proposed for insertion within the same command have duplicate constrained values.
INSERT INTO big SELECT i % 3000, 1, 1 FROM generate_series(1, 3001) i ON CONFLICT (id, part) DO UPDATE SET n = 0;
--> ERROR 21000: ON CONFLICT DO UPDATE command cannot affect row a second time
--> HINT: Ensure that no rows proposed for insertion within the same command have duplicate constrained values.
INSERT INTO tally VALUES ('z', 1, 'x') ON CONFLICT (word) DO NOTHING;
--> ERROR 23505: duplicate key value violates unique constraint "tally_tag_key"
--> DETAIL: Key (tag)=(x) already exists.
INSERT INTO tally VALUES ('b', 1) ON CONFLICT (word) DO UPDATE SET tag = 'x';
--> ERROR 23505: duplicate key value violates unique constraint "tally_tag_key"
--> DETAIL: Key (tag)=(x) already exists.
INSERT INTO tally VALUES ('b', 1) ON CONFLICT (word) DO UPDATE SET n = 100;
--> ERROR 23514: new row for relation "tally" violates check constraint "tally_n_check"
--> DETAIL: Failing row contains (b, 100, d).
INSERT INTO tally VALUES ('b', NULL) ON CONFLICT DO NOTHING;
--> ERROR 23502: null value in column "n" of relation "tally" violates not-null constraint
--> DETAIL: Failing row contains (b, null, null).
INSERT INTO tally VALUES ('b', 1) ON CONFLICT DO UPDATE SET n = 1;
--> ERROR 42601: ON CONFLICT DO UPDATE requires inference specification or constraint name (at 35)
--> HINT: For example, ON CONFLICT (column_name).
INSERT INTO tally VALUES ('b', 1) ON CONFLICT (word DESC) DO NOTHING;
--> ERROR 42P10: ASC/DESC is not allowed in ON CONFLICT clause (at 47)
INSERT INTO tally VALUES ('b', 1) ON CONFLICT (n) DO NOTHING;
--> ERROR 42P10: there is no unique or exclusion constraint matching the ON CONFLICT specification
INSERT INTO tally VALUES ('b', 1) ON CONFLICT (lower(word)) DO NOTHING;
--> ERROR 42P10: there is no unique or exclusion constraint matching the ON CONFLICT specification
INSERT INTO tally VALUES ('b', 1) ON CONFLICT (colour) DO NOTHING;
--> ERROR 42703: column "colour" does not exist (at 47)
INSERT INTO tally VALUES ('b', 1) ON CONFLICT ON CONSTRAINT missing DO NOTHING;
--> ERROR 42704: constraint "missing" for table "tally" does not exist
INSERT INTO tally VALUES ('b', 1) ON CONFLICT ON CONSTRAINT tally_n_check DO NOTHING;
--> ERROR 42809: constraint in ON CONFLICT clause has no associated index
INSERT INTO tally VALUES ('b', 1) ON CONFLICT (word) DO UPDATE SET n = n + 1;
--> ERROR 42702: column reference "n" is ambiguous (at 72)
INSERT INTO tally VALUES ('b', 1) ON CONFLICT (word) DO UPDATE SET n = 1 RETURNING excluded.n;
--> ERROR 42P01: invalid reference to FROM-clause entry for table "excluded" (at 84)
--> DETAIL: There is an entry for table "excluded", but it cannot be referenced from this part of the query.
