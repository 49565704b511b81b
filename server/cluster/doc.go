// Package cluster makes a database one of several nodes, with Kafka for all that they must agree on.
//
// A [Node] appends proposals to the journal topic (append.go), in parts if they are large
// (record.go), and hands those of all nodes to the engine in topic order (follow.go). A read first
// waits for the journal's end (sync.go), and writes fail while it takes no record (jam.go).
// What only one node may do is a duty (duties.go). One duty
// is to write snapshots to a second topic (snapshot.go), from which nodes start (join.go).
//
// The verdict on a proposal is the engine's: see server/engine/cluster.go.
package cluster
