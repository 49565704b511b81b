// Package streams takes rows in.
//
// Inserts (inserts.go) holds what one transaction has put into streams: a delta
// for each view, and the rows for each export target. A Copy (copy.go) decodes
// COPY data into it, on all cores.
package streams
