package views

import (
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// A run is some groups of one table. Its table is nil at the end of a scan.
type run struct {
	table  *aggregate.Table
	groups []int32
}

// A scan reads the groups of a view as batches of keys and aggregates.
type scan struct {
	view *View
	scanState

	vectors []*types.Vector
	ids     *types.Vector
	batch   types.Batch
	merged  *aggregate.Table
	stored  *storedRows
	// loaded has the groups that were found in a run.
	loaded *aggregate.Table
	// Buffers for group numbers.
	groups, from, matches, targets, repeated, allowed, sifted []int32
}

type scanState struct {
	version *Version
	disk    storage.Reader
	layers  []Layer
	request exec.Scan
	// wanted, if set, has the keys to read.
	wanted *aggregate.Table
	// next gives the next run, which may be empty.
	next func(*scan) (run, error)
	// position counts the cached groups, or the probes, that are done.
	position int
	walk     walk
	// pending is the rest of a run whose groups stand for several rows each, and given how many of its first are out.
	pending run
	given   int64
}

// scan reads all groups, or those whose keys request.Keys or wanted has.
func (v *View) scan(state *State, request exec.Scan, wanted *aggregate.Table) *scan {
	s, ok := v.scans.Get().(*scan)
	if !ok {
		s = &scan{
			view: v, vectors: types.NewBatch(append(v.Layout.ReadTypes(), types.Text.Type())...).Columns, ids: types.NewVector(types.Bytea.Type()),
			merged: v.Layout.NewScratchTable(), stored: v.newStoredRows(),
		}
	}
	id := v.Relation.Storage
	s.scanState = scanState{version: state.Versions[id], disk: state.Disk, layers: state.Layers[id], request: request, wanted: wanted, next: (*scan).nextOfAll}
	if s.version == nil {
		s.version = &Version{cache: v.newGroups(), complete: true}
	}
	if request.Index != nil {
		s.next = (*scan).nextByIndex
	} else if v.keyed() && (request.Keys != nil || wanted != nil) {
		s.next = (*scan).nextByKey
	} else if v.keyed() && state.Ordered {
		s.next = (*scan).nextInOrder
	} else if anySpilled(s.layers) {
		s.next = (*scan).nextOfAllSpilled
	}
	for _, layer := range s.layers {
		if failure := layer.failure; failure != nil {
			s.next = func(*scan) (run, error) { return run{}, failure }
		}
	}
	s.batch.Columns = s.batch.Columns[:0]
	for _, column := range request.Columns {
		s.batch.Columns = append(s.batch.Columns, s.vectors[column])
	}
	if request.RowIDs {
		s.batch.Columns = append(s.batch.Columns, s.ids)
	}
	return s
}

// nextRun returns the next groups that have rows.
func (s *scan) nextRun() (run, error) {
	for {
		next, err := s.next(s)
		if next.table == nil || err != nil {
			return run{}, err
		}
		if s.view.keyed() && (next.table != s.version.cache || s.version.mayBeEmpty) {
			next.groups = slices.DeleteFunc(next.groups, next.table.IsEmpty)
		}
		if len(next.groups) > 0 {
			return next, nil
		}
	}
}

// nextCounting is nextRun without the groups whose rows have all yet to enter a window.
func (s *scan) nextCounting() (run, error) {
	for {
		next, err := s.nextRun()
		if next.table == nil || s.view.Query.Sliding == nil {
			return next, err
		}
		if next.groups = slices.DeleteFunc(next.groups, func(group int32) bool { return s.view.waits(next.table, group) }); len(next.groups) > 0 {
			return next, nil
		}
	}
}

// nextRows is nextCounting with each group as often as the view shows it.
func (s *scan) nextRows() (_ run, err error) {
	if !s.view.Query.Repeats {
		return s.nextCounting()
	}
	if len(s.pending.groups) == 0 {
		if s.pending, err = s.nextCounting(); s.pending.table == nil {
			return run{}, err
		}
	}
	s.repeated = s.repeated[:0]
	for len(s.pending.groups) > 0 && len(s.repeated) < types.BatchRows {
		group := s.pending.groups[0]
		s.repeated = append(s.repeated, group)
		if s.given++; s.given >= s.pending.table.Rows(group) {
			s.pending.groups, s.given = s.pending.groups[1:], 0
		}
	}
	return run{s.pending.table, s.repeated}, nil
}

// nextSifted is nextAllowed without the groups that the request's sieve holds back.
func (s *scan) nextSifted() (run, error) {
	for {
		next, err := s.nextAllowed()
		if next.table == nil || s.request.Sieve == nil {
			return next, err
		}
		values := s.batch.Columns[s.request.SieveColumn]
		if err := next.table.Read(next.groups, s.request.Columns[s.request.SieveColumn], values, &s.view.env); err != nil {
			return run{}, err
		}
		s.sifted = s.request.Sieve.Sift(values, s.sifted)
		for i, at := range s.sifted {
			s.sifted[i] = next.groups[at]
		}
		if len(s.sifted) > 0 {
			return run{next.table, s.sifted}, nil
		}
	}
}

// Next implements exec.Rows.
func (s *scan) Next() (*types.Batch, error) {
	next, err := s.nextSifted()
	if next.table == nil {
		return nil, err
	}
	if err := s.read(next); err != nil {
		return nil, err
	}
	if s.request.RowIDs {
		// A row's id is its whole group, which is what an Editor starts from.
		s.ids.Reset()
		for _, group := range next.groups {
			s.ids.AppendString(types.Borrow(next.table.Encode(nil, group, group+1)))
		}
	}
	s.batch.Len = len(next.groups)
	return &s.batch, nil
}

// Close implements exec.Rows.
func (s *scan) Close() {
	if s.walk.disk != nil {
		_ = s.walk.disk.Close() // Next has reported any error.
	}
	s.scanState = scanState{}
	s.view.scans.Put(s)
}

// eachRun calls visit for all of the scan's groups, and closes it.
func (s *scan) eachRun(visit func(run) error) error {
	defer s.Close()
	for {
		next, err := s.nextRun()
		if next.table == nil {
			return err
		}
		if err := visit(next); err != nil {
			return err
		}
	}
}

// mergeLayer applies to each of s.merged's groups the one with its key in an indexed layer.
func (s *scan) mergeLayer(layer Layer) {
	s.from = aggregate.Span(s.from, 0, s.merged.Len())
	s.matches = layer.Groups.Match(s.merged, s.from, s.matches, false)
	s.targets, s.from = s.targets[:0], s.from[:0]
	for group, match := range s.matches {
		if match >= 0 {
			s.targets, s.from = append(s.targets, int32(group)), append(s.from, match)
		}
	}
	if layer.Replaces {
		s.merged.Clear(s.targets)
	}
	s.merged.MergeGroups(s.targets, layer.Groups, s.from)
	if layer.IsSpilled() {
		s.targets = aggregate.Span(s.targets, 0, s.merged.Len())
	}
	if (s.view.follows() || s.view.Query.Sliding != nil) && s.view.keyed() {
		// As in the store, an emptied group forgets the spelling of its key.
		s.merged.Clear(slices.DeleteFunc(s.targets, func(group int32) bool { return !s.merged.IsEmpty(group) }))
	}
}

// layered returns all of s.merged, after applying the layers to it.
func (s *scan) layered() (run, error) {
	s.groups = aggregate.Span(s.groups, 0, s.merged.Len())
	var keys *keyList
	for _, layer := range s.layers {
		if layer.IsSpilled() {
			if keys == nil {
				keys = s.view.sortedKeys(s.merged, s.groups)
			}
			if err := s.mergeSpilled(layer, keys); err != nil {
				return run{}, err
			}
		}
		s.mergeLayer(layer)
	}
	return run{s.merged, s.groups}, nil
}

// advance sets s.groups to the next batch of the numbers from *done up to end, if there is one.
func (s *scan) advance(done *int, end int) bool {
	s.groups = aggregate.Span(s.groups, *done, min(*done+types.BatchRows, end))
	*done += len(s.groups)
	return len(s.groups) > 0
}
