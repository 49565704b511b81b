package aggregate

import (
	"math"
	"slices"
	"unsafe"
)

// An object is a state that does not fit a fixed number of words, such as the
// greatest text so far. A nil object is the empty state.
type object interface {
	// clone returns a copy that can change while this one is being read.
	clone() object
	encode(dst []byte) []byte
	// size returns about how many bytes of memory it holds, in constant time.
	size() int
}

const stringHeaderBytes = int(unsafe.Sizeof(""))

type objectSlot struct {
	value object
	// borrowed is set while a frozen table may be reading the value.
	borrowed bool
	// bytes is the value's size when it was last measured, and stale is set if it has changed since.
	stale bool
	bytes uint32
}

// measure returns how many bytes the value has gained since it was last measured.
func (s *objectSlot) measure() (growth int) {
	bytes := 0
	if s.value != nil {
		bytes = min(s.value.size(), math.MaxInt32)
	}
	growth, s.bytes, s.stale = bytes-int(s.bytes), uint32(bytes), false
	return growth
}

// objectPages holds each group's objects, in step with its entry.
type objectPages struct {
	stride    int
	directory [][]objectSlot
	sharing   sharing
	// bytes is the sum over all slots, and stale lists those that measure has to visit.
	bytes int
	stale []*objectSlot
}

// measure brings bytes up to date. It must precede a freeze, after which slots move.
func (p *objectPages) measure() {
	if len(p.stale) == 0 {
		return
	}
	for _, slot := range p.stale {
		p.bytes += slot.measure()
	}
	p.stale = p.stale[:0]
}

func (p *objectPages) size() int {
	p.measure()
	return p.bytes + len(p.directory)*pageEntries*p.stride*int(unsafe.Sizeof(objectSlot{}))
}

// set gives a slot a value of its own, which may be nil.
func (p *objectPages) set(slot *objectSlot, value object) {
	slot.value, slot.borrowed = value, false
	if !slot.stale {
		slot.stale, p.stale = true, append(p.stale, slot)
	}
}

func (p *objectPages) slot(group int32, offset int) *objectSlot {
	return &p.directory[group>>pageShift][int(group&(pageEntries-1))*p.stride+offset]
}

// reach makes sure that the slots of the first n groups exist.
func (p *objectPages) reach(n int) {
	for p.stride > 0 && len(p.directory)*pageEntries < n {
		p.directory = append(p.directory, make([]objectSlot, pageEntries*p.stride))
	}
}

// own copies pages as pages.own does, but leaves each object to be cloned when it changes.
func (p *objectPages) own(groups []int32) {
	copyOnWrite(&p.sharing, &p.directory, groups, func(number int) []objectSlot {
		page := slices.Clone(p.directory[number])
		for i := range page {
			page[i].borrowed = page[i].value != nil
		}
		return page
	})
}

// clear empties the slots of the first n groups.
func (p *objectPages) clear(n int) {
	p.bytes, p.stale = 0, p.stale[:0]
	for number := 0; n > 0 && p.stride > 0; number, n = number+1, n-pageEntries {
		clear(p.directory[number][:min(n, pageEntries)*p.stride])
	}
}

// cells are the groups that one call of an accumulator works on, one for each row.
type cells struct {
	groups  []int32
	entries []entry
	objects *objectPages
	// arrivals numbers the rows, if states record that. shift is added to the numbers in states that are merged from.
	arrivals []uint64
	shift    uint64
}

// peek returns the object of row i for reading, or nil.
func peek[T any](c *cells, i int, at place) *T {
	value, _ := any(c.objects.slot(c.groups[i], at.object).value).(*T)
	return value
}

// change returns the object of row i for writing, creating it if need be.
func change[T any, P interface {
	*T
	object
}](c *cells, i int, at place) P {
	slot := c.objects.slot(c.groups[i], at.object)
	switch {
	case slot.value == nil:
		c.objects.set(slot, P(new(T)))
	case slot.borrowed:
		c.objects.set(slot, slot.value.clone())
	case !slot.stale:
		c.objects.set(slot, slot.value)
	}
	return slot.value.(P)
}

// put replaces the object of row i.
func (c *cells) put(i int, at place, value object) {
	c.objects.set(c.objects.slot(c.groups[i], at.object), value)
}

// subset makes c the given rows of all.
func (c *cells) subset(all *cells, rows []int32) {
	c.groups, c.entries, c.objects = c.groups[:0], c.entries[:0], all.objects
	for _, row := range rows {
		c.groups = append(c.groups, all.groups[row])
		c.entries = append(c.entries, all.entries[row])
	}
	c.arrivals = c.arrivals[:0]
	for i := 0; i < len(rows) && len(all.arrivals) > 0; i++ {
		c.arrivals = append(c.arrivals, all.arrivals[rows[i]])
	}
}
