package parser

import (
	"slices"
	"strings"

	"github.com/weirdb/weir/sql/parser/ast"
)

func (p *parser) alter() ast.Statement {
	if p.acceptRoleKeyword("ALTER") {
		return p.alterRole()
	}
	p.refuse("ALTER POLICY", "policy")
	node := &ast.Alter{Kind: p.objectKind("ALTER")}
	p.refuse("TABLESPACE", "all", "in")
	node.IfExists = node.Kind != ast.SchemaObject && p.ifExists()
	if node.Kind == ast.TableObject {
		node.Name = p.relationName()
	} else {
		node.Name = p.nameReader(node.Kind)()
	}
	if action := p.soleAction(node.Kind); action != nil {
		node.Actions = []ast.AlterAction{action}
	} else {
		node.Actions = p.alterActions(node.Kind)
	}
	return node
}

// soleAction reads an action that cannot be combined with others, or returns nil.
func (p *parser) soleAction(kind ast.ObjectKind) ast.AlterAction {
	hasColumns := kind != ast.SchemaObject && kind != ast.IndexObject && kind != ast.SequenceObject
	switch pos := p.pos(); {
	case p.accept("rename"):
		if !hasColumns || p.at("to") {
			return &ast.Rename{Pos: pos, To: p.newName()}
		}
		if p.accept("constraint") {
			return &ast.RenameConstraint{Pos: pos, From: p.name(), To: p.newName()}
		}
		p.accept("column")
		return &ast.RenameColumn{Pos: pos, From: p.name(), To: p.newName()}
	case kind == ast.SchemaObject:
		p.expect("owner", "to")
		return &ast.SetOwner{Pos: pos, Owner: p.role()}
	case kind != ast.IndexObject && p.accept("set", "schema"):
		return &ast.SetSchema{Pos: pos, Schema: p.name()}
	case kind == ast.SequenceObject && !p.atAny("owner", "set"):
		return &ast.SetSequenceOptions{Pos: pos, Options: p.someSequenceOptions()}
	}
	return nil
}

func (p *parser) newName() string {
	p.expect("to")
	return p.name()
}

var unsupportedActions = setOf(`attach cluster depends detach disable enable force inherit no not of options
	replica reset set using validate`)

func (p *parser) alterAction(kind ast.ObjectKind) ast.AlterAction {
	switch pos := p.pos(); {
	case p.acceptPhrase("owner", "to"):
		return &ast.SetOwner{Pos: pos, Owner: p.role()}
	case p.accept("add"):
		if p.atTableConstraint() {
			return &ast.AddConstraint{Pos: pos, Constraint: p.tableConstraint()}
		}
		p.accept("column")
		return &ast.AddColumn{Pos: pos, IfNotExists: p.ifNotExists(), Column: p.columnDef()}
	case p.accept("drop", "constraint"):
		return &ast.DropConstraint{Pos: pos, IfExists: p.ifExists(), Name: p.name(), Cascade: p.cascade()}
	case p.accept("drop"):
		p.accept("column")
		return &ast.DropColumn{Pos: pos, IfExists: p.ifExists(), Column: p.name(), Cascade: p.cascade()}
	case p.accept("alter"):
		p.refuse("ALTER CONSTRAINT", "constraint")
		p.accept("column")
		return p.alterColumn(pos, p.name())
	case p.at("enable", "row"), p.at("disable", "row"):
		action := &ast.SetRowSecurity{Pos: pos, Enable: p.advance().key == "enable"}
		p.expect("row", "level", "security")
		return action
	case kind != ast.StreamObject:
	case p.accept("export"):
		return &ast.SetExport{Pos: pos, Target: p.toTarget().Name}
	case p.accept("no", "export"):
		return &ast.SetExport{Pos: pos}
	case p.acceptPhrase("discard", "backlog"):
		return &ast.DiscardBacklog{Pos: pos}
	}
	if unsupportedActions[p.token().key] {
		panic(p.unsupported("ALTER " + kind.String() + " .. " + p.keywordsAhead()))
	}
	panic(p.syntaxError())
}

// keywordsAhead spells the keywords that come next, to name a refused clause.
func (p *parser) keywordsAhead() string {
	const most = 4
	var words []string
	for n := 0; n < most && p.peek(n).category != 0; n++ {
		words = append(words, strings.ToUpper(p.peek(n).key))
	}
	return strings.Join(words, " ")
}

func (p *parser) alterColumn(pos ast.Pos, column string) ast.AlterAction {
	switch {
	case p.accept("set", "default"):
		return &ast.SetDefault{Pos: pos, Column: column, Default: p.storedExpr()}
	case p.accept("drop", "default"):
		return &ast.SetDefault{Pos: pos, Column: column}
	case p.at("set", "not"), p.at("drop", "not"):
		notNull := p.advance().key == "set"
		p.expect("not", "null")
		return &ast.SetNotNull{Pos: pos, Column: column, NotNull: notNull}
	case p.accept("type"), p.accept("set", "data", "type"):
		action := &ast.SetType{Pos: pos, Column: column, Type: p.typeName()}
		if p.refuse("COLLATE in ALTER COLUMN", "collate"); p.accept("using") {
			action.Using = p.storedExpr()
		}
		return action
	case p.accept("add"):
		identity := &ast.Constraint{Pos: p.pos()}
		p.identity(identity)
		return &ast.AddIdentity{Pos: pos, Column: column, Identity: identity}
	case p.accept("drop", "identity"):
		return &ast.DropIdentity{Pos: pos, Column: column, IfExists: p.ifExists()}
	case p.atIdentityOption():
		return p.alterIdentity(pos, column)
	case p.atAny("set", "reset", "options"), p.at("drop", "expression"):
		panic(p.unsupported("ALTER COLUMN .. " + p.keywordsAhead()))
	}
	p.accept("drop")
	panic(p.syntaxError())
}

var identityOptions = []string{"generated", "increment", "start", "minvalue", "maxvalue", "cache", "cycle", "no"}

func (p *parser) atIdentityOption() bool {
	return p.at("restart") || p.at("set") && slices.Contains(identityOptions, p.peek(1).key)
}

func (p *parser) alterIdentity(pos ast.Pos, column string) ast.AlterAction {
	action := &ast.AlterIdentity{Pos: pos, Column: column}
	for p.atIdentityOption() {
		if p.accept("set"); !p.at("generated") {
			option, _ := p.sequenceOption()
			action.Sequence = withOption(action.Sequence, option)
			continue
		}
		if action.Generated {
			panic(conflictingOptions(p.pos()))
		}
		action.Generated, action.Always = true, p.generatedAlways()
	}
	return action
}
