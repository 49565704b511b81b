SELECT 'a' || 1 || true, 'a' || NULL, concat('a', NULL, 1, true), concat_ws('-', 1, NULL, 'b'), length('héllo'), octet_length('héllo'), length('a '::char(4));
--> ?column? text | ?column? text | concat text | concat_ws text | length integer | octet_length integer | length integer
--> a1true | NULL | a1t | 1-b | 5 | 6 | 1
SELECT upper('héllo'), lower('ÀB'), initcap('hello wORLD-x 1st'), reverse('héllo'), repeat('ab', 3), ascii('é'), chr(233), to_hex(-1);
--> upper text | lower text | initcap text | reverse text | repeat text | ascii integer | chr text | to_hex text
--> HéLLO | Àb | Hello World-X 1st | olléh | ababab | 233 | é | ffffffff
SELECT substring('héllo' FROM 2 FOR 3), substring('hello' FOR 2), substr('hello', -1, 4), left('héllo', -1), right('héllo', 4), position('l' IN 'héllo'), overlay('hello' PLACING 'XY' FROM 2 FOR 3);
--> substring text | substring text | substr text | left text | right text | position integer | overlay text
--> éll | he | he | héll | éllo | 3 | hXYo
SELECT substr('hello', 1, -1);
--> ERROR 22011
SELECT trim('  a  '), trim(LEADING 'x' FROM 'xxaxx'), rtrim('xxaxx', 'x'), lpad('5', 3, '0'), rpad('abc', 7, 'xy'), lpad('hello', 2);
--> btrim text | ltrim text | rtrim text | lpad text | rpad text | lpad text
--> a | axx | xxa | 005 | abcxyxy | he
SELECT replace('banana', 'an', 'X'), translate('banana', 'abn', 'AB'), split_part('a,b,c', ',', -1), starts_with('hello', 'he'), string_to_array('a,,b', ',', ''), string_to_array('ab', NULL);
--> replace text | translate text | split_part text | starts_with boolean | string_to_array text[] | string_to_array text[]
--> bXXa | BAAA | c | t | {a,NULL,b} | {a,b}
SELECT format('%s has %L in %I', 'x', 'it''s', 'My Table'), format('%2$s|%1$-4s|%3$*4$s|', 'a', 'b', 'c', 3), format('%L', NULL);
--> format text | format text | format text
--> x has 'it''s' in "My Table" | b|a   |  c| | NULL
SELECT format('%d', 1);
--> ERROR 22023
SELECT quote_ident('select'), quote_ident('abc'), quote_literal('a\b'), quote_literal(42), quote_nullable(NULL), parse_ident('"A b".C');
--> quote_ident text | quote_ident text | quote_literal text | quote_literal text | quote_nullable text | parse_ident text[]
--> "select" | abc | E'a\\b' | '42' | NULL | {"A b",c}
SELECT md5('abc'), encode(sha256('abc'), 'hex'), encode('abc', 'base64'), decode('YWJj', 'base64'), convert_from('\xc3a9', 'UTF8'), get_byte('abc', 1), 'ab'::bytea || 'c';
--> md5 text | encode text | encode text | decode bytea | convert_from text | get_byte integer | ?column? bytea
--> 900150983cd24fb0d6963f7d28e17f72 | ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad | YWJj | \x616263 | é | 98 | \x616263
SELECT 'abc' LIKE 'a%', 'abc' NOT LIKE '_b', 'ABC' ILIKE 'a_c', 'a%' LIKE 'a!%' ESCAPE '!', 'a\' LIKE 'a\' ESCAPE '', 'abc' SIMILAR TO '%(b|d)_', 'abc' NOT SIMILAR TO '[a-b]+';
--> ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean | ?column? boolean
--> t | t | t | t | t | t | t
SELECT 'abc' LIKE 'a\';
--> ERROR 22025
SELECT 'abc' ~ '^a.c$', 'ABC' ~* 'b', 'abc' !~ '\d', substring('foobar' FROM 'o(.)a'), substring('foobar' SIMILAR '%#"o_b#"%' ESCAPE '#');
--> ?column? boolean | ?column? boolean | ?column? boolean | substring text | substring text
--> t | t | t | b | oob
SELECT regexp_replace('abc', 'b*', 'X', 'g'), regexp_replace('a1b22', '(\d+)', '<\1>', 1, 2), regexp_match('k=v', '(\w)=(\w)(x)?'), regexp_count('banana', 'an'), regexp_instr('banana', 'an', 1, 2), regexp_substr('banana', 'n.', 4);
--> regexp_replace text | regexp_replace text | regexp_match text[] | regexp_count integer | regexp_instr integer | regexp_substr text
--> XaXXcX | a1b<22> | {k,v,NULL} | 2 | 4 | na
SELECT regexp_matches('a1b22', '([a-z])(\d+)', 'g');
--> regexp_matches text[]
--> {a,1}
--> {b,22}
SELECT regexp_split_to_array('a  b c', '\s+'), regexp_split_to_table('abc', ''), string_to_table('x,y', ',');
--> regexp_split_to_array text[] | regexp_split_to_table text | string_to_table text
--> {a,b,c} | a | x
--> {a,b,c} | b | y
--> {a,b,c} | c | NULL
SELECT 'a' ~ '(';
--> ERROR 2201B
SELECT uuid_extract_version(gen_random_uuid()), uuid_extract_version(uuidv7()), gen_random_uuid() = gen_random_uuid(), uuid_extract_timestamp(uuidv7()) > '2020-01-01';
--> uuid_extract_version smallint | uuid_extract_version smallint | ?column? boolean | ?column? boolean
--> 4 | 7 | f | t
