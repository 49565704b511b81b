package table

import (
	"bytes"
	"slices"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// A Writer is the exec.Writer of one statement, for tables. If a call fails, the
// changes hold a part of its work and must be rolled back.
type Writer struct {
	// Grown, if set, is called after each batch of changes. It may spill them, and must check their Err.
	Grown func() error

	store   *Store
	reader  storage.Reader
	changes *storage.Changes
	tables  []*tableWriter
}

// NewWriter returns a writer that adds to a transaction's changes. The reader
// shows the state at the statement's start: every accepted commit, and the
// transaction's earlier statements.
func (s *Store) NewWriter(reader storage.Reader, changes *storage.Changes) *Writer {
	return &Writer{store: s, reader: reader, changes: changes}
}

// Insert implements exec.Writer.
func (w *Writer) Insert(relation *catalog.Relation, rows *types.Batch) error {
	t, err := w.table(relation)
	if err != nil {
		return err
	}
	return t.Apply(&exec.Change{New: rows})
}

// Table implements exec.Writer.
func (w *Writer) Table(relation *catalog.Relation) (exec.TableWriter, error) {
	return w.table(relation)
}

func (w *Writer) grown() error {
	if w.Grown == nil {
		return nil
	}
	return w.Grown()
}

func (w *Writer) table(relation *catalog.Relation) (*tableWriter, error) {
	for _, t := range w.tables {
		if t.relation.Storage == relation.Storage {
			if t.relation != relation {
				t.define(relation)
			}
			return t, nil
		}
	}
	start, err := readHeader(w.reader, relation)
	if err != nil {
		return nil, err
	}
	t := &tableWriter{writer: w, start: start, header: start}
	t.define(relation)
	w.tables = append(w.tables, t)
	return t, nil
}

// A tableWriter is the exec.TableWriter of one table. Every change to a row goes
// through its Apply.
type tableWriter struct {
	writer   *Writer
	relation *catalog.Relation
	// start is the header as the statement found it. A row with a greater write
	// number than its version was written by the statement.
	start, header header
	rows          *keySpace
	// indexes are the secondary ones, and unique all that exclude rows.
	indexes, unique []*keySpace

	key, oldKey, entry, oldEntry, value []byte
	// proposed holds the hashes of the keys in a run of FindConflicts.
	proposed map[uint64]struct{}
}

func (t *tableWriter) define(relation *catalog.Relation) {
	t.relation, t.indexes, t.unique = relation, nil, nil
	t.rows = newKeySpace(t.writer.reader, relation, relation.PrimaryKey())
	for _, index := range relation.Indexes {
		space := t.rows
		if isSecondary(index) {
			space = newKeySpace(t.writer.reader, relation, index)
			t.indexes = append(t.indexes, space)
		}
		if index.Unique {
			t.unique = append(t.unique, space)
		}
	}
}

// get is keySpace.stored with the statement's own changes on top. The value is
// valid until the next call.
func (t *tableWriter) get(space *keySpace, key []byte, row int) (value []byte, found bool, err error) {
	if value, deleted, changed := t.writer.changes.Lookup(key); changed {
		return value, !deleted, nil
	}
	if t.start.rows == 0 {
		return nil, false, nil
	}
	return space.stored(key, row)
}

// prefetch prepares for get with the keys that some new rows have in spaces.
func (t *tableWriter) prefetch(spaces []*keySpace, rows *types.Batch, first, end int) (err error) {
	if end-first < minPrefetch || t.start.rows == 0 {
		return nil
	}
	for i := 0; i < len(spaces) && err == nil; i++ {
		err = spaces[i].prefetch(rows, first, end)
	}
	return err
}

func (t *tableWriter) releaseProbes() {
	t.rows.release()
	for _, space := range t.indexes {
		space.release()
	}
}

// Apply implements exec.TableWriter.
func (t *tableWriter) Apply(change *exec.Change) error {
	defer t.releaseProbes()
	rows, apply := change.New, t.put
	if rows == nil {
		rows, apply = change.Old, t.remove
	}
	if rows.Len == 0 {
		return nil
	}
	if change.Old == nil && change.Vacant == nil {
		if err := t.prefetch(t.unique, rows, 0, rows.Len); err != nil {
			return err
		}
	}
	if err := t.readOldNumbers(change); err != nil {
		return err
	}
	first := t.writer.store.reserve(t.header.version, rows.Len)
	for row := range rows.Len {
		if t.header.version = first + uint64(row); change.NewNumbers != nil {
			change.NewNumbers.AppendInt(int64(t.header.version))
		}
		if err := apply(change, row); err != nil {
			return err
		}
	}
	t.key, t.value = headerKey(t.key[:0], t.relation), t.header.encode(t.value[:0])
	t.writer.changes.Set(t.key, t.value)
	return t.writer.grown()
}

func (t *tableWriter) readOldNumbers(change *exec.Change) error {
	if change.OldNumbers == nil || change.Old == nil {
		return nil
	}
	for _, id := range rowIDs(change.Old).Strings[:change.Old.Len] {
		t.loadOldKey(id)
		value, _, err := t.get(t.rows, t.oldKey, -1)
		if err != nil {
			return err
		}
		change.OldNumbers.AppendInt(int64(writeNumber(value)))
	}
	return nil
}

// id returns the row id in a row's key.
func (t *tableWriter) id(key []byte) []byte { return key[len(t.rows.prefix):] }

// loadOldKey sets oldKey to the key of the row with this id.
func (t *tableWriter) loadOldKey(id string) {
	t.oldKey = append(append(t.oldKey[:0], t.rows.prefix...), id...)
}

func rowIDs(stored *types.Batch) *types.Vector { return stored.Columns[len(stored.Columns)-1] }

// remove deletes one row of change.Old.
func (t *tableWriter) remove(change *exec.Change, row int) error {
	t.loadOldKey(rowIDs(change.Old).Strings[row])
	t.writer.changes.Delete(t.oldKey)
	for _, space := range t.indexes {
		t.oldEntry = space.entryKey(t.oldEntry, change.Old, row, t.id(t.oldKey))
		t.writer.changes.Delete(t.oldEntry)
	}
	t.header.rows--
	return nil
}

// replaced returns the row of change.Old that a new row replaces, or -1.
func replaced(change *exec.Change, row int) int {
	switch {
	case change.Replaces != nil:
		return int(change.Replaces[row])
	case change.Old != nil:
		return row
	default:
		return -1
	}
}

// put stores one row of change.New.
func (t *tableWriter) put(change *exec.Change, row int) error {
	if change.Passing {
		return nil
	}
	old := replaced(change, row)
	if old >= 0 {
		t.loadOldKey(rowIDs(change.Old).Strings[old])
	} else {
		t.header.rows++
	}
	if err := t.place(change, row, old); err != nil {
		return err
	}
	t.value = encodeRow(t.value[:0], t.relation, change.New, row, t.header.version)
	t.writer.changes.Set(t.key, t.value)
	for _, space := range t.indexes {
		if err := t.putEntry(space, change, row, old); err != nil {
			return err
		}
	}
	return nil
}

// place sets key to where a new row goes, and frees the place that it leaves.
func (t *tableWriter) place(change *exec.Change, row, old int) error {
	t.key = t.rows.key(t.key, change.New, row)
	switch {
	case t.rows.index == nil && old < 0:
		t.key = types.IntKey(t.key, int64(t.header.version))
		return nil
	case t.rows.index == nil:
		t.key = append(t.key, t.id(t.oldKey)...)
		return nil
	case old >= 0 && bytes.Equal(t.key, t.oldKey):
		return nil
	case old >= 0:
		t.writer.changes.Delete(t.oldKey)
	}
	return t.checkVacant(t.rows, t.key, change, row)
}

// putEntry brings one secondary index up to date with the row at key.
func (t *tableWriter) putEntry(space *keySpace, change *exec.Change, row, old int) error {
	t.entry = space.entryKey(t.entry, change.New, row, t.id(t.key))
	if old >= 0 {
		t.oldEntry = space.entryKey(t.oldEntry, change.Old, old, t.id(t.oldKey))
		if bytes.Equal(t.entry, t.oldEntry) && bytes.Equal(t.key, t.oldKey) {
			return nil
		}
		t.writer.changes.Delete(t.oldEntry)
	}
	if space.excludes(change.New, row) {
		if err := t.checkVacant(space, t.entry, change, row); err != nil {
			return err
		}
	}
	t.writer.changes.Set(t.entry, t.id(t.key))
	return nil
}

// checkVacant fails if another row has the unique key that a new row needs.
func (t *tableWriter) checkVacant(space *keySpace, key []byte, change *exec.Change, row int) error {
	if slices.Contains(change.Vacant, space.index) && replaced(change, row) < 0 {
		return nil
	}
	_, taken, err := t.get(space, key, row)
	if taken && err == nil {
		return exec.NewDuplicateError(t.relation, space.index, change.New, row)
	}
	return err
}
