package live

import (
	"maps"
	"slices"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/views"
)

// watches says which feeds follow which relations. It never changes, so writers read it with no lock.
type watches struct {
	// relations has the tables and views by id, and tables those by storage id.
	relations, tables map[catalog.ID]*watch
	taps              *Taps
}

type watch struct {
	relation *catalog.Relation
	feeds    []*Feed
	// since is the epoch from which writers keep for these feeds what they need of a table's changed rows.
	since uint64
	// numbered is set if that includes write numbers.
	numbered bool
}

// Taps are the feeds that read streams. They are replaced when those change.
type Taps struct{ feeds map[catalog.ID][]*Feed }

// Under returns a function that gives the views which a writer with these definitions folds a stream's rows for.
func (t *Taps) Under(definitions *catalog.Catalog) func(stream catalog.ID) []*views.View {
	known := map[*Feed]*views.View{}
	return func(stream catalog.ID) (list []*views.View) {
		for _, feed := range t.feeds[stream] {
			if known[feed] == nil {
				known[feed] = feed.tapUnder(definitions)
			}
			list = append(list, known[feed])
		}
		return list
	}
}

// Taps returns the feeds that read streams, or nil if there are none.
func (h *Hub) Taps() *Taps {
	if w := h.watches.Load(); w != nil {
		return w.taps
	}
	return nil
}

// Epoch returns a number for Commit.Epoch. Call it before a transaction first calls Watches.
func (h *Hub) Epoch() uint64 { return h.epoch.Load() }

// Watches reports whether a table's changed rows belong in Commit.Rows, and whether with their write numbers.
func (h *Hub) Watches(table catalog.ID) (watched, numbered bool) {
	if w := h.watches.Load(); w != nil && w.relations[table] != nil {
		return true, w.relations[table].numbered
	}
	return false, false
}

func (w *watches) concerns(c *Commit) bool {
	return c.Redefines || len(c.Tapped) > 0 ||
		slices.ContainsFunc(c.Written, func(storage catalog.ID) bool { return w.tables[storage] != nil }) ||
		slices.ContainsFunc(c.Deltas, func(delta *views.Delta) bool { return w.relations[delta.View.Relation.ID] != nil })
}

// rewatch publishes what the feeds now follow. The caller holds h.mu.
func (h *Hub) rewatch() {
	if len(h.feeds) == 0 {
		h.watches.Store(nil)
		return
	}
	w := &watches{relations: map[catalog.ID]*watch{}, tables: map[catalog.ID]*watch{}}
	for _, feed := range h.order {
		w.add(feed)
	}
	epoch, old := h.epoch.Load()+1, h.watches.Load()
	for id, one := range w.relations {
		if one.since = epoch; old != nil && old.relations[id] != nil && (old.relations[id].numbered || !one.numbered) {
			one.since = old.relations[id].since
		}
	}
	if old != nil && old.taps != nil && w.taps != nil && maps.EqualFunc(old.taps.feeds, w.taps.feeds, slices.Equal) {
		w.taps = old.taps
	}
	// In this order, a writer that has read the new epoch finds the new watches.
	h.watches.Store(w)
	h.epoch.Store(epoch)
}

func (w *watches) add(feed *Feed) {
	for _, stream := range feed.streams {
		if w.taps == nil {
			w.taps = &Taps{feeds: map[catalog.ID][]*Feed{}}
		}
		w.taps.feeds[stream] = append(w.taps.feeds[stream], feed)
	}
	for _, relation := range feed.watched {
		one := w.relations[relation.ID]
		if one == nil {
			one = &watch{relation: relation}
			w.relations[relation.ID] = one
		}
		one.feeds, one.numbered = append(one.feeds, feed), one.numbered || slices.Contains(feed.numbered, relation.ID)
		if relation.Kind == catalog.Table {
			w.tables[relation.Storage] = one
		}
	}
}
