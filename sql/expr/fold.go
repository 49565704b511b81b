package expr

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/spill"
)

// maxFoldedBytes leaves a larger value to be computed when the statement runs, where it counts against the server's budget.
const maxFoldedBytes = 8 << 20

// Fold computes the immutable parts of e once, as PostgreSQL's planner does. So
// it fails on 1/0, unless a constant condition rules that part out. e may be nil.
func Fold(e Expr) (Expr, error) {
	switch node := e.(type) {
	case nil:
		return nil, nil
	case *Const, *Column, *Param:
		return e, nil
	case *Logic:
		return foldLogic(node)
	case *Case:
		return foldCase(node)
	case *Coalesce:
		return foldCoalesce(node)
	case *shared:
		return foldShared(node)
	}
	e, err := mapChildren(e, Fold)
	if err != nil || IsRow(e) {
		return e, err
	}
	if call, ok := e.(*Call); ok && !call.Func.TakesNulls && !call.ReturnsSet() && slices.ContainsFunc(call.Args, isNullConst) {
		return Null(call.T), nil
	}
	if slices.ContainsFunc(e.Children(), isVariable) || OwnVolatility(e) != Immutable || !IsUniform(e) {
		return e, nil
	}
	value, err := e.Evaluator(&Env{Format: plainFormat, Memory: &spill.Workspace{Budget: spill.NewBudget(maxFoldedBytes, nil)}}).Eval(OneRow)
	if err != nil && sql.AsError(err).Code == sql.OutOfMemory {
		return e, nil
	} else if err != nil {
		return nil, err
	}
	return &Const{Value: value}, nil
}

// FoldAll folds each expression of list in place.
func FoldAll(list []Expr) (err error) {
	for i := 0; i < len(list) && err == nil; i++ {
		list[i], err = Fold(list[i])
	}
	return err
}

// isVariable reports whether e, which is folded, is anything but a constant or a row of them.
func isVariable(e Expr) bool {
	return !is[*Const](e) && (!IsRow(e) || slices.ContainsFunc(e.Children(), isVariable))
}

func isNullConst(e Expr) bool {
	c, ok := e.(*Const)
	return ok && c.IsNull()
}

func isBoolConst(e Expr, value bool) bool {
	c, ok := e.(*Const)
	return ok && !c.IsNull() && (c.Value.Ints[0] != 0) == value
}

func foldLogic(logic *Logic) (Expr, error) {
	var kept []Expr
	var null Expr
	for _, arg := range logic.Args {
		switch arg, err := Fold(arg); {
		case err != nil || isBoolConst(arg, logic.Or):
			return arg, err
		case isNullConst(arg):
			null = arg
		case !is[*Const](arg):
			kept = append(kept, arg)
		}
	}
	if folded := newLogic(logic.Or, append(kept, null)); folded != nil {
		return folded, nil
	}
	return Bool(!logic.Or), nil
}

func foldCase(c *Case) (Expr, error) {
	var kept []Expr
	otherwise := c.Args[len(c.Args)-1]
	for i := 0; i+1 < len(c.Args); i += 2 {
		condition, err := Fold(c.Args[i])
		if err != nil {
			return nil, err
		}
		if isBoolConst(condition, true) {
			otherwise = c.Args[i+1]
			break
		}
		if is[*Const](condition) {
			continue
		}
		result, err := Fold(c.Args[i+1])
		if err != nil {
			return nil, err
		}
		kept = append(kept, condition, result)
	}
	otherwise, err := Fold(otherwise)
	if err != nil || len(kept) == 0 {
		return otherwise, err
	}
	return c.WithChildren(append(kept, otherwise)), nil
}

func foldCoalesce(c *Coalesce) (Expr, error) {
	var kept []Expr
	for _, arg := range c.Args {
		arg, err := Fold(arg)
		if err != nil {
			return nil, err
		}
		if isNullConst(arg) {
			continue
		}
		if kept = append(kept, arg); is[*Const](arg) {
			break
		}
	}
	switch len(kept) {
	case 0:
		return Null(c.T), nil
	case 1:
		return kept[0], nil
	}
	return c.WithChildren(kept), nil
}

func foldShared(s *shared) (Expr, error) {
	value, err := Fold(s.value)
	if err != nil {
		return nil, err
	}
	if is[*Const](value) {
		return Fold(s.substitute(s.body, value))
	}
	body, err := Fold(s.body)
	if err != nil || is[*Const](body) {
		return body, err
	}
	return s.WithChildren([]Expr{value, body}), nil
}
