package parser

import (
	"sync"

	tidb "github.com/pingcap/tidb/pkg/parser"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

// Parse parses statements that semicolons separate. Empty ones are left out.
// An error is a *sql.Error. The trees share memory with text.
func Parse(text string) ([]ast.Statement, error) { return parse(text, (*parser).script) }

// ParseWatched is Parse, with a watcher.
func ParseWatched(text string, watcher Watcher) ([]ast.Statement, error) {
	return parse(text, func(p *parser) []ast.Statement {
		p.watcher = watcher
		return p.script()
	})
}

// ParseExpr parses one expression, such as a stored default.
func ParseExpr(text string) (ast.Expr, error) { return parseWhole(text, (*parser).parseExpr) }

// ParseType parses the name of a type, as the input of regtype has it.
func ParseType(text string) (*ast.TypeName, error) { return parseWhole(text, (*parser).typeName) }

// A parser holds the state of one call of Parse. Its buffers outlive the call.
type parser struct {
	lexer   lexer
	watcher Watcher // May be nil.
	// weight is the memory taken so far, and weighed what the watcher was last told.
	weight, weighed int

	// The tokens of the present statement; see tokens.go.
	tokens []token
	index  int
	opened []int32
	paused bool

	// The lowering in progress; see lower.go.
	lowered       []byte
	notes         []any
	pending       []pendingOperator
	depth, height int
	tidb          *tidb.Parser

	cells []ast.Cell // Scratch space of literalRows.

	// oversized keeps a parser whose buffers grew large out of the pool.
	oversized bool
}

// maxPooledTokens is the size of the largest statement whose buffers are kept.
const maxPooledTokens = 1 << 14

var parsers = sync.Pool{New: func() any { return new(parser) }}

func parse[T any](text string, read func(*parser) T) (result T, err error) {
	if problem := checkEncoding(text); problem != nil {
		return result, problem
	}
	p := parsers.Get().(*parser)
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *sql.Error:
			err = failure
		default:
			panic(failure)
		}
		p.release()
	}()
	p.lexer = lexer{source: text}
	return read(p), nil
}

func parseWhole[T any](text string, read func(*parser) T) (T, error) {
	return parse(text, func(p *parser) T {
		p.startStatement()
		result := read(p)
		if p.token().kind != endToken {
			panic(p.syntaxError())
		}
		return result
	})
}

func (p *parser) release() {
	p.forgetStatement()
	p.lexer, p.watcher, p.weight, p.weighed = lexer{}, nil, 0, 0
	if !p.oversized {
		parsers.Put(p)
	}
}

// forgetStatement empties the buffers, so that they keep no text or tree alive.
func (p *parser) forgetStatement() {
	p.oversized = p.oversized || len(p.tokens) > maxPooledTokens
	p.weight -= len(p.tokens) * (tokenBytes - treeBytes)
	clear(p.tokens)
	clear(p.notes)
	p.tokens, p.opened, p.index, p.paused = p.tokens[:0], p.opened[:0], 0, false
	p.lowered, p.notes, p.pending, p.depth, p.height = p.lowered[:0], p.notes[:0], p.pending[:0], 0, 0
}

func (p *parser) script() (statements []ast.Statement) {
	for {
		p.startStatement()
		if !p.atStatementEnd() {
			statements = append(statements, p.located(p.statement))
		}
		if p.token().kind == endToken {
			return statements
		}
		p.expect(";")
	}
}

// located reads a statement and records its place and text.
func (p *parser) located(read func() ast.Statement) ast.Statement {
	first := p.token()
	statement := read()
	statement.Locate(ast.Source{Pos: first.pos(), Text: p.textFrom(first)})
	return statement
}
