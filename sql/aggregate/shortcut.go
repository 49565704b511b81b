package aggregate

import (
	"math"

	"github.com/weirdb/weir/sql/types"
)

const (
	// shortcutRows is how many rows an index takes before a shortcut can pay, beyond a few for each group.
	shortcutRows = 16 << 10
	// shortcutSpread is how many times wider than their number a range of keys may be.
	shortcutSpread = 4
)

// A shortcut finds the groups of an integer key whose values lie close together,
// as ids do, by their place in an array. That spares the hash, the probe and the
// comparison. It knows some of its index's keys, and only Insert uses it.
type shortcut struct {
	// groups has, for each value from base on, its group plus one, or 0. The last is always 0.
	groups []int32
	base   int64
	// rows counts what has been looked up, and from due on the array is made anew.
	rows, due int

	missed, found []int32
	unknown       types.Vector
}

// insertByShortcut is Insert for one integer column with no NULL.
func (x *Index) insertByShortcut(keys []*types.Vector, n int, groups []int32) []int32 {
	s, values := x.shortcut, keys[0].Ints[:n]
	if s.rows += n; s.rows >= max(s.due, shortcutRows+4*x.Len()) {
		x.makeShortcut()
	}
	if s.groups == nil {
		return x.lookup(keys, n, groups, true)
	}
	groups = types.Resized(groups, n)
	if s.find(values, groups) {
		return groups
	}
	s.missed = s.missed[:0]
	for row, group := range groups {
		if group < 0 {
			s.missed = append(s.missed, int32(row))
		}
	}
	s.unknown.Type = keys[0].Type
	s.unknown.Gather(keys[0], s.missed)
	s.found = x.lookup([]*types.Vector{&s.unknown}, len(s.missed), s.found, true)
	for i, row := range s.missed {
		groups[row] = s.found[i]
		if at := uint64(values[row] - s.base); at < uint64(len(s.groups)-1) {
			s.groups[at] = s.found[i] + 1
		}
	}
	// Keys that keep rising, for one, have left the array behind.
	if len(s.missed) > n/2 {
		s.groups = nil
	}
	return groups
}

// find sets the group of each value, or -1, and reports whether it knows them all.
func (s *shortcut) find(values []int64, groups []int32) bool {
	known, base, last := s.groups, s.base, uint64(len(s.groups)-1)
	groups = groups[:len(values)]
	var signs int32
	for i, value := range values {
		group := known[min(uint64(value-base), last)] - 1
		groups[i], signs = group, signs|group
	}
	return signs >= 0
}

// makeShortcut fills the array with the present keys, unless they are too far apart.
// It runs each time that the rows have doubled, so it costs each row little.
func (x *Index) makeShortcut() {
	s := x.shortcut
	s.due, s.groups = 2*s.rows, nil
	low, high := int64(math.MaxInt64), int64(math.MinInt64)
	x.eachInteger(func(_ int32, key int64) { low, high = min(low, key), max(high, key) })
	if low > high || uint64(high-low) > uint64(shortcutSpread*x.Len()+types.BatchRows) {
		return
	}
	s.base, s.groups = low, make([]int32, high-low+2)
	x.eachInteger(func(group int32, key int64) { s.groups[key-low] = group + 1 })
}

// eachInteger calls visit with each group's key, unless that is NULL.
func (x *Index) eachInteger(visit func(group int32, key int64)) {
	wide := x.shape.columns[0].form == bigInt
	for group := range x.count {
		if e := x.pages.entry(group); wide && *e.word(1) == 0 || !wide && *e.first != nullInt {
			visit(group, int64(*e.first))
		}
	}
}

func (x *Index) hasIntegerKey() bool {
	return len(x.shape.columns) == 1 && x.shape.columns[0].form <= bigInt
}

// takesShortcut reports whether a batch of keys is one for a shortcut.
func (x *Index) takesShortcut(keys []*types.Vector, n int) bool {
	const minRows = 64
	if n < minRows || !x.hasIntegerKey() || keys[0].MayHaveNulls() {
		return false
	}
	if x.shortcut == nil {
		x.shortcut = new(shortcut)
	}
	return true
}
