package views

import (
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// A walk is the progress of a full scan beyond the cache: through the groups
// that only the disk has, and then those that only the layers have.
type walk struct {
	disk     storage.Iterator
	diskDone bool
	layered  *aggregate.Table
	seen     groupSet
	done     int
	// changed takes the place of layered if any layer has spilled.
	changed *changedKeys
}

func (s *scan) nextOfAll() (run, error) {
	committed, err := s.nextCommitted()
	if len(s.layers) == 0 || err != nil {
		return committed, err
	}
	w := &s.walk
	if w.layered == nil {
		w.layered = s.view.keysOf(s.layers)
	}
	s.merged.Reset()
	switch {
	case committed.table != nil:
		s.matches = w.layered.Match(committed.table, committed.groups, s.matches, false)
		w.seen.add(present(s.matches))
		s.targets = s.merged.Match(committed.table, committed.groups, s.targets, true)
		s.merged.MergeGroups(s.targets, committed.table, committed.groups)
	case s.advance(&w.done, w.layered.Len()):
		s.targets = s.merged.Match(w.layered, slices.DeleteFunc(s.groups, w.seen.has), s.targets, true)
	default:
		return run{}, nil
	}
	return s.layered()
}

// present drops the -1s from what Find or Match gave.
func present(groups []int32) []int32 {
	return slices.DeleteFunc(groups, func(group int32) bool { return group < 0 })
}

func (s *scan) nextCommitted() (run, error) {
	cache := s.version.cache
	if s.advance(&s.position, cache.Len()) {
		return run{cache, s.groups}, nil
	}
	if s.version.complete || s.walk.diskDone {
		return run{}, nil
	}
	if s.walk.disk == nil {
		s.walk.disk = s.view.iterate(s.disk)
	}
	if err := s.stored.readNext(s.walk.disk); err != nil {
		return run{}, err
	}
	s.walk.diskDone = len(s.stored.all) < types.BatchRows
	s.matches = cache.Match(s.stored.groups, s.stored.all, s.matches, false)
	s.groups = absent(s.groups, s.stored.all, s.matches)
	return run{s.stored.groups, s.groups}, nil
}
