package expr

import (
	"fmt"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// A Column reads one column of the input batch.
type Column struct {
	Index int
	T     types.Type
	// Name is only for display.
	Name string
}

// Type implements Expr.
func (c *Column) Type() types.Type { return c.T }

// Children implements Expr.
func (c *Column) Children() []Expr { return nil }

// WithChildren implements Expr.
func (c *Column) WithChildren([]Expr) Expr { return c }

// Same implements Expr.
func (c *Column) Same(other Expr) bool {
	o, ok := other.(*Column)
	return ok && o.Index == c.Index
}

// Evaluator implements Expr.
func (c *Column) Evaluator(*Env) Evaluator { return c }

// Eval returns the batch's own vector.
func (c *Column) Eval(batch *types.Batch) (*types.Vector, error) { return batch.Columns[c.Index], nil }

func (c *Column) String() string {
	if c.Name == "" {
		return fmt.Sprintf("#%d", c.Index)
	}
	return c.Name
}

// A Const is one value.
type Const struct {
	// Value has one element, and never changes.
	Value *types.Vector
	// Position is where an untyped literal stands, should it be invalid for its type.
	Position int
}

// Null returns the NULL of type t. The literal NULL has the zero type, unknown.
func Null(t types.Type) *Const {
	value := types.NewVector(t)
	value.AppendNull()
	return &Const{Value: value}
}

// Bool returns a boolean constant.
func Bool(x bool) *Const { return Int(types.Bool, types.BoolInt(x)) }

// Int returns a constant of a kind whose class is Ints.
func Int(kind types.Kind, x int64) *Const {
	return &Const{Value: &types.Vector{Type: kind.Type(), Ints: []int64{x}}}
}

// Text returns a constant of type text.
func Text(x string) *Const {
	return &Const{Value: &types.Vector{Type: types.Text.Type(), Strings: []string{x}}}
}

// Literal returns a quoted literal, which takes its type from its context.
func Literal(text string, position int) *Const {
	return &Const{Value: &types.Vector{Strings: []string{text}}, Position: position}
}

// Number returns a numeric literal as the first of integer, bigint and numeric
// that holds it. The text may have a sign.
func Number(text string) (*Const, error) {
	var err error
	for _, kind := range []types.Kind{types.Int4, types.Int8, types.Numeric} {
		value := types.NewVector(kind.Type())
		if err = value.AppendText(text, &plainFormat); err == nil {
			return &Const{Value: value}, nil
		}
	}
	return nil, err
}

// plainFormat reads and writes values where there is no session.
var plainFormat = types.DefaultFormat()

// IsNull reports whether c is NULL.
func (c *Const) IsNull() bool { return c.Value.IsNull(0) }

// Type implements Expr.
func (c *Const) Type() types.Type { return c.Value.Type }

// Children implements Expr.
func (c *Const) Children() []Expr { return nil }

// WithChildren implements Expr.
func (c *Const) WithChildren([]Expr) Expr { return c }

// Same implements Expr.
func (c *Const) Same(other Expr) bool {
	o, ok := other.(*Const)
	return ok && o.Type() == c.Type() && identical(c.Value, o.Value)
}

// Evaluator implements Expr.
func (c *Const) Evaluator(*Env) Evaluator {
	return EvaluatorFunc(func(*types.Batch) (*types.Vector, error) { return c.Value, nil })
}

func (c *Const) String() string {
	t := c.Type()
	switch {
	case c.IsNull():
		return "NULL"
	case t.Is(types.Bool):
		return fmt.Sprint(c.Value.Ints[0] != 0)
	}
	text := string(c.Value.Text(nil, 0, &plainFormat))
	switch {
	case t.Is(types.Int4), t.Is(types.Numeric):
		return text
	case t.Is(types.Unknown):
		return QuoteLiteral(text)
	}
	return QuoteLiteral(text) + "::" + t.String()
}

// A Param reads Env.Params[Index], so $1 has index 0.
type Param struct {
	Index int
	T     types.Type
	// typer learns the type of a parameter that has none yet.
	typer *Typer
}

// Type implements Expr.
func (p *Param) Type() types.Type { return p.T }

// Children implements Expr.
func (p *Param) Children() []Expr { return nil }

// WithChildren implements Expr.
func (p *Param) WithChildren([]Expr) Expr { return p }

// Same implements Expr.
func (p *Param) Same(other Expr) bool {
	o, ok := other.(*Param)
	return ok && o.Index == p.Index
}

// Volatility is Stable: a parameter changes between executions.
func (p *Param) Volatility() Volatility { return Stable }

// Evaluator implements Expr.
func (p *Param) Evaluator(env *Env) Evaluator {
	return EvaluatorFunc(func(*types.Batch) (*types.Vector, error) {
		if p.Index >= len(env.Params) {
			return nil, noSuchParam(p.Index + 1)
		}
		return env.Params[p.Index], nil
	})
}

func (p *Param) String() string { return fmt.Sprintf("$%d", p.Index+1) }

func noSuchParam(number int) error {
	return sql.Errorf(sql.UndefinedParameter, "there is no parameter $%d", number)
}
