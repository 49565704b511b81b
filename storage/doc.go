// Package storage keeps weir's bytes on disk. It knows nothing of SQL.
//
// A [Store] is a Pebble database beside a folder of segment files. It holds
// three things: the data of relations, under [DataKey]; small records, under
// [RecordKey]; and logs, which are the journal and the outboxes. A [Batch]
// changes any of them atomically, and a [Snapshot] reads them.
//
// A transaction gathers its table writes in [Changes], and its log entries in
// a [Spool], which moves to a segment file when it grows.
//
// docs/storage-format.md describes every byte.
package storage
