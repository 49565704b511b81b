package parser

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

// A precedence is one of PostgreSQL's levels; a higher one binds more tightly.
type precedence uint8

const (
	orLevel precedence = iota + 1
	andLevel
	notLevel
	isLevel
	comparisonLevel
	patternLevel
	otherLevel
	sumLevel
	productLevel
	powerLevel
	zoneLevel
	collateLevel
	signLevel
	castLevel
)

func (l precedence) associates() bool { return l < isLevel || l > patternLevel }

// An operatorRule lowers one operator that follows an operand.
type operatorRule struct {
	precedence precedence
	// carrier is the operator of MySQL that binds as this one does.
	carrier string
	// basic is set if the operator belongs to basicOperators.
	basic bool
	// lower reads the operator's tokens and emits their replacement.
	lower func(*parser, *operatorRule, dialect) continuation
}

// A continuation says what follows the tokens that a rule has read.
type continuation struct {
	needsOperand bool
	closer       string // Emitted after that operand.
	escapable    bool
	extraLevels  int // Of a suffix that becomes more than one node.
}

// suffixCarrier is MySQL's concatenation, which binds most tightly of all.
const suffixCarrier = "||"

var (
	// operatorRules has the rule for each key that can follow an operand.
	operatorRules map[string]*operatorRule
	// otherOperator is the rule for ||, ~, -> and all the rest.
	otherOperator *operatorRule
)

// The tables are filled here because their rules refer back to them.
func init() {
	otherOperator = &operatorRule{otherLevel, " | ", true, (*parser).binaryOperator}
	comparison := &operatorRule{comparisonLevel, " = ", true, (*parser).binaryOperator}
	sum := &operatorRule{sumLevel, " + ", true, (*parser).binaryOperator}
	product := &operatorRule{productLevel, " * ", true, (*parser).binaryOperator}
	pattern := &operatorRule{patternLevel, " like ", false, (*parser).patternOperator}
	nullTest := &operatorRule{isLevel, " <=> ", false, (*parser).nullOperator}

	operatorRules = map[string]*operatorRule{
		"or":  {orLevel, " or ", false, nil},
		"and": {andLevel, " and ", false, nil},

		"is":     {isLevel, " <=> ", true, (*parser).isOperator},
		"isnull": nullTest, "notnull": nullTest,

		"=": comparison, "<>": comparison, "<": comparison, "<=": comparison, ">": comparison, ">=": comparison,

		"between": {patternLevel, " between ", false, (*parser).betweenOperator},
		"in":      {patternLevel, " in ", false, (*parser).inOperator},
		"like":    pattern, "ilike": pattern, "similar": pattern,

		"operator": otherOperator,

		"+": sum, "-": sum,
		"*": product, "/": product, "%": product,

		"^":       {powerLevel, " ^ ", true, (*parser).binaryOperator},
		"at":      {zoneLevel, " ^ ", false, (*parser).zoneOperator},
		"collate": {collateLevel, suffixCarrier, false, (*parser).collateOperator},
		"::":      {castLevel, suffixCarrier, true, (*parser).castOperator},
	}
}

// operatorRule returns the rule for the operator that comes next, or nil.
func (p *parser) operatorRule(c *chain) *operatorRule {
	t := p.token()
	if t.kind == operatorToken {
		return otherOperator
	}
	key := t.key
	if key == "not" {
		if key = p.peek(1).key; operatorRules[key] == nil || operatorRules[key].precedence != patternLevel {
			return nil
		}
	}
	rule := operatorRules[key]
	switch {
	case rule == nil, c.dialect == basicOperators && !rule.basic:
		return nil
	case c.dialect == beforeLabel && p.atLabel(c, rule):
		return nil
	case c.dialect == beforeSimilar && t.key == "similar" && p.peek(1).key != "to":
		return nil
	}
	return rule
}

// atLabel reports whether the keyword of rule is a column's name, as in
// `SELECT 1 AND`. It is not if the operator would take only a part of the chain.
func (p *parser) atLabel(c *chain, rule *operatorRule) bool {
	t := p.token()
	return t.kind == wordToken && !t.needsAs && endsTarget(p.peek(1)) &&
		(len(p.pending) == c.base || p.pending[c.base].precedence >= rule.precedence)
}

// operatorName reads an operator, or OPERATOR(schema.operator).
func (p *parser) operatorName() string {
	if !p.acceptPhrase("operator", "(") {
		return p.advance().text
	}
	for p.token().isName() {
		schema := p.ident()
		if p.expect("."); schema.Name != "pg_catalog" {
			panic(errorAt(schema.Pos, sql.FeatureNotSupported, "an operator outside pg_catalog is not supported"))
		}
	}
	name := p.wordIf(p.token().isOperator())
	p.expect(")")
	return name
}

// emitInfix emits CARRIER `k` CARRIER.
func (p *parser) emitInfix(rule *operatorRule, note infix) continuation {
	p.emit(rule.carrier)
	p.mark(note)
	p.emit(rule.carrier)
	// These two share their carriers with the level above, which parentheses keep apart.
	if rule.precedence == isLevel || rule.precedence == powerLevel {
		p.emit("(")
		return continuation{needsOperand: true, closer: ")"}
	}
	return continuation{needsOperand: true}
}

// emitSuffix emits CARRIER `k`.
func (p *parser) emitSuffix(carrier string, note suffix) continuation {
	p.emit(carrier)
	p.mark(note)
	return continuation{}
}

func (p *parser) binaryOperator(rule *operatorRule, dialect dialect) continuation {
	pos, name := p.pos(), p.operatorName()
	if dialect != basicOperators && p.atQuantifier() {
		return p.quantified(rule, pos, name)
	}
	return p.emitInfix(rule, func(left, right ast.Expr) ast.Expr {
		return &ast.Operator{Pos: pos, Name: name, Left: left, Right: right}
	})
}

func (p *parser) atQuantifier() bool { return p.atAny("any", "some", "all") }

// quantified lowers `operator ANY (..)` to CARRIER `k`(..).
func (p *parser) quantified(rule *operatorRule, pos ast.Pos, operator string) continuation {
	node := &ast.Quantified{Pos: pos, Operator: operator, All: p.advance().key == "all"}
	overQuery := p.opensQuery(0)
	p.emitSuffix(rule.carrier, func(left ast.Expr, args []ast.Expr) ast.Expr {
		if node.Left = left; overQuery {
			node.Query = queryOf(args[0])
		} else {
			node.Array = args[0]
		}
		return node
	})
	p.queryOr(p.expression)
	return continuation{}
}

// queryOr lowers to a list of arguments either a subquery, or else what lower
// reads between parentheses.
func (p *parser) queryOr(lower func()) {
	if p.emit("("); p.opensQuery(0) {
		p.subquery()
	} else {
		p.expect("(")
		lower()
		p.expect(")")
	}
	p.emit(")")
}

var tests = map[string]ast.Test{"null": ast.IsNull, "true": ast.IsTrue, "false": ast.IsFalse, "unknown": ast.IsUnknown}

var unsupportedTests = refusals{
	"json": "IS JSON", "document": "IS DOCUMENT", "normalized": "IS NORMALIZED",
	"nfc": "IS NORMALIZED", "nfd": "IS NORMALIZED", "nfkc": "IS NORMALIZED", "nfkd": "IS NORMALIZED",
}

func (p *parser) isOperator(rule *operatorRule, dialect dialect) continuation {
	pos, not := p.advance().pos(), p.accept("not")
	if p.acceptPhrase("distinct", "from") {
		return p.emitInfix(rule, func(left, right ast.Expr) ast.Expr {
			return &ast.IsDistinct{Pos: pos, Left: left, Right: right, Not: not}
		})
	}
	p.refuseAny(unsupportedTests)
	test, ok := tests[p.token().key]
	p.wordIf(ok && dialect != basicOperators)
	return p.emitSuffix(rule.carrier, testSuffix(pos, test, not))
}

func (p *parser) nullOperator(rule *operatorRule, _ dialect) continuation {
	t := p.advance()
	return p.emitSuffix(rule.carrier, testSuffix(t.pos(), ast.IsNull, t.key == "notnull"))
}

func testSuffix(pos ast.Pos, test ast.Test, not bool) suffix {
	return func(left ast.Expr, _ []ast.Expr) ast.Expr { return &ast.Is{Pos: pos, Arg: left, Test: test, Not: not} }
}

// betweenOperator emits between `k`(low) and.
func (p *parser) betweenOperator(rule *operatorRule, _ dialect) continuation {
	node := &ast.Between{Pos: p.pos(), Not: p.accept("not")}
	p.expect("between")
	node.Symmetric = !p.accept("asymmetric") && p.accept("symmetric")
	p.emit(rule.carrier)
	p.open(node)
	p.basicExpression()
	p.pass("and", ") and ")
	return continuation{needsOperand: true}
}

// inOperator emits in (`k`(items)).
func (p *parser) inOperator(rule *operatorRule, _ dialect) continuation {
	pos, not := p.pos(), p.accept("not")
	p.expect("in")
	overQuery := p.opensQuery(0)
	p.emitSuffix(rule.carrier+"(", func(left ast.Expr, args []ast.Expr) ast.Expr {
		if !overQuery {
			return &ast.In{Pos: pos, Arg: left, List: args, Not: not}
		}
		var test ast.Expr = &ast.Quantified{Pos: pos, Operator: "=", Left: left, Query: queryOf(args[0])}
		if not {
			test = &ast.Not{Pos: pos, Arg: test}
		}
		return test
	})
	p.queryOr(p.expressionList)
	p.emit(")")
	return continuation{extraLevels: 1}
}

var patternOperators = map[string]string{"like": "~~", "ilike": "~~*", "similar": "~"}

// patternOperator emits like `k`(, since MySQL takes only a simple operand there.
func (p *parser) patternOperator(rule *operatorRule, _ dialect) continuation {
	pos, not, keyword := p.pos(), p.accept("not"), p.advance().key
	name := patternOperators[keyword]
	if not {
		name = "!" + name
	}
	if keyword == "similar" {
		p.expect("to")
	} else if p.atQuantifier() {
		return p.quantified(rule, pos, name)
	}
	p.emitSuffix(rule.carrier, func(left ast.Expr, args []ast.Expr) ast.Expr {
		pattern := args[0]
		if keyword == "similar" {
			pattern = systemCall(pos, "similar_to_escape", args...)
		} else if len(args) == 2 {
			pattern = systemCall(pos, "like_escape", args...)
		}
		return &ast.Operator{Pos: pos, Name: name, Left: left, Right: pattern}
	})
	p.emit("(")
	return continuation{needsOperand: true, closer: ")", escapable: true}
}

func (p *parser) zoneOperator(rule *operatorRule, _ dialect) continuation {
	pos := p.advance().pos()
	if p.accept("local") {
		return p.emitSuffix(rule.carrier, func(left ast.Expr, _ []ast.Expr) ast.Expr { return systemCall(pos, "timezone", left) })
	}
	p.expect("time", "zone")
	return p.emitInfix(rule, func(left, zone ast.Expr) ast.Expr { return systemCall(pos, "timezone", zone, left) })
}

func (p *parser) collateOperator(rule *operatorRule, _ dialect) continuation {
	node := &ast.Collate{Pos: p.advance().pos(), Collation: p.qualifiedName()}
	return p.emitSuffix(rule.carrier, func(left ast.Expr, _ []ast.Expr) ast.Expr {
		node.Arg = left
		return node
	})
}

func (p *parser) castOperator(rule *operatorRule, _ dialect) continuation {
	node := &ast.Cast{Pos: p.advance().pos(), Type: p.typeName()}
	return p.emitSuffix(rule.carrier, func(left ast.Expr, _ []ast.Expr) ast.Expr {
		node.Arg = left
		return node
	})
}

// systemCall returns the call that special syntax stands for. Errors name it with its schema.
func systemCall(pos ast.Pos, name string, args ...ast.Expr) *ast.Call {
	return &ast.Call{Pos: pos, Schema: "pg_catalog", Name: name, Args: args}
}
