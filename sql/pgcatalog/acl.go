package pgcatalog

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/weirdb/weir/sql/catalog"
)

// hidden stands in for text that the role may not read.
const hidden = "<insufficient privilege>"

func init() {
	const columns = `grantor:name grantee:name` + tableColumns + `privilege_type:varchar is_grantable:yes_or_no with_hierarchy:yes_or_no`
	define(13536, "information_schema.table_privileges", columns, tablePrivilegeRows(true))
	define(13541, "information_schema.role_table_grants", columns, tablePrivilegeRows(false))
	define(15004, "weir_target_privileges", `target:text grantor:name grantee:name is_grantable:bool`, targetPrivilegeRows)
}

// user returns the role that is asking.
func (s *State) user() catalog.ID {
	if s.Session == nil {
		return catalog.BootstrapRole
	}
	return s.Session.User()
}

func (s *State) owns(owner catalog.ID) bool { return s.Catalog.Owns(s.user(), owner) }

// sees reports whether information_schema shows an object: to its owner, and to
// a role with one of some privileges.
func (s *State) sees(acl catalog.ACL, anyOf catalog.Privileges) bool {
	return s.owns(acl.Owner) || s.Catalog.Allows(s.user(), acl, anyOf)
}

// ifSeen keeps the rows of a relation to the roles that see it.
func ifSeen(anyOf catalog.Privileges, rows func(*State, *catalog.Relation, func(row))) func(*State, *catalog.Relation, func(row)) {
	return func(s *State, relation *catalog.Relation, emit func(row)) {
		if s.sees(relation.ACL(), anyOf) {
			rows(s, relation, emit)
		}
	}
}

// eachSeenConstraint is eachConstraint for the relations that the role sees.
func eachSeenConstraint(anyOf catalog.Privileges, rows func(*State, constraint, func(row))) generator {
	return eachConstraint(func(s *State, c constraint, emit func(row)) {
		if s.sees(c.relation.ACL(), anyOf) {
			rows(s, c, emit)
		}
	})
}

// aclItems returns the value of a column such as relacl, which is NULL for the default grants.
func (s *State) aclItems(grants []catalog.Grant) any {
	items := make([]string, len(grants))
	for i, grant := range grants {
		items[i] = s.aclName(grant.Grantee) + "=" + grant.Privileges.Letters(grant.Options) + "/" + s.aclName(grant.Grantor)
	}
	return when(grants != nil, items)
}

var plainACLName = regexp.MustCompile(`^\w+$`)

func (s *State) aclName(role catalog.ID) string {
	if role == catalog.Public {
		return ""
	}
	name := s.roleName(role)
	return pick(plainACLName.MatchString(name), name, `"`+strings.ReplaceAll(name, `"`, `""`)+`"`)
}

func (s *State) granteeName(role catalog.ID) string {
	return pick(role == catalog.Public, "PUBLIC", s.roleName(role))
}

func tablePrivilegeRows(withPublic bool) generator {
	return eachListed(func(s *State, relation *catalog.Relation, emit func(row)) {
		for _, grant := range relation.ACL().Grants {
			if !s.owns(grant.Grantor) && !s.owns(grant.Grantee) && (grant.Grantee != catalog.Public || !withPublic) {
				continue
			}
			for privilege := range (grant.Privileges &^ catalog.Maintain).Each() { // The standard has no MAINTAIN.
				emit(row{
					"grantor": s.roleName(grant.Grantor), "grantee": s.granteeName(grant.Grantee), "privilege_type": privilege.Name(),
					"is_grantable":   yesNo(grant.Options&privilege != 0 || s.Catalog.Owns(grant.Grantee, relation.Owner)),
					"with_hierarchy": yesNo(privilege == catalog.Select),
				})
			}
		}
	})
}

func targetPrivilegeRows(s *State, emit func(row)) {
	targets := s.Catalog.Database().Targets
	for _, target := range slices.Sorted(maps.Keys(targets)) {
		for _, grant := range targets[target] {
			if grant.Grantee != catalog.BootstrapRole {
				emit(row{"target": target, "grantor": s.roleName(grant.Grantor), "grantee": s.granteeName(grant.Grantee), "is_grantable": grant.Options != 0})
			}
		}
	}
}
