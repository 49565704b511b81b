package views

import (
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// keyBatchBytes ends a batch of keys early if their groups are large.
const keyBatchBytes = 2 << 20

// IsSpilled reports whether some of the layer's groups are in a file.
func (l Layer) IsSpilled() bool { return len(l.spilled) > 0 }

func anySpilled(layers []Layer) bool { return slices.ContainsFunc(layers, Layer.IsSpilled) }

// A groupCursor is a storage.Cursor of some of a table's groups.
type groupCursor struct {
	table *aggregate.Table
	keys  *keyList
	at    int
	value []byte
}

func (v *View) cursorOf(table *aggregate.Table, groups []int32) *groupCursor {
	return &groupCursor{table: table, keys: v.sortedKeys(table, groups), at: -1}
}

func (c *groupCursor) Next() bool  { c.at++; return c.at < len(c.keys.items) }
func (c *groupCursor) Key() []byte { return c.keys.key(c.keys.items[c.at]) }
func (c *groupCursor) Err() error  { return nil }

func (c *groupCursor) Value() ([]byte, bool) {
	group := c.keys.items[c.at].group
	c.value = c.table.Encode(c.value[:0], group, group+1)
	return c.value, false
}

// changedKeys gives the keys that any of some layers has, each once, in the order of the disk.
type changedKeys struct {
	merger        *storage.Merger
	decoded, keys *aggregate.Table
	groups, added []int32
}

func (v *View) changedKeys(layers []Layer, further ...storage.Cursor) *changedKeys {
	for _, layer := range layers {
		further = append(append(further, layer.spilled.Cursors()...), v.cursorOf(layer.Groups, aggregate.Span(nil, 0, layer.Groups.Len())))
	}
	return &changedKeys{merger: storage.NewMerger(further), decoded: v.Layout.NewTable(), keys: v.Layout.NewTable()}
}

// next returns an indexed table with the next keys, or nil. c.groups are its numbers.
func (c *changedKeys) next() (*aggregate.Table, error) {
	c.decoded.Reset()
	for bytes := 0; c.decoded.Len() < types.BatchRows && bytes < keyBatchBytes && c.merger.Next(); {
		value, _ := c.merger.Value()
		if err := c.decoded.Decode(value); err != nil {
			return nil, err
		}
		bytes += len(value)
	}
	if err := c.merger.Err(); err != nil || c.decoded.Len() == 0 {
		return nil, err
	}
	c.keys.Reset()
	c.groups = aggregate.Span(c.groups, 0, c.decoded.Len())
	c.added = c.keys.Match(c.decoded, c.groups, c.added, true)
	return c.keys, nil
}

func (c *changedKeys) each(visit func(keys *aggregate.Table) error) error {
	for {
		keys, err := c.next()
		if keys == nil {
			return err
		}
		if err := visit(keys); err != nil {
			return err
		}
	}
}

// eachChanged visits indexed tables that between them have the key of every group in layers, once.
func (v *View) eachChanged(layers []Layer, visit func(keys *aggregate.Table) error) error {
	if anySpilled(layers) {
		return v.changedKeys(layers).each(visit)
	}
	return visit(v.keysOf(layers))
}

// mergeSpilled applies to each of s.merged's groups, whose keys are given, those in a layer's runs.
func (s *scan) mergeSpilled(layer Layer, keys *keyList) error {
	if s.loaded == nil {
		s.loaded = s.view.Layout.NewTable()
	}
	for _, sorted := range layer.spilled {
		s.loaded.Reset()
		s.targets = s.targets[:0]
		cursor := sorted.Cursor()
		for _, item := range keys.items {
			if cursor.Find(keys.key(item)) {
				value, _ := cursor.Value()
				if err := s.loaded.Decode(value); err != nil {
					return err
				}
				s.targets = append(s.targets, item.group)
			}
		}
		if err := cursor.Err(); err != nil {
			return err
		}
		if s.from = aggregate.Span(s.from, 0, len(s.targets)); layer.Replaces {
			s.merged.Clear(s.targets)
		}
		s.merged.MergeGroups(s.targets, s.loaded, s.from)
	}
	return nil
}

// nextOfAllSpilled is nextOfAll for layers whose keys do not fit in memory.
func (s *scan) nextOfAllSpilled() (run, error) {
	next, err := s.nextCommitted()
	if next.table == nil && err == nil {
		next, err = s.nextUncommitted()
	}
	if next.table == nil || err != nil {
		return run{}, err
	}
	s.merged.Reset()
	s.targets = s.merged.Match(next.table, next.groups, s.targets, true)
	s.merged.MergeGroups(s.targets, next.table, next.groups)
	return s.layered()
}

// nextUncommitted returns the next keys that only the layers have, with empty states.
func (s *scan) nextUncommitted() (run, error) {
	if s.walk.changed == nil {
		s.walk.changed = s.view.changedKeys(s.layers)
	}
	keys, err := s.walk.changed.next()
	if keys == nil {
		return run{}, err
	}
	s.matches = s.version.cache.Match(keys, s.walk.changed.groups, s.matches, false)
	if s.groups = absent(s.groups, s.walk.changed.groups, s.matches); s.version.complete {
		return run{keys, s.groups}, nil
	}
	err = s.stored.find(s.view, s.disk, keys, s.groups)
	var stored groupSet
	stored.add(keys.Match(s.stored.groups, s.stored.all, nil, false))
	return run{keys, slices.DeleteFunc(s.groups, stored.has)}, err
}
