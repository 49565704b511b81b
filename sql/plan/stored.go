package plan

import (
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/types"
)

// BindStoredExpr is BindExpr for an expression that the catalog keeps. A bare
// literal is read as of type t; anything else keeps its own type.
func BindStoredExpr(source *catalog.Source, relation *catalog.Relation, t types.Type, ctx *Context) (expr.Expr, error) {
	tree, err := parser.ParseExpr(source.SQL)
	if err != nil {
		return nil, err
	}
	stored := &Context{Scope: ctx.Scope.Catalog.StoredScope(source)}
	if stored.Format, err = stored.Scope.Format(ctx.Format); err != nil {
		return nil, err
	}
	bound, err := BindExpr(tree, relation, "stored expressions", stored)
	if err != nil || !bound.Type().Is(types.Unknown) {
		return bound, err
	}
	typer := expr.Typer{Format: stored.Format}
	return typer.Coerce(bound, t.Plain(), expr.Assignment)
}
