package session

import (
	"crypto/rand"
	"net/netip"
	"slices"
	"strconv"

	"github.com/weirdb/weir/server/engine/settings"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/pgcatalog"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// Superuser is the name of the first role.
const Superuser = catalog.DatabaseName

// A Login says who opens a session. The caller has authenticated them.
type Login struct {
	User, Database string
	// Role is the one that had the name User when it was authenticated.
	Role     catalog.ID
	Address  netip.AddrPort
	Settings []Assignment
}

// An Assignment gives a setting its value for the whole session.
type Assignment struct{ Name, Value string }

// A Status is the state of the transaction, as the letter that the protocol uses.
type Status byte

// The statuses.
const (
	Idle          Status = 'I'
	InTransaction Status = 'T'
	Failed        Status = 'E'
)

// A Session is one client's state.
//
// When a method returns an error the caller passes it to Fail. After each Query
// or Sync it calls Ready.
type Session struct {
	// These never change, so any goroutine may read them.
	registry *Registry
	client   Client
	login    Login
	id       uint32
	secret   [4]byte
	started  int64
	closed   chan struct{}

	shared
	freshness freshness

	// settings are in force. initial is what RESET returns to, and reported is
	// what the client was last told.
	settings, initial, reported *settings.Values

	txn        transaction
	statements map[string]prepared
	portals    map[string]*portal // the named ones, which include cursors
	// The unnamed statement and portal change with each query, so they skip the maps.
	unnamedStatement *statement
	unnamedPortal    *portal
	recent           map[request]recent
	routines         routines

	text          string // what the positions in errors refer to
	statementTime int64
	names         pgcatalog.State
	sequences     sequences
	memory        requestMemory
	channels      map[string]struct{} // listened on; changed under the registry's mutex

	statementAlarm, transactionAlarm, idleAlarm alarm
}

// Open starts a session.
func (r *Registry) Open(login Login, client Client) (*Session, error) {
	if login.Database != catalog.DatabaseName {
		return nil, sql.Errorf(sql.InvalidCatalogName, "database %q does not exist", login.Database).
			WithHint("The one database is named %s.", catalog.DatabaseName)
	}
	role := r.db.Catalog().Role(login.Role)
	if role == nil {
		return nil, sql.Errorf(sql.InvalidAuthorizationSpecification, `role "%s" does not exist`, login.User)
	}
	s := &Session{
		registry: r, client: client, login: login, started: r.db.Now(), closed: make(chan struct{}),
		statements: map[string]prepared{}, portals: map[string]*portal{}, channels: map[string]struct{}{},
	}
	rand.Read(s.secret[:])
	s.ctx.renew()
	s.memory.start(r.db.Budget())
	s.sequences.session = s
	s.names = pgcatalog.State{Catalog: r.db.Catalog(), Engine: r.db, Session: inspector{s}}
	if err := s.applyLoginSettings(role); err != nil {
		return nil, err
	}
	s.activity = activity{status: Idle, lastChange: s.started}
	if err := r.add(s, role); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Session) applyLoginSettings(role *catalog.Role) (err error) {
	s.settings, err = settings.Defaults().WithSessionUser(role).Force(settings.Lookup(settings.MaxConnections), strconv.Itoa(s.registry.limit))
	if err != nil {
		return err
	}
	for _, assignment := range s.login.Settings {
		if err := checkText(assignment.Name, assignment.Value); err != nil {
			return err
		}
		if err := s.set(assignment.Name, assignment.Value, true); err != nil {
			return err
		}
	}
	s.settings = s.settings.BetweenTransactions()
	s.initial = s.settings
	return nil
}

// Close rolls back what is open, and ends the session.
func (s *Session) Close() {
	defer close(s.closed)
	defer s.registry.remove(s)
	defer s.memory.workspace.Clear()
	s.statementAlarm.stop()
	s.idleAlarm.stop()
	s.registry.publish(s, &pending{listens: []listenChange{{}}})
	s.closeCursors()
	s.rollback()
}

// CancelKey returns what a client must show to Registry.Cancel.
func (s *Session) CancelKey() (id uint32, secret []byte) { return s.id, s.secret[:] }

// Text returns the query text that the position in the latest error refers to.
func (s *Session) Text() string { return s.text }

// activate starts work on a query text, in a transaction.
func (s *Session) activate(text string) error {
	s.idleAlarm.stop()
	s.text, s.statementTime = text, s.registry.db.Now()
	if s.txn.state == idle {
		s.begin()
	}
	s.mutex.Lock()
	a := &s.activity
	a.active, a.query = true, text
	a.transactionStart, a.queryStart, a.lastChange = s.txn.start, s.statementTime, s.statementTime
	s.mutex.Unlock()
	if s.registry.db.InCluster() {
		_ = s.catchUp() // Only a statement that reads or writes fails for it, and that tries again.
	}
	return s.canceled()
}

// Ready ends a round trip: it reports what has changed, and returns the status.
func (s *Session) Ready() Status {
	s.ReportSettings()
	status := Idle
	switch s.txn.state {
	case inBlock:
		status = InTransaction
	case failed:
		status = Failed
	}
	s.text = ""

	s.mutex.Lock()
	a := &s.activity
	if len(a.query) > shownQueryBytes {
		a.query = shorten(a.query) // The whole text may be a large INSERT.
	}
	a.active, a.status, a.transactionStart, a.lastChange = false, status, s.txn.start, s.registry.db.Now()
	s.forgetCancellation()
	notified := len(s.inbox.waiting) > 0
	s.mutex.Unlock()

	if notified {
		s.DeliverNotifications()
	}
	if status == Idle {
		s.endAfter(&s.idleAlarm, s.settings.IdleTimeout, errIdleSession)
	} else {
		s.endAfter(&s.idleAlarm, s.settings.IdleInTransactionTimeout, errIdleInTransaction)
	}
	return status
}

// Fail aborts the transaction after an error, and returns the error for the client.
func (s *Session) Fail(err error) *sql.Error {
	if cause := s.canceled(); cause != nil && isCancellation(err) {
		err = cause
	}
	s.stopStatementTimeout()
	failure := s.conceal(sql.AsError(err))
	s.abort()
	return failure
}

// Rest gives up the buffers that are kept for the next statement.
func (s *Session) Rest() {
	s.recent, s.routines = nil, routines{}
	for _, st := range s.statements {
		st.spare = nil
	}
	if s.unnamedStatement != nil {
		s.unnamedStatement.spare = nil
	}
}

func (s *Session) notice(severity string, notice *sql.Error) {
	if s.settings.Shows(severity) {
		s.client.Notice(severity, notice)
	}
}

func (s *Session) warn(notice *sql.Error) { s.notice("WARNING", notice) }

// searchPath returns the schemas to search, by name.
func (s *Session) searchPath() []string {
	path := slices.Clone(s.settings.SearchPath)
	for i, name := range path {
		if name == "$user" {
			path[i] = s.role(s.settings.User).Name
		}
	}
	return path
}

func (s *Session) format() types.Format {
	return types.Format{Zone: s.settings.Zone, Now: s.txn.start, ExtraFloatDigits: s.settings.ExtraFloatDigits, Names: &s.names}
}

// planContext returns what a statement is bound against.
func (s *Session) planContext(definitions *catalog.Catalog, params []types.Type) plan.Context {
	s.names.Catalog = definitions
	format := s.format()
	return plan.Context{Scope: s.scope(definitions), Format: &format, Params: params, Reader: s.reader()}
}

// reader returns the role whose policies apply.
func (s *Session) reader() plan.Reader { return plan.Reader{Role: s.settings.User, Rights: s.rights()} }

// refreshEnv readies an environment for one execution.
func (s *Session) refreshEnv(env *expr.Env) {
	env.Format, env.StatementTime = s.format(), s.statementTime
	env.Context, env.Session, env.Sequences = &s.ctx, hooks{s}, &s.sequences
}
