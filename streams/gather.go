package streams

import (
	"slices"

	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/views"
)

const (
	// A statement with fewRows or more is a batch in its own right.
	fewRows       = 16
	gatheredRows  = 256
	gatheredBytes = 64 << 10
)

// A gathering lets a run of small inserts, as in a pipeline, fold as one batch.
// It takes only rows that no view can refuse, so a row's error still meets its own statement.
type gathering struct {
	// writer is the last to have had an insert, gathered or not, and stream the one whose columns rows has.
	writer *Writer
	stream *Stream
	rows   *types.Batch
	// text is what their strings borrow.
	text  []byte
	bytes int
}

// take reports whether it has kept rows for a writer's views. If not, it has folded the earlier ones. A nil gathering keeps none.
func (g *gathering) take(w *Writer, rows *types.Batch) bool {
	if g == nil {
		return false
	}
	bytes := gatheredBytes
	if g.writer == w && w.stream.gathers && rows.Len < fewRows {
		bytes = rows.Footprint(0, rows.Len)
	}
	if bytes >= gatheredBytes {
		g.fold()
		g.writer = w
		return false
	}
	if g.stream != w.stream {
		g.stream, g.rows = w.stream, types.NewBatch(rows.Types()...)
	}
	first := g.rows.Len
	g.rows.AppendRange(rows, 0, rows.Len)
	for _, column := range g.rows.Columns {
		for i := first; i < len(column.Strings); i++ {
			if start := len(g.text); !column.IsNull(i) {
				g.text = append(g.text, column.Strings[i]...)
				column.Strings[i] = types.Borrow(g.text[start:])
			}
		}
	}
	if g.bytes += bytes; g.rows.Len >= gatheredRows || g.bytes >= gatheredBytes {
		g.fold()
	}
	return true
}

// fold gives the rows to their views. It must come before any other use of those deltas.
// Only memory or the disk can fail it, and then the deltas can be neither read nor committed.
func (g *gathering) fold() {
	if g == nil || g.rows == nil || g.rows.Len == 0 {
		return
	}
	change := g.writer.feed.change(0, g.rows, nil)
	for _, delta := range g.writer.deltas {
		delta.FollowLate(change)
	}
	g.drop()
}

func (g *gathering) drop() {
	if g.text, g.bytes = g.text[:0], 0; g.rows != nil {
		g.rows.Reset()
	}
}

// mayGather reports whether the rows of a stream reach nothing but views that take any row, at any time.
func (s *Stream) mayGather() bool {
	return len(s.members) == 1 && !slices.ContainsFunc(s.Views, func(view *views.View) bool { return !view.TakesAnyRow() })
}
