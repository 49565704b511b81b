// Package exec runs plans. Each plan node becomes an operator that pulls batches
// from its inputs, and the operators with their buffers serve every execution
// of a prepared statement.
//
// Start with executor.go, then compile.go. store.go and writer.go say what the
// engine has to supply.
package exec
