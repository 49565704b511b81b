package streams

import (
	"github.com/weirdb/weir/export"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/views"
)

// A Stream is a stream's definition together with the views that fold its rows.
type Stream struct {
	Relation *catalog.Relation
	// Route is where its rows are exported, if it has a target.
	Route export.Route
	Views []*views.View
}

// A Writer takes the rows that a transaction inserts into one stream between two savepoints.
type Writer struct {
	stream *Stream
	// deltas has one delta for each of the stream's views.
	deltas []*views.Delta
	// exported is nil if the stream has no target.
	exported *export.Rows
	rows     int64
}

// Insert adds rows that have all of the stream's columns. After an error the
// transaction must roll back, at least to its last savepoint.
func (w *Writer) Insert(rows *types.Batch) error {
	for _, delta := range w.deltas {
		if err := delta.Fold(rows); err != nil {
			return err
		}
	}
	w.rows += int64(rows.Len)
	if w.exported == nil || rows.Len == 0 {
		return nil
	}
	return w.exported.Add(rows)
}

// absorb takes over the rows of a later writer of the same stream.
func (w *Writer) absorb(later *Writer) {
	for i, delta := range later.deltas {
		w.deltas[i].Absorb(delta)
	}
	clear(later.deltas)
	w.rows, later.deltas = w.rows+later.rows, later.deltas[:0]
}

func (w *Writer) release() {
	for _, delta := range w.deltas {
		delta.Release()
	}
	clear(w.deltas)
	*w = Writer{deltas: w.deltas[:0]}
}
