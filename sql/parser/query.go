package parser

import (
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

func (p *parser) query() {
	if p.at("with") {
		p.withClause()
	}
	p.queryAfterWith()
}

// subquery lowers a query in parentheses.
func (p *parser) subquery() {
	p.pass("(", "(")
	p.query()
	p.pass(")", ")")
}

func (p *parser) queryAfterWith() {
	outer := p.enter()
	levels := 2
	for p.queryTerm(); p.atAny("union", "intersect", "except"); p.queryTerm() {
		p.emit(" " + p.advance().key + " ")
		if !p.passIf("all", "all ") {
			p.accept("distinct")
		}
		levels += 2
	}
	p.queryTail()
	p.leave(outer, levels)
}

// queryTerm lowers an operand of the set operators. Each becomes one plain
// select or values, because TiDB loses clauses of operands in parentheses.
func (p *parser) queryTerm() {
	switch pos := p.pos(); p.token().key {
	case "(":
		p.emit("select ")
		p.subquery()
	case "values":
		p.values()
	case "table":
		p.advance()
		p.emit("select ")
		p.mark(&ast.SelectCore{
			Pos:     pos,
			Targets: []ast.Target{{Expr: &ast.Star{Pos: pos}}},
			From:    []ast.TableExpr{&ast.Table{Name: p.relationName()}},
		})
		p.height = max(p.height, 1)
	default:
		p.selectCore()
	}
}

// values emits values row(`k`), row(..), .. where the first row is the note's.
func (p *parser) values() {
	p.emit("values row(")
	p.mark(&ast.Values{Pos: p.advance().pos()})
	p.emit("),")
	p.list(func() {
		p.pass("(", "row(")
		p.expressionList()
		p.pass(")", ")")
	})
}

// selectCore emits select `k`(distinct on), targets from ...
func (p *parser) selectCore() {
	core := &ast.SelectCore{Pos: p.pos()}
	p.pass("select", "select ")
	p.mark(core)
	core.Distinct = !p.accept("all") && p.accept("distinct")
	if core.Distinct && p.accept("on") {
		p.pass("(", "(")
		p.expressionList()
		p.pass(")", ")")
	}
	if core.Distinct || !endsTargets(p.token()) {
		p.emit(",")
		p.list(p.target)
	}
	if p.at("into") {
		panic(p.unsupported("SELECT INTO").WithHint("Use CREATE TABLE .. AS."))
	}
	if p.passIf("from", " from ") {
		p.fromList()
	} else if p.atAny("where", "group", "having", "window") {
		// MySQL allows all of these together only after FROM.
		p.emit(" from ")
		p.mark(nil)
	}
	p.selectClauses(core)
}

func (p *parser) selectClauses(core *ast.SelectCore) {
	if p.passIf("where", " where ") {
		p.expression()
	}
	if p.acceptPhrase("group", "by") {
		core.GroupDistinct = !p.accept("all") && p.accept("distinct")
		p.emit(" group by ")
		p.list(p.groupItem)
	}
	if p.passIf("having", " having ") {
		p.expression()
	}
	if !p.atPredicateWindow() && p.passIf("window", " window ") {
		p.list(p.windowDefinition)
	}
}

var afterTargets = setOf(`; ) from into where group having window union intersect except order limit offset
	fetch for on returning with`)

func endsTargets(t *token) bool { return t.kind == endToken || afterTargets[t.key] }
func endsTarget(t *token) bool  { return t.key == "," || endsTargets(t) }

func (p *parser) target() {
	if p.at("*") {
		p.mark(&ast.Star{Pos: p.advance().pos()})
		p.height = max(p.height, 1)
		return
	}
	p.expressionIn(beforeLabel)
	if t := p.token(); p.accept("as") || t.isLabel() && (!t.needsAs || p.atBareUnit()) {
		p.emit(" as ")
		p.mark(p.label())
	}
}

func (p *parser) groupItem() {
	node := &ast.GroupingSet{Pos: p.pos()}
	item := p.expression
	switch {
	case p.at("(", ")"):
		node.Kind = ast.EmptyGrouping
	case p.at("rollup", "("):
		p.advance()
		node.Kind = ast.Rollup
	case p.at("cube", "("):
		p.advance()
		node.Kind = ast.Cube
	case p.accept("grouping", "sets"):
		node.Kind, item = ast.GroupingSets, p.groupItem
	default:
		p.expression()
		return
	}
	outer := p.enter()
	p.open(builder(func(args []ast.Expr) ast.Expr {
		node.Items = args
		return node
	}))
	if p.expect("("); node.Kind != ast.EmptyGrouping {
		p.list(item)
	}
	p.pass(")", ")")
	p.leave(outer, 1)
}

// orderItems lowers the items of an ORDER BY, which the conversion stores in items.
func (p *parser) orderItems(items *[]ast.Order) {
	p.list(func() {
		index := len(*items)
		p.carry(p.expression, func(e ast.Expr) { (*items)[index].Expr = e })
		descending, nullsFirst := p.direction()
		*items = append(*items, ast.Order{Descending: descending, NullsFirst: nullsFirst})
	})
}

func (p *parser) direction() (descending, nullsFirst bool) {
	if p.accept("using") {
		if t := p.token(); (t.isOperator() || t.key == "operator") && !p.atAny("<", ">") {
			panic(p.unsupported("ORDER BY .. USING an operator other than < and >"))
		}
		descending = p.expectAny("<", ">") == ">"
	} else {
		descending = !p.accept("asc") && p.accept("desc")
	}
	if p.accept("nulls", "last") {
		return descending, false
	}
	return descending, p.accept("nulls", "first") || descending
}

// A queryTail is the note for ORDER BY, LIMIT, OFFSET and FOR UPDATE.
type queryTail struct {
	orderBy       []ast.Order
	limit, offset ast.Expr
	locking       []ast.Lock

	limitPos, offsetPos ast.Pos
	tiesPos             ast.Pos // Zero without WITH TIES.
}

// queryTail emits order by `k`, items. MySQL takes only numbers for LIMIT and
// OFFSET, so they ride as further items.
func (p *parser) queryTail() {
	if !p.atAny("order", "limit", "offset", "fetch", "for") {
		return
	}
	tail := &queryTail{}
	p.emit(" order by ")
	p.mark(tail)
	if p.acceptPhrase("order", "by") {
		p.emit(",")
		p.orderItems(&tail.orderBy)
	}
	locksFirst := p.at("for")
	tail.locking = p.locking()
	offsetFirst := p.offsetClause(tail)
	if p.limitClause(tail); !offsetFirst {
		p.offsetClause(tail)
	}
	if !locksFirst {
		tail.locking = p.locking()
	}
}

func (p *parser) locking() (locks []ast.Lock) {
	// FOR READ ONLY says only that the query locks nothing.
	if p.accept("for", "read") {
		p.expect("only")
		return nil
	}
	for p.at("for") {
		lock := ast.Lock{Pos: p.advance().pos()}
		switch {
		case p.acceptPhrase("no", "key", "update"):
			lock.Strength = "NO KEY UPDATE"
		case p.acceptPhrase("key", "share"):
			lock.Strength = "KEY SHARE"
		default:
			lock.Strength = strings.ToUpper(p.expectAny("update", "share"))
		}
		if p.accept("of") {
			lock.Of = commaList(p, p.ident)
		}
		lock.NoWait = p.accept("nowait")
		lock.SkipLocked = !lock.NoWait && p.acceptPhrase("skip", "locked")
		locks = append(locks, lock)
	}
	return locks
}

func (p *parser) offsetClause(tail *queryTail) bool {
	if !p.at("offset") {
		return false
	}
	tail.offsetPos = p.pos()
	p.pass("offset", ",")
	start, signed, bare := p.index, p.atAny("+", "-") && p.peek(1).isNumber(), false
	p.carry(func() { bare = p.expressionIn(anyOperator) }, func(e ast.Expr) { tail.offset = e })
	// ROWS may follow only what could be the count of FETCH FIRST.
	if bare || signed && p.index == start+2 {
		p.acceptAny("row", "rows")
	}
	return true
}

func (p *parser) limitClause(tail *queryTail) {
	tail.limitPos = p.pos()
	switch pos := tail.limitPos; {
	case p.accept("limit", "all"):
	case p.passIf("limit", ","):
		p.carry(p.expression, func(e ast.Expr) { tail.limit = e })
		if p.at(",") {
			panic(errorAt(pos, sql.SyntaxError, "LIMIT #,# syntax is not supported").WithHint("Use separate LIMIT and OFFSET clauses."))
		}
	case p.accept("fetch"):
		p.expectAny("first", "next")
		tail.limit = &ast.Literal{Pos: pos, Kind: ast.Integer, Text: "1"}
		if !p.atAny("row", "rows") {
			p.emit(",")
			p.carry(p.fetchCount, func(e ast.Expr) { tail.limit = e })
		}
		p.expectAny("row", "rows")
		if pos := p.pos(); p.acceptPhrase("with", "ties") {
			tail.tiesPos = pos
		} else {
			p.expect("only")
		}
	}
}

// fetchCount lowers the count of FETCH FIRST, which has no operators but a sign.
func (p *parser) fetchCount() {
	outer := p.enter()
	if p.atAny("+", "-") {
		sign := p.advance()
		if !p.token().isNumber() {
			panic(p.syntaxError())
		}
		p.open(prefixBuilder(sign.pos(), sign.key))
		p.primary()
		p.emit(")")
	} else {
		p.primary()
	}
	p.leave(outer, 2)
}

// withClause emits with `k` as (query), .. where each note has the With too.
func (p *parser) withClause() {
	outer := p.enter()
	with := &ast.With{Pos: p.advance().pos()}
	with.Recursive = p.peek(1).isName() && p.accept("recursive")
	p.emit("with ")
	p.list(func() {
		p.mark(with)
		with.Queries = append(with.Queries, p.commonTable())
	})
	p.emit(" ")
	p.leave(outer, 3)
}

func (p *parser) commonTable() *ast.CommonTable {
	table := &ast.CommonTable{Pos: p.pos(), Name: p.name(), Columns: p.optionalColumns()}
	p.pass("as", " as ")
	table.NotMaterialized = p.acceptPhrase("not", "materialized")
	table.Materialized = !table.NotMaterialized && p.accept("materialized")
	p.pass("(", "(")
	// MySQL allows no DML here, so that is parsed by itself and leaves a stand-in.
	if p.atChange() {
		table.Query = p.located(p.change)
		p.emit("select ")
		p.mark(nil)
	} else {
		p.query()
	}
	p.pass(")", ")")
	p.refuse("SEARCH in a recursive query", "search")
	p.refuse("CYCLE in a recursive query", "cycle")
	return table
}
