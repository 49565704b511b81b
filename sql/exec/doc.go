// Package exec runs plans. Each plan node becomes an operator that pulls batches
// from its inputs, and the operators with their buffers serve every execution
// of a prepared statement.
//
// Start with executor.go, then compile.go. store.go and writer.go say what the
// engine has to supply.
//
// What does not fit in memory goes to a tape (tape.go), by way of a shelf for rows that
// are read again (shelf.go) or a sorter (sorter.go). Hash tables sort what they cannot
// take by its hash (cluster.go).
package exec
