package aggregate

import (
	"unsafe"

	"github.com/weirdb/weir/sql/types"
)

// recentSlices remembers the slice that each group's last row went to. Rows
// mostly come in order of time, so the next one then costs no search.
type recentSlices struct {
	byGroup []recentSlice
	// epoch rises whenever slices may move or become shared, other than by folding.
	epoch uint64
}

type recentSlice struct {
	span
	slice entry
	// epoch is one more than that of its time, so that the zero value is out of date.
	epoch uint64
}

func (r *recentSlices) size() int { return cap(r.byGroup) * int(unsafe.Sizeof(recentSlice{})) }

// A sliceFolder finds the slices of a batch's rows.
type sliceFolder struct {
	slicer
	groups cells
	missed []int32
	// warmed is a buffer of warm, and read keeps its loads from being optimized away.
	warmed []*sliceList
	read   int
	// With objects, each row has the objects of its run as a page, and its list.
	pages   objectPages
	numbers []int32
	lists   []*sliceList
}

// point sets c to the slice of each row of a batch, in a table that holds changes.
func (f *sliceFolder) point(c *cells, t *Table, groups []int32, batch *types.Batch, now int64) {
	n, times := len(groups), batch.Columns[len(batch.Columns)-2:]
	f.slicing, f.role, t.role = t.layout.slicing(), holdsChanges, holdsChanges
	t.writing(&f.groups, groups)
	t.stamp(&f.groups, now)
	c.groups, c.entries, c.objects = groups, types.Resized(c.entries, n), nil
	if f.objects > 0 {
		f.numbers, f.lists = types.Resized(f.numbers, n), types.Resized(f.lists, n)
		f.pages.stride, f.pages.directory = f.objects, types.Resized(f.pages.directory, n)
		c.groups, c.objects = f.numbers, &f.pages
	} else if missing := t.Len() - len(t.recent.byGroup); missing > 0 {
		t.recent.byGroup = append(t.recent.byGroup, make([]recentSlice, missing)...)
	}
	// A new slice may move those that earlier rows have found.
	for f.find(c.entries, &t.recent, times[0].Ints[:n], times[1].Ints[:n]) {
	}
	c.arrivals = c.arrivals[:0]
	for i := 0; i < n && t.layout.ordered; i++ {
		arrivals := f.groups.entries[i].word(f.arrivals)
		*arrivals++
		c.arrivals = append(c.arrivals, *arrivals)
	}
}

// recall sets the slice of each row that goes to the same as its group's last, and lists the others in f.missed.
func (f *sliceFolder) recall(found []entry, recent *recentSlices, enter, leave []int64) {
	known, epoch := recent.byGroup, recent.epoch+1
	groups := f.groups.groups[:len(found)]
	if f.objects > 0 {
		f.missed = Span(f.missed, 0, len(found))
		return
	}
	for i, group := range groups {
		found[i] = known[group].slice
	}
	// Misses come at random, so they are listed with no branch.
	missed, count := types.Resized(f.missed, len(found)), 0
	for i, group := range groups {
		last := &known[group]
		missed[count] = int32(i)
		count += int(types.BoolInt((last.epoch^epoch)|uint64(last.enter^enter[i])|uint64(last.leave^leave[i]) != 0))
	}
	f.missed = missed[:count]
}

// warm reads the way to the last slice of each missed row's group, a link at a time, so that the cache misses overlap.
func (f *sliceFolder) warm() {
	f.warmed = f.warmed[:0]
	for _, i := range f.missed {
		if list := peek[sliceList](&f.groups, int(i), f.slicing.list); list != nil {
			f.warmed = append(f.warmed, list)
		}
	}
	sum := 0
	for _, list := range f.warmed {
		sum += len(list.runs) + list.bytes
	}
	for _, list := range f.warmed {
		if last := len(list.runs) - 1; last >= 0 {
			sum += list.runs[last].length + cap(list.runs[last].objects)
		}
	}
	f.read = sum
	clear(f.warmed)
}

// find sets each row's slice, and reports whether it has had to move any.
func (f *sliceFolder) find(found []entry, recent *recentSlices, enter, leave []int64) (moved bool) {
	f.recall(found, recent, enter, leave)
	f.warm()
	for _, row := range f.missed {
		i := int(row)
		when := span{enter[i], leave[i]}
		if f.objects == 0 {
			// An earlier row of the batch may have just found it.
			if last := &recent.byGroup[f.groups.groups[i]]; last.span == when && last.epoch == recent.epoch+1 {
				found[i] = last.slice
				continue
			}
		}
		f.open(&f.groups, i)
		k, at, exists := f.list.find(when)
		if !exists {
			moved = moved || !f.list.staysPut(k)
			k, at = f.list.insert(k, at, when)
			*f.group().word(f.slicing.list.word)++
		}
		// The first row to reach a shared run copies it, so no earlier one has found anything there.
		r := f.list.own(k)
		if found[i] = f.at(r, at); f.objects == 0 {
			recent.byGroup[f.groups.groups[i]] = recentSlice{when, found[i], recent.epoch + 1}
		} else {
			f.numbers[i], f.pages.directory[i], f.lists[i] = int32(i<<pageShift|at), r.objects, f.list
		}
	}
	return moved
}

// measure gives each list the growth of its objects.
func (f *sliceFolder) measure() {
	for i := 0; i < len(f.lists) && len(f.pages.stale) > 0; i++ {
		for object := range f.objects {
			if slot := f.pages.slot(f.numbers[i], object); slot.stale {
				f.lists[i].bytes += slot.measure()
			}
		}
	}
	clear(f.lists)
	clear(f.pages.directory)
	clear(f.pages.stale)
	f.pages.stale, f.list = f.pages.stale[:0], nil
}
