package plan

import (
	"slices"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// avoidSort returns the input of sort if an index can give it in that order.
func avoidSort(sort *Sort, limited bool) Node {
	scan, ids := scanUnder(sort.Input, refs(keyVars(sort.Keys)))
	if scan == nil {
		return sort
	}
	backward := len(ids) > 0 && sort.Keys[0].Descending
	for i, key := range sort.Keys {
		// An index has its NULLs last.
		if key.Descending != backward || key.NullsFirst != backward && !scan.isNotNull(ids[i]) {
			return sort
		}
	}
	if !scan.orderBy(ids, backward, limited) {
		return sort
	}
	return sort.Input
}

func (s *Scan) isNotNull(id int) bool {
	at := Position(s.all, id)
	return at >= 0 && s.Relation.Kind == catalog.Table && s.Relation.Columns[at].NotNull
}

// orderBy makes s yield its rows in the order of some columns, if an index can.
// One that is slower than a plain scan is worth it only for the first few rows.
func (s *Scan) orderBy(ids []int, backward, limited bool) bool {
	if backward && s.Relation.Kind != catalog.Table {
		return false
	}
	for _, p := range s.paths() {
		if p.index == nil || !s.isSortedBy(p, ids) {
			continue
		}
		if s.Index == nil && (limited || p.index.Primary && !backward) {
			if s.Index = p.index; len(s.Keys) == 0 {
				var a access
				s.matchRange(&a, p.columns[0], s.conditions)
				s.Low, s.High = a.low, a.high
			}
		}
		if s.Index == p.index {
			s.Backward = backward
			return true
		}
	}
	return false
}

func (s *Scan) isSortedBy(p path, ids []int) bool {
	for i, column := range p.columns {
		if len(ids) > 0 && ids[0] == column.ID {
			ids = ids[1:]
		} else if i >= len(s.Keys) || s.Keys[i].isList() {
			break
		}
	}
	return len(ids) == 0
}

// readExtreme gives a lone min or max just the row at one end of an index.
func readExtreme(node *Aggregate) {
	if len(node.Keys) > 0 || len(node.Calls) != 1 {
		return
	}
	call := node.Calls[0]
	if call.Name != "min" && call.Name != "max" || call.Filter != nil {
		return
	}
	scan, ids := scanUnder(node.Input, call.Args)
	if scan == nil || scan.Relation.Kind != catalog.Table {
		return
	}
	// A condition on another column may put the first row that counts far from the end.
	if scan.Index == nil && slices.ContainsFunc(scan.conditions, func(e expr.Expr) bool {
		return findColumn(e, func(id int) bool { return id != ids[0] && Position(scan.all, id) >= 0 }) != nil
	}) {
		return
	}
	if scan.orderBy(ids, call.Name == "max", true) {
		values := filtered(node.Input, []expr.Expr{expr.IsNull(call.Args[0], true)})
		node.Input = &Limit{Unary: over(values), Count: expr.Int(types.Int8, 1)}
	}
}
