-- Usage billing: calls are priced as they arrive, and a month-end close turns the month's totals into invoices.
CREATE TABLE price (service text PRIMARY KEY, per_unit numeric NOT NULL);
CREATE TABLE budget (customer text PRIMARY KEY, monthly numeric NOT NULL);
CREATE TABLE invoice (customer text, month date, units numeric, amount numeric);
INSERT INTO price VALUES ('search', 0.002), ('storage', 0.01);
INSERT INTO budget VALUES ('acme', 100), ('globex', 20);

CREATE STREAM call (customer text NOT NULL, service text NOT NULL, units bigint NOT NULL, at timestamp NOT NULL);

-- A charge has the price that held when its call arrived.
CREATE STREAM charge AS
  SELECT customer, date_trunc('month', at)::date AS month, units, units * per_unit AS amount FROM call JOIN price USING (service);

CREATE MATERIALIZED VIEW unbilled AS
  SELECT customer, month, sum(units) AS units, sum(amount) AS amount FROM charge GROUP BY customer, month;

CREATE ALERT over_budget AS
  SELECT customer, month, amount FROM unbilled JOIN budget USING (customer) WHERE amount > monthly;

INSERT INTO call VALUES
  ('acme', 'search', 12000, '2027-01-04 09:00'), ('globex', 'storage', 1500, '2027-01-11 14:30'), ('acme', 'storage', 300, '2027-01-19 08:15');
UPDATE price SET per_unit = 0.003 WHERE service = 'search';
INSERT INTO call VALUES ('globex', 'search', 2000, '2027-01-31 23:59'), ('acme', 'search', 1000, '2027-02-01 00:01');

SELECT * FROM unbilled ORDER BY month, customer;
SELECT name, payload->>'customer' AS customer, payload->>'amount' AS amount FROM weir_alerts;

-- The close takes exactly what it reads, so a call that arrives meanwhile is either invoiced or still unbilled.
WITH closed AS (DELETE FROM unbilled WHERE month < '2027-02-01' RETURNING *) INSERT INTO invoice SELECT * FROM closed;

-- This call is reported late. The next close bills it.
INSERT INTO call VALUES ('globex', 'storage', 40, '2027-01-31 22:00');

SELECT * FROM invoice ORDER BY customer;
SELECT * FROM unbilled ORDER BY month, customer;
SELECT count(*) AS raised FROM weir_alerts;
