package views

import (
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// A walk is the progress of a full scan beyond the cache: through the groups
// that only the disk has, and then those that only the transaction has.
type walk struct {
	disk     storage.Iterator
	diskDone bool
	own      *aggregate.Table
	ownSeen  groupSet
	ownDone  int
}

func (s *scan) nextOfAll() (run, error) {
	committed, err := s.nextCommitted()
	if len(s.source.Own) == 0 || err != nil {
		return committed, err
	}
	own := s.ownGroups()
	if committed.table != nil {
		s.merged.Reset()
		s.targets = s.merged.Match(committed.table, committed.groups, s.targets, true)
		s.merged.MergeGroups(s.targets, committed.table, committed.groups)
		s.walk.ownSeen.add(s.mergeMatches(own))
		s.groups = aggregate.Span(s.groups, 0, s.merged.Len())
		return run{s.merged, s.groups}, nil
	}
	if !s.advance(&s.walk.ownDone, own.Len()) {
		return run{}, nil
	}
	return run{own, slices.DeleteFunc(s.groups, s.walk.ownSeen.has)}, nil
}

// advance sets s.groups to the next batch of the numbers from *done up to end, if there is one.
func (s *scan) advance(done *int, end int) bool {
	s.groups = aggregate.Span(s.groups, *done, min(*done+types.BatchRows, end))
	*done += len(s.groups)
	return len(s.groups) > 0
}

func (s *scan) nextCommitted() (run, error) {
	version := s.source.Version
	if s.advance(&s.position, version.cache.Len()) {
		return run{version.cache, s.groups}, nil
	}
	if version.complete || s.walk.diskDone {
		return run{}, nil
	}
	if s.walk.disk == nil {
		s.walk.disk = s.view.iterate(s.source.Disk)
	}
	if err := s.stored.readNext(s.walk.disk); err != nil {
		return run{}, err
	}
	s.walk.diskDone = len(s.stored.all) < types.BatchRows
	s.matches = version.cache.Match(s.stored.groups, s.stored.all, s.matches, false)
	s.groups = absent(s.groups, s.stored.all, s.matches)
	return run{s.stored.groups, s.groups}, nil
}

// ownGroups returns the transaction's deltas as one table.
func (s *scan) ownGroups() *aggregate.Table {
	switch {
	case s.walk.own != nil:
	case len(s.source.Own) == 1:
		s.walk.own = s.source.Own[0]
	default:
		s.walk.own = s.view.Layout.NewTable()
		for _, delta := range s.source.Own {
			s.walk.own.Merge(delta, nil)
		}
	}
	return s.walk.own
}
