package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"

	"github.com/weirdb/weir/export"
	"github.com/weirdb/weir/server/engine/table"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/storage"
)

// membershipRecord is in storage.EngineRecords if the folder belongs to a cluster.
const membershipRecord = 3

// UpkeepDuty is that of the node which makes time pass when nobody reads, and writes snapshots.
const UpkeepDuty = "upkeep"

// A Cluster puts the proposals of all nodes in one order, and gives them to each node's Database.Apply.
// It is safe for concurrent use.
type Cluster interface {
	// Append sends a proposal, and returns the verdict of this node's Apply.
	Append(ctx context.Context, write func(io.Writer) error) error
	// Sync returns once Apply has had all that was appended before, on any node.
	Sync(ctx context.Context) error
	// Seek asks for a duty, which one node has at a time, until the context ends.
	Seek(ctx context.Context, duty string)
	// Term returns where this node has moved the duty's position, or 0 if it knows that it does not have the duty.
	Term(duty string) int64
	// Resign ends a term.
	Resign(duty string, term int64)
	// Close returns once Apply is no longer called.
	Close()
}

// DutyPosition names the position that counts the terms of a duty.
func DutyPosition(duty string) string { return "duty/" + duty }

// A Place is where in a cluster's journal a proposal ends.
type Place struct {
	// Next is the offset after it. Resume is where to read from after a restart, which
	// is before that record and before every proposal that is not complete by then.
	Next   int64 `json:"next"`
	Resume int64 `json:"resume"`
	// Key is that of the record, by which a journal that has lost it can be told.
	Key []byte `json:"key"`
	// Bytes is the size of the whole journal so far.
	Bytes int64 `json:"bytes"`
}

// A Membership is what a data folder knows of its cluster.
type Membership struct {
	// Cluster is a random name, and empty if the folder belongs to none.
	Cluster string `json:"cluster"`
	Place
	// Now is the time of the last proposal applied, and 0 before the first.
	Now int64 `json:"now"`
}

// ReadMembership returns what a folder has stored, or else the zero value.
func ReadMembership(store *storage.Store) (m Membership, err error) {
	value, found, err := store.Record(storage.EngineRecords, membershipRecord)
	if found && json.Unmarshal(value, &m) != nil {
		err = fmt.Errorf("%w: the record of the cluster", storage.ErrDamaged)
	}
	return m, err
}

// IsUsed reports whether anything has ever been defined in a folder.
func IsUsed(store *storage.Store) (bool, error) {
	definitions, err := storedCatalog(store)
	return err == nil && !definitions.IsNew(), err
}

// WriteMembership makes a folder that no database has open part of a cluster, or with no name of none.
func WriteMembership(store *storage.Store, m Membership) {
	batch := store.NewBatch()
	defer batch.Close()
	m.write(batch)
	batch.Commit(true)
}

func (m Membership) write(batch *storage.Batch) {
	if m.Cluster == "" {
		batch.DeleteRecord(storage.EngineRecords, membershipRecord)
		return
	}
	encoded, _ := json.Marshal(m) // It holds only numbers and bytes.
	batch.SetRecord(storage.EngineRecords, membershipRecord, encoded)
}

// A replica is what a database has only as a node of a cluster. It keeps two invariants:
//  1. All that decides a proposal's verdict or effect is in the proposal, or follows from those before it and is stored with them.
//  2. A failure of this machine never rejects a proposal, since the other nodes accept it.
type replica struct {
	Cluster
	// membership belongs to Apply, and to holders of the committer's turn.
	membership Membership
	sequences  *table.Blocks
	notifier   atomic.Pointer[func([]Notice)]
}

// join makes the database a node, if there is a cluster. The committer has started, and nothing else.
func (db *Database) join(cluster Cluster) error {
	membership, err := ReadMembership(db.store)
	switch {
	case err != nil || cluster == nil && membership.Cluster == "":
		return err
	case cluster == nil:
		return errors.New("the data folder belongs to a cluster; give the deployment file its cluster section again, " +
			"or start once with --leave-cluster to make it a database of its own for good")
	}
	db.replica = &replica{Cluster: cluster, membership: membership, sequences: table.NewBlocks(db.store)}
	db.tables.ShareWriteNumbers()
	return db.store.Records(storage.VersionRecords, func(id uint64, _ []byte) (err error) {
		db.committer.versions[catalog.ID(id)], err = db.numberIn(storage.VersionRecords, id)
		return err
	})
}

// Membership returns how far a node has applied the journal.
func (db *Database) Membership() Membership {
	db.committer.turn.Lock()
	defer db.committer.turn.Unlock()
	return db.replica.membership
}

// NewScratch returns a temporary file in the data folder.
func (db *Database) NewScratch() *storage.Scratch { return db.store.NewScratch() }

// InCluster reports whether the database is a node of a cluster.
func (db *Database) InCluster() bool { return db.replica != nil }

// Sync returns once this node has every commit that any node has acknowledged.
func (db *Database) Sync(ctx context.Context) error {
	if db.replica == nil {
		return nil
	}
	return db.replica.Sync(ctx)
}

// leavesUpkeep reports whether time is made to pass by another node.
func (db *Database) leavesUpkeep() bool { return db.replica != nil && db.replica.Term(UpkeepDuty) == 0 }

// A Notice is a NOTIFY on its way to the listeners of other nodes.
type Notice struct {
	Sender           uint32
	Channel, Payload string
}

// Notify has the commit take a notice to the other nodes of a cluster.
func (t *Txn) Notify(notice Notice) { t.shared.Notices = append(t.shared.Notices, notice) }

// OnNotices has notify called with the notices of each commit of another node. It must not wait for anything.
func (db *Database) OnNotices(notify func([]Notice)) {
	if db.replica != nil {
		db.replica.notifier.Store(&notify)
	}
}

// isMadeAtCommit reports whether all the rows of a stream are made by the committer, and so on every node.
func isMadeAtCommit(definitions *catalog.Catalog, stream *catalog.Relation) bool {
	return stream.IsOrdered() || stream.Derivation != nil &&
		!slices.ContainsFunc(definitions.Feeders(stream), func(feeder *catalog.Relation) bool { return !isMadeAtCommit(definitions, feeder) })
}

// deliverers implements export.Peers, with a duty for each target.
type deliverers struct{ db *Database }

func targetDuty(target string) string { return "target/" + target }

func (d deliverers) Seek(ctx context.Context, target string) {
	d.db.replica.Seek(ctx, targetDuty(target))
}

func (d deliverers) Term(target string) int64 { return d.db.replica.Term(targetDuty(target)) }

func (d deliverers) Share(ctx context.Context, target string, term int64, progress export.Progress) error {
	txn := d.db.Begin(TxnOptions{})
	txn.Move(DutyPosition(targetDuty(target)), term, term)
	txn.shared.Progress = &progress
	err := txn.Commit(ctx)
	if err != nil {
		// The cursor may yet arrive, but not once there is another term.
		d.db.replica.Resign(targetDuty(target), term)
	}
	if errors.Is(err, ErrMoved) {
		return errors.New("another node has taken over the target")
	}
	return err
}
