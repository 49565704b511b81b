package pgcatalog

import (
	"slices"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// An inquiry answers for a role about the object that argument k names.
type inquiry func(s *State, r *expr.Row, k int, role catalog.ID) (bool, error)

// An aclFinder returns the ACL of the object that argument k names. For an OID
// that is nothing's, it fails with expr.ErrNull.
type aclFinder func(s *State, r *expr.Row, k int) (catalog.ACL, error)

func init() {
	byNameOrOID := []string{"text", "oid"}
	inquire("has_table_privilege", byNameOrOID, hasPrivilege(relationACL, catalog.TablePrivileges))
	inquire("has_any_column_privilege", byNameOrOID, hasPrivilege(relationACL, catalog.ColumnPrivileges))
	inquire("has_column_privilege", []string{"text, text", "text, int2", "oid, text", "oid, int2"}, hasPrivilege(columnACL, catalog.ColumnPrivileges))
	inquire("has_sequence_privilege", byNameOrOID, hasPrivilege(sequenceACL, catalog.SequencePrivileges))
	inquire("has_schema_privilege", byNameOrOID, hasPrivilege(schemaACL, catalog.SchemaPrivileges))
	inquire("has_database_privilege", byNameOrOID, hasPrivilege(databaseACL, catalog.DatabasePrivileges))
	inquire("has_target_privilege", []string{"text"}, hasPrivilege(targetACL, catalog.TargetPrivileges))
	inquire("pg_has_role", []string{"name", "oid"}, hasRole)
}

// inquire defines a function for each way to name its object, with and without a role in front.
func inquire(name string, objects []string, answer inquiry) {
	for _, object := range objects {
		function(name+"("+object+", text) bool", func(s *State, r *expr.Row) (int64, error) {
			yes, err := answer(s, r, 0, s.user())
			return types.BoolInt(yes), err
		})
		for _, role := range []string{"name", "oid"} {
			function(name+"("+role+", "+object+", text) bool", func(s *State, r *expr.Row) (int64, error) {
				role, err := s.roleArgument(r, 0)
				if err != nil {
					return 0, err
				}
				yes, err := answer(s, r, 1, role)
				return types.BoolInt(yes), err
			})
		}
	}
}

// anyListed reports whether test holds for one of the privileges that the last argument lists.
func anyListed(r *expr.Row, test func(privilege string) (yes, known bool)) (bool, error) {
	found := false
	for item := range strings.SplitSeq(r.Text(len(r.Args)-1), ",") {
		item = strings.TrimSpace(item)
		yes, known := test(strings.ToUpper(item))
		if !known {
			return false, sql.Errorf(sql.InvalidParameterValue, `unrecognized privilege type: "%s"`, item)
		}
		found = found || yes
	}
	return found, nil
}

func hasPrivilege(find aclFinder, valid catalog.Privileges) inquiry {
	return func(s *State, r *expr.Row, k int, role catalog.ID) (bool, error) {
		acl, err := find(s, r, k)
		if err != nil {
			return false, err
		}
		acl.All |= valid // A superuser has even those that do not apply.
		held, options := s.Catalog.Held(role, acl)
		return anyListed(r, func(item string) (yes, known bool) {
			name, withOption := strings.CutSuffix(item, " WITH GRANT OPTION")
			privilege := catalog.PrivilegeNamed(name) & valid
			return pick(withOption, options, held)&privilege != 0, privilege != 0
		})
	}
}

var membershipKinds = map[string]catalog.Privileges{"MEMBER": catalog.Member, "USAGE": catalog.Inherit, "SET": catalog.SetRole}

// predefinedRoles are those of PostgreSQL that clients ask about. Here they have no members.
var predefinedRoles = []string{"pg_monitor", "pg_read_all_settings", "pg_read_all_stats", "pg_signal_backend"}

func hasRole(s *State, r *expr.Row, k int, member catalog.ID) (bool, error) {
	id, err := s.roleArgument(r, k)
	if err != nil && !slices.Contains(predefinedRoles, r.Text(k)) {
		return false, err
	}
	return anyListed(r, func(item string) (yes, known bool) {
		name, option, asAdmin := strings.Cut(item, " WITH ")
		with, known := membershipKinds[name]
		if !asAdmin {
			return s.Catalog.HasRole(member, id, with), known
		}
		role := s.Catalog.Role(id)
		return role != nil && s.Catalog.Administers(member, role), known && (option == "ADMIN OPTION" || option == "GRANT OPTION")
	})
}

func (s *State) relationArgument(r *expr.Row, k int) (relation *catalog.Relation, err error) {
	var oid uint32
	if r.Args[k].Type.Is(types.OID) {
		oid = uint32(r.Int(k))
	} else if oid, err = s.OIDOf(types.RegClass, r.Text(k)); err != nil {
		return nil, err
	}
	relation, index := s.class(catalog.ID(oid))
	switch {
	case relation == nil:
		return nil, expr.ErrNull
	case index != nil: // Nothing can be granted on an index.
		return &catalog.Relation{Name: index.Name, Owner: relation.Owner}, nil
	}
	return relation, nil
}

func relationACL(s *State, r *expr.Row, k int) (catalog.ACL, error) {
	relation, err := s.relationArgument(r, k)
	if err != nil {
		return catalog.ACL{}, err
	}
	return relation.ACL(), nil
}

func sequenceACL(s *State, r *expr.Row, k int) (catalog.ACL, error) {
	acl, err := relationACL(s, r, k)
	if err == nil && acl.All != catalog.SequencePrivileges {
		err = sql.Errorf(sql.WrongObjectType, `"%s" is not a sequence`, acl.Name)
	}
	return acl, err
}

// columnACL is that of the relation, since columns have no privileges of their own.
func columnACL(s *State, r *expr.Row, k int) (catalog.ACL, error) {
	relation, err := s.relationArgument(r, k)
	switch byNumber := r.Args[k+1].Type.Is(types.Int2); {
	case err != nil:
		return catalog.ACL{}, err
	case byNumber && relation.Position(catalog.ColumnID(r.Int(k+1))) < 0:
		err = expr.ErrNull
	case !byNumber && relation.ColumnNamed(r.Text(k+1)) < 0:
		err = sql.Errorf(sql.UndefinedColumn, `column "%s" of relation "%s" does not exist`, r.Text(k+1), relation.Name)
	}
	return relation.ACL(), err
}

func schemaACL(s *State, r *expr.Row, k int) (catalog.ACL, error) {
	schemas, byOID := s.Catalog.Schemas(), r.Args[k].Type.Is(types.OID)
	at := slices.IndexFunc(schemas, func(schema *catalog.Schema) bool {
		return byOID && int64(schema.ID) == r.Int(k) || !byOID && schema.Name == r.Text(k)
	})
	switch {
	case at >= 0:
		return schemas[at].ACL(), nil
	case byOID:
		return catalog.ACL{}, expr.ErrNull
	}
	return catalog.ACL{}, sql.Errorf(sql.InvalidSchemaName, `schema "%s" does not exist`, r.Text(k))
}

func databaseACL(s *State, r *expr.Row, k int) (acl catalog.ACL, err error) {
	switch byOID := r.Args[k].Type.Is(types.OID); {
	case byOID && r.Int(k) != int64(catalog.DatabaseID):
		err = expr.ErrNull
	case !byOID:
		err = checkDatabase(r.Text(k))
	}
	return s.Catalog.Database().ACL(), err
}

func targetACL(s *State, r *expr.Row, k int) (catalog.ACL, error) {
	return s.Catalog.Database().TargetACL(strings.ToLower(r.Text(k))), nil
}
