package aggregate

import (
	"math"
	"sync/atomic"

	"github.com/weirdb/weir/sql/types"
)

const (
	// shortcutRows is how many rows an index takes before a shortcut can pay, beyond those that made its groups.
	shortcutRows = 16 << 10
	// shortcutSpread is how many times wider than their number a range of keys may be.
	shortcutSpread = 4
	// An array is good enough while at most one row in shortcutMisses is beyond it.
	shortcutMisses = 256
)

// A shortcut finds the groups of an integer key whose values lie close together,
// as ids do, by their place in an array. That spares the hash, the probe and the
// comparison. It knows some of its index's keys, and only insertions use it.
type shortcut struct {
	places
	// rows counts what has been looked up, and outside the keys that were beyond the array.
	rows, outside int
	// due is the count of rows at which a new array is next considered.
	due int
}

// places has, for each value from base on, its group plus one, or 0. The last is always 0.
// They are only ever filled, so those of a shared table can be read without its lock.
type places struct {
	groups []int32
	base   int64
}

func (x *Index) suitsShortcut(keys []*types.Vector, n int) bool {
	const minRows = 64
	return n >= minRows && len(keys) == 1 && x.shape.columns[0].form <= bigInt && !keys[0].MayHaveNulls()
}

// shortcutFor returns the places in which to look for a batch of keys, if there are any.
func (x *Index) shortcutFor(keys []*types.Vector, n int) places {
	if !x.suitsShortcut(keys, n) {
		return places{}
	}
	if x.shortcut == nil {
		x.shortcut = new(shortcut)
	}
	s := x.shortcut
	if s.rows += n; s.rows >= max(s.due, shortcutRows+x.Len()+x.Len()/4) {
		// The rows double from one time to the next, so this costs each of them little.
		if s.due = 2 * s.rows; s.groups == nil || s.outside > s.rows/shortcutMisses {
			s.places, s.outside = x.makePlaces(), 0
		}
	}
	return s.places
}

// find sets the group of each value, or -1, and reports whether it knows them all.
func (p places) find(values []int64, groups []int32) bool {
	known, base, last := p.groups, p.base, uint64(len(p.groups)-1)
	values = values[:len(groups)]
	var signs int32
	for i, value := range values {
		group := atomic.LoadInt32(&known[min(uint64(value-base), last)]) - 1
		groups[i], signs = group, signs|group
	}
	return signs >= 0
}

// learn notes the groups of keys that a batch of so many rows did not find.
func (s *shortcut) learn(keys *types.Vector, groups []int32, rows int) {
	if s == nil || s.groups == nil || keys.MayHaveNulls() {
		return
	}
	outside := 0
	for i, group := range groups {
		if at := uint64(keys.Ints[i] - s.base); at < uint64(len(s.groups)-1) {
			atomic.StoreInt32(&s.groups[at], group+1)
		} else {
			outside++
		}
	}
	// Keys that keep rising, for one, have left the array behind.
	if s.outside += outside; outside > rows/2 {
		s.groups = nil
	}
}

// makePlaces returns the places of the present keys, unless they are too far apart.
func (x *Index) makePlaces() (p places) {
	low, high := int64(math.MaxInt64), int64(math.MinInt64)
	x.eachInteger(func(_ int32, key int64) { low, high = min(low, key), max(high, key) })
	if low <= high && uint64(high-low) <= uint64(shortcutSpread*x.Len()+types.BatchRows) {
		p = places{allocate[int32](int(high - low + 2)), low}
		x.eachInteger(func(group int32, key int64) { p.groups[key-low] = group + 1 })
	}
	return p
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
