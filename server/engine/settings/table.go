package settings

import (
	"strconv"
	"time"

	"github.com/weirdb/weir/sql"
)

// The PostgreSQL version that weir follows, and reports to clients.
const (
	ServerVersion       = "18.0"
	serverVersionNumber = 180000
)

// Names of the settings that a session treats specially.
const (
	Isolation            = "transaction_isolation"
	ReadOnly             = "transaction_read_only"
	Deferrable           = "transaction_deferrable"
	Role                 = "role"
	SessionAuthorization = "session_authorization"
	MaxConnections       = "max_connections"
	DedupKey             = "weir.dedup_key"
)

// TransactionModes are the settings that last for one transaction, and start from
// the one whose name has default_ in front.
var TransactionModes = []string{Isolation, ReadOnly, Deferrable}

// A Definition describes one setting.
type Definition struct {
	Name        string
	Description string
	Default     string
	Kind
	// Fixed settings describe the server, and SET cannot change them.
	Fixed bool
	// Reported settings are sent to the client whenever they change.
	Reported bool

	index int
}

var (
	isolationLevels = []string{"serializable", "repeatable read", "read committed", "read uncommitted"}
	messageLevels   = []string{"debug5", "debug4", "debug3", "debug2", "debug1", "log", "notice", "warning", "error"}
)

// definitions is in order of name, as SHOW ALL prints it.
var definitions = []*Definition{
	{Name: "application_name", Kind: printableName, Reported: true,
		Description: "The client's name in pg_stat_activity."},
	{Name: "array_nulls", Default: "on", Kind: boolean(nil).only("on"),
		Description: "Whether an unquoted NULL in an array's text is a null."},
	{Name: "bytea_output", Default: "hex", Kind: enum(nil, "escape", "hex").only("hex"),
		Description: "How bytea values are printed."},
	{Name: "check_function_bodies", Default: "on", Kind: boolean(nil),
		Description: "Has no effect: there are no user-defined functions."},
	{Name: "client_encoding", Default: "UTF8", Kind: encoding, Reported: true,
		Description: "The client's character encoding."},
	{Name: "client_min_messages", Default: "notice", Kind: enum(func(v *Values) *string { return &v.minMessages }, messageLevels...),
		Description: "The least severe messages that the client is sent."},
	{Name: "DateStyle", Default: "ISO, MDY", Kind: dateStyle, Reported: true,
		Description: "How dates are printed and read."},
	{Name: "default_table_access_method", Default: "heap", Kind: text.only("heap"),
		Description: "How new tables are stored."},
	{Name: "default_tablespace", Kind: text.only(""),
		Description: "Where new tables are stored."},
	{Name: "default_transaction_deferrable", Default: "off", Kind: boolean(nil),
		Description: "The value of transaction_deferrable in each new transaction."},
	{Name: "default_transaction_isolation", Default: "read committed", Kind: enum(nil, isolationLevels...),
		Description: "The isolation level of each new transaction."},
	{Name: "default_transaction_read_only", Default: "off", Kind: boolean(nil), Reported: true,
		Description: "Whether each new transaction is read-only."},
	{Name: "escape_string_warning", Default: "on", Kind: boolean(nil),
		Description: "Has no effect: strings always conform to the standard."},
	{Name: "extra_float_digits", Default: "1", Kind: integer(func(v *Values) *int { return &v.ExtraFloatDigits }, -15, 3),
		Description: "Digits added to a printed float; above zero, as many as read back exactly."},
	{Name: "idle_in_transaction_session_timeout", Default: "0", Kind: duration(func(v *Values) *time.Duration { return &v.IdleInTransactionTimeout }),
		Description: "Ends a session that waits this long for its client in a transaction."},
	{Name: "idle_session_timeout", Default: "0", Kind: duration(func(v *Values) *time.Duration { return &v.IdleTimeout }),
		Description: "Ends a session that waits this long for its client outside a transaction."},
	{Name: "in_hot_standby", Default: "off", Kind: boolean(nil), Fixed: true, Reported: true,
		Description: "Whether the server is a read-only standby."},
	{Name: "integer_datetimes", Default: "on", Kind: boolean(nil), Fixed: true, Reported: true,
		Description: "Whether binary times are integers."},
	{Name: "IntervalStyle", Default: "postgres", Reported: true,
		Kind:        enum(nil, "postgres", "postgres_verbose", "sql_standard", "iso_8601").only("postgres"),
		Description: "How intervals are printed."},
	{Name: "is_superuser", Default: "on", Kind: boolean(nil), Fixed: true, Reported: true,
		Description: "Whether the current role is a superuser."},
	{Name: "jit", Default: "off", Kind: boolean(nil),
		Description: "Allows queries to be compiled to machine code, which weir never does."},
	{Name: "lc_messages", Default: "C", Kind: text.only("C"), Description: "The language of messages."},
	{Name: "lc_monetary", Default: "C", Kind: text.only("C"), Description: "The locale of amounts of money."},
	{Name: "lc_numeric", Default: "C", Kind: text.only("C"), Description: "The locale of formatted numbers."},
	{Name: "lc_time", Default: "C", Kind: text.only("C"), Description: "The locale of formatted times."},
	{Name: "lock_timeout", Default: "0", Kind: duration(func(v *Values) *time.Duration { return &v.LockTimeout }),
		Description: "Fails a statement that waits this long for a lock."},
	{Name: MaxConnections, Default: strconv.Itoa(sql.DefaultMaxConnections), Kind: number, Fixed: true,
		Description: "The most sessions that can be open at once."},
	{Name: "max_function_args", Default: "100", Kind: number, Fixed: true,
		Description: "The most arguments in a call."},
	{Name: "max_identifier_length", Default: strconv.Itoa(sql.MaxNameBytes), Kind: number, Fixed: true,
		Description: "The most bytes in a name."},
	{Name: "max_index_keys", Default: "32", Kind: number, Fixed: true,
		Description: "The most columns in an index."},
	{Name: "password_encryption", Default: "scram-sha-256", Kind: enum(nil, "md5", "scram-sha-256").only("scram-sha-256"),
		Description: "How passwords are hashed."},
	{Name: Role, Default: "none", Kind: text,
		Description: "The role whose privileges apply, or none for the session's own."},
	{Name: "row_security", Default: "on", Kind: boolean(func(v *Values) *bool { return &v.RowSecurity }),
		Description: "Whether policies hide rows rather than fail the query."},
	{Name: "search_path", Default: `"$user", public`, Kind: searchPath, Reported: true,
		Description: "The schemas in which bare names are looked up."},
	{Name: "server_encoding", Default: "UTF8", Kind: text, Fixed: true, Reported: true,
		Description: "The database's character encoding."},
	{Name: "server_version", Default: ServerVersion, Kind: text, Fixed: true, Reported: true,
		Description: "The PostgreSQL version that weir follows."},
	{Name: "server_version_num", Default: strconv.Itoa(serverVersionNumber), Kind: number, Fixed: true,
		Description: "The same as server_version, as an integer."},
	{Name: SessionAuthorization, Kind: text, Reported: true,
		Description: "The session's role."},
	{Name: "standard_conforming_strings", Default: "on", Kind: boolean(nil).only("on"), Reported: true,
		Description: "Whether a backslash in an ordinary string is only a backslash."},
	{Name: "statement_timeout", Default: "0", Kind: duration(func(v *Values) *time.Duration { return &v.StatementTimeout }),
		Description: "Fails a statement that runs this long."},
	{Name: "synchronous_commit", Default: "on", Kind: enum(nil, "local", "remote_write", "remote_apply", "on", "off"),
		Description: "Off allows a commit to return before it is durable, which in weir it never does."},
	{Name: "TimeZone", Default: "UTC", Kind: timeZone, Reported: true,
		Description: "The zone in which times are printed and read."},
	{Name: Deferrable, Default: "off", Kind: boolean(nil),
		Description: "Asks that a read-only transaction never fail to serialize, which in weir none does."},
	{Name: Isolation, Default: "read committed", Kind: enum(func(v *Values) *string { return &v.Isolation }, isolationLevels...),
		Description: "The isolation level of this transaction."},
	{Name: ReadOnly, Default: "off", Kind: boolean(func(v *Values) *bool { return &v.ReadOnly }),
		Description: "Whether this transaction is read-only."},
	{Name: "transaction_timeout", Default: "0", Kind: duration(func(v *Values) *time.Duration { return &v.TransactionTimeout }),
		Description: "Ends a session whose transaction lasts this long."},
	{Name: DedupKey, Kind: text,
		Description: "Names this transaction, so that a retry of it changes nothing."},
	{Name: "weir.stale_reads", Default: "off", Kind: boolean(func(v *Values) *bool { return &v.StaleReads }),
		Description: "Whether statements on a node of a cluster start without asking Kafka for the commits of other nodes."},
	{Name: "xmloption", Default: "content", Kind: enum(nil, "content", "document"),
		Description: "Has no effect: there is no XML type."},
}
