package plan

import (
	"slices"
	"strconv"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
)

func (b *binder) bindValues(values *ast.Values, outer *scope) (*query, error) {
	sc, node := b.newScope(outer), &Values{Rows: make([][]expr.Expr, len(values.Rows))}
	sc.clause = "VALUES"
	for i, row := range values.Rows {
		var err error
		if node.Rows[i], err = b.bindList(row, sc); err != nil {
			return nil, err
		}
		if len(node.Rows[i]) != len(node.Rows[0]) {
			return nil, sql.Errorf(sql.SyntaxError, "VALUES lists must all be the same length").At(ast.Start(row[0]))
		}
	}
	if len(node.Rows[0]) > sql.MaxResultColumns {
		return nil, sql.Errorf(sql.TooManyColumns, "VALUES lists can have at most %d entries", sql.MaxResultColumns)
	}
	q, column := &query{node: node}, make([]expr.Expr, len(node.Rows))
	for j := range node.Rows[0] {
		for i, row := range node.Rows {
			column[i] = row[j]
		}
		unified, t, err := b.typer.Unify("VALUES", column)
		if err != nil {
			var written []ast.Expr
			for _, row := range values.Rows {
				written = append(written, row[min(j, len(row)-1)])
			}
			return nil, locateMismatch(err, column, written)
		}
		for i, row := range node.Rows {
			row[j] = unified[i]
		}
		v := b.newVar("column"+strconv.Itoa(j+1), t)
		node.Columns, q.outputs = append(node.Columns, v), append(q.outputs, output{name: v.Name, value: v.Ref(), position: values.Position()})
	}
	return q, nil
}

func (b *binder) bindSetOperation(operation *ast.SetOperation, outer *scope) (*query, error) {
	left, err := b.bindQuery(operation.Left, outer)
	if err != nil {
		return nil, err
	}
	right, err := b.bindQuery(operation.Right, outer)
	if err != nil {
		return nil, err
	}
	pair, outputs, err := b.pair(operation, left, right)
	if err != nil {
		return nil, err
	}
	return &query{combine(operation.Operator, pair), outputs}, nil
}

// pair casts the outputs of two queries to their common types.
func (b *binder) pair(operation *ast.SetOperation, left, right *query) (pair Pair, outputs []output, err error) {
	if len(left.outputs) != len(right.outputs) {
		err := sql.Errorf(sql.SyntaxError, "each %s query must have the same number of columns", operation.Operator)
		if len(right.outputs) > 0 {
			err = err.At(right.outputs[0].position)
		}
		return pair, nil, err
	}
	lefts, rights := left.values(), right.values()
	for i, out := range left.outputs {
		unified, t, err := b.typer.Unify(operation.Operator.String(), []expr.Expr{lefts[i], rights[i]})
		if err != nil {
			return pair, nil, sql.Locate(err, right.outputs[i].position)
		}
		if err := checkComparable(t, forEquality); err != nil && (operation.Operator != ast.Union || !operation.All) {
			return pair, nil, sql.Locate(err, out.position)
		}
		lefts[i], rights[i] = unified[0], unified[1]
		v := b.newVar(out.name, t)
		pair.Columns, outputs = append(pair.Columns, v), append(outputs, output{name: out.name, value: v.Ref(), position: out.position})
	}
	pair.All = operation.All
	pair.Left.Node, pair.Left.Reads = b.project(left.node, lefts)
	pair.Right.Node, pair.Right.Reads = b.project(right.node, rights)
	return pair, outputs, nil
}

func combine(operator ast.SetOperator, pair Pair) Node {
	if operator != ast.Union {
		return &SetOperation{pair, operator == ast.Except}
	}
	union := &Append{pair.Base, append(unionBranches(pair.Left, pair.All), unionBranches(pair.Right, pair.All)...)}
	if pair.All {
		return union
	}
	return &Distinct{over(union), pair.Columns}
}

// unionBranches returns the branches of a side that is itself a union, so that
// a chain of unions hashes each row once.
func unionBranches(side Branch, all bool) []Branch {
	node := side.Node
	if distinct, ok := node.(*Distinct); ok && !all && sameVars(distinct.Keys, side.Reads) {
		node = distinct.Input
	}
	if union, ok := node.(*Append); ok && sameVars(union.Columns, side.Reads) {
		return union.Branches
	}
	return []Branch{side}
}

func sameVars(a, b []Var) bool {
	return slices.EqualFunc(a, b, func(x, y Var) bool { return x.ID == y.ID })
}
