package expr

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// A Typer builds the expressions of one statement by PostgreSQL's typing rules.
// The zero Typer reads literals in UTC. Errors have no position, except those of
// invalid literals; the binder adds one with sql.Locate.
type Typer struct {
	// Format reads literals. It may be nil.
	Format *types.Format
	// Params holds the declared types of the parameters, and grows as more are
	// met. An unknown type is replaced once a use of the parameter decides it.
	Params []types.Type
}

// Param returns the parameter $number.
func (t *Typer) Param(number int) (Expr, error) {
	if number < 1 || number > sql.MaxParameters {
		return nil, noSuchParam(number)
	}
	for len(t.Params) < number {
		t.Params = append(t.Params, types.Type{})
	}
	return &Param{Index: number - 1, T: t.Params[number-1], typer: t}, nil
}

// CheckParams fails if the type of a parameter is still unknown.
func (t *Typer) CheckParams() error {
	if i := slices.IndexFunc(t.Params, isUnknown); i >= 0 {
		return sql.Errorf(sql.IndeterminateDatatype, "could not determine data type of parameter $%d", i+1)
	}
	return nil
}

// Call returns a call of a function, which may be set-returning. The last
// len(names) arguments are named. It knows the forms that only look like
// functions: coalesce, nullif, greatest, least, and casts such as date(x).
func (t *Typer) Call(name string, args []Expr, names ...string) (Expr, error) {
	if len(names) == 0 {
		if e, err := t.special(name, args); e != nil || err != nil {
			return e, err
		}
	}
	call, err := t.call(name, args, names)
	if err != nil {
		return nil, err
	}
	if call.Func.expand != nil {
		return call.Func.expand(t, call.Args)
	}
	for i, arg := range call.Args {
		if param, ok := arg.(*Param); ok && isUnknown(param.T) {
			if param.typer == nil || isUnknown(param.typer.Params[param.Index]) {
				return nil, sql.Errorf(sql.IndeterminateDatatype, "could not determine data type of parameter %s", param)
			}
			call.Args[i] = &Param{Index: param.Index, T: param.typer.Params[param.Index]}
		}
	}
	return call, nil
}

func (t *Typer) call(name string, args []Expr, names []string) (*Call, error) {
	if err := refuseMissing(name); err != nil {
		return nil, err
	}
	overloads, others := registry[name], rivals[name]
	signature := func(i int) *Signature {
		if i < len(overloads) {
			return &overloads[i].Signature
		}
		return &others[i-len(overloads)].Signature
	}
	r, err := t.resolve(name, len(overloads)+len(others), signature, args, names)
	if err != nil {
		return nil, err
	}
	if r.Index >= len(overloads) {
		return nil, sql.Unsupported("%s of type %s", name, others[r.Index-len(overloads)].lacking)
	}
	for i := 0; outcomes[name] != 0 && i < len(args); i++ {
		r.Args[i] = forComparison(args[i], r.Args[i])
	}
	return &Call{Func: overloads[r.Index], Args: r.Args, T: r.Result}, nil
}

// special returns nil unless name has typing rules of its own.
func (t *Typer) special(name string, args []Expr) (Expr, error) {
	switch {
	case len(args) == 0:
		return nil, nil
	case name == "coalesce":
		args, common, err := t.Unify("COALESCE", args)
		return &Coalesce{Args: args, T: common}, err
	case name == "greatest" || name == "least":
		return t.extreme(name, args)
	case name == "nullif" && len(args) == 2:
		return t.nullIf(args[0], args[1])
	case len(args) > 1 || registry[name] != nil:
		return nil, nil
	}
	if to, err := types.Lookup(name, nil, false); err == nil && CanCoerce(args[0].Type(), to, Explicit) {
		return t.Coerce(args[0], to, Explicit)
	}
	return nil, nil
}

// Operator applies an operator, which is a prefix one if left is nil. LIKE and
// ILIKE are ~~ and ~~*, negated !~~ and !~~*. It compares rows field by field.
func (t *Typer) Operator(name string, left, right Expr) (Expr, error) {
	if name == "!=" {
		name = "<>"
	}
	args := []Expr{left, right}
	if left == nil {
		args = args[1:]
	} else if IsRow(left) && IsRow(right) {
		if Contains(left, IsSet) || Contains(right, IsSet) {
			return nil, sql.Errorf(sql.DatatypeMismatch, "row comparison operator must not return a set")
		}
		return t.compareRows(name, left.Children(), right.Children())
	}
	return t.Call(name, args)
}

// Condition casts e to boolean for a construct such as "WHERE" or "AND".
func (t *Typer) Condition(construct string, e Expr) (Expr, error) {
	return t.Require(construct, e, types.Bool.Type())
}

// Require casts e as an assignment would, for a construct such as "LIMIT".
func (t *Typer) Require(construct string, e Expr, to types.Type) (Expr, error) {
	if !CanCoerce(e.Type(), to, Assignment) {
		return nil, sql.Errorf(sql.DatatypeMismatch, "argument of %s must be type %s, not type %s", construct, to, e.Type().Plain())
	}
	return t.Coerce(e, to, Assignment)
}

// Assign casts e for storing in a column.
func (t *Typer) Assign(column string, e Expr, to types.Type) (Expr, error) {
	if !CanCoerce(e.Type(), to, Assignment) {
		return nil, sql.Errorf(sql.DatatypeMismatch, "column \"%s\" is of type %s but expression is of type %s",
			column, to.Plain(), e.Type().Plain()).WithHint("You will need to rewrite or cast the expression.")
	}
	return t.Coerce(e, to, Assignment)
}

// Known makes e text if it has no type yet, as a select list does.
func (t *Typer) Known(e Expr) (Expr, error) {
	if isUnknown(e.Type()) {
		return t.Coerce(e, types.Text.Type(), Implicit)
	}
	return e, nil
}

// Coerce casts e to a type and its modifier, or fails with 42846. An untyped
// literal is read at once, and an untyped parameter takes the type.
func (t *Typer) Coerce(e Expr, to types.Type, context Context) (Expr, error) {
	if isUnknown(e.Type()) && !isUnknown(to) {
		var err error
		if e, err = t.giveType(e, to); err != nil {
			return nil, err
		}
	}
	switch from := e.Type(); {
	case from == to:
		return e, nil
	case !CanCoerce(from, to, context):
		return nil, sql.Errorf(sql.CannotCoerce, "cannot cast type %s to %s", from.Plain(), to.Plain())
	}
	return &Cast{Arg: e, T: to, Explicit: context == Explicit && to.Mod != 0}, nil
}

// coerceKind casts e implicitly, and leaves alone one that differs only in its modifier.
func (t *Typer) coerceKind(e Expr, to types.Type) (Expr, error) {
	if e.Type().Plain() == to.Plain() {
		return e, nil
	}
	return t.Coerce(e, to.Plain(), Implicit)
}

func (t *Typer) giveType(e Expr, to types.Type) (Expr, error) {
	// An interval's fields decide how it is read: '1' is a day in INTERVAL '1' DAY.
	if !to.Is(types.Interval) || !is[*Const](e) {
		to = to.Plain()
	}
	switch e := e.(type) {
	case *Const:
		if e.IsNull() {
			return Null(to), nil
		}
		format := t.Format
		if format == nil {
			format = &plainFormat
		}
		value := types.NewVector(to)
		return &Const{Value: value}, sql.Locate(value.AppendText(e.Value.Strings[0], format), e.Position)
	case *Param:
		if e.typer != nil {
			known := &e.typer.Params[e.Index]
			if !isUnknown(*known) && *known != to {
				return nil, sql.Errorf(sql.AmbiguousParameter, "inconsistent types deduced for parameter %s", e).
					WithDetail("%s versus %s", *known, to)
			}
			*known = to
		}
		return &Param{Index: e.Index, T: to}, nil
	}
	return e, nil
}

// CommonType returns the type that a construct such as "UNION" gives values of
// the listed types. It has a modifier only if they all agree on it.
func CommonType(construct string, list []types.Type) (types.Type, error) {
	var common types.Type
	for _, t := range list {
		switch t = t.Plain(); {
		case isUnknown(t) || t == common:
		case isUnknown(common):
			common = t
		case t.Category() != common.Category():
			return common, sql.Errorf(sql.DatatypeMismatch, "%s types %s and %s cannot be matched", construct, common, t)
		case !isPreferred(common) && CanCoerce(common, t, Implicit) && !CanCoerce(t, common, Implicit):
			common = t
		}
	}
	switch {
	case isUnknown(common):
		return types.Text.Type(), nil
	case !slices.ContainsFunc(list, func(t types.Type) bool { return t != list[0] }):
		return list[0], nil
	}
	return common, nil
}

// Unify casts every expression to the common type of them all.
func (t *Typer) Unify(construct string, list []Expr) ([]Expr, types.Type, error) {
	common, err := CommonType(construct, TypesOf(list))
	if err != nil {
		return nil, common, err
	}
	unified := make([]Expr, len(list))
	for i, e := range list {
		if !CanCoerce(e.Type(), common, Implicit) {
			return nil, common, sql.Errorf(sql.CannotCoerce, "%s could not convert type %s to %s", construct, e.Type().Plain(), common)
		}
		if unified[i], err = t.Coerce(e, common, Implicit); err != nil {
			return nil, common, err
		}
	}
	return unified, common, nil
}
