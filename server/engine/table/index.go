package table

import (
	"context"
	"slices"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// BuildIndex fills a new secondary index from the rows that the table has now,
// this statement's own included. A repeated unique key fails it with a
// *exec.DuplicateError.
func (w *Writer) BuildIndex(ctx context.Context, relation *catalog.Relation, index *catalog.Index) error {
	reader := storage.Overlay(w.reader, w.changes.Clone())
	space := newKeySpace(reader, relation, index)
	columns := slices.Compact(slices.Sorted(slices.Values(space.columns)))
	scan := newScanner(reader, exec.Scan{Relation: relation, Columns: columns, RowIDs: true})
	defer scan.Close()
	// Only the indexed columns of rows are set.
	rows := &types.Batch{Columns: make([]*types.Vector, len(relation.Columns))}
	for ctx.Err() == nil {
		batch, err := scan.Next()
		if batch == nil {
			return err
		}
		for i, position := range columns {
			rows.Columns[position] = batch.Columns[i]
		}
		if err := w.addEntries(relation, space, rows, rowIDs(batch).Strings); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

func (w *Writer) addEntries(relation *catalog.Relation, space *keySpace, rows *types.Batch, ids []string) error {
	var key []byte
	for row, id := range ids {
		key = space.entryKey(key, rows, row, types.Bytes(id))
		if space.index.Unique {
			if _, _, taken := w.changes.Lookup(key); taken {
				duplicate := exec.NewDuplicateError(relation, space.index, rows, row)
				duplicate.Building = true
				return duplicate
			}
		}
		w.changes.Set(key, types.Bytes(id))
	}
	return w.grown()
}
