package aggregate

import "slices"

// An object is a state that does not fit a fixed number of words, such as the
// greatest text so far. A nil object is the empty state.
type object interface {
	// clone returns a copy that can change while this one is being read.
	clone() object
	encode(dst []byte) []byte
}

// objectBytes is a rough size of an object, for the memory budget.
const objectBytes = 64

type objectSlot struct {
	value object
	// borrowed is set while a frozen table may be reading the value.
	borrowed bool
}

// objectPages holds each group's objects, in step with its entry.
type objectPages struct {
	stride    int
	directory [][]objectSlot
	sharing   sharing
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
	for number := 0; n > 0 && p.stride > 0; number, n = number+1, n-pageEntries {
		clear(p.directory[number][:min(n, pageEntries)*p.stride])
	}
}

// cells are the groups that one call of an accumulator works on, one for each row.
type cells struct {
	groups  []int32
	entries []entry
	objects *objectPages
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
		slot.value = P(new(T))
	case slot.borrowed:
		*slot = objectSlot{value: slot.value.clone()}
	}
	return slot.value.(P)
}

// subset makes c the given rows of all.
func (c *cells) subset(all *cells, rows []int32) {
	c.groups, c.entries, c.objects = c.groups[:0], c.entries[:0], all.objects
	for _, row := range rows {
		c.groups = append(c.groups, all.groups[row])
		c.entries = append(c.entries, all.entries[row])
	}
}
