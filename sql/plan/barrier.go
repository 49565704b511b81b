package plan

import (
	"slices"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
)

// A Barrier keeps the rows that a relation's policies allow. It upholds that a
// hidden row has no effect that a reader can see:
//  1. The optimizer moves nothing beneath it that could fail or have an effect.
//  2. A row on which the conditions fail is hidden.
//  3. EXPLAIN ANALYZE measures nothing beneath it.
//
// One with no conditions encloses an ordinary view, whose own barriers are
// further down. It keeps the reader from the rows that the view reads and drops.
type Barrier struct {
	Unary
	Relation   *catalog.Relation
	Conditions []expr.Expr
}

// Encloses reports whether the barrier is the one around an ordinary view.
func (b *Barrier) Encloses() bool { return b.Conditions == nil }

// HasSubquery reports whether the conditions run a query.
func HasSubquery(conditions ...expr.Expr) bool {
	return slices.ContainsFunc(conditions, containsSubquery)
}

// guard tests a policy's condition as far down in node as it can, so that a
// view's own expressions do not meet hidden rows.
func guard(node Node, relation *catalog.Relation, condition expr.Expr) Node {
	inputs, lowered := lower(node, condition)
	if inputs == nil {
		return &Barrier{over(node), relation, expr.Conjuncts(condition)}
	}
	for i, input := range inputs {
		*input = guard(*input, relation, lowered[i])
	}
	return node
}

// lower returns the inputs of node on which conditions do the work of one on its result, if there are any.
func lower(node Node, condition expr.Expr) (inputs []*Node, lowered []expr.Expr) {
	same := []expr.Expr{condition}
	switch node := node.(type) {
	case *Filter, *Sort:
		return node.Inputs(), same
	case *With:
		return []*Node{&node.Input}, same
	case *Project:
		return lowerThrough(&node.Input, condition, node.Vars, node.Exprs)
	case *Aggregate:
		if len(node.Sets) == 1 && len(node.Keys) > 0 && readsOnly(condition, node.KeyVars) {
			return lowerThrough(&node.Input, condition, node.KeyVars, node.Keys)
		}
	case *Distinct:
		if readsOnly(condition, node.Keys) {
			return node.Inputs(), same
		}
	case *Window:
		if readsOnly(condition, keyVars(node.Partition)) {
			return node.Inputs(), same
		}
	case *Expand:
		if readsOnly(condition, node.Input.Output()) {
			return node.Inputs(), same
		}
	case *Join:
		if node.Kind != Full && readsOnly(condition, node.Left.Output()) {
			return []*Node{&node.Left}, same
		}
		if node.Kind == Inner && readsOnly(condition, node.Right.Output()) {
			return []*Node{&node.Right}, same
		}
	case *Append:
		if !containsSubquery(condition) {
			for _, branch := range node.Branches {
				lowered = append(lowered, substitute(condition, node.Columns, refs(branch.Reads)))
			}
			return node.Inputs(), lowered
		}
	}
	return nil, nil
}

// maxLoweredNodes keeps nested projections from doubling a condition at each.
const maxLoweredNodes = 10_000

// lowerThrough is lower for a node that computes vars as values.
func lowerThrough(input *Node, condition expr.Expr, vars []Var, values []expr.Expr) ([]*Node, []expr.Expr) {
	for i, value := range values {
		if readsAny(condition, vars[i:i+1]) && (isVolatile(value) || containsSubquery(value)) {
			return nil, nil
		}
	}
	lowered, nodes := substitute(condition, vars, values), 0
	if expr.Contains(lowered, func(expr.Expr) bool { nodes++; return nodes > maxLoweredNodes }) {
		return nil, nil
	}
	return []*Node{input}, []expr.Expr{lowered}
}

// pushBarrier is push for a Barrier.
func (o *optimizer) pushBarrier(node *Barrier, conditions []expr.Expr) Node {
	own, possible := o.simplify(node.Conditions)
	switch {
	case !possible:
		return &Values{Base: node.Base}
	case len(own) == 0 && !node.Encloses():
		// The policy shows every row.
		return o.push(node.Input, conditions)
	}
	node.Conditions = own
	if scan, ok := node.Input.(*Scan); ok && !o.maintained {
		// Keys and bounds are computed before the scan starts, whatever rows it finds.
		rest := chooseIndex(scan, slices.Concat(slices.DeleteFunc(slices.Clone(own), isVolatile), conditions))
		return o.filter(node, slices.DeleteFunc(rest, func(e expr.Expr) bool { return slices.Contains(own, e) }))
	}
	early, late := partition(conditions, expr.IsHarmless)
	node.Input = o.push(node.Input, early)
	return o.filter(node, late)
}

func (d *describer) barrier(node *Barrier) (title string, details []string) {
	return "Policy on " + node.Relation.Name, labelled("Allows", d.optional(expr.And(node.Conditions...)))
}
