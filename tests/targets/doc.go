// Package targets tests export targets through the real binary, with a real
// PostgreSQL and a real HTTP listener. conformance_test.go holds what every
// target must do; a new type of target joins it with a receiver.
package targets
