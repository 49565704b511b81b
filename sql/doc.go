// Package sql holds what all the SQL layers share: the error that clients see
// (error.go), its SQLSTATEs (codes.go) and the limits on input (limits.go).
package sql
