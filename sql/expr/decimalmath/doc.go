// Package decimalmath computes roots, logarithms and powers of numerics.
//
// A result has the scale that PostgreSQL picks: at least 16 significant digits,
// as estimated from the arguments, and no less than any argument's scale. It is
// computed in binary with guard digits (series.go), and rounded once.
package decimalmath
