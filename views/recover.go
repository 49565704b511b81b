package views

import (
	"slices"

	"github.com/weirdb/weir/storage"
)

// OpenStore reads a view's aggregate rows, and caches up to budget bytes of
// them. The caller then replays the journal after the last finished checkpoint,
// and calls Recovered. rewritten is the commit of the view's last Rewrite, or 0.
func OpenStore(view *View, disk storage.Reader, checkpoint, rewritten uint64, budget int64) (*Store, error) {
	s := NewStore(view, disk)
	s.ahead, s.replayed = map[int32]uint64{}, max(checkpoint, rewritten)
	rows, stored := view.iterate(disk), view.newStoredRows()
	for {
		if err := stored.readNext(rows); err != nil {
			_ = rows.Close()
			return nil, err
		}
		if len(stored.all) == 0 {
			return s, rows.Close()
		}
		if s.complete = s.complete && (s.Size() <= budget || !view.keyed()); s.complete {
			s.admit(stored)
		}
		if view.keyed() {
			s.count.Add(int64(len(slices.DeleteFunc(stored.all, stored.groups.IsEmpty))))
		}
	}
}

// Replay merges one journal chunk into the groups that do not hold its commit yet.
func (s *Store) Replay(commit uint64, chunk []byte) error {
	if commit <= s.replayed {
		return nil
	}
	delta := s.view.NewDelta()
	defer delta.Release()
	if err := delta.Groups.Decode(chunk[journalHeader:]); err != nil {
		return err
	}
	return s.apply(Layer{Groups: delta.Groups, Replaces: chunk[journalHeader-1] != 0}, commit)
}

// behind keeps those of groups, and of from beside them, that do not hold a commit.
func (s *Store) behind(commit uint64, groups, from []int32) (_, _ []int32) {
	kept := 0
	for i, group := range groups {
		if s.ahead[group] < commit {
			groups[kept], from[kept] = group, from[i]
			kept++
		}
	}
	return groups[:kept], from[:kept]
}

// Recovered ends the replay.
func (s *Store) Recovered() { s.ahead = nil }
