package parser

import (
	"fmt"

	mysqlast "github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/opcode"

	"github.com/weirdb/weir/sql/parser/ast"
)

// note returns the note behind a marker's name.
func (p *parser) note(marker mysqlast.CIStr) any {
	index := 0
	for _, digit := range []byte(marker.O) {
		index = index*10 + int(digit-'0')
	}
	return p.notes[index]
}

// marked takes `k` or `k`(args) apart. The note is nil for any other node.
func (p *parser) marked(node mysqlast.ExprNode) (note any, args []mysqlast.ExprNode) {
	switch node := node.(type) {
	case *mysqlast.ColumnNameExpr:
		return p.note(node.Name.Name), nil
	case *mysqlast.FuncCallExpr:
		if node.FnName.L != mysqlast.Concat {
			return p.note(node.FnName), node.Args
		}
	}
	return nil, nil
}

func (p *parser) convertExprs(nodes []mysqlast.ExprNode) []ast.Expr {
	if len(nodes) == 0 {
		return nil
	}
	exprs := make([]ast.Expr, len(nodes))
	for i, node := range nodes {
		exprs[i] = p.convertExpr(node)
	}
	return exprs
}

func (p *parser) convertExpr(node mysqlast.ExprNode) ast.Expr {
	switch node := node.(type) {
	case nil:
		return nil
	case *mysqlast.ColumnNameExpr:
		leaf, _ := p.note(node.Name.Name).(ast.Expr)
		return leaf
	case *mysqlast.ParenthesesExpr:
		return p.convertExpr(node.Expr)
	case *mysqlast.FuncCallExpr:
		return p.convertCall(node)
	case *mysqlast.BinaryOperationExpr:
		return p.convertBinary(node)
	case *mysqlast.PatternLikeOrIlikeExpr:
		return p.convertSuffix(node.Expr, node.Pattern)
	case *mysqlast.PatternInExpr:
		return p.convertSuffix(node.Expr, node.List[0])
	case *mysqlast.BetweenExpr:
		note, low := p.marked(node.Left)
		between := note.(*ast.Between)
		between.Arg, between.Low, between.High = p.convertExpr(node.Expr), p.convertExpr(low[0]), p.convertExpr(node.Right)
		return between
	case *mysqlast.CaseExpr:
		return p.convertCase(node)
	case *mysqlast.SubqueryExpr:
		return &ast.Subquery{Query: p.convertQuery(node.Query)}
	case *mysqlast.WindowFuncExpr:
		p.convertWindow(&node.Spec)
		return nil
	}
	panic(fmt.Sprintf("no rule lowers to %T", node))
}

// queryOf returns the query of a converted subquery.
func queryOf(subquery ast.Expr) *ast.Select { return subquery.(*ast.Subquery).Query }

func (p *parser) convertCall(node *mysqlast.FuncCallExpr) ast.Expr {
	if node.FnName.L == mysqlast.Concat {
		return p.convertSuffix(node.Args[0], node.Args[1])
	}
	args := p.convertExprs(node.Args)
	note := p.note(node.FnName)
	if call, ok := note.(*ast.Call); ok {
		call.Args = args
		return call
	}
	return note.(builder)(args)
}

func (p *parser) convertSuffix(left, marker mysqlast.ExprNode) ast.Expr {
	note, args := p.marked(marker)
	return note.(suffix)(p.convertExpr(left), p.convertExprs(args))
}

func (p *parser) convertBinary(node *mysqlast.BinaryOperationExpr) ast.Expr {
	if node.Op == opcode.LogicAnd || node.Op == opcode.LogicOr {
		terms := p.convertChain(nil, node, node.Op)
		pos := ast.Pos(terms[0].Position())
		if node.Op == opcode.LogicAnd {
			return &ast.And{Pos: pos, Args: terms}
		}
		return &ast.Or{Pos: pos, Args: terms}
	}
	note, _ := p.marked(node.R)
	if _, ok := note.(suffix); ok {
		return p.convertSuffix(node.L, node.R)
	}
	left := node.L.(*mysqlast.BinaryOperationExpr)
	note, _ = p.marked(left.R)
	return note.(infix)(p.convertExpr(left.L), p.convertExpr(node.R))
}

// convertChain appends the terms of a chain of AND or of OR.
func (p *parser) convertChain(terms []ast.Expr, node mysqlast.ExprNode, op opcode.Op) []ast.Expr {
	link, ok := node.(*mysqlast.BinaryOperationExpr)
	if !ok || link.Op != op {
		return append(terms, p.convertExpr(node))
	}
	terms = p.convertChain(terms, link.L, op)
	note, rest := p.marked(link.R)
	if _, ok := note.(chainTail); ok {
		return append(terms, p.convertExprs(rest)...)
	}
	return append(terms, p.convertExpr(link.R))
}

func (p *parser) convertCase(node *mysqlast.CaseExpr) ast.Expr {
	result := &ast.Case{Arg: p.convertExpr(node.Value)}
	for _, when := range node.WhenClauses {
		result.Whens = append(result.Whens, ast.When{Condition: p.convertExpr(when.Expr), Result: p.convertExpr(when.Result)})
	}
	result.Else = p.convertExpr(node.ElseClause)
	return result
}

func (p *parser) convertItems(items []*mysqlast.ByItem) []ast.Expr {
	exprs := make([]ast.Expr, len(items))
	for i, item := range items {
		exprs[i] = p.convertExpr(item.Expr)
	}
	return exprs
}

func (p *parser) convertWindow(spec *mysqlast.WindowSpec) *ast.Window {
	window := p.note(spec.Ref).(*ast.Window)
	if spec.PartitionBy != nil {
		window.PartitionBy = p.convertItems(spec.PartitionBy.Items)
	}
	p.convertItems(spec.OrderBy.Items)
	return window
}
