package exec

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// radixRows is the number of rows from which a radix sort beats comparisons.
const radixRows = 256

// Decimals within these bounds on coefficient and scale differ as floats too.
const (
	exactFloats   = 1e15
	maxExactScale = 300
)

type sortKey struct {
	column                 int
	descending, nullsFirst bool
}

// An ordering compares rows by several columns.
type ordering []sortKey

func newOrdering(keys []plan.SortKey, layout []plan.Var) ordering {
	order := make(ordering, len(keys))
	for i, key := range keys {
		order[i] = sortKey{plan.Position(layout, key.Var.ID), key.Descending, key.NullsFirst}
	}
	return order
}

func (o ordering) compare(a *types.Batch, i int, b *types.Batch, j int) int {
	for _, key := range o {
		if result := key.compare(a.Columns[key.column], i, b.Columns[key.column], j); result != 0 {
			return result
		}
	}
	return 0
}

func (k sortKey) compare(a *types.Vector, i int, b *types.Vector, j int) int {
	if aNull, bNull := a.IsNull(i), b.IsNull(j); aNull || bNull {
		return negateIf(k.nullsFirst, int(types.BoolInt(aNull)-types.BoolInt(bNull)))
	}
	return negateIf(k.descending, types.Compare(a, i, b, j))
}

func negateIf(condition bool, x int) int {
	if condition {
		return -x
	}
	return x
}

// A rowSorter finds the order of a batch's rows. It sorts by one column at a
// time, on 64-bit prefixes of the values, and compares only where those tie.
type rowSorter struct {
	entries, spare []sortEntry
	rows           []int32
	key            []byte
}

type sortEntry struct {
	prefix uint64
	row    int32
}

// sort returns the positions of the rows in order; equal rows keep theirs.
func (s *rowSorter) sort(batch *types.Batch, order ordering) []int32 {
	s.entries, s.spare = types.Resized(s.entries, batch.Len), types.Resized(s.spare, batch.Len)
	for i := range s.entries {
		s.entries[i].row = int32(i)
	}
	s.sortEntries(s.entries, batch, order)
	s.rows = types.Resized(s.rows, batch.Len)
	for i, entry := range s.entries {
		s.rows[i] = entry.row
	}
	return s.rows
}

func (s *rowSorter) sortEntries(entries []sortEntry, batch *types.Batch, order ordering) {
	if len(entries) < 2 || len(order) == 0 {
		return
	}
	key := order[0]
	column := batch.Columns[key.column]
	if column.MayHaveNulls() {
		var nulls []sortEntry
		entries, nulls = s.splitNulls(entries, column, key.nullsFirst)
		s.sortEntries(nulls, batch, order[1:])
	}
	whole := s.setPrefixes(entries, column, key.descending)
	s.sortByPrefix(entries)
	for len(entries) > 1 && (!whole || len(order) > 1) {
		n := 1
		for n < len(entries) && entries[n].prefix == entries[0].prefix {
			n++
		}
		if whole {
			s.sortEntries(entries[:n], batch, order[1:])
		} else if n > 1 {
			slices.SortFunc(entries[:n], func(a, b sortEntry) int {
				return cmp.Or(order.compare(batch, int(a.row), batch, int(b.row)), int(a.row-b.row))
			})
		}
		entries = entries[n:]
	}
}

// splitNulls moves the entries of NULLs to one end.
func (s *rowSorter) splitNulls(entries []sortEntry, column *types.Vector, nullsFirst bool) (values, nulls []sortEntry) {
	front, back := entries[:0], s.spare[:0]
	for _, entry := range entries {
		if column.Nulls[entry.row] == nullsFirst {
			front = append(front, entry)
		} else {
			back = append(back, entry)
		}
	}
	back = append(entries[len(front):len(front)], back...)
	if nullsFirst {
		return back, front
	}
	return front, back
}

// setPrefixes reports whether each prefix is the whole of its value.
func (s *rowSorter) setPrefixes(entries []sortEntry, column *types.Vector, descending bool) (whole bool) {
	const signBit = 1 << 63
	flip, class := -uint64(types.BoolInt(descending)), column.Type.Class()
	whole = true
	for i := range entries {
		var prefix uint64
		switch row := entries[i].row; class {
		case types.Ints:
			prefix = uint64(column.Ints[row]) ^ signBit
		case types.Floats:
			prefix = floatPrefix(column.Floats[row])
		case types.Decimals:
			coefficient, small := column.Decimals[row].Small()
			whole = whole && small && -exactFloats < coefficient && coefficient < exactFloats && column.Decimals[row].Scale() < maxExactScale
			prefix = floatPrefix(column.Decimals[row].Float64())
		default:
			var first [8]byte
			s.key = column.Key(s.key[:0], int(row))
			whole = copy(first[:], s.key) == len(s.key) && whole
			prefix = binary.BigEndian.Uint64(first[:])
		}
		entries[i].prefix = prefix ^ flip
	}
	return whole
}

// floatPrefix orders floats as SQL does: the zeros are equal, and NaN is last.
func floatPrefix(x float64) uint64 {
	switch {
	case math.IsNaN(x):
		return math.MaxUint64
	case x < 0:
		return ^math.Float64bits(x)
	}
	return math.Float64bits(x) | 1<<63
}

// sortByPrefix expects the entries in order of row, and keeps that among ties.
func (s *rowSorter) sortByPrefix(entries []sortEntry) {
	if len(entries) < radixRows {
		slices.SortFunc(entries, func(a, b sortEntry) int { return cmp.Or(cmp.Compare(a.prefix, b.prefix), int(a.row-b.row)) })
		return
	}
	var varying uint64
	sorted := true
	for i, entry := range entries[1:] {
		varying |= entry.prefix ^ entries[0].prefix
		sorted = sorted && entries[i].prefix <= entry.prefix
	}
	from, to := entries, s.spare[:len(entries)]
	for shift := 0; shift < 64 && !sorted; shift += 8 {
		if byte(varying>>shift) != 0 {
			distribute(to, from, shift)
			from, to = to, from
		}
	}
	copy(entries, from)
}

// distribute is one pass of a radix sort, on the byte at shift.
func distribute(to, from []sortEntry, shift int) {
	var starts [256]int
	for _, entry := range from {
		starts[byte(entry.prefix>>shift)]++
	}
	total := 0
	for i, count := range starts {
		starts[i], total = total, total+count
	}
	for _, entry := range from {
		at := &starts[byte(entry.prefix>>shift)]
		to[*at] = entry
		*at++
	}
}
