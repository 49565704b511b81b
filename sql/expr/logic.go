package expr

import "github.com/weirdb/weir/sql/types"

// A Logic is the AND or the OR of two or more booleans. A row evaluates them
// from the left, and stops at the first that decides the result.
type Logic struct {
	Or   bool
	Args []Expr
}

// And returns the conjunction of booleans. It skips nil ones, and is nil if all are.
func And(args ...Expr) Expr { return newLogic(false, args) }

// Or returns the disjunction of booleans. It skips nil ones, and is nil if all are.
func Or(args ...Expr) Expr { return newLogic(true, args) }

func newLogic(or bool, args []Expr) Expr {
	var flat []Expr
	for _, arg := range args {
		if nested, ok := arg.(*Logic); ok && nested.Or == or {
			flat = append(flat, nested.Args...)
		} else if arg != nil {
			flat = append(flat, arg)
		}
	}
	switch len(flat) {
	case 0:
		return nil
	case 1:
		return flat[0]
	}
	return &Logic{Or: or, Args: flat}
}

// Conjuncts returns the terms whose AND is e; none if e is nil.
func Conjuncts(e Expr) []Expr {
	if logic, ok := e.(*Logic); ok && !logic.Or {
		return logic.Args[:len(logic.Args):len(logic.Args)]
	}
	if e == nil {
		return nil
	}
	return []Expr{e}
}

// Type implements Expr.
func (l *Logic) Type() types.Type { return types.Bool.Type() }

// Children implements Expr.
func (l *Logic) Children() []Expr { return l.Args }

// WithChildren implements Expr.
func (l *Logic) WithChildren(args []Expr) Expr { return newLogic(l.Or, args) }

// Same implements Expr.
func (l *Logic) Same(other Expr) bool {
	o, ok := other.(*Logic)
	return ok && o.Or == l.Or
}

func (l *Logic) String() string {
	if l.Or {
		return "(" + join(l.Args, " OR ") + ")"
	}
	return "(" + join(l.Args, " AND ") + ")"
}

// Evaluator implements Expr.
func (l *Logic) Evaluator(env *Env) Evaluator {
	return &logicEvaluator{args: newBranches(l.Args, env), decisive: types.BoolInt(l.Or), out: types.Vector{Type: l.Type()}}
}

// A logicEvaluator keeps in out.Ints whether each row is decided yet, and in
// out.Nulls whether it has met a NULL.
type logicEvaluator struct {
	args     []branch
	decisive int64
	open     []int32
	out      types.Vector
}

func (l *logicEvaluator) Eval(batch *types.Batch) (*types.Vector, error) {
	l.out.Resize(batch.Len)
	clear(l.out.Ints)
	for i := range l.args {
		if err := l.add(&l.args[i], batch, i == 0); err != nil {
			return nil, err
		}
	}
	decided := l.out.Ints
	for i, null := range l.out.Nulls {
		l.out.Nulls[i] = null && decided[i] == 0
	}
	if l.decisive == 0 {
		for i := range decided {
			decided[i] ^= 1
		}
	}
	return &l.out, nil
}

func (l *logicEvaluator) add(arg *branch, batch *types.Batch, first bool) error {
	if first || arg.harmless {
		value, err := arg.evaluator.Eval(batch)
		if err == nil {
			l.addWhole(value)
		}
		return err
	}
	open := types.Resized(l.open, batch.Len)
	n := 0
	for i, decided := range l.out.Ints {
		open[n] = int32(i)
		n += int(decided ^ 1)
	}
	l.open = open[:n]
	if n == 0 {
		return nil
	}
	value, _, err := arg.eval(batch, l.open)
	if err != nil {
		return err
	}
	for i, row := range l.open {
		if value.IsNull(i) {
			l.out.SetNull(int(row))
		} else {
			l.out.Ints[row] = types.BoolInt(value.Ints[i] == l.decisive)
		}
	}
	return nil
}

func (l *logicEvaluator) addWhole(value *types.Vector) {
	decided, decisive := l.out.Ints[:len(value.Ints)], l.decisive
	if !value.MayHaveNulls() {
		for i, x := range value.Ints {
			decided[i] |= types.BoolInt(x == decisive)
		}
		return
	}
	for i, x := range value.Ints {
		decided[i] |= types.BoolInt(x == decisive) & types.BoolInt(!value.Nulls[i])
	}
	mergeNulls(&l.out, value)
}
