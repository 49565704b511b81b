package plan

import (
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// bindArrival makes the calls that depend on the order of arrival follow the
// order in which the rows of input were last written, if those come from tables.
func (b *binder) bindArrival(calls []*aggregate.Call, input Node) error {
	if !slices.ContainsFunc(calls, (*aggregate.Call).TakesArrival) || ReadsStream(input) {
		return nil
	}
	ranks, err := b.writeOrder(input)
	for _, call := range calls {
		if call.TakesArrival() {
			call.Args = slices.Concat(call.Args, ranks)
		}
	}
	return err
}

// writeOrder returns what node's rows sort by in the order of their last write.
// A joined row is as new as its newest part, and the others break its ties.
func (b *binder) writeOrder(node Node) ([]expr.Expr, error) {
	ranks := refs(b.writeNumbers(node))
	if len(ranks) == 0 || len(ranks) == 1 && !anyNode(node, isJoin) {
		return ranks, nil
	}
	for i, rank := range ranks {
		ranks[i] = &expr.Coalesce{Args: []expr.Expr{rank, expr.Int(types.Int8, 0)}, T: rank.Type()}
	}
	newest, err := b.typer.Call("greatest", slices.Clone(ranks))
	return append([]expr.Expr{newest}, ranks...), err
}

func isJoin(node Node) bool {
	switch node.(type) {
	case *Join, *Apply:
		return true
	}
	return false
}

// writeNumbers makes node yield the write number of each table that its rows are
// made of. It stops at a step that gives rows an order, or makes new ones.
func (b *binder) writeNumbers(node Node) (numbers []Var) {
	switch node := node.(type) {
	case *Scan:
		if node.Relation.Kind == catalog.Table && !node.RowIDs {
			numbers = b.hiddenColumns(node, 1, "write number", types.Int8)
		}
	case *Filter, *Barrier, *Project, *Expand, *Join, *Apply, *Limit:
		for _, input := range node.Inputs() {
			numbers = append(numbers, b.writeNumbers(*input)...)
		}
	case *With:
		numbers = b.writeNumbers(node.Input)
	case *CTEScan:
		for _, number := range b.writeNumbers(node.CTE.Node) {
			numbers = append(numbers, b.readOfMember(node, number))
		}
	case *Append:
		numbers = b.writeNumbersOfUnion(node)
	}
	yield(node, numbers...)
	return numbers
}

// writeNumbersOfUnion gives the rows of each branch their own numbers, and zero for those that they lack.
func (b *binder) writeNumbersOfUnion(node *Append) (numbers []Var) {
	ranks := make([][]expr.Expr, len(node.Branches))
	for i, branch := range node.Branches {
		if ranks[i], _ = b.writeOrder(branch.Node); len(ranks[i]) == 0 {
			return nil
		}
		for len(numbers) < len(ranks[i]) {
			numbers = append(numbers, b.newVar("write number", types.Int8.Type()))
		}
	}
	for i := range node.Branches {
		for len(ranks[i]) < len(numbers) {
			ranks[i] = append(ranks[i], expr.Int(types.Int8, 0))
		}
		branch := &node.Branches[i]
		wider, added := b.project(branch.Node, ranks[i])
		*branch = Branch{wider, slices.Concat(branch.Reads, added)}
	}
	return numbers
}

// hiddenColumns returns the n columns that a scan has past its relation's own.
func (b *binder) hiddenColumns(scan *Scan, n int, name string, kind types.Kind) []Var {
	for len(scan.hidden) < n {
		scan.hidden = append(scan.hidden, b.newVar(name, kind.Type()))
	}
	yield(scan, scan.hidden...)
	return scan.hidden
}

// yield adds to the columns of node those of vars that it lacks.
func yield(node Node, vars ...Var) {
	for _, v := range vars {
		if base := node.base(); Position(base.Columns, v.ID) < 0 {
			base.Columns = append(slices.Clip(base.Columns), v)
		}
	}
}

// readOfMember returns the column in which scan reads v, a column of its member's node.
func (b *binder) readOfMember(scan *CTEScan, v Var) Var {
	cte := scan.CTE
	if Position(cte.Reads, v.ID) < 0 {
		cte.Reads = append(slices.Clip(cte.Reads), v)
		for _, reader := range cte.readers {
			yield(reader, b.newVar(v.Name, v.Type))
		}
	}
	return scan.Columns[Position(cte.Reads, v.ID)]
}

// ReadsWriteNumber reports whether the view reads the write numbers of a table's rows.
func (v *View) ReadsWriteNumber(table catalog.ID) bool {
	return anyNode(v.Input, func(node Node) bool {
		scan, ok := node.(*Scan)
		return ok && scan.Relation.ID == table && len(scan.hidden) > 0
	})
}
