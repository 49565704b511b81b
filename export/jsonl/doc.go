// Package jsonl writes and reads JSON lines: an object for each row, on a line
// of its own, with values as PostgreSQL's to_json gives them in UTC.
package jsonl
