package aggregate

import (
	"cmp"
	"slices"

	"github.com/weirdb/weir/sql/types"
)

// looseSlices are the rows that a table has been given since it was last read.
// They lie in a flat table by span and group, so a row costs one more lookup
// than without slices, and the lists are changed once for each slice.
type looseSlices struct {
	*Table
	// arrivals counts the rows, and now is the latest time that they were folded at.
	arrivals uint64
	now      int64
}

func (l *looseSlices) isEmpty() bool { return l == nil || l.Len() == 0 }

func (l *looseSlices) reset() {
	if !l.isEmpty() {
		l.Reset()
		l.arrivals, l.now = 0, Always
	}
}

// loosen points f.all at the loose slice of each row of a batch.
func (f *Folder) loosen(t *Table, s *slicing, groups []int32, batch *types.Batch) {
	if t.loose == nil {
		t.loose = &looseSlices{Table: s.loose.NewTable(), now: Always}
	}
	if f.groupNumbers == nil {
		f.groupNumbers = types.NewVector(types.Int4.Type())
	}
	f.groupNumbers.Resize(len(groups))
	for i, group := range groups {
		f.groupNumbers.Ints[i] = int64(group)
	}
	loose, times := t.loose, batch.Columns[len(batch.Columns)-2:]
	f.slices = loose.Insert([]*types.Vector{times[0], times[1], f.groupNumbers}, len(groups), f.slices)
	t.objects.reach(t.Len())
	loose.writing(&f.all, f.slices)
	loose.now = max(loose.now, f.Now)
	if f.all.arrivals = f.all.arrivals[:0]; t.layout.ordered {
		for range groups {
			loose.arrivals++
			f.all.arrivals = append(f.all.arrivals, loose.arrivals)
		}
	}
}

// shelve moves the loose slices into their groups.
func (t *Table) shelve() {
	loose := t.loose
	if loose.isEmpty() {
		return
	}
	t.loose = nil
	p := getProbe()
	defer p.release()
	s := p.slicerOf(t)
	for order := loose.byGroup(p, t.Len()); len(order) > 0; {
		group, n := loose.groupOf(order[0]), 1
		for n < len(order) && loose.groupOf(order[n]) == group {
			n++
		}
		p.groups = append(p.groups[:0], group)
		t.writing(&p.target, p.groups)
		t.stamp(&p.target, loose.now)
		s.open(&p.target, 0)
		s.addLoose(loose, order[:n], &p.source)
		order = order[n:]
	}
	loose.reset()
	t.loose = loose
}

// addLoose adds some loose slices to the open group.
func (s *slicer) addLoose(loose *looseSlices, some []int32, from *cells) {
	s.advance()
	slices.SortFunc(some, func(a, b int32) int {
		x, y := spanOf(loose.pages.entry(a)), spanOf(loose.pages.entry(b))
		return cmp.Or(cmp.Compare(x.enter, y.enter), cmp.Compare(x.leave, y.leave))
	})
	for i := range some {
		loose.reading(from, some[i:i+1])
		s.add(from, *s.group().word(s.arrivals))
	}
	from.shift, from.groups = 0, nil
	*s.group().word(s.arrivals) += loose.arrivals
}

func (l *looseSlices) groupOf(slice int32) int32 { return int32(*l.pages.entry(slice).word(2)) }

// byGroup returns the numbers of the slices, in the order of their groups.
func (l *looseSlices) byGroup(p *probe, groups int) []int32 {
	p.open, p.from = types.Resized(p.open, groups+1), types.Resized(p.from, l.Len())
	starts, order := p.open, p.from
	clear(starts)
	for slice := range l.count {
		starts[l.groupOf(slice)+1]++
	}
	for group := range groups {
		starts[group+1] += starts[group]
	}
	for slice := range l.count {
		start := &starts[l.groupOf(slice)]
		order[*start] = slice
		*start++
	}
	return order
}
