package views

import (
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/types"
)

func (s *scan) nextByKey() (run, error) {
	cache := s.version.cache
	if s.wanted != nil {
		if !s.advance(&s.position, s.wanted.Len()) {
			return run{}, nil
		}
		return s.lookUp(s.wanted)
	}
	keys := s.nextProbes()
	if keys == nil {
		return run{}, nil
	}
	if s.matches = cache.Find(keys.Columns, keys.Len, s.matches); s.cacheSuffices() {
		return run{cache, present(s.matches)}, nil
	}
	s.merged.Reset()
	s.targets = s.merged.Insert(keys.Columns, keys.Len, s.targets)
	return s.assemble()
}

// lookUp reads, in their order, the groups that have the keys of s.groups in named.
func (s *scan) lookUp(named *aggregate.Table) (run, error) {
	cache := s.version.cache
	if s.matches = cache.Match(named, s.groups, s.matches, false); s.cacheSuffices() {
		return run{cache, present(s.matches)}, nil
	}
	s.merged.Reset()
	s.targets = s.merged.Match(named, s.groups, s.targets, true)
	return s.assemble()
}

func (s *scan) cacheSuffices() bool {
	return len(s.layers) == 0 && (s.version.complete || !slices.Contains(s.matches, -1))
}

// nextProbes returns the next batch of the keys to look up, or nil.
func (s *scan) nextProbes() *types.Batch {
	keys, first := s.request.Keys, s.position
	s.position = min(first+types.BatchRows, keys.Len)
	switch s.position - first {
	case 0:
		return nil
	case keys.Len:
		return keys
	}
	some := types.NewBatch(keys.Types()...)
	some.AppendRange(keys, first, s.position)
	return some
}

// assemble gives the keys in s.merged their states, from the cache or the disk, and the layers.
func (s *scan) assemble() (run, error) {
	s.mergeLayer(Layer{Groups: s.version.cache})
	if !s.version.complete {
		s.groups = aggregate.Span(s.groups, 0, s.merged.Len())
		if err := s.stored.find(s.view, s.disk, s.merged, absent(nil, s.groups, s.matches)); err != nil {
			return run{}, err
		}
		s.targets = s.merged.Match(s.stored.groups, s.stored.all, s.targets, true)
		s.merged.MergeGroups(s.targets, s.stored.groups, s.stored.all)
	}
	return s.layered()
}
