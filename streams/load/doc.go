// Package load is the client's side of weir load: it reads files as people save
// them, and sends their rows to a server by COPY. Start at load.go.
//
// A file that looks plain is sent as it is, and the server fails the COPY at the
// first thing that this package would have read differently (plain.go). Any other
// file is read cell by cell, and its numbers and dates are respelled (rows.go).
package load
