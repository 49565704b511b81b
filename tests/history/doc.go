// Package history records what concurrent clients see of a database, and checks
// that one order of their commits explains it all.
//
// [Record] takes the addresses of any number of nodes, and goes on while they are
// killed and restarted. [Check] requires that commits are linearizable, and that
// each read shows all views and tables at one commit.
//
// A longer run:
//
//	go test ./tests/history -seed 7 -rounds 200
package history
