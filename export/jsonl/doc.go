// Package jsonl writes and reads JSON lines: an object for each row, on a line
// of its own, with values as PostgreSQL's to_json gives them in UTC. Only
// a numeric with more digits than a float holds differs: it is a string.
package jsonl
