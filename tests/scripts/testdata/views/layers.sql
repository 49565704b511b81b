-- Streams joined to tables, unions of streams, and views on views.
CREATE TABLE item (id int PRIMARY KEY, kind text);
INSERT INTO item VALUES (1, 'book'), (2, 'toy');
--> INSERT 0 2
CREATE STREAM shop (item int, qty int);
CREATE STREAM web (qty bigint, item int);
CREATE MATERIALIZED VIEW kinds AS SELECT kind, sum(qty), count(DISTINCT qty) FROM shop JOIN item ON item.id = shop.item GROUP BY 1;
CREATE MATERIALIZED VIEW any_kind AS SELECT kind, sum(qty) FROM shop LEFT JOIN item ON item.id = shop.item GROUP BY 1;
CREATE MATERIALIZED VIEW sold AS SELECT item, sum(qty) AS qty FROM (SELECT item, qty FROM shop UNION ALL SELECT item, qty FROM web) s GROUP BY 1;
INSERT INTO shop VALUES (1, 2), (3, 5), (1, 2), (NULL, 1);
--> INSERT 0 4
CREATE MATERIALIZED VIEW best AS SELECT count(*), max(qty), min(qty) FROM sold;
CREATE MATERIALIZED VIEW shelf AS SELECT kind, sum(qty) AS qty FROM item LEFT JOIN sold ON sold.item = item.id GROUP BY 1;
CREATE MATERIALIZED VIEW shelves AS SELECT qty IS NULL AS unsold, count(*) FROM shelf GROUP BY 1;
TABLE best;
--> count bigint | max numeric | min numeric
--> 3 | 5 | 1
TABLE shelves;
--> unsold boolean | count bigint
--> f | 1
--> t | 1
INSERT INTO web VALUES (10, 2), (7, NULL);
--> INSERT 0 2
TABLE kinds;
--> kind text | sum bigint | count bigint
--> book | 4 | 1
TABLE any_kind;
--> kind text | sum bigint
--> NULL | 6
--> book | 4
TABLE best;
--> count bigint | max numeric | min numeric
--> 4 | 10 | 4
TABLE shelf;
--> kind text | qty numeric
--> book | 4
--> toy | 10
TABLE shelves;
--> unsold boolean | count bigint
--> f | 2
BEGIN;
INSERT INTO item VALUES (4, 'game'), (5, 'tool');
--> INSERT 0 2
INSERT INTO shop VALUES (4, 3), (1, 9);
--> INSERT 0 2
TABLE kinds;
--> kind text | sum bigint | count bigint
--> book | 13 | 2
--> game | 3 | 1
TABLE shelf;
--> kind text | qty numeric
--> book | 13
--> game | 3
--> tool | NULL
--> toy | 10
TABLE shelves;
--> unsold boolean | count bigint
--> f | 3
--> t | 1
COMMIT;
-- @crash
TABLE kinds;
--> kind text | sum bigint | count bigint
--> book | 13 | 2
--> game | 3 | 1
TABLE shelf;
--> kind text | qty numeric
--> book | 13
--> game | 3
--> tool | NULL
--> toy | 10
TABLE shelves;
--> unsold boolean | count bigint
--> f | 3
--> t | 1

-- A failure in a view on a view rejects the commit, and leaves nothing.
CREATE MATERIALIZED VIEW risky AS SELECT sum(100 / (qty - 20)) FROM sold;
-- @weir only
INSERT INTO web VALUES (10, 2);
--> ERROR 22012
TABLE sold;
--> item integer | qty numeric
--> 1 | 13
--> 2 | 10
--> 3 | 5
--> 4 | 3
--> NULL | 8
DROP MATERIALIZED VIEW risky;

-- Edits act on the groups, and reach the views on them.
-- @postgres DELETE FROM web WHERE item = 2
DELETE FROM sold WHERE item = 2;
--> DELETE 1
TABLE shelf;
--> kind text | qty numeric
--> book | 13
--> game | 3
--> tool | NULL
--> toy | NULL
-- @postgres UPDATE shop SET qty = -4 WHERE item = 1 AND qty = 9
UPDATE sold SET qty = 0 WHERE item = 1;
--> UPDATE 1
INSERT INTO web VALUES (1, 1), (1, 2);
--> INSERT 0 2
-- @crash
TABLE sold;
--> item integer | qty numeric
--> 1 | 1
--> 2 | 1
--> 3 | 5
--> 4 | 3
--> NULL | 8
TABLE best;
--> count bigint | max numeric | min numeric
--> 5 | 8 | 1
-- @postgres TRUNCATE shop, web
TRUNCATE sold;
TABLE best;
--> count bigint | max numeric | min numeric
--> 0 | NULL | NULL
TABLE shelves;
--> unsold boolean | count bigint
--> t | 4
