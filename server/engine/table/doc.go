// Package table keeps the rows and indexes of tables in the key-value store,
// and the counters of sequences.
//
// Reads go through a storage.Reader and writes into a transaction's
// storage.Changes, so the package knows nothing of commits. The engine lets one
// transaction write at a time, which is why there are no row locks.
//
// Start with keys.go and row.go for what is stored, then scan.go and writer.go.
package table
