package aggregate

import (
	"math/big"
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// edited is set in a count that UPDATE has changed, so that a count of zero
// neither ends its group nor empties the other aggregates of its input.
const edited = 1 << 62

// countIn returns the number that a counter's word holds. Only a delta's can be negative.
func countIn(word uint64) int64 {
	if word>>62 == 1 {
		word -= edited
	}
	return int64(word)
}

// CanSet reports whether UPDATE may set a call's result, which is then all that there is to its state.
func (c *Call) CanSet() bool {
	return !c.Distinct && len(c.Order) == 0 && slices.Contains([]string{"count", "countif", "sum", "sumif", "min", "max"}, c.Name)
}

// Set makes a column, whose call CanSet, read as value row of values in one
// group. An average of the same input follows its sum and count.
func (t *Table) Set(group int32, column int, values *types.Vector, row int) error {
	if values.IsNull(row) {
		return sql.Errorf(sql.NullValueNotAllowed, "an aggregate cannot be set to null").WithHint("Use DELETE to reset the whole group.")
	}
	var c cells
	t.writing(&c, []int32{group})
	e, states := c.entries[0], t.layout.columns[column].states
	value := types.NewVector(values.Type)
	value.AppendFrom(values, row)
	if count := states[len(states)-1]; count.kind == "count" {
		if *e.word(count.at.word) == 0 && count.siblings(t.layout) > len(states) {
			return sql.Errorf(sql.ObjectNotInPrerequisiteState, "this group has no values yet, and other aggregates of them would be left undefined")
		}
		*e.word(count.at.word) |= edited
	}
	s := states[0]
	clear(e.words(s.at.word + s.words)[s.at.word:])
	if _, keepsObject := s.accumulator.(objectDecoder); keepsObject {
		c.put(0, s.at, nil)
	}
	switch a := s.accumulator.(type) {
	case counter:
		if value.Ints[0] < 0 || value.Ints[0] >= edited/2 {
			return sql.Errorf(sql.NumericValueOutOfRange, "a count cannot be %d", value.Ints[0])
		}
		*e.word(a.word) = uint64(value.Ints[0]) | edited
		return nil
	case intSum:
		if len(value.Decimals) > 0 {
			return a.setDecimal(e, value.Decimals[0])
		}
	}
	return s.add(&c, []*types.Vector{value})
}

// siblings returns how many states are fed the same rows as s, which is one of them.
func (s state) siblings(l *Layout) int {
	for _, in := range l.inputs {
		if slices.ContainsFunc(in.states, func(other state) bool { return other.at == s.at && other.kind == s.kind }) {
			return len(in.states)
		}
	}
	return 1
}

func (a intSum) setDecimal(e entry, value types.Decimal) error {
	if !value.IsFinite() || value.Trim().Scale() > 0 || value.Digits() > 36 {
		return sql.Errorf(sql.NumericValueOutOfRange, "a sum of integers cannot be %s", value)
	}
	high, low := new(big.Int).DivMod(value.Trim().Coefficient(), new(big.Int).Lsh(big.NewInt(1), 64), new(big.Int))
	e.addInt128(a.word, int128{low.Uint64(), uint64(high.Int64())})
	return nil
}

// Adopt adds groups of src, whose layout has the same keys. Each call of t takes
// the state of the call of src that origins names, or with -1 stays empty.
func (t *Table) Adopt(src *Table, from []int32, origins []int) {
	groups := t.Match(src, from, nil, true)
	if t.layout.slicing() != nil {
		t.adoptSlices(groups, src, from, origins)
		return
	}
	var c, old cells
	t.writing(&c, groups)
	src.reading(&old, from)
	t.layout.adoptStates(&c, src.layout, &old, origins)
}

func (l *Layout) adoptStates(c *cells, earlier *Layout, old *cells, origins []int) {
	for i, e := range c.entries {
		*e.word(l.rows.word) = *old.entries[i].word(earlier.rows.word)
	}
	keys := l.KeyColumns()
	for column, out := range l.columns {
		origin := column
		if column >= keys {
			if origin = keys + origins[column-keys]; origin < keys {
				continue
			}
		}
		for k, s := range out.states {
			s.copyFrom(c, old, earlier.columns[origin].states[k].at)
		}
	}
}

func (s state) copyFrom(c, old *cells, from place) {
	_, keepsObject := s.accumulator.(objectDecoder)
	for i, e := range c.entries {
		copy(e.words(s.at.word + s.words)[s.at.word:], old.entries[i].words(from.word + s.words)[from.word:])
		if keepsObject {
			value := old.objects.slot(old.groups[i], from.object).value
			c.put(i, s.at, value)
			c.objects.slot(c.groups[i], s.at.object).borrowed = value != nil
		}
	}
}
