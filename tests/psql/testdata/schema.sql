CREATE SCHEMA shop;
CREATE TABLE items (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  line serial,
  "Name" varchar(20) NOT NULL DEFAULT 'new' UNIQUE,
  stock int DEFAULT 0 CHECK (stock >= 0),
  price numeric(8, 2) CHECK (price > 0 AND length("Name") < 9 AND (stock < 5 OR tags IS NULL)),
  tags text[],
  added timestamptz DEFAULT now());
CREATE INDEX items_by_price ON items (price DESC, stock);
CREATE TABLE shop.orders (item bigint, day date, PRIMARY KEY (item, day));
CREATE VIEW cheap AS SELECT id,
    price
   FROM items;
CREATE SEQUENCE tickets AS int START 5;
COMMENT ON SCHEMA shop IS 'what we sell';
COMMENT ON TABLE items IS 'the items';
COMMENT ON COLUMN items.price IS 'in euros';
ALTER TABLE items ENABLE ROW LEVEL SECURITY;
CREATE POLICY in_stock ON items USING (stock > 0);
