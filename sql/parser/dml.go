package parser

import (
	mysqlast "github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

// queryOrChange parses a query, INSERT, UPDATE or DELETE.
func (p *parser) queryOrChange() ast.Statement {
	if p.atChange() {
		return p.change()
	}
	if statement := p.voltChange(); statement != nil {
		return statement
	}
	return p.convertQuery(p.throughTiDB(p.query))
}

// atChange reports whether DML comes next, perhaps after a WITH clause.
func (p *parser) atChange() bool {
	n := 0
	if p.at("with") {
		// The clause ends at a parenthesis that neither AS nor a comma follows.
		for n = 1; p.index+n < len(p.tokens); n++ {
			if closer := int(p.peek(n).closer); closer != 0 {
				n = closer - p.index
				if next := p.peek(n + 1).key; next != "as" && next != "," {
					n++
					break
				}
			} else if key := p.peek(n).key; key == "(" || key == ")" {
				return false
			}
		}
	}
	key := p.peek(n).key
	return key == "insert" || key == "update" || key == "delete" || key == "merge"
}

// change parses INSERT, UPDATE or DELETE. The clauses that MySQL's statements
// lack are parsed by themselves.
func (p *parser) change() ast.Statement {
	outer := p.enter()
	var with *ast.With
	if p.at("with") {
		with = p.parseWith()
	}
	p.refuse("MERGE", "merge")
	var statement ast.Statement
	switch p.expectAny("insert", "update", "delete") {
	case "insert":
		statement = p.insert(with)
	case "update":
		statement = p.update(with)
	default:
		statement = p.delete(with)
	}
	p.leave(outer, 2)
	return statement
}

// parseClause parses a clause that lower emits, as part of a select of its own.
func (p *parser) parseClause(lower func()) *ast.SelectCore {
	return p.convertCore(p.throughTiDB(func() {
		p.emit("select ")
		p.mark(&ast.SelectCore{})
		lower()
	}).(*mysqlast.SelectStmt))
}

func (p *parser) parseWith() *ast.With {
	return p.convertWith(p.throughTiDB(func() {
		p.withClause()
		p.emit("select ")
		p.mark(nil)
	}).(*mysqlast.SelectStmt).With)
}

// parseFrom parses the FROM of UPDATE or the USING of DELETE, if it is there.
func (p *parser) parseFrom(keyword string) []ast.TableExpr {
	if !p.accept(keyword) {
		return nil
	}
	return p.parseClause(func() {
		p.emit(" from ")
		p.fromList()
	}).From
}

func (p *parser) returning() []ast.Target {
	if !p.accept("returning") {
		return nil
	}
	p.refuse("RETURNING WITH", "with")
	return p.parseClause(func() {
		p.emit(",")
		p.list(p.target)
	}).Targets
}

func (p *parser) insert(with *ast.With) ast.Statement {
	p.expect("into")
	node := &ast.Insert{With: with, Table: &ast.Table{Name: p.qualifiedName()}}
	if p.accept("as") {
		node.Table.Alias.Name = p.name()
	}
	if !p.acceptPhrase("default", "values") {
		if p.at("(") && !p.opensQuery(0) && p.peek(1).key != "(" {
			node.Columns = parenthesizedList(p, p.assignedColumn)
		}
		node.Overriding = p.overriding()
		if node.Literals = p.literalRows(); node.Literals == nil {
			node.Query = p.insertedQuery()
		}
	}
	if p.at("on") {
		node.OnConflict = p.onConflict()
	}
	node.Returning = p.returning()
	return node
}

// insertedQuery emits insert into `k` (query). The parentheses keep VALUES a query.
func (p *parser) insertedQuery() *ast.Select {
	return p.convertQuery(p.throughTiDB(func() {
		p.emit("insert into ")
		p.mark(nil)
		p.emit(" (")
		p.query()
		p.emit(")")
	}).(*mysqlast.InsertStmt).Select)
}

func (p *parser) assignedColumn() ast.Ident {
	column := p.ident()
	if p.atAny("[", ".") {
		panic(p.unsupported("assigning to an element or a field of a column"))
	}
	return column
}

func (p *parser) overriding() ast.Overriding {
	switch {
	case !p.accept("overriding"):
		return ast.NoOverriding
	case p.acceptPhrase("user", "value"):
		return ast.OverridingUserValue
	}
	p.expect("system", "value")
	return ast.OverridingSystemValue
}

func (p *parser) onConflict() *ast.OnConflict {
	node := &ast.OnConflict{Pos: p.pos()}
	p.expect("on", "conflict")
	if p.at("(") {
		node.TargetPos = p.pos()
		node.Target = parenthesizedList(p, p.indexElement)
		node.TargetWhere = p.parseWhere()
	} else if p.acceptPhrase("on", "constraint") {
		node.Constraint = p.name()
	}
	if p.expect("do"); !p.accept("nothing") {
		p.expect("update")
		node.Set, node.Where = p.parseUpdate(func() {}, p.expression)
	}
	return node
}

// changedTable reads the table of UPDATE or DELETE, and its alias.
func (p *parser) changedTable() *ast.Table {
	table := &ast.Table{Name: p.relationName()}
	if p.accept("as") || p.token().isName() && !p.at("set") {
		table.Alias.Name = p.name()
	}
	return table
}

func (p *parser) changeCondition() {
	p.refuse("WHERE CURRENT OF", "current", "of")
	p.expression()
}

func (p *parser) update(with *ast.With) ast.Statement {
	node := &ast.Update{With: with, Table: p.changedTable()}
	node.Set, node.Where = p.parseUpdate(func() { node.From = p.parseFrom("from") }, p.changeCondition)
	node.Returning = p.returning()
	return node
}

// parseUpdate parses SET and WHERE as update `k` set `k` = value, .. where ..,
// and calls between for what stands between the two.
func (p *parser) parseUpdate(between, condition func()) (set []ast.Assignment, where ast.Expr) {
	update := p.throughTiDB(func() {
		p.emit("update ")
		p.mark(nil)
		p.pass("set", " set ")
		p.list(p.assignment)
		if between(); p.passIf("where", " where ") {
			condition()
		}
	}).(*mysqlast.UpdateStmt)
	for _, item := range update.List {
		set = p.note(item.Column.Name).(assignmentTarget).assign(set, p.convertExpr(item.Expr))
	}
	return set, p.convertExpr(update.Where)
}

// An assignmentTarget is the note for the left side of an item of SET.
type assignmentTarget struct {
	columns       []ast.Ident
	parenthesized bool
}

func (p *parser) assignment() {
	if p.at("(") {
		p.mark(assignmentTarget{columns: parenthesizedList(p, p.assignedColumn), parenthesized: true})
	} else {
		p.mark(assignmentTarget{columns: []ast.Ident{p.assignedColumn()}})
	}
	p.pass("=", "=")
	p.expression()
}

// assign appends the assignments of value to the target's columns.
func (t assignmentTarget) assign(set []ast.Assignment, value ast.Expr) []ast.Assignment {
	if subquery, ok := value.(*ast.Subquery); !t.parenthesized || ok && subquery.Kind == ast.ScalarSubquery {
		return append(set, ast.Assignment{Columns: t.columns, Value: value})
	}
	row, ok := value.(*ast.Row)
	switch pos := ast.Pos(ast.Start(value)); {
	case !ok:
		panic(errorAt(pos, sql.FeatureNotSupported, "source for a multiple-column UPDATE item must be a sub-SELECT or ROW() expression"))
	case len(row.Fields) != len(t.columns):
		panic(errorAt(pos, sql.SyntaxError, "number of columns does not match number of values"))
	}
	for i, field := range row.Fields {
		set = append(set, ast.Assignment{Columns: t.columns[i : i+1 : i+1], Value: field})
	}
	return set
}

func (p *parser) delete(with *ast.With) ast.Statement {
	p.expect("from")
	node := &ast.Delete{With: with, Table: p.changedTable(), Using: p.parseFrom("using")}
	node.Where = p.convertExpr(p.throughTiDB(func() {
		p.emit("delete from ")
		if p.mark(nil); p.passIf("where", " where ") {
			p.changeCondition()
		}
	}).(*mysqlast.DeleteStmt).Where)
	node.Returning = p.returning()
	return node
}

func (p *parser) truncate() ast.Statement {
	p.accept("table")
	node := &ast.Truncate{Relations: commaList(p, p.relationName)}
	node.RestartIdentity = !p.acceptPhrase("continue", "identity") && p.acceptPhrase("restart", "identity")
	node.Cascade = p.cascade()
	return node
}
