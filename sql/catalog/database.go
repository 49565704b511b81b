package catalog

// The Database holds the grants that belong to no schema or relation. It is
// stored once there are any.
type Database struct {
	Grants []Grant `json:"grants,omitzero"`
	// Targets has the grants on export targets, by name in lower case. The
	// deployment file need not declare them.
	Targets map[string][]Grant `json:"targets,omitempty"`
}

// ObjectID implements Object.
func (*Database) ObjectID() ID { return DatabaseID }

func (*Database) names() []qualifiedName { return nil }

// Database returns a shallow copy of the database's own definition.
func (c *Catalog) Database() *Database {
	if stored := byID[*Database](c, DatabaseID); stored != nil {
		return new(*stored)
	}
	return &Database{}
}

// ACL returns who may connect, and create schemas.
func (d *Database) ACL() ACL {
	acl := ACL{"database", DatabaseName, BootstrapRole, DatabasePrivileges, d.Grants}.orDefault(Temporary | Connect)
	if d.Grants == nil {
		acl.Grants[0], acl.Grants[1] = acl.Grants[1], acl.Grants[0] // PostgreSQL lists PUBLIC first here.
	}
	return acl
}

// TargetACL returns who may name an export target.
func (d *Database) TargetACL(name string) ACL {
	return ACL{"target", name, BootstrapRole, TargetPrivileges, d.Targets[name]}.orDefault(0)
}
