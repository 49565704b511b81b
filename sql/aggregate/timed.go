package aggregate

import (
	"math"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// Always and Never are the times before and after all others.
const (
	Always = math.MinInt64
	Never  = math.MaxInt64
)

// timing is what a layout has whose groups change as time passes.
//
// Each group has a clock: the latest time that anything merged into it was
// stamped with. A group is always as it should be at its own clock, so time
// passes by merging in an empty group with a later stamp, and no clock is read here.
type timing struct {
	// clock is the word that holds the group's clock. Zero is Always.
	clock int
	// slicing is nil if every row counts for ever.
	slicing *slicing
}

// NewTimedLayout is NewLayout for groups that have a clock. With sliced, a row counts
// only from the time in the last column but one of its batch until the time in the last.
func (use Use) NewTimedLayout(keys []expr.Expr, calls []*Call, sliced bool) *Layout {
	if !sliced {
		l := use.NewLayout(keys, calls)
		l.timing = &timing{clock: l.addWord()}
		return l
	}
	l := use.newLayout(keys, calls, sliceHeader)
	s := newSlicing(l, use)
	l.timing = &timing{clock: l.addWord(), slicing: s}
	return l
}

func (l *Layout) addWord() int {
	l.words++
	return l.words - 1
}

// IsTimed reports whether the groups have a clock.
func (l *Layout) IsTimed() bool { return l.timing != nil }

func (l *Layout) slicing() *slicing {
	if l.timing == nil {
		return nil
	}
	return l.timing.slicing
}

var clockFunction = &function{build: func(r *request) finisher {
	return func(c *cells, out *types.Vector, _ *expr.Env) error {
		for i, e := range c.entries {
			out.Ints[i] = r.layout.timing.clockOf(e)
		}
		return nil
	}
}}

// ClockCall returns the call whose result is a group's clock. Only a timed layout may have it.
func ClockCall() *Call {
	return &Call{Name: "now", Type: types.Timestamptz.Type(), function: clockFunction}
}

// IsClock reports whether c came from ClockCall.
func (c *Call) IsClock() bool { return c.function == clockFunction }

func (m *timing) clockOf(e entry) int64 { return int64(*e.word(m.clock) ^ signBit) }

// Clock returns the latest time that any of the table's groups has been stamped with.
func (t *Table) Clock() int64 { return int64(t.clock ^ signBit) }

// Stamp sets the clocks of some groups of a delta, unless they are later.
func (t *Table) Stamp(groups []int32, now int64) {
	if t.layout.timing == nil {
		return
	}
	p := getProbe()
	defer p.release()
	t.writing(&p.target, groups)
	t.stamp(&p.target, now)
}

func (t *Table) stamp(c *cells, now int64) {
	word, stamp := t.layout.timing.clock, uint64(now)^signBit
	for _, e := range c.entries {
		*e.word(word) = max(*e.word(word), stamp)
	}
	t.clock = max(t.clock, stamp)
}

func (t *Table) mergeClocks(c, from *cells) {
	word := t.layout.timing.clock
	for i, e := range c.entries {
		*e.word(word) = max(*e.word(word), *from.entries[i].word(word))
		t.clock = max(t.clock, *e.word(word))
	}
}

// Clocks returns the clock of each group, reusing dst.
func (t *Table) Clocks(dst []int64, groups []int32) []int64 {
	dst = types.Resized(dst, len(groups))
	for i, group := range groups {
		dst[i] = t.layout.timing.clockOf(t.pages.entry(group))
	}
	return dst
}

// Due returns for each group the next time at which a slice enters or leaves it, or Never. It reuses dst.
func (t *Table) Due(dst []int64, groups []int32) []int64 {
	dst = types.Resized(dst, len(groups))
	s := t.layout.slicing()
	for i, group := range groups {
		if dst[i] = Never; s == nil {
			continue
		}
		if list, ok := t.objects.slot(group, s.list.object).value.(*sliceList); ok {
			dst[i] = list.due()
		}
	}
	return dst
}
