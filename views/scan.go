package views

import (
	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// A Source is the state of a view that one statement reads.
type Source struct {
	// Version is nil for a view that is not committed yet.
	Version *Version
	Disk    storage.Reader
	// Own holds the deltas of the reader's own transaction, oldest first.
	Own []*aggregate.Table
}

// A run is some groups of one table. Its table is nil at the end of a scan.
type run struct {
	table  *aggregate.Table
	groups []int32
}

// A scan reads the groups of a view as batches of keys and aggregates.
type scan struct {
	view    *View
	source  Source
	request exec.Scan
	// next gives the next run, which may be empty.
	next func(*scan) (run, error)
	// position counts the cached groups, or the probes, that are done.
	position int
	walk     walk

	vectors []*types.Vector
	batch   types.Batch
	probes  *types.Batch
	merged  *aggregate.Table
	stored  *storedRows
	// Buffers for group numbers.
	groups, from, matches, targets []int32
}

// Scan reads all groups, or those that request.Keys names.
func (v *View) Scan(source Source, request exec.Scan) exec.Rows {
	s, ok := v.scans.Get().(*scan)
	if !ok {
		s = &scan{view: v, vectors: types.NewBatch(v.Layout.Types()...).Columns, merged: v.Layout.NewTable(), stored: v.newStoredRows()}
	}
	if source.Version == nil {
		source.Version = &Version{cache: v.newGroups(), complete: true}
	}
	s.source, s.request, s.position, s.next = source, request, 0, (*scan).nextOfAll
	if request.Keys != nil && v.Layout.KeyColumns() > 0 {
		s.next = (*scan).nextByKey
	}
	s.batch.Columns = s.batch.Columns[:0]
	for _, column := range request.Columns {
		s.batch.Columns = append(s.batch.Columns, s.vectors[column])
	}
	return s
}

// Next implements exec.Rows.
func (s *scan) Next() (*types.Batch, error) {
	for {
		next, err := s.next(s)
		if next.table == nil || err != nil {
			return nil, err
		}
		if len(next.groups) == 0 {
			continue
		}
		for i, column := range s.request.Columns {
			if err := next.table.Read(next.groups, column, s.batch.Columns[i], &s.view.env); err != nil {
				return nil, err
			}
		}
		s.batch.Len = len(next.groups)
		return &s.batch, nil
	}
}

// Close implements exec.Rows.
func (s *scan) Close() {
	if s.walk.disk != nil {
		_ = s.walk.disk.Close() // Next has reported any error.
	}
	s.source, s.request, s.walk = Source{}, exec.Scan{}, walk{}
	s.view.scans.Put(s)
}

// mergeMatches merges into each of s.merged's groups the one with its key in
// src, an indexed table. It returns the groups of src that it found.
func (s *scan) mergeMatches(src *aggregate.Table) []int32 {
	s.from = aggregate.Span(s.from, 0, s.merged.Len())
	s.matches = src.Match(s.merged, s.from, s.matches, false)
	s.targets, s.from = s.targets[:0], s.from[:0]
	for group, match := range s.matches {
		if match >= 0 {
			s.targets, s.from = append(s.targets, int32(group)), append(s.from, match)
		}
	}
	s.merged.MergeGroups(s.targets, src, s.from)
	return s.from
}
