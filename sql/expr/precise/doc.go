// Package precise computes elementary functions to the nearest float64.
//
// Go's own are often a unit or two off in the last place, which shows when a
// result is printed in full: its log10(1000) is not 3. The C library under
// PostgreSQL nearly always gives the nearest value, so working in twice the
// precision (pair.go) and rounding once gives the same digits.
package precise
