package live

import "github.com/weirdb/weir/sql"

// overheadBytes is about what a row, or anything else that waits in a queue, takes beside its values.
const overheadBytes = 64

// Limits are the bounds that sql/limits.go explains. Tests lower them.
type Limits struct {
	Subscriptions, QueriesOnStream        int
	ResultBytes, TotalBytes, BacklogBytes int
}

// DefaultLimits are those of a server.
var DefaultLimits = Limits{
	Subscriptions: sql.MaxSubscriptions, QueriesOnStream: sql.MaxQueriesOnStream,
	ResultBytes: sql.MaxSubscriptionBytes, TotalBytes: sql.MaxAllSubscriptionsBytes, BacklogBytes: sql.MaxSubscriptionBacklogBytes,
}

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
