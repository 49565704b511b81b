package parser

import (
	"errors"
	"slices"
	"strconv"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

// tableElements reads the columns and constraints of a table or a stream.
func (p *parser) tableElements() (columns []*ast.ColumnDef, constraints []*ast.Constraint) {
	p.expect("(")
	for more := !p.at(")"); more; more = p.accept(",") {
		p.refuse("CREATE TABLE (LIKE ..)", "like")
		p.refuse("Volt's LIMIT PARTITION ROWS", "limit", "partition")
		if p.atTableConstraint() {
			constraints = append(constraints, p.tableConstraint())
		} else {
			columns = append(columns, p.columnDef())
		}
	}
	p.expect(")")
	return columns, constraints
}

func (p *parser) columnDef() *ast.ColumnDef {
	column := &ast.ColumnDef{Pos: p.pos(), Name: p.name(), Type: p.typeName()}
	for {
		if pos := p.pos(); p.accept("collate") {
			if column.Collation != nil {
				panic(errorAt(pos, sql.SyntaxError, "multiple COLLATE clauses not allowed"))
			}
			column.Collation = new(p.qualifiedName())
			continue
		}
		constraint := p.columnConstraint()
		if constraint == nil {
			return column
		}
		column.Constraints = append(column.Constraints, constraint)
	}
}

var unsupportedConstraints = refusals{
	"references": "a foreign key", "foreign": "a foreign key", "exclude": "an exclusion constraint",
	"storage": "STORAGE", "compression": "COMPRESSION", "assumeunique": "Volt's ASSUMEUNIQUE",
}

func (p *parser) constraintName() *ast.Constraint {
	constraint := &ast.Constraint{Pos: p.pos()}
	if p.accept("constraint") {
		constraint.Name = p.name()
	}
	p.refuseAny(unsupportedConstraints)
	return constraint
}

// columnConstraint returns nil if no constraint comes next.
func (p *parser) columnConstraint() *ast.Constraint {
	c := p.constraintName()
	switch {
	case p.acceptPhrase("not", "null"):
		c.Kind = ast.NotNullConstraint
	case p.accept("null"):
		c.Kind = ast.NullConstraint
	case p.accept("default"):
		c.Kind, c.Expr = ast.DefaultConstraint, p.parseStored(p.basicExpression)
	case p.at("generated"):
		p.identity(c)
	case p.sharedConstraint(c):
	case c.Name == "":
		return nil
	default:
		panic(p.syntaxError())
	}
	p.constraintAttributes()
	return c
}

// sharedConstraint reads the start of a constraint that both columns and tables can have.
func (p *parser) sharedConstraint(c *ast.Constraint) bool {
	switch {
	case p.accept("check"):
		c.Kind, c.Expr = ast.CheckConstraint, parenthesized(p, p.storedExpr)
	case p.acceptPhrase("primary", "key"):
		c.Kind = ast.PrimaryKeyConstraint
	case p.accept("unique"):
		c.Kind, c.NullsNotDistinct = ast.UniqueConstraint, p.nullsNotDistinct()
	default:
		return false
	}
	return true
}

func (p *parser) atTableConstraint() bool {
	return p.atAny("constraint", "check", "primary", "unique", "foreign", "not") ||
		p.at("exclude", "(") || p.at("exclude", "using")
}

func (p *parser) tableConstraint() *ast.Constraint {
	c := p.constraintName()
	switch {
	case p.acceptPhrase("not", "null"):
		c.Kind, c.Columns = ast.NotNullConstraint, []ast.Ident{p.ident()}
	case !p.sharedConstraint(c):
		panic(p.syntaxError())
	case c.Kind != ast.CheckConstraint:
		p.refuse("USING INDEX", "using", "index")
		c.Columns = parenthesizedList(p, func() ast.Ident {
			column := p.ident()
			p.refuse("WITHOUT OVERLAPS", "without", "overlaps")
			return column
		})
	}
	p.constraintAttributes()
	return c
}

// constraintAttributes accepts the attributes that every constraint has, and refuses the rest.
func (p *parser) constraintAttributes() {
	for more := true; more; {
		more = p.accept("not", "deferrable") || p.accept("initially", "immediate") || p.accept("enforced")
	}
	p.refuse("a deferrable constraint", "deferrable")
	p.refuse("a deferrable constraint", "initially", "deferred")
	p.refuse("NOT VALID", "not", "valid")
	p.refuse("NOT ENFORCED", "not", "enforced")
	p.refuse("NO INHERIT", "no", "inherit")
	p.refuse("INCLUDE in a constraint", "include", "(")
	p.refuse("a storage parameter", "with", "(")
	p.refuse("TABLESPACE", "using", "index")
}

func (p *parser) nullsNotDistinct() bool {
	if !p.accept("nulls") {
		return false
	}
	not := p.accept("not")
	p.expect("distinct")
	return not
}

func (p *parser) identity(c *ast.Constraint) {
	p.expect("generated")
	if c.Kind, c.Always = ast.IdentityConstraint, p.accept("always"); !c.Always {
		p.expect("by", "default")
	}
	p.refuse("a generated column", "as", "(")
	if p.expect("as", "identity"); p.at("(") {
		c.Sequence = parenthesized(p, p.someSequenceOptions)
	}
}

// someSequenceOptions reads at least one option.
func (p *parser) someSequenceOptions() []ast.SequenceOption {
	options := p.sequenceOptions()
	if options == nil {
		panic(p.syntaxError())
	}
	return options
}

func (p *parser) sequenceOptions() (options []ast.SequenceOption) {
	for {
		option, ok := p.sequenceOption()
		if !ok {
			return options
		}
		if slices.ContainsFunc(options, func(earlier ast.SequenceOption) bool { return earlier.Name == option.Name }) {
			panic(conflictingOptions(option.Pos))
		}
		options = append(options, option)
	}
}

func (p *parser) sequenceOption() (option ast.SequenceOption, ok bool) {
	p.refuse("SEQUENCE NAME", "sequence", "name")
	option = ast.SequenceOption{Pos: p.pos(), Name: p.token().key}
	switch {
	case p.accept("as"):
		option.Type = p.typeName()
	case p.accept("no"):
		option.No, option.Name = true, p.expectAny("minvalue", "maxvalue", "cycle")
	case p.accept("cycle"):
	case p.accept("increment", "by"), p.accept("start", "with"), p.accept("restart", "with"),
		p.acceptAny("increment", "start", "minvalue", "maxvalue", "cache"):
		option.Value = p.bigInteger()
	case p.accept("restart"):
		if option.No = !p.atNumber(); !option.No {
			option.Value = p.bigInteger()
		}
	case p.acceptPhrase("owned", "by"):
		if option.Name, option.No = "owned by", p.accept("none"); !option.No {
			option.Owner = columnOf(p.pos(), p.dottedName())
		}
	default:
		return option, false
	}
	return option, true
}

func (p *parser) bigInteger() int64 {
	text := p.signedNumber()
	value, err := strconv.ParseInt(text, 10, 64)
	if errors.Is(err, strconv.ErrRange) {
		panic(sql.Errorf(sql.NumericValueOutOfRange, `value "%s" is out of range for type bigint`, text))
	} else if err != nil {
		panic(sql.Errorf(sql.InvalidTextRepresentation, `invalid input syntax for type bigint: "%s"`, text))
	}
	return value
}
