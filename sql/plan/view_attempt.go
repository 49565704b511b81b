package plan

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// A fault is an error kept as text: its SQLSTATE, and then its message.
const codeLength = 5

// FaultOf returns an error as the text that a view keeps for its readers.
func FaultOf(err error) string {
	failure := sql.AsError(err)
	return string(failure.Code) + failure.Message
}

// A handling says what a handled does.
type handling uint8

const (
	// ofSource only marks what a view computes from its groups, for a view on that view.
	ofSource handling = iota
	// nullIfFails is NULL for the rows in which its operand fails, and faultIfFails has a fault in just those.
	nullIfFails
	faultIfFails
	// raises fails with its operand, a fault, unless that is NULL. Then it is true.
	raises
)

// A handled is an expression together with what becomes of its errors.
type handled struct {
	operand expr.Expr
	how     handling
}

// OrNull returns an expression that is NULL in the rows for which e fails.
func OrNull(e expr.Expr) expr.Expr { return &handled{e, nullIfFails} }

func (h *handled) Type() types.Type {
	return [...]types.Type{h.operand.Type(), h.operand.Type(), types.Text.Type(), types.Bool.Type()}[h.how]
}

func (h *handled) Children() []expr.Expr { return []expr.Expr{h.operand} }

func (h *handled) WithChildren(children []expr.Expr) expr.Expr { return &handled{children[0], h.how} }

func (h *handled) Same(other expr.Expr) bool {
	o, ok := other.(*handled)
	return ok && o.how == h.how
}

func (h *handled) String() string {
	if h.how == ofSource {
		return h.operand.String()
	}
	return [...]string{nullIfFails: "or_null", faultIfFails: "error_of", raises: "no_error"}[h.how] + "(" + h.operand.String() + ")"
}

func (h *handled) Evaluator(env *expr.Env) expr.Evaluator {
	operand, out := expr.Compile(h.operand, env), types.NewVector(h.Type())
	switch h.how {
	case ofSource:
		return operand
	case raises:
		return expr.EvaluatorFunc(func(rows *types.Batch) (*types.Vector, error) {
			faults, err := operand.Eval(rows)
			if err != nil {
				return nil, err
			}
			return out, raise(faults, rows.Len, out)
		})
	}
	a := &attempt{operand, expr.ColumnsOf(h.operand), out, expr.Null(out.Type).Value, h.how}
	return expr.EvaluatorFunc(a.eval)
}

func raise(faults *types.Vector, n int, passed *types.Vector) error {
	passed.Resize(n)
	for row := range n {
		if passed.Ints[row] = 1; !faults.IsNull(row) {
			fault := faults.Strings[row]
			return sql.Errorf(sql.Code(fault[:codeLength]), "%s", fault[codeLength:]).
				WithDetail("The view cannot compute this group from a row of its source.")
		}
	}
	return nil
}

// An attempt evaluates a batch and, if that fails, each row by itself.
type attempt struct {
	operand   expr.Evaluator
	columns   []int
	out, null *types.Vector
	how       handling
}

func (a *attempt) eval(rows *types.Batch) (*types.Vector, error) {
	values, err := a.operand.Eval(rows)
	switch {
	case err == nil && a.how == nullIfFails:
		return values, nil
	case err == nil:
		a.out.Fill(a.null, 0, rows.Len)
		return a.out, nil
	}
	a.out.Reset()
	one := &types.Batch{Len: 1, Columns: make([]*types.Vector, len(rows.Columns))}
	for _, c := range a.columns {
		one.Columns[c] = types.NewVector(rows.Columns[c].Type)
	}
	for row := range rows.Len {
		for _, c := range a.columns {
			one.Columns[c].Fill(rows.Columns[c], row, 1)
		}
		switch value, err := a.operand.Eval(one); {
		case err == nil && a.how == nullIfFails:
			a.out.AppendFrom(value, 0)
		case err != nil && a.how == faultIfFails:
			a.out.AppendString(FaultOf(err))
		default:
			a.out.AppendNull()
		}
	}
	return a.out, nil
}
