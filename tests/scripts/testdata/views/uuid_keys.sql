-- A uuid lies in its group's key as it is, but for those that would look like NULL or a long string there.
CREATE STREAM s (id uuid, n int);
CREATE MATERIALIZED VIEW v AS SELECT id, sum(n) AS n FROM s GROUP BY id;
CREATE MATERIALIZED VIEW pairs AS SELECT n % 2 AS odd, id, count(*) AS n FROM s GROUP BY 1, 2;
INSERT INTO s SELECT id::uuid, n FROM generate_series(1, 3) n, unnest(ARRAY[NULL, '00000000-0000-0000-0000-000000000000', '00000000-0000-0000-0000-0000000000fe', '00000000-0000-0000-0000-0000000000ff', '01000000-0000-0000-0000-0000000000ff', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380aff', 'ffffffff-ffff-ffff-ffff-ffffffffffff']) id;
--> INSERT 0 21
SELECT * FROM v ORDER BY id;
--> id uuid | n bigint
--> 00000000-0000-0000-0000-000000000000 | 6
--> 00000000-0000-0000-0000-0000000000fe | 6
--> 00000000-0000-0000-0000-0000000000ff | 6
--> 01000000-0000-0000-0000-0000000000ff | 6
--> a0eebc99-9c0b-4ef8-bb6d-6bb9bd380aff | 6
--> ffffffff-ffff-ffff-ffff-ffffffffffff | 6
--> NULL | 6
-- @crash
INSERT INTO s VALUES ('01000000-0000-0000-0000-0000000000ff', 10), ('00000000-0000-0000-0000-0000000000fe', 20), (NULL, 30), ('a0eebc99-9c0b-4ef8-bb6d-6bb9bd380aff', 40);
--> INSERT 0 4
SELECT * FROM v ORDER BY id;
--> id uuid | n bigint
--> 00000000-0000-0000-0000-000000000000 | 6
--> 00000000-0000-0000-0000-0000000000fe | 26
--> 00000000-0000-0000-0000-0000000000ff | 6
--> 01000000-0000-0000-0000-0000000000ff | 16
--> a0eebc99-9c0b-4ef8-bb6d-6bb9bd380aff | 46
--> ffffffff-ffff-ffff-ffff-ffffffffffff | 6
--> NULL | 36
SELECT n FROM v WHERE id = '00000000-0000-0000-0000-0000000000fe';
--> n bigint
--> 26
SELECT n FROM v WHERE id = '02000000-0000-0000-0000-0000000000ff';
--> n bigint
SELECT id, v.n, sum(pairs.n) FROM v JOIN pairs USING (id) GROUP BY 1, 2 ORDER BY 1;
--> id uuid | n bigint | sum numeric
--> 00000000-0000-0000-0000-000000000000 | 6 | 3
--> 00000000-0000-0000-0000-0000000000fe | 26 | 4
--> 00000000-0000-0000-0000-0000000000ff | 6 | 3
--> 01000000-0000-0000-0000-0000000000ff | 16 | 4
--> a0eebc99-9c0b-4ef8-bb6d-6bb9bd380aff | 46 | 4
--> ffffffff-ffff-ffff-ffff-ffffffffffff | 6 | 3
