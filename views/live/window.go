package live

import "github.com/tidwall/btree"

// A window ranks a result's entries, to show those that OFFSET and LIMIT leave.
type window struct {
	ranking *btree.BTreeG[*entry]
	shown   []*entry
	// edge is the last entry that was passed to fill the window, as it was then, or nil if the window is not full.
	edge *entry
	// stale is set once an entry up to the edge has changed.
	stale bool
}

func precedes(a, b *entry) bool {
	return a.order < b.order || a.order == b.order && a.identity < b.identity
}

func newWindow() *window {
	return &window{ranking: btree.NewBTreeGOptions(precedes, btree.Options{NoLocks: true})}
}

// reaches reports whether a row that sorts so could be in the window.
func (w *window) reaches(order string) bool { return w.edge == nil || order <= w.edge.order }

func (w *window) note(e *entry) { w.stale = w.stale || w.reaches(e.order) }

func (w *window) remove(e *entry) {
	w.note(e)
	w.ranking.Delete(e)
	e.ranked = false
}

// show ranks a result's staged entries, and stages those that enter or leave the window.
func (w *window) show(r *result) {
	for _, e := range r.staged {
		if e.count > 0 && !e.ranked {
			w.note(e)
			w.ranking.Set(e)
			e.ranked = true
		}
	}
	if w.stale {
		for _, e := range w.shown {
			e.shown = 0
			r.stage(e)
		}
		w.fill(r)
	}
	// A stream's row never leaves, so one that is past the window never enters it.
	for r.query.Raw() && w.edge != nil {
		last, _ := w.ranking.Max()
		if last == nil || !precedes(w.edge, last) {
			break
		}
		r.empty(last)
	}
	w.stale = false
}

func (w *window) fill(r *result) {
	clear(w.shown)
	w.shown, w.edge = w.shown[:0], nil
	left, last := r.query.Ranking, new(entry)
	w.ranking.Scan(func(e *entry) bool {
		ties := left.Ties && len(w.shown) > 0 && e.order == last.order
		if left.Limit == 0 && !ties {
			return false
		}
		if e.shown, last = left.Take(e.count), e; e.shown > 0 {
			w.shown = append(w.shown, e)
			r.stage(e)
		}
		return true
	})
	if left.Limit == 0 {
		w.edge = &entry{identity: last.identity, order: last.order}
	}
}
