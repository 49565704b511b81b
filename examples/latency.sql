-- The 99th percentile of each host's latency over the last five minutes, and an alert for hosts that fall silent.
CREATE STREAM request (host text NOT NULL, ms float8 NOT NULL, at timestamptz DEFAULT now());

-- A request leaves this view five minutes after its time, with or without further inserts.
CREATE MATERIALIZED VIEW latency AS
  SELECT host, count(*) AS requests, approx_percentile(ms, 0.99) AS p99
  FROM request
  WHERE at > now() - interval '5 minutes'
  GROUP BY host;

-- The alert is raised when a host's last request gets two minutes old. LISTEN silent to hear of it.
CREATE ALERT silent AS
  SELECT host FROM request GROUP BY host HAVING max(at) < now() - interval '2 minutes';

-- An alert is a stream, so a view can keep its history.
CREATE MATERIALIZED VIEW outages AS
  SELECT host, countif(state = 'raised') AS outages, lastval(state) AS state FROM silent GROUP BY host;

-- web-1 is well, one in twenty requests to web-2 is slow, and db-1 was last heard of three minutes ago.
INSERT INTO request SELECT 'web-1', 20 FROM generate_series(1, 1000);
INSERT INTO request SELECT 'web-2', CASE WHEN n % 20 = 0 THEN 900 ELSE 20 END FROM generate_series(1, 1000) n;
INSERT INTO request SELECT 'db-1', 40, now() - interval '3 minutes' FROM generate_series(1, 100);
-- This one comes too late for the window.
INSERT INTO request VALUES ('web-1', 30000, now() - interval '6 minutes');

-- The percentile is within 1% of the true one.
SELECT host, requests, round(p99::numeric, -1) AS p99 FROM latency ORDER BY host;
SELECT combine(requests) AS requests, round(combine(p99)::numeric, -1) AS p99 FROM latency;
SELECT * FROM outages;

INSERT INTO request VALUES ('db-1', 40);
SELECT * FROM outages;
