// Package settings holds what SET changes and SHOW prints. table.go lists the
// settings, parse.go checks their values, and Values is one immutable state of
// them all, so that a transaction or savepoint undoes a SET by keeping a pointer.
//
// A value that weir cannot honour is refused. A value that only permits
// something, as synchronous_commit = off does, is honoured by never doing it.
package settings
