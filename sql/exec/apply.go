package exec

import (
	"slices"

	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// A rowCursor walks the rows of an operator one at a time, for operators that
// make any number of rows from each.
type rowCursor struct {
	input operator
	batch *types.Batch
	row   int
	// picks repeats each row of batch as often as rows were made from it.
	picks []int32
}

func (r *rowCursor) open() error {
	r.batch = nil
	return r.input.open()
}

// start begins an output batch. It reports whether it had to read a new input
// batch, which is nil at the end.
func (r *rowCursor) start() (fresh bool, err error) {
	r.picks = r.picks[:0]
	if r.batch != nil && r.row < r.batch.Len {
		return false, nil
	}
	r.row = 0
	r.batch, err = r.input.next()
	return true, err
}

// more reports whether the output batch can take more rows.
func (r *rowCursor) more() bool { return r.row < r.batch.Len && len(r.picks) < types.BatchRows }

func (r *rowCursor) repeat(n int) {
	for range n {
		r.picks = append(r.picks, int32(r.row))
	}
}

// A widener yields some columns of repeated input rows, beside added columns.
type widener struct {
	kept, output *picker
	wider        types.Batch
}

func newWidener(input, added, output []plan.Var) widener {
	kept := slices.DeleteFunc(slices.Clone(input), func(v plan.Var) bool { return plan.Position(output, v.ID) < 0 })
	return widener{kept: newPicker(input, kept), output: newPicker(slices.Concat(kept, added), output)}
}

func (w *widener) widen(rows *rowCursor, added *types.Batch) *types.Batch {
	return w.output.all(beside(&w.wider, w.kept.gather(rows.batch, rows.picks), added))
}

// An apply runs its right side for each row of its left.
type apply struct {
	left     rowCursor
	right    operator
	keepLeft bool
	frame    *frame
	outer    *picker
	// running says that right is open for the present row, and matched that it
	// has yielded something.
	running, matched bool
	added            *types.Batch
	widener          widener
}

func (c *compiler) apply(node *plan.Apply) operator {
	left, right := node.Left.Output(), node.Right.Output()
	a := &apply{
		left: rowCursor{input: c.operator(node.Left)}, keepLeft: node.KeepLeft, outer: newPicker(left, node.Outer),
		added: newBatch(right), widener: newWidener(left, right, node.Columns),
	}
	a.frame = c.within(node.Outer, func(*frame) { a.right = c.operator(node.Right) })
	return a
}

func (a *apply) open() error {
	a.running = false
	return a.left.open()
}

func (a *apply) close() {
	a.right.close()
	a.left.input.close()
}

func (a *apply) next() (*types.Batch, error) {
	for {
		if _, err := a.left.start(); a.left.batch == nil || err != nil {
			return nil, err
		}
		for a.added.Reset(); a.left.more(); {
			if err := a.step(); err != nil {
				return nil, err
			}
		}
		if a.added.Len > 0 {
			return a.widener.widen(&a.left, a.added), nil
		}
	}
}

// step takes one batch from the right side, or moves on to the next left row.
func (a *apply) step() error {
	if !a.running {
		a.running, a.matched = true, false
		a.frame.set(a.outer.all(a.left.batch).Columns, a.left.row)
		if err := a.right.open(); err != nil {
			return err
		}
	}
	batch, err := a.right.next()
	switch {
	case err != nil:
		return err
	case batch != nil:
		a.matched = true
		a.added.AppendRange(batch, 0, batch.Len)
		a.left.repeat(batch.Len)
		return nil
	case a.keepLeft && !a.matched:
		a.added.Len++
		for _, column := range a.added.Columns {
			column.AppendNull()
		}
		a.left.repeat(1)
	}
	a.right.close()
	a.running = false
	a.left.row++
	return nil
}
