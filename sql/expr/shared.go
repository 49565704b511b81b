package expr

import "github.com/weirdb/weir/sql/types"

// A shared computes value once for a body that uses it several times, as
// BETWEEN and NULLIF do. Copying the value instead would repeat its effects, and
// double the tree at each level of nesting.
type shared struct {
	value, body Expr
	use         *sharedUse
}

// share returns what build makes of value, which it may use many times.
func share(value Expr, build func(use Expr) (Expr, error)) (Expr, error) {
	if len(value.Children()) == 0 && OwnVolatility(value) != Volatile || IsRow(value) {
		return build(value)
	}
	use := &sharedUse{t: value.Type()}
	body, err := build(use)
	if err != nil {
		return nil, err
	}
	return &shared{value: value, body: body, use: use}, nil
}

func (s *shared) Type() types.Type     { return s.body.Type() }
func (s *shared) Children() []Expr     { return []Expr{s.value, s.body} }
func (s *shared) Same(other Expr) bool { return is[*shared](other) }

func (s *shared) WithChildren(children []Expr) Expr {
	return &shared{value: children[0], body: children[1], use: s.use}
}

func (s *shared) String() string {
	// A value that shares one itself is not repeated, to keep the text linear.
	if Contains(s.value, is[*shared]) {
		return "(" + s.body.String() + " WITH _ = " + s.value.String() + ")"
	}
	return s.substitute(s.body, s.value).String()
}

func (s *shared) substitute(body, value Expr) Expr {
	return Rewrite(body, func(node Expr) Expr {
		if node == Expr(s.use) {
			return value
		}
		return nil
	})
}

// Evaluator gives the body the value as a column, in front of the batch's own.
func (s *shared) Evaluator(env *Env) Evaluator {
	shifted := MapColumns(s.body, func(index int) int { return index + 1 })
	value, body := Compile(s.value, env), Compile(s.substitute(shifted, &Column{T: s.use.t}), env)
	var wider types.Batch
	return EvaluatorFunc(func(batch *types.Batch) (*types.Vector, error) {
		first, err := value.Eval(batch)
		if err != nil {
			return nil, err
		}
		wider.Len, wider.Columns = batch.Len, append(append(wider.Columns[:0], first), batch.Columns...)
		return body.Eval(&wider)
	})
}

// A sharedUse stands for the value in the body of a shared.
type sharedUse struct{ t types.Type }

func (u *sharedUse) Type() types.Type         { return u.t }
func (u *sharedUse) Children() []Expr         { return nil }
func (u *sharedUse) WithChildren([]Expr) Expr { return u }
func (u *sharedUse) Same(other Expr) bool     { return is[*sharedUse](other) }
func (u *sharedUse) String() string           { return "_" }

func (u *sharedUse) Evaluator(*Env) Evaluator {
	panic("expr: a shared value is used outside its body")
}

// Unshared returns e with its shared value written out at each use, or nil if e shares none.
// A value that itself shares one stays, since each such level doubles the tree.
func Unshared(e Expr) Expr {
	if s, ok := e.(*shared); ok && !Contains(s.value, is[*shared]) {
		return s.substitute(s.body, s.value)
	}
	return nil
}
