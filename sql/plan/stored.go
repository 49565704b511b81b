package plan

import (
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// BindStoredExpr is BindExpr for an expression that the catalog keeps, and is
// for display: a bare literal is read as of type t, and nothing is cast or folded.
func BindStoredExpr(source *catalog.Source, relation *catalog.Relation, t types.Type, ctx *Context) (expr.Expr, error) {
	bound, format, err := bindStored(source, relation, "stored expressions", ctx)
	if err != nil || !bound.Type().Is(types.Unknown) {
		return bound, err
	}
	typer := expr.Typer{Format: format}
	return typer.Coerce(bound, t.Plain(), expr.Assignment)
}
