package engine

import (
	"context"
	"time"

	"github.com/weirdb/weir/export"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/storage"
	"github.com/weirdb/weir/streams"
	"github.com/weirdb/weir/views"
)

// TxnOptions are the settings that a transaction starts with.
type TxnOptions struct {
	Isolation Isolation
	// LockTimeout bounds each wait for a lock. Zero is no bound.
	LockTimeout time.Duration
}

// A Txn is one transaction, used by one goroutine. Nothing that it does leaves
// its memory and its own files before Commit.
//
// It is recycled: close its statements first, and do not use it after Commit or Rollback.
type Txn struct {
	db *Database
	txnState

	workspace *views.Workspace
	locks     lockOwner
	inserts   streams.Inserts
	journal   *storage.Spool
	proposal  proposal
	// lockedStreams spares the lock manager when a pipeline inserts again.
	lockedStreams []catalog.ID
	// spare is a closed statement, for the next Start.
	spare *Statement
}

// txnState is the part of a Txn that starts afresh each time.
type txnState struct {
	isolation Isolation
	// pinned is the one snapshot of a repeatable transaction, and read has the storage ids read from it.
	pinned *snapshot
	read   []catalog.ID

	isWriter bool
	// sawCommit is the last unpublished commit that the transaction has read.
	sawCommit uint64
	// definitions and changes are nil until the transaction makes some.
	definitions   *definitions
	changes       *storage.Changes
	changesMemory changesMemory
	written       []catalog.ID
	// rows are the changed rows of the tables that the cascade watches.
	rows    []views.Rows
	watched watchedRows
	// editedAt is for views.Cascade.EditedAt.
	editedAt map[catalog.ID]int64
	// late counts the rows that came to tables when they had already expired.
	late []streams.Count
	// retired has the storage ids that a change of definitions has let go of.
	retired []catalog.ID
	// discards are the routes whose backlog the commit drops.
	discards   []export.Route
	dedup      dedup
	moves      []move
	shared     shared
	savepoints []savepoint
}

type savepoint struct {
	// relieved is set once relieveChanges has dealt with the memory of changes.
	relieved             bool
	watched              watchedRows
	dedup                dedup
	definitions          *definitions
	changes              *storage.Changes
	discards, rows, late int
}

// Begin starts a transaction.
func (db *Database) Begin(options TxnOptions) *Txn {
	t, ok := db.txns.Get().(*Txn)
	if !ok {
		workspace := views.NewWorkspace(db.budget, db.store)
		t = &Txn{db: db, workspace: workspace, inserts: streams.NewInserts(db.exports, db.store, workspace), journal: db.store.NewSpool()}
		t.proposal.wake = make(chan bool, 1)
	}
	t.isolation, t.locks.timeout = options.Isolation, options.LockTimeout
	return t
}

// SetIsolation changes the isolation level, before the first statement.
func (t *Txn) SetIsolation(isolation Isolation) { t.isolation = isolation }

// SetLockTimeout bounds each later wait for a lock. Zero is no bound.
func (t *Txn) SetLockTimeout(timeout time.Duration) { t.locks.timeout = timeout }

// Catalog returns the definitions to plan the next statement against.
func (t *Txn) Catalog() *catalog.Catalog { return t.visibleDefinitions(t.pinned).catalog }

func (t *Txn) visibleDefinitions(at *snapshot) *definitions {
	switch {
	case t.definitions != nil:
		return t.definitions
	case at != nil:
		return at.definitions
	}
	return t.db.state.definitions.Load()
}

// Savepoint starts a savepoint, and returns its number.
func (t *Txn) Savepoint() int {
	saved := savepoint{watched: t.watched, dedup: t.dedup, definitions: t.definitions, discards: len(t.discards), rows: len(t.rows), late: len(t.late)}
	if t.changes != nil {
		saved.changes = t.changes.Clone()
	}
	t.savepoints = append(t.savepoints, saved)
	t.inserts.Savepoint()
	return len(t.savepoints) - 1
}

// RollbackTo undoes all that followed a savepoint, which remains. Locks are kept.
func (t *Txn) RollbackTo(number int) {
	saved := t.savepoints[number]
	t.definitions, t.changes, t.savepoints = saved.definitions, saved.changes, t.savepoints[:number]
	t.discards, t.rows, t.late = t.discards[:saved.discards], t.rows[:saved.rows], t.late[:saved.late]
	t.dedup = saved.dedup
	t.watched = saved.watched
	t.inserts.Undo(number)
	t.Savepoint()
}

// Release forgets a savepoint and those after it, and keeps their work.
func (t *Txn) Release(number int) {
	t.savepoints = t.savepoints[:number]
	t.inserts.Release(number)
}

// AwaitDurable returns once all that the transaction has read is durable. The
// holder of the writer lock reads accepted commits, so call it before sending a
// client any reply. Commit and Rollback do so themselves.
func (t *Txn) AwaitDurable() { t.db.committer.await(t.sawCommit) }

// Commit returns once the transaction is durable and visible. After an error, also ErrRepeated, it is rolled back.
func (t *Txn) Commit(ctx context.Context) error {
	defer t.Rollback()
	if earlier := t.dedup.earlier; earlier != nil {
		t.db.committer.awaitAccepted() // Pebble shows a key before its fsync.
		return t.dedup.verdict(earlier.rows)
	}
	if t.inserts.IsEmpty() && !t.isWriter && t.dedup.key.name == "" && t.moves == nil && t.shared.Notices == nil {
		return nil
	}
	started := time.Now()
	p := &t.proposal
	if err := t.prepare(); err != nil || p.isEmpty() && t.shared.Notices == nil {
		return storageError(err)
	}
	if t.db.replica != nil {
		return t.commitShared(ctx, started)
	}
	if err := t.db.checkpointer.throttle(ctx); err != nil {
		return err
	}
	t.unpin()
	leads, err := t.db.committer.accept(p)
	if err != nil {
		return err
	}
	// Whoever waits for a change of definitions must find it published, and
	// nobody may build on table changes that the cascade could yet reject.
	if p.redefined == nil && (p.changes == nil || !p.cascades) {
		t.db.locks.releaseAll(&t.locks)
	}
	t.db.committer.complete(p, leads)
	t.db.commitSeconds.Observe(time.Since(started).Seconds())
	return storageError(p.rejected)
}

func (t *Txn) unpin() {
	if t.pinned != nil {
		t.db.state.unpin(t.pinned)
		t.pinned = nil
	}
}

// Rollback ends the transaction, and drops whatever is not committed.
func (t *Txn) Rollback() {
	t.db.locks.releaseAll(&t.locks)
	t.unpin()
	t.AwaitDurable()
	t.inserts.Reset()
	t.journal.Discard()
	p := &t.proposal
	p.releaseCascade()
	p.discardBulk()
	t.workspace.Clear()
	clear(p.deltas)
	clear(p.exports)
	*p = proposal{deltas: p.deltas[:0], exports: p.exports[:0], inserted: p.inserted[:0], wake: p.wake}
	t.txnState, t.lockedStreams = txnState{}, t.lockedStreams[:0]
	t.db.txns.Put(t)
}
