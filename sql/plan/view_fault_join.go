package plan

import (
	"slices"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// maySpoil reports whether a fault can be why an expression is NULL.
func (d *deferrer) maySpoil(e expr.Expr) bool {
	return d.defers(e) || e != nil && readsAny(e, d.spoiled)
}

// join is node for a join. A pair whose condition fails is kept, with its fault.
func (d *deferrer) join(place *Node, join *Join) (faults []Var) {
	for i, keys := range [...][]expr.Expr{join.LeftKeys, join.RightKeys} {
		side := join.Inputs()[i]
		own := d.node(side)
		d.noteUnjoined(*side, keys, own)
		faults = append(faults, own...)
	}
	yield(join, faults...)
	condition := expr.And(join.Conditions...)
	if !d.maySpoil(condition) {
		return faults
	}
	own := d.catch(&condition)
	join.Conditions = []expr.Expr{passesFaulty(condition, append(refs(faults), own...))}
	if len(own) == 0 {
		return faults
	}
	read, _ := partition(slices.Concat(join.Left.Output(), join.Right.Output()), func(v Var) bool { return readsAny(condition, []Var{v}) })
	yield(join, read...)
	var added []Var
	*place, added = d.project(join, own)
	return append(faults, added...)
}

// noteUnjoined keeps the faults of those rows of a join's side that have no key.
func (d *deferrer) noteUnjoined(side Node, keys []expr.Expr, faults []Var) {
	if !slices.ContainsFunc(keys, d.maySpoil) {
		return
	}
	fault := firstFault(append(refs(faults), d.catch(placesOf(keys)...)...))
	lacksKey := expr.IsNull(keys[0], false)
	for _, key := range keys[1:] {
		lacksKey = expr.Or(lacksKey, expr.IsNull(key, false))
	}
	node, read := d.project(filtered(side, []expr.Expr{lacksKey, expr.IsNull(fault, true)}), []expr.Expr{fault})
	d.unjoined = append(d.unjoined, Branch{node, read})
}

// withUnjoined adds to a view's whole input a row of NULLs for each that is unjoined, since no
// group of its own could hold its fault. It returns the columns in which the input then has faults.
func (d *deferrer) withUnjoined(input *Node, faults []Var) []Var {
	if len(d.unjoined) == 0 {
		return faults
	}
	columns, fault := (*input).Output(), d.newVar("error", types.Text.Type())
	node, reads := d.project(*input, append(refs(columns), expr.Null(fault.Type)))
	union := &Append{Base{append(slices.Clip(columns), fault)}, []Branch{{node, reads}}}
	for _, rows := range d.unjoined {
		var values []expr.Expr
		for _, column := range columns {
			values = append(values, expr.Null(column.Type))
		}
		node, reads := d.project(rows.Node, append(values, rows.Reads[0].Ref()))
		union.Branches = append(union.Branches, Branch{node, reads})
	}
	*input = union
	return append(faults, fault)
}
