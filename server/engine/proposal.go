package engine

import (
	"errors"
	"slices"

	"github.com/weirdb/weir/export"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/storage"
	"github.com/weirdb/weir/streams"
	"github.com/weirdb/weir/views"
	"github.com/weirdb/weir/views/live"
)

// A proposal is a transaction's effects, ready for the committer. Everything
// that could fail, and all the work that needs no order, is done by then.
type proposal struct {
	deltas     []*views.Delta
	entry      *storage.Spool
	journal    storage.Payload
	exports    []*export.Rows
	discards   []export.Route
	inserted   []streams.Count
	latecomers []streams.Count
	changes    *storage.Changes
	redefined  *redefinition
	dedup      dedup
	moves      []move
	// written are the storage ids of the tables that change.
	written []catalog.ID
	// read are the storage ids that must not have changed after the commit readAt.
	read   []catalog.ID
	readAt uint64

	// queues, rows, editedAt and now are for the cascade, and cascades is set if the committer is known to have a say in the proposal.
	queues   []*streams.Queue
	rows     []views.Rows
	editedAt map[catalog.ID]int64
	now      int64
	cascades bool

	// watched is for this server's subscriptions, and has no part in what is stored.
	watched live.Commit

	// received is nil unless the proposal comes from a cluster's journal.
	received *received

	commit uint64
	outcome
	bulk
	// wake gets true if the proposal's goroutine is to commit the next group,
	// and false once the proposal is published.
	wake chan bool
}

// A redefinition is a change of the catalog, and what follows from it for stored data.
type redefinition struct {
	definitions *definitions
	records     []catalog.Record
	created     []*views.View
	dropped     []catalog.ID
}

func (p *proposal) isEmpty() bool {
	return len(p.inserted)+len(p.deltas) == 0 && p.changes == nil && p.redefined == nil && len(p.discards)+len(p.moves) == 0 && p.dedup.key.name == ""
}

// onlyDrops reports whether the proposal drops data, and changes no table that stays. A DROP
// has changes of its own if a view was edited, or a table has expired rows.
func (p *proposal) onlyDrops() bool {
	return p.redefined != nil && len(p.redefined.dropped) > 0 &&
		!slices.ContainsFunc(p.written, func(id catalog.ID) bool { return !slices.Contains(p.redefined.dropped, id) })
}

// size returns about how many bytes the proposal adds to a batch.
func (p *proposal) size() int64 {
	const inlinePayload = 256 << 10
	return p.changes.Size() + min(p.journal.Size(), inlinePayload) + int64(len(p.exports))*inlinePayload
}

// prepare fills in the transaction's proposal.
func (t *Txn) prepare() (err error) {
	p := &t.proposal
	p.discards, p.latecomers, p.dedup, p.moves = t.discards, t.late, t.dedup, t.moves
	if t.definitions != nil {
		if p.redefined, err = t.redefinition(); err != nil {
			return err
		}
	}
	if t.changes.Len() > 0 {
		if err := t.changes.Err(); err != nil {
			return err
		}
		p.changes, p.written = t.changes, t.written
	}
	if t.pinned != nil {
		p.read, p.readAt = t.read, t.pinned.commit
	}
	p.deltas, p.inserted = t.inserts.Finish(p.deltas, p.inserted)
	p.watched = live.Commit{Rows: t.watched.rows, Bytes: t.watched.bytes, Epoch: t.watched.epoch}
	p.deltas = p.takeTapped(p.deltas)
	if p.redefined != nil {
		p.deltas = slices.DeleteFunc(p.deltas, func(delta *views.Delta) bool {
			return slices.Contains(p.redefined.dropped, delta.View.Relation.Storage)
		})
	}
	if p.isEmpty() {
		return nil
	}
	graph, err := t.visibleDefinitions(nil).graph()
	if err != nil {
		return err
	}
	p.entry, p.queues, p.rows, p.editedAt = t.journal, t.inserts.Queues(nil), t.rows, t.editedAt
	p.workspace, p.cascades = t.workspace, p.needsCascade(graph) || p.isBulk() || p.dedup.key.name != "" || p.moves != nil
	// Dropping must stay possible, since it is how a full disk is freed.
	if len(p.inserted) > 0 || p.changes != nil && !p.onlyDrops() {
		if err := t.db.store.Admit(p.size()); err != nil {
			return err
		}
	}
	// In a cluster each node writes its own files, once the proposal has come back.
	if t.db.replica != nil {
		return nil
	}
	if err := p.writeJournal(p.deltas); err != nil {
		return err
	}
	if p.changes.IsSpilled() {
		if err := p.ingest(t.db.store, p.changes); err != nil {
			return err
		}
	}
	p.exports, err = t.inserts.FinishExports(p.exports)
	return err
}

// writeJournal adds deltas to the proposal's journal entry.
func (p *proposal) writeJournal(deltas []*views.Delta) (err error) {
	for _, delta := range deltas {
		if err := delta.Journal(p.entry); err != nil {
			return err
		}
	}
	p.journal, err = p.entry.Finish()
	return err
}

// redefinition compares the transaction's catalog with the committed one, which the writer lock holds still.
func (t *Txn) redefinition() (*redefinition, error) {
	before, after := t.db.Catalog(), t.definitions.catalog
	if t.pinned != nil && t.pinned.definitions.catalog != before {
		return nil, errConcurrentDefinition
	}
	change := &redefinition{}
	for relation := range t.definitions.catalog.Relations() {
		old := before.Relation(relation.ID)
		if !relation.HasGroups() || old != nil && old.Storage == relation.Storage {
			continue
		}
		view, err := t.definitions.view(relation.ID)
		if err != nil {
			return nil, err
		}
		relation = relation.Clone()
		relation.State = view.Layout.Describe()
		after = after.Put(relation)
		change.created = append(change.created, view)
	}
	if change.records = catalog.Diff(before, after); len(change.records) == 0 && len(t.retired) == 0 {
		return nil, nil
	}
	change.definitions = t.db.newDefinitions(after)
	change.dropped = missingFrom(after.StorageIDs(), t.retired)
	return change, nil
}

// missingFrom returns those of ids that the sorted list kept lacks.
func missingFrom(kept, ids []catalog.ID) []catalog.ID {
	return slices.DeleteFunc(slices.Clone(ids), func(id catalog.ID) bool {
		_, found := slices.BinarySearch(kept, id)
		return found
	})
}

// storageError gives a failure of the disk its SQLSTATE.
func storageError(err error) error {
	switch {
	case errors.Is(err, storage.ErrDiskFull):
		return sql.Errorf(sql.DiskFull, "%v", err).WithHint("Free some space there. Reads and export go on meanwhile.")
	case errors.Is(err, storage.ErrDamaged):
		return sql.Errorf(sql.DataCorrupted, "%v", err)
	}
	return err
}
