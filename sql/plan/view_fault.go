package plan

import (
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// A deferrer keeps the errors of a view on views from the writers of its sources.
//
// An expression that fails is NULL, and its row gets a fault. A hidden aggregate holds
// the faults of each group's rows, and HAVING raises one to whoever reads the group.
// A row that leaves takes its fault with it, so the group mends when its source does.
type deferrer struct {
	*binder
	// all is set if time changes the sources. An error of the view's own would then stop time for them.
	all bool
}

// markSource marks an expression of a view that is scanned for a view on it.
func (b *binder) markSource(e expr.Expr) expr.Expr {
	if !b.maintained || e == nil || expr.IsHarmless(e) {
		return e
	}
	return &handled{e, ofSource}
}

// deferErrors rewrites a view whose Input is optimized, and whose writers read that by Var.
func (b *binder) deferErrors(v *View) error {
	d := &deferrer{b, v.followsTime}
	faults := refs(d.node(&v.Input))
	for _, call := range v.Calls {
		for _, place := range callPlaces(call) {
			if place != &call.Filter && call.Filter != nil && d.defers(*place) {
				// An argument is computed only for the rows that pass the filter.
				wanted := &expr.Case{Args: []expr.Expr{call.Filter, *place, expr.Null((*place).Type())}, T: (*place).Type()}
				faults, *place = append(faults, &handled{wanted, faultIfFails}), OrNull(*place)
			}
		}
	}
	if s := v.Sliding; s != nil && s.Filter != nil {
		faults = append(faults, d.catch(&s.Filter)...)
		s.Filter = passesFaulty(s.Filter, faults)
	}
	if faults = append(faults, d.catch(v.writers()...)...); len(faults) == 0 {
		return nil
	}
	call, err := aggregate.Resolve("min", []expr.Expr{firstFault(faults)})
	if err != nil {
		return err
	}
	v.Having = expr.And(&handled{&expr.Column{Index: len(v.Keys) + len(v.Calls), T: call.Type, Name: "error"}, raises}, v.Having)
	v.Calls = append(v.Calls, call)
	return nil
}

func (d *deferrer) defers(e expr.Expr) bool {
	if h, ok := e.(*handled); e == nil || ok && h.how != ofSource {
		return false
	}
	isOfSource := func(node expr.Expr) bool { h, ok := node.(*handled); return ok && h.how == ofSource }
	return expr.Contains(e, isOfSource) || d.all && asColumn(e) == nil && !expr.IsHarmless(e) && len(expr.ColumnsOf(e)) > 0
}

// catch makes expressions NULL where they fail, and returns their faults.
func (d *deferrer) catch(places ...*expr.Expr) (faults []expr.Expr) {
	for _, place := range places {
		if d.defers(*place) {
			faults, *place = append(faults, &handled{*place, faultIfFails}), OrNull(*place)
		}
	}
	return faults
}

func firstFault(faults []expr.Expr) expr.Expr {
	if len(faults) == 1 {
		return faults[0]
	}
	return &expr.Coalesce{Args: append(slices.Clip(faults), expr.Null(types.Text.Type())), T: types.Text.Type()}
}

// passesFaulty makes a condition keep the rows that it cannot decide for a fault.
func passesFaulty(condition expr.Expr, faults []expr.Expr) expr.Expr {
	if len(faults) == 0 {
		return condition
	}
	return &expr.Coalesce{Args: []expr.Expr{condition, expr.IsNull(firstFault(faults), true)}, T: condition.Type()}
}

// node rewrites a tree, and returns the columns in which it then yields faults.
func (d *deferrer) node(place *Node) (faults []Var) {
	if union, ok := (*place).(*Append); ok {
		return d.union(union)
	}
	for _, input := range (*place).Inputs() {
		faults = append(faults, d.node(input)...)
	}
	switch node := (*place).(type) {
	case *Scan:
		faults = d.scan(node)
	case *Project:
		for _, fault := range d.catch(placesOf(node.Exprs)...) {
			v := d.newVar("error", fault.Type())
			node.Vars, node.Exprs, faults = append(slices.Clip(node.Vars), v), append(slices.Clip(node.Exprs), fault), append(faults, v)
		}
	case *Filter:
		condition := expr.And(node.Conditions...)
		if own := d.catch(&condition); len(own) > 0 {
			var added []Var
			node.Input, added = d.project(node.Input, own)
			faults = append(faults, added...)
		}
		if len(faults) > 0 {
			node.Conditions = []expr.Expr{passesFaulty(condition, refs(faults))}
		}
	case *Join:
		// No group could hold these faults, since the row has no match.
		d.catch(exprPlaces(node)...)
	}
	yield(*place, faults...)
	return faults
}

// scan asks for the faults of a view's aggregates, if it reads one whose result can be out of range.
func (d *deferrer) scan(scan *Scan) []Var {
	if scan.Relation.Kind != catalog.MaterializedView {
		return nil
	}
	source, err := BindStoredView(scan.Relation, d.ctx.Scope.Catalog)
	if err != nil || !slices.ContainsFunc(scan.Positions, func(at int) bool {
		return at >= len(source.Keys) && at < len(scan.all) && source.Calls[at-len(source.Keys)].CanFail()
	}) {
		return nil
	}
	scan.Positions = append(scan.Positions, source.FaultColumn())
	return []Var{d.newVar("error", types.Text.Type())}
}

// FaultColumn is the position, past the states of its calls, at which a scan of the view gives
// faults. A scan that asks for it, last, gives NULL for an aggregate that fails.
func (v *View) FaultColumn() int { return len(v.Keys) + 2*len(v.Calls) }

func (d *deferrer) union(union *Append) (faults []Var) {
	for i := range union.Branches {
		if own := d.node(&union.Branches[i].Node); len(own) > 0 {
			faults = append(faults, varOf(d.widenUnion(union, i, firstFault(refs(own))).(*expr.Column)))
		}
	}
	return faults
}

// noteTime sets followsTime.
func (v *View) noteTime(cat *catalog.Catalog) {
	v.followsTime = slices.ContainsFunc(v.Sources, func(source *catalog.Relation) bool {
		if source.Kind != catalog.MaterializedView {
			return false
		}
		below, err := BindStoredView(source, cat)
		return err == nil && (source.TTL != nil || below.IsTimed() || below.followsTime)
	})
}

// FollowsViews reports whether the view follows the changes of another.
func (v *View) FollowsViews() bool {
	return len(v.Streams) == 0 && slices.ContainsFunc(v.Sources, func(source *catalog.Relation) bool { return source.Kind == catalog.MaterializedView })
}
