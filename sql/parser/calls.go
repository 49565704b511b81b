package parser

import (
	"slices"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

// atCall reports whether a call by a function's name comes next.
func (p *parser) atCall() bool {
	first, n := p.token(), 1
	for p.peek(n).key == "." && p.peek(n+1).isLabel() {
		n += 2
	}
	if n > 1 && first.isName() {
		return p.peek(n).key == "("
	}
	return first.category == FunctionName || first.isFunctionName() && p.peek(1).key == "("
}

// call lowers a call to `k`(args), and its clauses to suffixes.
func (p *parser) call() {
	node := p.plainCall()
	if p.at("within") {
		p.withinGroup(node)
	}
	if p.accept("filter") {
		p.expect("(", "where")
		p.attach(func() { p.carry(p.expression, func(e ast.Expr) { node.Filter = e }) })
		p.expect(")")
	}
	if p.accept("over") {
		p.attach(func() { node.Over = p.over() })
	}
}

// attach emits a suffix that leaves its operand as it is. It is there for what
// lower emits, which the conversion stores elsewhere.
func (p *parser) attach(lower func()) {
	p.emitSuffix(suffixCarrier, func(left ast.Expr, _ []ast.Expr) ast.Expr { return left })
	p.emit("(")
	lower()
	p.emit(")")
}

// plainCall lowers a call up to its closing parenthesis.
func (p *parser) plainCall() *ast.Call {
	var name ast.Name
	if p.token().isName() {
		name = p.qualifiedName()
	} else {
		name = ast.Name{Pos: p.pos(), Name: p.label()}
	}
	node := &ast.Call{Pos: name.Pos, Schema: name.Schema, Name: name.Name}
	p.expect("(")
	p.open(node)
	if node.Star = p.accept("*"); node.Star || p.at(")") {
		p.pass(")", ")")
		return node
	}
	node.Distinct = !p.accept("all") && p.accept("distinct")
	p.arguments(node)
	p.emit(")")
	if p.acceptPhrase("order", "by") {
		p.attach(func() { p.orderItems(&node.OrderBy) })
	}
	p.expect(")")
	return node
}

func (p *parser) arguments(node *ast.Call) {
	count := 0
	p.list(func() {
		p.refuse("VARIADIC", "variadic")
		if p.atNamedArgument() {
			p.argumentName(node, count)
		} else if node.ArgNames != nil {
			panic(errorAt(p.pos(), sql.SyntaxError, "positional argument cannot follow named argument"))
		}
		p.expression()
		count++
	})
}

func (p *parser) atNamedArgument() bool {
	next := p.peek(1).key
	return (next == "=>" || next == ":=") && p.token().isFunctionName()
}

// maxArguments is PostgreSQL's limit on the arguments of a function.
const maxArguments = 100

func (p *parser) argumentName(node *ast.Call, index int) {
	name := p.advance()
	p.advance()
	switch {
	case index >= maxArguments:
		panic(errorAt(node.Pos, sql.TooManyArguments, "cannot pass more than %d arguments to a function", maxArguments))
	case slices.Contains(node.ArgNames, name.text):
		panic(errorAt(name.pos(), sql.SyntaxError, `argument name "%s" used more than once`, name.text))
	case node.ArgNames == nil:
		node.ArgNames = make([]string, index)
	}
	node.ArgNames = append(node.ArgNames, name.text)
}

func (p *parser) withinGroup(node *ast.Call) {
	pos, ordered := p.pos(), node.OrderBy != nil
	p.expect("within", "group", "(", "order", "by")
	p.attach(func() { p.orderItems(&node.OrderBy) })
	p.expect(")")
	switch node.WithinGroup = true; {
	case ordered:
		panic(errorAt(pos, sql.SyntaxError, "cannot use multiple ORDER BY clauses with WITHIN GROUP"))
	case node.Distinct:
		panic(errorAt(pos, sql.SyntaxError, "cannot use DISTINCT with WITHIN GROUP"))
	}
}

// openSpecial reads the keyword and parenthesis that start a call with a
// syntax of its own, and emits the start of an ordinary call.
func (p *parser) openSpecial() *ast.Call {
	t := p.advance()
	p.expect("(")
	node := systemCall(t.pos(), t.key)
	p.open(node)
	return node
}

// openReordered is openSpecial for a call whose arguments need arranging.
func (p *parser) openReordered(arrange func(node *ast.Call)) *ast.Call {
	node := p.openSpecial()
	p.notes[len(p.notes)-1] = builder(func(args []ast.Expr) ast.Expr {
		node.Args = args
		arrange(node)
		return node
	})
	return node
}

func (p *parser) listCall() {
	p.openSpecial()
	p.expressionList()
	p.pass(")", ")")
}

func (p *parser) nullifCall() {
	p.openSpecial()
	p.expression()
	p.pass(",", ",")
	p.expression()
	p.pass(")", ")")
}

func (p *parser) castCall() {
	node := &ast.Cast{Pos: p.advance().pos()}
	p.expect("(")
	p.open(builder(func(args []ast.Expr) ast.Expr {
		node.Arg = args[0]
		return node
	}))
	p.expression()
	p.expect("as")
	node.Type = p.typeName()
	p.pass(")", ")")
}

func (p *parser) extractCall() {
	p.openSpecial()
	t := p.token()
	_, isUnit := intervalRanges[t.key]
	field := p.wordIf(t.kind == stringToken || t.isLabel() && (t.category == 0 || isUnit))
	p.mark(&ast.Literal{Pos: t.pos(), Kind: ast.String, Text: field})
	p.pass("from", ",")
	p.expression()
	p.pass(")", ")")
}

func (p *parser) positionCall() {
	p.openReordered(func(node *ast.Call) { slices.Reverse(node.Args) })
	p.basicExpression()
	p.pass("in", ",")
	p.basicExpression()
	p.pass(")", ")")
}

// moreArguments lowers the rest of a call that turns out to have no special syntax.
func (p *parser) moreArguments() {
	if p.passIf(",", ",") {
		p.expressionList()
	}
}

func (p *parser) overlayCall() {
	node := p.openSpecial()
	if p.passIf(")", ")") {
		return
	}
	if p.expression(); p.passIf("placing", ",") {
		p.expression()
		p.pass("from", ",")
		if p.expression(); p.passIf("for", ",") {
			p.expression()
		}
	} else {
		node.Schema = ""
		p.moreArguments()
	}
	p.pass(")", ")")
}

func (p *parser) substringCall() {
	lengthFirst := false
	node := p.openReordered(func(node *ast.Call) {
		switch args := node.Args; {
		case lengthFirst && len(args) == 3:
			args[1], args[2] = args[2], args[1]
		case lengthFirst:
			start := &ast.Literal{Pos: node.Pos, Kind: ast.Integer, Text: "1"}
			length := &ast.Cast{Pos: node.Pos, Arg: args[1], Type: &ast.TypeName{Pos: node.Pos, Name: "int4"}}
			node.Args = []ast.Expr{args[0], start, length}
		}
	})
	if p.passIf(")", ")") {
		return
	}
	p.expressionIn(beforeSimilar)
	lengthFirst = p.at("for")
	if second, ok := substringKeywords[p.token().key]; ok {
		p.pass(p.token().key, ",")
		if p.expression(); second == "escape" || p.at(second) {
			p.pass(second, ",")
			p.expression()
		}
		p.height++
	} else {
		node.Schema = ""
		p.moreArguments()
	}
	p.pass(")", ")")
}

// substringKeywords gives, for the keyword before the second argument, that before the third.
var substringKeywords = map[string]string{"from": "for", "for": "from", "similar": "escape"}

var trimFunctions = map[string]string{"both": "btrim", "leading": "ltrim", "trailing": "rtrim"}

func (p *parser) trimCall() {
	charactersFirst := false
	node := p.openReordered(func(node *ast.Call) {
		if charactersFirst {
			node.Args = append(node.Args[1:], node.Args[0])
		}
	})
	node.Name = "btrim"
	if name, ok := trimFunctions[p.token().key]; ok {
		node.Name = name
		p.advance()
	}
	if p.accept("from") {
		p.expressionList()
	} else if p.expression(); p.passIf("from", ",") {
		charactersFirst = true
		p.expressionList()
	} else {
		p.moreArguments()
	}
	p.pass(")", ")")
}

// jsonObjectCall lowers the function json_object, but not SQL/JSON's constructor of that name.
func (p *parser) jsonObjectCall() {
	node := p.openSpecial()
	if !p.at(")") {
		p.expressionList()
	}
	if p.atAny(":", "value", "returning") || p.at(")") && p.peek(-1).key == "(" {
		panic(sql.Unsupported("the JSON_OBJECT constructor").WithHint("Use json_build_object.").At(int(node.Pos)))
	}
	p.pass(")", ")")
}

func (p *parser) unsupportedCall() { panic(p.unsupported(strings.ToUpper(p.token().key) + "(..)")) }

// keywordCall lowers a function that is called without parentheses.
func (p *parser) keywordCall() {
	t := p.advance()
	p.mark(systemCall(t.pos(), t.key))
}

func (p *parser) currentSchema() {
	if p.peek(1).key == "(" {
		p.call()
	} else {
		p.keywordCall()
	}
}

var clockTypes = map[string]string{
	"current_time": "timetz", "current_timestamp": "timestamptz", "localtime": "time", "localtimestamp": "timestamp",
}

func (p *parser) clockCall() {
	t := p.advance()
	var value ast.Expr = systemCall(t.pos(), t.key)
	if precision := p.precision(); precision != nil {
		value = &ast.Cast{Pos: t.pos(), Arg: value, Type: &ast.TypeName{Pos: t.pos(), Name: clockTypes[t.key], Modifiers: precision}}
		p.height++
	}
	p.mark(value)
}
