package pgcatalog

import (
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/types"
)

// A State is what the virtual tables and catalog functions describe. The
// functions find it as the Names of their session's types.Format.
type State struct {
	Catalog *catalog.Catalog
	Engine  Engine
	// Session is nil where no client is asking.
	Session Session
	// Raised has the rows of weir_alerts, while that is read.
	Raised []RaisedRow
}

// An Engine reports on the running database.
type Engine interface {
	Exports() []Export
	Stats(relation *catalog.Relation) RelationStats
	// Size returns the bytes on disk under a storage ID.
	Size(storage catalog.ID) int64
	// SequencePosition returns a sequence's last value if it is called, and otherwise its next.
	SequencePosition(sequence *catalog.Relation) (value int64, called bool)
}

// An Export is the progress of one stream towards one target.
type Export struct {
	Stream, Target               string
	CommittedRows, DeliveredRows int64
	BacklogRows, BacklogBytes    int64
	LastError                    string
}

// RelationStats are the counts kept for a relation.
type RelationStats struct {
	// Rows counts a table's rows, a view's groups, or the rows committed to a
	// stream since the server started. It is -1 if unknown.
	Rows int64
}

// A Session reports on the connection that is asking.
type Session interface {
	// Scope has the session's search path.
	Scope() *catalog.Scope
	User() catalog.ID
	Settings() []Setting
	// Activity lists all sessions.
	Activity() []Activity
	PreparedStatements() []Prepared
	Cursors() []Cursor
}

// A Setting is a row of pg_settings. An empty Unit, Min or Max is NULL.
type Setting struct {
	Name, Value, Unit, Description string
	Context, Type, Source          string
	Min, Max                       string
	Choices                        []string
	Boot, Reset                    string
}

// An Activity is a row of pg_stat_activity.
type Activity struct {
	PID         int32
	Role        catalog.ID
	Application string
	// Address is the client's host and port, or empty.
	Address string
	// The times are timestamptz values, or 0 for NULL.
	BackendStart, TransactionStart, QueryStart, StateChange int64
	State, Query                                            string
}

// A Prepared is a row of pg_prepared_statements.
type Prepared struct {
	Name, Statement string
	// Time is a timestamptz.
	Time            int64
	Params, Results []types.Type
	FromSQL         bool
}

// A Cursor is a row of pg_cursors.
type Cursor struct {
	Name, Statement              string
	Holdable, Binary, Scrollable bool
	// Created is a timestamptz.
	Created int64
}

// scope resolves names as the session does.
func (s *State) scope() *catalog.Scope {
	if s.Session == nil {
		return s.Catalog.Scope([]string{"public"})
	}
	return s.Session.Scope().In(s.Catalog)
}
