-- Joins without a plain equality.
CREATE TABLE t (id int PRIMARY KEY, g int, links int[]);
INSERT INTO t SELECT i, nullif(i % 10, 0), CASE WHEN i % 4 > 0 THEN ARRAY[i + 1, i + 1, NULL, i * 2] END FROM generate_series(1, 3000) i;
--> INSERT 0 3000
SELECT count(*), sum(y.id) FROM t x JOIN t y ON y.id BETWEEN x.id AND x.id + 2;
--> count bigint | sum bigint
--> 8997 | 13504496
SELECT count(*), sum(y.id) FROM t y JOIN t x ON y.id > x.id AND y.id < x.id + x.g WHERE y.g <> 3 AND y.id > 100;
--> count bigint | sum bigint
--> 8120 | 12588320
SELECT count(*), count(y.id) FROM t x LEFT JOIN t y ON y.id > x.id AND y.id < x.id + x.g AND y.g = 2 AND x.g > 4;
--> count bigint | count bigint
--> 3000 | 897
SELECT count(*), count(x.id) FROM t y LEFT JOIN t x ON y.id BETWEEN x.id + 5 AND x.id + 6 WHERE y.id < 20;
--> count bigint | count bigint
--> 32 | 27
SELECT count(*), sum(y.id) FROM t x JOIN t y ON y.id = x.id OR y.id = x.g;
--> count bigint | sum bigint
--> 5691 | 4514955
SELECT count(*), count(y.id), sum(y.id) FROM t x LEFT JOIN t y ON y.id = ANY (x.links);
--> count bigint | count bigint | sum bigint
--> 4124 | 3374 | 5064748
SELECT count(*), sum(z.id) FROM t x JOIN t y ON y.id = ANY (x.links) JOIN t z ON z.id = y.g;
--> count bigint | sum bigint
--> 2849 | 14248
SELECT id, (SELECT count(*) FROM t x JOIN t y ON y.id BETWEEN x.id AND x.id + o.g WHERE x.id < o.id) FROM t o WHERE id < 4 ORDER BY 1;
--> id integer | count bigint
--> 1 | 0
--> 2 | 3
--> 3 | 8
SELECT count(*) FROM t x JOIN t y ON (x.id = y.id AND x.g = 1) OR (y.g = 2 AND x.id = y.id);
--> count bigint
--> 600
SELECT count(*) FROM t WHERE (g = 1 AND id < 50) OR g = 1;
--> count bigint
--> 300
UPDATE t SET g = -1 FROM t x WHERE t.id = ANY (x.links) AND x.id < 4;
--> UPDATE 4
-- @weir only
EXPLAIN SELECT 1 FROM t x JOIN t y ON y.id = ANY (x.links);
--> QUERY PLAN text
--> Compute: 1
-->   ->  Lateral Join
-->         ->  Seq Scan on t x
-->         ->  Filter: (y.id = ANY (x.links))
-->               ->  Index Scan using t_pkey on t y
-->                     Index Cond: id = ANY (x.links)
-- @weir only
EXPLAIN SELECT 1 FROM t x JOIN t y ON (x.id = y.id AND x.g = 1) OR (y.g = 2 AND x.id = y.id);
--> QUERY PLAN text
--> Compute: 1
-->   ->  Hash Join
-->         Hash Cond: x.id = y.id
-->         Join Filter: ((x.g = 1) OR (y.g = 2))
-->         Lookup If Few Keys: x using t_pkey, y using t_pkey
-->         ->  Seq Scan on t x
-->         ->  Seq Scan on t y
