package parser

import (
	"strconv"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

// An operandRule lowers an operand that starts with a certain keyword or symbol.
type operandRule struct {
	lower func(*parser)
	// needsParenthesis is set if the keyword is a column's name unless "(" follows.
	needsParenthesis bool
}

var operandRules map[string]operandRule

// The table is filled here because its rules refer back to it.
func init() {
	operandRules = map[string]operandRule{}
	for keys, rule := range map[string]operandRule{
		"(":               {lower: (*parser).parenthesizedOperand},
		"null true false": {lower: (*parser).keywordLiteral},
		"default":         {lower: func(p *parser) { p.mark(&ast.Default{Pos: p.advance().pos()}) }},
		"case":            {lower: (*parser).caseExpression},
		"cast":            {lower: (*parser).castCall},
		"array":           {lower: (*parser).arrayConstructor},
		"current_schema":  {lower: (*parser).currentSchema},

		"current_date current_catalog current_role current_user session_user system_user user": {lower: (*parser).keywordCall},
		"current_time current_timestamp localtime localtimestamp":                              {lower: (*parser).clockCall},

		"row":       {(*parser).rowOperand, true},
		"exists":    {(*parser).existsCall, true},
		"extract":   {(*parser).extractCall, true},
		"nullif":    {(*parser).nullifCall, true},
		"overlay":   {(*parser).overlayCall, true},
		"position":  {(*parser).positionCall, true},
		"substring": {(*parser).substringCall, true},
		"trim":      {(*parser).trimCall, true},

		"json_object":                      {(*parser).jsonObjectCall, true},
		"coalesce greatest least grouping": {(*parser).listCall, true},

		"truncate dateadd since_epoch time_window": {(*parser).unitCall, true},

		`json json_array json_arrayagg json_exists json_objectagg json_query json_scalar json_serialize
		json_table json_value merge_action normalize treat unique xmlconcat xmlelement xmlexists xmlforest
		xmlparse xmlpi xmlroot xmlserialize xmltable`: {(*parser).unsupportedCall, true},
	} {
		for key := range strings.FieldsSeq(keys) {
			operandRules[key] = rule
		}
	}
}

var literalKinds = [...]ast.LiteralKind{stringToken: ast.String, integerToken: ast.Integer, numericToken: ast.Numeric}

// primary lowers an operand without the operators before and after it.
func (p *parser) primary() {
	t := p.token()
	switch t.kind {
	case stringToken, integerToken, numericToken:
		p.mark(&ast.Literal{Pos: p.advance().pos(), Kind: literalKinds[t.kind], Text: t.text})
	case paramToken:
		p.mark(&ast.Param{Pos: t.pos(), Number: parameterNumber(p.advance())})
		p.indirection()
	default:
		if rule, ok := operandRules[t.key]; ok && (!rule.needsParenthesis || p.peek(1).key == "(") {
			rule.lower(p)
		} else {
			p.namedOperand()
		}
	}
}

func parameterNumber(t *token) int {
	number, _ := strconv.Atoi(t.text) // The lexer has checked it.
	if number < 1 || number > sql.MaxParameters {
		panic(errorAt(t.pos(), sql.UndefinedParameter, "there is no parameter $%d", number))
	}
	return number
}

func (p *parser) keywordLiteral() {
	t := p.advance()
	if t.key == "null" {
		p.mark(&ast.Literal{Pos: t.pos(), Kind: ast.Null})
	} else {
		p.mark(&ast.Literal{Pos: t.pos(), Kind: ast.Boolean, Text: t.key})
	}
}

// namedOperand lowers a typed literal, a call or a column.
func (p *parser) namedOperand() {
	first := p.token()
	p.refuse("COLLATION FOR", "collation", "for")
	if p.atTypedLiteral() {
		p.mark(p.typedLiteral())
		p.height++
		return
	}
	if p.atCall() {
		p.call()
		return
	}
	var buffer [4]string
	parts := append(buffer[:0], p.name())
	for p.accept(".") {
		if p.accept("*") {
			column := columnOf(first.pos(), append(parts, "*"))
			p.mark(&ast.Star{Pos: column.Pos, Schema: column.Schema, Relation: column.Relation})
			return
		}
		parts = append(parts, p.label())
	}
	p.mark(columnOf(first.pos(), parts))
	p.indirection()
}

// indirection lowers any [index], [low:high] and .field to suffixes.
func (p *parser) indirection() {
	for chained := false; p.atAny("[", "."); {
		t := p.advance()
		if t.key == "[" {
			p.subscript(t.pos(), chained)
		} else {
			p.field(t.pos())
		}
		chained = t.key == "["
		p.height++
		checkNesting(p.height)
	}
}

func (p *parser) field(pos ast.Pos) {
	node := &ast.Field{Pos: pos, Star: p.accept("*")}
	if !node.Star {
		node.Name = p.label()
	}
	p.emitSuffix(suffixCarrier, func(left ast.Expr, _ []ast.Expr) ast.Expr {
		node.Arg = left
		return node
	})
}

func (p *parser) subscript(pos ast.Pos, chained bool) {
	isSlice := false
	p.emitSuffix(suffixCarrier, func(left ast.Expr, args []ast.Expr) ast.Expr {
		if isSlice {
			return &ast.Slice{Pos: pos, Arg: left, Low: args[0], High: args[1], Chained: chained}
		}
		return &ast.Subscript{Pos: pos, Arg: left, Index: args[0], Chained: chained}
	})
	p.emit("(")
	p.expressionUnless(":")
	if isSlice = p.passIf(":", ","); isSlice {
		p.expressionUnless("]")
	}
	p.pass("]", ")")
}

// expressionUnless lowers an expression, or a marker for nil if key comes next.
func (p *parser) expressionUnless(key string) {
	if p.at(key) {
		p.mark(nil)
	} else {
		p.expression()
	}
}

func (p *parser) parenthesizedOperand() {
	switch {
	case p.opensQuery(0):
		p.subqueryOperand(p.pos(), ast.ScalarSubquery)
	case p.token().hasComma:
		p.rowOperand()
		return
	default:
		p.pass("(", "(")
		p.expression()
		p.pass(")", ")")
	}
	p.indirection()
}

func (p *parser) subqueryOperand(pos ast.Pos, kind ast.SubqueryKind) {
	p.open(builder(func(args []ast.Expr) ast.Expr {
		return &ast.Subquery{Pos: pos, Kind: kind, Query: queryOf(args[0])}
	}))
	p.subquery()
	p.emit(")")
}

func (p *parser) existsCall() { p.subqueryOperand(p.advance().pos(), ast.ExistsSubquery) }

// rowOperand lowers a row, and the OVERLAPS that may follow it.
func (p *parser) rowOperand() {
	if p.row(); !p.at("overlaps") {
		return
	}
	pos := p.advance().pos()
	p.emitSuffix(suffixCarrier, func(left ast.Expr, args []ast.Expr) ast.Expr {
		return systemCall(pos, "overlaps", append(period(left, "left"), period(args[0], "right")...)...)
	})
	p.emit("(")
	p.row()
	p.emit(")")
}

func period(row ast.Expr, side string) []ast.Expr {
	r := row.(*ast.Row)
	if len(r.Fields) != 2 {
		panic(errorAt(r.Pos, sql.SyntaxError, "wrong number of parameters on %s side of OVERLAPS expression", side))
	}
	return r.Fields
}

func (p *parser) row() {
	pos, explicit := p.pos(), p.accept("row")
	p.open(builder(func(args []ast.Expr) ast.Expr { return &ast.Row{Pos: pos, Fields: args, Explicit: explicit} }))
	if p.expect("("); !explicit {
		p.expression()
		p.pass(",", ",")
	}
	if !explicit || !p.at(")") {
		p.expressionList()
	}
	p.pass(")", ")")
}

func (p *parser) arrayConstructor() {
	if pos := p.advance().pos(); p.at("(") {
		p.subqueryOperand(pos, ast.ArraySubquery)
	} else {
		p.arrayElements(pos)
	}
}

func (p *parser) arrayElements(pos ast.Pos) {
	outer := p.enter()
	p.open(builder(func(args []ast.Expr) ast.Expr { return &ast.Array{Pos: pos, Elements: args} }))
	if p.expect("["); p.at("[") {
		p.list(func() { p.arrayElements(p.pos()) })
	} else if !p.at("]") {
		p.expressionList()
	}
	p.pass("]", ")")
	p.leave(outer, 1)
}

// caseExpression emits `k`(case .. end). The note adds the positions.
func (p *parser) caseExpression() {
	pos := p.advance().pos()
	var whens []ast.Pos
	p.open(builder(func(args []ast.Expr) ast.Expr {
		node := args[0].(*ast.Case)
		node.Pos = pos
		for i := range whens {
			node.Whens[i].Pos = whens[i]
		}
		return node
	}))
	if p.emit("case "); !p.at("when") {
		p.expression()
	}
	for whens == nil || p.at("when") {
		whens = append(whens, p.pos())
		p.pass("when", " when ")
		p.expression()
		p.pass("then", " then ")
		p.expression()
	}
	if p.passIf("else", " else ") {
		p.expression()
	}
	p.pass("end", " end)")
}
