package plan

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// A Target says how the columns that a statement supplies become whole, valid
// rows of a stream or a table.
type Target struct {
	Relation *catalog.Relation
	// Schema is the name of the relation's schema, for errors.
	Schema string
	// Inputs are the supplied columns, in the statement's order.
	Inputs []types.Column
	// Sources gives for each column of the relation its place in Inputs, or -1.
	Sources []int
	// Defaults has the default of each column that may need one.
	Defaults []expr.Expr
	// Checks holds the condition of each of Relation.Checks, over whole rows.
	Checks []expr.Expr
	// Volatile says that the default of a column that is not supplied depends
	// on the order of the rows, as a sequence's does.
	Volatile bool
}

// BindCopy returns the target of COPY FROM into the named columns, or into all
// of them if there are no names.
func BindCopy(relation *catalog.Relation, names []string, ctx *Context) (*Target, error) {
	if relation.Kind != catalog.Table && relation.Kind != catalog.Stream {
		return nil, sql.Errorf(sql.WrongObjectType, "cannot copy to %s \"%s\"", relation.Kind, relation.Name)
	}
	if relation.Derivation != nil {
		return nil, errDerived(relation)
	}
	if err := (&binder{ctx: ctx, reader: ctx.Reader}).checkCopy(relation); err != nil {
		return nil, err
	}
	idents := make([]ast.Ident, len(names))
	for i, name := range names {
		idents[i].Name = name
	}
	columns, err := inputColumns(relation, idents)
	if err != nil {
		return nil, err
	}
	target, err := newTarget(relation, columns, ctx)
	// The DEFAULT option lets any supplied value ask for its default.
	for i := 0; i < len(columns) && err == nil; i++ {
		target.Defaults[columns[i]], err = BindDefault(relation, columns[i], ctx)
	}
	return target, err
}

// inputColumns returns the positions of the named columns, or of all columns.
func inputColumns(relation *catalog.Relation, names []ast.Ident) ([]int, error) {
	if len(names) == 0 {
		return everyColumn(relation), nil
	}
	columns := make([]int, 0, len(names))
	for _, name := range names {
		position, err := targetColumn(relation, name)
		if err != nil {
			return nil, err
		}
		if slices.Contains(columns, position) {
			return nil, sql.Errorf(sql.DuplicateColumn, "column \"%s\" specified more than once", name.Name).At(name.Position())
		}
		columns = append(columns, position)
	}
	return columns, nil
}

func everyColumn(relation *catalog.Relation) []int {
	columns := make([]int, len(relation.Columns))
	for i := range columns {
		columns[i] = i
	}
	return columns
}

func targetColumn(relation *catalog.Relation, name ast.Ident) (int, error) {
	position := relation.ColumnNamed(name.Name)
	if position < 0 {
		return 0, sql.Errorf(sql.UndefinedColumn, "column \"%s\" of relation \"%s\" does not exist", name.Name, relation.Name).
			At(name.Position())
	}
	return position, nil
}

// newTarget returns the target for input that has the columns at these
// positions. An input column at position -1 is ignored.
func newTarget(relation *catalog.Relation, columns []int, ctx *Context) (_ *Target, err error) {
	width := len(relation.Columns)
	t := &Target{
		Relation: relation, Schema: ctx.Scope.Catalog.Schema(relation.Schema).Name,
		Inputs: make([]types.Column, len(columns)), Sources: slices.Repeat([]int{-1}, width),
		Defaults: make([]expr.Expr, width), Checks: make([]expr.Expr, len(relation.Checks)),
	}
	for input, position := range columns {
		if position >= 0 {
			column := &relation.Columns[position]
			t.Sources[position], t.Inputs[input] = input, types.Column{Name: column.Name, Type: column.Type}
		}
	}
	for position, source := range t.Sources {
		if source >= 0 {
			continue
		}
		if t.Defaults[position], err = BindDefault(relation, position, ctx); err != nil {
			return nil, err
		}
		t.Volatile = t.Volatile || expr.VolatilityOf(t.Defaults[position]) == expr.Volatile
	}
	for i, check := range relation.Checks {
		condition, err := BindStoredExpr(check.Expr, relation, types.Bool.Type(), ctx)
		if err != nil {
			return nil, err
		}
		t.Checks[i] = foldQuietly(condition)
	}
	return t, nil
}

// BindDefault returns the default of the column at a position, in its type.
func BindDefault(relation *catalog.Relation, position int, ctx *Context) (value expr.Expr, err error) {
	var typer expr.Typer
	column := &relation.Columns[position]
	switch {
	case column.Sequence != 0:
		value, err = typer.Call("nextval", []expr.Expr{expr.Int(types.RegClass, int64(column.Sequence))})
	case column.Default != nil:
		value, err = BindStoredExpr(column.Default, nil, column.Type, ctx)
	default:
		return expr.Null(column.Type), nil
	}
	if err == nil {
		value, err = typer.Assign(column.Name, value, column.Type)
	}
	if err != nil {
		return nil, err
	}
	return foldQuietly(value), nil
}

// foldQuietly leaves an expression that fails as it is, to fail if a row needs it.
func foldQuietly(e expr.Expr) expr.Expr {
	if folded, err := expr.Fold(e); err == nil {
		return folded
	}
	return e
}
