package expr

import (
	"math"

	"github.com/weirdb/weir/sql/types"
)

// An Evaluator computes an expression for every row of a batch. It serves one
// goroutine. Its result must not be changed, and is valid until the next Eval or
// until the batch changes. Columns that the expression does not read may be nil.
type Evaluator interface {
	Eval(batch *types.Batch) (*types.Vector, error)
}

// An EvaluatorFunc is a function that serves as an Evaluator.
type EvaluatorFunc func(batch *types.Batch) (*types.Vector, error)

// Eval calls f.
func (f EvaluatorFunc) Eval(batch *types.Batch) (*types.Vector, error) { return f(batch) }

// OneRow is the input of an expression that reads no column. Nothing changes it.
var OneRow = &types.Batch{Len: 1}

// Compile returns an evaluator for e.
func Compile(e Expr, env *Env) Evaluator {
	if IsUniform(e) {
		return &broadcast{value: e.Evaluator(env), out: types.Vector{Type: e.Type()}}
	}
	return e.Evaluator(env)
}

// CompileAll returns an evaluator for each expression.
func CompileAll(list []Expr, env *Env) []Evaluator {
	evaluators := make([]Evaluator, len(list))
	for i, e := range list {
		evaluators[i] = Compile(e, env)
	}
	return evaluators
}

// EvalAll sets each of results to the result of the matching evaluator.
func EvalAll(evaluators []Evaluator, batch *types.Batch, results []*types.Vector) (err error) {
	for i, evaluator := range evaluators {
		if results[i], err = evaluator.Eval(batch); err != nil {
			return err
		}
	}
	return nil
}

// TrueRows returns the positions at which a boolean vector is true, reusing rows.
func TrueRows(v *types.Vector, rows []int32) []int32 {
	rows = types.Resized(rows, len(v.Ints))
	n := 0
	if v.MayHaveNulls() {
		for i, x := range v.Ints {
			rows[n] = int32(i)
			n += int(x & types.BoolInt(!v.Nulls[i]))
		}
		return rows[:n]
	}
	for i, x := range v.Ints {
		rows[n] = int32(i)
		n += int(x & 1)
	}
	return rows[:n]
}

// IsUniform reports whether e has one value for all the rows of a statement.
// Nodes of other packages are assumed not to.
func IsUniform(e Expr) bool {
	return !Contains(e, func(node Expr) bool {
		switch node := node.(type) {
		case *Call:
			return node.Func.Volatility == Volatile || node.ReturnsSet()
		case *Const, *Param, *Cast, *Logic, *Case, *Coalesce, *Quantified:
			return false
		}
		return true
	})
}

// A broadcast computes a uniform expression on one row, and repeats the value.
// It fills its vector again only when the value changes or the batch grows.
type broadcast struct {
	value  Evaluator
	out    types.Vector
	filled int
}

func (b *broadcast) Eval(batch *types.Batch) (*types.Vector, error) {
	if batch.Len == 0 {
		b.filled = 0
		b.out.Reset()
		return &b.out, nil
	}
	value, err := b.value.Eval(OneRow)
	if batch.Len == 1 || err != nil {
		return value, err
	}
	if batch.Len > b.filled || value.IsNull(0) || !identical(value, &b.out) {
		if value.Type != b.out.Type {
			b.out = types.Vector{Type: value.Type}
		}
		b.out.Fill(value, 0, batch.Len)
		b.filled = batch.Len
	} else {
		b.out.Resize(batch.Len)
	}
	return &b.out, nil
}

// identical reports whether the first values of a and b have the same spelling.
func identical(a, b *types.Vector) bool {
	switch {
	case a.IsNull(0) || b.IsNull(0):
		return a.IsNull(0) == b.IsNull(0)
	case a.Type.Class() != b.Type.Class():
		return false
	}
	switch a.Type.Class() {
	case types.Ints:
		return a.Ints[0] == b.Ints[0]
	case types.Floats:
		return math.Float64bits(a.Floats[0]) == math.Float64bits(b.Floats[0])
	case types.Decimals:
		x, y := a.Decimals[0], b.Decimals[0]
		return x == y || x.Scale() == y.Scale() && x.Cmp(y) == 0
	case types.Spans:
		return a.Spans[0] == b.Spans[0]
	default:
		return a.Strings[0] == b.Strings[0]
	}
}

// mergeNulls makes out NULL wherever from is.
func mergeNulls(out, from *types.Vector) {
	switch {
	case !from.MayHaveNulls():
	case !out.MayHaveNulls():
		out.Nulls = append(out.Nulls, from.Nulls...)
	default:
		nulls := out.Nulls[:len(from.Nulls)]
		for i, null := range from.Nulls {
			nulls[i] = nulls[i] || null
		}
	}
}
