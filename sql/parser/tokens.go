package parser

import (
	"slices"
	"strconv"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

// startStatement reads the tokens of the next statement.
func (p *parser) startStatement() {
	p.forgetStatement()
	p.readTokens()
}

// readTokens reads up to the end of the statement. It pauses after the VALUES
// of an INSERT, so that literalRows can read what follows without tokens.
func (p *parser) readTokens() {
	p.paused = false
	for {
		if len(p.tokens) == sql.MaxStatementTokens {
			panic(sql.Errorf(sql.ProgramLimitExceeded, "statement has more than %d tokens", sql.MaxStatementTokens).
				WithHint("Split it, or send the data with COPY."))
		}
		p.weigh(tokenBytes)
		if p.tokens = append(p.tokens, p.lexer.next()); p.lexer.cut != "" {
			p.noteCutName()
		}
		last := &p.tokens[len(p.tokens)-1]
		if last.kind == endToken || last.kind == invalidToken || last.key == ";" {
			return
		}
		p.pairBrackets()
		if last.key == "values" && len(p.opened) == 0 && (p.tokens[0].key == "insert" || p.tokens[0].key == "upsert") {
			p.paused = true
			return
		}
	}
}

// pairBrackets notes what the newest token says about the bracket around it.
// That lets the lowering tell a row, a query and an expression apart at once.
func (p *parser) pairBrackets() {
	index := len(p.tokens) - 1
	key := p.tokens[index].key
	if key == "(" || key == "[" {
		p.opened = append(p.opened, int32(index))
		return
	}
	if len(p.opened) == 0 {
		return
	}
	openIndex := int(p.opened[len(p.opened)-1])
	open, first := &p.tokens[openIndex], &p.tokens[openIndex+1]
	if int(first.closer) == index-1 && first.closer != 0 && continuesQuery[key] {
		open.holdsQuery = p.opensQuery(openIndex + 1 - p.index)
	}
	switch key {
	case ",":
		open.hasComma = true
	case ")", "]":
		open.closer = int32(index)
		p.opened = p.opened[:len(p.opened)-1]
	}
}

var continuesQuery = setOf(") union intersect except order limit offset fetch for")

// opensQuery reports whether the nth token ahead is a parenthesis around a query.
func (p *parser) opensQuery(n int) bool {
	if open := p.peek(n); open.key != "(" || open.holdsQuery {
		return open.key == "("
	}
	switch p.peek(n + 1).key {
	case "select", "with", "table":
		return true
	case "values":
		return p.peek(n+2).key == "("
	}
	return false
}

// token returns the next token to read.
func (p *parser) token() *token { return p.peek(0) }

// peek returns the nth token ahead, or the statement's last if there is none.
func (p *parser) peek(n int) *token {
	if n += p.index; n < len(p.tokens) {
		return &p.tokens[n]
	}
	return p.readUpTo(n)
}

func (p *parser) readUpTo(index int) *token {
	for p.paused && index >= len(p.tokens) {
		p.readTokens()
	}
	return &p.tokens[min(index, len(p.tokens)-1)]
}

// afterBracket returns the token after the bracket that the nth token ahead opens.
func (p *parser) afterBracket(n int) *token {
	if closer := int(p.peek(n).closer); closer != 0 {
		return p.peek(closer + 1 - p.index)
	}
	return &p.tokens[len(p.tokens)-1]
}

func (p *parser) advance() *token {
	t := p.token()
	p.index++
	return t
}

func (p *parser) pos() ast.Pos { return p.token().pos() }

func (p *parser) atStatementEnd() bool { return p.token().kind == endToken || p.at(";") }

// at reports whether the given keywords or symbols come next, in order.
func (p *parser) at(keys ...string) bool {
	for i, key := range keys {
		if p.peek(i).key != key {
			return false
		}
	}
	return true
}

// atAny reports whether one of the keys comes next.
func (p *parser) atAny(keys ...string) bool { return slices.Contains(keys, p.token().key) }

// accept reads the keys if they all come next, in order.
func (p *parser) accept(keys ...string) bool {
	found := p.at(keys...)
	if found {
		p.index += len(keys)
	}
	return found
}

// acceptAny reads one of the keys if it comes next.
func (p *parser) acceptAny(keys ...string) bool {
	found := p.atAny(keys...)
	if found {
		p.index++
	}
	return found
}

// acceptPhrase reads a phrase if its first word comes next; the rest must follow.
func (p *parser) acceptPhrase(first string, rest ...string) bool {
	found := p.accept(first)
	if found {
		p.expect(rest...)
	}
	return found
}

func (p *parser) expect(keys ...string) {
	for _, key := range keys {
		p.expectAny(key)
	}
}

// expectAny reads one of the keys, and returns it.
func (p *parser) expectAny(keys ...string) string {
	if !p.atAny(keys...) {
		panic(p.syntaxError())
	}
	return p.advance().key
}

func (p *parser) expectKind(kind tokenKind) *token {
	if p.token().kind != kind {
		panic(p.syntaxError())
	}
	return p.advance()
}

func (p *parser) stringValue() string { return strings.Clone(p.expectKind(stringToken).text) }

// signedNumber reads a number, perhaps with a sign, and returns its text.
func (p *parser) signedNumber() string {
	sign := ""
	if !p.accept("+") && p.accept("-") {
		sign = "-"
	}
	if p.token().kind == numericToken {
		return sign + p.advance().text
	}
	return sign + p.expectKind(integerToken).text
}

func (p *parser) atNumber() bool {
	return p.token().kind == integerToken || p.token().kind == numericToken || p.atAny("+", "-")
}

// smallInteger reads an integer without a sign that fits 32 bits.
func (p *parser) smallInteger() int32 {
	value, err := strconv.ParseInt(p.token().text, 10, 32)
	if err != nil {
		panic(p.syntaxError())
	}
	p.expectKind(integerToken)
	return int32(value)
}

func (p *parser) signedInteger() int32 {
	if !p.accept("+") && p.accept("-") {
		return -p.smallInteger()
	}
	return p.smallInteger()
}

// textFrom returns the source from first through the last token that was read.
func (p *parser) textFrom(first *token) string {
	return p.lexer.source[first.start:p.peek(-1).end]
}

// commaList reads one or more items with commas between them.
func commaList[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}

// parenthesized reads an item in parentheses.
func parenthesized[T any](p *parser, item func() T) T {
	p.expect("(")
	result := item()
	p.expect(")")
	return result
}

// parenthesizedList reads a commaList in parentheses.
func parenthesizedList[T any](p *parser, item func() T) []T {
	return parenthesized(p, func() []T { return commaList(p, item) })
}

// syntaxError blames the next token.
func (p *parser) syntaxError() *sql.Error { return p.errorHere("syntax error") }

func (p *parser) errorHere(problem string) *sql.Error {
	t := p.token()
	if t.kind == invalidToken {
		return p.lexer.err
	}
	return errorNear(problem, p.lexer.source, int(t.start), int(t.end))
}

func errorAt(pos ast.Pos, code sql.Code, format string, args ...any) *sql.Error {
	return sql.Errorf(code, format, args...).At(int(pos))
}

func conflictingOptions(pos ast.Pos) *sql.Error {
	return errorAt(pos, sql.SyntaxError, "conflicting or redundant options")
}

// unsupported refuses the feature that starts at the next token.
func (p *parser) unsupported(feature string) *sql.Error {
	return sql.Unsupported("%s", feature).At(int(p.pos()))
}

// refuse refuses a feature if the keys that start it come next.
func (p *parser) refuse(feature string, keys ...string) {
	if p.at(keys...) {
		panic(p.unsupported(feature))
	}
}

// refusals maps the word that starts a feature to the feature's name.
type refusals map[string]string

func (p *parser) refuseAny(features refusals) {
	if feature, ok := features[p.token().key]; ok {
		panic(p.unsupported(feature))
	}
}

// noteCutName tells the caller that the latest token lost the end of its name.
func (p *parser) noteCutName() {
	if p.watcher != nil {
		p.watcher.Notice(sql.Errorf(sql.NameTooLong, `identifier "%s" will be truncated to "%s"`, p.lexer.cut, p.tokens[len(p.tokens)-1].text))
	}
	p.lexer.cut = ""
}
