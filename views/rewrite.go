package views

import (
	"encoding/binary"
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/storage"
)

// A Rewrite commits a change of more groups than fit in memory. It passes by the
// journal and the cache, and writes their aggregate rows as the commit leaves them.
//
// It also writes the cached groups that no finished checkpoint has. The rows
// then hold every commit so far, so replay skips those, and the cache starts empty.
type Rewrite struct {
	View *View
	// unsaved are groups of the store's present version.
	unsaved groupSet
	count   int64
}

// NewRewrite starts from a view's store, which is nil if the view is new.
func NewRewrite(view *View, store *Store) *Rewrite {
	r := &Rewrite{View: view}
	if store != nil {
		r.unsaved, r.count = slices.Clone(store.dirty), store.Groups()
		r.unsaved.add(store.saving.list())
	}
	return r
}

// Write gives out the rows of a state, which has the store's present version under its layers.
func (r *Rewrite) Write(state *State, commit uint64, out *storage.Ingestion) error {
	s := r.View.scan(state, exec.Scan{}, nil)
	defer s.Close()
	layers, changed := s.layers, r.View.changedKeys(s.layers, r.View.cursorOf(s.version.cache, r.unsaved.list()))
	value := binary.LittleEndian.AppendUint64(nil, commit)
	return changed.each(func(keys *aggregate.Table) error {
		s.merged.Reset()
		s.matches, s.targets = s.version.cache.Match(keys, changed.groups, s.matches, false), s.merged.Match(keys, changed.groups, s.targets, true)
		s.layers = nil
		before, err := s.assemble()
		if err != nil {
			return err
		}
		r.count -= before.withRows()
		s.layers = layers
		after, err := s.layered()
		if err != nil {
			return err
		}
		r.count += after.withRows()
		key := r.View.keyPrefix(nil)
		after.table.EachKey(after.groups, func(group int32, groupKey []byte) {
			key, value = append(key[:storage.DataKeyLen], groupKey...), after.table.Encode(value[:stampBytes], group, group+1)
			out.Write(key, value, after.table.IsEmpty(group))
		})
		return out.Err()
	})
}

// withRows counts the groups that are not empty.
func (r run) withRows() (n int64) {
	for _, group := range r.groups {
		if !r.table.IsEmpty(group) {
			n++
		}
	}
	return n
}

// Store returns the view's new store, once the rows are on disk.
func (r *Rewrite) Store(disk storage.Reader) *Store {
	s := NewStore(r.View, disk)
	s.complete = false
	s.count.Store(r.count)
	return s
}
