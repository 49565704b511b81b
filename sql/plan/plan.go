package plan

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// A Context is what gives a statement's text its meaning.
type Context struct {
	Scope *catalog.Scope
	// Format reads literals. With nil, they are in UTC.
	Format *types.Format
	// Params are the declared types of parameters. The zero type is inferred.
	Params []types.Type
	// Authorize, if set, may refuse the use of a relation. The privilege is as
	// GRANT names it, and view is the view that reads the relation, or nil.
	Authorize func(relation *catalog.Relation, privilege string, view *catalog.Relation) error
	// Reader is the role whose policies apply.
	Reader Reader
}

// A Plan says how to run a statement. It never changes, and holds for as long
// as its catalog does.
type Plan struct {
	Root Branch
	// ReturnsRows is set for a statement with a result, even one of no columns.
	ReturnsRows bool
	Columns     []Column
	Params      []types.Type

	// Streams are the streams that the statement inserts into.
	Streams []catalog.ID
	// Edits are the views of streams that it updates or deletes from.
	Edits []catalog.ID
	// Views are the materialized views that it reads.
	Views []catalog.ID
	// Writes says that it needs the writer lock, and Reads that it reads relations.
	Writes, Reads bool
	// Locks says that it has a clause such as FOR UPDATE.
	Locks bool
	// Restricted is the first relation whose policies apply, or nil.
	Restricted *catalog.Relation

	// Explain is set if the result is a description of Root.
	Explain *Explain
}

// A Column describes one column of a result.
type Column struct {
	Name string
	Type types.Type
	Origin
}

// An Origin is the column of a relation that a result shows unchanged, or zero.
type Origin struct {
	Table  catalog.ID
	Number catalog.ColumnID
}

// Shape returns the names and types of the result's columns.
func (p *Plan) Shape() []types.Column {
	shape := make([]types.Column, len(p.Columns))
	for i, column := range p.Columns {
		shape[i] = types.Column{Name: column.Name, Type: column.Type}
	}
	return shape
}

// Types returns the types of the result's columns.
func (p *Plan) Types() []types.Type {
	list := make([]types.Type, len(p.Columns))
	for i, column := range p.Columns {
		list[i] = column.Type
	}
	return list
}

// Build plans SELECT, INSERT, UPDATE, DELETE, or EXPLAIN of one of those.
func Build(statement ast.Statement, ctx *Context) (*Plan, error) {
	if explain, ok := statement.(*ast.Explain); ok {
		return buildExplain(explain, ctx)
	}
	if subscribe, ok := statement.(*ast.Subscribe); ok {
		return buildSubscribe(subscribe, ctx)
	}
	b, err := newBinder(ctx)
	if err != nil {
		return nil, err
	}
	b.top = statement
	q, err := b.bindStatement(statement, nil)
	if err != nil {
		return nil, err
	}
	p := b.plan
	if p.Root, err = b.branch(q); err != nil {
		return nil, err
	}
	_, isSelect := statement.(*ast.Select)
	p.ReturnsRows = isSelect || len(q.outputs) > 0
	for i, out := range q.outputs {
		p.Columns = append(p.Columns, Column{out.name, p.Root.Reads[i].Type, out.origin})
	}
	if err := b.typer.CheckParams(); err != nil {
		return nil, err
	}
	p.Params = b.typer.Params
	if err := b.optimize(&p.Root); err != nil {
		return nil, err
	}
	return p, nil
}

// BindExpr binds an expression that stands alone, such as a DEFAULT or a CHECK;
// clause names it in errors. Its columns are positions in relation, which may
// be nil. A literal or a parameter that nothing gives a type is left without.
func BindExpr(e ast.Expr, relation *catalog.Relation, clause string, ctx *Context) (expr.Expr, error) {
	b, err := newBinder(ctx)
	if err != nil {
		return nil, err
	}
	sc := b.newScope(nil)
	sc.standsAlone = true
	if relation != nil {
		// The first Vars of a binder have the IDs 0, 1 and so on.
		vars := b.relationVars(relation)
		sc.ranges = append(sc.ranges, newRelationRange(relation.Name, ctx.Scope.Self(relation), vars))
	}
	return b.bindScalar(e, sc, clause)
}

// intervalFields maps an interval's restriction to the fields that it keeps.
var intervalFields = map[string]int32{
	"":                 types.AllFields,
	"year":             types.FieldYear,
	"month":            types.FieldMonth,
	"day":              types.FieldDay,
	"hour":             types.FieldHour,
	"minute":           types.FieldMinute,
	"second":           types.FieldSecond,
	"year to month":    types.FieldYear | types.FieldMonth,
	"day to hour":      types.FieldDay | types.FieldHour,
	"day to minute":    types.FieldDay | types.FieldHour | types.FieldMinute,
	"day to second":    types.FieldDay | types.FieldHour | types.FieldMinute | types.FieldSecond,
	"hour to minute":   types.FieldHour | types.FieldMinute,
	"hour to second":   types.FieldHour | types.FieldMinute | types.FieldSecond,
	"minute to second": types.FieldMinute | types.FieldSecond,
}

// ResolveType returns the type that a name stands for.
func ResolveType(name *ast.TypeName) (types.Type, error) {
	if name.Schema != "" {
		return types.Type{}, sql.Errorf(sql.UndefinedObject, "type \"%s.%s\" does not exist", name.Schema, name.Name).At(name.Position())
	}
	modifiers := name.Modifiers
	if name.Name == "interval" && (name.Fields != "" || len(modifiers) > 0) {
		modifiers = append([]int32{intervalFields[name.Fields]}, modifiers...)
	}
	t, err := types.Lookup(name.Name, modifiers, name.Array)
	return t, sql.Locate(err, name.Position())
}
