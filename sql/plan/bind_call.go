package plan

import (
	"slices"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
)

func (b *binder) bindCall(call *ast.Call, sc *scope) (expr.Expr, error) {
	if call.Schema != "" && call.Schema != "pg_catalog" && call.Schema != "information_schema" {
		return nil, b.foreignCall(call, sc)
	}
	if bound, err := b.bindVoltCall(call, sc); bound != nil || err != nil {
		return bound, err
	}
	args, err := b.bindExprs(call.Args, sc)
	if err != nil {
		return nil, err
	}
	isAggregate, isWindow := aggregate.Is(call.Name), windowFunctions[call.Name] != nil
	if len(args) == 0 && len(expr.Overloads(call.Name)) > 0 {
		isAggregate = false // lastval() is that of sequences.
	}
	switch {
	case (isAggregate || isWindow) && call.ArgNames != nil:
		return nil, sql.Errorf(sql.FeatureNotSupported, "aggregates cannot use named arguments")
	case isWindow && call.WithinGroup:
		return nil, sql.Unsupported("the hypothetical-set aggregate %s", call.Name)
	case isWindow || isAggregate && call.Over != nil:
		return b.bindWindowCall(call, args, sc)
	case isAggregate:
		return b.bindAggregate(call, args, sc)
	case call.Name == "grouping" && len(args) > 0:
		return b.bindGrouping(call, args, sc)
	}
	return b.bindFunction(call, args, sc)
}

// foreignCall returns the error for a call in a schema that has no functions.
func (b *binder) foreignCall(call *ast.Call, sc *scope) error {
	if _, err := b.ctx.Scope.Schema(call.Schema); err != nil {
		return err
	}
	args, err := b.bindExprs(call.Args, sc)
	if err == nil {
		_, err = b.typer.Resolve(call.Schema+"."+call.Name, nil, args)
	}
	return err
}

func (b *binder) bindFunction(call *ast.Call, args []expr.Expr, sc *scope) (expr.Expr, error) {
	names := call.ArgNames
	for len(names) > 0 && names[0] == "" {
		names = names[1:]
	}
	if slices.Contains(names, "") {
		return nil, sql.Errorf(sql.SyntaxError, "positional argument cannot follow named argument")
	}
	bound, err := b.typer.Call(call.Name, args, names...)
	if err != nil {
		return nil, locateMismatch(qualified(err, call), args, call.Args)
	}
	if expr.IsSet(bound) {
		b.lastSet = call.Position()
	}
	if word := aggregateSyntax(call); word != "" {
		return nil, sql.Errorf(sql.WrongObjectType, "%s specified, but %s is not an aggregate function", word, call.Name)
	}
	switch {
	case call.Over != nil:
		return nil, sql.Errorf(sql.WrongObjectType, "OVER specified, but %s is not a window function nor an aggregate function", call.Name)
	case call.Name == "coalesce" && containsSet(bound):
		return nil, b.nestedSet("set-returning functions are not allowed in COALESCE")
	case expr.IsSet(bound) && !slices.Contains([]string{inSelect, inGroupBy, inWindow, inFrom}, sc.clause) && !sc.expandsSets:
		return nil, sql.Errorf(sql.FeatureNotSupported, "set-returning functions are not allowed in %s", sc.clause)
	}
	return bound, nil
}

// qualified makes an error about the overloads of a call name the schema that the call has.
func qualified(err error, call *ast.Call) error {
	failure := *sql.AsError(err)
	rest, found := strings.CutPrefix(failure.Message, "function "+call.Name+"(")
	if !found || call.Schema == "" {
		return err
	}
	failure.Message = "function " + call.Schema + "." + call.Name + "(" + rest
	return &failure
}

// nestedSet refuses the latest set-returning function, for what it stands in.
func (b *binder) nestedSet(message string) error {
	return sql.Errorf(sql.FeatureNotSupported, "%s", message).
		WithHint("You might be able to move the set-returning function into a LATERAL FROM item.").At(b.lastSet)
}

// aggregateSyntax names a part of call that only an aggregate may have, if any.
func aggregateSyntax(call *ast.Call) string {
	switch {
	case call.Star:
		return call.Name + "(*)"
	case call.Distinct:
		return "DISTINCT"
	case call.WithinGroup:
		return "WITHIN GROUP"
	case len(call.OrderBy) > 0:
		return "ORDER BY"
	case call.Filter != nil:
		return "FILTER"
	}
	return ""
}

// resolveAggregate types a call of an aggregate, with its own clauses.
func (b *binder) resolveAggregate(call *ast.Call, args []expr.Expr, sc *scope) (*aggregate.Call, error) {
	order, err := b.bindOrders(call.OrderBy, sc)
	if err != nil {
		return nil, err
	}
	direct := len(args)
	if call.WithinGroup {
		for _, item := range order {
			args = append(args, item.Expr)
		}
	}
	bound, err := aggregate.Resolve(call.Name, args)
	switch {
	case err != nil:
		return nil, err
	case len(args) == 0 && !call.Star:
		return nil, sql.Errorf(sql.WrongObjectType, "%s(*) must be used to call a parameterless aggregate function", call.Name)
	case aggregate.IsOrderedSet(call.Name) && !call.WithinGroup:
		return nil, sql.Errorf(sql.WrongObjectType, "WITHIN GROUP is required for ordered-set aggregate %s", call.Name)
	case !aggregate.IsOrderedSet(call.Name) && call.WithinGroup:
		return nil, sql.Errorf(sql.WrongObjectType, "%s is not an ordered-set aggregate, so it cannot have WITHIN GROUP", call.Name)
	}
	for i := range bound.Args {
		if bound.Args[i], err = b.typer.Known(bound.Args[i]); err != nil {
			return nil, err
		}
	}
	if err := checkCompared(call, bound); err != nil {
		return nil, err
	}
	for i := range order {
		if call.WithinGroup {
			order[i].Expr = bound.Args[direct+i]
		}
	}
	bound.Order, bound.Distinct = order, call.Distinct
	if call.Distinct {
		if err := checkDistinctAggregate(call, bound); err != nil {
			return nil, err
		}
	}
	bound.Filter, err = b.bindCondition(call.Filter, sc, "FILTER", "FILTER")
	return bound, err
}

func checkCompared(call *ast.Call, bound *aggregate.Call) error {
	switch arg, ordered := bound.Compared(); {
	case arg < 0:
		return nil
	case ordered:
		return locate(checkComparable(bound.Args[arg].Type(), forOrdering), call.Args[arg])
	default:
		return locate(checkComparable(bound.Args[arg].Type(), forEquality), call.Args[arg])
	}
}

func checkDistinctAggregate(call *ast.Call, bound *aggregate.Call) error {
	for i, item := range bound.Order {
		isArgument := func(arg expr.Expr) bool {
			return expr.Equal(arg, item.Expr) || expr.Equal(expr.StripRelabel(arg), item.Expr)
		}
		if !slices.ContainsFunc(bound.Args, isArgument) {
			return sql.Errorf(sql.InvalidColumnReference, "in an aggregate with DISTINCT, ORDER BY expressions must appear in argument list").
				At(ast.Start(call.OrderBy[i].Expr))
		}
	}
	for i, arg := range call.Args {
		if err := checkComparable(bound.Args[i].Type(), forEquality); err != nil {
			return locate(err, arg)
		}
	}
	return nil
}

// bindOrders binds an ORDER BY whose items are all expressions.
func (b *binder) bindOrders(items []ast.Order, sc *scope) (order []aggregate.Order, err error) {
	for _, item := range items {
		value, err := b.bindExpr(item.Expr, sc)
		if err == nil {
			err = b.comparable(&value, forOrdering)
		}
		if err != nil {
			return nil, locate(err, item.Expr)
		}
		order = append(order, aggregate.Order{Expr: value, Descending: item.Descending, NullsFirst: item.NullsFirst})
	}
	return order, nil
}

// bindAggregate adds a call to the query that it belongs to, and returns the
// column that will have its result.
func (b *binder) bindAggregate(call *ast.Call, args []expr.Expr, sc *scope) (expr.Expr, error) {
	bound, err := b.resolveAggregate(call, args, sc)
	if err != nil {
		return nil, err
	}
	inputs := valuesAt(callPlaces(bound))
	s, err := aggregatingLevel(sc, inputs, "aggregate functions")
	if err != nil {
		return nil, err
	}
	for _, input := range inputs {
		if err := b.refuse(input, s.isAggregate, sql.GroupingError, "aggregate function calls cannot be nested"); err != nil {
			return nil, err
		}
		if err := b.refuse(input, sc.selection.isWindow, sql.GroupingError, "aggregate function calls cannot contain window function calls"); err != nil {
			return nil, err
		}
		if containsSet(input) {
			return nil, b.nestedSet("aggregate function calls cannot contain set-returning function calls")
		}
	}
	if call.WithinGroup {
		s.direct = append(s.direct, args...)
	}
	at := slices.IndexFunc(s.calls, func(known *aggregate.Call) bool { return sameCall(known, bound) })
	if at < 0 {
		at, s.calls, s.callVars = len(s.calls), append(s.calls, bound), append(s.callVars, b.newVar(call.Name, bound.Type))
	}
	return b.mention(s.callVars[at], call.Position()), nil
}

func sameCall(a, b *aggregate.Call) bool {
	return a.Name == b.Name && a.Distinct == b.Distinct && expr.Equal(a.Filter, b.Filter) &&
		slices.EqualFunc(a.Args, b.Args, expr.Equal) && slices.EqualFunc(a.Order, b.Order, sameOrder)
}

func sameOrder(a, b aggregate.Order) bool {
	return a.Descending == b.Descending && a.NullsFirst == b.NullsFirst && expr.Equal(a.Expr, b.Expr)
}

// aggregatingLevel returns the query that an aggregate of inputs belongs to:
// the innermost whose columns it reads, or else its own.
func aggregatingLevel(sc *scope, inputs []expr.Expr, what string) (*selection, error) {
	read := expr.ColumnsOf(inputs...)
	for level := sc; level != nil; level = level.outer {
		if slices.ContainsFunc(read, func(id int) bool {
			return level.owner(id) != nil || level.selection.isAggregate(id) || level.selection.isWindow(id)
		}) {
			sc = level
			break
		}
	}
	if sc.selection == nil || sc.clause != inSelect && sc.clause != inHaving && sc.clause != inWindow {
		return nil, sql.Errorf(sql.GroupingError, "%s are not allowed in %s", what, sc.clause)
	}
	return sc.selection, nil
}
