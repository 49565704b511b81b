-- @wording on
CREATE TABLE t (id integer NOT NULL, note text DEFAULT 'none', at timestamptz, price numeric(6,2));
SET TimeZone = 'Europe/Berlin';
COPY t FROM STDIN (FORMAT csv, HEADER match, DEFAULT '?');
id,note,at,price
1,"a,""b""",2024-03-31 02:30:00,1.005
2,,2024-10-27T02:30:00Z,
3,"",Jan 8 1999,NaN
4,?,,"12"
\.
--> COPY 4
COPY t (note, id) FROM STDIN;
tab\there	5
\N	0x6
\.
--> COPY 2
SELECT *, note IS NULL FROM t ORDER BY id;
--> id integer | note text | at timestamp with time zone | price numeric(6,2) | ?column? boolean
--> 1 | a,"b" | 2024-03-31 03:30:00+02 | 1.01 | f
--> 2 | NULL | 2024-10-27 03:30:00+01 | NULL | t
--> 3 |  | 1999-01-08 00:00:00+01 | NaN | f
--> 4 | none | NULL | 12.00 | f
--> 5 | tab	here | NULL | NULL | f
--> 6 | NULL | NULL | NULL | t
COPY t FROM STDIN CSV;
7;x;;
\.
--> ERROR 22P02: invalid input syntax for type integer: "7;x;;"
--> CONTEXT: COPY t, line 1, column id: "7;x;;"
COPY t FROM STDIN CSV;
7,x,,
,y,,
\.
--> ERROR 23502: null value in column "id" of relation "t" violates not-null constraint
--> DETAIL: Failing row contains (null, y, null, null).
--> CONTEXT: COPY t, line 2: ",y,,"
COPY t FROM STDIN CSV;
7,x,2023-02-29,
\.
--> ERROR 22008: date/time field value out of range: "2023-02-29"
--> CONTEXT: COPY t, line 1, column at: "2023-02-29"
COPY t FROM STDIN (FORMAT csv, DEFAULT '?');
7,x,?,
\.
--> ERROR 22P04: unexpected default marker in COPY data
--> DETAIL: Column "at" has no default value.
--> CONTEXT: COPY t, line 1: "7,x,?,"
SELECT count(*) FROM t;
--> count bigint
--> 6

-- PostgreSQL takes these arrays, so their rows are not bad ones to skip.
-- @weir only from here
CREATE TABLE lists (n int, a int[], z int);
COPY lists FROM STDIN (ON_ERROR ignore);
x	{{1},{2}}	1
2	{2}	2
3	{3}	x
4	[0:1]={1,2}	4
x	{5}	5
\.
--> ERROR 0A000: an array whose first subscript is not 1 is not supported
--> CONTEXT: COPY lists, line 4, column a: "[0:1]={1,2}"
COPY lists FROM STDIN (ON_ERROR ignore);
1	{{1},{2}}	1
x	{2}	2
\.
--> ERROR 0A000: an array of more than one dimension is not supported
--> CONTEXT: COPY lists, line 1, column a: "{{1},{2}}"
COPY lists FROM STDIN (ON_ERROR ignore);
1	{{1},{2}}
\.
--> ERROR 0A000: an array of more than one dimension is not supported
--> CONTEXT: COPY lists, line 1, column a: "{{1},{2}}"
