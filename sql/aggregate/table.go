package aggregate

import (
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// A Table holds groups and their states. One goroutine at a time may use it;
// any number may read a copy that Freeze returned.
type Table struct {
	Index
	layout  *Layout
	objects objectPages
	// staged is what DISTINCT and ORDER BY inputs hold back, by input.
	staged map[*input]*staging
	// role, recent and clock serve timed layouts.
	role   role
	recent recentSlices
	clock  uint64
}

// NewTable returns a table with no groups.
func (l *Layout) NewTable() *Table {
	return &Table{Index: makeIndex(l.shape, l.words-l.shape.width), layout: l, objects: objectPages{stride: len(l.decoders)}}
}

// Emptied returns a new table to take the place of t, with none of its groups.
func (t *Table) Emptied() *Table {
	empty := t.layout.NewTable()
	empty.role, empty.clock = t.role, t.clock
	return empty
}

// Layout returns the layout that made t.
func (t *Table) Layout() *Layout { return t.layout }

// Size returns about how many bytes of memory t holds.
func (t *Table) Size() int {
	size := t.Index.Size() + t.objects.size()
	for _, s := range t.staged {
		size += s.size()
	}
	return size + t.recent.size()
}

// Reset empties a table of which no frozen copy is in use, and keeps its memory.
func (t *Table) Reset() {
	t.Thaw()
	t.objects.clear(t.Len())
	t.Index.Reset()
	clear(t.recent.byGroup)
	t.recent.byGroup = t.recent.byGroup[:0]
	t.staged, t.clock = nil, 0
}

// Freeze returns a read-only copy, in constant time. From then on t copies each
// page before it first changes it.
func (t *Table) Freeze() *Table {
	t.recent.epoch++
	t.objects.measure()
	t.slots.shared, t.long.slots.shared = true, true
	t.pages.sharing.freeze(len(t.pages.directory))
	t.objects.sharing.freeze(len(t.objects.directory))
	frozen := *t
	frozen.recent = recentSlices{}
	return &frozen
}

// Thaw declares that no frozen copy is in use, so that pages change in place again.
func (t *Table) Thaw() {
	t.pages.sharing, t.objects.sharing = sharing{}, sharing{}
}

// AddGroups adds n empty groups to a table whose layout has no keys.
func (t *Table) AddGroups(n int) {
	for t.count += int32(n); len(t.pages.directory)*pageEntries < t.Len(); {
		t.pages.addPage()
	}
	t.objects.reach(t.Len())
}

// Insert is Index.Insert, and gives the new groups empty states.
func (t *Table) Insert(keys []*types.Vector, n int, groups []int32) []int32 {
	groups = t.Index.Insert(keys, n, groups)
	t.objects.reach(t.Len())
	return groups
}

// Rows returns how many rows a group has been given.
func (t *Table) Rows(group int32) int64 {
	return countIn(*t.pages.entry(group).word(t.layout.rows.word))
}

// IsEmpty reports whether a group has no rows, as when they have all left, and none that have yet to count.
func (t *Table) IsEmpty(group int32) bool { return *t.pages.entry(group).word(t.layout.present) == 0 }

// reading points c at the given groups.
func (t *Table) reading(c *cells, groups []int32) {
	c.groups, c.entries, c.objects = groups, t.pages.entries(c.entries, groups), &t.objects
}

// writing points c at the given groups, after copying any that a frozen table shares.
func (t *Table) writing(c *cells, groups []int32) {
	t.objects.reach(t.Len())
	t.pages.own(groups)
	t.objects.own(groups)
	t.reading(c, groups)
}

// Read sets out to one column of the given groups. The columns are the keys, then
// the calls, and then each call's states as a bytea, for combine.
func (t *Table) Read(groups []int32, column int, out *types.Vector, env *expr.Env) error {
	if err := t.addOrdered(env); err != nil {
		return err
	}
	p := getProbe()
	defer p.release()
	t.reading(&p.source, groups)
	if call := column - len(t.layout.columns); call >= 0 {
		out.Resize(len(groups))
		t.layout.columns[t.layout.KeyColumns()+call].readStates(&p.source, out)
		return nil
	}
	finish := t.layout.columns[column].finish
	if finish == nil {
		t.unpack(t.shape.columns[column], p.source.entries, out)
		return nil
	}
	out.Resize(len(groups))
	return finish(&p.source, out, env)
}

// Match returns t's group for each of the groups from in src, a table of the
// same layout. A key that t lacks is added with empty states if add is set, and
// otherwise gives -1. It reuses groups.
func (t *Table) Match(src *Table, from []int32, groups []int32, add bool) []int32 {
	groups = types.Resized(groups, len(from))
	p := getProbe()
	defer p.release()
	src.reading(&p.source, from)
	t.copyKeys(p, &src.Index, p.source.entries, add)
	t.locate(p, groups, add)
	if add {
		t.objects.reach(t.Len())
	}
	return groups
}

// MergeGroups folds each group from[i] of src into groups[i] of t.
func (t *Table) MergeGroups(groups []int32, src *Table, from []int32) {
	p := getProbe()
	defer p.release()
	t.writing(&p.target, groups)
	src.reading(&p.source, from)
	if t.layout.timing != nil {
		t.mergeClocks(&p.target, &p.source)
	}
	if t.layout.slicing() != nil {
		t.mergeSlices(p, &p.target, &p.source)
	} else {
		t.layout.mergeStates(&p.target, &p.source)
	}
}

func (l *Layout) mergeStates(c, from *cells) {
	for _, in := range l.inputs {
		for _, s := range in.states {
			s.merge(c, from)
		}
	}
}

// Merge folds all of src, whose rows come later, into t.
func (t *Table) Merge(src *Table) {
	_ = src.EachBatch(func(from []int32) error {
		p := getProbe()
		defer p.release()
		p.groups = t.Match(src, from, p.groups, true)
		t.MergeGroups(p.groups, src, from)
		return nil
	})
}

// EachBatch calls visit with the numbers of all groups, a batch at a time, until it fails.
func (t *Table) EachBatch(visit func(groups []int32) error) (err error) {
	p := getProbe()
	defer p.release()
	for first := 0; first < t.Len() && err == nil; first += types.BatchRows {
		p.from = Span(p.from, first, min(first+types.BatchRows, t.Len()))
		err = visit(p.from)
	}
	return err
}

// Span returns the numbers from first up to end, reusing groups.
func Span(groups []int32, first, end int) []int32 {
	groups = types.Resized(groups, end-first)
	for i := range groups {
		groups[i] = int32(first + i)
	}
	return groups
}
