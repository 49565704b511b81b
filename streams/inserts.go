package streams

import (
	"slices"

	"github.com/weirdb/weir/export"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
	"github.com/weirdb/weir/views"
)

// Inserts is what one transaction has put into streams, and done to views. It is reused after Reset.
type Inserts struct {
	manager   *export.Manager
	store     *storage.Store
	workspace *views.Workspace
	// writers are in order of creation. Those from the last savepoint on take new rows.
	writers    []*Writer
	exports    []exported
	queues     []*Queue
	savepoints []savepoint
	spare      []*Writer
	gathering  gathering
	// ended counts the writers that a savepoint or an edit follows, and aside those of them that SetAside has dealt with.
	ended, aside int
}

// exported is the rows for the target of one version of a stream.
type exported struct {
	stream *catalog.Relation
	rows   *export.Rows
}

type savepoint struct {
	writers int
	exports []export.Mark
	queues  []int64
}

// A Count is the number of rows that a transaction put into a stream.
type Count struct {
	Stream catalog.ID
	Rows   int64
}

// NewInserts returns an empty Inserts whose exported rows go to manager, and whose queues are in store.
func NewInserts(manager *export.Manager, store *storage.Store, workspace *views.Workspace) Inserts {
	return Inserts{manager: manager, store: store, workspace: workspace}
}

// IsEmpty reports whether nothing has been written.
func (in *Inserts) IsEmpty() bool { return len(in.writers) == 0 }

// open returns the position of the first writer since the last savepoint.
func (in *Inserts) open() int {
	if len(in.savepoints) == 0 {
		return 0
	}
	return in.savepoints[len(in.savepoints)-1].writers
}

// lastLike returns the last of writers that takes the same rows as one for
// stream, or if that is nil for view. Rows may not join those before an edit.
func lastLike(writers []*Writer, stream *Stream, view *views.View) *Writer {
	for _, w := range slices.Backward(writers) {
		switch {
		case w.isEdit():
			return nil
		case w.stream == stream && (stream != nil || w.deltas[0].View == view):
			return w
		}
	}
	return nil
}

func (w *Writer) isEdit() bool { return w.stream == nil && w.deltas[0].Replaces }

func (w *Writer) firstView() *views.View {
	if len(w.deltas) == 0 {
		return nil
	}
	return w.deltas[0].View
}

func (in *Inserts) addWriter(stream *Stream, list ...*views.View) (w *Writer) {
	if last := len(in.spare) - 1; last >= 0 {
		w, in.spare = in.spare[last], in.spare[:last]
	} else {
		w = new(Writer)
	}
	w.stream = stream
	for _, view := range list {
		w.deltas = append(w.deltas, in.workspace.NewDelta(view))
	}
	in.writers = append(in.writers, w)
	return w
}

// Delta returns the one delta, until the next savepoint, of a view that follows
// tables. A change to several of them is consistent only as a whole.
func (in *Inserts) Delta(view *views.View) *views.Delta {
	if w := lastLike(in.writers[in.open():], nil, view); w != nil {
		return w.deltas[0]
	}
	return in.addWriter(nil, view).deltas[0]
}

// Edit starts an UPDATE or a DELETE on a view. It comes after the rows so far, and before all later ones.
func (in *Inserts) Edit(view *views.View, since int64) *views.Editor {
	in.gathering.fold()
	in.ended = len(in.writers) + 1
	return in.addWriter(nil, view).deltas[0].Edit(since)
}

// SetAside bounds the memory of the deltas that take no more rows. Call it between statements.
func (in *Inserts) SetAside() error {
	for ; in.aside < in.ended; in.aside++ {
		for _, delta := range in.writers[in.aside].deltas {
			if err := delta.SetAside(); err != nil {
				return err
			}
		}
	}
	return nil
}

// reopen lets the writers from one on take rows again.
func (in *Inserts) reopen(first int) { in.ended, in.aside = min(in.ended, first), min(in.aside, first) }

// Writer returns the writer of a stream, which serves until the next savepoint.
func (in *Inserts) Writer(stream *Stream) (*Writer, error) {
	w := lastLike(in.writers[in.open():], stream, nil)
	if w != nil {
		w.catchUp(in.writers, in.workspace)
		return w, nil
	}
	for _, route := range stream.Routes {
		if err := in.manager.Admit(route); err != nil {
			return nil, err
		}
	}
	w = in.WriterAt(stream, 0)
	w.gathering = &in.gathering
	return w, nil
}

// WriterAt returns a new writer for the committer, whose results must follow from the proposal.
// It disregards the backlog of targets and, unless now is 0, the clock.
func (in *Inserts) WriterAt(stream *Stream, now int64) *Writer {
	w := in.addWriter(stream, stream.Views...)
	w.feed.start(stream)
	w.feed.now = now
	for i := range stream.members {
		var kept outlet
		if m := &stream.members[i]; m.queued {
			kept = in.queue(m.relation.ID)
		} else if m.relation.Target != "" {
			kept = in.exported(m.relation, m.route, m.relation.Shape())
		}
		w.outlets = append(w.outlets, kept)
	}
	return w
}

// Exported returns the transaction's rows for the target of a table.
func (in *Inserts) Exported(relation *catalog.Relation, route export.Route, columns []types.Column) (*export.Rows, error) {
	if err := in.manager.Admit(route); err != nil {
		return nil, err
	}
	return in.exported(relation, route, columns), nil
}

func (in *Inserts) exported(relation *catalog.Relation, route export.Route, columns []types.Column) *export.Rows {
	if i := slices.IndexFunc(in.exports, func(e exported) bool { return e.stream == relation }); i >= 0 {
		return in.exports[i].rows
	}
	rows := in.manager.NewRows(route, columns)
	in.exports = append(in.exports, exported{relation, rows})
	return rows
}

// Savepoint starts new deltas. Savepoints are numbered from 0.
func (in *Inserts) Savepoint() {
	in.gathering.fold()
	saved := savepoint{writers: len(in.writers)}
	in.ended = saved.writers
	for _, e := range in.exports {
		saved.exports = append(saved.exports, e.rows.Mark())
	}
	for _, q := range in.queues {
		saved.queues = append(saved.queues, q.spool.Mark())
	}
	in.savepoints = append(in.savepoints, saved)
}

// Undo drops a savepoint, and all that was inserted since.
func (in *Inserts) Undo(number int) {
	in.cutBack(in.savepoints[number])
	in.savepoints = in.savepoints[:number]
}

// Reset drops everything.
func (in *Inserts) Reset() {
	in.cutBack(savepoint{})
	in.savepoints = nil
}

func (in *Inserts) cutBack(to savepoint) {
	in.gathering.drop()
	in.gathering.writer = nil
	in.reopen(to.writers)
	for _, w := range in.writers[to.writers:] {
		w.release()
		in.spare = append(in.spare, w)
	}
	for i, e := range in.exports {
		if i < len(to.exports) {
			e.rows.Truncate(to.exports[i])
		} else {
			e.rows.Discard()
		}
	}
	for i, q := range in.queues {
		if i < len(to.queues) {
			q.spool.Truncate(to.queues[i])
		} else {
			q.spool.Discard()
		}
	}
	in.writers, in.queues = in.writers[:to.writers], slices.Delete(in.queues, len(to.queues), len(in.queues))
	in.exports = slices.Delete(in.exports, len(to.exports), len(in.exports))
}

// Release forgets a savepoint and those after it, and merges their deltas into the earlier ones.
func (in *Inserts) Release(number int) {
	in.gathering.fold()
	kept := in.savepoints[number].writers
	in.savepoints = in.savepoints[:number]
	in.reopen(in.open())
	for _, later := range in.writers[kept:] {
		if earlier := lastLike(in.writers[in.open():kept], later.stream, later.firstView()); earlier != nil && !later.isEdit() {
			earlier.catchUp(in.writers[:kept], in.workspace)
			earlier.absorb(later)
		} else {
			in.writers[kept] = later
			kept++
		}
	}
	in.writers = in.writers[:kept]
}

// Freeze returns the deltas so far, for a statement that reads views.
func (in *Inserts) Freeze() views.Layers {
	if in.IsEmpty() {
		return nil
	}
	in.gathering.fold()
	frozen := views.Layers{}
	for _, w := range in.writers {
		for _, delta := range w.deltas {
			id := delta.View.Relation.Storage
			frozen[id] = append(frozen[id], delta.Freeze())
		}
	}
	return frozen
}

// Finish appends the deltas that hold something, oldest first, and the row counts.
// The deltas are valid until Reset.
func (in *Inserts) Finish(deltas []*views.Delta, counts []Count) ([]*views.Delta, []Count) {
	if in.gathering.fold(); len(in.savepoints) > 0 {
		in.Release(0)
	}
	for _, w := range in.writers {
		for i, rows := range w.feed.counts {
			if m := &w.stream.members[i]; rows > 0 && !m.queued {
				counts = append(counts, Count{m.relation.ID, rows})
			}
		}
		for _, delta := range w.deltas {
			if !delta.IsEmpty() || delta.Unmatched > 0 {
				deltas = append(deltas, delta)
			}
		}
	}
	return deltas, counts
}

// FinishExports makes the rows for targets durable where they are in files, and appends them.
func (in *Inserts) FinishExports(list []*export.Rows) ([]*export.Rows, error) {
	for _, e := range in.exports {
		if err := e.rows.Finish(); err != nil {
			return list, err
		}
		list = append(list, e.rows)
	}
	return list, nil
}
