package aggregate

import (
	"github.com/weirdb/weir/sql/types"
)

// A slicing keeps each group's rows in slices, by when they start and stop counting.
//
// A slice has the same states as its group, at the same places. The group's own
// states are the totals of the slices that count at its clock, so it is read like
// any other. A new slice is merged into the totals. When one leaves it is
// subtracted if states can be negated, and else the totals are merged anew, so
// nothing is left of its rows.
type slicing struct {
	layout *Layout
	// words and objects are the size of one slice.
	words, objects int
	retracts       bool
	// list is the group's sliceList, and a word that counts its slices that have rows.
	list place
	// arrivals is the word that bounds the arrival numbers in the group's slices.
	arrivals int
}

// A role says what a table does with the slices that are merged into it.
type role uint8

const (
	// holdsChanges only collects slices. Any other table, with the zero role too, keeps their totals.
	holdsChanges role = iota + 1
	// holdsWhole has every row of its groups, so a slice that has none has nothing.
	holdsWhole
	// holdsCopies shares the slices of a source that does not change while it is in use.
	holdsCopies
)

func (l *Layout) newTableAs(r role) *Table {
	t := l.NewTable()
	t.role = r
	return t
}

// NewDeltaTable returns a table that is only ever merged into others.
func (l *Layout) NewDeltaTable() *Table { return l.newTableAs(holdsChanges) }

// NewWholeTable returns a table for all the rows of its groups, as against a change to them.
func (l *Layout) NewWholeTable() *Table { return l.newTableAs(holdsWhole) }

// NewScratchTable returns a table that is reset before any that is merged into it changes.
func (l *Layout) NewScratchTable() *Table { return l.newTableAs(holdsCopies) }

// newSlicing adds to l, which has all its states, the words and the object that keep its slices.
func newSlicing(l *Layout, use Use) *slicing {
	s := &slicing{layout: l, words: l.words, objects: len(l.decoders), retracts: use == Retractable}
	s.list, s.arrivals = place{l.addWord(), len(l.decoders)}, l.addWord()
	l.decoders, l.present = append(l.decoders, s), s.list.word
	return s
}

// A slicer works on the slices of one group at a time.
type slicer struct {
	*slicing
	role role
	// totals is the group, and list its slices.
	totals cells
	list   *sliceList
	clock  int64
	// target and source are slices.
	target, source runCells
	taken          run
}

func (p *probe) slicerOf(t *Table) *slicer {
	if p.slicer == nil {
		p.slicer = new(slicer)
	}
	t.recent.epoch++
	p.slicer.slicing, p.slicer.role = t.layout.slicing(), t.role
	return p.slicer
}

// release lets go of the memory that the slicer points at.
func (s *slicer) release() {
	s.slicing, s.list, s.totals.objects = nil, nil, nil
	s.target.release()
	s.source.release()
	clear(s.totals.entries[:cap(s.totals.entries)])
	clear(s.taken.objects)
}

// open starts to change the group in cell i of c.
func (s *slicer) open(c *cells, i int) {
	s.totals.objects = c.objects
	s.totals.groups, s.totals.entries = append(s.totals.groups[:0], c.groups[i]), append(s.totals.entries[:0], c.entries[i])
	s.list, s.clock = change[sliceList](c, i, s.slicing.list), s.layout.timing.clockOf(c.entries[i])
	if s.list.slicing == nil {
		s.list.slicing, s.list.totalled, s.list.runs = s.slicing, s.role != holdsChanges, s.list.first[:0]
	}
}

func (s *slicer) group() entry { return s.totals.entries[0] }

// mergeSlices is MergeGroups for a sliced layout.
func (t *Table) mergeSlices(p *probe, c, from *cells) {
	s := p.slicerOf(t)
	at := s.slicing.list
	for i, e := range c.entries {
		own, later, source := peek[sliceList](c, i, at), peek[sliceList](from, i, at), from.entries[i]
		switch {
		case own == nil && later == nil:
			continue
		case own == nil && later.totalled && t.role == holdsCopies && *e.word(t.layout.timing.clock) == *source.word(t.layout.timing.clock):
			s.borrow(c, from, i)
			continue
		}
		s.open(c, i)
		s.advance()
		if later == nil {
			continue
		}
		if own != nil || !s.share(later) {
			for k := range later.runs {
				s.addRun(&later.runs[k], *e.word(s.arrivals))
			}
		}
		*e.word(s.arrivals) += *source.word(s.arrivals)
	}
}

// share gives a new group the very runs of a delta's, if they can stay as they are, and reports whether it has.
// A delta does not change in place once it has been merged.
func (s *slicer) share(later *sliceList) bool {
	if later.totalled || later.due() <= s.clock {
		return false
	}
	count := uint64(0)
	for k := range later.runs {
		for at := range later.runs[k].length {
			if count++; int64(*s.at(&later.runs[k], at).word(s.layout.rows.word)) <= 0 {
				return false
			}
		}
	}
	s.list.shareRuns(later)
	if *s.group().word(s.slicing.list.word) = count; s.list.totalled {
		s.total()
	}
	return true
}

// borrow makes an empty group a copy of another, in constant time.
func (s *slicer) borrow(c, from *cells, i int) {
	first, end := s.layout.shape.width, s.layout.words
	copy(c.entries[i].words(end)[first:], from.entries[i].words(end)[first:])
	for object := range len(s.layout.decoders) {
		value := from.objects.slot(from.groups[i], object).value
		c.put(i, place{object: object}, value)
		c.objects.slot(c.groups[i], object).borrowed = value != nil
	}
}

// addRun adds all the slices of r. Their rows come after those that have arrival numbers up to shift.
func (s *slicer) addRun(r *run, shift uint64) {
	if s.mergeTwin(r, shift) {
		return
	}
	for at := range r.length {
		s.add(s.source.point(s.slicing, r, at, at+1), shift)
	}
}

// mergeTwin merges a whole run at once into a delta's that has the same spans, as those of
// the decoders of one COPY do. It reports whether there is one.
func (s *slicer) mergeTwin(r *run, shift uint64) bool {
	if s.list.totalled || s.retracts || r.length == 1 {
		return false
	}
	k, at := s.list.seek(spanOf(s.at(r, 0)))
	if k == len(s.list.runs) || at > 0 || s.list.runs[k].length != r.length {
		return false
	}
	for at := range r.length {
		if spanOf(s.at(r, at)) != spanOf(s.at(&s.list.runs[k], at)) {
			return false
		}
	}
	from := s.source.point(s.slicing, r, 0, r.length)
	from.shift = shift
	s.layout.mergeStates(s.target.point(s.slicing, s.list.own(k), 0, r.length), from)
	s.list.bytes += s.target.growth()
	return true
}

// add merges the one slice in from into the group.
func (s *slicer) add(from *cells, shift uint64) {
	when := spanOf(from.entries[0])
	if s.list.totalled && when.leave <= s.clock {
		return
	}
	if when.enter <= s.clock {
		when.enter = Always
	}
	from.shift = shift
	k, at, found := s.list.find(when)
	if !found {
		// Only a clock that was set back while the group was empty can bring this about.
		if s.role == holdsWhole && int64(*from.entries[0].word(s.layout.rows.word)) <= 0 {
			return
		}
		k, at = s.list.insert(k, at, when)
	}
	r := s.list.own(k)
	slice := s.at(r, at)
	had := s.hasRows(slice)
	if !found && s.objects == 0 && !s.layout.ordered {
		copy(slice.words(s.words)[sliceHeader:], from.entries[0].words(s.words)[sliceHeader:])
	} else {
		s.layout.mergeStates(s.target.point(s.slicing, r, at, at+1), from)
		s.list.bytes += s.target.growth()
	}
	*s.group().word(s.slicing.list.word) += s.hasRows(slice) - had
	if s.list.totalled && when.enter == Always {
		s.layout.mergeStates(&s.totals, from)
	}
	if s.role == holdsWhole && s.hasRows(slice) == 0 {
		s.list.remove(k, at, at+1)
	}
}

func (s *slicing) hasRows(slice entry) uint64 {
	return uint64(types.BoolInt(*slice.word(s.layout.rows.word) != 0))
}

// advance takes out the slices that have left by the group's clock, and counts those that have entered.
func (s *slicer) advance() {
	if !s.list.totalled || s.list.due() > s.clock {
		return
	}
	left := false
	for s.take(span{Always, Always}, func(when span) bool { return when.enter == Always && when.leave <= s.clock }) {
		if left = true; s.retracts {
			leaving := s.source.point(s.slicing, &s.taken, 0, s.taken.length)
			s.layout.negateStates(leaving)
			s.addToTotals(leaving)
		}
	}
	if left && !s.retracts {
		s.total()
	}
	for s.take(firstWaiting, func(when span) bool { return when.enter <= s.clock }) {
		s.addRun(&s.taken, 0)
	}
}

// take moves into s.taken some slices that follow each other from first on and are due. It reports whether there were any.
func (s *slicer) take(first span, due func(span) bool) bool {
	k, at := s.list.seek(first)
	if k == len(s.list.runs) {
		return false
	}
	r, end := &s.list.runs[k], at
	for ; end < r.length && due(spanOf(s.at(r, end))); end++ {
		*s.group().word(s.slicing.list.word) -= s.hasRows(s.at(r, end))
	}
	if end == at {
		return false
	}
	s.copyRun(&s.taken, r, at, end)
	s.list.remove(k, at, end)
	return true
}

// total computes the group's totals from its slices.
func (s *slicer) total() {
	clear(s.group().words(s.words)[s.layout.shape.width:])
	for object := range s.objects {
		s.totals.put(0, place{object: object}, nil)
	}
	last, end := s.list.seek(firstWaiting)
	for k := range last {
		r := &s.list.runs[k]
		s.addToTotals(s.source.point(s.slicing, r, 0, r.length))
	}
	if end > 0 {
		s.addToTotals(s.source.point(s.slicing, &s.list.runs[last], 0, end))
	}
}

func (s *slicer) addToTotals(from *cells) {
	c := &s.totals
	for len(c.groups) < len(from.groups) {
		c.groups, c.entries = append(c.groups, c.groups[0]), append(c.entries, c.entries[0])
	}
	s.layout.mergeStates(c, from)
	c.groups, c.entries = c.groups[:1], c.entries[:1]
}

func (t *Table) negateSlices(p *probe, c *cells) {
	s := p.slicerOf(t)
	for i := range c.entries {
		s.open(c, i)
		for k := range s.list.runs {
			r := s.list.own(k)
			s.layout.negateStates(s.target.point(s.slicing, r, 0, r.length))
			s.list.bytes += s.target.growth()
		}
	}
}

// KeepWaiting gives groups[i], which is empty, the slices of src's group from[i] that have yet to enter.
func (t *Table) KeepWaiting(groups []int32, src *Table, from []int32) {
	t.copySlices(groups, src, from, firstWaiting, func(_ *slicer, slice *cells) *cells { return slice })
}

// adoptSlices is Adopt for a sliced layout.
func (t *Table) adoptSlices(groups []int32, src *Table, from []int32, origins []int) {
	var adopted runCells
	t.copySlices(groups, src, from, span{Always, Always}, func(s *slicer, old *cells) *cells {
		r := &run{length: 1, words: make([]uint64, s.words), objects: make([]objectSlot, s.objects)}
		copy(r.words, old.entries[0].words(sliceHeader))
		t.layout.adoptStates(adopted.point(s.slicing, r, 0, 1), src.layout, old, origins)
		return &adopted.cells
	})
}

// copySlices gives empty groups the slices of others, from first on, as convert makes them.
func (t *Table) copySlices(groups []int32, src *Table, from []int32, first span, convert func(*slicer, *cells) *cells) {
	p := getProbe()
	defer p.release()
	t.writing(&p.target, groups)
	src.reading(&p.source, from)
	s, theirs := p.slicerOf(t), src.layout.slicing()
	for i, e := range p.target.entries {
		list := peek[sliceList](&p.source, i, theirs.list)
		if list == nil {
			continue
		}
		s.open(&p.target, i)
		*e.word(s.arrivals) = *p.source.entries[i].word(theirs.arrivals)
		for k, at := list.seek(first); k < len(list.runs); k, at = k+1, 0 {
			for r := &list.runs[k]; at < r.length; at++ {
				s.add(convert(s, s.source.point(theirs, r, at, at+1)), 0)
			}
		}
	}
}
