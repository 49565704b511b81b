package sql

import "time"

// Whatever a client can grow has its bound here.
const (
	// MaxMessageBytes bounds one protocol message, and so one query text.
	// Past it the connection ends with 08P01.
	MaxMessageBytes = 256 << 20

	// MaxValueBytes bounds one value and one COPY row. Past it: 54000.
	MaxValueBytes = 256 << 20

	// MaxComputedBytes bounds what one function builds for one batch of rows,
	// since all of it is in memory at once. Past it: 54000.
	MaxComputedBytes = 1 << 30

	// MaxNesting bounds the depth of expressions, queries and JSON, because a
	// Go stack overflow cannot be recovered. Past it: 54001.
	MaxNesting = 1000

	// MaxStatementTokens bounds the memory that parsing a statement takes. The
	// rows of an INSERT of plain literals do not count. Past it: 54000.
	MaxStatementTokens = 1 << 21

	// MaxStreamEras bounds the changes of a stream that are remembered. Past it, a view on it is rebuilt only by force.
	MaxStreamEras = 256

	// MaxColumns bounds the columns of a relation, as in PostgreSQL. Past it: 54011.
	MaxColumns = 1600

	// MaxResultColumns bounds a select list, as in PostgreSQL. Past it: 54011.
	MaxResultColumns = 1664

	// MaxIndexColumns bounds the columns of an index, as in PostgreSQL. Past it: 54011.
	MaxIndexColumns = 32

	// MaxGroupingSets bounds the sets of one GROUP BY, as in PostgreSQL. Past it: 54001.
	MaxGroupingSets = 4096

	// MaxPlanColumns bounds the columns of all the steps of a plan, which views
	// that read other views twice can double at each level. Past it: 54001.
	MaxPlanColumns = 1 << 20

	// MaxClusterChangeBytes bounds the groups and table rows that one transaction changes in a
	// cluster, where every node holds them in memory as it applies the commit. Past it: 54000.
	MaxClusterChangeBytes = 512 << 20

	// MaxParameters is the most that a Bind message can carry. Past it: 42P02.
	MaxParameters = 65535

	// MaxNameBytes is where a longer identifier is cut, as in PostgreSQL.
	MaxNameBytes = 63

	// MaxLabelDepth bounds the nesting of parentheses in a visibility label. Past it, the label hides its row.
	MaxLabelDepth = 64

	// MaxStartupBytes bounds a connection's first packet, as in PostgreSQL. Past it: 08P01.
	MaxStartupBytes = 10_000

	// MaxResultRowBytes keeps a row within what a message's length can say. Past it: 54000.
	MaxResultRowBytes = 1 << 30

	// DefaultMaxConnections bounds the open sessions, unless --max-connections does. Past it: 53300.
	DefaultMaxConnections = 4096

	// DefaultLoginTimeout is how long a connection has to log in, unless --login-timeout says otherwise. Past it, it is closed.
	DefaultLoginTimeout = time.Minute

	// These bound what one session keeps by name. Past them: 54000.
	MaxPreparedStatements = 100_000
	MaxSavepoints         = 100_000
	MaxChannels           = 100_000
	MaxPortals            = 1000
	MaxCustomSettings     = 1000

	// MaxCustomSettingBytes bounds the values of a session's custom settings, together. Past it: 54000.
	MaxCustomSettingBytes = 16 << 20

	// MaxStoredResultBytes bounds one FETCH, and the rows of a cursor with SCROLL
	// or WITH HOLD. Past it: 54000.
	MaxStoredResultBytes = 1 << 30

	// MaxDedupKeyBytes bounds weir.dedup_key, which is stored for a day. Past it: 54000.
	MaxDedupKeyBytes = 1024

	// MaxPayloadBytes bounds a notification's payload, as in PostgreSQL. Past it: 22023.
	MaxPayloadBytes = 7999

	// MaxWaitingNotificationBytes bounds what one transaction sends; past it: 54000.
	// It also bounds what waits for a listener that does not read, whose
	// connection then ends with 54000 while senders go on.
	MaxWaitingNotificationBytes = 64 << 20
)

// MaxProcedureStatements bounds the body of a procedure, which every session that calls it plans. Past it: 54000.
const MaxProcedureStatements = 1000

// These bound the web console.
const (
	// MaxConsoleRequestBytes bounds the text that it runs at once. Past it: 54000.
	MaxConsoleRequestBytes = 1 << 20

	// MaxConsoleRows and MaxConsoleResultBytes bound what a page holds of one result. Later
	// rows are only counted, and a live result ends with 54000.
	MaxConsoleRows        = 10_000
	MaxConsoleResultBytes = 16 << 20

	// MaxConsoleTailRows bounds the raw rows of a stream that a page holds. Older ones leave.
	MaxConsoleTailRows = 1000

	// MaxConsoleIdle is how long a login lasts with no statement, key or click.
	MaxConsoleIdle = 30 * time.Minute

	// MaxConsoleIterations bounds the work of checking a password, which here falls to the
	// server, and which a role chooses when it brings its own verifier. Past it: 54000.
	MaxConsoleIterations = 1_000_000
)

// MaxScriptDepth bounds how deep scripts include one another. Past it, the run ends.
const MaxScriptDepth = 32

// MaxTopK bounds k in approx_top_k, whose state has ten counters for each value. Past it: 22023.
const MaxTopK = 1000

// MaxWindowSteps bounds the steps of a sliding window, each of which may hold a slice of every group. Past it: 54000.
const MaxWindowSteps = 100_000

// MaxWindowTurns bounds the comparisons with now() that cut a view's rows into phases, each folded apart. Past it: 54000.
const MaxWindowTurns = 16

// These bound subscriptions.
const (
	// MaxSubscriptions bounds those that are open on a server. Past it: 54000.
	MaxSubscriptions = 10_000

	// MaxQueriesOnStream bounds the different queries that are subscribed to on one
	// stream, since its writers compute each. Past it: 54000.
	MaxQueriesOnStream = 100

	// MaxSubscriptionBytes bounds the groups and rows of one subscription, and
	// MaxAllSubscriptionsBytes those of all, and apart from those all the
	// changes that wait for readers. Past them it ends with 53200.
	MaxSubscriptionBytes     = 512 << 20
	MaxAllSubscriptionsBytes = 2<<30 - 1

	// MinAllSubscriptionsBytes is the least that a small --memory, of which they get a half, makes of those two.
	MinAllSubscriptionsBytes = 128 << 20

	// A subscription to a stream may take SubscriptionTimePerBatch and SubscriptionTimePerRow from its
	// writers. Once it has run over that by MaxSubscriptionDelay in all, it ends with 54000.
	SubscriptionTimePerBatch = time.Millisecond
	SubscriptionTimePerRow   = 50 * time.Microsecond
	MaxSubscriptionDelay     = 2 * time.Second

	// MaxSubscriptionBacklogBytes bounds the changed rows that wait for a subscription. Past
	// it, one to a stream's raw rows ends with 54000, and one to a table reads that anew.
	MaxSubscriptionBacklogBytes = 64 << 20
)

const (
	// MaxOpenWindows bounds the predicate windows that are open for one group, since
	// each of its rows goes into all of them. Past it the commit fails with 54000.
	MaxOpenWindows = 1000

	// MaxStreamWays bounds the ways by which rows reach one derived stream, which a
	// union of a stream with itself can double at each link of a chain. Past it: 54001.
	MaxStreamWays = 1000

	// MaxAlertRanks bounds OFFSET plus LIMIT in an alert, since each commit that reaches it ranks that many rows. Past it: 54000.
	MaxAlertRanks = 1000
)

// MaxMetricSeries bounds the streams, views or targets that one metric names. Those past it share one series.
const MaxMetricSeries = 500
