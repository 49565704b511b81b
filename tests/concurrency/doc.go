// Package concurrency runs every kind of work against one server at once, stops
// it under that load, and checks that each transaction is there whole or not at all.
//
// To look for data races, point WEIR_TEST_BINARY at a build with -race.
package concurrency
