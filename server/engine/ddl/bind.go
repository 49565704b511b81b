package ddl

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/pgcatalog"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// A recording binds SQL that a definition is going to keep.
type recording struct {
	plan.Context
	session *types.Format
}

// record starts to bind node. It refuses parameters, which would have no value later.
func (c *command) record(node ast.Node) (_ *recording, err error) {
	if param := first[*ast.Param](node); param != nil {
		return nil, sql.Errorf(sql.UndefinedParameter, "there is no parameter $%d", param.Number).At(param.Position())
	}
	r := &recording{Context: c.session.Plan, session: &c.session.Env.Format}
	r.Scope, r.Params = c.catalog.RecordingScope(c.session.SearchPath).For(c.session.User), nil
	format := *r.session
	if names, ok := format.Names.(*pgcatalog.State); ok {
		// A regclass literal may name what this very statement has made.
		current := *names
		current.Catalog, format.Names = c.catalog, &current
	}
	r.Format, err = r.Scope.Format(&format)
	return r, err
}

// first returns the first node of type N in a tree, or nil.
func first[N ast.Node](tree ast.Node) (match N) {
	found := false
	ast.Walk(tree, func(node ast.Node) bool {
		if !found {
			match, found = node.(N)
		}
		return !found
	})
	return match
}

// source returns the stored form of the text that has been bound.
func (r *recording) source(text string) *catalog.Source {
	return r.Scope.Source(text, r.session.Zone.String(), r.session.Now)
}

func (c *command) bindQuery(query *ast.Select) (*plan.Plan, *catalog.Source, error) {
	r, err := c.record(query)
	if err != nil {
		return nil, nil, err
	}
	bound, err := plan.Build(query, &r.Context)
	return bound, r.source(query.SQL()), err
}

func (c *command) bindMaterialized(query *ast.Select, bind func(*ast.Select, *plan.Context) (*plan.View, error)) (bound viewQuery, err error) {
	r, err := c.record(query)
	if err != nil {
		return bound, err
	}
	view, err := bind(query, &r.Context)
	if err != nil {
		return bound, err
	}
	bound = viewQuery{source: r.source(query.SQL()), columns: view.Columns, kept: view}
	return bound, c.checkSources(bound.source, map[catalog.ID]bool{})
}

// bindExpr binds an expression over the columns of relation, which may be nil.
func (c *command) bindExpr(value *ast.StoredExpr, relation *catalog.Relation, clause string) (expr.Expr, *recording, error) {
	r, err := c.record(value.Expr)
	if err != nil {
		return nil, nil, err
	}
	bound, err := plan.BindExpr(value.Expr, relation, clause, &r.Context)
	return bound, r, err
}

func (c *command) bindDefault(column *catalog.Column, value *ast.StoredExpr) (*catalog.Source, error) {
	bound, r, err := c.bindExpr(value, nil, "DEFAULT expressions")
	if err != nil {
		if ref := first[*ast.ColumnRef](value.Expr); ref != nil && first[*ast.Select](value.Expr) == nil {
			return nil, sql.Errorf(sql.FeatureNotSupported, "cannot use column reference in DEFAULT expression").At(ref.Position())
		}
		return nil, err
	}
	if !expr.CanCoerce(bound.Type(), column.Type, expr.Assignment) {
		return nil, sql.Errorf(sql.DatatypeMismatch, `column "%s" is of type %s but default expression is of type %s`,
			column.Name, column.Type.Plain(), bound.Type().Plain()).WithHint("You will need to rewrite or cast the expression.")
	}
	typer := expr.Typer{Format: r.Format}
	_, err = typer.Coerce(bound, column.Type, expr.Assignment)
	return r.source(value.Text), err
}

func (c *command) bindCheck(relation *catalog.Relation, condition *ast.StoredExpr) (*catalog.Source, error) {
	bound, r, err := c.bindExpr(condition, relation, "check constraints")
	if err != nil {
		return nil, err
	}
	typer := expr.Typer{Format: r.Format}
	_, err = typer.Condition("CHECK", bound)
	return r.source(condition.Text), sql.Locate(err, ast.Start(condition.Expr))
}

// stored returns the context in which to bind what the catalog already keeps.
func (c *command) stored() *plan.Context {
	return &plan.Context{Scope: c.scope(), Format: &c.session.Env.Format}
}

func (c *command) storedCheck(relation *catalog.Relation, check catalog.Check) (expr.Expr, error) {
	condition, err := plan.BindStoredExpr(check.Expr, relation, types.Bool.Type(), c.stored())
	if err != nil {
		unplaced := *sql.AsError(err)
		unplaced.Position = 0 // It is in the stored text, not in the statement.
		return nil, &unplaced
	}
	return new(expr.Typer).Condition("CHECK", condition)
}
