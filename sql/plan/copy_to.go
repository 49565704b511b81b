package plan

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser/ast"
)

// CopyQuery returns the SELECT that COPY TO of a relation stands for.
func CopyQuery(statement *ast.Copy, scope *catalog.Scope) (*ast.Select, error) {
	name := ast.Name{Schema: statement.Relation.Schema, Name: statement.Relation.Name}
	reference, err := scope.Resolve(name.Schema, name.Name)
	if err != nil {
		return nil, err
	}
	relation := reference.Relation
	if relation.Kind == catalog.View || relation.Kind == catalog.Sequence {
		return nil, sql.Errorf(sql.WrongObjectType, "cannot copy from %s \"%s\"", relation.Kind, relation.Name).
			WithHint("Try the COPY (SELECT ...) TO variant.")
	}
	columns, err := inputColumns(relation, statement.Columns)
	if err != nil {
		return nil, err
	}
	query := &ast.SelectCore{From: []ast.TableExpr{&ast.Table{Name: name}}}
	for _, column := range columns {
		query.Targets = append(query.Targets, ast.Target{Expr: &ast.ColumnRef{Name: relation.Columns[column].Name}})
	}
	return &ast.Select{Body: query}, nil
}
