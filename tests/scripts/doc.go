// Package scripts runs the SQL scripts of testdata, each on a new database.
//
// A script is plain SQL. Under each statement, lines that start with "-->" hold
// its outcome, as a real PostgreSQL gave it. There a stream is a table, and a
// materialized view is an ordinary view. COPY FROM STDIN is followed by its data
// and a line with "\.".
//
//	go test ./tests/scripts                          compares weir with the recorded outcomes
//	go test ./tests/scripts -tags peers              compares PostgreSQL with them too
//	go test ./tests/scripts -run Weir/NAME -record   records them anew
//
// The last two need WEIR_TEST_POSTGRES. These comments, alone on a line, steer a script:
//
//	-- @weir only        the next statement is not for PostgreSQL, and is recorded from weir; add "from here" for all the rest
//	-- @postgres SQL     PostgreSQL runs this in place of the next statement
//	-- @wording on|off   from here on, the texts and positions of errors count, and not only their codes
//	-- @session NAME     from here on, use this connection
//	-- @crash            kill weir, start it again, and connect anew
package scripts
