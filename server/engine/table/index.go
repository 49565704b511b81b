package table

import (
	"context"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/storage"
)

// BuildIndex fills a new secondary index from the rows that the table has now,
// this statement's own included. A repeated unique key fails it with a
// *exec.DuplicateError.
func (w *Writer) BuildIndex(ctx context.Context, relation *catalog.Relation, index *catalog.Index) error {
	reader := storage.Overlay(w.reader, w.changes.Clone())
	rows := newScanner(reader, exec.Scan{Relation: relation, Columns: allColumns(relation), RowIDs: true})
	defer rows.Close()
	space := newKeySpace(reader, relation, index)
	var key, id []byte
	for ctx.Err() == nil {
		batch, err := rows.Next()
		if batch == nil {
			return err
		}
		for row, text := range rowIDs(batch).Strings {
			id = append(id[:0], text...)
			key = space.entryKey(key, batch, row, id)
			if index.Unique {
				if _, _, taken := w.changes.Lookup(key); taken {
					duplicate := exec.NewDuplicateError(relation, index, batch, row)
					duplicate.Building = true
					return duplicate
				}
			}
			w.changes.Set(key, id)
		}
	}
	return context.Cause(ctx)
}
