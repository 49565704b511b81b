package plan

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// defineColumns gives a call in FROM the columns that the query defines for it, if any.
func defineColumns(call expr.Expr, table *ast.FunctionTable) (expr.Expr, error) {
	switch needed := expr.NeedsColumns(call); {
	case table.Definitions == nil && needed:
		return nil, sql.Errorf(sql.SyntaxError, `a column definition list is required for functions returning "record"`)
	case table.Definitions == nil:
		return call, nil
	case !needed && call.Type().Is(types.Record):
		return nil, sql.Unsupported("a column definition list for this function")
	case !needed:
		return nil, sql.Errorf(sql.SyntaxError, `a column definition list is only allowed for functions returning "record"`)
	case table.Ordinality || len(table.Calls) > 1:
		return nil, sql.Errorf(sql.SyntaxError, "a column definition list cannot be used with WITH ORDINALITY or with several functions")
	case len(table.Definitions) > sql.MaxResultColumns:
		return nil, sql.Errorf(sql.TooManyColumns, "column definition lists can have at most %d entries", sql.MaxResultColumns)
	}
	var columns []types.Column
	for _, definition := range table.Definitions {
		if slices.ContainsFunc(columns, func(c types.Column) bool { return c.Name == definition.Name }) {
			return nil, sql.Errorf(sql.DuplicateColumn, `column name "%s" specified more than once`, definition.Name)
		}
		t, err := ResolveType(definition.Type)
		if err != nil {
			return nil, err
		}
		columns = append(columns, types.Column{Name: definition.Name, Type: t})
	}
	return expr.WithColumns(call, columns), nil
}
