package ddl

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser/ast"
)

func (c *command) dropRoles(s *ast.DropRole) error {
	if user := c.user(); !user.Superuser && !user.CreateRole {
		return deniedTo("drop role").
			WithDetail("Only roles with the CREATEROLE attribute and the ADMIN option on the target roles may drop roles.")
	}
	var dropped []*catalog.Role
	for _, name := range s.Roles {
		if name.Kind != ast.NamedRole {
			return invalidOption("cannot use special role specifier in DROP ROLE")
		}
		role, err := c.role(name)
		if err != nil {
			err = c.skipIf(s.IfExists, sql.AsError(err))
		} else if err = c.checkDropRole(role); err == nil {
			c.removeRole(role.ID)
			dropped = append(dropped, role)
		}
		if err != nil {
			return err
		}
	}
	// This comes last, because what one role has granted another may go with that other.
	for _, role := range dropped {
		if uses := c.usesOfRole(role); len(uses) > 0 {
			return sql.Errorf(sql.DependentObjectsStillExist, `role "%s" cannot be dropped because some objects depend on it`, role.Name).
				WithDetail("%s", strings.Join(uses[:min(len(uses), maxListed)], "\n"))
		}
	}
	return nil
}

func (c *command) checkDropRole(role *catalog.Role) error {
	switch {
	case role.ID == c.session.User:
		return sql.Errorf(sql.ObjectInUse, "current user cannot be dropped")
	case role.ID == c.session.SessionUser:
		return sql.Errorf(sql.ObjectInUse, "session user cannot be dropped")
	case role.ID == catalog.BootstrapRole && c.user().Superuser:
		return sql.Errorf(sql.DependentObjectsStillExist, "cannot drop role %s because it is required by the database system", role.Name)
	}
	return c.checkManages(role, "drop")
}

// removeRole takes a role and its memberships out of the catalog.
func (c *command) removeRole(id catalog.ID) {
	c.catalog = c.catalog.Remove(id)
	isMember := func(grant catalog.Grant) bool { return grant.Grantee == id }
	for group := range c.catalog.Roles() {
		if slices.ContainsFunc(group.Members, isMember) {
			changed := *group
			changed.Members = slices.DeleteFunc(slices.Clone(group.Members), isMember)
			c.put(&changed)
		}
	}
}

// usesOfRole describes what a role owns, has been granted, or has granted.
func (c *command) usesOfRole(role *catalog.Role) (uses []string) {
	note := func(acl catalog.ACL, name string) {
		switch {
		case acl.Owner == role.ID:
			uses = append(uses, "owner of "+acl.Kind+" "+name)
		case slices.ContainsFunc(acl.Grants, func(g catalog.Grant) bool { return g.Grantee == role.ID || g.Grantor == role.ID }):
			uses = append(uses, "privileges for "+acl.Kind+" "+name)
		}
	}
	database := c.catalog.Database()
	note(database.ACL(), catalog.DatabaseName)
	for _, name := range slices.Sorted(maps.Keys(database.Targets)) {
		note(database.TargetACL(name), name)
	}
	for _, schema := range c.catalog.Schemas() {
		note(schema.ACL(), schema.Name)
	}
	for relation := range c.catalog.NamedRelations() {
		note(relation.ACL(), c.qualify(relation.Schema, relation.Name))
	}
	for procedure := range c.catalog.Procedures() {
		note(procedure.ACL(), procedure.Name)
	}
	for _, policy := range c.policiesWhere(func(policy catalog.Policy) bool { return slices.Contains(policy.Roles, role.ID) }) {
		uses = append(uses, "target of "+policy)
	}
	for group := range c.catalog.Roles() {
		for _, grant := range group.Members {
			if grant.Grantor == role.ID {
				uses = append(uses, fmt.Sprintf("privileges for membership of role %s in role %s", c.catalog.Role(grant.Grantee).Name, group.Name))
			}
		}
	}
	return uses
}
