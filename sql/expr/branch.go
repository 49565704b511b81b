package expr

import (
	"slices"

	"github.com/weirdb/weir/sql/types"
)

// A branch is an operand that only some rows may evaluate, since for the others
// it could fail or have an effect. Those rows are copied into a smaller batch,
// unless the operand is harmless enough to compute for all of them.
type branch struct {
	evaluator Evaluator
	harmless  bool
	columns   []int
	subset    types.Batch
}

func newBranches(list []Expr, env *Env) []branch {
	branches := make([]branch, len(list))
	for i, e := range list {
		branches[i] = branch{evaluator: Compile(e, env), harmless: IsHarmless(e)}
		if !branches[i].harmless {
			branches[i].columns = ColumnsOf(e)
		}
	}
	return branches
}

// IsHarmless reports whether e is cheap, never fails and has no effect.
func IsHarmless(e Expr) bool {
	return !Contains(e, func(node Expr) bool {
		switch node := node.(type) {
		case *Column, *Const, *Param, *Logic, *Case, *Coalesce:
			return false
		case *Call:
			return !node.Func.harmless
		case *Cast:
			return !node.harmless()
		case *Quantified:
			return !node.Op.harmless
		}
		return true
	})
}

// AreHarmless reports whether each of some expressions is nil or IsHarmless.
func AreHarmless(list []Expr) bool {
	return !slices.ContainsFunc(list, func(e Expr) bool { return e != nil && !IsHarmless(e) })
}

// eval computes the branch for at least the given rows. If whole, the result has
// a value for every row of the batch, and otherwise one for each of rows.
func (b *branch) eval(batch *types.Batch, rows []int32) (result *types.Vector, whole bool, err error) {
	if b.harmless || len(rows) == batch.Len {
		result, err = b.evaluator.Eval(batch)
		return result, true, err
	}
	if b.subset.Columns == nil && len(b.columns) > 0 {
		b.subset.Columns = make([]*types.Vector, slices.Max(b.columns)+1)
		for _, i := range b.columns {
			b.subset.Columns[i] = types.NewVector(batch.Columns[i].Type)
		}
	}
	b.subset.Len = len(rows)
	for _, i := range b.columns {
		b.subset.Columns[i].Gather(batch.Columns[i], rows)
	}
	result, err = b.evaluator.Eval(&b.subset)
	return result, false, err
}

// evalInto sets the given rows of out to the branch's values.
func (b *branch) evalInto(out *types.Vector, batch *types.Batch, rows []int32) error {
	if len(rows) == 0 {
		return nil
	}
	from, whole, err := b.eval(batch, rows)
	if err != nil {
		return err
	}
	switch out.Type.Class() {
	case types.Ints:
		scatter(out.Ints, from.Ints, rows, whole)
	case types.Floats:
		scatter(out.Floats, from.Floats, rows, whole)
	case types.Strings:
		scatter(out.Strings, from.Strings, rows, whole)
	case types.Decimals:
		scatter(out.Decimals, from.Decimals, rows, whole)
	case types.Spans:
		scatter(out.Spans, from.Spans, rows, whole)
	}
	switch {
	case from.MayHaveNulls():
		out.SetNull(int(rows[0])) // Gives out a mask; the row is set again below.
		scatter(out.Nulls, from.Nulls, rows, whole)
	case out.MayHaveNulls():
		for _, row := range rows {
			out.Nulls[row] = false
		}
	}
	return nil
}

func scatter[T any](dst, src []T, rows []int32, whole bool) {
	if whole {
		for _, row := range rows {
			dst[row] = src[row]
		}
		return
	}
	for i, row := range rows {
		dst[row] = src[i]
	}
}

// allRows returns the positions from 0 up to n, reusing rows.
func allRows(rows []int32, n int) []int32 {
	rows = types.Resized(rows, n)
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}
