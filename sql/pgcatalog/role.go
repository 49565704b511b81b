package pgcatalog

import "github.com/weirdb/weir/sql/expr"

func init() {
	define(12000, "pg_roles", `rolname:name rolsuper:bool rolinherit:bool=t rolcreaterole:bool rolcreatedb:bool
		rolcanlogin:bool rolreplication:bool rolconnlimit:int4=-1 rolpassword:text=******** rolvaliduntil:timestamptz
		rolbypassrls:bool rolconfig:text[] oid:oid`, roleRows)
	define(12014, "pg_user", `usename:name usesysid:oid usecreatedb:bool usesuper:bool userepl:bool usebypassrls:bool
		passwd:text=******** valuntil:timestamptz useconfig:text[]`, userRows)
	define(1261, "pg_auth_members", `oid:oid roleid:oid member:oid grantor:oid admin_option:bool
		inherit_option:bool=t set_option:bool=t`, nil)

	function("pg_get_userbyid(oid) name", func(s *State, r *expr.Row) (string, error) { return s.roleName(id(r)), nil })
}

func roleRows(s *State, emit func(row)) {
	for role := range s.Catalog.Roles() {
		emit(row{
			"oid": role.ID, "rolname": role.Name, "rolsuper": role.Superuser, "rolcanlogin": role.Login,
			"rolcreaterole": role.Superuser, "rolcreatedb": role.Superuser, "rolreplication": false, "rolbypassrls": role.Superuser,
		})
	}
}

func userRows(s *State, emit func(row)) {
	roleRows(s, func(r row) {
		if r["rolcanlogin"] == true {
			emit(row{
				"usename": r["rolname"], "usesysid": r["oid"], "usecreatedb": r["rolcreatedb"], "usesuper": r["rolsuper"],
				"userepl": r["rolreplication"], "usebypassrls": r["rolbypassrls"], "valuntil": r["rolvaliduntil"],
			})
		}
	})
}
