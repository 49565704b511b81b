package pgcatalog

import (
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

func init() {
	const pgAuthID, pgShadow = 1260, 12005
	const userColumns = `usename:name usesysid:oid usecreatedb:bool usesuper:bool userepl:bool usebypassrls:bool
		passwd:text valuntil:timestamptz useconfig:text[]`
	define(12000, "pg_roles", `rolname:name rolsuper:bool rolinherit:bool rolcreaterole:bool rolcreatedb:bool
		rolcanlogin:bool rolreplication:bool rolconnlimit:int4=-1 rolpassword:text rolvaliduntil:timestamptz
		rolbypassrls:bool rolconfig:text[] oid:oid`, roleRows(maskedPassword))
	define(pgAuthID, "pg_authid", `oid:oid rolname:name rolsuper:bool rolinherit:bool rolcreaterole:bool rolcreatedb:bool
		rolcanlogin:bool rolreplication:bool rolbypassrls:bool rolconnlimit:int4=-1 rolpassword:text
		rolvaliduntil:timestamptz`, roleRows(verifier))
	define(12014, "pg_user", userColumns, userRows(maskedPassword))
	define(pgShadow, "pg_shadow", userColumns, userRows(verifier))
	for _, secret := range []catalog.ID{pgAuthID, pgShadow} {
		tables[secret].relation.Grants = []catalog.Grant{} // Not even the default: only superusers read these.
	}
	define(1261, "pg_auth_members", `oid:oid roleid:oid member:oid grantor:oid admin_option:bool
		inherit_option:bool set_option:bool`, memberRows)
	define(13350, "information_schema.applicable_roles", `grantee:name role_name:name is_grantable:yes_or_no`, applicableRoleRows)
	define(13444, "information_schema.enabled_roles", `role_name:name`, enabledRoleRows)

	function("pg_get_userbyid(oid) name", func(s *State, r *expr.Row) (string, error) { return s.roleName(id(r)), nil })
}

func maskedPassword(*catalog.Role) any { return "********" }
func verifier(role *catalog.Role) any  { return orNull(role.Verifier) }

func roleRows(password func(*catalog.Role) any) generator {
	return func(s *State, emit func(row)) {
		for role := range s.Catalog.Roles() {
			first := role.ID == catalog.BootstrapRole
			r := row{
				"oid": role.ID, "rolname": role.Name, "rolsuper": role.Superuser, "rolcanlogin": role.Login, "rolinherit": !role.NoInherit,
				"rolcreaterole": role.CreateRole, "rolcreatedb": first, "rolreplication": false, "rolbypassrls": first, "rolpassword": password(role),
			}
			if role.ConnectionLimit != nil {
				r["rolconnlimit"] = *role.ConnectionLimit
			}
			if role.ValidUntil != nil {
				r["rolvaliduntil"] = *role.ValidUntil
			}
			emit(r)
		}
	}
}

func userRows(password func(*catalog.Role) any) generator {
	return func(s *State, emit func(row)) {
		roleRows(password)(s, func(r row) {
			if r["rolcanlogin"] == true {
				emit(row{
					"usename": r["rolname"], "usesysid": r["oid"], "usecreatedb": r["rolcreatedb"], "usesuper": r["rolsuper"],
					"userepl": r["rolreplication"], "usebypassrls": r["rolbypassrls"], "passwd": r["rolpassword"], "valuntil": r["rolvaliduntil"],
				})
			}
		})
	}
}

// memberRows numbers the memberships as it goes, since they have no IDs.
func memberRows(s *State, emit func(row)) {
	n := 0
	for role := range s.Catalog.Roles() {
		for _, m := range role.Members {
			n++
			emit(row{
				"oid": n, "roleid": role.ID, "member": m.Grantee, "grantor": m.Grantor, "admin_option": m.Options != 0,
				"inherit_option": m.Privileges&catalog.Inherit != 0, "set_option": m.Privileges&catalog.SetRole != 0,
			})
		}
	}
}

func applicableRoleRows(s *State, emit func(row)) {
	for role := range s.Catalog.Roles() {
		for _, m := range role.Members {
			if s.owns(m.Grantee) {
				emit(row{"grantee": s.roleName(m.Grantee), "role_name": role.Name, "is_grantable": yesNo(m.Options != 0)})
			}
		}
	}
}

func enabledRoleRows(s *State, emit func(row)) {
	for role := range s.Catalog.Roles() {
		if s.owns(role.ID) {
			emit(row{"role_name": role.Name})
		}
	}
}

// roleArgument returns the role that argument k names, by OID or by name.
func (s *State) roleArgument(r *expr.Row, k int) (catalog.ID, error) {
	switch {
	case r.Args[k].Type.Is(types.OID):
		return catalog.ID(r.Int(k)), nil
	case r.Text(k) == "public":
		return catalog.Public, nil
	}
	return s.find(types.RegRole, "", r.Text(k))
}
