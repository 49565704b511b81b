package parser

import (
	"strconv"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

func (p *parser) createProcedure(orReplace bool) ast.Statement {
	p.refuseJavaProcedure()
	p.refuse("a compound procedure", "compound")
	p.expect("procedure")
	node := &ast.CreateProcedure{OrReplace: orReplace, Name: p.qualifiedName()}
	if p.at("(") {
		panic(p.unsupported("CREATE PROCEDURE with a list of parameters").
			WithHint("Write CREATE PROCEDURE name AS statement, with a ? for each parameter."))
	}
	for placed := false; !p.at("as"); {
		switch pos := p.pos(); p.expectAny("allow", "partition", "directed") {
		case "allow":
			node.Allowed = append(node.Allowed, p.roles()...)
		case "partition":
			setOnce(&placed, true, pos)
			node.Partitions = p.procedurePartitions()
		default:
			setOnce(&placed, true, pos) // A directed procedure runs once in each partition, and there is one.
		}
	}
	node.Body = p.procedureBody()
	return node
}

// refuseJavaProcedure looks ahead for FROM CLASS, and names the class.
func (p *parser) refuseJavaProcedure() {
	for n := 0; p.index+n < len(p.tokens) && p.peek(n).key != "as"; n++ {
		if p.peek(n).key == "from" && p.peek(n+1).key == "class" {
			class := strings.Fields(p.lexer.source[p.peek(n+1).end:p.tokens[len(p.tokens)-1].start] + " ?")[0]
			panic(refuseJava(p.peek(n).pos(), "CREATE PROCEDURE FROM CLASS "+class))
		}
	}
}

// procedureName reads a name in DROP or GRANT. No two procedures share one, so no types follow it.
func (p *parser) procedureName() ast.Name {
	name := p.qualifiedName()
	p.refuse("a list of types after the name of a procedure", "(")
	return name
}

// procedurePartitions reads ON TABLE t COLUMN c [PARAMETER i], and more after AND.
func (p *parser) procedurePartitions() (list []ast.ProcedurePartition) {
	for more := true; more; more = p.accept("and") {
		partition := ast.ProcedurePartition{Pos: p.pos(), Parameter: len(list)}
		p.expect("on", "table")
		partition.Relation = p.qualifiedName()
		p.expect("column")
		if partition.Column = p.ident(); p.accept("parameter") {
			partition.Parameter = int(p.smallInteger())
		}
		list = append(list, partition)
	}
	return list
}

// procedureBody reads AS and what follows it. The tokens at hand stop at the
// first semicolon and take ? for an operator, so it reads the text anew.
func (p *parser) procedureBody() (steps []ast.ProcedureStep) {
	as := p.advance()
	body := bodyReader{lexer: lexer{source: p.lexer.source, offset: int(as.end)}}
	body.advance()
	block := body.token.key == "begin"
	if block {
		body.advance()
	}
	for steps == nil || block && body.token.key != "end" {
		if len(steps) == sql.MaxProcedureStatements {
			panic(errorAt(body.token.pos(), sql.ProgramLimitExceeded, "a procedure can have %d statements at most", sql.MaxProcedureStatements))
		}
		steps = append(steps, body.step(block))
		for block && body.token.key == ";" {
			body.advance()
		}
	}
	if block {
		body.advance()
	}
	// The keyword's token grows to cover the body.
	as.end, p.lexer.offset = int32(body.end), body.end
	clear(p.tokens[p.index:])
	p.tokens, p.opened = p.tokens[:p.index], p.opened[:0]
	p.readTokens()
	return steps
}

// A bodyReader puts the statements of a procedure into PostgreSQL's spelling.
type bodyReader struct {
	lexer
	token token
	end   int // of the token before

	// text is the present statement, for which the source has been copied up to copied.
	text   []byte
	copied int
	shifts []ast.Shift
	// parameters counts those of the present statement.
	parameters int
}

// advance moves to the next token. A ? is one by itself, even next to an operator.
func (b *bodyReader) advance() {
	b.end, b.token = int(b.token.end), b.next()
	switch at := strings.IndexByte(b.token.text, '?'); {
	case b.token.kind == invalidToken:
		panic(b.err)
	case b.token.kind == paramToken:
		panic(errorAt(b.token.pos(), sql.SyntaxError, "a parameter of a procedure is written as ?"))
	case b.token.kind == operatorToken && at >= 0:
		b.offset = int(b.token.start) + max(at, 1)
		b.token.end, b.token.text = int32(b.offset), b.source[b.token.start:b.offset]
	}
}

// step reads one statement, up to its semicolon or the END of the block.
func (b *bodyReader) step(block bool) ast.ProcedureStep {
	b.text, b.copied, b.parameters = nil, int(b.token.start), 0
	b.shifts = []ast.Shift{{From: 1, By: b.copied}}
	if b.token.key == "truncate" {
		b.replace("DELETE")
		if b.advance(); b.token.key == "table" {
			b.replace("FROM")
		} else {
			b.text = append(b.text, " FROM"...)
		}
	}
	var nesting blockNesting
	for ; b.token.kind != endToken && b.token.key != ";"; b.advance() {
		if block && nesting.closedBy(b.token.key) {
			break
		}
		b.translate()
	}
	if b.end <= b.shifts[0].By {
		panic(errorNear("syntax error", b.source, int(b.token.start), int(b.token.end)))
	}
	return b.parse(string(b.text) + b.source[b.copied:b.end])
}

// translate respells the present token, and any that belong to it, if PostgreSQL would not read them.
func (b *bodyReader) translate() {
	switch ahead := b.lexer; {
	case isPlaceholder(b.token):
		b.replace(b.parameter())
	case b.token.key == "user": // Volt has no such function.
		b.replace(`"user"`)
	case b.token.key == "not" && ahead.next().key == "in" && isPlaceholder(ahead.next()):
		b.replace("<>")
		b.advance()
		b.listParameter("ALL")
	case b.token.key == "in" && isPlaceholder(ahead.next()):
		b.listParameter("= ANY")
	}
}

func isPlaceholder(t token) bool { return t.kind == operatorToken && t.text == "?" }

func (b *bodyReader) parameter() string {
	b.parameters++
	return "$" + strconv.Itoa(b.parameters)
}

// listParameter respells IN ?, whose argument is an array.
func (b *bodyReader) listParameter(quantifier string) {
	b.replace(quantifier)
	b.advance()
	b.replace("(" + b.parameter() + ")")
}

// replace writes other text for the present token, and keeps it apart from its neighbours.
func (b *bodyReader) replace(text string) {
	b.text = append(b.text, b.source[b.copied:b.token.start]...)
	joins := func(c byte) bool { return byteClasses[c]&wordByte != 0 || c == '"' }
	if len(b.text) > 0 && joins(b.text[len(b.text)-1]) {
		b.text = append(b.text, ' ')
	}
	if b.text, b.copied = append(b.text, text...), int(b.token.end); joins(b.at(b.copied)) {
		b.text = append(b.text, ' ')
	}
	b.shifts = append(b.shifts, ast.Shift{From: len(b.text) + 1, By: b.copied - len(b.text)})
}

var notInProcedures = setOf(`abort alter begin call close comment commit copy create deallocate declare discard drop execute
	explain fetch grant listen move notify prepare refresh release reset revoke rollback savepoint set show start subscribe unlisten`)

func (b *bodyReader) parse(text string) ast.ProcedureStep {
	step := ast.ProcedureStep{Shifts: b.shifts}
	var err error
	step.Statement, err = parseWhole(text, func(p *parser) ast.Statement {
		if notInProcedures[p.token().key] {
			panic(p.unsupported(strings.ToUpper(p.token().key) + " in a procedure"))
		}
		deletes, statement := p.at("delete"), p.located(p.queryOrChange)
		if deletes && p.atAny("order", "limit", "offset") {
			panic(p.unsupported("Volt's DELETE with ORDER BY or LIMIT").WithHint("Write DELETE .. WHERE key IN (SELECT key .. ORDER BY .. LIMIT ..)."))
		}
		return statement
	})
	if err != nil {
		failure := *sql.AsError(err)
		failure.Position = min(step.Origin(failure.Position), len(b.source)+1)
		panic(&failure)
	}
	return step
}

// A blockNesting tells the END of a block from that of a CASE, and from a name.
type blockNesting struct {
	cases  int
	before string // the key of the last token
}

// closedBy takes the key of each token in turn, and reports whether it ends the block.
func (n *blockNesting) closedBy(key string) (closed bool) {
	switch {
	case key == ";":
		n.cases = 0
	case n.before == "." || n.before == "as":
	case key == "end" && n.before == ",": // This is an argument of TIME_WINDOW.
	case key == "case":
		n.cases++
	case key == "end" && n.cases > 0:
		n.cases--
	case key == "end":
		closed = true
	}
	n.before = key
	return closed
}

// callProcedure reads the rest of CALL.
func (p *parser) callProcedure() ast.Statement {
	node := &ast.CallProcedure{NamePos: p.pos(), Name: []string{p.label()}}
	for len(node.Name) < 3 && p.accept(".") {
		node.Name = append(node.Name, p.label())
	}
	if p.expect("("); !p.at(")") {
		node.Args = commaList(p, p.procedureArgument)
	}
	p.expect(")")
	return node
}

// procedureArgument spares a plain constant or parameter the way through TiDB.
func (p *parser) procedureArgument() ast.Expr {
	if p.atNamedArgument() {
		panic(p.unsupported("a named argument of a procedure"))
	}
	switch t, next := p.token(), p.peek(1).key; {
	case next != "," && next != ")":
	case t.kind == paramToken:
		return &ast.Param{Pos: t.pos(), Number: parameterNumber(p.advance())}
	case t.kind == stringToken || t.isNumber():
		return &ast.Literal{Pos: p.advance().pos(), Kind: literalKinds[t.kind], Text: t.text}
	}
	return p.parseExpr()
}
