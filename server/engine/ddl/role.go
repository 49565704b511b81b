package ddl

import (
	"slices"
	"strings"

	"github.com/weirdb/weir/server/auth"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

func isOn(option *bool) bool { return option != nil && *option }

func deniedTo(action string) *sql.Error {
	return sql.Errorf(sql.InsufficientPrivilege, "permission denied to %s", action)
}

// onlySuperusers refuses an action on a role that is, or is to be, a superuser.
func onlySuperusers(action, verb string) error {
	return deniedTo(action).WithDetail("Only roles with the SUPERUSER attribute may %s roles with the SUPERUSER attribute.", verb)
}

func (c *command) createRole(s *ast.CreateRole) error {
	user := c.user()
	switch {
	case user.Superuser:
	case !user.CreateRole:
		return deniedTo("create role").WithDetail("Only roles with the CREATEROLE attribute may create roles.")
	case isOn(s.Options.Superuser):
		return onlySuperusers("create role", "create")
	}
	if err := c.checkRoleName(s.Name.Name); err != nil {
		return err
	}
	role := &catalog.Role{ID: c.newID(), Name: s.Name.Name}
	if err := c.configureRole(role, s.Options); err != nil {
		return err
	}
	if !user.Superuser {
		// Its creator may manage the role, but has none of its privileges.
		role.Members = []catalog.Grant{{Grantee: user.ID, Grantor: catalog.BootstrapRole, Privileges: catalog.Member, Options: catalog.Member}}
	}
	c.put(role)
	return c.addFirstMemberships(role, s.Options)
}

// addFirstMemberships carries out IN ROLE, ROLE and ADMIN.
func (c *command) addFirstMemberships(role *catalog.Role, options ast.RoleOptions) error {
	for _, group := range options.InRoles {
		if err := c.grantRole(group, &ast.GrantRole{Members: []ast.Role{{Name: role.Name}}}); err != nil {
			return err
		}
	}
	self := ast.Role{Name: role.Name}
	if err := c.grantRole(self, &ast.GrantRole{Members: options.Members}); err != nil {
		return err
	}
	return c.grantRole(self, &ast.GrantRole{Members: options.Admins, Admin: new(true)})
}

func (c *command) checkRoleName(name string) error {
	switch {
	case strings.HasPrefix(name, "pg_"):
		return sql.Errorf(sql.ReservedName, `role name "%s" is reserved`, name).WithDetail(`Role names starting with "pg_" are reserved.`)
	case c.catalog.RoleNamed(name) != nil:
		return sql.Errorf(sql.DuplicateObject, `role "%s" already exists`, name)
	}
	return nil
}

// configureRole applies options to a new role, or to a copy of an old one.
func (c *command) configureRole(role *catalog.Role, options ast.RoleOptions) (err error) {
	switch {
	case isOn(options.CreateDB):
		return sql.Unsupported("the role attribute CREATEDB").WithHint("There is one database. Use GRANT CREATE ON DATABASE to allow new schemas.")
	case isOn(options.Replication):
		return sql.Unsupported("the role attribute REPLICATION")
	case isOn(options.BypassRLS):
		return sql.Unsupported("the role attribute BYPASSRLS")
	}
	for field, option := range map[*bool]*bool{&role.Superuser: options.Superuser, &role.Login: options.Login, &role.CreateRole: options.CreateRole} {
		if option != nil {
			*field = *option
		}
	}
	if options.Inherit != nil {
		role.NoInherit = !*options.Inherit
	}
	switch limit := options.ConnectionLimit; {
	case limit == nil:
	case *limit < -1:
		return invalidOption("invalid connection limit: %d", *limit)
	case *limit == -1:
		role.ConnectionLimit = nil
	default:
		role.ConnectionLimit = limit
	}
	if options.ValidUntil != nil {
		until := types.NewVector(types.Timestamptz.Type())
		if err := until.AppendText(*options.ValidUntil, &c.session.Env.Format); err != nil {
			return err
		}
		role.ValidUntil = &until.Ints[0]
	}
	if options.Password != nil {
		role.Verifier, err = auth.NewVerifier(*options.Password)
	}
	return err
}

// checkManages refuses a verb, such as "alter", unless the user is a superuser,
// or has CREATEROLE and administers a role that is not one.
func (c *command) checkManages(role *catalog.Role, verb string) error {
	switch user := c.user(); {
	case user.Superuser:
	case role.Superuser:
		return onlySuperusers(verb+" role", verb)
	case !user.CreateRole || !c.catalog.Administers(user.ID, role):
		return deniedTo(verb+" role").
			WithDetail(`Only roles with the CREATEROLE attribute and the ADMIN option on role "%s" may %s this role.`, role.Name, verb)
	}
	return nil
}

func (c *command) alterRole(s *ast.AlterRole) error {
	found, err := c.role(s.Role)
	if err != nil {
		return err
	}
	role := *found
	if s.RenameTo != "" {
		role.Name, err = s.RenameTo, c.checkRename(found, s.RenameTo)
	} else if err = c.checkAlter(found, s.Options); err == nil {
		err = c.configureRole(&role, s.Options)
	}
	if err == nil {
		c.put(&role)
	}
	return err
}

func (c *command) checkAlter(role *catalog.Role, o ast.RoleOptions) error {
	flags := []*bool{o.Superuser, o.CreateDB, o.CreateRole, o.Inherit, o.Login, o.Replication, o.BypassRLS}
	onlyPassword := o.ValidUntil == nil && o.ConnectionLimit == nil && !slices.ContainsFunc(flags, func(flag *bool) bool { return flag != nil })
	switch user := c.user(); {
	case o.Superuser != nil && !user.Superuser && !role.Superuser:
		return deniedTo("alter role").WithDetail("Only roles with the SUPERUSER attribute may change the SUPERUSER attribute.")
	case role.ID == catalog.BootstrapRole && user.Superuser && o.Superuser != nil && !*o.Superuser:
		return sql.Errorf(sql.FeatureNotSupported, "permission denied to alter role").
			WithDetail("The bootstrap superuser must have the SUPERUSER attribute.")
	case onlyPassword && role.ID == user.ID:
		return nil
	}
	return c.checkManages(role, "alter")
}

func (c *command) checkRename(role *catalog.Role, to string) error {
	switch role.ID {
	case c.session.SessionUser:
		return sql.Errorf(sql.FeatureNotSupported, "session user cannot be renamed")
	case c.session.User:
		return sql.Errorf(sql.FeatureNotSupported, "current user cannot be renamed")
	}
	if err := c.checkRoleName(to); err != nil {
		return err
	}
	if role.ID == catalog.BootstrapRole && c.user().Superuser {
		return sql.Unsupported("renaming the first role")
	}
	return c.checkManages(role, "rename")
}
