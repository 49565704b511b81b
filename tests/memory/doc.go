// Package memory runs servers with a tiny --memory, so that queries, transactions
// and views spill, and checks that their results are those of a server with plenty.
package memory
