// Package copyformat reads and writes the text, CSV and binary formats of COPY,
// by PostgreSQL's rules.
//
// A Splitter (splitter.go) cuts the client's bytes into chunks of whole rows,
// which Decoders (decoder.go) turn into batches side by side. A decoder first
// finds the fields of many rows (regular.go, irregular.go, binary.go), and then parses
// them a column at a time. An Encoder (encoder.go) writes rows out.
package copyformat
