package ddl

import (
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser/ast"
)

// A target is what a relation's name stands for: the relation, or one of its indexes.
type target struct {
	relation *catalog.Relation
	index    *catalog.Index
}

func (t target) name() string {
	if t.index != nil {
		return t.index.Name
	}
	return t.relation.Name
}

func (t target) kind() ast.ObjectKind {
	if t.index != nil {
		return ast.IndexObject
	}
	return objectKinds[t.relation.Kind]
}

var objectKinds = map[catalog.Kind]ast.ObjectKind{
	catalog.Table: ast.TableObject, catalog.Stream: ast.StreamObject, catalog.View: ast.ViewObject,
	catalog.MaterializedView: ast.MaterializedViewObject, catalog.Sequence: ast.SequenceObject,
}

// expect fails unless a statement that says kind may name t. A plain CREATE VIEW
// over a stream makes a materialized view, so VIEW names one of those too.
func (t target) expect(kind ast.ObjectKind) *sql.Error {
	if t.kind() == kind || kind == ast.ViewObject && t.kind() == ast.MaterializedViewObject || kind == ast.AlertObject && t.relation.IsAlert() {
		return nil
	}
	return sql.Errorf(sql.WrongObjectType, `"%s" is not %s`, t.name(), withArticle(kind))
}

// refuse says that an operation does not apply to t's kind. The format takes t's name.
func (t target) refuse(format string) error {
	plural := noun(t.kind()) + "s"
	if t.index != nil {
		plural = "indexes"
	}
	return sql.Errorf(sql.WrongObjectType, format, t.name()).WithDetail("This operation is not supported for %s.", plural)
}

func noun(kind ast.ObjectKind) string { return strings.ToLower(kind.String()) }

func withArticle(kind ast.ObjectKind) string {
	if kind == ast.IndexObject || kind == ast.AlertObject {
		return "an " + noun(kind)
	}
	return "a " + noun(kind)
}

func (c *command) scope() *catalog.Scope {
	return c.catalog.Scope(c.session.SearchPath).For(c.session.User)
}

// find returns the relation or index that a statement is about to change.
func (c *command) find(name ast.Name) (target, *sql.Error) {
	scope := c.scope()
	if err := scope.Denied(name.Schema); err != nil {
		return target{}, err
	}
	relation, index := scope.Find(name.Schema, name.Name)
	switch {
	case relation == nil && name.Schema != "" && c.catalog.SchemaNamed(name.Schema) == nil:
		return target{}, noSuchSchema(name.Schema)
	case relation == nil:
		return target{}, sql.Errorf(sql.UndefinedTable, `relation "%s" does not exist`, name)
	case relation.Kind == catalog.System:
		return target{}, sql.Errorf(sql.InsufficientPrivilege, `permission denied: "%s" is a system catalog`, name.Name)
	}
	return target{relation, index}, nil
}

// isMissing reports whether IF EXISTS excuses an error of find.
func isMissing(err *sql.Error) bool {
	return err.Code == sql.UndefinedTable || err.Code == sql.InvalidSchemaName
}

// place returns the schema for a new relation, or nil if IF NOT EXISTS skips it.
func (c *command) place(name ast.Name, ifNotExists bool) (*catalog.Schema, error) {
	schema, err := c.creationSchema(name)
	if err != nil {
		return nil, err
	}
	if err := c.requireFree(schema.ID, name.Name); err != nil {
		return nil, c.skipIf(ifNotExists, err)
	}
	return schema, nil
}

func (c *command) creationSchema(name ast.Name) (*catalog.Schema, error) {
	if name.Schema == "pg_temp" {
		return nil, sql.Unsupported("a temporary relation").At(name.Position())
	}
	schema, err := c.scope().Schema(name.Schema)
	if err != nil {
		return nil, sql.Locate(err, name.Position())
	}
	if schema.IsSystem() {
		return nil, sql.Errorf(sql.InsufficientPrivilege, `permission denied to create "%s.%s"`, schema.Name, name.Name).
			WithDetail("System catalog modifications are currently disallowed.")
	}
	return schema, sql.Locate(c.requireCreate(schema.ID), name.Position())
}

func (c *command) requireFree(schema catalog.ID, name string) *sql.Error {
	if relation, _ := c.catalog.Named(schema, name); relation != nil {
		return sql.Errorf(sql.DuplicateTable, `relation "%s" already exists`, name)
	}
	return nil
}

// role returns the role that a statement names.
func (c *command) role(role ast.Role) (*catalog.Role, error) {
	var found *catalog.Role
	switch role.Kind {
	case ast.CurrentUser:
		found = c.catalog.Role(c.session.User)
	case ast.SessionUser:
		found = c.catalog.Role(c.session.SessionUser)
	case ast.PublicRole:
		role.Name = "public"
	default:
		found = c.catalog.RoleNamed(role.Name)
	}
	if found == nil {
		return nil, sql.Errorf(sql.UndefinedObject, `role "%s" does not exist`, role.Name)
	}
	return found, nil
}

func noSuchSchema(name string) *sql.Error {
	return sql.Errorf(sql.InvalidSchemaName, `schema "%s" does not exist`, name)
}

func noSuchColumn(relation *catalog.Relation, name string) *sql.Error {
	return sql.Errorf(sql.UndefinedColumn, `column "%s" of relation "%s" does not exist`, name, relation.Name)
}
