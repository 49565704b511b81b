package engine

import (
	"errors"
	"slices"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/streams"
	"github.com/weirdb/weir/views"
)

// An expiringTable is the writer of a table that has a TTL. It keeps two invariants:
//  1. A row expires under the writer lock, and its removal and its copy for the
//     target are in one transaction. So it migrates exactly once.
//  2. No unique index meets an expired row: a stored one is removed first, and
//     one that comes late is never stored.
type expiringTable struct {
	// TableWriter takes ordinary changes, and expired the rows that expire or come late.
	exec.TableWriter
	expired exec.TableWriter

	statement *Statement
	relation  *catalog.Relation
	expiry    *views.Expiry
	found     exec.Conflicts
}

func (s *Statement) expiring(relation *catalog.Relation) (*expiringTable, error) {
	stored, err := s.storedTable(relation)
	if err != nil {
		return nil, err
	}
	t := &expiringTable{
		TableWriter: s.followed(relation, stored, false),
		expired:     s.followed(relation, stored, true),
		statement:   s, relation: relation,
	}
	t.expiry, err = views.TableExpiry(relation, s.now())
	return t, err
}

// now returns the one moment by which the statement's writes tell what has expired.
func (s *Statement) now() int64 {
	if s.clock == 0 {
		s.clock = s.txn.db.now()
	}
	return s.clock
}

// Apply implements exec.TableWriter.
func (t *expiringTable) Apply(change *exec.Change) error {
	if change.New == nil {
		return t.TableWriter.Apply(change)
	}
	late, timely, err := t.expiry.Split(change.New)
	switch {
	case err != nil:
		return err
	case len(late) == 0:
		return t.store(change)
	}
	timely = slices.Clone(timely)
	if err := t.passOn(narrowed(change, late)); err != nil {
		return err
	}
	err = t.store(narrowed(change, timely))
	if duplicate, ok := errors.AsType[*exec.DuplicateError](err); ok {
		duplicate.Row = int(timely[duplicate.Row])
	}
	return err
}

// narrowed returns the part of a change that concerns some of its new rows.
func narrowed(change *exec.Change, rows []int32) *exec.Change {
	part := &exec.Change{Old: change.Old, New: change.New.Subset(rows), Vacant: change.Vacant}
	for i := 0; i < len(rows) && change.Old != nil; i++ {
		old := rows[i]
		if change.Replaces != nil {
			old = change.Replaces[old]
		}
		part.Replaces = append(part.Replaces, old)
	}
	if len(rows) == 0 {
		part.Old = nil
	}
	return part
}

// passOn takes a change whose new rows have expired already.
func (t *expiringTable) passOn(late *exec.Change) error {
	if replaced := slices.DeleteFunc(late.Replaces, func(old int32) bool { return old < 0 }); len(replaced) > 0 {
		if err := t.TableWriter.Apply(&exec.Change{Old: late.Old.Subset(replaced)}); err != nil {
			return err
		}
	}
	if err := t.expired.Apply(&exec.Change{New: late.New, Passing: true}); err != nil {
		return err
	}
	txn := t.statement.txn
	txn.late = append(txn.late, streams.Count{Stream: t.relation.ID, Rows: int64(late.New.Len)})
	return t.migrate(late.New, true)
}

// store applies a change whose new rows have not expired.
func (t *expiringTable) store(change *exec.Change) error {
	for i, index := range t.relation.Indexes {
		for first := 0; index.Unique && first < change.New.Len; first += len(t.found.With) {
			if _, err := t.vacate(change.New, first, change.New.Len, t.relation.Indexes[i:i+1], change.Old); err != nil {
				return err
			}
		}
	}
	return t.TableWriter.Apply(change)
}

// FindConflicts implements exec.TableWriter.
func (t *expiringTable) FindConflicts(rows *types.Batch, first, end int, arbiters []*catalog.Index, found *exec.Conflicts) (err error) {
	// An expired row in one index may have another behind it in the next.
	for again := true; again; {
		if again, err = t.vacate(rows, first, end, arbiters, nil); err != nil {
			return err
		}
	}
	return t.TableWriter.FindConflicts(rows, first, end, arbiters, found)
}

// vacate removes the expired rows in the way of a run of new ones, and reports whether there were any.
func (t *expiringTable) vacate(rows *types.Batch, first, end int, indexes []*catalog.Index, spared *types.Batch) (bool, error) {
	if t.found.Stored == nil {
		t.found.Stored = types.NewBatch(append(t.relation.Types(), types.Bytea.Type())...)
	}
	if err := t.TableWriter.FindConflicts(rows, first, end, indexes, &t.found); err != nil {
		return false, err
	}
	return t.removeExpired(t.found.Stored, spared)
}

// removeExpired removes those of some stored rows that have expired, and reports
// whether there were any. The spared rows, which may be nil, had not expired when
// the statement read them, and it is about to replace them.
func (t *expiringTable) removeExpired(stored, spared *types.Batch) (bool, error) {
	expired, _, err := t.expiry.Split(stored)
	if len(expired) == 0 {
		return false, err
	}
	ids := len(t.relation.Columns)
	if spared != nil {
		isSpared := make(map[string]bool, spared.Len)
		for _, id := range spared.Columns[ids].Strings {
			isSpared[id] = true
		}
		expired = slices.DeleteFunc(expired, func(row int32) bool { return isSpared[stored.Columns[ids].Strings[row]] })
	}
	rows := stored.Subset(expired)
	if once := t.Untouched(nil, rows.Columns[ids]); len(once) < rows.Len {
		rows = rows.Subset(once)
	}
	if rows.Len == 0 {
		return false, nil
	}
	if err := t.expired.Apply(&exec.Change{Old: rows}); err != nil {
		return false, err
	}
	return true, t.migrate(rows, false)
}

// migrate sends rows to the table's target, if it has one.
func (t *expiringTable) migrate(rows *types.Batch, late bool) error {
	s, relation := t.statement, t.relation
	if relation.Target == "" {
		return nil
	}
	outbox, err := s.txn.inserts.Exported(relation, routeOf(relation, s.Catalog()), views.MigratedColumns(relation))
	if err != nil {
		return err
	}
	flags := types.NewVector(types.Bool.Type())
	flags.Fill(expr.Bool(late).Value, 0, rows.Len)
	columns := append(slices.Clone(rows.Columns[:len(relation.Columns)]), flags)
	return storageError(outbox.Add(&types.Batch{Len: rows.Len, Columns: columns}))
}

// unexpired returns a state as the rows of a stream are joined to it.
func (s *Statement) unexpired(state *views.State) *views.State {
	if s.joinedFrom != state {
		s.joinedFrom, s.joined = state, state.Unexpired(s.now())
	}
	return s.joined
}
