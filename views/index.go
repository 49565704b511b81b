package views

import (
	"cmp"
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// reindex brings the indexes of views from an earlier state up to c.State.
func (c *Cascade) reindex(earlier *State) error {
	defer c.indexMemory.Release()
	for _, view := range c.Graph.indexed {
		layers := c.touched[view.Relation.Storage]
		for _, index := range view.Relation.Indexes {
			var err error
			if _, old := c.Committed.Index(index.ID); old == nil || old.Storage != index.Storage {
				err = view.eachEntry(index, c.State, nil, c.indexed().Set, c.relieveIndexed)
			} else if len(layers) > 0 {
				err = view.eachChanged(layers, func(changed *aggregate.Table) error { return c.updateEntries(view, index, earlier, changed) })
			}
			if err != nil {
				return err
			}
		}
	}
	if c.Indexed != nil {
		c.State = c.State.with(c.State.Layers, c.State.Tables)
		c.State.Disk = storage.Overlay(c.State.Disk, c.Indexed)
	}
	return nil
}

func (c *Cascade) indexed() *storage.Changes {
	if c.Indexed == nil {
		c.Indexed, c.indexMemory = new(storage.Changes), c.Workspace.Account()
	}
	return c.Indexed
}

func (c *Cascade) relieveIndexed() error {
	if c.Indexed == nil || c.indexMemory.Fits(c.Indexed.Memory()) {
		return nil
	}
	return c.Workspace.Spill(c.Indexed)
}

// updateEntries writes only the entries that differ, so an index on key columns costs only new groups a write.
func (c *Cascade) updateEntries(view *View, index *catalog.Index, earlier *State, changed *aggregate.Table) error {
	gone := map[string]bool{}
	if err := view.eachEntry(index, earlier, changed, func(key, _ []byte) { gone[string(key)] = true }, c.relieveIndexed); err != nil {
		return err
	}
	err := view.eachEntry(index, c.State, changed, func(key, value []byte) {
		if !gone[string(key)] {
			c.indexed().Set(key, value)
		}
		delete(gone, string(key))
	}, c.relieveIndexed)
	for key := range gone {
		c.indexed().Delete(types.Bytes(key))
	}
	return cmp.Or(err, c.relieveIndexed())
}

// eachEntry calls visit with the index entry of each group that wanted has, or
// with nil of all. The key is the indexed values and then the group's key, and
// the value is the group with empty states. It calls pause after each batch.
func (v *View) eachEntry(index *catalog.Index, state *State, wanted *aggregate.Table, visit func(key, value []byte), pause func() error) error {
	bare := v.Layout.NewTable()
	var key, value []byte
	return v.scan(state, exec.Scan{}, wanted).eachRun(func(found run) error {
		values, err := v.evaluate(found, v.Query.Indexed(v.Relation, index)...)
		if err != nil {
			return err
		}
		bare.Reset()
		bare.EachKey(bare.Match(found.table, found.groups, nil, true), func(row int32, groupKey []byte) {
			key = storage.DataKey(key[:0], uint32(index.Storage))
			for _, column := range values {
				key = column.Key(key, int(row))
			}
			key, value = append(key, groupKey...), bare.Encode(value[:0], row, row+1)
			visit(key, value)
		})
		return pause()
	})
}

// nextByIndex reads the groups in the request's ranges, in the order of its index.
func (s *scan) nextByIndex() (run, error) {
	named := s.view.Layout.NewTable()
	for w := &s.walk; named.Len() < types.BatchRows; {
		if w.disk != nil && w.disk.Next() {
			if err := named.Decode(w.disk.Value()); err != nil {
				return run{}, err
			}
			continue
		}
		if w.disk != nil {
			finished := w.disk
			if w.disk = nil; finished.Close() != nil {
				return run{}, finished.Err()
			}
		}
		if s.position == s.request.Probes() {
			break
		}
		prefix := s.request.AppendProbe(storage.DataKey(nil, uint32(s.request.Index.Storage)), s.position)
		w.disk = s.disk.Iterate(s.request.Range(prefix, slices.Clone(prefix)))
		s.position++
	}
	if named.Len() == 0 {
		return run{}, nil
	}
	s.groups = aggregate.Span(s.groups, 0, named.Len())
	return s.lookUp(named)
}
