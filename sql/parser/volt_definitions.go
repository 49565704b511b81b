package parser

import (
	"fmt"
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// voltType reads a type that only Volt has, or returns nil. Such a type is one of
// PostgreSQL's with a bound: a condition in which %s stands for the value.
func (p *parser) voltType() (name *ast.TypeName, bound string) {
	pos := p.pos()
	switch {
	case p.peek(1).key == ".":
	case p.accept("tinyint"):
		return &ast.TypeName{Pos: pos, Name: "int2"}, "%s BETWEEN -127 AND 127"
	case p.accept("varbinary"):
		if length := p.precision(); length != nil {
			bound = atMostBytes(length[0])
		}
		return &ast.TypeName{Pos: pos, Name: "bytea"}, bound
	case p.at("varchar", "(") && p.peek(3).key == "bytes":
		p.expect("varchar", "(")
		length := p.smallInteger()
		p.expect("bytes", ")")
		return &ast.TypeName{Pos: pos, Name: "varchar", Modifiers: []int32{length}}, atMostBytes(length)
	case p.at("geography"):
		panic(p.unsupported("type GEOGRAPHY"))
	case p.at("geography_point"):
		panic(p.unsupported("type GEOGRAPHY_POINT").WithHint("Use two float columns."))
	}
	return nil, ""
}

func atMostBytes(length int32) string { return fmt.Sprintf("octet_length(%%s) <= %d", length) }

// typedColumn reads a column's name and type. The bound of a type of Volt's becomes a CHECK.
func (p *parser) typedColumn() *ast.ColumnDef {
	column := &ast.ColumnDef{Pos: p.pos(), Name: p.name()}
	var bound string
	if column.Type, bound = p.voltType(); column.Type == nil {
		column.Type = p.typeName()
	}
	if bound != "" {
		text := fmt.Sprintf(bound, QuoteIdent(column.Name))
		condition, err := ParseExpr(text)
		if err != nil {
			panic(sql.AsError(err))
		}
		column.Constraints = []*ast.Constraint{{
			Pos: column.Pos, Kind: ast.CheckConstraint, Name: boundName(column.Name), Expr: &ast.StoredExpr{Expr: condition, Text: text},
		}}
	}
	return column
}

// boundName names the CHECK that holds a column to its type.
func boundName(column string) string {
	const suffix = "_bounds"
	return types.Clip(column, sql.MaxNameBytes-len(suffix)) + suffix
}

// voltAction reads an action of ALTER that only Volt has, as the actions that it
// stands for. It returns nil if none comes next.
func (p *parser) voltAction(kind ast.ObjectKind) []ast.AlterAction {
	pos := p.pos()
	switch {
	case kind == ast.StreamObject && p.at("alter", "export", "to"):
		p.expect("alter", "export")
		return []ast.AlterAction{&ast.SetExport{Pos: pos, Target: p.toTarget().Name}}
	case p.at("using", "ttl"), p.at("alter", "using", "ttl"), p.at("add", "using", "ttl"):
		p.acceptAny("alter", "add")
		return []ast.AlterAction{&ast.SetTTL{Pos: pos, TTL: p.ttl()}}
	case p.at("drop", "limit", "partition"), p.at("add", "limit", "partition"):
		panic(p.refuseRowLimit())
	case !p.at("alter"):
		return nil
	}
	n := 1
	if p.peek(n).key == "column" {
		n++
	}
	switch after := p.peek(n + 1); {
	case !p.peek(n).isName():
	case after.key == "set" && p.peek(n+2).key == "null":
		p.index += n
		action := &ast.SetNotNull{Pos: pos, Column: p.name()}
		p.expect("set", "null")
		return []ast.AlterAction{action}
	case keywordTypes[after.key] != "" || voltTypes[after.key]:
		p.index += n
		return redefinition(pos, p.columnDef())
	}
	return nil
}

var voltTypes = setOf("tinyint varbinary geography geography_point")

// redefinition returns the actions that give a column a whole new definition.
func redefinition(pos ast.Pos, column *ast.ColumnDef) []ast.AlterAction {
	nulls := &ast.SetNotNull{Pos: pos, Column: column.Name}
	actions := []ast.AlterAction{
		&ast.DropConstraint{Pos: pos, Name: boundName(column.Name), IfExists: true, Implied: true},
		&ast.SetDefault{Pos: pos, Column: column.Name},
		&ast.SetType{Pos: pos, Column: column.Name, Type: column.Type},
		nulls,
	}
	if column.Collation != nil {
		panic(sql.Unsupported("COLLATE in ALTER COLUMN").At(column.Collation.Position()))
	}
	for _, constraint := range column.Constraints {
		switch constraint.Kind {
		case ast.NullConstraint:
		case ast.NotNullConstraint:
			nulls.NotNull = true
		case ast.DefaultConstraint:
			actions = append(actions, &ast.SetDefault{Pos: pos, Column: column.Name, Default: constraint.Expr})
		case ast.IdentityConstraint:
			actions = append(actions, &ast.AddIdentity{Pos: pos, Column: column.Name, Identity: constraint})
		default:
			constraint.Columns = []ast.Ident{{Pos: column.Pos, Name: column.Name}}
			actions = append(actions, &ast.AddConstraint{Pos: pos, Constraint: constraint})
		}
	}
	return actions
}

// alterActions reads the actions of ALTER, in either dialect.
func (p *parser) alterActions(kind ast.ObjectKind) []ast.AlterAction {
	return slices.Concat(commaList(p, func() []ast.AlterAction {
		if actions := p.voltAction(kind); actions != nil {
			return actions
		}
		action := p.alterAction(kind)
		if _, adds := action.(*ast.AddColumn); adds && p.at("before") {
			panic(p.unsupported("ADD COLUMN .. BEFORE").WithHint("A new column comes last. Leave out BEFORE, and name the columns in INSERT."))
		}
		return []ast.AlterAction{action}
	})...)
}

func (p *parser) refuseRowLimit() *sql.Error {
	return p.unsupported("Volt's LIMIT PARTITION ROWS").WithHint("Bound the table by age, with USING TTL.")
}

// sweepOptions reads BATCH_SIZE and MAX_FREQUENCY, which pace Volt's deletion of expired rows.
func (p *parser) sweepOptions() {
	batch, frequency := false, false
	for p.atAny("batch_size", "max_frequency") {
		option := p.advance()
		setOnce(map[string]*bool{"batch_size": &batch, "max_frequency": &frequency}[option.key], true, option.pos())
		p.smallInteger()
	}
	if batch || frequency {
		p.remark("BATCH_SIZE and MAX_FREQUENCY have no effect: every row is gone as soon as it expires")
	}
}

// notMigrating reads the WHERE NOT MIGRATING that ends an index. A row leaves
// in the commit that migrates it, so that holds for every row.
func (p *parser) notMigrating() {
	start := p.index
	if p.accept("where", "not", "migrating") {
		if p.accept("(", ")"); !p.atStatementEnd() {
			p.index = start
		}
	}
}

// tableExport reads what follows the EXPORT of a table.
func (p *parser) tableExport() *ast.TableExport {
	export := &ast.TableExport{Target: p.toTarget()}
	p.refuseTopicColumns()
	if !p.accept("on") {
		export.Insert = true
		return export
	}
	kinds := map[string]*bool{"insert": &export.Insert, "delete": &export.Delete, "update_old": &export.UpdateOld, "update_new": &export.UpdateNew}
	updates := false
	for more := true; more; more = p.accept(",") {
		switch pos, kind := p.pos(), p.expectAny("insert", "delete", "update", "update_old", "update_new"); {
		case kind == "insert" || kind == "delete":
			setOnce(kinds[kind], true, pos)
		case updates:
			panic(conflictingOptions(pos).WithHint("Name one of UPDATE, UPDATE_OLD and UPDATE_NEW. UPDATE means both rows."))
		case kind == "update":
			updates, export.UpdateOld, export.UpdateNew = true, true, true
		default:
			updates, *kinds[kind] = true, true
		}
	}
	return export
}

// topicColumns is the WITH [KEY (..)] [VALUE (..)] after a topic's name.
type topicColumns struct{ key, value []ast.Ident }

func (p *parser) atTopicColumns() bool { return p.at("with", "key") || p.at("with", "value") }

func (p *parser) refuseTopicColumns() {
	if p.atTopicColumns() {
		panic(p.unsupported("WITH KEY or VALUE for the topic of a table or a view"))
	}
}

// streamTopic reads the columns of a stream's topic, if they come next. A message
// is keyed by the partition column and holds the whole row, so only that can be asked for.
func (p *parser) streamTopic() (topic topicColumns) {
	if !p.atTopicColumns() {
		return topic
	}
	if p.expect("with"); p.accept("key") {
		topic.key = parenthesizedList(p, p.ident)
	}
	if p.accept("value") {
		topic.value = parenthesizedList(p, p.ident)
	}
	return topic
}

// apply holds a stream, whose other clauses have been read, to the topic's columns.
func (t topicColumns) apply(node *ast.CreateStream) {
	if t.key != nil {
		if node.Partition.Name == "" {
			node.Partition = t.key[0]
		}
		if len(t.key) > 1 || t.key[0].Name != node.Partition.Name {
			panic(sql.Unsupported("a topic's KEY other than the partition column").At(t.key[0].Position()))
		}
	}
	if t.value != nil && !slices.EqualFunc(t.value, node.Columns, func(a ast.Ident, b *ast.ColumnDef) bool { return a.Name == b.Name }) {
		panic(sql.Unsupported("a topic's VALUE other than all columns in order").At(t.value[0].Position()).
			WithHint("Export some columns with CREATE STREAM .. EXPORT TO TARGET .. AS SELECT."))
	}
}
