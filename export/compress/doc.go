// Package compress is gzip and zstd for files that grow. Both formats let
// complete frames follow each other, so pieces are packed on all cores, and a
// file that is cut between two frames is whole.
package compress
