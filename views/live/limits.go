package live

import (
	"time"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/views"
)

// overheadBytes is about what a row, or anything else that waits in a queue, takes beside its values.
const overheadBytes = 64

// Limits are the bounds that sql/limits.go explains. Tests lower them.
type Limits struct {
	Subscriptions, QueriesOnStream        int
	ResultBytes, TotalBytes, BacklogBytes int
	WriterDelay                           time.Duration
}

// DefaultLimits are those of a server.
var DefaultLimits = Limits{
	Subscriptions: sql.MaxSubscriptions, QueriesOnStream: sql.MaxQueriesOnStream,
	ResultBytes: sql.MaxSubscriptionBytes, TotalBytes: sql.MaxAllSubscriptionsBytes, BacklogBytes: sql.MaxSubscriptionBacklogBytes,
	WriterDelay: sql.MaxSubscriptionDelay,
}

// Within returns the limits for a server that has some bytes of memory.
func (l Limits) Within(memory int64) Limits {
	l.TotalBytes = int(min(int64(l.TotalBytes), max(memory/2, sql.MinAllSubscriptionsBytes)))
	l.ResultBytes = min(l.ResultBytes, l.TotalBytes)
	return l
}

func (l Limits) newPace() *views.Pace {
	return &views.Pace{PerBatch: sql.SubscriptionTimePerBatch, PerRow: sql.SubscriptionTimePerRow, MaxDebt: l.WriterDelay, TooSlow: errTooSlow}
}

var errTooSlow = sql.Errorf(sql.ProgramLimitExceeded, "this subscription slows the writers of its stream").
	WithDetail("They compute its query for each row that they insert.").
	WithHint("Give its joins an equality on an indexed column, or subscribe to a materialized view.")

func (l Limits) resultTooLarge() error {
	return outOfMemory("The rows of this subscription take more than %d MiB.", l.ResultBytes)
}

func (l Limits) totalTooLarge() error {
	return outOfMemory("The rows of all subscriptions take more than %d MiB.", l.TotalBytes)
}

func (l Limits) backlogsTooLarge() error {
	return outOfMemory("The changes that wait for all subscribers take more than %d MiB.", l.TotalBytes)
}

func outOfMemory(detail string, limit int) error {
	return sql.Errorf(sql.OutOfMemory, "out of memory").WithDetail(detail, limit>>20).
		WithHint("Subscribe to fewer rows or groups.")
}

func (l Limits) tooFarBehind() error {
	return sql.Errorf(sql.ProgramLimitExceeded, "more than %d MiB of a stream's rows wait for this subscription", l.BacklogBytes>>20).
		WithHint("Read faster, or filter or aggregate the rows. To get every row of a bulk load, export the stream.")
}
