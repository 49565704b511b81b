-- psql prints what use_psql.out holds. tests/psql has its describe commands and tab completion.
\set VERBOSITY sqlstate
\set words 'it''s "naïve" \\ ☃'
INSERT INTO samples VALUES (true, -32768, 2147483647, -9007199254740993, 1.5, 0.1, 12345678901234567890.0123,
  :'words', 'AB-1', '\x00ff5c', '0b9f3c1e-5d2a-4e7b-8c6f-1a2b3c4d5e6f', '{"a":[1,null]}', '2024-02-29', '12:30:45.123',
  '2024-02-29 12:30:45.123', '2024-02-29 12:30:45.123+02', '3 days 4 seconds', ARRAY[1, NULL, 3], ARRAY['a b', 'c,d']);
INSERT INTO samples DEFAULT VALUES;

\echo == batch
INSERT INTO bids VALUES (1, 100) \; INSERT INTO bids VALUES (1, -1);
INSERT INTO bids VALUES (1, 2) \; INSERT INTO bids VALUES (1, 2), (1, 2);

\echo == copy
COPY bids (amount, item) FROM STDIN;
1.25	2
\.
\copy bids FROM PROGRAM 'echo item,amount,note; echo 2,2.5,z' CSV HEADER

\echo == commit and rollback
BEGIN;
INSERT INTO bids VALUES (3, 100);
ROLLBACK;
BEGIN;
INSERT INTO bids VALUES (3, 5);
COMMIT;

\echo == recovery
BEGIN;
INSERT INTO bids VALUES (4, 100);
INSERT INTO bids VALUES (NULL, 1);
INSERT INTO bids VALUES (4, 1);
COMMIT;
\set ON_ERROR_ROLLBACK on
BEGIN;
INSERT INTO bids VALUES (4, 7);
INSERT INTO bids VALUES (4, -1);
COMMIT;
\copy (SELECT * FROM totals ORDER BY item) TO stdout CSV

\echo == paged read
\set FETCH_COUNT 2
SELECT n FROM pages WHERE n > 2497 ORDER BY n;
\unset FETCH_COUNT

\echo == listing
SELECT * FROM totals \gdesc

\echo == cancel
-- The shell's parent is psql, which takes the signal as it does control-C.
\! (sleep 1; kill -INT $PPID) &
SELECT pg_sleep(60);
