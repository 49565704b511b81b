// Package streams takes rows in.
//
// Inserts (inserts.go) holds what one transaction has put into streams: a delta
// for each view, and the rows for each export target. A Copy (copy.go) decodes
// COPY data into it, on all cores.
//
// A Stream (stream.go) passes rows on to the streams that are derived from it. Those
// that need the order of commits get a Queue (queue.go), which the committer takes
// through their predicate Windows (window.go).
package streams
