SELECT 7 / 2, -7 % 3, 7 / 2.0, 2 ^ 10, 2.0 ^ 10, 1::int2 + 1::int2, 1::int2 * 1::int8, 1.5::real * 2, 1.5::real * 2::real, |/ 25, ||/ 64, @ -5;
--> ?column? integer | ?column? integer | ?column? numeric | ?column? double precision | ?column? numeric | ?column? smallint | ?column? bigint | ?column? double precision | ?column? real | ?column? double precision | ?column? double precision | ?column? integer
--> 3 | -1 | 3.5000000000000000 | 1024 | 1024.0000000000000 | 2 | 1 | 3 | 3 | 5 | 4 | 5
SELECT 2147483647 + 1;
--> ERROR 22003
SELECT 9223372036854775807 * 2;
--> ERROR 22003
SELECT -2147483648 / -1;
--> ERROR 22003
SELECT 1e308::float8 * 10;
--> ERROR 22003
SELECT 1.0 / 0;
--> ERROR 22012
SELECT 5 & 3, 5 | 3, 5 # 3, ~5, 1 << 31, 1::int8 << 40, -8 >> 1, gcd(12, 18), lcm(4, 6), mod(7.5, 2), div(7.5, 2), factorial(25);
--> ?column? integer | ?column? integer | ?column? integer | ?column? integer | ?column? integer | ?column? bigint | ?column? integer | gcd integer | lcm integer | mod numeric | div numeric | factorial numeric
--> 1 | 7 | 6 | -6 | -2147483648 | 1099511627776 | -4 | 6 | 12 | 1.5 | 3 | 15511210043330985984000000
SELECT round(2.5), round(2.5::float8), round(1234.567, 2), round(1234, -2), trunc(-1.99, 1), ceil(-1.5), floor(-1.5), sign(-2.5), abs(-7);
--> round numeric | round double precision | round numeric | round numeric | trunc numeric | ceil numeric | floor numeric | sign numeric | abs integer
--> 3 | 2 | 1234.57 | 1200 | -1.9 | -1 | -2 | -1 | 7
SELECT round(1.5::float8, 1);
--> ERROR 42883
SELECT sqrt(2), sqrt(2.0), exp(1.0), ln(10.0), log(1000), log(1000.0), log(2, 64), power(2, 0.5), 1.05 ^ 30, 10 ^ -2.0;
--> sqrt double precision | sqrt numeric | exp numeric | ln numeric | log double precision | log numeric | log numeric | power numeric | ?column? numeric | ?column? numeric
--> 1.4142135623730951 | 1.414213562373095 | 2.7182818284590452 | 2.3025850929940457 | 3 | 3.0000000000000000 | 6.0000000000000000 | 1.4142135623730950 | 4.3219423751506620 | 0.010000000000000000
SELECT sqrt(-1);
--> ERROR 2201F
SELECT ln(0);
--> ERROR 2201E
SELECT (-8) ^ 0.5;
--> ERROR 2201F
SELECT scale(1.50), min_scale(1.50), trim_scale(1.50), width_bucket(5.35, 0, 10, 5), width_bucket(5, ARRAY[1, 4, 8]);
--> scale integer | min_scale integer | trim_scale numeric | width_bucket integer | width_bucket integer
--> 2 | 1 | 1.5 | 3 | 2
SELECT pi(), degrees(pi()), radians(180), sin(1), cos(pi()), atan2(1, 2), sind(30), cosd(60), tand(45), asind(0.5);
--> pi double precision | degrees double precision | radians double precision | sin double precision | cos double precision | atan2 double precision | sind double precision | cosd double precision | tand double precision | asind double precision
--> 3.141592653589793 | 180 | 3.141592653589793 | 0.8414709848078965 | -1 | 0.4636476090008061 | 0.5 | 0.5 | 1 | 30
SELECT bool_and(r >= 0 AND r < 1), count(DISTINCT r) > 90, bool_and(k BETWEEN 1 AND 3) FROM (SELECT random() AS r, random(1, 3) AS k FROM generate_series(1, 100)) x;
--> bool_and boolean | ?column? boolean | bool_and boolean
--> t | t | t
