package streams

import (
	"slices"

	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/views"
)

// A Writer takes the rows that a transaction inserts into one stream between two savepoints.
type Writer struct {
	// stream is nil if the writer holds the one delta of a view that follows tables, or of an edit.
	stream *Stream
	// deltas has one delta for each of the stream's views.
	deltas []*views.Delta
	// outlets has one for each of the stream's members, which is nil if its rows are not kept.
	outlets []outlet
	feed    feed
	// gathering is the transaction's, or nil for the committer's writers.
	gathering *gathering
}

// Insert adds rows that have all of the stream's columns. After an error the
// transaction must roll back, at least to its last savepoint.
func (w *Writer) Insert(rows *types.Batch, state *views.State) error {
	if !w.gathering.take(w, rows) {
		return w.feed.insert(rows, state, w)
	}
	w.feed.counts[0] += int64(rows.Len)
	return w.keep(0, rows)
}

func (w *Writer) delta(view int) *views.Delta { return w.deltas[view] }

func (w *Writer) keep(member int, rows *types.Batch) error {
	if w.outlets[member] == nil {
		return nil
	}
	return w.outlets[member].Add(rows)
}

// count adds the rows that another feed of the stream has taken.
func (w *Writer) count(other *feed) {
	for i, rows := range other.counts {
		w.feed.counts[i] += rows
	}
}

// catchUp takes over what the writers after w have put into a union that shows
// the order of its rows, so that w's next rows come after those.
func (w *Writer) catchUp(writers []*Writer, workspace *views.Workspace) {
	for _, later := range writers[slices.Index(writers, w)+1:] {
		for i, delta := range later.deltas {
			if !delta.View.NeedsOrder() || delta.IsEmpty() || w.stream == nil || later.stream == nil {
				continue
			}
			if own := slices.Index(w.stream.Views, delta.View); own >= 0 {
				later.deltas[i] = workspace.NewDelta(delta.View)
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
	w.count(&later.feed)
	later.deltas = later.deltas[:0]
}

func (w *Writer) release() {
	for _, delta := range w.deltas {
		delta.Release()
	}
	clear(w.deltas)
	clear(w.outlets)
	clear(w.feed.changes)
	*w = Writer{deltas: w.deltas[:0], outlets: w.outlets[:0], feed: feed{changes: w.feed.changes[:0], counts: w.feed.counts[:0]}}
}
