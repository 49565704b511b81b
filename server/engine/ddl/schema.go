package ddl

import (
	"cmp"
	"strings"

	"github.com/weirdb/weir/server/auth"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser/ast"
)

func (c *command) createSchema(s *ast.CreateSchema) error {
	owner, err := c.role(*cmp.Or(s.Owner, &ast.Role{Kind: ast.CurrentUser}))
	if err != nil {
		return err
	}
	if err := c.checkSchemaOwner(owner); err != nil {
		return err
	}
	name := cmp.Or(s.Name.Name, owner.Name)
	if err := c.checkSchemaName(name); err != nil {
		return c.skipIf(s.IfNotExists && err.Code == sql.DuplicateSchema, err)
	}
	c.put(&catalog.Schema{ID: c.newID(), Name: name, Owner: owner.ID})
	return nil
}

func (c *command) checkSchemaName(name string) *sql.Error {
	switch {
	case strings.HasPrefix(name, "pg_"):
		return sql.Errorf(sql.ReservedName, `unacceptable schema name "%s"`, name).
			WithDetail(`The prefix "pg_" is reserved for system schemas.`)
	case c.catalog.SchemaNamed(name) != nil:
		return sql.Errorf(sql.DuplicateSchema, `schema "%s" already exists`, name)
	}
	return nil
}

// findSchema returns a copy of the schema that a statement is about to change.
func (c *command) findSchema(name string) (*catalog.Schema, *sql.Error) {
	switch schema := c.catalog.SchemaNamed(name); {
	case schema == nil:
		return nil, noSuchSchema(name)
	case schema.IsSystem():
		return nil, sql.Errorf(sql.InsufficientPrivilege, `permission denied: "%s" is a system schema`, name)
	default:
		return new(*schema), c.requireOwner(schema.Owner, ast.SchemaObject, name)
	}
}

func (c *command) alterSchema(s *ast.Alter) error {
	schema, err := c.findSchema(s.Name.Name)
	if err != nil {
		return err
	}
	for _, action := range s.Actions {
		switch action := action.(type) {
		case *ast.Rename:
			if err := c.checkSchemaName(action.To); err != nil {
				return err
			}
			if err := c.require(c.catalog.Database().ACL(), catalog.Create); err != nil {
				return err
			}
			schema.Name = action.To
		case *ast.SetOwner:
			owner, err := c.role(action.Owner)
			if err == nil && owner.ID != schema.Owner {
				err = c.checkSchemaOwner(owner)
			}
			if err != nil {
				return err
			}
			schema.Owner, schema.Grants = owner.ID, auth.Transfer(schema.Grants, schema.Owner, owner.ID)
		default:
			return sql.Unsupported("this form of ALTER SCHEMA").At(action.Position())
		}
	}
	c.put(schema)
	return nil
}
