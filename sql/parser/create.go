package parser

import (
	"strings"

	"github.com/weirdb/weir/sql/parser/ast"
)

var unsupportedCreations = refusals{
	"temp": "a temporary relation", "temporary": "a temporary relation",
	"local": "a temporary relation", "global": "a temporary relation",
	"unlogged": "an unlogged relation", "recursive": "CREATE RECURSIVE VIEW",
	"default": "CREATE CONVERSION",
}

func (p *parser) create() ast.Statement {
	orReplace := p.acceptPhrase("or", "replace")
	if statement := p.voltCreate(orReplace); statement != nil {
		return statement
	}
	p.refuseAny(unsupportedCreations)
	if orReplace && !p.atAny("view", "materialized") && unsupportedObjects[p.token().key] == "" {
		panic(p.syntaxError())
	}
	switch login := p.at("user"); {
	case p.acceptRoleKeyword("CREATE"):
		return p.createRole(login)
	case p.accept("policy"):
		return p.createPolicy()
	case p.acceptPhrase("unique", "index"):
		return p.createIndex(true)
	}
	switch kind := p.objectKind("CREATE"); kind {
	case ast.TableObject:
		return p.createTable()
	case ast.StreamObject:
		return p.createStream()
	case ast.AlertObject:
		return p.createAlert()
	case ast.IndexObject:
		return p.createIndex(false)
	case ast.SequenceObject:
		return &ast.CreateSequence{IfNotExists: p.ifNotExists(), Name: p.qualifiedName(), Options: p.sequenceOptions()}
	case ast.SchemaObject:
		return p.createSchema()
	default:
		return p.createView(kind == ast.MaterializedViewObject, orReplace)
	}
}

var unsupportedTableClauses = refusals{
	"inherits": "table inheritance", "partition": "table partitioning", "of": "a typed table",
	"using": "a table access method", "with": "a storage parameter", "on": "ON COMMIT", "tablespace": "TABLESPACE",
}

func (p *parser) refuseTableClauses() {
	// WITHOUT OIDS describes every table.
	p.acceptPhrase("without", "oids")
	p.refuseAny(unsupportedTableClauses)
}

// tableClauses reads what may stand before or after the columns of a table.
func (p *parser) tableClauses(node *ast.CreateTable) {
	for {
		switch pos := p.pos(); {
		case p.accept("migrate"):
			setOnce(&node.MigrateTo, p.toTarget(), pos)
			p.refuseTopicColumns()
		case p.accept("export"):
			setOnce(&node.Export, p.tableExport(), pos)
		case p.at("using", "ttl"):
			setOnce(&node.TTL, p.ttl(), pos)
		default:
			p.refuseTableClauses()
			return
		}
	}
}

func (p *parser) createTable() ast.Statement {
	table := &ast.CreateTable{IfNotExists: p.ifNotExists(), Name: p.qualifiedName()}
	p.tableClauses(table)
	// Only CREATE TABLE AS lists names without types.
	if next := p.peek(2).key; p.at("as") || p.at("(") && p.peek(1).isName() && (next == "," || next == ")") {
		node := &ast.CreateTableAs{Name: table.Name, IfNotExists: table.IfNotExists, Columns: p.optionalColumns()}
		if p.tableClauses(table); table.TTL != nil || table.MigrateTo.Name != "" || table.Export != nil {
			panic(p.unsupported("USING TTL, MIGRATE or EXPORT in CREATE TABLE AS"))
		}
		p.expect("as")
		p.refuse("CREATE TABLE AS EXECUTE", "execute")
		node.Query, node.NoData = p.parseQuery(), p.noData()
		return node
	}
	table.Columns, table.Constraints = p.tableElements()
	p.tableClauses(table)
	return table
}

// noData reads an optional WITH [NO] DATA.
func (p *parser) noData() bool {
	if !p.accept("with") {
		return false
	}
	no := p.accept("no")
	p.expect("data")
	return no
}

func (p *parser) createStream() ast.Statement {
	node := &ast.CreateStream{IfNotExists: p.ifNotExists(), Name: p.qualifiedName()}
	topic := p.streamClauses(node)
	if p.at("as") {
		topic.apply(node)
		return p.derivedStream(node)
	}
	node.Columns, node.Constraints = p.tableElements()
	p.streamClauses(node).apply(node)
	topic.apply(node)
	return node
}

func (p *parser) streamClauses(node *ast.CreateStream) (topic topicColumns) {
	for {
		switch pos := p.pos(); {
		case p.acceptPhrase("partition", "on", "column"):
			setOnce(&node.Partition, p.ident(), pos)
		case p.accept("export"):
			setOnce(&node.Target, p.toTarget(), pos)
			topic = p.streamTopic()
		default:
			return topic
		}
	}
}

// setOnce sets an option, and refuses one that is set already.
func setOnce[T comparable](option *T, value T, pos ast.Pos) {
	var unset T
	if *option != unset {
		panic(conflictingOptions(pos))
	}
	*option = value
}

// toTarget reads TO TARGET, or TO TOPIC, and a name.
func (p *parser) toTarget() ast.Ident {
	p.expect("to")
	p.expectAny("target", "topic")
	return p.targetName()
}

// targetName allows reserved words, since the deployment file chooses the names.
func (p *parser) targetName() ast.Ident { return ast.Ident{Pos: p.pos(), Name: p.label()} }

func (p *parser) createView(materialized, orReplace bool) ast.Statement {
	node := &ast.CreateView{Materialized: materialized, OrReplace: orReplace}
	node.IfNotExists = materialized && p.ifNotExists()
	node.Name, node.Columns = p.qualifiedName(), p.optionalColumns()
	if p.viewClauses(node); node.Columns == nil && node.MigrateTo.Name != "" {
		node.Columns = p.optionalColumns()
	}
	p.expect("as")
	node.Query = p.parseQuery()
	if pos := p.pos(); p.at("using", "ttl") {
		setOnce(&node.TTL, p.ttl(), pos)
	}
	if materialized {
		node.NoData = p.noData()
	} else {
		p.refuse("WITH CHECK OPTION", "with")
	}
	return node
}

func (p *parser) viewClauses(node *ast.CreateView) {
	for {
		switch pos := p.pos(); {
		case p.accept("migrate"):
			setOnce(&node.MigrateTo, p.toTarget(), pos)
			p.refuseTopicColumns()
		case p.at("using", "ttl"):
			setOnce(&node.TTL, p.ttl(), pos)
		case node.Options == nil && p.accept("with"):
			node.Options = parenthesizedList(p, p.storageOption)
		default:
			p.refuse("a table access method", "using")
			p.refuse("TABLESPACE", "tablespace")
			return
		}
	}
}

func (p *parser) ttl() *ast.TTL {
	ttl := &ast.TTL{Pos: p.pos(), Unit: "second"}
	p.expect("using", "ttl")
	ttl.Amount = int64(p.smallInteger())
	if !p.at("on") {
		ttl.Unit = strings.TrimSuffix(p.expectAny("second", "seconds", "minute", "minutes", "hour", "hours", "day", "days"), "s")
	}
	p.expect("on", "column")
	ttl.Column = p.ident()
	p.sweepOptions()
	return ttl
}

// storageOption reads `name [= value]`.
func (p *parser) storageOption() ast.Option {
	option := ast.Option{Pos: p.pos(), Name: p.label()}
	if option.HasValue = p.accept("="); option.HasValue {
		option.Value = p.optionValue()
	}
	return option
}

func (p *parser) refresh() ast.Statement {
	p.expect("materialized", "view")
	node := &ast.Refresh{Concurrently: p.accept("concurrently"), Name: p.qualifiedName()}
	if p.acceptPhrase("from", "target") {
		node.Target, node.Force = p.targetName(), p.accept("force")
	} else {
		node.NoData = p.noData()
	}
	return node
}

func (p *parser) createIndex(unique bool) ast.Statement {
	node := &ast.CreateIndex{Unique: unique, Concurrently: p.accept("concurrently"), IfNotExists: p.ifNotExists()}
	if node.IfNotExists || !p.at("on") {
		node.Name = p.ident()
	}
	p.expect("on")
	if node.Relation = p.relationName(); p.accept("using") {
		node.Method = p.name()
	}
	if node.Elements = parenthesizedList(p, p.indexElement); p.accept("include") {
		node.Include = parenthesizedList(p, p.ident)
	}
	node.NullsNotDistinct = p.nullsNotDistinct()
	p.refuse("a storage parameter", "with")
	p.refuse("TABLESPACE", "tablespace")
	if !unique {
		p.notMigrating()
	}
	if p.accept("where") {
		node.Where = p.storedExpr()
	}
	return node
}

func (p *parser) indexElement() ast.IndexElement {
	element := ast.IndexElement{Pos: p.pos()}
	switch {
	case p.at("("):
		element.Expr = parenthesized(p, p.storedExpr)
		if column, ok := element.Expr.Expr.(*ast.ColumnRef); ok && column.Relation == "" {
			element.Column, element.Expr = column.Name, nil
		}
	case p.atTableFunction():
		element.Expr = p.parseStored(p.windowlessCall)
	default:
		element.Column = p.name()
	}
	p.refuse("COLLATE in an index", "collate")
	if p.token().isName() && !p.at("nulls", "first") && !p.at("nulls", "last") {
		panic(p.unsupported("an operator class"))
	}
	if p.at("using") {
		panic(p.syntaxError())
	}
	element.Descending, element.NullsFirst = p.direction()
	return element
}

func (p *parser) createSchema() ast.Statement {
	node := &ast.CreateSchema{IfNotExists: p.ifNotExists()}
	if !p.at("authorization") {
		node.Name = p.ident()
	}
	if p.accept("authorization") {
		node.Owner = new(p.role())
	}
	if p.atAny("create", "grant") {
		panic(p.unsupported("a statement inside CREATE SCHEMA"))
	}
	return node
}
