package plan

import (
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/expr"
)

// exprPlaces returns where node holds the expressions that it evaluates. Some
// of the places hold nil.
func exprPlaces(node Node) (places []*expr.Expr) {
	switch node := node.(type) {
	case *Values:
		return placesOf(node.Rows...)
	case *Scan:
		for _, key := range node.Keys {
			places = append(places, placesOf(key.Values)...)
		}
		for _, bound := range [...]*Bound{node.Low, node.High} {
			if bound != nil {
				places = append(places, &bound.Value)
			}
		}
	case *Filter:
		return placesOf(node.Conditions)
	case *Barrier:
		return placesOf(node.Conditions)
	case *Project:
		return placesOf(node.Exprs)
	case *Expand:
		for i := range node.Calls {
			places = append(places, &node.Calls[i].Call)
		}
	case *Join:
		return placesOf(node.LeftKeys, node.RightKeys, node.Conditions)
	case *Aggregate:
		places = placesOf(node.Keys)
		for _, call := range node.Calls {
			places = append(places, callPlaces(call)...)
		}
	case *Window:
		for _, call := range node.Calls {
			places = append(places, call.places()...)
		}
	case *Limit:
		return []*expr.Expr{&node.Count, &node.Offset}
	}
	return places
}

func placesOf(lists ...[]expr.Expr) (places []*expr.Expr) {
	for _, list := range lists {
		for i := range list {
			places = append(places, &list[i])
		}
	}
	return places
}

func valuesAt(places []*expr.Expr) []expr.Expr {
	values := make([]expr.Expr, len(places))
	for i, place := range places {
		values[i] = *place
	}
	return values
}

func callPlaces(call *aggregate.Call) []*expr.Expr {
	places := append(placesOf(call.Args), &call.Filter)
	for i := range call.Order {
		places = append(places, &call.Order[i].Expr)
	}
	return places
}

func (call *WindowCall) places() []*expr.Expr {
	start, end := &call.Frame.Start, &call.Frame.End
	places := append(placesOf(call.Args), &start.Offset, &start.Key, &start.Edge, &end.Offset, &end.Key, &end.Edge)
	if call.Aggregate != nil {
		places = append(places, callPlaces(call.Aggregate)...)
	}
	return places
}

// RewriteCall returns a copy of call with each of its expressions changed.
func RewriteCall(call *aggregate.Call, change func(expr.Expr) expr.Expr) *aggregate.Call {
	changed := *call
	changed.Args, changed.Order = slices.Clone(call.Args), slices.Clone(call.Order)
	for _, place := range callPlaces(&changed) {
		if *place != nil {
			*place = change(*place)
		}
	}
	return &changed
}

// inspect returns what a tree reads of enclosing queries, and how volatile its
// expressions are.
func inspect(root Node) (outer []Var, volatility expr.Volatility) {
	if scan, ok := root.(*Scan); ok && scan.Keys == nil && scan.Low == nil && scan.High == nil {
		return nil, expr.Immutable
	}
	// known has the Vars that the tree yields, and those already in outer.
	known := map[int]bool{}
	read := func(v Var) {
		if !known[v.ID] {
			known[v.ID], outer = true, append(outer, v)
		}
	}
	var visit func(Node)
	visit = func(node Node) {
		for _, input := range node.Inputs() {
			visit(*input)
		}
		for _, place := range exprPlaces(node) {
			expr.Walk(*place, func(e expr.Expr) bool {
				if column, ok := e.(*expr.Column); ok {
					read(varOf(column))
				}
				volatility = max(volatility, expr.OwnVolatility(e))
				return true
			})
		}
		if scan, ok := node.(*CTEScan); ok {
			for _, v := range scan.CTE.outer {
				read(v)
			}
		}
		for _, v := range node.Output() {
			known[v.ID] = true
		}
	}
	visit(root)
	return outer, volatility
}

// readsOf returns the columns of source that the tree under reader reads.
func readsOf(reader, source Node) []Var {
	outer, _ := inspect(reader)
	return slices.DeleteFunc(outer, func(v Var) bool { return Position(source.Output(), v.ID) < 0 })
}

// findColumn returns the first column in e whose ID matches, or nil.
func findColumn(e expr.Expr, match func(id int) bool) (found *expr.Column) {
	expr.Walk(e, func(node expr.Expr) bool {
		if column, ok := node.(*expr.Column); ok && found == nil && match(column.Index) {
			found = column
		}
		return found == nil
	})
	return found
}

// readsAny reports whether e reads one of vars.
func readsAny(e expr.Expr, vars []Var) bool {
	return findColumn(e, func(id int) bool { return Position(vars, id) >= 0 }) != nil
}

// readsOnly reports whether e reads no column but vars.
func readsOnly(e expr.Expr, vars []Var) bool {
	return findColumn(e, func(id int) bool { return Position(vars, id) < 0 }) == nil
}

func isVolatile(e expr.Expr) bool { return expr.VolatilityOf(e) == expr.Volatile }

// substitute replaces each of vars in e by the matching one of values.
func substitute(e expr.Expr, vars []Var, values []expr.Expr) expr.Expr {
	return expr.Rewrite(e, func(node expr.Expr) expr.Expr {
		if column, ok := node.(*expr.Column); ok {
			if at := Position(vars, column.Index); at >= 0 {
				return values[at]
			}
		}
		return nil
	})
}

// partition splits list into the items that match and the others.
func partition[T any](list []T, match func(T) bool) (matching, others []T) {
	for _, item := range list {
		if match(item) {
			matching = append(matching, item)
		} else {
			others = append(others, item)
		}
	}
	return matching, others
}
