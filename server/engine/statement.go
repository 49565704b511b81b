package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/weirdb/weir/server/engine/table"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/pgcatalog"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
	"github.com/weirdb/weir/streams"
	"github.com/weirdb/weir/views"
)

// Access says what a statement needs before it starts.
type Access struct {
	// Streams are those that it inserts into.
	Streams []catalog.ID
	// Edits are the views that it updates or deletes from.
	Edits []catalog.ID
	// Views are the materialized views that it reads.
	Views []catalog.ID
	// Writes is set if it changes tables or definitions, and Reads if it scans a relation.
	Writes, Reads bool
	// Locks is set if it must read the latest rows, as FOR UPDATE does.
	Locks bool
	// Session, which may be nil, answers for the system relations that describe sessions.
	Session pgcatalog.Session
}

// A Statement is one statement's hold on the database. It reads every relation
// as of its start, with the transaction's earlier work on top.
type Statement struct {
	txn         *Txn
	session     pgcatalog.Session
	definitions *definitions
	snapshot    *snapshot
	ownsPin     bool
	locks       bool
	// reads is set if it scans a relation. Its rows then do not count for a dedup key, since the first attempt may have changed that.
	reads bool
	// viewsDue is the commit that views must have reached to agree with the tables. later is pinned if the snapshot's have not.
	viewsDue uint64
	later    *snapshot
	// committed has the tables without the transaction's changes, and tables has them.
	committed, tables storage.Reader
	own               views.Layers
	ownRows           int
	// state is made on first use, and cascaded once the transaction's work has reached views on views.
	state    *views.State
	cascaded bool
	// foreseen are the deltas that were worked out for that.
	foreseen []*views.Delta
	// listsAlerts is set while it reads weir_alerts.
	listsAlerts bool
	editors     map[catalog.ID]*views.Editor
	writer      *table.Writer
	// clock is 0 until now is called. joined is joinedFrom without what has expired by then.
	clock              int64
	joined, joinedFrom *views.State
}

// Start takes a statement's locks and its snapshot. Definitions may change
// while it waits: if its Catalog is not the one planned against, close it and plan again.
func (t *Txn) Start(ctx context.Context, access Access) (*Statement, error) {
	if err := t.inserts.SetAside(); err != nil {
		return nil, storageError(err)
	}
	t.catchUp(ctx, access.Views)
	if err := t.lock(ctx, access); err != nil {
		return nil, err
	}
	if t.isolation != ReadCommitted {
		if t.pinned == nil {
			t.pinned = t.db.state.pin()
		}
		for _, stream := range access.Streams {
			if err := t.checkDefinition(stream); err != nil {
				return nil, err
			}
		}
	}
	if t.db.replica != nil {
		t.beginShared(access)
	}
	s := t.spare
	if t.spare = nil; s == nil {
		s = new(Statement)
	}
	*s = Statement{txn: t, session: access.Session, snapshot: t.pinned, locks: access.Locks, reads: access.Reads}
	if access.Reads = access.Reads || t.joins(access.Streams); access.Reads || access.Writes {
		s.takeSnapshot(access.Reads)
	}
	s.definitions = t.visibleDefinitions(s.snapshot)
	if err := cmp.Or(s.startEdits(access.Edits), t.db.committer.checkPremises(t.shared.Premises)); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// joins reports whether inserting into some locked streams reads other relations.
func (t *Txn) joins(ids []catalog.ID) bool {
	definitions := t.visibleDefinitions(t.pinned)
	return slices.ContainsFunc(ids, func(id catalog.ID) bool {
		if definitions.catalog.Relation(id) == nil {
			return false
		}
		stream, err := definitions.stream(id)
		return err == nil && len(stream.Joined) > 0
	})
}

func (t *Txn) lock(ctx context.Context, access Access) error {
	if access.Writes && !t.isWriter {
		if err := t.db.locks.acquire(ctx, &t.locks, writerLock, true); err != nil {
			return err
		}
		t.isWriter = true
		if err := t.noticeRepeat(); err != nil {
			return err
		}
	}
	for _, stream := range access.Streams {
		if slices.Contains(t.lockedStreams, stream) {
			continue
		}
		if err := t.db.locks.acquire(ctx, &t.locks, stream, false); err != nil {
			return err
		}
		t.lockedStreams = append(t.lockedStreams, stream)
	}
	return t.lockEdited(ctx, access.Edits)
}

func (s *Statement) takeSnapshot(reads bool) {
	t := s.txn
	var head []headChange
	if s.snapshot == nil {
		if t.isWriter {
			head = t.db.committer.unpublished()
		}
		s.snapshot, s.ownsPin = t.db.state.pin(), true
	}
	var layers []*storage.Changes
	for _, change := range head {
		if change.commit > s.snapshot.commit {
			layers, t.sawCommit, s.viewsDue = append(layers, change.changes), change.commit, change.lastDelta
		}
	}
	if s.committed = s.snapshot.disk.Snapshot; len(layers) > 0 {
		s.committed = storage.Overlay(s.committed, layers...)
	}
	s.tables = s.committed
	s.tables = s.writtenTables()
	if reads {
		s.own, s.ownRows = t.inserts.Freeze(), len(t.rows)
	}
}

// Close releases the statement's snapshot. Its scans must be closed.
func (s *Statement) Close() {
	t := s.txn
	if s.ownsPin {
		t.db.state.unpin(s.snapshot)
	}
	if s.later != nil {
		t.db.state.unpin(s.later)
	}
	for _, delta := range s.foreseen {
		delta.Release()
	}
	*s, t.spare = Statement{}, s
}

// Catalog returns the definitions that the statement runs under.
func (s *Statement) Catalog() *catalog.Catalog { return s.definitions.catalog }

// Scan implements exec.Store.
func (s *Statement) Scan(scan exec.Scan) (exec.Rows, error) {
	switch relation := scan.Relation; relation.Kind {
	case catalog.Table:
		if s.txn.noteRead(relation); s.locks && s.txn.isStale(relation) {
			return nil, errConcurrentUpdate
		}
		return s.txn.db.tables.Scan(s.tables, scan)
	case catalog.MaterializedView:
		s.txn.noteRead(relation)
		state, err := s.read(relation, scan.Index)
		if err != nil {
			return nil, err
		}
		return state.Scan(scan)
	case catalog.System, catalog.Sequence:
		state := &pgcatalog.State{Catalog: s.Catalog(), Engine: s.txn.db, Session: s.session}
		if relation.ID == pgcatalog.AlertsView {
			var err error
			if state.Raised, err = s.raisedRows(); err != nil {
				return nil, err
			}
		}
		return pgcatalog.Scan(scan, state)
	default:
		return nil, sql.Unsupported("reading the %s \"%s\"", relation.Kind, relation.Name)
	}
}

// Insert implements exec.Writer.
func (s *Statement) Insert(relation *catalog.Relation, rows *types.Batch) error {
	if !s.reads {
		s.txn.dedup.rows += int64(rows.Len)
	}
	if s.txn.dedup.earlier != nil {
		return nil
	}
	if relation.Kind == catalog.Stream {
		writer, state, err := s.streamWriter(relation)
		if err == nil {
			err = writer.Insert(rows, state)
		}
		return storageError(err)
	}
	writer, err := s.Table(relation)
	if err != nil {
		return err
	}
	return writer.Apply(&exec.Change{New: rows})
}

// Table implements exec.Writer.
func (s *Statement) Table(relation *catalog.Relation) (exec.TableWriter, error) {
	writer, err := s.changer(relation)
	if s.txn.dedup.earlier != nil {
		return exec.Inert{TableWriter: writer}, err
	}
	return writer, err
}

// changer returns the writer of a table or of a view's groups.
func (s *Statement) changer(relation *catalog.Relation) (exec.TableWriter, error) {
	if editor := s.editors[relation.ID]; editor != nil {
		return notedEditor{editor, s, relation.ID}, nil
	}
	if relation.TTL != nil {
		return s.expiring(relation)
	}
	writer, err := s.storedTable(relation)
	return s.followed(relation, writer, false), err
}

// storedTable returns the writer of a table's rows and indexes alone.
func (s *Statement) storedTable(relation *catalog.Relation) (exec.TableWriter, error) {
	if err := s.txn.noteWrite(relation); err != nil {
		return nil, err
	}
	return s.tableWriter().Table(relation)
}

// streamWriter returns a stream's writer, and the state that its views join rows to, if they do.
func (s *Statement) streamWriter(relation *catalog.Relation) (_ *streams.Writer, state *views.State, err error) {
	stream, err := s.definitions.tapped(relation.ID, s.txn.db.live)
	if err != nil {
		return nil, nil, err
	}
	for _, source := range stream.Joined {
		s.txn.noteRead(source)
		if state, err = s.read(source, nil); err != nil {
			return nil, nil, err
		}
	}
	if state = s.readForTaps(stream, state); state != nil {
		state = s.unexpired(state)
	}
	writer, err := s.txn.inserts.Writer(stream)
	return writer, state, err
}

func (s *Statement) tableWriter() *table.Writer {
	if s.writer == nil {
		if s.txn.changes == nil {
			s.txn.changes = new(storage.Changes)
		}
		s.writer = s.txn.db.tables.NewWriter(s.tables, s.txn.changes)
		s.writer.Grown = s.txn.relieveChanges
	}
	return s.writer
}
