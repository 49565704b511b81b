package views

import (
	"bytes"
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/spill"
	"github.com/weirdb/weir/sql/types"
)

// An op is what has happened to a row.
type op uint8

const (
	rowAdded op = iota
	rowUpdated
	rowRemoved
)

// A diff nets the rows that leave and enter a relation, by their identity.
type diff struct {
	identities *aggregate.Index
	rows       *types.Batch
	// names has the identity of each of rows, and tallies one entry for each identity.
	names   *types.Vector
	tallies []tally
	groups  []int32
	bytes   int
	memory  spill.Account
}

// A tally is what has happened under one identity. before and after are places in diff.rows.
type tally struct {
	left, entered int
	// before is -1 if a row entered before any left.
	before, after int32
}

func newDiff(columns []types.Type) *diff {
	name := types.Bytea.Type()
	return &diff{identities: aggregate.NewIndex([]types.Type{name}), rows: types.NewBatch(columns...), names: types.NewVector(name)}
}

// appendNames appends, for each of n rows, the bytes that stand for its identity.
func appendNames(names *types.Vector, identity []*types.Vector, n int) {
	var name []byte
	for row := range n {
		// The buffer is only appended to, so names may borrow it.
		start := len(name)
		for _, column := range identity {
			name = column.Key(name, row)
		}
		names.AppendString(types.Borrow(name[start:]))
	}
}

func (d *diff) note(rows *types.Batch, identity []*types.Vector, leaves bool) {
	const rowOverhead = 80
	first := d.rows.Len
	d.bytes += rows.Footprint(0, rows.Len) + rowOverhead*rows.Len
	d.rows.AppendRange(rows, 0, rows.Len)
	appendNames(d.names, identity, rows.Len)
	names := &types.Vector{Type: d.names.Type, Strings: d.names.Strings[first:]}
	d.groups = d.identities.Insert([]*types.Vector{names}, rows.Len, d.groups)
	d.tallies = append(d.tallies, slices.Repeat([]tally{{before: -1}}, d.identities.Len()-len(d.tallies))...)
	for i, group := range d.groups {
		t, row := &d.tallies[group], int32(first+i)
		if !leaves {
			t.entered, t.after = t.entered+1, row
			continue
		}
		if t.left++; t.left+t.entered == 1 || t.before < 0 && t.left > t.entered {
			t.before = row
		}
	}
}

func (d *diff) checkSize() error {
	return d.memory.Need(d.bytes+d.identities.Size(), "The rows that one commit changes under CHANGES OF or an alert")
}

// each visits the net changes in batches: what has happened, and to which of d.rows.
func (d *diff) each(visit func(ops []op, rows []int32) error) error {
	var ops []op
	var rows []int32
	var buffers [2][]byte
	for _, t := range d.tallies {
		what, row, times := rowAdded, t.after, t.entered-t.left
		if times < 0 {
			what, row, times = rowRemoved, t.before, -times
		} else if times == 0 && t.before >= 0 && d.differ(t.before, t.after, &buffers) {
			what, times = rowUpdated, 1
		}
		for range times {
			if ops, rows = append(ops, what), append(rows, row); len(rows) < types.BatchRows {
				continue
			}
			if err := visit(ops, rows); err != nil {
				return err
			}
			ops, rows = ops[:0], rows[:0]
		}
	}
	if len(rows) == 0 {
		return nil
	}
	return visit(ops, rows)
}

func (d *diff) differ(a, b int32, buffers *[2][]byte) bool {
	return slices.ContainsFunc(d.rows.Columns, func(column *types.Vector) bool {
		buffers[0], buffers[1] = column.Encode(buffers[0][:0], int(a)), column.Encode(buffers[1][:0], int(b))
		return !bytes.Equal(buffers[0], buffers[1])
	})
}
