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
	// spoiled are the columns that are NULL where something has failed.
	spoiled []Var
	// unjoined has the rows that match nothing because a join key fails. Each branch reads their fault.
	unjoined []Branch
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
	d := &deferrer{binder: b, all: v.followsTime}
	faults := refs(d.withUnjoined(&v.Input, d.node(&v.Input)))
	if s := v.Sliding; s != nil {
		faults = append(faults, d.catch(placesOf(s.Enters, s.Leaves)...)...)
		countFaulty(s.Enters, aggregate.Always, faults)
		countFaulty(s.Leaves, aggregate.Never, faults)
	}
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
	return expr.Contains(e, isOfSource) || d.all && asColumn(e) == nil && !expr.IsHarmless(e) && len(expr.ColumnsOf(e)) > 0
}

func isOfSource(e expr.Expr) bool {
	h, ok := e.(*handled)
	return ok && h.how == ofSource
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

// countFaulty makes a row count until its source mends, if a fault leaves it with no time for some bounds of a window.
func countFaulty(bounds []expr.Expr, open int64, faults []expr.Expr) {
	for i := 0; i < len(bounds) && len(faults) > 0; i++ {
		t := bounds[i].Type()
		ifFaulty := &expr.Case{Args: []expr.Expr{expr.IsNull(firstFault(faults), true), expr.Int(types.Timestamptz, open), expr.Null(t)}, T: t}
		bounds[i] = OrNull(&expr.Coalesce{Args: []expr.Expr{bounds[i], ifFaulty}, T: t})
	}
}

// node rewrites a tree, and returns the columns in which it then yields faults.
func (d *deferrer) node(place *Node) (faults []Var) {
	switch node := (*place).(type) {
	case *Append:
		return d.union(node)
	case *Join:
		return d.join(place, node)
	}
	for _, input := range (*place).Inputs() {
		faults = append(faults, d.node(input)...)
	}
	switch node := (*place).(type) {
	case *Scan:
		if faults = d.readFaults(node); faults != nil {
			d.spoiled = append(d.spoiled, slices.DeleteFunc(slices.Clone(node.Columns), func(v Var) bool { return Position(node.all[:node.groupKeys], v.ID) >= 0 })...)
		}
	case *Project:
		for i, e := range node.Exprs {
			if d.maySpoil(e) {
				d.spoiled = append(d.spoiled, node.Vars[i])
			}
		}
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
	}
	yield(*place, faults...)
	return faults
}

// readFaults asks for the faults of a view's aggregates, if it reads one whose result can be out of range.
func (b *binder) readFaults(scan *Scan) []Var {
	if scan.Relation.Kind != catalog.MaterializedView {
		return nil
	}
	source, err := BindStoredView(scan.Relation, b.ctx.Scope.Catalog)
	if err != nil || !slices.ContainsFunc(scan.Positions, func(at int) bool {
		return at >= len(source.Keys) && at < len(scan.all) && source.Calls[at-len(source.Keys)].CanFail()
	}) {
		return nil
	}
	scan.Positions = append(scan.Positions, source.FaultColumn())
	return []Var{b.newVar("error", types.Text.Type())}
}

// FaultColumn is the position, past the states of its calls, at which a scan of the view gives
// faults. A scan that asks for it, last, gives NULL for an aggregate that fails.
func (v *View) FaultColumn() int { return len(v.Keys) + 2*len(v.Calls) }

func (d *deferrer) union(union *Append) (faults []Var) {
	for i := range union.Branches {
		if own := d.node(&union.Branches[i].Node); len(own) > 0 {
			faults = append(faults, varOf(d.widenUnion(union, i, firstFault(refs(own))).(*expr.Column)))
		}
		for c, read := range union.Branches[i].Reads {
			if Position(d.spoiled, read.ID) >= 0 {
				d.spoiled = append(d.spoiled, union.Columns[c])
			}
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
