package ddl

import (
	"github.com/weirdb/weir/server/auth"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser/ast"
)

// accessTag is Tag for the statements about roles and privileges.
func accessTag(statement ast.Statement) string {
	verbs := map[bool]string{false: "GRANT", true: "REVOKE"}
	switch s := statement.(type) {
	case *ast.CreateRole:
		return "CREATE ROLE"
	case *ast.AlterRole:
		return "ALTER ROLE"
	case *ast.DropRole:
		return "DROP ROLE"
	case *ast.CreatePolicy:
		return "CREATE POLICY"
	case *ast.DropPolicy:
		return "DROP POLICY"
	case *ast.Grant:
		return verbs[s.Revoke]
	case *ast.GrantRole:
		return verbs[s.Revoke] + " ROLE"
	}
	return ""
}

// runAccess is run for the statements about roles and privileges.
func (c *command) runAccess(statement ast.Statement) error {
	switch s := statement.(type) {
	case *ast.CreateRole:
		return c.createRole(s)
	case *ast.AlterRole:
		return c.alterRole(s)
	case *ast.DropRole:
		return c.dropRoles(s)
	case *ast.CreatePolicy:
		return c.createPolicy(s)
	case *ast.DropPolicy:
		return c.dropPolicy(s)
	case *ast.Grant:
		return c.grant(s)
	case *ast.GrantRole:
		return c.grantRoles(s)
	}
	return sql.Errorf(sql.InternalError, "%T does not change definitions", statement)
}

// user returns the role that runs the statement. Execute has checked that it exists.
func (c *command) user() *catalog.Role { return c.catalog.Role(c.session.User) }

func (c *command) require(acl catalog.ACL, anyOf catalog.Privileges) error {
	return c.catalog.Require(c.session.User, acl, anyOf)
}

func (c *command) requireCreate(schema catalog.ID) error {
	return c.require(c.catalog.Schema(schema).ACL(), catalog.Create)
}

func (c *command) requireOwner(owner catalog.ID, kind ast.ObjectKind, name string) *sql.Error {
	if !c.catalog.Owns(c.session.User, owner) {
		return sql.Errorf(sql.InsufficientPrivilege, "must be owner of %s %s", noun(kind), name)
	}
	return nil
}

// findOwned is find for a statement that only the owner may run.
func (c *command) findOwned(name ast.Name) (target, *sql.Error) {
	found, err := c.find(name)
	if err != nil {
		return found, err
	}
	return found, c.requireOwner(found.relation.Owner, found.kind(), found.name())
}

// checkDrop lets the owner of a relation drop it, and also the owner of its schema.
func (c *command) checkDrop(found target) *sql.Error {
	if c.catalog.Owns(c.session.User, c.catalog.Schema(found.relation.Schema).Owner) {
		return nil
	}
	return c.requireOwner(found.relation.Owner, found.kind(), found.name())
}

// checkSources keeps a materialized view to the owner of its sources, since it
// runs inside the commits of those who write to them. What an ordinary view
// reads is a source too.
func (c *command) checkSources(query *catalog.Source, seen map[catalog.ID]bool) error {
	for _, binding := range query.Bindings {
		source := target{relation: c.catalog.Relation(binding.Relation)}
		if err := c.requireOwner(source.relation.Owner, source.kind(), source.name()); err != nil {
			return err.WithDetail("Only the owner of its sources may define a materialized view, a derived stream or an alert.")
		}
		if source.relation.Kind == catalog.View && !seen[binding.Relation] {
			seen[binding.Relation] = true
			if err := c.checkSources(source.relation.Query, seen); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkReplace admits a new query for a view, which may be a source of materialized ones.
func (c *command) checkReplace(old target, query *catalog.Source) error {
	if err := c.requireOwner(old.relation.Owner, old.kind(), old.name()); err != nil {
		return err
	}
	for view := range c.catalog.Relations() {
		if view.IsMaintained() && c.reads(view.Query, old.relation.ID, map[catalog.ID]bool{}) {
			return c.checkSources(query, map[catalog.ID]bool{})
		}
	}
	return nil
}

// checkAssumable refuses to give an object to a role that the user cannot act as.
func (c *command) checkAssumable(role *catalog.Role) error {
	if !c.catalog.HasRole(c.session.User, role.ID, catalog.SetRole) {
		return sql.Errorf(sql.InsufficientPrivilege, `must be able to SET ROLE "%s"`, role.Name)
	}
	return nil
}

// checkSchemaOwner admits the owner of a new schema, or the new owner of one.
func (c *command) checkSchemaOwner(owner *catalog.Role) error {
	if err := c.require(c.catalog.Database().ACL(), catalog.Create); err != nil {
		return err
	}
	return c.checkAssumable(owner)
}

// giveTo makes owner the owner of the draft and of its sequences.
func (d *draft) giveTo(owner *catalog.Role) error {
	if err := d.checkAssumable(owner); err != nil {
		return err
	}
	if err := d.catalog.Require(owner.ID, d.catalog.Schema(d.Schema).ACL(), catalog.Create); err != nil && !d.user().Superuser {
		return err
	}
	d.changeWithSequences(d.ownedSequences(d.ID), func(relation *catalog.Relation) {
		relation.Owner, relation.Grants = owner.ID, auth.Transfer(relation.Grants, relation.Owner, owner.ID)
	})
	return nil
}
