package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/export/target"
)

// idleTime is how long a connection stays open with nothing to deliver.
const idleTime = time.Minute

// A Database is a target.Destination. Its streams share a few connections.
type Database struct {
	target.Remote
	ctx    context.Context
	name   string
	config deploy.Postgres
	pool   *pgxpool.Pool
	logger *slog.Logger
}

// New returns the destination of a target's name, without connecting. The end
// of the context ends its work, and its connections.
func New(ctx context.Context, name string, config deploy.Postgres, logger *slog.Logger) (*Database, error) {
	settings, err := pgxpool.ParseConfig(string(config.URL))
	if err != nil {
		return nil, errors.New("the url is not valid") // The driver's message quotes the URL.
	}
	conn := settings.ConnConfig
	conn.User, conn.Password = cmp.Or(config.User, conn.User), cmp.Or(string(config.Password), conn.Password)
	conn.ConnectTimeout = cmp.Or(conn.ConnectTimeout, config.Timeout)
	conn.RuntimeParams["application_name"] = cmp.Or(conn.RuntimeParams["application_name"], "weir")
	conn.RuntimeParams["client_encoding"] = "UTF8"
	// With no prepared statements and no session settings, a pooler may lie between.
	conn.DefaultQueryExecMode = pgx.QueryExecModeExec
	settings.MaxConnIdleTime = min(settings.MaxConnIdleTime, idleTime)
	settings.PingTimeout = config.Timeout
	pool, err := pgxpool.NewWithConfig(ctx, settings)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, pool.Close)
	return &Database{ctx: ctx, name: name, config: config, pool: pool, logger: logger}, nil
}

// NewTarget implements target.Destination.
func (d *Database) NewTarget(source target.Source, save func(target.Cursor) error) target.Target {
	return &tableTarget{Database: d, source: source, save: save}
}

// A transaction is cancelled once it has made no progress for the timeout.
type transaction struct {
	ctx  context.Context
	conn *pgx.Conn
	// progressed starts the timeout afresh.
	progressed func()
}

func (tx *transaction) exec(statements string) error {
	_, err := tx.conn.Exec(tx.ctx, statements)
	return err
}

// begin sets what the text of values and the guarantee depend on. The last
// three settings end a transaction whose client has vanished, and free its locks.
const begin = `BEGIN ISOLATION LEVEL READ COMMITTED;
	SET LOCAL timezone = 'UTC'; SET LOCAL intervalstyle = 'postgres';
	SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off';
	SET LOCAL idle_in_transaction_session_timeout = %d;
	SET LOCAL tcp_keepalives_idle = 30; SET LOCAL tcp_keepalives_interval = 5`

// transact commits what work does, unless that fails.
func (d *Database) transact(work func(*transaction) error) (err error) {
	silence := fmt.Errorf("no answer within %s", d.config.Timeout)
	// The wait for a connection that other streams are using is no failure. Making one has its own timeout.
	conn, err := d.pool.Acquire(d.ctx)
	if pgconn.Timeout(err) || errors.Is(err, context.DeadlineExceeded) {
		return silence
	} else if err != nil {
		return explain(err)
	}
	defer conn.Release() // This closes a connection that is still in a transaction.
	ctx, cancel := context.WithCancelCause(d.ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(d.config.Timeout, func() { cancel(silence) })
	defer watchdog.Stop()
	defer func() {
		if err != nil {
			err = cmp.Or(context.Cause(ctx), explain(err))
		}
	}()
	tx := &transaction{ctx, conn.Conn(), func() { watchdog.Reset(d.config.Timeout) }}
	if err := tx.exec(fmt.Sprintf(begin, min(max(d.config.Timeout, time.Second), time.Hour).Milliseconds())); err != nil {
		return err
	}
	if err := work(tx); err != nil {
		return err
	}
	tx.progressed()
	return tx.exec("COMMIT")
}

// explain shortens the driver's errors, which list each address that it tried.
func explain(err error) error {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return fmt.Errorf("PostgreSQL says: %s (SQLSTATE %s)", refusal.Message, refusal.Code)
	}
	return cmp.Or(target.NetworkFailure(err), err)
}
