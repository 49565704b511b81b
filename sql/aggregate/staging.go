package aggregate

import (
	"bytes"
	"slices"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// A staging serves one input of a query that has DISTINCT or its own ORDER BY.
// What it holds does not merge.
type staging struct {
	// seen has the group and the arguments of each row so far.
	seen   *Index
	key    []*types.Vector
	number []int32

	// held are the rows that wait to be sorted, and groups their groups.
	held      *types.Batch
	groups    []int32
	heldBytes int
}

func (s *staging) size() int {
	if s.seen == nil {
		return s.heldBytes
	}
	return s.heldBytes + s.seen.Size()
}

func (t *Table) staging(in *input) *staging {
	if t.staged[in] == nil {
		if t.staged == nil {
			t.staged = map[*input]*staging{}
		}
		t.staged[in] = new(staging)
	}
	return t.staged[in]
}

// unseen returns the rows whose arguments are new to their group, reusing rows.
func (s *staging) unseen(rows, groups []int32, args []*types.Vector) []int32 {
	first := s.key == nil
	if first {
		s.key = []*types.Vector{types.NewVector(types.Int4.Type())}
	}
	s.key = append(s.key[:1], args...)
	if first {
		s.seen = NewIndex((&types.Batch{Columns: s.key}).Types())
	}
	s.key[0].Reset()
	for _, group := range groups {
		s.key[0].AppendInt(int64(group))
	}
	next := int32(s.seen.Len())
	s.number = s.seen.Insert(s.key, len(groups), s.number)
	rows = rows[:0]
	for row, number := range s.number {
		if number == next {
			rows, next = append(rows, int32(row)), next+1
		}
	}
	return rows
}

func (s *staging) hold(groups []int32, values []*types.Vector) {
	rows := types.Batch{Len: len(groups), Columns: values}
	if s.held == nil {
		s.held = types.NewBatch(rows.Types()...)
	}
	s.held.AppendRange(&rows, 0, rows.Len)
	s.groups, s.heldBytes = append(s.groups, groups...), s.heldBytes+rows.Len*len(values)*valueBytes+stringBytes(&rows)
}

// addOrdered gives the rows that were held back to their states, in order.
func (t *Table) addOrdered(env *expr.Env) error {
	for in, s := range t.staged {
		if s.held == nil {
			continue
		}
		held, groups := s.held, s.groups
		s.held, s.groups, s.heldBytes = nil, nil, 0
		order := sortRows(held.Columns[len(in.args):], in.order, held.Len)
		batch := types.NewBatch(held.Types()...)
		var c cells
		for rows := range slices.Chunk(order, types.BatchRows) {
			if err := env.Canceled(); err != nil {
				return err
			}
			batch.Gather(held, rows)
			c.groups = c.groups[:0]
			for _, row := range rows {
				c.groups = append(c.groups, groups[row])
			}
			t.writing(&c, c.groups)
			if err := in.add(&c, batch.Columns[:len(in.args)]); err != nil {
				return err
			}
		}
	}
	return nil
}

// sortRows returns the positions of n rows, stably sorted.
func sortRows(by []*types.Vector, orders []Order, n int) []int32 {
	var keys []byte
	ends := make([]int, n+1)
	for row := range n {
		for i, order := range orders {
			null := by[i].IsNull(row)
			keys = append(keys, byte(types.BoolInt(null != order.NullsFirst)))
			start := len(keys)
			keys = by[i].Key(keys, row)
			for at := start; order.Descending && at < len(keys); at++ {
				keys[at] = ^keys[at]
			}
		}
		ends[row+1] = len(keys)
	}
	rows := Span(nil, 0, n)
	slices.SortFunc(rows, func(a, b int32) int {
		if order := bytes.Compare(keys[ends[a]:ends[a+1]], keys[ends[b]:ends[b+1]]); order != 0 {
			return order
		}
		return int(a - b)
	})
	return rows
}
