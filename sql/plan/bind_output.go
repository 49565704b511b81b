package plan

import (
	"slices"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
)

// splitTargets returns the targets that are computed before ORDER BY and
// DISTINCT ON, and those that wait for them because it shows in the result:
// volatile ones, and sets unless one of those is sorted by.
func (s *selection) splitTargets(q *ast.Select) (early, late []*expr.Expr) {
	if len(q.OrderBy) == 0 || s.distinct {
		return s.targetPlaces(), nil
	}
	setsWait := !slices.ContainsFunc(s.order, func(item orderItem) bool { return containsSet(s.targets[item.target].value) })
	for i, place := range s.targetPlaces() {
		waits := isVolatile(*place)
		if containsSet(*place) {
			waits = setsWait
		}
		if waits && !s.sortsBy(i) {
			late = append(late, place)
		} else {
			early = append(early, place)
		}
	}
	return early, late
}

// compute makes each expression that has a type a column on top of node.
func (b *binder) compute(node Node, places []*expr.Expr) Node {
	node = b.expandSets(node, places)
	places = slices.DeleteFunc(places, func(place *expr.Expr) bool { return isUntyped(*place) })
	node, vars := b.project(node, valuesAt(places))
	for i, place := range places {
		*place = vars[i].Ref()
	}
	return node
}

func containsSet(e expr.Expr) bool { return expr.Contains(e, expr.IsSet) }

// expandSets runs the set-returning functions in some expressions on top of
// node, innermost first, and leaves their columns in their place.
func (b *binder) expandSets(node Node, places []*expr.Expr) Node {
	for slices.ContainsFunc(places, func(place *expr.Expr) bool { return containsSet(*place) }) {
		expand := &Expand{Unary: over(node)}
		for _, place := range places {
			*place = expr.Rewrite(*place, func(e expr.Expr) expr.Expr {
				if !expr.IsSet(e) || slices.ContainsFunc(e.Children(), containsSet) {
					return nil
				}
				v := b.newVarFor(e.(*expr.Call).Func.Name, e)
				expand.Calls, expand.Columns = append(expand.Calls, SetCall{e, []Var{v}}), append(expand.Columns, v)
				return v.Ref()
			})
		}
		node = expand
	}
	return node
}
