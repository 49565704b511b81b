CREATE SCHEMA shop;
CREATE TABLE shop.items (
  id bigint GENERATED ALWAYS AS IDENTITY (START 5) PRIMARY KEY, line serial, "Name" varchar(20) NOT NULL DEFAULT 'new' UNIQUE,
  gone int, price numeric(8, 2) DEFAULT 0 CHECK (price >= 0), code char(3), tags text[], weight real, added timestamptz(3) DEFAULT now(),
  day date, wait interval day to second, ok boolean DEFAULT true, doc jsonb DEFAULT '{}');
ALTER TABLE shop.items DROP gone;
CREATE INDEX by_price ON shop.items (price DESC, code);
CREATE VIEW cheap AS SELECT id, price FROM shop.items WHERE price < 5;
COMMENT ON SCHEMA shop IS 'what we sell';
COMMENT ON TABLE shop.items IS 'the items';
COMMENT ON COLUMN shop.items.price IS 'in euros';
COMMENT ON COLUMN shop.items.code IS 'taken back';
COMMENT ON COLUMN shop.items.code IS NULL;
COMMENT ON INDEX shop.by_price IS 'dearest first';
COMMENT ON CONSTRAINT items_price_check ON shop.items IS 'no gifts';
COMMENT ON VIEW cheap IS 'bargains';
COMMENT ON COLUMN shop.items.nothing IS '';
--> ERROR 42703
COMMENT ON CONSTRAINT nothing ON shop.items IS '';
--> ERROR 42704
COMMENT ON TABLE cheap IS '';
--> ERROR 42809
-- @crash

SELECT n.nspname, relname, relkind, relnatts, relchecks, relhasindex, relhasrules, relpersistence, relreplident, amname,
       pg_table_is_visible(c.oid), obj_description(c.oid, 'pg_class')
FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace LEFT JOIN pg_am a ON a.oid = relam
WHERE nspname IN ('shop', 'public') ORDER BY 1, 2;
--> nspname name | relname name | relkind "char" | relnatts smallint | relchecks smallint | relhasindex boolean | relhasrules boolean | relpersistence "char" | relreplident "char" | amname name | pg_table_is_visible boolean | obj_description text
--> public | cheap | v | 2 | 0 | f | t | p | n | NULL | t | bargains
--> shop | by_price | i | 2 | 0 | f | f | p | n | btree | f | dearest first
--> shop | items | r | 13 | 1 | t | f | p | d | heap | f | the items
--> shop | items_Name_key | i | 1 | 0 | f | f | p | n | btree | f | NULL
--> shop | items_id_seq | S | 3 | 0 | f | f | p | n | NULL | f | NULL
--> shop | items_line_seq | S | 3 | 0 | f | f | p | n | NULL | f | NULL
--> shop | items_pkey | i | 1 | 0 | f | f | p | n | btree | f | NULL
SELECT attnum, attname, format_type(atttypid, atttypmod), attlen, atttypmod, attndims, attbyval, attalign, attstorage, attnotnull,
       atthasdef, attidentity, attcollation, pg_get_expr(adbin, adrelid), col_description(attrelid, attnum)
FROM pg_attribute LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
WHERE attrelid = 'shop.items'::regclass AND attnum > 0 AND NOT attisdropped ORDER BY 1;
--> attnum smallint | attname name | format_type text | attlen smallint | atttypmod integer | attndims smallint | attbyval boolean | attalign "char" | attstorage "char" | attnotnull boolean | atthasdef boolean | attidentity "char" | attcollation oid | pg_get_expr text | col_description text
--> 1 | id | bigint | 8 | -1 | 0 | t | d | p | t | f | a | 0 | NULL | NULL
--> 2 | line | integer | 4 | -1 | 0 | t | i | p | t | t |  | 0 | nextval('shop.items_line_seq'::regclass) | NULL
--> 3 | Name | character varying(20) | -1 | 24 | 0 | f | i | x | t | t |  | 100 | 'new'::character varying | NULL
--> 5 | price | numeric(8,2) | -1 | 524294 | 0 | f | i | m | f | t |  | 0 | 0 | in euros
--> 6 | code | character(3) | -1 | 7 | 0 | f | i | x | f | f |  | 100 | NULL | NULL
--> 7 | tags | text[] | -1 | -1 | 1 | f | i | x | f | f |  | 100 | NULL | NULL
--> 8 | weight | real | 4 | -1 | 0 | t | i | p | f | f |  | 0 | NULL | NULL
--> 9 | added | timestamp(3) with time zone | 8 | 3 | 0 | t | d | p | f | t |  | 0 | now() | NULL
--> 10 | day | date | 4 | -1 | 0 | t | i | p | f | f |  | 0 | NULL | NULL
--> 11 | wait | interval day to second | 16 | 470351871 | 0 | f | d | p | f | f |  | 0 | NULL | NULL
--> 12 | ok | boolean | 1 | -1 | 0 | t | c | p | f | t |  | 0 | true | NULL
--> 13 | doc | jsonb | -1 | -1 | 0 | f | i | x | f | t |  | 0 | '{}'::jsonb | NULL
SELECT indexrelid::regclass, indisunique, indisprimary, indkey, indoption, indcollation, pg_get_indexdef(indexrelid), pg_get_indexdef(indexrelid, 1, true)
FROM pg_index WHERE indrelid = 'shop.items'::regclass ORDER BY indexrelid::regclass::text;
--> indexrelid regclass | indisunique boolean | indisprimary boolean | indkey int2vector | indoption int2vector | indcollation oidvector | pg_get_indexdef text | pg_get_indexdef text
--> shop."items_Name_key" | t | f | 3 | 0 | 100 | CREATE UNIQUE INDEX "items_Name_key" ON shop.items USING btree ("Name") | "Name"
--> shop.by_price | f | f | 5 6 | 3 0 | 0 100 | CREATE INDEX by_price ON shop.items USING btree (price DESC, code) | price
--> shop.items_pkey | t | t | 1 | 0 | 0 | CREATE UNIQUE INDEX items_pkey ON shop.items USING btree (id) | id
SELECT conname, contype, conkey, conindid::regclass, pg_get_constraintdef(oid), obj_description(oid, 'pg_constraint')
FROM pg_constraint WHERE conrelid = 'shop.items'::regclass ORDER BY 1;
--> conname name | contype "char" | conkey smallint[] | conindid regclass | pg_get_constraintdef text | obj_description text
--> items_Name_key | u | {3} | shop."items_Name_key" | UNIQUE ("Name") | NULL
--> items_Name_not_null | n | {3} | - | NOT NULL "Name" | NULL
--> items_id_not_null | n | {1} | - | NOT NULL id | NULL
--> items_line_not_null | n | {2} | - | NOT NULL line | NULL
--> items_pkey | p | {1} | shop.items_pkey | PRIMARY KEY (id) | NULL
--> items_price_check | c | {5} | - | CHECK ((price >= (0)::numeric)) | no gifts
SELECT classoid::regclass, objsubid, description FROM pg_description WHERE objoid >= 16384 ORDER BY 3;
--> classoid regclass | objsubid integer | description text
--> pg_class | 0 | bargains
--> pg_class | 0 | dearest first
--> pg_class | 5 | in euros
--> pg_constraint | 0 | no gifts
--> pg_class | 0 | the items
--> pg_namespace | 0 | what we sell
SELECT objid::regclass, refobjsubid, deptype FROM pg_depend
WHERE classid = 'pg_class'::regclass AND refobjid = 'shop.items'::regclass AND refobjsubid > 0 ORDER BY 2, 3;
--> objid regclass | refobjsubid integer | deptype "char"
--> shop.items_id_seq | 1 | i
--> shop.items_line_seq | 2 | a
--> shop.by_price | 5 | a
--> shop.by_price | 6 | a
SELECT DISTINCT ev_class::regclass FROM pg_depend JOIN pg_rewrite r ON r.oid = objid
WHERE classid = 'pg_rewrite'::regclass AND refobjid = 'shop.items'::regclass;
--> ev_class regclass
--> cheap
SELECT schemaname, tablename, hasindexes FROM pg_tables WHERE schemaname = 'shop';
--> schemaname name | tablename name | hasindexes boolean
--> shop | items | t
SELECT schemaname, viewname FROM pg_views WHERE schemaname = 'public';
--> schemaname name | viewname name
--> public | cheap
SELECT sequencename, data_type, start_value, max_value FROM pg_sequences ORDER BY 1;
--> sequencename name | data_type regtype | start_value bigint | max_value bigint
--> items_id_seq | bigint | 5 | 9223372036854775807
--> items_line_seq | integer | 1 | 2147483647

SELECT table_schema, table_name, table_type FROM information_schema.tables WHERE table_schema IN ('shop', 'public') ORDER BY 1, 2;
--> table_schema name | table_name name | table_type character varying
--> public | cheap | VIEW
--> shop | items | BASE TABLE
SELECT column_name, ordinal_position, column_default, is_nullable, data_type, character_maximum_length, character_octet_length,
       numeric_precision, numeric_precision_radix, numeric_scale, datetime_precision, interval_type, udt_name, is_identity,
       identity_generation, identity_start
FROM information_schema.columns WHERE table_name = 'items' ORDER BY 2;
--> column_name name | ordinal_position integer | column_default character varying | is_nullable character varying(3) | data_type character varying | character_maximum_length integer | character_octet_length integer | numeric_precision integer | numeric_precision_radix integer | numeric_scale integer | datetime_precision integer | interval_type character varying | udt_name name | is_identity character varying(3) | identity_generation character varying | identity_start character varying
--> id | 1 | NULL | NO | bigint | NULL | NULL | 64 | 2 | 0 | NULL | NULL | int8 | YES | ALWAYS | 5
--> line | 2 | nextval('shop.items_line_seq'::regclass) | NO | integer | NULL | NULL | 32 | 2 | 0 | NULL | NULL | int4 | NO | NULL | NULL
--> Name | 3 | 'new'::character varying | NO | character varying | 20 | 80 | NULL | NULL | NULL | NULL | NULL | varchar | NO | NULL | NULL
--> price | 5 | 0 | YES | numeric | NULL | NULL | 8 | 10 | 2 | NULL | NULL | numeric | NO | NULL | NULL
--> code | 6 | NULL | YES | character | 3 | 12 | NULL | NULL | NULL | NULL | NULL | bpchar | NO | NULL | NULL
--> tags | 7 | NULL | YES | ARRAY | NULL | NULL | NULL | NULL | NULL | NULL | NULL | _text | NO | NULL | NULL
--> weight | 8 | NULL | YES | real | NULL | NULL | 24 | 2 | NULL | NULL | NULL | float4 | NO | NULL | NULL
--> added | 9 | now() | YES | timestamp with time zone | NULL | NULL | NULL | NULL | NULL | 3 | NULL | timestamptz | NO | NULL | NULL
--> day | 10 | NULL | YES | date | NULL | NULL | NULL | NULL | NULL | 0 | NULL | date | NO | NULL | NULL
--> wait | 11 | NULL | YES | interval | NULL | NULL | NULL | NULL | NULL | 6 | DAY TO SECOND | interval | NO | NULL | NULL
--> ok | 12 | true | YES | boolean | NULL | NULL | NULL | NULL | NULL | NULL | NULL | bool | NO | NULL | NULL
--> doc | 13 | '{}'::jsonb | YES | jsonb | NULL | NULL | NULL | NULL | NULL | NULL | NULL | jsonb | NO | NULL | NULL
SELECT constraint_name, constraint_type, nulls_distinct FROM information_schema.table_constraints WHERE table_name = 'items' ORDER BY 1;
--> constraint_name name | constraint_type character varying | nulls_distinct character varying(3)
--> items_Name_key | UNIQUE | YES
--> items_Name_not_null | CHECK | NULL
--> items_id_not_null | CHECK | NULL
--> items_line_not_null | CHECK | NULL
--> items_pkey | PRIMARY KEY | NULL
--> items_price_check | CHECK | NULL
SELECT constraint_name, column_name, ordinal_position FROM information_schema.key_column_usage WHERE table_name = 'items' ORDER BY 1;
--> constraint_name name | column_name name | ordinal_position integer
--> items_Name_key | Name | 1
--> items_pkey | id | 1
SELECT constraint_name, column_name FROM information_schema.constraint_column_usage WHERE table_name = 'items' ORDER BY 1;
--> constraint_name name | column_name name
--> items_Name_key | Name
--> items_Name_not_null | Name
--> items_id_not_null | id
--> items_line_not_null | line
--> items_pkey | id
--> items_price_check | price
SELECT constraint_name, check_clause FROM information_schema.check_constraints WHERE constraint_schema = 'shop' ORDER BY 1;
--> constraint_name name | check_clause character varying
--> items_Name_not_null | Name IS NOT NULL
--> items_id_not_null | id IS NOT NULL
--> items_line_not_null | line IS NOT NULL
--> items_price_check | (price >= (0)::numeric)
SELECT sequence_name, data_type, numeric_precision, maximum_value FROM information_schema.sequences;
--> sequence_name name | data_type character varying | numeric_precision integer | maximum_value character varying
--> items_line_seq | integer | 32 | 2147483647
SELECT schema_name FROM information_schema.schemata WHERE schema_name <> 'pg_toast' ORDER BY 1;
--> schema_name name
--> information_schema
--> pg_catalog
--> public
--> shop
