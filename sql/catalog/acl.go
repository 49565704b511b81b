package catalog

import (
	"slices"

	"github.com/weirdb/weir/sql"
)

// Public is the grantee that stands for every role.
const Public ID = 0

// A Grant is what one role has given another on an object. An object whose
// grants are nil has the default ones.
type Grant struct {
	Grantee    ID         `json:"grantee"`
	Grantor    ID         `json:"grantor"`
	Privileges Privileges `json:"privileges"`
	// Options are those of the privileges that the grantee may grant in turn.
	Options Privileges `json:"options,omitempty"`
}

// An ACL says who may do what with one object.
type ACL struct {
	// Kind and Name word the object for messages.
	Kind, Name string
	// Owner may grant everything, but itself has only what Grants say.
	Owner ID
	// All holds every privilege that applies to the object.
	All    Privileges
	Grants []Grant
}

// orDefault gives an object that has never seen a GRANT all privileges for its
// owner, and some for everybody.
func (a ACL) orDefault(public Privileges) ACL {
	if a.Grants == nil {
		a.Grants = []Grant{{Grantee: a.Owner, Grantor: a.Owner, Privileges: a.All}}
		if public != 0 {
			a.Grants = append(a.Grants, Grant{Grantee: Public, Grantor: a.Owner, Privileges: public})
		}
	}
	return a
}

// ACL returns who may use the relation.
func (r *Relation) ACL() ACL {
	acl := ACL{r.Kind.String(), r.Name, r.Owner, TablePrivileges, r.Grants}
	switch r.Kind {
	case Sequence:
		acl.All = SequencePrivileges
	case System:
		acl.Kind = "table"
		return acl.orDefault(Select)
	}
	return acl.orDefault(0)
}

// ACL returns who may use the schema. Everybody may look into those that a new database has.
func (s *Schema) ACL() ACL {
	acl := ACL{"schema", s.Name, s.Owner, SchemaPrivileges, s.Grants}
	if s.ID < FirstID {
		return acl.orDefault(Usage)
	}
	return acl.orDefault(0)
}

// ListedGrants returns the schema's grants, or nil while they are those that CREATE SCHEMA gives.
func (s *Schema) ListedGrants() []Grant {
	if s.ID < FirstID {
		return s.ACL().Grants
	}
	return s.Grants
}

// Held returns what a role may do with an object, and what it may grant: in its
// own name, through the roles that it inherits from, or as everybody may.
func (c *Catalog) Held(role ID, acl ACL) (privileges, options Privileges) {
	if c.IsSuperuser(role) {
		return acl.All, acl.All
	}
	return acl.HeldBy(c.RolesOf(role, Inherit)...)
}

// HeldBy is Held for exactly these roles, superusers or not.
func (a ACL) HeldBy(roles ...ID) (privileges, options Privileges) {
	if slices.Contains(roles, a.Owner) {
		options = a.All
	}
	for _, grant := range a.Grants {
		if grant.Grantee == Public || slices.Contains(roles, grant.Grantee) {
			privileges, options = privileges|grant.Privileges, options|grant.Options
		}
	}
	return privileges, options
}

// Allows reports whether a role has at least one of some privileges on an object.
func (c *Catalog) Allows(role ID, acl ACL, anyOf Privileges) bool {
	held, _ := c.Held(role, acl)
	return held&anyOf != 0
}

// Require fails unless Allows holds.
func (c *Catalog) Require(role ID, acl ACL, anyOf Privileges) error {
	if !c.Allows(role, acl, anyOf) {
		return acl.Denied()
	}
	return nil
}

// Denied returns the error for a role that lacks a privilege on the object.
func (a ACL) Denied() *sql.Error {
	return sql.Errorf(sql.InsufficientPrivilege, "permission denied for %s %s", a.Kind, a.Name)
}
