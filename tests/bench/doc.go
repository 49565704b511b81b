// Command bench runs weir and its peers by turns on the same data, checks that
// their results agree, and prints rates, ratios and peak memory.
//
//	go run ./tests/bench [flags] [case...]
//
// docs/performance.md gives the method. Start reading at benchmark.go, which has
// the shape of a case; the cases are in the cases_*.go files.
package main
