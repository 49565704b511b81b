// Package importer takes the messages of Kafka topics into streams, tables and
// procedures, exactly once: a transaction moves the offsets along with its rows,
// and fails unless they are still where its messages start.
//
// A [Manager] runs the importers. Each makes one run after another (run.go), in
// which fetchers (fetch.go) hand messages to a loader (load.go).
package importer
