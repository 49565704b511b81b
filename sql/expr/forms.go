package expr

import (
	"slices"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// Not negates a boolean.
func Not(e Expr) Expr { return &Call{Func: notFunction, Args: []Expr{e}, T: e.Type()} }

func negateIf(negated bool, e Expr, err error) (Expr, error) {
	if negated && err == nil {
		return Not(e), nil
	}
	return e, err
}

// IsNull returns e IS [NOT] NULL. A row passes if all of its fields do.
func IsNull(e Expr, negated bool) Expr {
	f := isNullFunction
	if negated {
		f = isNotNullFunction
	}
	return &Call{Func: f, Args: []Expr{e}, T: types.Bool.Type()}
}

// IsTruth returns e IS [NOT] truth, where truth is "TRUE", "FALSE" or "UNKNOWN".
func (t *Typer) IsTruth(e Expr, truth string, negated bool) (Expr, error) {
	construct := "IS " + truth
	if negated {
		construct = "IS NOT " + truth
	}
	e, err := t.Condition(construct, e)
	if err != nil {
		return nil, err
	}
	if Contains(e, IsSet) {
		return nil, sql.Errorf(sql.DatatypeMismatch, "argument of %s must not return a set", construct)
	}
	if truth == "UNKNOWN" {
		return IsNull(e, negated), nil
	}
	return t.IsDistinct(e, Bool(truth == "TRUE"), !negated)
}

// IsDistinct returns left IS [NOT] DISTINCT FROM right.
func (t *Typer) IsDistinct(left, right Expr, negated bool) (Expr, error) {
	if IsRow(left) && IsRow(right) {
		terms, err := pairFields(left.Children(), right.Children(), func(l, r Expr) (Expr, error) { return t.IsDistinct(l, r, false) })
		return negateIf(negated, Or(terms...), err)
	}
	for _, pair := range [][2]Expr{{left, right}, {right, left}} {
		if null, ok := pair[0].(*Const); ok && null.IsNull() && isUnknown(null.Type()) && !pair[1].Type().Is(types.Record) {
			return IsNull(pair[1], !negated), nil
		}
	}
	equal, err := t.call("=", []Expr{left, right}, nil)
	if err != nil {
		return nil, err
	}
	return &Call{Func: distinctFunction(equal.Func, negated), Args: equal.Args, T: equal.T}, nil
}

// Between returns e [NOT] BETWEEN [SYMMETRIC] low AND high, as comparisons.
func (t *Typer) Between(e, low, high Expr, negated, symmetric bool) (Expr, error) {
	above, below, both, either := ">=", "<=", And, Or
	if negated {
		above, below, both, either = "<", ">", Or, And
	}
	within := func(e, low, high Expr) (Expr, error) {
		first, err := t.Operator(above, e, low)
		if err != nil {
			return nil, err
		}
		second, err := t.Operator(below, e, high)
		return both(first, second), err
	}
	return share(e, func(e Expr) (Expr, error) {
		if !symmetric {
			return within(e, low, high)
		}
		return share(low, func(low Expr) (Expr, error) {
			return share(high, func(high Expr) (Expr, error) {
				forward, err := within(e, low, high)
				if err != nil {
					return nil, err
				}
				backward, err := within(e, high, low)
				return either(forward, backward), err
			})
		})
	})
}

// In returns e [NOT] IN (list).
func (t *Typer) In(e Expr, list []Expr, negated bool) (Expr, error) {
	op := "="
	if negated {
		op = "<>"
	}
	var array Expr
	if uniform := filter(list, IsUniform); len(uniform) > 1 {
		var err error
		if array, err = t.arrayForIn(e, uniform); err != nil {
			return nil, err
		}
	}
	if array != nil {
		if list = slices.DeleteFunc(slices.Clone(list), IsUniform); len(list) == 0 {
			return t.Quantify(op, e, array, negated)
		}
	}
	return share(e, func(e Expr) (_ Expr, err error) {
		terms := make([]Expr, len(list)+1)
		if array != nil {
			terms[0], err = t.Quantify(op, e, array, negated)
		}
		for i := 0; i < len(list) && err == nil; i++ {
			terms[i+1], err = t.Operator(op, e, list[i])
		}
		return newLogic(!negated, terms), err
	})
}

// arrayForIn returns items as one array, or nil if they have no common type with e.
func (t *Typer) arrayForIn(e Expr, items []Expr) (Expr, error) {
	all := append([]types.Type{e.Type()}, TypesOf(items)...)
	common, err := CommonType("IN", all)
	unfit := func(from types.Type) bool { return !CanCoerce(from, common, Implicit) }
	if err == nil && !common.Array && common.Kind != types.Record && !slices.ContainsFunc(all, unfit) {
		return t.Array(items, common.Kind.ArrayType())
	}
	return nil, nil
}

// A When is one arm of a CASE.
type When struct{ Condition, Result Expr }

// Case returns a CASE. With an operand, each Condition is a value to compare it
// with. Both operand and otherwise may be nil.
func (t *Typer) Case(operand Expr, whens []When, otherwise Expr) (Expr, error) {
	if otherwise == nil {
		otherwise = Null(types.Type{})
	}
	// The ELSE comes first, since it has the first say in the common type.
	results := []Expr{otherwise}
	for _, when := range whens {
		results = append(results, when.Result)
	}
	build := func(operand Expr) (_ Expr, err error) {
		args := make([]Expr, 2*len(whens)+1)
		for i, when := range whens {
			if operand != nil {
				args[2*i], err = t.Operator("=", operand, when.Condition)
			} else {
				args[2*i], err = t.Condition("CASE/WHEN", when.Condition)
			}
			if err != nil {
				return nil, err
			}
		}
		results, common, err := t.Unify("CASE", results)
		if err != nil {
			return nil, err
		}
		for i, result := range results[1:] {
			args[2*i+1] = result
		}
		args[len(args)-1] = results[0]
		return &Case{Args: args, T: common}, nil
	}
	if operand == nil {
		return build(nil)
	}
	operand, err := t.Known(operand)
	if err != nil {
		return nil, err
	}
	return share(operand, build)
}

func (t *Typer) nullIf(value, other Expr) (Expr, error) {
	return share(value, func(value Expr) (Expr, error) {
		equal, err := t.call("=", []Expr{value, other}, nil)
		if err != nil {
			return nil, err
		}
		kept := equal.Args[0]
		if cast, ok := kept.(*Cast); ok && cast.compared {
			kept = cast.Arg
		}
		return &Case{Args: []Expr{equal, Null(kept.Type()), kept}, T: kept.Type()}, nil
	})
}

// extreme returns a call of greatest or least.
func (t *Typer) extreme(name string, args []Expr) (Expr, error) {
	args, common, err := t.Unify(strings.ToUpper(name), args)
	if err != nil {
		return nil, err
	}
	if !IsOrdered(common) {
		return nil, sql.Errorf(sql.UndefinedFunction, "could not identify a comparison function for type %s", common)
	}
	return &Call{Func: registry[name][0], Args: args, T: common}, nil
}

// IsOrdered reports whether values of t can be compared, and so sorted and grouped.
func IsOrdered(t types.Type) bool { return t.Kind != types.JSON && t.Kind != types.Void }

// Like returns text op pattern [ESCAPE escape], where op is a LIKE operator such
// as ~~ and escape may be nil.
func (t *Typer) Like(op string, text, pattern, escape Expr) (_ Expr, err error) {
	if escape != nil {
		if pattern, err = t.Call("like_escape", []Expr{pattern, escape}); err != nil {
			return nil, err
		}
	}
	return t.Operator(op, text, pattern)
}

// Similar returns text [NOT] SIMILAR TO pattern [ESCAPE escape].
func (t *Typer) Similar(text, pattern, escape Expr, negated bool) (Expr, error) {
	args, op := []Expr{pattern}, "~"
	if escape != nil {
		args = append(args, escape)
	}
	if negated {
		op = "!~"
	}
	pattern, err := t.Call("similar_to_escape", args)
	if err != nil {
		return nil, err
	}
	return t.Operator(op, text, pattern)
}

// Array returns ARRAY[elements]. If a cast to an array type follows it, pass that
// type as target, and otherwise the zero type.
func (t *Typer) Array(elements []Expr, target types.Type) (_ Expr, err error) {
	if slices.ContainsFunc(elements, func(e Expr) bool { return e.Type().Array }) {
		if _, err := CommonType("ARRAY", TypesOf(elements)); err != nil && !target.Array {
			return nil, err
		}
		return nil, errMultidimensional
	}
	element, _ := ElementOf(target)
	switch {
	case target.Array:
		elements = slices.Clone(elements)
		for i := 0; i < len(elements) && err == nil; i++ {
			elements[i], err = t.Coerce(elements[i], element, Explicit)
		}
	case len(elements) == 0:
		err = sql.Errorf(sql.IndeterminateDatatype, "cannot determine type of empty array").
			WithHint("Explicitly cast to the desired type, for example ARRAY[]::integer[].")
	default:
		elements, element, err = t.Unify("ARRAY", elements)
	}
	if err != nil {
		return nil, err
	}
	array, err := ArrayOf(element)
	return &Call{Func: arrayFunction, Args: elements, T: array}, err
}

// Subscript returns container[index], of an array or of jsonb.
func (t *Typer) Subscript(container, index Expr) (Expr, error) {
	if container.Type().Is(types.JSONB) {
		return t.subscriptJSON(container, index)
	}
	element, args, err := t.subscripts(container, index)
	return &Call{Func: subscriptFunction, Args: args, T: element}, err
}

// Slice returns array[low:high]. Either bound may be nil.
func (t *Typer) Slice(array, low, high Expr) (Expr, error) {
	if array.Type().Is(types.JSONB) {
		return nil, sql.Errorf(sql.DatatypeMismatch, "jsonb subscript does not support slices")
	}
	if low == nil {
		low = Int(types.Int4, minInt4)
	}
	if high == nil {
		high = Int(types.Int4, maxInt4)
	}
	element, args, err := t.subscripts(array, low, high)
	element.Array = true
	return &Call{Func: sliceFunction, Args: args, T: element}, err
}

func (t *Typer) subscripts(array Expr, indexes ...Expr) (element types.Type, args []Expr, err error) {
	element, ok := ElementOf(array.Type())
	if !ok {
		return element, nil, sql.Errorf(sql.DatatypeMismatch,
			"cannot subscript type %s because it does not support subscripting", element.Plain())
	}
	args = []Expr{array}
	for _, index := range indexes {
		if !CanCoerce(index.Type(), types.Int4.Type(), Assignment) {
			return element, nil, sql.Errorf(sql.DatatypeMismatch, "array subscript must have type integer")
		}
		if index, err = t.Coerce(index, types.Int4.Type(), Assignment); err != nil {
			return element, nil, err
		}
		args = append(args, index)
	}
	return element, args, nil
}

func (t *Typer) subscriptJSON(container, index Expr) (Expr, error) {
	given := index.Type()
	if !CanCoerce(given, types.Int4.Type(), Implicit) && !CanCoerce(given, types.Text.Type(), Implicit) {
		return nil, sql.Errorf(sql.DatatypeMismatch, "subscript type %s is not supported", given.Plain()).
			WithHint("jsonb subscript must be coercible to either integer or text.")
	}
	path, err := t.Array([]Expr{index}, types.Text.ArrayType())
	if err != nil {
		return nil, err
	}
	return t.Operator("#>", container, path)
}
