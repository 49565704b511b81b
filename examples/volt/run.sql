exec ITEM.insert 1 'brass sextant' 0 null;
exec ITEM.insert 2 'oak chest' 0 null;
exec ITEM.insert 3 clock 0 null;

echo Bidding opens.
exec PlaceBid 71, '2027-01-04 09:00:00', 120, 1;
exec PlaceBid 72, '2027-01-04 09:00:30.25', 45.5, 2;
// A time may be given in microseconds since 1970.
exec PlaceBid 72, 1799053270000000, 150, 1;
SELECT * FROM standing ORDER BY item_id;
exec BidsByMinute '2027-01-04' 10;

echo Bidding closes.
exec CloseAuction;
// This bid comes too late, and is not taken.
exec PlaceBid 73, '2027-01-04 09:05:00', 999, 1;
SELECT COUNT(*) standings FROM standing;
