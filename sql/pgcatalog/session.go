package pgcatalog

import (
	"net"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/types"
)

func init() {
	// client_addr is text, because there is no type inet.
	define(12226, "pg_stat_activity", `datid:oid datname:name pid:int4 leader_pid:int4 usesysid:oid usename:name
		application_name:text client_addr:text client_hostname:text client_port:int4 backend_start:timestamptz
		xact_start:timestamptz query_start:timestamptz state_change:timestamptz wait_event_type:text wait_event:text
		state:text backend_xid:xid backend_xmin:xid query_id:int8 query:text backend_type:text`,
		fromSession(Session.Activity, activityRow))
	define(12104, "pg_settings", `name:text setting:text unit:text category:text short_desc:text extra_desc:text
		context:text vartype:text source:text min_val:text max_val:text enumvals:text[] boot_val:text reset_val:text
		sourcefile:text sourceline:int4 pending_restart:bool=f`, fromSession(Session.Settings, settingRow))
	define(12095, "pg_prepared_statements", `name:text statement:text prepare_time:timestamptz
		parameter_types:regtype[] result_types:regtype[] from_sql:bool generic_plans:int8 custom_plans:int8`,
		fromSession(Session.PreparedStatements, preparedRow))
	define(12077, "pg_cursors", `name:text statement:text is_holdable:bool is_binary:bool is_scrollable:bool
		creation_time:timestamptz`, fromSession(Session.Cursors, cursorRow))
}

func fromSession[T any](list func(Session) []T, describe func(*State, T) row) generator {
	return func(s *State, emit func(row)) {
		if s.Session == nil {
			return
		}
		for _, item := range list(s.Session) {
			emit(describe(s, item))
		}
	}
}

func activityRow(s *State, a Activity) row {
	seen := s.owns(a.Role)
	if !seen {
		a = Activity{PID: a.PID, Role: a.Role, Application: a.Application, Query: hidden}
	}
	r := row{
		"datid": catalog.DatabaseID, "datname": catalog.DatabaseName, "pid": a.PID, "usesysid": a.Role,
		"application_name": a.Application, "backend_start": orNull(a.BackendStart), "xact_start": orNull(a.TransactionStart),
		"query_start": orNull(a.QueryStart), "state_change": orNull(a.StateChange), "state": orNull(a.State),
		"query": a.Query, "backend_type": when(seen, "client backend"),
	}
	if role := s.Catalog.Role(a.Role); role != nil {
		r["usename"] = role.Name
	}
	if host, port, err := net.SplitHostPort(a.Address); err == nil {
		r["client_addr"], r["client_port"] = host, port
	}
	return r
}

func settingRow(_ *State, s Setting) row {
	return row{
		"name": s.Name, "setting": s.Value, "unit": orNull(s.Unit), "short_desc": s.Description, "context": s.Context,
		"vartype": s.Type, "source": s.Source, "min_val": orNull(s.Min), "max_val": orNull(s.Max),
		"enumvals": when(len(s.Choices) > 0, s.Choices), "boot_val": s.Boot, "reset_val": s.Reset,
	}
}

func preparedRow(_ *State, p Prepared) row {
	return row{
		"name": p.Name, "statement": p.Statement, "prepare_time": p.Time, "parameter_types": typeOIDs(p.Params),
		"result_types": when(len(p.Results) > 0, typeOIDs(p.Results)), "from_sql": p.FromSQL,
	}
}

func typeOIDs(list []types.Type) (oids []uint32) {
	for _, t := range list {
		oids = append(oids, t.OID())
	}
	return oids
}

func cursorRow(_ *State, c Cursor) row {
	return row{
		"name": c.Name, "statement": c.Statement, "is_holdable": c.Holdable, "is_binary": c.Binary,
		"is_scrollable": c.Scrollable, "creation_time": c.Created,
	}
}
