package views

import (
	"slices"
	"sync/atomic"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// A Store holds the published groups of one view. It keeps two invariants:
//  1. A cached group has its whole state, and hides any row on disk.
//  2. A group that has changed since the last checkpoint is cached.
//
// One goroutine at a time uses it. Readers use a Version.
type Store struct {
	view  *View
	disk  storage.Reader
	cache *aggregate.Table
	// complete is set while no group lives on disk alone.
	complete bool
	// mayBeEmpty is set once a group may have lost all its rows. It stays cached, to hide its row on disk.
	mayBeEmpty bool
	// dirty has the groups that changed since the last checkpoint began, and saving those that it has yet to finish writing.
	dirty, saving groupSet
	version       *Version
	count         atomic.Int64
	agenda        *Agenda

	// ahead has, during recovery, the stamps of the groups that an unfinished checkpoint wrote.
	ahead    map[int32]uint64
	replayed uint64
	// Buffers for group numbers.
	groups, empty []int32
}

// A Version is the state of a store at one commit. Its groups that are not
// cached are those of a disk snapshot taken at that commit.
type Version struct {
	cache                *aggregate.Table
	complete, mayBeEmpty bool
}

// NewStore returns the store of a view that has just been created.
func NewStore(view *View, disk storage.Reader) *Store {
	s := &Store{view: view, disk: disk, cache: view.newGroups(), complete: true, agenda: newAgenda(view)}
	s.count.Store(int64(s.cache.Len()))
	return s
}

// Groups returns the number of groups. Any goroutine may call it.
func (s *Store) Groups() int64 { return s.count.Load() }

// Size returns the bytes of memory in use.
func (s *Store) Size() int64 { return int64(s.cache.Size()) }

// Version returns the present state, which stays as it is until Thaw.
func (s *Store) Version() *Version {
	if s.version == nil {
		s.version = &Version{cache: s.cache.Freeze(), complete: s.complete, mayBeEmpty: s.mayBeEmpty}
	}
	return s.version
}

// Thaw declares that no Version is in use, so that groups may change in place.
func (s *Store) Thaw() {
	s.version = nil
	s.cache.Thaw()
}

// Apply merges a durable delta. It fails only if the disk cannot be read.
func (s *Store) Apply(delta *Delta) error {
	if s.cache.Len() > 0 || !s.complete || s.mayBeEmpty || delta.Replaces || delta.frozen || s.view.follows() || s.agenda != nil {
		return s.apply(delta.Layer, 0)
	}
	// The first load of a view is often its largest, and has nothing to merge with.
	s.cache, delta.Groups, s.version = delta.Groups, s.view.Layout.NewTable(), nil
	s.count.Store(int64(s.cache.Len()))
	return s.cache.EachBatch(func(groups []int32) error { s.dirty.add(groups); return nil })
}

// apply merges a layer. In recovery it skips the groups that already hold its commit.
func (s *Store) apply(layer Layer, commit uint64) error {
	s.version = nil
	s.mayBeEmpty = s.mayBeEmpty || s.view.keyed() && (layer.Replaces || s.view.follows() || s.view.Layout.IsTimed())
	return layer.Groups.EachBatch(func(from []int32) error {
		if err := s.fetch(layer.Groups, from); err != nil {
			return err
		}
		cached := s.cache.Len()
		s.groups = s.cache.Match(layer.Groups, from, s.groups, true)
		groups := s.groups
		if len(s.ahead) > 0 {
			groups, from = s.behind(commit, groups, from)
		}
		gained := s.cache.Len() - cached
		if s.mayBeEmpty {
			gained = len(s.emptyOf(groups))
		}
		if layer.Replaces {
			s.cache.Clear(groups)
		}
		s.cache.MergeGroups(groups, layer.Groups, from)
		if s.mayBeEmpty {
			// An emptied group forgets the spelling of its key too.
			s.cache.Clear(s.emptyOf(groups))
			gained -= len(s.empty)
		}
		s.dirty.add(groups)
		s.agenda.note(run{s.cache, groups})
		s.count.Add(int64(gained))
		return nil
	})
}

func (s *Store) emptyOf(groups []int32) []int32 {
	s.empty = s.empty[:0]
	for _, group := range groups {
		if s.cache.IsEmpty(group) {
			s.empty = append(s.empty, group)
		}
	}
	return s.empty
}

// fetch brings the stored rows of some of wanted's groups into the cache.
func (s *Store) fetch(wanted *aggregate.Table, from []int32) error {
	if s.complete {
		return nil
	}
	s.groups = s.cache.Match(wanted, from, s.groups, false)
	stored := s.view.newStoredRows()
	if err := stored.find(s.view, s.disk, wanted, absent(nil, from, s.groups)); err != nil {
		return err
	}
	s.admit(stored)
	return nil
}

// admit caches stored rows whose groups are not cached yet.
func (s *Store) admit(stored *storedRows) {
	groups := s.cache.Match(stored.groups, stored.all, nil, true)
	s.cache.MergeGroups(groups, stored.groups, stored.all)
	for i, stamp := range stored.stamps {
		if s.ahead != nil && stamp > s.replayed {
			s.ahead[groups[i]] = stamp
		}
	}
	// A crash may have kept a checkpoint from deleting its empty rows, so the next one does.
	if s.view.keyed() && len(s.emptyOf(groups)) > 0 {
		s.mayBeEmpty = true
		s.dirty.add(s.empty)
	}
}

// Evict drops from the cache every group that has not changed since the last
// checkpoint began. That checkpoint must be finished.
func (s *Store) Evict() {
	if kept := s.dirty.list(); len(kept) < s.cache.Len() && s.view.keyed() {
		s.keepOnly(kept)
		s.complete = false
	}
}

// Compact drops the empty groups that a finished checkpoint has deleted, once they are most of the cache.
func (s *Store) Compact() {
	s.saving = nil
	if int64(s.cache.Len()) > 2*s.Groups()+types.BatchRows {
		s.keepOnly(slices.DeleteFunc(aggregate.Span(nil, 0, s.cache.Len()), func(group int32) bool {
			return s.cache.IsEmpty(group) && !s.dirty.has(group)
		}))
	}
}

func (s *Store) keepOnly(kept []int32) {
	cache := s.view.newGroups()
	var dirty groupSet
	for from := range slices.Chunk(kept, types.BatchRows) {
		s.groups = cache.Match(s.cache, from, s.groups, true)
		cache.MergeGroups(s.groups, s.cache, from)
		for i, group := range from {
			if s.dirty.has(group) {
				dirty.add(s.groups[i : i+1])
			}
		}
	}
	s.cache, s.version, s.dirty = cache, nil, dirty
}
