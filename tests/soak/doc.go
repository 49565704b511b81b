// Package soak runs every kind of work against the real server at a steady rate,
// and checks that its memory, goroutines, open files and disk stay level.
//
// The short run finds what each connection or statement leaks. The full one:
//
//	go test ./tests/soak -v -timeout 0 -duration 20m
package soak
