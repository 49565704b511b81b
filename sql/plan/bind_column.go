package plan

import (
	"cmp"
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// bindColumn binds a name that means a column or a whole row.
func (b *binder) bindColumn(ref *ast.ColumnRef, sc *scope) (output, error) {
	r, column, err := b.findColumn(ref, sc)
	if err != nil && sql.AsError(err).Code == sql.UndefinedColumn {
		if word, err := b.bindVoltWord(ref, sc); word != nil || err != nil {
			return output{name: ref.Name, value: word, position: ref.Position()}, err
		}
	}
	switch {
	case err != nil:
		return output{}, sql.Locate(err, ref.Position())
	case column == nil:
		return output{value: b.wholeRow(r, ref.Position())}, nil
	}
	return b.read(r, column, ref.Position()), nil
}

// read returns a column of r, mentioned at position.
func (b *binder) read(r *rangeVar, column *rangeColumn, position int) output {
	column.use()
	v := column.value
	if v.Name = column.name; r.name != "" {
		v.Name = r.name + "." + column.name
	}
	return output{column.name, b.mention(v, position), position, column.origin}
}

func (b *binder) readAll(r *rangeVar, position int) (outputs []output) {
	for i := range r.columns {
		if r.columns[i].name != "" {
			outputs = append(outputs, b.read(r, &r.columns[i], position))
		}
	}
	return outputs
}

// wholeRow returns the columns of r as a record, which is NULL for padding.
func (b *binder) wholeRow(r *rangeVar, position int) expr.Expr {
	fields := b.readAll(r, position)
	if r.scalar {
		return fields[0].value
	}
	names, values := make([]string, len(fields)), make([]expr.Expr, len(fields))
	for i, field := range fields {
		names[i], values[i] = field.name, field.value
	}
	row := expr.NewRow(values, names)
	if r.present == nil {
		return row
	}
	present := *r.present
	present.Name = r.name + ".*"
	return &expr.Case{Args: []expr.Expr{b.mention(present, position), row, expr.Null(row.Type())}, T: row.Type()}
}

// bindStar binds relation.* where one value is wanted.
func (b *binder) bindStar(star *ast.Star, sc *scope) (expr.Expr, error) {
	if star.Relation == "" {
		return nil, sql.Errorf(sql.SyntaxError, "syntax error at or near \"*\"")
	}
	r, err := b.findRange(star.Schema, star.Relation, sc)
	if err != nil {
		return nil, err
	}
	return b.wholeRow(r, star.Position()), nil
}

// expandStar returns the columns of *, relation.* or (record).*, if e is one of those.
func (b *binder) expandStar(e ast.Expr, sc *scope) (outputs []output, isStar bool, err error) {
	switch e := e.(type) {
	case *ast.Star:
		outputs, err = b.starColumns(e, sc)
		return outputs, true, sql.Locate(err, e.Position())
	case *ast.Field:
		if e.Star {
			outputs, err = b.bindFields(e, sc)
			return outputs, true, locate(err, e)
		}
	}
	return nil, false, nil
}

func (b *binder) starColumns(star *ast.Star, sc *scope) (outputs []output, err error) {
	if star.Relation != "" {
		r, err := b.findRange(star.Schema, star.Relation, sc)
		if err != nil {
			return nil, err
		}
		return b.readAll(r, star.Position()), nil
	}
	if len(sc.ranges) == 0 {
		return nil, sql.Errorf(sql.SyntaxError, "SELECT * with no tables specified is not valid")
	}
	for _, r := range sc.ranges {
		if !r.qualifiedOnly {
			outputs = append(outputs, b.readAll(r, star.Position())...)
		}
	}
	return outputs, nil
}

// bindList binds the items of a row, in which a star stands for its columns.
func (b *binder) bindList(items []ast.Expr, sc *scope) ([]expr.Expr, error) {
	values := make([]expr.Expr, 0, len(items))
	for _, item := range items {
		expanded, isStar, err := b.expandStar(item, sc)
		if !isStar {
			var value expr.Expr
			value, err = b.bindExpr(item, sc)
			values = append(values, value)
		}
		if err != nil {
			return nil, err
		}
		for _, out := range expanded {
			values = append(values, out.value)
		}
	}
	return values, nil
}

func (b *binder) bindRow(row *ast.Row, sc *scope) (expr.Expr, error) {
	fields, err := b.bindList(row.Fields, sc)
	if err != nil {
		return nil, err
	}
	return expr.NewRow(fields, nil), nil
}

// bindField binds (record).name, and (record).* where one value is wanted.
func (b *binder) bindField(field *ast.Field, sc *scope) (expr.Expr, error) {
	if field.Star {
		return b.bindExpr(field.Arg, sc)
	}
	fields, err := b.bindFields(field, sc)
	if err != nil {
		return nil, locate(err, field)
	}
	if at := slices.IndexFunc(fields, func(out output) bool { return out.name == field.Name }); at >= 0 {
		return fields[at].value, nil
	}
	return nil, sql.Errorf(sql.UndefinedColumn, "could not identify column \"%s\" in record data type", field.Name).At(ast.Start(field))
}

// bindFields returns all the fields of the record that field selects from.
func (b *binder) bindFields(field *ast.Field, sc *scope) (outputs []output, err error) {
	if ref, ok := field.Arg.(*ast.ColumnRef); ok {
		if r, column, err := b.findColumn(ref, sc); err == nil && column == nil && !r.scalar {
			return b.readAll(r, ref.Position()), nil
		}
	}
	record, err := b.bindExpr(field.Arg, sc)
	switch {
	case err != nil:
		return nil, err
	case !record.Type().Is(types.Record):
		return nil, sql.Errorf(sql.WrongObjectType, "column notation .%s applied to type %s, which is not a composite type",
			cmp.Or(field.Name, "*"), record.Type().Plain())
	}
	shape := b.fieldsOf(record)
	if shape == nil && field.Star {
		return nil, sql.Errorf(sql.WrongObjectType, "record type has not been registered")
	}
	for i, column := range shape {
		outputs = append(outputs, output{name: column.Name, value: expr.NewField(record, i, column), position: field.Position()})
	}
	return outputs, nil
}

// fieldsOf returns the fields of e, if it is a record whose shape is known.
func (b *binder) fieldsOf(e expr.Expr) []types.Column {
	if !e.Type().Is(types.Record) {
		return nil
	}
	switch e := e.(type) {
	case *expr.Column:
		return b.records[e.Index]
	case *expr.Case:
		if len(e.Args) == 3 && isNull(e.Args[2]) {
			return b.fieldsOf(e.Args[1])
		}
	case *Subquery:
		return b.records[e.Plan.Reads[0].ID]
	}
	fields, _ := expr.FieldsOf(e)
	return fields
}

func isNull(e expr.Expr) bool {
	constant, ok := e.(*expr.Const)
	return ok && constant.IsNull()
}
