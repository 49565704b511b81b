// An auction in Volt's dialect. No bid is stored: views sum them up, and the ledger gets every one.
file drop.sql;

file -inlinebatch END_OF_SCHEMA

CREATE TABLE item EXPORT TO TARGET ledger ON UPDATE_NEW (
  item_id  INTEGER           NOT NULL,
  name     VARCHAR(40 BYTES) NOT NULL,
  sold     TINYINT           DEFAULT '0' NOT NULL,
  price    FLOAT,
  CONSTRAINT pk_item PRIMARY KEY (item_id),
);
PARTITION TABLE item ON COLUMN item_id;

CREATE STREAM bid PARTITION ON COLUMN item_id EXPORT TO TARGET ledger (
  item_id   INTEGER   NOT NULL,
  bidder_id BIGINT    NOT NULL,
  bid_time  TIMESTAMP DEFAULT NOW NOT NULL,
  price     FLOAT     NOT NULL
);

CREATE VIEW standing (item_id, bids, high) AS
  SELECT item_id, COUNT(*), MAX(price) FROM bid GROUP BY item_id;

CREATE VIEW activity AS
  SELECT item_id, TRUNCATE(MINUTE, bid_time) minute, COUNT(*) bids
  FROM bid GROUP BY item_id, TRUNCATE(MINUTE, bid_time);
CREATE INDEX activity_by_minute ON activity (minute);

// Takes a bid if its item is still for sale. The arguments are bidder, time, price and item.
CREATE PROCEDURE PlaceBid PARTITION ON TABLE bid COLUMN item_id PARAMETER 3 AS
  INSERT INTO bid
  SELECT item_id, CAST(? AS BIGINT), CAST(? AS TIMESTAMP), CAST(? AS FLOAT) FROM item WHERE item_id = ? AND sold = 0;

// Sells each item that has a bid, and starts the standings afresh.
CREATE PROCEDURE CloseAuction AS BEGIN
  UPSERT INTO item SELECT i.item_id, i.name, 1, s.high FROM item i, standing s WHERE s.item_id = i.item_id ORDER BY 1;
  DELETE FROM standing;
  SELECT name, DECODE(sold, 1, 'sold', 'unsold') outcome, NVL(price, 0) price FROM item ORDER BY name;
END;

CREATE PROCEDURE BidsByMinute AS
  SELECT minute, SUM(bids) bids FROM activity WHERE minute >= ? GROUP BY minute ORDER BY minute LIMIT ?;

END_OF_SCHEMA
