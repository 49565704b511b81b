package parser

import (
	"strconv"

	tidb "github.com/pingcap/tidb/pkg/parser"
	mysqlast "github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/mysql"
	// TiDB's parser does not start without a driver for literals, and this is
	// the one that its module has. No literal ever reaches it.
	_ "github.com/pingcap/tidb/pkg/parser/test_driver"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

// Lowered text consists of MySQL's keywords and punctuation, and of markers.
// A marker is a quoted name, `k`, that indexes parser.notes. The note holds
// what MySQL cannot say or would misread: a name, a literal, an operator, and
// always the position in the user's text. So
//
//	SELECT price::int + 1 FROM bids
//
// becomes
//
//	select `0`, `1` || `2` + `3` + `4` from `5`
//
// A note is a finished leaf, a node whose children the conversion fills in, or
// one of these functions.
type (
	// A builder is the note of `k`(args).
	builder func(args []ast.Expr) ast.Expr
	// A suffix is the note of left CARRIER `k`(args), where the arguments may be missing.
	suffix func(left ast.Expr, args []ast.Expr) ast.Expr
	// An infix is the note of left CARRIER `k` CARRIER right.
	infix func(left, right ast.Expr) ast.Expr
)

func (p *parser) emit(text string) { p.lowered = append(p.lowered, text...) }

// mark emits a marker for note.
func (p *parser) mark(note any) {
	p.lowered = append(strconv.AppendInt(append(p.lowered, '`'), int64(len(p.notes)), 10), '`')
	p.notes = append(p.notes, note)
}

// open emits a marker and the parenthesis before its arguments.
func (p *parser) open(note any) {
	p.mark(note)
	p.emit("(")
}

// pass reads a token and emits text in its place.
func (p *parser) pass(key, text string) {
	p.expect(key)
	p.emit(text)
}

// passIf is pass for a token that may be missing.
func (p *parser) passIf(key, text string) bool {
	found := p.accept(key)
	if found {
		p.emit(text)
	}
	return found
}

// list lowers one or more items with commas between them.
func (p *parser) list(item func()) {
	for item(); p.passIf(",", ","); {
		item()
	}
}

// carry lowers an expression for which MySQL has no place, wrapped so that it
// can stand in any list. The conversion hands it to store.
func (p *parser) carry(lower func(), store func(ast.Expr)) {
	p.open(builder(func(args []ast.Expr) ast.Expr {
		store(args[0])
		return nil
	}))
	lower()
	p.emit(")")
}

// enter starts something that nests, and leave ends it, adding the levels that
// it puts above its tallest part. Together they bound our own recursion, that
// of TiDB, and the depth of the tree, before any of them can grow.
func (p *parser) enter() (outerHeight int) {
	p.depth++
	checkNesting(p.depth)
	outerHeight, p.height = p.height, 0
	return outerHeight
}

func (p *parser) leave(outerHeight, levels int) {
	p.depth--
	checkNesting(p.height + levels)
	p.height = max(outerHeight, p.height+levels)
}

func checkNesting(levels int) {
	if levels > sql.MaxNesting {
		panic(sql.Errorf(sql.StatementTooComplex, "stack depth limit exceeded").
			WithHint("A statement may nest at most %d levels deep.", sql.MaxNesting))
	}
}

// throughTiDB has TiDB parse the statement that lower emits. Calls may nest.
func (p *parser) throughTiDB(lower func()) mysqlast.StmtNode {
	start, pos := len(p.lowered), p.pos()
	lower()
	text := string(p.lowered[start:])
	p.lowered = p.lowered[:start]

	if p.tidb == nil {
		p.tidb = tidb.New()
		p.tidb.SetSQLMode(mysql.ModePipesAsConcat)
		p.tidb.SetParserConfig(tidb.ParserConfig{EnableWindowFunction: true, SkipPositionRecording: true})
	}
	statements, _, err := p.tidb.ParseSQL(text)
	if err != nil {
		// The lowering lets no wrong token through, so the fault is ours, and
		// TiDB's words would only show text that the user never wrote.
		panic(errorAt(pos, sql.InternalError, "could not parse this statement, although its syntax seems valid"))
	}
	return statements[0]
}

// parseExprs parses the list of expressions that lower emits.
func (p *parser) parseExprs(lower func()) []ast.Expr {
	statement := p.throughTiDB(func() {
		p.emit("do ")
		lower()
	})
	return p.convertExprs(statement.(*mysqlast.DoStmt).Exprs)
}

func (p *parser) parseExpr() ast.Expr { return p.parseExprs(p.expression)[0] }

// parseWhere parses a WHERE clause, if there is one.
func (p *parser) parseWhere() ast.Expr {
	if !p.accept("where") {
		return nil
	}
	return p.parseExpr()
}

// parseStored parses the expression that lower reads, and keeps its text.
func (p *parser) parseStored(lower func()) *ast.StoredExpr {
	first := p.token()
	e := p.parseExprs(lower)[0]
	return &ast.StoredExpr{Expr: e, Text: p.textFrom(first)}
}

func (p *parser) storedExpr() *ast.StoredExpr { return p.parseStored(p.expression) }

// parseQuery parses a query, and keeps its text.
func (p *parser) parseQuery() *ast.Select {
	return p.located(func() ast.Statement { return p.convertQuery(p.throughTiDB(p.query)) }).(*ast.Select)
}
