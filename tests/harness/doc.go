// Package harness runs the real weir binary, and a real PostgreSQL beside it,
// for tests and benchmarks.
package harness
