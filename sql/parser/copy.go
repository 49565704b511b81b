package parser

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

func (p *parser) copy() ast.Statement {
	node := &ast.Copy{}
	if p.at("(") {
		node.Query = parenthesized(p, p.preparable)
		p.expect("to")
	} else {
		if pos := p.pos(); p.accept("binary") {
			node.Options = append(node.Options, valueOption(pos, "format", "binary"))
		}
		node.Relation, node.Columns = p.qualifiedName(), p.optionalColumns()
		node.From = p.expectAny("from", "to") == "from"
	}
	if p.at("program") {
		panic(p.unsupported("COPY with PROGRAM").WithHint(`psql's \copy runs a program on the client.`))
	}
	if node.HasFile = !p.acceptAny("stdin", "stdout"); node.HasFile {
		node.File = p.stringValue()
	}
	if pos := p.pos(); p.accept("delimiters") || p.acceptPhrase("using", "delimiters") {
		node.Options = append(node.Options, valueOption(pos, "delimiter", p.stringValue()))
	}
	if p.accept("with"); p.at("(") {
		node.Options = append(node.Options, parenthesizedList(p, p.option)...)
	} else {
		for option, ok := p.oldCopyOption(); ok; option, ok = p.oldCopyOption() {
			node.Options = append(node.Options, option)
		}
	}
	if p.at("where") && !node.From {
		if node.Query != nil {
			panic(p.syntaxError())
		}
		panic(errorAt(p.pos(), sql.SyntaxError, "WHERE clause not allowed with COPY TO"))
	}
	node.Where = p.parseWhere()
	return node
}

func valueOption(pos ast.Pos, name, value string) ast.Option {
	return ast.Option{Pos: pos, Name: name, Value: value, HasValue: true}
}

// oldCopyOption reads an option in the syntax without parentheses.
func (p *parser) oldCopyOption() (option ast.Option, ok bool) {
	switch pos, key := p.pos(), p.token().key; {
	case p.acceptAny("binary", "csv"):
		return valueOption(pos, "format", key), true
	case p.acceptAny("header", "freeze"):
		return ast.Option{Pos: pos, Name: key}, true
	case p.acceptAny("delimiter", "null", "quote", "escape"):
		p.accept("as")
		return valueOption(pos, key, p.stringValue()), true
	case p.accept("encoding"):
		return valueOption(pos, key, p.stringValue()), true
	case p.accept("force"):
		option = ast.Option{Pos: pos, Name: "force_not_null"}
		if !p.acceptPhrase("not", "null") {
			option.Name = "force_" + p.expectAny("quote", "null")
		}
		if option.Star = p.accept("*"); !option.Star {
			option.List = commaList(p, p.name)
		}
		return option, true
	}
	return option, false
}

// option reads `name [value]`, as COPY and EXPLAIN have in parentheses.
func (p *parser) option() ast.Option {
	option := ast.Option{Pos: p.pos(), Name: p.label()}
	switch {
	case p.atAny(",", ")"):
	case p.accept("*"):
		option.Star = true
	case p.at("("):
		option.List = parenthesizedList(p, p.optionWord)
	case p.accept("default"):
		option.Value, option.HasValue = "default", true
	default:
		option.Value, option.HasValue = p.optionValue(), true
	}
	return option
}

// optionValue reads a word, a string or a number.
func (p *parser) optionValue() string {
	if p.atNumber() {
		return p.signedNumber()
	}
	return p.optionWord()
}

func (p *parser) optionWord() string {
	if p.atAny("true", "false", "on") {
		return p.advance().key
	}
	return p.wordOrString()
}
