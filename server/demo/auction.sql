CREATE TABLE item (item_id integer PRIMARY KEY, name text NOT NULL);
INSERT INTO item VALUES
  (1, 'brass sextant'), (2, 'oak chest'), (3, 'wall clock'), (4, 'silver teapot'), (5, 'atlas of 1820');

CREATE STREAM bid_stream PARTITION ON COLUMN item_id EXPORT TO TARGET newfile (
  item_id   integer NOT NULL,
  bidder_id bigint NOT NULL,
  bid_time  timestamp NOT NULL,
  price     double precision NOT NULL
);

CREATE MATERIALIZED VIEW bid_stats (item_id, bids, low, high) AS
  SELECT item_id, count(*), min(price), max(price) FROM bid_stream GROUP BY item_id;
