SELECT * FROM keys ORDER BY i;
SELECT * FROM totals ORDER BY rows LIMIT 5;
SELECT * FROM overall;
SELECT * FROM kind WHERE name = 'reader' ORDER BY id;
SELECT * FROM prices ORDER BY name;
SET ROLE reader; SELECT name FROM prices;
