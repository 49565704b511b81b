package parser

import (
	"slices"
	"strings"

	"github.com/weirdb/weir/sql/parser/ast"
)

// An expression is lowered from left to right, as operands and the operators
// between them. TiDB groups them, by the precedence of their carriers. The
// lowering tracks which operators still wait for the end of their right
// operand, since that is where a parenthesis that a rule opened must close,
// and since PostgreSQL refuses chains such as a < b < c that MySQL allows.

// An operand is the lowered text from start on.
type operand struct {
	start, height int
	// loose is set if it ends in a suffix, such as IS NULL, whose carrier does
	// not bind as tightly as every operator that PostgreSQL lets follow.
	loose bool
}

// A pendingOperator waits for the end of its right operand.
type pendingOperator struct {
	left       operand
	precedence precedence
	closer     string
	terms      int  // The terms so far of a chain of AND or OR.
	escapable  bool // ESCAPE may follow the right operand.
}

// A dialect says which operators continue an expression.
type dialect uint8

const (
	anyOperator dialect = iota
	// basicOperators leaves out those whose keywords could also belong to the
	// syntax around the expression, as in BETWEEN and a column's DEFAULT.
	basicOperators
	// beforeLabel takes an operator's keyword for a column's name if no operand follows.
	beforeLabel
	// beforeSimilar leaves a SIMILAR without TO to the SUBSTRING around it.
	beforeSimilar
)

// A chain is the state of one expression.
type chain struct {
	dialect dialect
	base    int     // Its pending operators are parser.pending[base:].
	current operand // All that the next operator may take as its left operand.
}

func (p *parser) expression()      { p.expressionIn(anyOperator) }
func (p *parser) basicExpression() { p.expressionIn(basicOperators) }
func (p *parser) expressionList()  { p.list(p.expression) }

// expressionIn lowers an expression, and reports whether it is one operand with no operator.
func (p *parser) expressionIn(dialect dialect) (bare bool) {
	outer, start, operandTokens := p.enter(), p.index, 0
	c := chain{dialect: dialect, base: len(p.pending)}
	for more := true; more; more = p.operators(&c) {
		for p.prefixOperator(dialect) {
			checkNesting(len(p.pending))
		}
		c.current, p.height = operand{start: len(p.lowered)}, 0
		before := p.index
		p.primary()
		c.current.height, operandTokens = p.height+1, p.index-before
	}
	p.finishOperators(&c, 0)
	p.height = c.current.height
	p.leave(outer, 0)
	return operandTokens == p.index-start
}

// prefixOperator lowers a prefix operator to a call, because in MySQL NOT may
// not follow another operator, and a sign binds more tightly than a suffix.
func (p *parser) prefixOperator(dialect dialect) bool {
	pos, start := p.pos(), len(p.lowered)
	var level precedence
	switch t := p.token(); {
	case t.key == "not" && dialect != basicOperators:
		p.advance()
		level = notLevel
		p.open(builder(func(args []ast.Expr) ast.Expr { return &ast.Not{Pos: pos, Arg: args[0]} }))
	case t.key == "-" || t.key == "+":
		p.advance()
		level = signLevel
		p.open(prefixBuilder(pos, t.key))
	case t.kind == operatorToken || p.at("operator", "("):
		level = otherLevel
		p.open(prefixBuilder(pos, p.operatorName()))
	default:
		return false
	}
	p.pending = append(p.pending, pendingOperator{left: operand{start: start}, precedence: level, closer: ")"})
	return true
}

func prefixBuilder(pos ast.Pos, name string) builder {
	return func(args []ast.Expr) ast.Expr {
		number, ok := args[0].(*ast.Literal)
		if !ok || name != "-" || number.Kind != ast.Integer && number.Kind != ast.Numeric {
			return &ast.Operator{Pos: pos, Name: name, Right: args[0]}
		}
		text, wasNegative := strings.CutPrefix(number.Text, "-")
		if !wasNegative {
			text = "-" + text
		}
		return &ast.Literal{Pos: pos, Kind: number.Kind, Text: text}
	}
}

// operators lowers what follows an operand: any suffixes, and then perhaps an
// operator that needs another operand, in which case it reports true.
func (p *parser) operators(c *chain) bool {
	for {
		if p.at("escape") && p.escape(c) {
			return true
		}
		rule := p.operatorRule(c)
		if rule == nil {
			return false
		}
		if rule.precedence <= andLevel {
			p.connective(c, rule)
			return true
		}
		p.takeLeftOperand(c, rule.precedence)
		p.height = 0
		next := rule.lower(p, rule, c.dialect)
		c.current.height = max(c.current.height, p.height)
		if next.needsOperand {
			p.pending = append(p.pending, pendingOperator{
				left: c.current, precedence: rule.precedence, closer: next.closer, escapable: next.escapable,
			})
			return true
		}
		c.current.height += 1 + next.extraLevels
		c.current.loose = rule.carrier != suffixCarrier
		checkNesting(c.current.height)
	}
}

// takeLeftOperand makes c.current the left operand of an operator at level.
func (p *parser) takeLeftOperand(c *chain, level precedence) {
	p.finishOperators(c, level+1)
	if top := p.topOperator(c); top != nil && top.precedence == level && !level.associates() {
		panic(p.syntaxError())
	}
	p.finishOperators(c, level)
	if c.current.loose {
		p.lowered = append(slices.Insert(p.lowered, c.current.start, '('), ')')
		c.current.loose = false
	}
}

func (p *parser) topOperator(c *chain) *pendingOperator {
	if len(p.pending) == c.base {
		return nil
	}
	return &p.pending[len(p.pending)-1]
}

// finishOperators ends the pending operators that bind at level or more tightly.
func (p *parser) finishOperators(c *chain, level precedence) {
	for top := p.topOperator(c); top != nil && top.precedence >= level; top = p.topOperator(c) {
		p.finishOperator(c)
	}
}

func (p *parser) finishOperator(c *chain) {
	top := p.topOperator(c)
	p.emit(top.closer)
	c.current = operand{start: top.left.start, height: max(top.left.height, c.current.height) + 1}
	if top.precedence == patternLevel {
		c.current.height++ // The pattern may become a call.
	}
	checkNesting(c.current.height)
	p.pending = p.pending[:len(p.pending)-1]
}

// maxChainTerms is where a chain of AND or OR goes on as a list of arguments.
// TiDB's tree is as deep as a chain is long, but a list is flat.
const maxChainTerms = 16

func (p *parser) connective(c *chain, rule *operatorRule) {
	p.advance()
	p.finishOperators(c, rule.precedence+1)
	top := p.topOperator(c)
	if top == nil || top.precedence != rule.precedence {
		p.pending = append(p.pending, pendingOperator{left: c.current, precedence: rule.precedence})
		top = p.topOperator(c)
	}
	top.terms++
	top.left.height = max(top.left.height, c.current.height)
	switch {
	case top.terms < maxChainTerms:
		p.emit(rule.carrier)
	case top.terms == maxChainTerms:
		p.emit(rule.carrier)
		p.open(chainTail{})
		top.closer = ")"
	default:
		p.emit(",")
	}
}

// chainTail is the note of the list that ends a long chain.
type chainTail struct{}

// escape lowers ESCAPE to a second argument, if a pattern is waiting for one.
func (p *parser) escape(c *chain) bool {
	for i := len(p.pending) - 1; i >= c.base; i-- {
		if p.pending[i].escapable {
			for len(p.pending) > i+1 {
				p.finishOperator(c)
			}
			pattern := &p.pending[i]
			pattern.escapable, pattern.left.height = false, max(pattern.left.height, c.current.height)
			p.pass("escape", ",")
			return true
		}
	}
	return false
}
