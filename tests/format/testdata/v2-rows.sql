INSERT INTO event VALUES
  ('a', 1, 9000000000000000000, 1.5, 0.25, 1.50, '2027-01-04', '2027-01-04 09:00:00.5+01', '1 mon 2 days 03:00', true, 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"x": [1]}', '{1,NULL}'),
  ('a key that is longer than fifteen bytes', 2, -1, 4, 2, 1e30, 'infinity', 'epoch', '-1 hour', true, NULL, 'null', '{}'),
  ('a', 3, 0, '-0', 0, 0, NULL, NULL, NULL, true, NULL, NULL, NULL),
  (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO kind (name, price, weight) VALUES ('reader', 1.25, 0.5), ('reader', 8, 1e17), ('other', 3, 2);
DELETE FROM kind WHERE price = 8;
DELETE FROM keys WHERE i = 3;
INSERT INTO tick VALUES ('a', '1900-01-01', 1), ('a', '2026-01-01', 2), ('a', '0100-01-01', 3), ('a', '9000-01-01', 4);
CALL add_tick('b', 5);
