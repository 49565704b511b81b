package ddl

import (
	"maps"
	"strings"

	"github.com/weirdb/weir/server/auth"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser/ast"
)

// A granting is a GRANT or REVOKE of privileges, in progress.
type granting struct {
	*command
	*ast.Grant
	grantees []catalog.ID
	// privileges is empty for ALL.
	privileges catalog.Privileges
}

// grantable has the privileges that a statement may name, and its word for the object.
var grantable = map[ast.ObjectKind]struct {
	privileges catalog.Privileges
	noun       string
}{
	ast.TableObject:    {catalog.TablePrivileges | catalog.SequencePrivileges, "relation"},
	ast.StreamObject:   {catalog.TablePrivileges, "stream"},
	ast.SequenceObject: {catalog.SequencePrivileges, "sequence"},
	ast.SchemaObject:   {catalog.SchemaPrivileges, "schema"},
	ast.DatabaseObject: {catalog.DatabasePrivileges, "database"},
	ast.TargetObject:   {catalog.TargetPrivileges, "target"},

	ast.ProcedureObject: {catalog.Execute, "procedure"},
}

func (c *command) grant(s *ast.Grant) error {
	g := &granting{command: c, Grant: s}
	if err := g.readGrantees(); err != nil {
		return err
	}
	if err := g.readPrivileges(); err != nil {
		return err
	}
	on := g.onNamedRelation
	switch {
	case s.AllInSchema:
		on = g.onAllInSchema
	case s.Kind == ast.SchemaObject:
		on = g.onSchema
	case s.Kind == ast.DatabaseObject:
		on = g.onDatabase
	case s.Kind == ast.TargetObject:
		on = g.onTarget
	case s.Kind == ast.ProcedureObject:
		on = g.onProcedure
	}
	for _, name := range s.Objects {
		if err := on(name); err != nil {
			return err
		}
	}
	return nil
}

func (g *granting) readGrantees() error {
	for _, name := range g.Grantees {
		if name.Kind == ast.PublicRole {
			if g.GrantOption && !g.Revoke {
				return sql.Errorf(sql.InvalidGrantOperation, "grant options can only be granted to roles")
			}
			g.grantees = append(g.grantees, catalog.Public)
			continue
		}
		role, err := g.role(name)
		if err != nil {
			return err
		}
		g.grantees = append(g.grantees, role.ID)
	}
	return nil
}

func (g *granting) readPrivileges() error {
	for _, written := range g.Privileges {
		switch privilege, kind := catalog.PrivilegeNamed(written.Name), grantable[g.Kind]; {
		case written.Columns != nil:
			return sql.Unsupported("a privilege on columns").WithHint("Grant SELECT on a view of those columns.").At(written.Position())
		case written.Name == "all":
		case privilege == 0:
			return sql.Errorf(sql.SyntaxError, `unrecognized privilege type "%s"`, written.Name)
		case privilege&kind.privileges == 0:
			return invalidPrivilege(privilege, kind.noun)
		default:
			g.privileges |= privilege
		}
	}
	return nil
}

func invalidPrivilege(privilege catalog.Privileges, noun string) error {
	return sql.Errorf(sql.InvalidGrantOperation, "invalid privilege type %s for %s", privilege.Name(), noun)
}

func (g *granting) onNamedRelation(name ast.Name) error {
	found, err := g.find(name)
	switch {
	case err != nil:
		return err
	case found.index != nil:
		return sql.Errorf(sql.WrongObjectType, `"%s" is an index`, found.name())
	case g.Kind != ast.TableObject && g.Kind != found.kind():
		return found.expect(g.Kind)
	}
	return g.onRelation(found.relation)
}

func (g *granting) onAllInSchema(name ast.Name) error {
	schema, err := g.grantableSchema(name.Name)
	if err != nil {
		return err
	}
	if err := g.require(schema.ACL(), catalog.Usage); err != nil {
		return err
	}
	for relation := range g.catalog.NamedRelations() {
		if relation.Schema == schema.ID && (relation.Kind == catalog.Sequence) == (g.Kind == ast.SequenceObject) {
			if err := g.onRelation(relation); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *granting) onRelation(relation *catalog.Relation) (err error) {
	acl := relation.ACL()
	switch foreign := g.privileges &^ acl.All; {
	case foreign == 0:
	case relation.Kind == catalog.Sequence:
		g.warn(sql.InvalidGrantOperation, `sequence "%s" only supports USAGE, SELECT, and UPDATE privileges`, relation.Name)
	default:
		return invalidPrivilege(foreign, "table")
	}
	changed := relation.Clone()
	changed.Grants, err = g.apply(acl)
	g.put(changed)
	return err
}

// grantableSchema returns a copy of a schema that is not built in.
func (g *granting) grantableSchema(name string) (*catalog.Schema, error) {
	switch schema := g.catalog.SchemaNamed(name); {
	case schema == nil:
		return nil, noSuchSchema(name)
	case schema.IsSystem():
		return nil, sql.Unsupported("changing privileges in a system schema")
	default:
		return new(*schema), nil
	}
}

func (g *granting) onSchema(name ast.Name) error {
	schema, err := g.grantableSchema(name.Name)
	if err != nil {
		return err
	}
	schema.Grants, err = g.apply(schema.ACL())
	g.put(schema)
	return err
}

func (g *granting) onDatabase(name ast.Name) (err error) {
	if name.Name != catalog.DatabaseName {
		return sql.Errorf(sql.InvalidCatalogName, `database "%s" does not exist`, name.Name)
	}
	database := g.catalog.Database()
	database.Grants, err = g.apply(database.ACL())
	g.put(database)
	return err
}

func (g *granting) onTarget(name ast.Name) (err error) {
	database, target := g.catalog.Database(), strings.ToLower(name.Name)
	targets := map[string][]catalog.Grant{}
	maps.Copy(targets, database.Targets)
	targets[target], err = g.apply(database.TargetACL(target))
	database.Targets = targets
	g.put(database)
	return err
}

// apply returns an object's grants after the statement. A role that has some
// privilege but not the option to grant it gets only a warning, as in PostgreSQL.
func (g *granting) apply(acl catalog.ACL) ([]catalog.Grant, error) {
	wanted := acl.All
	if g.privileges != 0 {
		wanted &= g.privileges
	}
	if held, options := g.catalog.Held(g.session.User, acl); held|options == 0 {
		return nil, acl.Denied()
	}
	grants := auth.Edit(g.catalog, acl)
	grantor, allowed := grants.Grantor(g.session.User, wanted)
	if allowed == 0 {
		g.warnOfPart("no", acl.Name)
	} else if allowed != wanted && g.privileges != 0 {
		g.warnOfPart("not all", acl.Name)
	}
	for _, grantee := range g.grantees {
		if err := g.change(grants, catalog.Grant{Grantee: grantee, Grantor: grantor, Privileges: allowed}); err != nil {
			return nil, err
		}
	}
	return grants.Grants, nil
}

func (g *granting) change(grants *auth.Editor, grant catalog.Grant) error {
	if g.GrantOption {
		grant.Options = grant.Privileges
	}
	if !g.Revoke {
		return grants.Grant(grant)
	}
	if g.GrantOption {
		grant.Privileges = 0
	}
	return grants.Revoke(grant, g.Cascade)
}

func (g *granting) warnOfPart(howMany, object string) {
	if g.Revoke {
		g.warn(sql.PrivilegeNotRevoked, `%s privileges could be revoked for "%s"`, howMany, object)
	} else {
		g.warn(sql.PrivilegeNotGranted, `%s privileges were granted for "%s"`, howMany, object)
	}
}
