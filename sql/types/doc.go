// Package types defines weir's SQL types, the column vectors that hold their
// values, and the one codec that each type has for text, binary and storage.
//
// Start with type.go and vector.go.
package types
