// Package cluster tests several nodes of the real binary, on a real Kafka broker.
//
// A longer run of the faults:
//
//	go test -tags peers ./tests/cluster -run 'Faults|History' -seed 7 -rounds 10
package cluster
