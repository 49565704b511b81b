package parser

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

func (p *parser) prepare() ast.Statement {
	if p.peek(1).kind == stringToken {
		p.refuse(twoPhaseCommit, "transaction")
	}
	node := &ast.Prepare{Name: p.name()}
	if p.at("(") {
		node.Types = parenthesizedList(p, p.typeName)
	}
	p.expect("as")
	node.Statement = p.preparable()
	return node
}

func (p *parser) execute() ast.Statement {
	node := &ast.Execute{Name: p.name()}
	if p.accept("(") {
		node.Args = p.parseExprs(p.expressionList)
		p.expect(")")
	}
	return node
}

func (p *parser) deallocate() ast.Statement {
	if p.peek(1).isLabel() {
		p.accept("prepare")
	}
	return &ast.Deallocate{Name: p.nameUnless("all")}
}

// nameUnless reads a name, or else the given key, for which it returns "".
func (p *parser) nameUnless(key string) string {
	if p.accept(key) {
		return ""
	}
	return p.name()
}

func (p *parser) declare() ast.Statement {
	node := &ast.DeclareCursor{Name: p.name()}
	noScroll := false
	for !p.accept("cursor") {
		// Every cursor is insensitive, which ASENSITIVE allows too.
		switch p.expectAny("binary", "scroll", "no", "insensitive", "asensitive") {
		case "binary":
			node.Binary = true
		case "scroll":
			node.Scroll = true
		case "no":
			p.expect("scroll")
			noScroll = true
		}
	}
	node.Hold = !p.acceptPhrase("without", "hold") && p.acceptPhrase("with", "hold")
	p.expect("for")
	if !p.at("subscribe") {
		node.Query = p.parseQuery()
	} else if node.Query = p.preparable(); node.Scroll {
		panic(sql.Unsupported("SCROLL on a subscription"))
	}
	if node.Scroll && noScroll {
		panic(sql.Errorf(sql.InvalidCursorDefinition, "cannot specify both SCROLL and NO SCROLL"))
	}
	return node
}

func (p *parser) subscribe() ast.Statement { return &ast.Subscribe{Query: p.parseQuery()} }

func (p *parser) fetch() ast.Statement {
	node := &ast.Fetch{Move: p.peek(-1).key == "move", Count: 1}
	// A direction's keyword names the cursor if nothing follows it.
	if next := p.peek(1); next.kind != endToken && next.key != ";" || !p.token().isName() {
		p.fetchDirection(node)
	}
	p.acceptAny("from", "in")
	node.Cursor = p.name()
	return node
}

func (p *parser) fetchDirection(node *ast.Fetch) {
	switch {
	case p.accept("next"):
	case p.accept("prior"):
		node.Direction = ast.FetchBackward
	case p.accept("first"):
		node.Direction = ast.FetchAbsolute
	case p.accept("last"):
		node.Direction, node.Count = ast.FetchAbsolute, -1
	case p.accept("absolute"):
		node.Direction, node.Count = ast.FetchAbsolute, int64(p.signedInteger())
	case p.accept("relative"):
		node.Direction, node.Count = ast.FetchRelative, int64(p.signedInteger())
	default:
		if !p.accept("forward") && p.accept("backward") {
			node.Direction = ast.FetchBackward
		}
		if node.All = p.accept("all"); !node.All && p.atNumber() {
			node.Count = int64(p.signedInteger())
		}
	}
}

func (p *parser) closeCursor() ast.Statement { return &ast.CloseCursor{Name: p.nameUnless("all")} }
func (p *parser) listen() ast.Statement      { return &ast.Listen{Channel: p.name()} }
func (p *parser) unlisten() ast.Statement    { return &ast.Unlisten{Channel: p.nameUnless("*")} }

func (p *parser) notify() ast.Statement {
	node := &ast.Notify{Channel: p.name()}
	if p.accept(",") {
		node.Payload = p.stringValue()
	}
	return node
}

func (p *parser) explain() ast.Statement {
	node := &ast.Explain{}
	if p.at("(") && !p.opensQuery(0) {
		node.Options = parenthesizedList(p, p.explainOption)
	} else {
		if p.atAny("analyze", "analyse") {
			node.Options = append(node.Options, ast.Option{Pos: p.advance().pos(), Name: "analyze"})
		}
		if p.at("verbose") {
			node.Options = append(node.Options, ast.Option{Pos: p.advance().pos(), Name: "verbose"})
		}
	}
	node.Statement = p.located(p.explainable)
	return node
}

func (p *parser) explainOption() ast.Option {
	analyze := p.atAny("analyze", "analyse")
	if !analyze && !p.token().isUnreserved() {
		panic(p.syntaxError())
	}
	option := p.option()
	if analyze {
		option.Name = "analyze"
	}
	return option
}

func (p *parser) explainable() ast.Statement {
	p.refuse("EXPLAIN of SUBSCRIBE", "subscribe")
	if p.atAny("create", "declare", "refresh") {
		panic(p.unsupported("EXPLAIN of " + p.keywordsAhead()))
	}
	if p.accept("execute") {
		return p.execute()
	}
	return p.preparable()
}
