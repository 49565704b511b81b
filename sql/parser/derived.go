package parser

import "github.com/weirdb/weir/sql/parser/ast"

func (p *parser) createAlert() ast.Statement {
	head := &ast.CreateStream{IfNotExists: p.ifNotExists(), Name: p.qualifiedName()}
	p.streamClauses(head).apply(head)
	node := p.derivedHead(head)
	node.Alert, node.Query = true, p.parseQuery()
	return node
}

// derivedHead reads the AS that follows the name and clauses in head.
func (p *parser) derivedHead(head *ast.CreateStream) *ast.CreateDerivedStream {
	p.expect("as")
	return &ast.CreateDerivedStream{Name: head.Name, IfNotExists: head.IfNotExists, Partition: head.Partition, Target: head.Target}
}

func (p *parser) derivedStream(head *ast.CreateStream) ast.Statement {
	node := p.derivedHead(head)
	if p.acceptPhrase("changes", "of") {
		node.ChangesOf = p.qualifiedName()
		return node
	}
	if node.Query = p.parseQuery(); p.atPredicateWindow() {
		node.Window = p.predicateWindow()
	}
	return node
}

// atPredicateWindow tells the clause of a derived stream from a query's own WINDOW name AS.
func (p *parser) atPredicateWindow() bool { return p.at("window") && p.peek(2).key == "when" }

func (p *parser) predicateWindow() *ast.PredicateWindow {
	window := &ast.PredicateWindow{Pos: p.advance().pos()}
	conditions := map[string]**ast.StoredExpr{"open": &window.Open, "emit": &window.Emit, "close": &window.Close}
	for more := true; more; more = p.atAny("open", "emit", "close") {
		pos, condition := p.pos(), conditions[p.expectAny("open", "emit", "close")]
		p.expect("when")
		setOnce(condition, p.storedExpr(), pos)
	}
	return window
}
