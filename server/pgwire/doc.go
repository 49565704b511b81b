// Package pgwire speaks the PostgreSQL protocol. It knows messages and no SQL:
// each connection drives one session.Session.
//
// Start at conn.go, the loop of one connection. startup.go logs a client in,
// extended.go and copy.go hold those parts of the protocol, and reply.go turns
// results into messages. Messages are encoded and decoded by pgproto3, except
// those that come once for each row, which go between the buffers of reader.go
// and writer.go and the column vectors with no allocation.
package pgwire
