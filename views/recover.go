package views

import (
	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/storage"
)

// OpenStore reads a view's aggregate rows, and caches up to budget bytes of
// them. The caller then replays the journal after the last finished checkpoint,
// and calls Recovered.
func OpenStore(view *View, disk storage.Reader, checkpoint uint64, budget int64) (*Store, error) {
	s := NewStore(view, disk)
	s.ahead, s.replayed = map[int32]uint64{}, checkpoint
	rows := view.iterate(disk)
	stored := view.newStoredRows()
	var uncached int64
	for more := true; more; {
		if err := stored.readNext(rows); err != nil {
			_ = rows.Close()
			return nil, err
		}
		s.admit(stored)
		if more = len(stored.all) > 0; more && s.Size() > budget && view.Layout.KeyColumns() > 0 {
			for more = false; rows.Next(); uncached++ {
				s.complete = false
			}
		}
	}
	s.count.Store(int64(s.cache.Len()) + uncached)
	return s, rows.Close()
}

// Replay merges one journal chunk into the groups that do not hold its commit yet.
func (s *Store) Replay(commit uint64, encoded []byte) error {
	delta := s.view.NewDelta()
	defer delta.Release()
	if err := delta.groups.Decode(encoded); err != nil {
		return err
	}
	if err := s.fetch(delta.groups); err != nil {
		return err
	}
	before := s.cache.Len()
	from := aggregate.Span(nil, 0, delta.groups.Len())
	groups := s.cache.Match(delta.groups, from, nil, true)
	kept := 0
	for i, group := range groups {
		if s.ahead[group] < commit {
			groups[kept], from[kept] = group, from[i]
			kept++
		}
	}
	s.cache.MergeGroups(groups[:kept], delta.groups, from[:kept])
	s.dirty.add(groups[:kept])
	s.count.Add(int64(s.cache.Len() - before))
	return nil
}

// Recovered ends the replay.
func (s *Store) Recovered() { s.ahead = nil }
