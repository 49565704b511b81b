-- @wording on
SELECT 1 + true;
--> ERROR 42883: operator does not exist: integer + boolean (at 10)
--> HINT: No operator matches the given name and argument types. You might need to add explicit type casts.
SELECT -'a'::text;
--> ERROR 42883: operator does not exist: - text (at 8)
--> HINT: No operator matches the given name and argument type. You might need to add an explicit type cast.
SELECT 'a' + 'b';
--> ERROR 42725: operator is not unique: unknown + unknown (at 12)
--> HINT: Could not choose a best candidate operator. You might need to add explicit type casts.
SELECT lower(1, 'a');
--> ERROR 42883: function lower(integer, unknown) does not exist (at 8)
--> HINT: No function matches the given name and argument types. You might need to add explicit type casts.
SELECT make_interval(dayz => 1);
--> ERROR 42883: function make_interval(dayz => integer) does not exist (at 8)
--> HINT: No function matches the given name and argument types. You might need to add explicit type casts.
SELECT date_trunc('day', '2024-01-01');
--> ERROR 42725: function date_trunc(unknown, unknown) is not unique (at 8)
--> HINT: Could not choose a best candidate function. You might need to add explicit type casts.
SELECT 1 + 'x';
--> ERROR 22P02: invalid input syntax for type integer: "x" (at 12)
SELECT true::date;
--> ERROR 42846: cannot cast type boolean to date (at 12)
SELECT 1 WHERE 1;
--> ERROR 42804: argument of WHERE must be type boolean, not type integer (at 16)
SELECT NOT 5;
--> ERROR 42804: argument of NOT must be type boolean, not type integer (at 12)
SELECT 32767::int2 + 1::int2;
--> ERROR 22003: smallint out of range
SELECT 'infinity'::numeric::int8;
--> ERROR 0A000: cannot convert infinity to bigint
SELECT date_trunc('week', INTERVAL '1 day');
--> ERROR 0A000: unit "week" not supported for type interval
--> DETAIL: Months usually have fractional weeks.
SELECT extract(bogus FROM now());
--> ERROR 22023: unit "bogus" not recognized for type timestamp with time zone
SELECT DATE 'infinity' - DATE '2024-01-01';
--> ERROR 22008: cannot subtract infinite dates
SELECT 'a' ~ 'a{2,1}';
--> ERROR 2201B: invalid regular expression: invalid repetition count(s)
SELECT regexp_match('a', 'a', 'g');
--> ERROR 22023: regexp_match() does not support the "global" option
--> HINT: Use the regexp_matches function instead.
SELECT split_part('a', ',', 0);
--> ERROR 22023: field position must not be zero
SELECT to_date('2024-xx', 'YYYY-MM');
--> ERROR 22007: invalid value "xx" for "MM"
--> DETAIL: Value must be an integer.
SELECT jsonb_set('[]', '{a}', '1');
--> ERROR 22P02: path element at position 1 is not an integer: "a"
SELECT jsonb_array_elements('1');
--> ERROR 22023: cannot extract elements from a scalar
SELECT json_array_elements('{}');
--> ERROR 22023: cannot call json_array_elements on a non-array
SELECT jsonb_each('[]');
--> ERROR 22023: cannot call jsonb_each on a non-object
SELECT json_each('[]');
--> ERROR 22023: cannot deconstruct an array as an object
SELECT json_each('1');
--> ERROR 22023: cannot deconstruct a scalar
SELECT jsonb_object_keys('[]');
--> ERROR 22023: cannot call jsonb_object_keys on an array
SELECT json_object_keys('1');
--> ERROR 22023: cannot call json_object_keys on a scalar
SELECT '[]'::jsonb::int;
--> ERROR 22023: cannot cast jsonb array to type integer
