package streams

import (
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/spill"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/views"
)

// maxReusedBytes keeps one bulk load from holding its memory for later small commits.
const maxReusedBytes = 4 << 20

// openWindows holds copies of the open windows of the groups that a commit has met.
type openWindows struct {
	stream *views.Derived
	state  *views.State
	memory spill.Account

	// index numbers the groups, and keys has a row for each.
	index  *aggregate.Index
	keys   *types.Batch
	groups []group
	// states has an entry for each window. newer links a group's windows, and free has the entries that are not in use.
	states      *aggregate.Table
	newer, free []int32
	// stored holds windows under their keys, while they are read.
	stored *aggregate.Table

	// groupOf has the group of each row in hand. The rest are buffers.
	groupOf, chosen, entries, windows []int32
	rowKeys                           types.Batch
	storedKeys                        *types.Batch
}

type group struct {
	oldest, newest int32
	// open counts its windows, and wasOpen those that it had before the commit.
	open, wasOpen int32
	// left counts its remaining rows of the batch, which start at Windows.sorted[next].
	next, left int32
}

func newOpenWindows(stream *views.Derived) openWindows {
	keys := expr.TypesOf(stream.Query.Keys)
	return openWindows{
		stream: stream, index: aggregate.NewIndex(keys), keys: types.NewBatch(keys...),
		states: stream.Layout.NewTable(), stored: stream.Layout.NewTable(),
		storedKeys: types.NewBatch(stream.Layout.Types()[:len(keys)+1]...),
	}
}

// callColumn returns the column of states that has a call.
func (o *openWindows) callColumn(call int) int { return o.stream.Layout.KeyColumns() + call }

// find returns the group of each row, and reads the windows of those that are new.
func (o *openWindows) find(rows *types.Batch) ([]int32, error) {
	o.rowKeys.Len, o.rowKeys.Columns = rows.Len, o.rowKeys.Columns[:0]
	for _, key := range o.stream.Query.Keys {
		o.rowKeys.Columns = append(o.rowKeys.Columns, rows.Columns[key.(*expr.Column).Index])
	}
	known := len(o.groups)
	if o.groupOf = o.index.Insert(o.rowKeys.Columns, rows.Len, o.groupOf); o.index.Len() == known {
		return o.groupOf, nil
	}
	o.groups = append(o.groups, slices.Repeat([]group{{oldest: none, newest: none}}, o.index.Len()-known)...)
	o.chosen = types.Resized(o.chosen, len(o.groups)-known)
	for row, group := range o.groupOf {
		if int(group) >= known {
			o.chosen[int(group)-known] = int32(row)
		}
	}
	o.keys.AppendRows(&o.rowKeys, o.chosen)
	o.chosen = aggregate.Span(o.chosen, known, len(o.groups))
	return o.groupOf, o.read(o.chosen)
}

// entriesFor returns the entries in a table for the window that has the same place in each of some groups.
func (o *openWindows) entriesFor(table *aggregate.Table, groups []int32, place int32) []int32 {
	for c, column := range o.keys.Columns {
		o.storedKeys.Columns[c].Gather(column, groups)
	}
	places := o.storedKeys.Columns[len(o.keys.Columns)]
	places.Resize(len(groups))
	for i := range places.Ints {
		places.Ints[i] = int64(place)
	}
	o.entries = table.Insert(o.storedKeys.Columns, len(groups), o.entries)
	return o.entries
}

// read copies the stored windows of some groups. It overwrites groups.
func (o *openWindows) read(groups []int32) error {
	for place := int32(0); len(groups) > 0 && (place == 0 || o.stream.Plan.Open != nil); place++ {
		o.stored.Reset()
		entries := o.entriesFor(o.stored, groups, place)
		if err := o.stream.Fetch(o.state, o.stored); err != nil {
			return err
		}
		o.windows = o.windows[:0]
		for i, entry := range entries {
			if g, n := &o.groups[groups[i]], len(o.windows); !o.stored.IsEmpty(entry) {
				g.wasOpen++
				groups[n], entries[n], o.windows = groups[i], entry, append(o.windows, o.open(g))
			}
		}
		groups = groups[:len(o.windows)]
		o.states.MergeGroups(o.windows, o.stored, entries[:len(groups)])
	}
	return nil
}

// open gives a group a new, empty window.
func (o *openWindows) open(g *group) (window int32) {
	if last := len(o.free) - 1; last >= 0 {
		window, o.free = o.free[last], o.free[:last]
	} else {
		window, o.newer = int32(len(o.newer)), append(o.newer, none)
		o.states.AddGroups(1)
	}
	if o.newer[window] = none; g.open == 0 {
		g.oldest = window
	} else {
		o.newer[g.newest] = window
	}
	g.newest, g.open = window, g.open+1
	return window
}

// close ends the windows of the chosen pairs. The pairs have all the windows of their groups, in order.
func (o *openWindows) close(all pairs, chosen []int32) {
	freed := len(o.free)
	// From the last, so that the pair before each still has its older neighbour.
	for _, at := range slices.Backward(chosen) {
		window, g := all.windows[at], &o.groups[o.groupOf[all.rows[at]]]
		older := int32(none)
		if g.oldest == window {
			g.oldest = o.newer[window]
		} else {
			older = all.windows[at-1]
			o.newer[older] = o.newer[window]
		}
		if g.open--; g.newest == window {
			g.newest = older
		}
		o.free = append(o.free, window)
	}
	if len(chosen) > 0 {
		o.states.Clear(o.free[freed:])
	}
}

func (o *openWindows) size() int { return o.states.Size() + o.index.Size() }

// IsSmall reports whether the last commit left so little memory in use that it is worth keeping for the next.
func (o *openWindows) IsSmall() bool { return o.size() <= maxReusedBytes }

func (o *openWindows) checkSize() error {
	return o.memory.Need(o.size(), "The predicate windows that one commit changes")
}

// finish returns the delta that replaces the stored windows of the groups, and forgets those.
func (o *openWindows) finish() *views.Delta {
	delta := o.stream.NewDelta()
	delta.Replaces = true
	for first := 0; first < len(o.groups); first += types.BatchRows {
		o.chosen = aggregate.Span(o.chosen, first, min(first+types.BatchRows, len(o.groups)))
		o.write(delta.Groups, o.chosen)
	}
	o.index.Reset()
	o.keys.Reset()
	o.states.Reset()
	o.state, o.groups, o.newer, o.free = nil, o.groups[:0], o.newer[:0], o.free[:0]
	return delta
}

// write gives each place that some groups fill its window, and empties those that they filled only before.
func (o *openWindows) write(table *aggregate.Table, groups []int32) {
	for place := int32(0); ; place++ {
		groups = slices.DeleteFunc(groups, func(group int32) bool { return place >= max(o.groups[group].open, o.groups[group].wasOpen) })
		if len(groups) == 0 {
			return
		}
		entries := o.entriesFor(table, groups, place)
		o.windows = o.windows[:0]
		for i, group := range groups {
			if g := &o.groups[group]; g.oldest != none {
				entries[len(o.windows)], o.windows, g.oldest = entries[i], append(o.windows, g.oldest), o.newer[g.oldest]
			}
		}
		table.MergeGroups(entries[:len(o.windows)], o.states, o.windows)
	}
}
