package session

import (
	"maps"
	"slices"
	"strings"

	"github.com/weirdb/weir/server/auth"
	"github.com/weirdb/weir/server/engine/settings"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/pgcatalog"
)

// shownQueryBytes is how much of a query pg_stat_activity shows.
const shownQueryBytes = 1024

// An inspector is a session as the system views see it.
type inspector struct{ *Session }

func (s inspector) Scope() *catalog.Scope { return s.scope(s.names.Catalog) }

func (s inspector) User() catalog.ID { return s.settings.User }

func (s inspector) Settings() (list []pgcatalog.Setting) {
	for _, d := range settings.Definitions() {
		setting := pgcatalog.Setting{
			Name: d.Name, Description: d.Description, Type: d.Type, Unit: d.Unit, Min: d.Min, Max: d.Max, Choices: d.Choices,
			Value: s.settings.Plain(d), Boot: settings.Defaults().Plain(d), Reset: s.initial.Plain(d),
			Context: "user", Source: "default",
		}
		switch {
		case d.Name == settings.Role || d.Name == settings.SessionAuthorization:
			continue // PostgreSQL does not list them.
		case d.Fixed:
			setting.Context = "internal"
		case setting.Value != setting.Reset:
			setting.Source = "session"
		case setting.Value != setting.Boot:
			setting.Source = "client"
		}
		list = append(list, setting)
	}
	return list
}

func (s inspector) Activity() (list []pgcatalog.Activity) {
	for _, other := range s.registry.all() {
		list = append(list, other.describeActivity())
	}
	return list
}

var idleStates = map[Status]string{Idle: "idle", InTransaction: "idle in transaction", Failed: "idle in transaction (aborted)"}

// describeActivity may be called from any goroutine.
func (s *Session) describeActivity() pgcatalog.Activity {
	s.mutex.Lock()
	a := s.activity
	s.mutex.Unlock()
	row := pgcatalog.Activity{
		PID: int32(s.id), Role: s.login.Role, Application: a.application, State: "active", Query: auth.Redact(shorten(a.query)),
		BackendStart: s.started, TransactionStart: a.transactionStart, QueryStart: a.queryStart, StateChange: a.lastChange,
	}
	if !a.active {
		row.State = idleStates[a.status]
	}
	if s.login.Address.IsValid() {
		row.Address = s.login.Address.String()
	}
	return row
}

// shorten copies the start of a query, up to a whole character.
func shorten(query string) string {
	return strings.ToValidUTF8(strings.Clone(query[:min(len(query), shownQueryBytes)]), "")
}

func (s inspector) PreparedStatements() (list []pgcatalog.Prepared) {
	for _, name := range slices.Sorted(maps.Keys(s.statements)) {
		st := s.statements[name]
		row := pgcatalog.Prepared{Name: name, Statement: auth.Redact(st.text), Time: st.since, Params: st.params, FromSQL: st.fromSQL}
		if st.isQuery() {
			row.Results = st.plan.Types()
		}
		list = append(list, row)
	}
	return list
}

func (s inspector) Cursors() (list []pgcatalog.Cursor) {
	for _, name := range slices.Sorted(maps.Keys(s.portals)) {
		p := s.portals[name]
		list = append(list, pgcatalog.Cursor{
			Name: name, Statement: auth.Redact(p.statement.text), Holdable: p.hold, Binary: p.binary, Scrollable: p.scroll, Created: p.declared,
		})
	}
	return list
}
