// Package demo runs an auction on a server of its own, to show the way of a row:
// into a stream, out through a view and an export file.
package demo
