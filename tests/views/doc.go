// Package views checks, through the real binary, that a materialized view always
// reads as its query would over all the committed input.
//
// The property test makes random views and transactions from a seed, and sends
// them to weir and to a judge. In the judge a stream view's input is a table that
// keeps every row, and every view is an ordinary one, computed when it is read.
//
//	go test ./tests/views                                       a few seeds, judged by weir's own queries
//	go test ./tests/views -tags peers -run Postgres -seeds 500  a long run, judged by PostgreSQL
//	go test ./tests/views -run Random -first 17 -seeds 1        one seed again
//
// A failure prints the statements that led to it.
package views
