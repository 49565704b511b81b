package aggregate

import (
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// A Selector applies a WHERE or a FILTER ahead of the expressions that it
// guards, which must not see, and perhaps fail on, the other rows.
type Selector struct {
	condition expr.Evaluator
	columns   []int
	rows      []int32
	passed    types.Batch
}

// NewSelector returns a selector that keeps the columns that guarded reads. The condition may be nil.
func NewSelector(condition expr.Expr, guarded []expr.Expr, env *expr.Env) *Selector {
	if condition == nil {
		return &Selector{}
	}
	return &Selector{condition: expr.Compile(condition, env), columns: expr.ColumnsOf(guarded...)}
}

// Select returns the rows that pass and, if some do not, their positions in batch.
func (s *Selector) Select(batch *types.Batch) (*types.Batch, []int32, error) {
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

// Exprs returns every expression that a Folder of this layout evaluates.
func (l *Layout) Exprs() []expr.Expr {
	list := append([]expr.Expr(nil), l.keys...)
	for _, in := range l.inputs {
		list = append(list, in.args...)
		if in.filter != nil {
			list = append(list, in.filter)
		}
		for _, order := range in.order {
			list = append(list, order.Expr)
		}
	}
	return list
}
