// Package types defines weir's SQL types, the column vectors that hold their
// values, and the one codec that each type has for text, binary and storage.
//
// Start with type.go and vector.go. A value has four forms outside a vector:
// PostgreSQL's text (text.go) and binary (binary.go) formats, a key that sorts
// as the value does (key.go), and the stored form (encoding.go). fields.go reads
// the usual spellings a column at a time, for COPY.
package types
