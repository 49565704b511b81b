package streams

import (
	"slices"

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
	// Migrations are where its views send their expired groups.
	Migrations []export.Route
	Views      []*views.View
	// Joins is set if one of them reads other relations as it folds a row.
	Joins bool
}

// A Writer takes the rows that a transaction inserts into one stream between two savepoints.
type Writer struct {
	// stream is nil if the writer holds the one delta of a view that follows tables, or of an edit.
	stream *Stream
	// deltas has one delta for each of the stream's views.
	deltas []*views.Delta
	// exported is nil if the stream has no target.
	exported *export.Rows
	rows     int64
	feed     feed
}

// A feed hands a stream's rows to deltas, on one goroutine.
type feed struct {
	change views.Change
	rows   [1]views.Rows
}

// of returns the change that rows make. Joins read state.
func (f *feed) of(stream *Stream, rows *types.Batch, state *views.State) *views.Change {
	f.rows[0] = views.Rows{Relation: stream.Relation.ID, Batch: rows}
	f.change = views.Change{Before: state, After: state, Rows: f.rows[:]}
	return &f.change
}

// Insert adds rows that have all of the stream's columns. After an error the
// transaction must roll back, at least to its last savepoint.
func (w *Writer) Insert(rows *types.Batch, state *views.State) error {
	change := w.feed.of(w.stream, rows, state)
	for _, delta := range w.deltas {
		if err := delta.Follow(change); err != nil {
			return err
		}
	}
	w.rows += int64(rows.Len)
	if w.exported == nil || rows.Len == 0 {
		return nil
	}
	return w.exported.Add(rows)
}

// blame returns the first of rows that a view fails on, and its error. If none
// fails by itself, it returns -1 and the error that they have met together.
func (s *Stream) blame(rows *types.Batch, state *views.State, together error) (int, error) {
	row := types.NewBatch(rows.Types()...)
	change := new(feed).of(s, row, state)
	for i := range rows.Len {
		row.Gather(rows, []int32{int32(i)})
		for _, view := range s.Views {
			delta := view.NewDelta()
			err := delta.Follow(change)
			if delta.Release(); err != nil {
				return i, err
			}
		}
	}
	return -1, together
}

// catchUp takes over what the writers after w have put into a union that shows
// the order of its rows, so that w's next rows come after those.
func (w *Writer) catchUp(writers []*Writer) {
	for _, later := range writers[slices.Index(writers, w)+1:] {
		for i, delta := range later.deltas {
			if !delta.View.Layout.NeedsOrder() || delta.IsEmpty() || w.stream == nil || later.stream == nil {
				continue
			}
			if own := slices.Index(w.stream.Views, delta.View); own >= 0 {
				later.deltas[i] = delta.View.NewDelta()
				w.deltas[own].Absorb(delta)
			}
		}
	}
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
