package expr

import (
	"slices"

	"github.com/weirdb/weir/sql/types"
)

// A Generator starts a set-returning function on one row of arguments.
type Generator func(r *Row) (Filler, error)

// A Filler appends the function's next rows, about types.BatchRows at most, to
// the empty columns of out. It appends nothing once it has no more.
type Filler func(out []*types.Vector) error

// ReturnsSet reports whether c must be run by CompileSet rather than by Compile.
func (c *Call) ReturnsSet() bool { return c.Func.Set }

// IsSet reports whether e is a call of a set-returning function.
func IsSet(e Expr) bool {
	call, ok := e.(*Call)
	return ok && call.ReturnsSet()
}

// Columns returns the columns that c has in FROM. A lone column has an empty
// name if it is to be named after the function or its alias.
func (c *Call) Columns() []types.Column {
	if c.Func.Columns == nil {
		return []types.Column{{Name: c.Func.Result.Name, Type: c.T}}
	}
	columns := make([]types.Column, len(c.Func.Columns))
	params, _ := arrange(&c.Func.Signature, len(c.Args), nil)
	bound, _ := bindPatterns(params.slots, TypesOf(c.Args))
	for i, slot := range c.Func.Columns {
		columns[i].Name = slot.Name
		columns[i].Type, _ = bound.typeOf(slot) // Resolving the call has bound its patterns.
	}
	return columns
}

// A SetEvaluator runs a set-returning function: Load a batch, then for each of its
// rows call Start, and Next until it returns nil.
type SetEvaluator struct {
	call    *Call
	args    []Evaluator
	row     Row
	fill    Filler
	out     *types.Batch
	records types.Vector
}

// CompileSet returns an evaluator for a call that returns a set.
func CompileSet(call *Call, env *Env) *SetEvaluator {
	s := &SetEvaluator{call: call, args: CompileAll(call.Args, env), out: new(types.Batch), records: types.Vector{Type: call.T}}
	s.row = Row{Env: env, Args: make([]*types.Vector, len(call.Args)), result: call.T}
	for _, column := range call.Columns() {
		s.out.Columns = append(s.out.Columns, types.NewVector(column.Type))
	}
	return s
}

// Load computes the arguments for batch, which must not change while they are in use.
func (s *SetEvaluator) Load(batch *types.Batch) error { return EvalAll(s.args, batch, s.row.Args) }

// Start begins the set for one row of the loaded batch.
func (s *SetEvaluator) Start(row int) (err error) {
	s.fill, s.row.Index = nil, row
	if s.call.Func.TakesNulls || !slices.ContainsFunc(s.row.Args, func(v *types.Vector) bool { return v.IsNull(row) }) {
		s.fill, err = s.call.Func.Generator(&s.row)
	}
	return err
}

// Next returns more rows, with the call's Columns, or nil after the last.
func (s *SetEvaluator) Next() (*types.Batch, error) {
	if s.fill == nil {
		return nil, nil
	}
	if err := s.row.Env.Canceled(); err != nil {
		return nil, err
	}
	s.out.Reset()
	err := s.fill(s.out.Columns)
	if s.out.Len = s.out.Columns[0].Len(); err != nil || s.out.Len == 0 {
		s.fill = nil
		return nil, err
	}
	return s.out, nil
}

// NextValues is Next for a select list, where several columns make one record.
func (s *SetEvaluator) NextValues() (*types.Vector, error) {
	batch, err := s.Next()
	switch {
	case batch == nil:
		return nil, err
	case len(batch.Columns) == 1:
		return batch.Columns[0], nil
	}
	var names []string
	for _, column := range s.call.Func.Columns {
		names = append(names, column.Name)
	}
	s.records.Resize(batch.Len)
	return &s.records, packRecords(names, batch.Columns, &s.records)
}

// Emit returns a Filler that gives the values of columns, which are equally long.
func Emit(columns ...*types.Vector) Filler {
	next := 0
	return func(out []*types.Vector) error {
		end := min(next+types.BatchRows, columns[0].Len())
		for i, column := range columns {
			out[i].AppendRange(column, next, end)
		}
		next = end
		return nil
	}
}
