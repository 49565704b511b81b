package ddl

import (
	"slices"

	"github.com/weirdb/weir/server/auth"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser/ast"
)

func (c *command) grantRoles(s *ast.GrantRole) error {
	for _, name := range s.Roles {
		if err := c.grantRole(ast.Role{Name: name.Name}, s); err != nil {
			return err
		}
	}
	return nil
}

// grantRole changes the memberships of s.Members in one role.
func (c *command) grantRole(name ast.Role, s *ast.GrantRole) error {
	role, err := c.role(name)
	if err != nil {
		return err
	}
	verb, change := "grant", c.addMember
	if s.Revoke {
		verb, change = "revoke", c.removeMember
	}
	members := auth.Edit(c.catalog, role.ACL())
	grantor, allowed := members.Grantor(c.session.User, catalog.Member)
	switch action := verb + ` role "` + role.Name + `"`; {
	case role.Superuser && !c.user().Superuser:
		return onlySuperusers(action, verb)
	case allowed == 0:
		return deniedTo(action).WithDetail(`Only roles with the ADMIN option on role "%s" may %s this role.`, role.Name, verb)
	}
	for _, name := range s.Members {
		member, err := c.role(name)
		if err == nil {
			err = change(members, members.Find(member.ID, grantor), s)
		}
		if err != nil {
			return err
		}
	}
	changed := *role
	changed.Members = members.Grants
	c.put(&changed)
	return nil
}

// membershipOptions returns the options that s sets to a value, as a grant like old.
func membershipOptions(old catalog.Grant, s *ast.GrantRole, value bool) catalog.Grant {
	pick := func(option *bool, privilege catalog.Privileges) catalog.Privileges {
		if option != nil && *option == value {
			return privilege
		}
		return 0
	}
	old.Privileges, old.Options = pick(s.Inherit, catalog.Inherit)|pick(s.Set, catalog.SetRole), pick(s.Admin, catalog.Member)
	return old
}

// addMember makes a membership, or changes the options of old.
func (c *command) addMember(members *auth.Editor, old catalog.Grant, s *ast.GrantRole) error {
	member := c.catalog.Role(old.Grantee)
	if slices.Contains(c.catalog.RolesOf(c.catalog.RoleNamed(members.Name).ID, catalog.Member), member.ID) {
		return sql.Errorf(sql.InvalidGrantOperation, `role "%s" is a member of role "%s"`, members.Name, member.Name)
	}
	added := membershipOptions(old, s, true)
	if old.Privileges == 0 {
		if added.Privileges |= catalog.Member | catalog.SetRole; !member.NoInherit {
			added.Privileges |= catalog.Inherit
		}
	}
	if err := members.Grant(added); err != nil {
		return err
	}
	if err := members.Revoke(membershipOptions(old, s, false), false); err != nil {
		return err
	}
	if members.Find(old.Grantee, old.Grantor) == old {
		c.notice(sql.Errorf(sql.SuccessfulCompletion, `role "%s" has already been granted membership in role "%s" by role "%s"`,
			member.Name, members.Name, c.catalog.Role(old.Grantor).Name))
	}
	return nil
}

// removeMember ends the membership old, or only takes an option from it.
func (c *command) removeMember(members *auth.Editor, old catalog.Grant, s *ast.GrantRole) error {
	if old.Privileges == 0 {
		c.warn(sql.Warning, `role "%s" has not been granted membership in role "%s" by role "%s"`,
			c.catalog.Role(old.Grantee).Name, members.Name, c.catalog.Role(old.Grantor).Name)
	}
	if s.Admin != nil || s.Inherit != nil || s.Set != nil {
		old = membershipOptions(old, s, false)
	}
	return members.Revoke(old, s.Cascade)
}

func (c *command) warn(code sql.Code, format string, args ...any) {
	c.session.Notice("WARNING", sql.Errorf(code, format, args...))
}
