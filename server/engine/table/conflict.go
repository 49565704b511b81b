package table

import (
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/types"
)

// Untouched implements exec.TableWriter.
func (t *tableWriter) Untouched(dst []int32, ids *types.Vector) []int32 {
	// Sorted ids have their repeats side by side.
	var seen map[string]bool
	if !slices.IsSorted(ids.Strings) {
		seen = make(map[string]bool, len(ids.Strings))
	}
	for i, id := range ids.Strings {
		if seen[id] || i > 0 && id == ids.Strings[i-1] {
			continue
		}
		if seen != nil {
			seen[id] = true
		}
		t.loadOldKey(id)
		value, deleted, changed := t.writer.changes.Lookup(t.oldKey)
		if !changed || !deleted && !t.wrote(value) {
			dst = append(dst, int32(i))
		}
	}
	return dst
}

// wrote reports whether a stored row is the work of this statement.
func (t *tableWriter) wrote(value []byte) bool { return writeNumber(value) > t.start.version }

// FindConflicts implements exec.TableWriter.
func (t *tableWriter) FindConflicts(rows *types.Batch, first, end int, arbiters []*catalog.Index, found *exec.Conflicts) error {
	defer t.releaseProbes()
	found.With, found.Rewritten = found.With[:0], false
	var columns []int
	if found.Stored != nil {
		found.Stored.Reset()
		columns = allColumns(t.relation)
	}
	spaces := slices.DeleteFunc(slices.Clone(t.unique), func(space *keySpace) bool { return !slices.Contains(arbiters, space.index) })
	end = t.runEnd(spaces, rows, first, end)
	if err := t.prefetch(spaces, rows, first, end); err != nil {
		return err
	}
	for row := first; row < end; row++ {
		value, conflict, err := t.findConflict(spaces, rows, row)
		with := -1
		switch {
		case err != nil:
			return err
		case conflict && found.Stored == nil:
			with = 0
		case conflict:
			with = found.Stored.Len
			found.Rewritten = found.Rewritten || t.wrote(value)
			rowIDs(found.Stored).AppendString(string(t.id(t.key)))
			if err := decodeRow(found.Stored, t.relation, columns, value); err != nil {
				return err
			}
		}
		found.With = append(found.With, int32(with))
	}
	return nil
}

// runEnd returns the first row up to end that may share a key with an earlier one
// from first on. It compares hashes, as a false alarm only ends the run early.
func (t *tableWriter) runEnd(spaces []*keySpace, rows *types.Batch, first, end int) int {
	if end-first == 1 {
		return end
	}
	if t.proposed == nil {
		t.proposed = make(map[uint64]struct{}, end-first)
	}
	clear(t.proposed)
	for row := first; row < end; row++ {
		for _, space := range spaces {
			if !space.excludes(rows, row) {
				continue
			}
			t.key = space.key(t.key, rows, row)
			known := len(t.proposed)
			t.proposed[xxh3.Hash(t.key)] = struct{}{}
			if len(t.proposed) == known && row > first {
				return row
			}
		}
	}
	return end
}

// findConflict returns the first stored row that shares a unique key with a new
// row, and sets key to where it is.
func (t *tableWriter) findConflict(spaces []*keySpace, rows *types.Batch, row int) (value []byte, found bool, err error) {
	for _, space := range spaces {
		if !space.excludes(rows, row) {
			continue
		}
		t.key = space.key(t.key, rows, row)
		if value, found, err = t.get(space, t.key, row); err != nil {
			return nil, false, err
		}
		if !found {
			continue
		}
		if space != t.rows {
			t.key = append(append(t.key[:0], t.rows.prefix...), value...)
			if value, found, err = t.get(t.rows, t.key, -1); !found && err == nil {
				err = damaged(t.relation)
			}
		}
		return value, found, err
	}
	return nil, false, nil
}
