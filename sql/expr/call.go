package expr

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// A Call applies a function or an operator to arguments of the types it takes.
type Call struct {
	Func *Function
	Args []Expr
	T    types.Type
}

// Type implements Expr.
func (c *Call) Type() types.Type { return c.T }

// Children implements Expr.
func (c *Call) Children() []Expr { return c.Args }

// WithChildren implements Expr.
func (c *Call) WithChildren(args []Expr) Expr { return &Call{Func: c.Func, Args: args, T: c.T} }

// Same implements Expr. A name and the types of the arguments decide the function.
func (c *Call) Same(other Expr) bool {
	o, ok := other.(*Call)
	return ok && o.Func.Name == c.Func.Name && o.T == c.T && o.Func.variant == c.Func.variant
}

// Volatility is that of the function.
func (c *Call) Volatility() Volatility {
	volatility := c.Func.Volatility
	for i := 0; c.Func.prints && i < len(c.Args); i++ {
		volatility = max(volatility, outputVolatility(c.Args[i].Type()))
	}
	return volatility
}

func (c *Call) String() string {
	name := c.Func.Name
	switch {
	case c.Func.show != nil:
		return c.Func.show(c.Args)
	case !c.Func.IsOperator():
		return name + "(" + join(c.Args, ", ") + ")"
	case len(c.Args) == 1:
		return "(" + name + " " + c.Args[0].String() + ")"
	}
	return "(" + join(c.Args, " "+name+" ") + ")"
}

// Evaluator implements Expr.
func (c *Call) Evaluator(env *Env) Evaluator {
	if c.ReturnsSet() {
		return EvaluatorFunc(func(*types.Batch) (*types.Vector, error) {
			return nil, sql.Errorf(sql.FeatureNotSupported, "set-valued function called in context that cannot accept a set")
		})
	}
	return &callEvaluator{
		args:   CompileAll(c.Args, env),
		values: make([]*types.Vector, len(c.Args)),
		kernel: c.Func.Impl(c, env),
		strict: !c.Func.TakesNulls,
		out:    types.Vector{Type: c.T},
	}
}

type callEvaluator struct {
	args   []Evaluator
	values []*types.Vector
	kernel Kernel
	strict bool
	out    types.Vector
}

func (c *callEvaluator) Eval(batch *types.Batch) (*types.Vector, error) {
	if err := EvalAll(c.args, batch, c.values); err != nil {
		return nil, err
	}
	if c.strict {
		return &c.out, c.kernel.apply(c.values, &c.out, batch.Len)
	}
	c.out.Resize(batch.Len)
	return &c.out, c.kernel(c.values, &c.out)
}

// apply runs the kernel of a function that gives NULL for any NULL argument.
func (k Kernel) apply(args []*types.Vector, out *types.Vector, n int) error {
	out.Resize(n)
	for _, arg := range args {
		mergeNulls(out, arg)
	}
	return k(args, out)
}
