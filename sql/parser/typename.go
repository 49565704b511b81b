package parser

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

// keywordTypes gives the pg_type name of each type that a keyword starts.
var keywordTypes = map[string]string{
	"int": "int4", "integer": "int4", "smallint": "int2", "bigint": "int8",
	"real": "float4", "float": "float8", "boolean": "bool", "json": "json",
	"dec": "numeric", "decimal": "numeric", "numeric": "numeric",
	"char": "bpchar", "character": "bpchar", "nchar": "bpchar", "national": "bpchar", "varchar": "varchar",
	"bit": "bit", "time": "time", "timestamp": "timestamp", "interval": "interval",
}

func (p *parser) typeName() *ast.TypeName {
	p.refuse("SETOF", "setof")
	if name, _ := p.voltType(); name != nil {
		return name
	}
	byKeyword := p.token().category == ColumnName
	name := p.scalarType()
	if byKeyword && (name.Name == "bpchar" || name.Name == "bit") && name.Modifiers == nil {
		name.Modifiers = []int32{1}
	}
	// The number and sizes of dimensions mean nothing in PostgreSQL either.
	if p.accept("array") {
		if name.Array = true; p.accept("[") {
			p.smallInteger()
			p.expect("]")
		}
		return name
	}
	for p.accept("[") {
		if name.Array = true; !p.at("]") {
			p.smallInteger()
		}
		p.expect("]")
	}
	return name
}

// scalarType reads a type without array brackets, and gives char no length of its own.
func (p *parser) scalarType() *ast.TypeName {
	name := &ast.TypeName{Pos: p.pos(), Name: keywordTypes[p.token().key]}
	if p.accept("double", "precision") {
		name.Name = "float8"
		return name
	}
	if name.Name == "" {
		return p.namedType()
	}
	switch keyword := p.advance().key; name.Name {
	case "float8":
		name.Name = p.floatType()
	case "numeric":
		name.Modifiers = p.typeModifiers()
	case "bpchar", "varchar", "bit":
		p.stringType(name, keyword)
	case "time", "timestamp":
		name.Modifiers = p.precision()
		if p.at("with", "time") {
			name.Name += "tz"
		}
		if p.accept("with", "time") || p.accept("without", "time") {
			p.expect("zone")
		}
	case "interval":
		if name.Modifiers = p.precision(); name.Modifiers == nil {
			p.intervalFields(name)
		}
	}
	return name
}

func (p *parser) namedType() *ast.TypeName {
	pos := p.pos()
	parts := []string{p.wordIf(p.token().isFunctionName())}
	for p.accept(".") {
		parts = append(parts, p.label())
	}
	name := nameOf(pos, parts)
	if name.Schema == "pg_catalog" {
		name.Schema = ""
	}
	return &ast.TypeName{Pos: pos, Schema: name.Schema, Name: name.Name, Modifiers: p.typeModifiers()}
}

func (p *parser) typeModifiers() []int32 {
	if !p.at("(") {
		return nil
	}
	return parenthesizedList(p, p.signedInteger)
}

// precision reads one number in parentheses, if there is one.
func (p *parser) precision() []int32 {
	if !p.at("(") {
		return nil
	}
	return []int32{parenthesized(p, p.smallInteger)}
}

func (p *parser) floatType() string {
	pos := p.peek(1).pos()
	switch bits := p.precision(); {
	case bits == nil:
	case bits[0] < 1:
		panic(errorAt(pos, sql.InvalidParameterValue, "precision for type float must be at least 1 bit"))
	case bits[0] > 53:
		panic(errorAt(pos, sql.InvalidParameterValue, "precision for type float must be less than 54 bits"))
	case bits[0] <= 24:
		return "float4"
	}
	return "float8"
}

func (p *parser) stringType(name *ast.TypeName, keyword string) {
	if keyword == "national" {
		p.expectAny("char", "character")
	}
	if keyword != "varchar" && p.accept("varying") {
		if name.Name = "varchar"; keyword == "bit" {
			name.Name = "varbit"
		}
	}
	name.Modifiers = p.precision()
}

// intervalRanges gives, for each field of an interval, those that may follow TO.
var intervalRanges = map[string][]string{
	"year": {"month"}, "month": nil,
	"day": {"hour", "minute", "second"}, "hour": {"minute", "second"}, "minute": {"second"}, "second": nil,
}

func (p *parser) intervalFields(name *ast.TypeName) {
	ends, ok := intervalRanges[p.token().key]
	if !ok {
		return
	}
	last := p.advance().key
	name.Fields = last
	if ends != nil && p.accept("to") {
		last = p.expectAny(ends...)
		name.Fields += " to " + last
	}
	if last == "second" {
		name.Modifiers = p.precision()
	}
}

// atTypedLiteral reports whether a constant such as `date '2027-01-04'` comes next.
func (p *parser) atTypedLiteral() bool {
	first, second := p.token(), p.peek(1)
	if first.category == ColumnName && keywordTypes[first.key] != "" {
		return second.kind == stringToken || second.key == "(" && first.key != "json" ||
			slices.Contains([]string{"varying", "char", "character"}, second.key) ||
			(second.key == "with" || second.key == "without") && p.peek(2).key == "time"
	}
	n := 1
	for p.peek(n).key == "." && p.peek(n+1).isLabel() {
		n += 2
	}
	if p.peek(n).key == "(" {
		return first.isFunctionName() && p.peek(n+1).kind == integerToken && p.afterBracket(n).kind == stringToken
	}
	return first.isFunctionName() && p.peek(n).kind == stringToken || p.at("double", "precision")
}

func (p *parser) typedLiteral() ast.Expr {
	name := p.scalarType()
	value := &ast.Literal{Pos: p.pos(), Kind: ast.String, Text: p.expectKind(stringToken).text}
	if name.Name == "interval" && name.Modifiers == nil {
		p.intervalFields(name)
	}
	return &ast.Cast{Pos: name.Pos, Arg: value, Type: name}
}
