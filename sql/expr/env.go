package expr

import (
	"context"

	"github.com/weirdb/weir/sql/spill"
	"github.com/weirdb/weir/sql/types"
)

// An Env is what expressions read beside their input batch. Evaluators keep a
// pointer to it, so its fields may be changed between executions.
type Env struct {
	// Format has the time zone and, as Now, the start of the transaction.
	Format types.Format
	// Params holds one vector of one value for each parameter.
	Params []*types.Vector
	// StatementTime is the start of the statement, as a timestamptz.
	StatementTime int64
	// Context cancels functions that wait or run long. It may be nil.
	Context context.Context
	// Memory counts large results against the server's budget. It may be nil.
	Memory *spill.Workspace
	// Session and Sequences are nil where there is no client, as in a view.
	Session   Session
	Sequences Sequences
}

// A Session answers the functions that ask about the connection. Packages that
// register more such functions assert it to an interface of their own.
type Session interface {
	// Setting returns a setting as SHOW prints it.
	Setting(name string) (value string, found bool)
	// SetSetting changes a setting, for the transaction alone if local.
	SetSetting(name, value string, local bool) error
	// ResetSetting is SetSetting with the value that the session began with.
	ResetSetting(name string, local bool) error
	CurrentUser() string
	SessionUser() string
	// Schemas returns the schemas of the search path that exist.
	Schemas(withImplicit bool) []string
}

// Sequences serves nextval, currval, lastval and setval. An id is a relation's OID.
type Sequences interface {
	Next(id uint32) (int64, error)
	Current(id uint32) (int64, error)
	Last() (int64, error)
	Set(id uint32, value int64, called bool) error
}

// Canceled returns why the statement was canceled, or nil if it was not.
func (env *Env) Canceled() error {
	if env.Context == nil || env.Context.Err() == nil {
		return nil
	}
	return context.Cause(env.Context)
}
