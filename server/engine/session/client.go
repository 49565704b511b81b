package session

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/views/live"
)

// A Client takes a session's output. It keeps nothing that it is passed.
type Client interface {
	// Describe announces the rows of a statement in a simple query.
	Describe(result *Result)
	RowSink
	// Complete ends a statement.
	Complete(tag Tag)
	Notice(severity string, notice *sql.Error)
	// Setting reports the new value of a setting that drivers follow.
	Setting(name, value string)
	Notify(notification Notification)
	CopyEnd
	// Flush sends the output so far, before a statement waits.
	Flush() error

	// Wake is called from other goroutines, and must not block. It asks a
	// client that is waiting for input to look at Ending, at its statement's
	// context, and at DeliverNotifications.
	Wake(ending bool)
}

// ErrRowTooLong refuses a row that no message can carry.
var ErrRowTooLong = sql.Errorf(sql.ProgramLimitExceeded, "a result row exceeds %d bytes", sql.MaxResultRowBytes)

// A RowSink takes the rows of a batch from first up to end.
type RowSink interface {
	Rows(result *Result, batch *types.Batch, first, end int) error
}

// A relayer is a RowSink that another goroutine can give a result's rows. Its Relay may return nil.
type relayer interface {
	Relay(result *Result) live.Relay
}

// A Result says what the columns of some rows are, and how to encode them.
type Result struct {
	Columns []plan.Column
	Format  *types.Format
	// Subscription is the query of a SUBSCRIBE that has started, and otherwise nil.
	Subscription *plan.Subscription
	binary       formats
}

// IsBinary reports whether the client wants a column in binary, not text.
func (r *Result) IsBinary(column int) bool { return r.binary.isBinary(column) }

// formats holds no flag for all text, one for all values, or one for each.
type formats []bool

func (f formats) isBinary(i int) bool { return len(f) > 0 && f[min(i, len(f)-1)] }

// A Tag names the command that has completed. It is zero for an empty query.
type Tag struct {
	Command string
	Counted bool // whether Rows is a part of the tag
	Rows    int64
}

// A Binding is a request to make a portal. The session keeps no part of it.
type Binding struct {
	Portal, Statement string
	Values            [][]byte // nil for NULL
	// These hold no flag for all text, one for all values, or one for each.
	BinaryValues, BinaryResults []bool
}
