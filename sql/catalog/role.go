package catalog

import "iter"

// A Role is a user or a group.
type Role struct {
	ID        ID     `json:"id"`
	Name      string `json:"name"`
	Superuser bool   `json:"superuser,omitempty"`
	Login     bool   `json:"login,omitempty"`
	Comment   string `json:"comment,omitempty"`
}

func bootstrapRole() *Role {
	return &Role{ID: BootstrapRole, Name: DatabaseName, Superuser: true, Login: true}
}

// ObjectID implements Object.
func (r *Role) ObjectID() ID { return r.ID }

func (r *Role) names() []qualifiedName { return []qualifiedName{{roleSpace, r.Name}} }

// Role returns the role with this ID, or nil.
func (c *Catalog) Role(id ID) *Role { return byID[*Role](c, id) }

// RoleNamed returns the role with this name, or nil.
func (c *Catalog) RoleNamed(name string) *Role { return byName[*Role](c, roleSpace, name) }

// Roles yields the roles, oldest first.
func (c *Catalog) Roles() iter.Seq[*Role] { return all[*Role](c) }
