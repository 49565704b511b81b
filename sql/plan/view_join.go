package plan

import (
	"slices"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
)

func anyNode(node Node, match func(Node) bool) bool {
	return match(node) || slices.ContainsFunc(node.Inputs(), func(input *Node) bool { return anyNode(*input, match) })
}

// ReadsStream reports whether a stream is scanned under node.
func ReadsStream(node Node) bool {
	return anyNode(node, func(node Node) bool {
		scan, ok := node.(*Scan)
		return ok && scan.Relation.Kind == catalog.Stream
	})
}

// Contains reports whether part is node or lies under it.
func Contains(node, part Node) bool {
	return anyNode(node, func(node Node) bool { return node == part })
}

// eachScan calls visit for each scan that node only filters, extends and joins, with keys in terms of its columns.
func eachScan(node Node, keys []expr.Expr, visit func(*Scan, []expr.Expr)) {
	switch node := node.(type) {
	case *Scan:
		visit(node, keys)
	case *Project:
		keys = slices.Clone(keys)
		for i, key := range keys {
			keys[i] = substitute(key, node.Vars, node.Exprs)
		}
		eachScan(node.Input, keys, visit)
	case *Filter, *Barrier, *Join:
		for _, input := range node.Inputs() {
			eachScan(*input, keys, visit)
		}
	}
}

// ProbeThrough returns a way to find the rows of a view's join input that have given keys, or nil.
func ProbeThrough(node Node, keys []expr.Expr) (best *Probe) {
	eachScan(node, keys, func(scan *Scan, keys []expr.Expr) {
		if probe := findProbe(scan, keys, true); probe != nil && (best == nil || probe.isUnique()) {
			best = probe
		}
	})
	return best
}

// MissingIndex returns a table and the columns of an index without which a
// change would have to read a whole side of one of the view's joins, or nil.
func (v *View) MissingIndex() (table *catalog.Relation, columns []catalog.ColumnID) {
	lacks := func(side Node, keys []expr.Expr) bool {
		if ReadsStream(side) || ProbeThrough(side, keys) != nil {
			return false
		}
		eachScan(side, keys, func(scan *Scan, keys []expr.Expr) {
			if table != nil {
				return
			}
			for position, column := range scan.all {
				isKey := func(key expr.Expr) bool { return asColumn(key) != nil && asColumn(key).Index == column.ID }
				if scan.Relation.Kind == catalog.Table && slices.ContainsFunc(keys, isKey) {
					table, columns = scan.Relation, append(columns, scan.Relation.Columns[position].ID)
				}
			}
		})
		return table != nil
	}
	anyNode(v.Input, func(node Node) bool {
		join, ok := node.(*Join)
		return ok && (lacks(join.Left, join.LeftKeys) || lacks(join.Right, join.RightKeys))
	})
	return table, columns
}

// HasJoin reports whether the view joins anything.
func (v *View) HasJoin() bool {
	return anyNode(v.Input, func(node Node) bool {
		_, ok := node.(*Join)
		return ok
	})
}
