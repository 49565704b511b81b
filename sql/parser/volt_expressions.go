package parser

import "github.com/weirdb/weir/sql/parser/ast"

// unitCall lowers one of Volt's functions whose first argument is a bare unit of
// time, which becomes a string. So does the START or END of TIME_WINDOW.
func (p *parser) unitCall() {
	node := p.openSpecial()
	node.Schema = ""
	if p.token().kind == wordToken && p.peek(1).key == "," {
		p.wordAsString()
	} else {
		p.expression()
	}
	for count := 1; p.passIf(",", ","); count++ {
		if node.Name == "time_window" && count == 3 && p.atAny("start", "end") {
			p.wordAsString()
		} else {
			p.expression()
		}
	}
	p.pass(")", ")")
}

func (p *parser) wordAsString() {
	word := p.advance()
	p.mark(&ast.Literal{Pos: word.pos(), Kind: ast.String, Text: word.text})
}

// atBareUnit reports whether a word such as MINUTE names a result column with no AS before it.
func (p *parser) atBareUnit() bool {
	_, isUnit := intervalRanges[p.token().key]
	return isUnit && endsTarget(p.peek(1))
}
