package views

import (
	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/storage"
)

// nextInOrder is nextOfAll in the order of the keys, which no restart or eviction changes.
func (s *scan) nextInOrder() (run, error) {
	w := &s.walk
	if w.changed == nil {
		cache := s.version.cache
		committed := []storage.Cursor{s.view.cursorOf(cache, aggregate.Span(nil, 0, cache.Len()))}
		if !s.version.complete {
			w.disk = s.view.iterate(s.disk)
			committed = append(committed, storedCursor{w.disk})
		}
		w.changed = s.view.changedKeys(s.layers, committed...)
	}
	keys, err := w.changed.next()
	if keys == nil {
		return run{}, err
	}
	s.groups = aggregate.Span(s.groups, 0, keys.Len())
	return s.lookUp(keys)
}

// A storedCursor is a storage.Cursor of a view's aggregate rows, without their stamps.
type storedCursor struct{ storage.Iterator }

func (c storedCursor) Value() ([]byte, bool) {
	value := c.Iterator.Value()
	return value[min(stampBytes, len(value)):], false
}
