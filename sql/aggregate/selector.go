package aggregate

import (
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// A selector applies a FILTER ahead of the expressions that it
// guards, which must not see, and perhaps fail on, the other rows.
type selector struct {
	condition expr.Evaluator
	columns   []int
	rows      []int32
	passed    types.Batch
}

// newSelector returns a selector that keeps the columns that guarded reads. The condition may be nil.
func newSelector(condition expr.Expr, guarded []expr.Expr, env *expr.Env) *selector {
	if condition == nil {
		return &selector{}
	}
	return &selector{condition: expr.Compile(condition, env), columns: expr.ColumnsOf(guarded...)}
}

// apply returns the rows that pass and, if some do not, their positions in batch.
func (s *selector) apply(batch *types.Batch) (*types.Batch, []int32, error) {
	if s.condition == nil {
		return batch, nil, nil
	}
	truth, err := s.condition.Eval(batch)
	if err != nil {
		return nil, nil, err
	}
	if s.rows = expr.TrueRows(truth, s.rows); len(s.rows) == batch.Len {
		return batch, nil, nil
	}
	if s.passed.Columns == nil {
		s.passed.Columns = make([]*types.Vector, len(batch.Columns))
		for _, i := range s.columns {
			s.passed.Columns[i] = types.NewVector(batch.Columns[i].Type)
		}
	}
	s.passed.Len = len(s.rows)
	for _, i := range s.columns {
		s.passed.Columns[i].Gather(batch.Columns[i], s.rows)
	}
	return &s.passed, s.rows, nil
}
