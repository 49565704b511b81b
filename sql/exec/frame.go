package exec

import (
	"fmt"
	"slices"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// A frame holds the outer row for which a subquery is being run.
type frame struct {
	vars   []plan.Var
	values []*types.Vector
	row    int
	// depth is 0 for the root, and one more for each level of nesting.
	depth int
	// version grows whenever the row changes.
	version uint64
}

// set makes the frame stand for one row of values, which has a vector for each var.
func (f *frame) set(values []*types.Vector, row int) {
	f.values, f.row = values, row
	f.version++
}

// within compiles operators that can read vars from the frame that it returns.
func (c *compiler) within(vars []plan.Var, compile func(*frame)) *frame {
	f := &frame{vars: vars, depth: len(c.frames) + 1}
	c.frames = append(c.frames, f)
	compile(f)
	c.frames = c.frames[:len(c.frames)-1]
	return f
}

// A memo tells whether a result computed earlier still holds, which it does as
// long as no frame that it read has changed. So the part of a subquery that is
// not correlated runs once for each execution.
type memo struct {
	frames []*frame
	stamp  uint64
}

// memoize returns the memo for the operators that compile makes.
func (c *compiler) memoize(compile func()) memo {
	first := len(c.used)
	compile()
	m := memo{frames: []*frame{&c.run.root}}
	for _, f := range c.used[first:] {
		if f.depth <= len(c.frames) && !slices.Contains(m.frames, f) {
			m.frames = append(m.frames, f)
		}
	}
	c.used = append(c.used[:first], m.frames[1:]...)
	return m
}

func (m *memo) now() (stamp uint64) {
	for _, f := range m.frames {
		stamp += f.version
	}
	return stamp
}

func (m *memo) valid() bool { return m.stamp == m.now() }
func (m *memo) keep()       { m.stamp = m.now() }
func (m *memo) forget()     { m.stamp = 0 }

// depth is greater for a result that goes stale more often.
func (m *memo) depth() (depth int) {
	for _, f := range m.frames {
		depth = max(depth, f.depth)
	}
	return depth
}

// An outerColumn is an expression that reads a column of a frame.
type outerColumn struct {
	*expr.Column
	frame *frame
	at    int
}

func (c *compiler) outerColumn(column *expr.Column) expr.Expr {
	for _, f := range slices.Backward(c.frames) {
		if at := plan.Position(f.vars, column.Index); at >= 0 {
			c.used = append(c.used, f)
			return &outerColumn{Column: column, frame: f, at: at}
		}
	}
	panic(fmt.Sprintf("exec: nothing yields column %s", column))
}

func (o *outerColumn) WithChildren([]expr.Expr) expr.Expr { return o }
func (o *outerColumn) Volatility() expr.Volatility        { return expr.Stable }

func (o *outerColumn) Same(other expr.Expr) bool {
	same, ok := other.(*outerColumn)
	return ok && same.frame == o.frame && same.at == o.at
}

func (o *outerColumn) Evaluator(*expr.Env) expr.Evaluator {
	out := types.NewVector(o.T)
	return expr.EvaluatorFunc(func(batch *types.Batch) (*types.Vector, error) {
		out.Fill(o.frame.values[o.at], o.frame.row, batch.Len)
		return out, nil
	})
}
