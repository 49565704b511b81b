package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
	"github.com/weirdb/weir/views"
)

// tableScanner scans the tables that a reader holds.
func (db *Database) tableScanner(reader storage.Reader) func(exec.Scan) (exec.Rows, error) {
	return func(scan exec.Scan) (exec.Rows, error) { return db.tables.Scan(reader, scan) }
}

// stateOf returns the statement's snapshot with other tables, and with layers on its views.
func (s *Statement) stateOf(tables storage.Reader, layers views.Layers) *views.State {
	at := cmp.Or(s.later, s.snapshot)
	return &views.State{Tables: s.txn.db.tableScanner(tables), View: s.definitions.compile, Versions: at.views, Disk: at.disk.Snapshot, Layers: layers}
}

// awaitViews makes the views agree with the tables. The holder of the writer lock
// reads tables as accepted, but views only as published. It waits only if it reads
// one, so that the writers of a table under a view share their fsyncs.
func (s *Statement) awaitViews() {
	if db := s.txn.db; s.later == nil && s.viewsDue > s.snapshot.commit {
		db.committer.await(s.viewsDue)
		s.later, s.state = db.state.pin(), nil
	}
}

// writtenTables returns the tables as they are now, with what the statement has written so far.
func (s *Statement) writtenTables() storage.Reader {
	if s.txn.changes.Len() == 0 {
		return s.tables
	}
	return storage.Overlay(s.tables, s.txn.changes.Clone())
}

// read returns the state in which the statement reads a relation. Views on views,
// expiry and the indexes of views learn of a transaction at its commit, so for the
// transaction's own reads that is worked out ahead.
func (s *Statement) read(relation *catalog.Relation, index *catalog.Index) (*views.State, error) {
	if relation.Kind == catalog.MaterializedView {
		s.awaitViews()
	}
	if s.state == nil {
		s.state, s.cascaded = s.stateOf(s.tables, s.own), false
	}
	t := s.txn
	waitsForCommit := relation.Kind == catalog.MaterializedView && (len(relation.Streams) == 0 || relation.TTL != nil || index != nil)
	if s.cascaded || !waitsForCommit || len(s.own)+s.ownRows == 0 && t.definitions == nil {
		return s.state, nil
	}
	graph, err := s.definitions.graph()
	if err != nil {
		return nil, err
	}
	cascade := views.Cascade{
		Graph: graph, Workspace: t.workspace, State: s.stateOf(s.committed, nil), Layers: s.own, Rows: t.rows[:s.ownRows], Tables: s.state.Tables,
		Committed: s.snapshot.definitions.catalog, Now: t.db.now(), EditedAt: t.editedAt,
	}
	err = cascade.Run()
	if s.foreseen = slices.Concat(s.foreseen, cascade.Before, cascade.After); err != nil {
		return nil, err
	}
	s.state, s.cascaded = cascade.State, true
	return s.state, nil
}

// A followedTable is the writer of a table that views follow.
type followedTable struct {
	exec.TableWriter
	statement *Statement
	relation  *catalog.Relation
	// expired marks the rows of every change as views.Rows.Expired.
	expired bool
	// watched is set if subscriptions follow the table, and numbered if they read its write numbers.
	watched, numbered bool
}

// followed returns a writer that also keeps up the views on its table, if there are any.
func (s *Statement) followed(relation *catalog.Relation, writer exec.TableWriter, expired bool) exec.TableWriter {
	watched, numbered := s.txn.watches(relation.ID)
	if len(s.Catalog().ViewsOn(relation.ID))+len(s.Catalog().DerivedFrom(relation.ID)) == 0 && !watched {
		return writer
	}
	return &followedTable{TableWriter: writer, statement: s, relation: relation, expired: expired, watched: watched, numbered: numbered}
}

func (f *followedTable) Apply(change *exec.Change) error {
	s := f.statement
	if err := s.admitBelow(f.relation); err != nil {
		return err
	}
	var direct []*views.View
	inCascade, numbered := len(s.Catalog().DerivedFrom(f.relation.ID)) > 0, f.numbered
	for _, relation := range s.Catalog().ViewsOn(f.relation.ID) {
		view, err := s.definitions.view(relation.ID)
		if err != nil {
			return err
		}
		numbered = numbered || view.Query.ReadsWriteNumber(f.relation.ID)
		if inCascade = inCascade || view.InCascade(); !view.InCascade() {
			direct = append(direct, view)
		}
	}
	if numbered {
		change = new(*change)
		change.OldNumbers, change.NewNumbers = types.NewVector(types.Int8.Type()), types.NewVector(types.Int8.Type())
	}
	followed := new(views.Change)
	joins := slices.ContainsFunc(direct, func(view *views.View) bool { return view.Query.HasJoin() })
	if joins {
		followed.Before = s.stateOf(s.writtenTables(), nil)
	}
	if err := f.TableWriter.Apply(change); err != nil {
		return err
	}
	if followed.Rows = f.rowsOf(change); joins {
		followed.After = s.stateOf(s.writtenTables(), nil)
	}
	for _, view := range direct {
		for _, source := range view.Query.Sources {
			s.txn.noteRead(source)
		}
		if err := s.txn.inserts.Delta(view).Follow(followed); err != nil {
			return err
		}
	}
	if f.watched {
		if err := s.txn.watched.keep(f.relation, followed.Rows); err != nil {
			return err
		}
	}
	if inCascade {
		return s.txn.keepRows(f.relation, followed.Rows)
	}
	return nil
}

// rowsOf returns the rows that a change takes from the table, and those that it adds.
func (f *followedTable) rowsOf(change *exec.Change) (rows []views.Rows) {
	// An upsert that changes nothing still names the rows that it met.
	if change.New != nil && change.New.Len == 0 {
		return nil
	}
	if old := change.Old; old != nil {
		old = f.withNumbers(old, change.OldNumbers)
		if change.Replaces != nil {
			replaced := types.NewBatch(old.Types()...)
			replaced.AppendRows(old, slices.DeleteFunc(slices.Clone(change.Replaces), func(row int32) bool { return row < 0 }))
			old = replaced
		}
		rows = append(rows, views.Rows{Relation: f.relation.ID, Batch: old, Removed: true, Expired: f.expired})
	}
	if change.New != nil {
		rows = append(rows, views.Rows{Relation: f.relation.ID, Batch: f.withNumbers(change.New, change.NewNumbers), Expired: f.expired})
	}
	return slices.DeleteFunc(rows, func(rows views.Rows) bool { return rows.Batch.Len == 0 })
}

// withNumbers returns the table's columns of rows, and then their write numbers if a view reads those.
func (f *followedTable) withNumbers(rows *types.Batch, numbers *types.Vector) *types.Batch {
	columns := rows.Columns[:len(f.relation.Columns)]
	if numbers != nil {
		columns = append(slices.Clip(columns), numbers)
	}
	return &types.Batch{Len: rows.Len, Columns: columns}
}

// keepRows copies changed rows for the cascade.
func (t *Txn) keepRows(table *catalog.Relation, changed []views.Rows) error {
	for _, rows := range changed {
		kept, err := t.workspace.Keep(table, rows)
		if err != nil {
			return err
		}
		t.rows = append(t.rows, kept)
	}
	return nil
}

// copyRows returns changed rows that borrow nothing, and their size.
func copyRows(table *catalog.Relation, rows views.Rows) (_ views.Rows, bytes int, err error) {
	encoded := rows.Batch.Encode(nil)
	rows.Batch, rows.Columns = types.NewBatch(rows.Batch.Types()...), table.Columns
	return rows, len(encoded), rows.Batch.Decode(encoded)
}

// lockEdited holds back the inserts into the streams of some views, and waits
// for those under way, so that an edit acts on exactly the state that it reads.
func (t *Txn) lockEdited(ctx context.Context, edited []catalog.ID) error {
	for _, id := range edited {
		view := t.Catalog().Relation(id)
		for i := 0; view != nil && i < len(view.Streams); i++ {
			if err := t.holdBack(ctx, t.Catalog(), view.Streams[i]); err != nil {
				return err
			}
		}
		t.db.committer.awaitAccepted()
	}
	return nil
}

// startEdits gives each edit its place ahead of whatever the statement inserts.
func (s *Statement) startEdits(edited []catalog.ID) error {
	for _, id := range edited {
		// If the view is gone, the statement is planned again.
		if s.Catalog().Relation(id) == nil || s.editors[id] != nil {
			continue
		}
		view, err := s.definitions.view(id)
		if err != nil {
			return err
		}
		if t := s.txn; t.pinned != nil && t.db.committer.changedAfter(view.Relation.Storage, t.pinned.commit) {
			return errConcurrentUpdate
		}
		if s.txn.relyOnRelation(view.Relation); s.editors == nil {
			s.editors = map[catalog.ID]*views.Editor{}
		}
		s.editors[id] = s.txn.inserts.Edit(view, s.txn.noteEdit(id))
	}
	return nil
}

// noteEdit returns the time of the transaction's first edit of a view. Since then nobody else can make its groups expire.
func (t *Txn) noteEdit(view catalog.ID) int64 {
	if _, known := t.editedAt[view]; !known {
		if t.editedAt == nil {
			t.editedAt = map[catalog.ID]int64{}
		}
		t.editedAt[view] = t.db.now()
	}
	return t.editedAt[view]
}
