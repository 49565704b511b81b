package expr

import (
	"strings"

	"github.com/weirdb/weir/sql/types"
)

// A Case gives the result of its first true condition.
type Case struct {
	// Args holds each condition followed by its result, and lastly the ELSE.
	Args []Expr
	T    types.Type
}

// Type implements Expr.
func (c *Case) Type() types.Type { return c.T }

// Children implements Expr.
func (c *Case) Children() []Expr { return c.Args }

// WithChildren implements Expr.
func (c *Case) WithChildren(args []Expr) Expr { return &Case{Args: args, T: c.T} }

// Same implements Expr.
func (c *Case) Same(other Expr) bool { return is[*Case](other) }

func (c *Case) String() string {
	var text strings.Builder
	last := len(c.Args) - 1
	for i := 0; i < last; i += 2 {
		text.WriteString(" WHEN " + c.Args[i].String() + " THEN " + c.Args[i+1].String())
	}
	return "CASE" + text.String() + " ELSE " + c.Args[last].String() + " END"
}

// Evaluator implements Expr.
func (c *Case) Evaluator(env *Env) Evaluator {
	return &caseEvaluator{args: newBranches(c.Args, env), out: types.Vector{Type: c.T}}
}

type caseEvaluator struct {
	args        []branch
	open, taken []int32
	out         types.Vector
}

func (c *caseEvaluator) Eval(batch *types.Batch) (*types.Vector, error) {
	c.out.Resize(batch.Len)
	c.open = allRows(c.open, batch.Len)
	last := len(c.args) - 1
	for i := 0; i < last && len(c.open) > 0; i += 2 {
		condition, whole, err := c.args[i].eval(batch, c.open)
		if err != nil {
			return nil, err
		}
		c.take(condition, whole)
		if err := c.args[i+1].evalInto(&c.out, batch, c.taken); err != nil {
			return nil, err
		}
	}
	return &c.out, c.args[last].evalInto(&c.out, batch, c.open)
}

// take moves the open rows for which condition is true to c.taken.
func (c *caseEvaluator) take(condition *types.Vector, whole bool) {
	open, taken := c.open, types.Resized(c.taken, len(c.open))
	n := 0
	for i, row := range open {
		at := i
		if whole {
			at = int(row)
		}
		taken[n], open[i-n] = row, row
		n += int(condition.Ints[at] & types.BoolInt(!condition.IsNull(at)))
	}
	c.open, c.taken = open[:len(open)-n], taken[:n]
}

// A Coalesce gives the first of its arguments that is not NULL.
type Coalesce struct {
	Args []Expr
	T    types.Type
}

// Type implements Expr.
func (c *Coalesce) Type() types.Type { return c.T }

// Children implements Expr.
func (c *Coalesce) Children() []Expr { return c.Args }

// WithChildren implements Expr.
func (c *Coalesce) WithChildren(args []Expr) Expr { return &Coalesce{Args: args, T: c.T} }

// Same implements Expr.
func (c *Coalesce) Same(other Expr) bool { return is[*Coalesce](other) }

func (c *Coalesce) String() string { return "COALESCE(" + join(c.Args, ", ") + ")" }

// Evaluator implements Expr.
func (c *Coalesce) Evaluator(env *Env) Evaluator {
	args, out := newBranches(c.Args, env), types.NewVector(c.T)
	var open []int32
	return EvaluatorFunc(func(batch *types.Batch) (*types.Vector, error) {
		first, err := args[0].evaluator.Eval(batch)
		if err != nil || !first.MayHaveNulls() {
			return first, err
		}
		out.Reset()
		out.AppendRange(first, 0, batch.Len)
		for i := 1; ; i++ {
			open = open[:0]
			for row, null := range out.Nulls {
				if null {
					open = append(open, int32(row))
				}
			}
			if len(open) == 0 {
				out.Nulls = out.Nulls[:0]
			}
			if len(open) == 0 || i == len(args) {
				return out, nil
			}
			if err := args[i].evalInto(out, batch, open); err != nil {
				return nil, err
			}
		}
	})
}
