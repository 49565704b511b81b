package plan

import (
	"slices"

	"github.com/weirdb/weir/sql/expr"
)

// prune drops the columns of node that nothing above it reads, with the work of
// computing them. It also folds constants, and optimizes the subqueries it meets.
func (o *optimizer) prune(node Node) Node {
	switch node := node.(type) {
	case *Values:
		o.pruneValues(node)
	case *Scan:
		for position, v := range slices.Concat(node.all, node.hidden) {
			if o.used[v.ID] {
				node.Positions = append(node.Positions, position)
			}
		}
		if node.RowIDs {
			o.used[node.Columns[len(node.all)].ID] = true
		}
	case *Project:
		if o.pruneProject(node); len(node.Vars) == 0 {
			return o.prune(node.Input)
		}
	case *Aggregate:
		node.Calls, node.CallVars = usedOf(o, node.Calls, node.CallVars), usedOf(o, node.CallVars, node.CallVars)
	case *Window:
		if node.Calls = slices.DeleteFunc(node.Calls, func(call *WindowCall) bool { return !o.used[call.Var.ID] }); len(node.Calls) == 0 {
			return o.prune(node.Input)
		}
	case *Append:
		for i := range node.Branches {
			node.Branches[i].Reads = usedOf(o, node.Branches[i].Reads, node.Columns)
		}
	case *SetOperation, *Recursion, *CTEScan, *WorkScan, *Modify:
		o.useVars(node.Output())
	}
	base := node.base()
	base.Columns = usedOf(o, base.Columns, base.Columns)
	o.useInputs(node)
	for _, input := range node.Inputs() {
		*input = o.prune(*input)
	}
	switch node := node.(type) {
	case *Limit:
		node.Columns = node.Input.Output()
	case *With:
		node.Columns = node.Input.Output()
	}
	return node
}

// usedOf returns the items whose matching Var is used.
func usedOf[T any](o *optimizer, items []T, vars []Var) (kept []T) {
	for i, v := range vars {
		if o.used[v.ID] {
			kept = append(kept, items[i])
		}
	}
	return kept
}

func (o *optimizer) pruneValues(node *Values) {
	if slices.ContainsFunc(node.Columns, func(v Var) bool { return !o.used[v.ID] }) {
		for _, row := range node.Rows {
			o.useVolatile(node.Columns, row)
		}
		for i, row := range node.Rows {
			node.Rows[i] = usedOf(o, row, node.Columns)
		}
	}
}

func (o *optimizer) pruneProject(node *Project) {
	o.useVolatile(node.Vars, node.Exprs)
	node.Exprs, node.Vars = usedOf(o, node.Exprs, node.Vars), usedOf(o, node.Vars, node.Vars)
}

// useVolatile keeps the values that may be computed for their effects.
func (o *optimizer) useVolatile(vars []Var, values []expr.Expr) {
	for i, v := range vars {
		o.used[v.ID] = o.used[v.ID] || isVolatile(values[i])
	}
}

func (o *optimizer) useVars(vars []Var) {
	for _, v := range vars {
		o.used[v.ID] = true
	}
}

// useInputs marks what node itself reads.
func (o *optimizer) useInputs(node Node) {
	for _, place := range exprPlaces(node) {
		*place = o.fold(*place)
		expr.Walk(*place, func(e expr.Expr) bool {
			switch e := e.(type) {
			case *expr.Column:
				o.used[e.Index] = true
			case *Subquery:
				o.subplan(e.Plan)
			}
			return true
		})
	}
	switch node := node.(type) {
	case *Apply:
		o.useVars(node.Outer)
	case *Window:
		o.useVars(keyVars(slices.Concat(node.Partition, node.Order)))
	case *Sort:
		o.useVars(keyVars(node.Keys))
	case *Limit:
		o.useVars(keyVars(node.Ties))
	case *Distinct:
		o.useVars(node.Keys)
	case *Append:
		for _, branch := range node.Branches {
			o.useVars(branch.Reads)
		}
	case *SetOperation:
		o.useVars(slices.Concat(node.Left.Reads, node.Right.Reads))
	case *Recursion:
		o.useVars(slices.Concat(node.Left.Reads, node.Right.Reads))
	case *With:
		for _, cte := range node.CTEs {
			o.useVars(cte.Reads)
		}
	case *Modify:
		o.useVars(node.Reads)
	}
}
