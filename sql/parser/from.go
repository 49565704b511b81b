package parser

import "github.com/weirdb/weir/sql/parser/ast"

func (p *parser) fromList() {
	outer := p.enter()
	items := 0
	p.list(func() {
		p.fromItem()
		items++
	})
	// TiDB makes a chain of joins out of the list, and so does the planner.
	p.leave(outer, items)
}

// fromItem lowers a table and the joins after it. Each join becomes one with
// ON, whose marker has the rest: MySQL has no FULL JOIN, and regroups joins
// that lack a condition. It returns the outermost join, if there is any.
func (p *parser) fromItem() *ast.Join {
	outer := p.enter()
	var unfinished []*ast.Join
	outermost, joins := p.fromPrimary(), 0
	for {
		join, needsCondition := p.joinOperator()
		switch {
		case join != nil && needsCondition:
			p.fromPrimary()
			unfinished = append(unfinished, join)
			continue
		case join != nil:
			p.fromPrimary()
			p.emit(" on ")
			p.mark(join)
		case len(unfinished) > 0:
			join, unfinished = unfinished[len(unfinished)-1], unfinished[:len(unfinished)-1]
			p.joinCondition(join)
		default:
			p.leave(outer, joins)
			return outermost
		}
		outermost = join
		joins++
	}
}

var outerJoins = map[string]struct {
	kind    ast.JoinKind
	carrier string
}{
	"left":  {ast.LeftJoin, " left join "},
	"right": {ast.RightJoin, " right join "},
	"full":  {ast.FullJoin, " left join "},
}

// joinOperator lowers the keywords of a join. It returns nil if none come next.
func (p *parser) joinOperator() (join *ast.Join, needsCondition bool) {
	if !p.atAny("join", "inner", "left", "right", "full", "cross", "natural") {
		return nil, false
	}
	join = &ast.Join{Pos: p.pos()}
	if p.accept("cross") {
		p.pass("join", " join ")
		return join, false
	}
	join.Natural = p.accept("natural")
	if outer, ok := outerJoins[p.token().key]; ok {
		p.advance()
		p.accept("outer")
		p.pass("join", outer.carrier)
		join.Kind = outer.kind
	} else {
		p.accept("inner")
		p.pass("join", " join ")
	}
	return join, !join.Natural
}

func (p *parser) joinCondition(join *ast.Join) {
	p.emit(" on ")
	p.mark(join)
	if p.accept("using") {
		if join.Using = parenthesizedList(p, p.ident); p.accept("as") {
			join.UsingAlias = p.name()
		}
		return
	}
	p.pass("on", "(")
	p.expression()
	p.emit(")")
}

// fromPrimary lowers an operand of a join. It returns the join in parentheses, if it is one.
func (p *parser) fromPrimary() *ast.Join {
	pos, lateral := p.pos(), p.accept("lateral")
	switch {
	case p.opensQuery(0), lateral && p.at("("):
		p.subquery()
		p.mark(&ast.DerivedTable{Pos: pos, Lateral: lateral, Alias: p.alias()})
	case p.at("("):
		return p.parenthesizedJoin()
	case lateral, p.at("rows", "from"), p.atTableFunction():
		p.functionTable()
	default:
		p.mark(&ast.Table{Name: p.relationName(), Alias: p.alias()})
		p.refuse("TABLESAMPLE", "tablesample")
	}
	return nil
}

func (p *parser) parenthesizedJoin() *ast.Join {
	p.pass("(", "(")
	join := p.fromItem()
	if join == nil || join.Alias.Name != "" {
		panic(p.syntaxError())
	}
	p.pass(")", ")")
	join.Alias = p.alias()
	return join
}

func (p *parser) alias() ast.Alias {
	if !p.accept("as") && !p.token().isName() {
		return ast.Alias{}
	}
	return ast.Alias{Name: p.name(), Columns: p.optionalColumns()}
}

// atSpecialCall reports whether a call with a syntax of its own comes next.
func (p *parser) atSpecialCall() bool {
	rule, ok := operandRules[p.token().key]
	return ok && (!rule.needsParenthesis || p.peek(1).key == "(") &&
		!p.atAny("(", "null", "true", "false", "default", "case", "array", "row", "exists", "grouping", "unique")
}

func (p *parser) atTableFunction() bool { return p.atCall() || p.atSpecialCall() }

// windowlessCall lowers a call where no clause may follow it, as in FROM.
func (p *parser) windowlessCall() {
	outer := p.enter()
	switch {
	case p.atSpecialCall():
		p.primary()
	case p.token().isUnreserved():
		p.plainCall()
	default:
		panic(p.syntaxError())
	}
	p.leave(outer, 1)
}

// functionTable emits lateral (select calls) `k`.
func (p *parser) functionTable() {
	table := &ast.FunctionTable{Pos: p.pos()}
	p.emit("lateral (select ")
	if p.accept("rows", "from") {
		p.expect("(")
		p.list(func() {
			p.windowlessCall()
			p.refuse("a column definition list inside ROWS FROM", "as", "(")
		})
		p.expect(")")
	} else {
		p.windowlessCall()
	}
	p.emit(")")
	p.mark(table)
	table.Ordinality = p.accept("with", "ordinality")
	if !p.accept("as") && !p.token().isName() {
		return
	}
	bare := p.at("(")
	if !bare {
		table.Alias.Name = p.name()
	}
	if typed := p.at("(") && p.peek(1).isName() && p.peek(2).isUnreserved(); !bare && !typed {
		table.Alias.Columns = p.optionalColumns()
		return
	}
	p.expect("(")
	for more := true; more; more = p.accept(",") {
		table.Definitions = append(table.Definitions, &ast.ColumnDef{Pos: p.pos(), Name: p.name(), Type: p.typeName()})
	}
	p.expect(")")
}
