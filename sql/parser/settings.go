package parser

import (
	"strings"

	"github.com/weirdb/weir/sql/parser/ast"
)

func (p *parser) set() ast.Statement {
	node := &ast.Set{}
	if !p.atGenericSet() && !p.at("session", "authorization") && !p.at("session", "characteristics") {
		node.Local = !p.accept("session") && p.accept("local")
	}
	if p.atGenericSet() {
		return p.genericSet(node)
	}
	p.refuse("SET CONSTRAINTS", "constraints")
	p.refuse("SET TRANSACTION SNAPSHOT", "transaction", "snapshot")
	p.refuse("SET XML OPTION", "xml", "option")
	switch {
	case p.accept("transaction"):
		return &ast.SetTransaction{Modes: p.transactionModes(true)}
	case p.accept("session", "characteristics"):
		p.expect("as", "transaction")
		return &ast.SetTransaction{Session: true, Modes: p.transactionModes(true)}
	case p.accept("time", "zone"):
		node.Name, node.Values = "timezone", p.timeZone()
	case p.accept("session", "authorization"):
		if node.Name = "session_authorization"; !p.accept("default") {
			node.Values = []string{p.wordOrString()}
		}
	case p.accept("role"):
		node.Name, node.Values = "role", []string{p.wordOrString()}
	case p.accept("schema"):
		node.Name, node.Values = "search_path", []string{p.stringValue()}
	case p.accept("names"):
		if node.Name = "client_encoding"; !p.accept("default") && !p.atStatementEnd() {
			node.Values = []string{p.stringValue()}
		}
	default:
		return p.genericSet(node)
	}
	return node
}

func (p *parser) atGenericSet() bool {
	next := p.peek(1).key
	return next == "to" || next == "=" || next == "."
}

func (p *parser) genericSet(node *ast.Set) ast.Statement {
	node.Name = p.dottedSetting()
	p.refuse("SET .. FROM CURRENT", "from", "current")
	if p.expectAny("to", "="); !p.accept("default") {
		node.Values = commaList(p, p.optionValue)
	}
	return node
}

func (p *parser) timeZone() []string {
	if p.acceptAny("default", "local") {
		return nil
	}
	if p.at("interval") && p.atTypedLiteral() {
		// The setting takes an interval in this spelling.
		offset := p.typedLiteral().(*ast.Cast)
		text := offset.Arg.(*ast.Literal).Text
		if offset.Type.Fields == "hour" && !strings.Contains(text, ":") {
			text += " hours"
		}
		return []string{"INTERVAL '" + text + "'"}
	}
	if p.token().category != 0 {
		panic(p.syntaxError())
	}
	return []string{p.optionValue()}
}

func (p *parser) dottedSetting() string {
	parts := []string{p.name()}
	for p.accept(".") {
		parts = append(parts, p.name())
	}
	return strings.ToLower(strings.Join(parts, "."))
}

// settingName reads what SHOW and RESET name.
func (p *parser) settingName() string {
	switch {
	case p.accept("all"):
		return "all"
	case p.accept("time", "zone"):
		return "timezone"
	case p.accept("session", "authorization"):
		return "session_authorization"
	case p.accept("transaction", "isolation"):
		p.expect("level")
		return "transaction_isolation"
	}
	return p.dottedSetting()
}

func (p *parser) reset() ast.Statement { return &ast.Reset{Name: p.settingName()} }
func (p *parser) show() ast.Statement  { return &ast.Show{Name: p.settingName()} }

func (p *parser) discard() ast.Statement {
	if p.accept("temporary") {
		return &ast.Discard{What: "TEMP"}
	}
	return &ast.Discard{What: strings.ToUpper(p.expectAny("all", "plans", "sequences", "temp"))}
}
