// Removes the auction, so that ddl.sql can run again.
file -inlinebatch END_OF_DROPS

DROP PROCEDURE PlaceBid IF EXISTS;
DROP PROCEDURE CloseAuction IF EXISTS;
DROP PROCEDURE BidsByMinute IF EXISTS;
DROP TABLE item IF EXISTS CASCADE;
DROP STREAM bid IF EXISTS CASCADE;

END_OF_DROPS
