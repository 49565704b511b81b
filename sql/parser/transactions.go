package parser

import "github.com/weirdb/weir/sql/parser/ast"

const twoPhaseCommit = "two-phase commit"

func (p *parser) begin() ast.Statement {
	p.acceptAny("work", "transaction")
	return &ast.Begin{Modes: p.transactionModes(false)}
}

func (p *parser) startTransaction() ast.Statement {
	p.expect("transaction")
	return &ast.Begin{Start: true, Modes: p.transactionModes(false)}
}

func (p *parser) transactionModes(required bool) (modes ast.TransactionModes) {
	for ; ; required = p.accept(",") {
		switch {
		case p.acceptPhrase("isolation", "level"):
			modes.Isolation = p.isolationLevel()
		case p.accept("read"):
			modes.ReadOnly = new(p.expectAny("only", "write") == "only")
		case p.accept("deferrable"):
			modes.Deferrable = new(true)
		case p.acceptPhrase("not", "deferrable"):
			modes.Deferrable = new(false)
		case required:
			panic(p.syntaxError())
		default:
			return modes
		}
	}
}

func (p *parser) isolationLevel() string {
	if p.accept("read") {
		return "read " + p.expectAny("committed", "uncommitted")
	}
	if p.acceptPhrase("repeatable", "read") {
		return "repeatable read"
	}
	return p.expectAny("serializable")
}

func (p *parser) commit() ast.Statement {
	p.refuse(twoPhaseCommit, "prepared")
	p.acceptAny("work", "transaction")
	return &ast.Commit{Chain: p.andChain()}
}

func (p *parser) rollback() ast.Statement {
	isAbort := p.peek(-1).key == "abort"
	p.refuse(twoPhaseCommit, "prepared")
	if p.acceptAny("work", "transaction"); !isAbort && p.accept("to") {
		return &ast.RollbackTo{Name: p.savepointName()}
	}
	return &ast.Rollback{Chain: p.andChain()}
}

func (p *parser) andChain() bool {
	if !p.accept("and") {
		return false
	}
	no := p.accept("no")
	p.expect("chain")
	return !no
}

func (p *parser) savepoint() ast.Statement        { return &ast.Savepoint{Name: p.name()} }
func (p *parser) releaseSavepoint() ast.Statement { return &ast.Release{Name: p.savepointName()} }

func (p *parser) savepointName() string {
	if p.peek(1).isName() {
		p.accept("savepoint")
	}
	return p.name()
}
