package catalog

import (
	"iter"
	"slices"
	"sync"
)

// A Role is a user or a group.
type Role struct {
	ID         ID     `json:"id"`
	Name       string `json:"name"`
	Superuser  bool   `json:"superuser,omitempty"`
	Login      bool   `json:"login,omitempty"`
	CreateRole bool   `json:"create_role,omitempty"`
	// NoInherit leaves Inherit out of the memberships that the role is given from now on.
	NoInherit bool `json:"no_inherit,omitempty"`
	// Verifier checks the password, and is empty if there is none. It has
	// PostgreSQL's form, which starts with SCRAM-SHA-256$.
	Verifier string `json:"verifier,omitempty"`
	// ValidUntil is the timestamptz at which the password expires, or nil.
	ValidUntil *int64 `json:"valid_until,omitempty"`
	// ConnectionLimit is the most sessions that it can have open, or nil.
	ConnectionLimit *int `json:"connection_limit,omitempty"`
	// Members each have the privilege Member, and perhaps Inherit and SetRole.
	Members []Grant `json:"members,omitempty"`
	Comment string  `json:"comment,omitempty"`
}

func bootstrapRole() *Role {
	return &Role{ID: BootstrapRole, Name: DatabaseName, Superuser: true, Login: true, CreateRole: true}
}

// ObjectID implements Object.
func (r *Role) ObjectID() ID { return r.ID }

func (r *Role) names() []qualifiedName { return []qualifiedName{{roleSpace, r.Name}} }

// ACL returns the role's members. What superusers grant is in the first role's name.
func (r *Role) ACL() ACL { return ACL{"role", r.Name, BootstrapRole, Member, r.Members} }

// Role returns the role with this ID, or nil.
func (c *Catalog) Role(id ID) *Role { return byID[*Role](c, id) }

// RoleNamed returns the role with this name, or nil.
func (c *Catalog) RoleNamed(name string) *Role { return byName[*Role](c, roleSpace, name) }

// Roles yields the roles, oldest first.
func (c *Catalog) Roles() iter.Seq[*Role] { return all[*Role](c) }

// IsSuperuser reports whether the role exists and passes every check.
func (c *Catalog) IsSuperuser(id ID) bool {
	role := c.Role(id)
	return role != nil && role.Superuser
}

// memberships turns Role.Members around, when first asked.
type memberships struct {
	once     sync.Once
	byMember map[ID][]membership
}

type membership struct {
	role ID
	with Privileges
}

// RolesOf returns member, and then, nearest first, the roles that it reaches by
// memberships that have a privilege: Member, Inherit or SetRole.
func (c *Catalog) RolesOf(member ID, with Privileges) []ID {
	index := &c.memberships
	index.once.Do(func() {
		index.byMember = map[ID][]membership{}
		for role := range c.Roles() {
			for _, grant := range role.Members {
				index.byMember[grant.Grantee] = append(index.byMember[grant.Grantee], membership{role.ID, grant.Privileges})
			}
		}
	})
	roles := []ID{member}
	for i := 0; i < len(roles); i++ {
		for _, m := range index.byMember[roles[i]] {
			if m.with&with != 0 && !slices.Contains(roles, m.role) {
				roles = append(roles, m.role)
			}
		}
	}
	return roles
}

// HasRole reports whether role is among the RolesOf member, or member is a superuser.
func (c *Catalog) HasRole(member, role ID, with Privileges) bool {
	return c.IsSuperuser(member) || slices.Contains(c.RolesOf(member, with), role)
}

// Owns reports whether a role has the rights of an object's owner.
func (c *Catalog) Owns(role, owner ID) bool { return c.HasRole(role, owner, Inherit) }

// Administers reports whether member has the ADMIN option on a role.
func (c *Catalog) Administers(member ID, role *Role) bool {
	_, options := role.ACL().HeldBy(c.RolesOf(member, Member)...)
	return options != 0 || c.IsSuperuser(member)
}
