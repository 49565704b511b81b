-- @weir only from here
CREATE TABLE kinds (a TINYINT, b SMALLINT, c INTEGER, d BIGINT, e FLOAT, f DECIMAL, g VARBINARY(2), h VARCHAR(3), i TIMESTAMP, j VARBINARY);
INSERT INTO kinds VALUES (-127, 1, 1, 1, 1.5, 1.25, '\x0102', 'ééé', '2024-01-01', '\x00');
--> INSERT 0 1
SELECT *, CAST(c AS TINYINT) FROM kinds;
--> a smallint | b smallint | c integer | d bigint | e double precision | f numeric | g bytea | h character varying(3) | i timestamp without time zone | j bytea | c smallint
--> -127 | 1 | 1 | 1 | 1.5 | 1.25 | \x0102 | ééé | 2024-01-01 00:00:00 | \x00 | 1
INSERT INTO kinds (a) VALUES (-128);
--> ERROR 23514
INSERT INTO kinds (g) VALUES ('\x010203');
--> ERROR 23514
CREATE TABLE account (id INTEGER NOT NULL, email VARCHAR(20) ASSUMEUNIQUE, a INTEGER DEFAULT 7, b INTEGER, PRIMARY KEY (id), ASSUMEUNIQUE (a, b),);
PARTITION TABLE account ON COLUMN id;
PARTITION TABLE account ON COLUMN absent;
--> ERROR 42703
PARTITION TABLE absent ON COLUMN id;
--> ERROR 42P01
CREATE ASSUMEUNIQUE INDEX by_b ON account (b);
-- An index materializes a plain view. The views that read it go on following it.
CREATE VIEW by_a (a, n, top) AS SELECT a, COUNT(*), MAX(b) FROM account GROUP BY a;
CREATE VIEW known AS SELECT id, b FROM account WHERE id > 1;
CREATE MATERIALIZED VIEW overall AS SELECT sum(b) AS b FROM known;
INSERT INTO account VALUES (1, 'ann@a', 1, 1);
--> INSERT 0 1
CREATE INDEX IF NOT EXISTS by_b ON by_a (n);
SELECT name FROM weir_views ORDER BY 1;
--> name name
--> overall
CREATE INDEX known_b ON known (b);
CREATE INDEX by_a_top ON by_a (top);
SELECT name FROM weir_views ORDER BY 1;
--> name name
--> by_a
--> known
--> overall
INSERT INTO account VALUES (2, 'ann@a', 2, 2);
--> ERROR 23505
INSERT INTO account VALUES (2, 'bob@a', 2, 1);
--> ERROR 23505
-- UPSERT keeps the columns that it does not list, and takes repeated keys in order.
UPSERT INTO account (id, b) VALUES (1, 10), (2, 20);
--> INSERT 0 2
UPSERT INTO account VALUES (3, 'c@a', 1, 30), (3, 'd@a', 2, 31), (1, 'e@a', 1, 11), (3, 'f@a', 1, 32), (1, 'g@a', 3, 12);
--> INSERT 0 5
UPSERT INTO account (id, b) SELECT id + 2, b + 100 FROM account WHERE id < 3 ORDER BY id;
--> INSERT 0 2
UPSERT INTO account (id) VALUES (1) RETURNING *;
--> id integer | email character varying(20) | a integer | b integer
--> 1 | g@a | 3 | 12
--> INSERT 0 1
SELECT * FROM account ORDER BY id;
--> id integer | email character varying(20) | a integer | b integer
--> 1 | g@a | 3 | 12
--> 2 | NULL | 7 | 20
--> 3 | f@a | 1 | 112
--> 4 | NULL | 7 | 120
SELECT * FROM by_a ORDER BY a;
--> a integer | n bigint | top integer
--> 1 | 1 | 112
--> 3 | 1 | 12
--> 7 | 2 | 120
SELECT a FROM by_a WHERE top = 112;
--> a integer
--> 1
SELECT * FROM overall;
--> b bigint
--> 252
SELECT id FROM account WHERE email IN ('c@a', 'd@a', 'e@a', 'f@a', 'g@a') ORDER BY 1;
--> id integer
--> 1
--> 3
UPSERT INTO account (id, b) VALUES (9, 12);
--> ERROR 23505
UPSERT INTO kinds (a) VALUES (1);
--> ERROR 42P10
UPSERT INTO account VALUES (1) ON CONFLICT DO NOTHING;
--> ERROR 42601
DELETE FROM by_a;
--> ERROR 42809
CREATE VIEW joined AS SELECT k.h, COUNT(*) n FROM account x INNER JOIN kinds k ON k.c = x.id GROUP BY k.h;
CREATE INDEX joined_n ON joined (n);
CREATE VIEW ranked AS SELECT id FROM account ORDER BY b LIMIT 1;
CREATE INDEX ranked_id ON ranked (id);
--> ERROR 0A000
-- @crash
DELETE FROM account WHERE id = 2;
--> DELETE 1
SELECT * FROM by_a ORDER BY a;
--> a integer | n bigint | top integer
--> 1 | 1 | 112
--> 3 | 1 | 12
--> 7 | 1 | 120
SELECT * FROM joined;
--> h character varying(3) | n bigint
--> ééé | 1
DROP TABLE account IF EXISTS CASCADE;
-- TTL and MIGRATE
CREATE TABLE visit MIGRATE TO TARGET archive (id INTEGER PRIMARY KEY, seen TIMESTAMP DEFAULT NOW NOT NULL, born TIMESTAMP)
  USING TTL 3600 ON COLUMN seen MAX_FREQUENCY 1 BATCH_SIZE 500;
CREATE INDEX visit_seen ON visit (seen) WHERE NOT MIGRATING;
INSERT INTO visit VALUES (1, NOW, NOW), (2, DATEADD(MINUTE, -30, NOW), NOW), (3, DATEADD(HOUR, -2, NOW), NOW), (4, NOW, '2001-01-01'), (5, NOW, NOW);
--> INSERT 0 5
SELECT id FROM visit WHERE NOT MIGRATING ORDER BY 1;
--> id integer
--> 1
--> 2
--> 4
--> 5
ALTER TABLE visit ALTER USING TTL 10 MINUTES ON COLUMN seen BATCH_SIZE 1;
SELECT id FROM visit ORDER BY 1;
--> id integer
--> 1
--> 4
--> 5
ALTER TABLE visit ALTER USING TTL 2 DAYS ON COLUMN born;
SELECT id FROM visit ORDER BY 1;
--> id integer
--> 1
--> 5
MIGRATE FROM visit WHERE id = 5 AND NOT MIGRATING();
--> DELETE 1
SELECT id FROM visit ORDER BY 1;
--> id integer
--> 1
SELECT indexname FROM pg_indexes WHERE tablename = 'visit' ORDER BY 1;
--> indexname name
--> visit_born_expiry
--> visit_pkey
--> visit_seen
CREATE TABLE manual MIGRATE TO TOPIC archive (id INTEGER, at TIMESTAMP);
INSERT INTO manual VALUES (1, NOW), (2, NOW), (3, '2001-01-01');
--> INSERT 0 3
BEGIN;
MIGRATE FROM manual;
--> DELETE 3
ROLLBACK;
MIGRATE FROM manual WHERE id = 1;
--> DELETE 1
ALTER TABLE manual ADD USING TTL 1 HOURS ON COLUMN at;
SELECT id FROM manual;
--> id integer
--> 2
MIGRATE FROM kinds WHERE a = 1;
--> ERROR 42809
CREATE TABLE twice (at TIMESTAMP) USING TTL 1 ON COLUMN at BATCH_SIZE 1 BATCH_SIZE 2;
--> ERROR 42601
-- USER is a table wherever PostgreSQL gives the word no meaning.
CREATE TABLE USER (id INTEGER NOT NULL PRIMARY KEY);
PARTITION TABLE USER ON COLUMN id;
CREATE INDEX user_id ON USER (id);
INSERT INTO USER VALUES (1), (2);
--> INSERT 0 2
DELETE FROM USER WHERE id = 2;
--> DELETE 1
CREATE PROCEDURE users AS SELECT USER.id FROM USER;
CALL users();
--> id integer
--> 1
CALL USER.select(1);
--> id integer
--> 1
SELECT * FROM "user";
--> id integer
--> 1
