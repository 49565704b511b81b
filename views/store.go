package views

import (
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
	dirty    groupSet
	version  *Version
	count    atomic.Int64

	// ahead has, during recovery, the stamps of the groups that an unfinished checkpoint wrote.
	ahead    map[int32]uint64
	replayed uint64
}

// A Version is the state of a store at one commit. Its groups that are not
// cached are those of a disk snapshot taken at that commit.
type Version struct {
	cache    *aggregate.Table
	complete bool
}

// NewStore returns the store of a view that has just been created.
func NewStore(view *View, disk storage.Reader) *Store {
	s := &Store{view: view, disk: disk, cache: view.newGroups(), complete: true}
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
		s.version = &Version{cache: s.cache.Freeze(), complete: s.complete}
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
	if err := s.fetch(delta.groups); err != nil {
		return err
	}
	before := s.cache.Len()
	s.version = nil
	s.cache.Merge(delta.groups, s.dirty.add)
	s.count.Add(int64(s.cache.Len() - before))
	return nil
}

// fetch brings the stored rows of the groups that wanted has into the cache.
func (s *Store) fetch(wanted *aggregate.Table) error {
	if s.complete {
		return nil
	}
	var from, matches, missing []int32
	stored := s.view.newStoredRows()
	for first := 0; first < wanted.Len(); first += types.BatchRows {
		from = aggregate.Span(from, first, min(first+types.BatchRows, wanted.Len()))
		matches = s.cache.Match(wanted, from, matches, false)
		missing = absent(missing, from, matches)
		var keys keyList
		if err := keys.addGroups(s.view, wanted, missing); err != nil {
			return err
		}
		if err := stored.find(s.view, s.disk, &keys); err != nil {
			return err
		}
		s.admit(stored)
	}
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
}

// Evict drops from the cache every group that has not changed since the last
// checkpoint began. That checkpoint must be finished.
func (s *Store) Evict() {
	kept := s.dirty.list()
	if len(kept) == s.cache.Len() || s.view.Layout.KeyColumns() == 0 {
		return
	}
	cache := s.view.newGroups()
	groups := cache.Match(s.cache, kept, nil, true)
	cache.MergeGroups(groups, s.cache, kept)
	s.cache, s.complete, s.version, s.dirty = cache, false, nil, nil
	s.dirty.add(groups)
}
