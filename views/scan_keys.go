package views

import (
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/types"
)

func (s *scan) nextByKey() (run, error) {
	keys, version := s.nextProbes(), s.source.Version
	if keys == nil {
		return run{}, nil
	}
	s.groups = version.cache.Find(keys.Columns, keys.Len, s.groups)
	if len(s.source.Own) == 0 && (version.complete || !slices.Contains(s.groups, -1)) {
		return run{version.cache, slices.DeleteFunc(s.groups, func(group int32) bool { return group < 0 })}, nil
	}

	s.merged.Reset()
	s.targets = s.merged.Insert(keys.Columns, keys.Len, s.targets)
	if !version.complete {
		if err := s.mergeStored(keys, s.groups); err != nil {
			return run{}, err
		}
	}
	s.mergeMatches(version.cache)
	for _, delta := range s.source.Own {
		s.mergeMatches(delta)
	}
	s.groups = aggregate.Span(s.groups, 0, s.merged.Len())
	return run{s.merged, slices.DeleteFunc(s.groups, func(group int32) bool { return s.merged.Rows(group) == 0 })}, nil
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
	s.probes = types.NewBatch(keys.Types()...)
	s.probes.AppendRange(keys, first, s.position)
	return s.probes
}

// mergeStored merges into s.merged the rows on disk of the keys that are not cached.
func (s *scan) mergeStored(keys *types.Batch, cached []int32) error {
	var missing keyList
	for row, group := range cached {
		if group < 0 {
			missing.add(s.view, keys.Columns, row, group)
		}
	}
	if err := s.stored.find(s.view, s.source.Disk, &missing); err != nil {
		return err
	}
	s.targets = s.merged.Match(s.stored.groups, s.stored.all, s.targets, true)
	s.merged.MergeGroups(s.targets, s.stored.groups, s.stored.all)
	return nil
}
