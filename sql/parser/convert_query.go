package parser

import (
	"cmp"

	mysqlast "github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

func (p *parser) convertQuery(node mysqlast.Node) *ast.Select {
	if set, ok := node.(*mysqlast.SetOprStmt); ok {
		return p.addClauses(p.convertSetOperations(set.SelectList.Selects), set.With, set.OrderBy)
	}
	single := node.(*mysqlast.SelectStmt)
	return p.addClauses(p.convertTerm(single), single.With, single.OrderBy)
}

// addClauses adds WITH and the tail to a query, which may have its own from inside parentheses.
func (p *parser) addClauses(query *ast.Select, with *mysqlast.WithClause, order *mysqlast.OrderByClause) *ast.Select {
	if order != nil {
		note, _ := p.marked(order.Items[0].Expr)
		p.convertItems(order.Items[1:])
		note.(*queryTail).addTo(query)
	}
	if with != nil {
		outer := p.convertWith(with)
		if query.With != nil {
			panic(errorAt(outer.Pos, sql.SyntaxError, "multiple WITH clauses not allowed"))
		}
		query.With, query.Pos = outer, outer.Pos
	}
	return query
}

func (t *queryTail) addTo(query *ast.Select) {
	repeated := func(clause string, pos ast.Pos) *sql.Error {
		return errorAt(pos, sql.SyntaxError, "multiple %s clauses not allowed", clause)
	}
	switch {
	case t.orderBy != nil && query.OrderBy != nil:
		panic(repeated("ORDER BY", ast.Pos(ast.Start(t.orderBy[0].Expr))))
	case t.offset != nil && query.Offset != nil:
		panic(repeated("OFFSET", t.offsetPos))
	case t.limit != nil && query.Limit != nil:
		panic(repeated("LIMIT", t.limitPos))
	}
	query.OrderBy, query.Locking = append(query.OrderBy, t.orderBy...), append(query.Locking, t.locking...)
	query.Limit, query.Offset = cmp.Or(query.Limit, t.limit), cmp.Or(query.Offset, t.offset)
	if t.tiesPos != 0 && query.OrderBy == nil {
		panic(errorAt(t.tiesPos, sql.SyntaxError, "WITH TIES cannot be specified without ORDER BY clause"))
	}
	query.WithTies = query.WithTies || t.tiesPos != 0
}

func (p *parser) convertWith(clause *mysqlast.WithClause) *ast.With {
	with := p.note(clause.CTEs[0].Name).(*ast.With)
	for i, table := range with.Queries {
		if table.Query == nil {
			table.Query = p.convertQuery(clause.CTEs[i].Query.Query)
		}
	}
	return with
}

var setOperations = map[mysqlast.SetOprType]ast.SetOperation{
	mysqlast.Union:     {Operator: ast.Union},
	mysqlast.UnionAll:  {Operator: ast.Union, All: true},
	mysqlast.Intersect: {Operator: ast.Intersect}, mysqlast.IntersectAll: {Operator: ast.Intersect, All: true},
	mysqlast.Except: {Operator: ast.Except}, mysqlast.ExceptAll: {Operator: ast.Except, All: true},
}

// convertSetOperations groups TiDB's flat list: INTERSECT first, then from the left.
func (p *parser) convertSetOperations(terms []mysqlast.Node) *ast.Select {
	query := p.convertTerm(terms[0].(*mysqlast.SelectStmt))
	last := &query // The right operand of the last UNION or EXCEPT.
	for _, node := range terms[1:] {
		term := node.(*mysqlast.SelectStmt)
		operation := setOperations[*term.AfterSetOperator]
		left := last
		if operation.Operator != ast.Intersect {
			left, last = &query, &operation.Right
		}
		operation.Pos, operation.Left, operation.Right = (*left).Pos, *left, p.convertTerm(term)
		*left = selectOf(&operation)
	}
	return query
}

func selectOf(body ast.QueryBody) *ast.Select {
	return &ast.Select{Source: ast.Source{Pos: ast.Pos(body.Position())}, Body: body}
}

func (p *parser) convertTerm(node *mysqlast.SelectStmt) *ast.Select {
	if node.Kind == mysqlast.SelectStmtKindValues {
		note, _ := p.marked(node.Lists[0].Values[0])
		values := note.(*ast.Values)
		for _, row := range node.Lists[1:] {
			values.Rows = append(values.Rows, p.convertExprs(row.Values))
		}
		return selectOf(values)
	}
	if inner, ok := node.Fields.Fields[0].Expr.(*mysqlast.SubqueryExpr); ok {
		return p.convertQuery(inner.Query)
	}
	return selectOf(p.convertCore(node))
}

func (p *parser) convertCore(node *mysqlast.SelectStmt) *ast.SelectCore {
	note, distinctOn := p.marked(node.Fields.Fields[0].Expr)
	core := note.(*ast.SelectCore)
	core.DistinctOn = p.convertExprs(distinctOn)
	if fields := node.Fields.Fields[1:]; len(fields) > 0 {
		core.Targets = make([]ast.Target, len(fields))
		for i, field := range fields {
			if core.Targets[i].Expr = p.convertExpr(field.Expr); field.AsName.O != "" {
				core.Targets[i].Alias = p.note(field.AsName).(string)
			}
		}
	}
	if node.From != nil {
		core.From = p.convertFrom(nil, node.From.TableRefs)
	}
	core.Where = p.convertExpr(node.Where)
	if node.GroupBy != nil {
		core.GroupBy = p.convertItems(node.GroupBy.Items)
	}
	if node.Having != nil {
		core.Having = p.convertExpr(node.Having.Expr)
	}
	for i := range node.WindowSpecs {
		core.Windows = append(core.Windows, p.convertWindow(&node.WindowSpecs[i]))
	}
	return core
}

// convertFrom appends the items of a list, which TiDB has as joins without ON.
func (p *parser) convertFrom(items []ast.TableExpr, node mysqlast.ResultSetNode) []ast.TableExpr {
	if join, ok := node.(*mysqlast.Join); ok && join.On == nil {
		return p.convertFrom(p.convertFrom(items, join.Left), join.Right)
	}
	if item := p.convertTable(node); item != nil {
		return append(items, item)
	}
	return items
}

func (p *parser) convertTable(node mysqlast.ResultSetNode) ast.TableExpr {
	switch node := node.(type) {
	case *mysqlast.Join:
		note, condition := p.marked(node.On.Expr)
		join := note.(*ast.Join)
		if join.Left, join.Right = p.convertTable(node.Left), p.convertTable(node.Right); condition != nil {
			join.On = p.convertExpr(condition[0])
		}
		return join
	case *mysqlast.TableSource:
		if name, ok := node.Source.(*mysqlast.TableName); ok {
			table, _ := p.note(name.Name).(ast.TableExpr)
			return table
		}
		if derived, ok := p.note(node.AsName).(*ast.DerivedTable); ok {
			derived.Query = p.convertQuery(node.Source)
			return derived
		}
		return p.convertFunctionTable(node)
	}
	return nil
}

func (p *parser) convertFunctionTable(node *mysqlast.TableSource) ast.TableExpr {
	table := p.note(node.AsName).(*ast.FunctionTable)
	for _, field := range node.Source.(*mysqlast.SelectStmt).Fields.Fields {
		call, ok := p.convertExpr(field.Expr).(*ast.Call)
		if !ok {
			panic(sql.Unsupported("a cast in FROM").At(int(table.Pos)))
		}
		table.Calls = append(table.Calls, call)
	}
	return table
}
