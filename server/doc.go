// Package server puts a running weir together: the database, the PostgreSQL
// listener and the HTTP listener. Start at server.go.
package server
