package parser

import (
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

// databaseName is the name of the one database, which may lead a qualified name.
const databaseName = "weir"

// isLabel reports whether t can be a name where even reserved words can.
func (t *token) isLabel() bool { return t.kind == wordToken || t.kind == quotedToken }

func (t *token) isUnreserved() bool { return t.isLabel() && t.category != Reserved }

// isName reports whether t can name a column or a relation.
func (t *token) isName() bool { return t.isUnreserved() && t.category != FunctionName }

// isFunctionName reports whether t can name a function or a type.
func (t *token) isFunctionName() bool { return t.isUnreserved() && t.category != ColumnName }

func (p *parser) wordIf(allowed bool) string {
	if !allowed {
		panic(p.syntaxError())
	}
	return p.advance().text
}

func (p *parser) name() string           { return p.wordIf(p.token().isName()) }
func (p *parser) label() string          { return p.wordIf(p.token().isLabel()) }
func (p *parser) unreservedWord() string { return p.wordIf(p.token().isUnreserved()) }

func (p *parser) wordOrString() string {
	if p.token().kind == stringToken {
		return p.stringValue()
	}
	return p.unreservedWord()
}

func (p *parser) ident() ast.Ident { return ast.Ident{Pos: p.pos(), Name: p.name()} }

// optionalColumns reads a list of names in parentheses, if there is one.
func (p *parser) optionalColumns() []ast.Ident {
	if !p.at("(") {
		return nil
	}
	return parenthesizedList(p, p.ident)
}

// dottedName reads a name and the labels after its dots.
func (p *parser) dottedName() []string {
	parts := []string{p.name()}
	for p.accept(".") {
		parts = append(parts, p.label())
	}
	return parts
}

func (p *parser) qualifiedName() ast.Name {
	pos := p.pos()
	if p.peek(1).key != "." {
		if p.at("user") {
			return p.userTable()
		}
		return ast.Name{Pos: pos, Name: p.name()}
	}
	return nameOf(pos, p.dottedName())
}

// unqualifiedName reads the name of an object that lives in no schema.
func (p *parser) unqualifiedName() ast.Name { return ast.Name{Pos: p.pos(), Name: p.name()} }

// relationName reads `[ONLY] name [*]`. No table inherits from another, so
// all the forms mean the same.
func (p *parser) relationName() ast.Name {
	only := p.accept("only")
	if only && p.at("(") {
		return parenthesized(p, p.qualifiedName)
	}
	name := p.qualifiedName()
	if !only {
		p.accept("*")
	}
	return name
}

func nameOf(pos ast.Pos, parts []string) ast.Name {
	if len(parts) == 3 && parts[0] != databaseName {
		panic(errorAt(pos, sql.FeatureNotSupported, `cross-database references are not implemented: "%s"`, strings.Join(parts, ".")))
	}
	padded := padName(pos, parts, 2)
	return ast.Name{Pos: pos, Schema: padded[0], Name: padded[1]}
}

func columnOf(pos ast.Pos, parts []string) *ast.ColumnRef {
	padded := padName(pos, parts, 3)
	return &ast.ColumnRef{Pos: pos, Schema: padded[0], Relation: padded[1], Name: padded[2]}
}

// padName fits parts to width: it drops the database, or leaves the first ones empty.
func padName(pos ast.Pos, parts []string, width int) (padded [3]string) {
	switch {
	case len(parts) > width+1:
		panic(errorAt(pos, sql.SyntaxError, "improper qualified name (too many dotted names): %s", strings.Join(parts, ".")))
	case len(parts) > width && parts[0] != databaseName:
		panic(errorAt(pos, sql.FeatureNotSupported, "cross-database references are not implemented: %s", strings.Join(parts, ".")))
	case len(parts) > width:
		parts = parts[1:]
	}
	copy(padded[width-len(parts):], parts)
	return padded
}

func (p *parser) ifExists() bool { return p.accept("if", "exists") }

func (p *parser) ifNotExists() bool {
	return p.accept("if", "not") && p.expectAny("exists") != ""
}

// cascade reads an optional CASCADE or RESTRICT.
func (p *parser) cascade() bool { return !p.accept("restrict") && p.accept("cascade") }
