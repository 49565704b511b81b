package session

import (
	"fmt"
	"strings"

	"github.com/weirdb/weir/server/auth"
	"github.com/weirdb/weir/server/engine/settings"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/pgcatalog"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/views/live"
)

// subscribe starts the subscription whose changes are a portal's rows.
func (s *Session) subscribe(p *portal, tree *ast.Subscribe) (err error) {
	if err := s.canceled(); err != nil {
		return err
	}
	definitions := s.rights()
	subscriber := &subscriber{query: tree.Query, settings: s.settings, path: s.searchPath(), engine: s.registry.db, now: s.txn.start}
	for _, param := range p.env.Params {
		subscriber.params = append(subscriber.params, param.Clone())
	}
	scope := definitions.RecordingScope(subscriber.path).For(s.settings.User)
	query := &live.Query{Bind: subscriber.rebind}
	if query.Plan, query.Env, err = subscriber.bind(scope); err != nil {
		return err
	}
	if !sameShape(p.result.Columns[len(plan.ChangeColumns):], query.Plan.Columns) {
		return errResultChanged
	}
	subscriber.source = scope.Source(tree.Query.SQL(), s.settings.Zone.String(), s.txn.start)
	query.Key = subscriber.key(query.Plan)
	if p.subscription, err = s.txn.engine.Subscribe(&s.ctx, query); err != nil {
		return err
	}
	p.tag, p.result.Subscription = Tag{Command: "SUBSCRIBE"}, query.Plan
	s.advise(query.Plan)
	return nil
}

func sameShape(described []plan.Column, bound []types.Column) bool {
	same := len(described) == len(bound)
	for i := 0; same && i < len(bound); i++ {
		same = described[i].Type == bound[i].Type
	}
	return same
}

// advise tells a new subscriber what a materialized view would do better.
func (s *Session) advise(query *plan.Subscription) {
	if query.OnStream() {
		s.notice("NOTICE", sql.Errorf(sql.SuccessfulCompletion, "a subscription to a stream counts only the rows that are committed from now on").
			WithHint("A materialized view has the history since its creation, and can be subscribed to."))
	}
	if table, columns := query.View.MissingIndex(); table != nil {
		var names []string
		for _, position := range table.Positions(columns) {
			names = append(names, table.Columns[position].Name)
		}
		s.notice("NOTICE", sql.Errorf(sql.SuccessfulCompletion, `each change makes this subscription read all of table "%s"`, table.Name).
			WithHint("Create an index on its join columns: %s.", strings.Join(names, ", ")))
	}
}

// pullChanges takes a subscription's next batch. If none waits, it sends the client what it has
// and waits for one, or without wait leaves the portal with no batch.
func (s *Session) pullChanges(p *portal, wait bool) (err error) {
	for p.rows.next = 0; ; {
		if p.rows.batch, err = p.subscription.Poll(); !wait {
			return nil // An error stays for the next call.
		}
		if err == nil && p.rows.batch != nil {
			return nil
		}
		if err == nil {
			err = s.client.Flush()
		}
		if err == nil {
			err = p.subscription.Wait(&s.ctx, p.relay)
		}
		if err != nil {
			p.subscription.Close()
			return err
		}
	}
}

// forwardChanges is forward for a subscription. It returns after at least one row, when no more wait.
func (s *Session) forwardChanges(p *portal, limit int64, sink RowSink, result *Result) (passed int64, err error) {
	s.noteFollowing()
	for r := &p.rows; passed < limit; {
		if r.batch == nil || r.next == r.batch.Len {
			if err := s.pullChanges(p, passed == 0); err != nil || r.batch == nil {
				return passed, err
			}
		}
		n, err := s.pass(r, limit-passed, sink, result)
		if passed += n; err != nil {
			p.subscription.Close()
			return 0, err
		}
	}
	return passed, nil
}

// stream passes all of a portal's rows to sink. Those of a subscription never end.
func (s *Session) stream(p *portal, sink RowSink, result *Result) (passed int64, err error) {
	if direct, ok := sink.(relayer); ok && p.subscription != nil {
		p.relay = direct.Relay(result)
	}
	for {
		if passed, err = s.forward(p, allRows, sink, result); err != nil || !p.subscribes() {
			return passed, err
		}
	}
}

func (p *portal) subscribes() bool {
	return p.subscription != nil || p.inner != nil && p.inner.subscription != nil
}

// A subscriber is a session as it was when it subscribed. It never changes, and outlasts the session if others share its query.
type subscriber struct {
	query    *ast.Select
	source   *catalog.Source
	params   []*types.Vector
	settings *settings.Values
	path     []string
	now      int64
	engine   pgcatalog.Engine
}

// key is the same for subscribers who get the same rows under any policy.
func (s *subscriber) key(bound *plan.Subscription) string {
	var values []byte
	for _, param := range s.params {
		values = param.Encode(append(values, param.Type.String()...), 0)
	}
	return fmt.Sprintf("%q %v %q %q %s", s.source.SQL, s.source.Bindings, values, bound.Signature, s.settings.Fingerprint())
}

func (s *subscriber) rebind(definitions *catalog.Catalog) (*plan.Subscription, expr.Env, error) {
	for _, binding := range s.source.Bindings {
		relation := definitions.Relation(binding.Relation)
		if relation == nil {
			return nil, expr.Env{}, sql.Errorf(sql.UndefinedTable, `relation "%s", which the subscription reads, was dropped`, binding.Name)
		}
		for _, column := range binding.Columns {
			if column.Used && relation.Position(column.ID) < 0 {
				return nil, expr.Env{}, sql.Errorf(sql.UndefinedColumn, `column "%s" of "%s", which the subscription reads, was dropped`, column.Name, binding.Name)
			}
		}
	}
	bound, env, err := s.bind(definitions.StoredScope(s.source))
	return bound, env, unplaced(err)
}

func (s *subscriber) bind(scope *catalog.Scope) (*plan.Subscription, expr.Env, error) {
	definitions, user := scope.Catalog, s.settings.User
	absent := absentee{s, definitions}
	env := expr.Env{Session: absent, Format: types.Format{
		Zone: s.settings.Zone, Now: s.now, ExtraFloatDigits: s.settings.ExtraFloatDigits,
		Names: &pgcatalog.State{Catalog: definitions, Engine: s.engine, Session: absent},
	}}
	context := plan.Context{Scope: scope, Format: &env.Format, Authorize: auth.Checker(definitions, user), Reader: plan.Reader{Role: user, Rights: definitions}}
	for _, param := range s.params {
		context.Params = append(context.Params, param.Type)
	}
	bound, err := plan.BindSubscription(s.query, s.params, &context)
	if err == nil && !s.settings.RowSecurity && bound.Restricted != nil {
		err = errRowSecurity(bound.Restricted)
	}
	return bound, env, err
}

// An absentee answers for a subscriber, on any goroutine, the functions that policies use.
type absentee struct {
	*subscriber
	definitions *catalog.Catalog
}

var errAbsent = sql.Unsupported("changing a setting in a subscription")

func (a absentee) Setting(name string) (string, bool)       { return a.settings.Get(name) }
func (a absentee) SetSetting(string, string, bool) error    { return errAbsent }
func (a absentee) ResetSetting(string, bool) error          { return errAbsent }
func (a absentee) CurrentUser() string                      { return a.name(a.settings.User) }
func (a absentee) SessionUser() string                      { return a.name(a.settings.SessionUser) }
func (a absentee) Schemas(withImplicit bool) []string       { return schemaNames(a.Scope(), withImplicit) }
func (a absentee) Scope() *catalog.Scope                    { return a.definitions.Scope(a.path).For(a.User()) }
func (a absentee) User() catalog.ID                         { return a.settings.User }
func (a absentee) Settings() []pgcatalog.Setting            { return nil }
func (a absentee) Activity() []pgcatalog.Activity           { return nil }
func (a absentee) PreparedStatements() []pgcatalog.Prepared { return nil }
func (a absentee) Cursors() []pgcatalog.Cursor              { return nil }

func (a absentee) name(id catalog.ID) string {
	if role := a.definitions.Role(id); role != nil {
		return role.Name
	}
	return ""
}
