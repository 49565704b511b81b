// Package engine is the database: transactions, the committer and checkpoints.
// It knows no network.
//
// A Txn (txn.go) runs Statements (statement.go) against a snapshot (state.go),
// and ends in a proposal (proposal.go) to the committer (committer.go). The
// checkpointer (checkpointer.go) works behind it, and recover.go picks up after a stop.
package engine
