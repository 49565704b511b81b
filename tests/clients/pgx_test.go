package clients

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/weirdb/weir/tests/harness"
)

func pgxSample() []any {
	return []any{
		true, int16(-32768), int32(2147483647), int64(-9007199254740993), float32(1.5), 0.1, sampleExact,
		sampleWords, "AB-1", []byte{0, 0xff, '\\'}, sampleID, sampleDoc,
		sampleDay, pgtype.Time{Microseconds: sampleStamp.Sub(sampleDay).Microseconds(), Valid: true}, sampleStamp, sampleInstant,
		pgtype.Interval{Days: 3, Microseconds: 4e6, Valid: true}, []*int32{new(int32(1)), nil, new(int32(3))}, []string{"a b", "c,d"},
	}
}

func connectPgx(t *testing.T, address *url.URL, mode pgx.QueryExecMode) *pgx.Conn {
	t.Helper()
	config, err := pgx.ParseConfig(address.String())
	succeed(t, err)
	config.DefaultQueryExecMode = mode
	config.BuildContextWatcherHandler = func(conn *pgconn.PgConn) ctxwatch.Handler {
		return &pgconn.CancelRequestContextWatcherHandler{Conn: conn, DeadlineDelay: time.Minute}
	}
	conn, err := pgx.ConnectConfig(t.Context(), config)
	succeed(t, err)
	t.Cleanup(func() { _ = conn.PgConn().Conn().Close() })
	succeed(t, conn.Ping(t.Context()))
	return conn
}

// TestPgx runs in each of pgx's modes, which between them use both protocols and both formats.
func TestPgx(t *testing.T) {
	for _, mode := range []pgx.QueryExecMode{
		pgx.QueryExecModeCacheStatement, pgx.QueryExecModeCacheDescribe, pgx.QueryExecModeDescribeExec,
		pgx.QueryExecModeExec, pgx.QueryExecModeSimpleProtocol,
	} {
		t.Run(mode.String(), func(t *testing.T) {
			t.Parallel()
			address := serveSchema(t)
			c := pgxClient{address, connectPgx(t, address, mode)}
			t.Run("types", c.types)
			t.Run("batch", c.batch)
			t.Run("copy", c.copy)
			t.Run("transactions", c.transactions)
			t.Run("paged read", c.pagedRead)
			t.Run("cancel", c.cancel)
			t.Run("listing", c.listing)
		})
	}
}

type pgxClient struct {
	address *url.URL
	conn    *pgx.Conn
}

func (c pgxClient) exec(t *testing.T, statement string, args ...any) {
	t.Helper()
	_, err := c.conn.Exec(t.Context(), statement, args...)
	succeed(t, err)
}

func (c pgxClient) types(t *testing.T) {
	c.exec(t, insertSample, pgxSample()...)
	c.exec(t, insertSample, make([]any, sampleWidth)...)
	columns := strings.Split(harness.Run(t, c.conn,
		"SELECT column_name FROM information_schema.columns WHERE table_name = 'samples' ORDER BY ordinal_position"), "\n")
	_, err := c.conn.CopyFrom(t.Context(), pgx.Identifier{"samples"}, columns, pgx.CopyFromRows([][]any{pgxSample()}))
	succeed(t, err)
	expectSample(t, c.address)
	expectScan(t, c.conn.QueryRow(t.Context(), "SELECT * FROM seen WHERE medium = ANY($1)", []int32{1, 2147483647}), pgxSample()...)
}

func (c pgxClient) batch(t *testing.T) {
	send := func(last int) error {
		var batch pgx.Batch
		for range 299 {
			batch.Queue(insertBid, 1, 2)
		}
		batch.Queue(insertBid, 1, last)
		return c.conn.SendBatch(t.Context(), &batch).Close()
	}
	expectCode(t, send(-1), "23514")
	succeed(t, send(2))
	expectTotal(t, c.address, 1, "300|600.00")
}

func (c pgxClient) copy(t *testing.T) {
	load := func(rows ...[]any) (int64, error) {
		return c.conn.CopyFrom(t.Context(), pgx.Identifier{"bids"}, []string{"amount", "item"}, pgx.CopyFromRows(rows))
	}
	_, err := load([]any{1, 2}, []any{1, nil})
	expectCode(t, err, "23502")
	count, err := load([]any{1.25, 2}, []any{2.5, 2})
	succeed(t, err)
	expectEqual(t, count, int64(2))
	var out strings.Builder
	_, err = c.conn.PgConn().CopyTo(t.Context(), &out, "COPY (SELECT * FROM totals WHERE item = 2) TO STDOUT (FORMAT csv)")
	succeed(t, err)
	expectEqual(t, out.String(), "2,2,3.75,none\n")
}

func (c pgxClient) transactions(t *testing.T) {
	ctx := t.Context()
	undone, err := c.conn.Begin(ctx)
	succeed(t, err)
	c.exec(t, insertBid, 3, 100)
	succeed(t, undone.Rollback(ctx))

	outer, err := c.conn.BeginTx(ctx, pgx.TxOptions{IsoLevel: pgx.RepeatableRead})
	succeed(t, err)
	c.exec(t, insertBid, 3, 5)
	expectCode(t, pgx.BeginFunc(ctx, outer, func(inner pgx.Tx) error {
		c.exec(t, insertBid, 3, 10)
		_, err := inner.Exec(ctx, insertBid, 3, -1)
		return err
	}), "23514")
	expectTotal(t, c.address, 3, "")
	succeed(t, outer.Commit(ctx))
	expectTotal(t, c.address, 3, "1|5.00")
}

func (c pgxClient) pagedRead(t *testing.T) {
	c.exec(t, "BEGIN")
	defer c.exec(t, "COMMIT")
	c.exec(t, "DECLARE reader CURSOR FOR SELECT n FROM pages WHERE n > $1 ORDER BY n", 2497)
	for _, want := range [][]int{{2498, 2499}, {2500}, {}} {
		rows, _ := c.conn.Query(t.Context(), "FETCH 2 FROM reader") // CollectRows returns the error.
		page, err := pgx.CollectRows(rows, pgx.RowTo[int])
		succeed(t, err)
		expectEqual(t, page, want)
	}
}

func (c pgxClient) cancel(t *testing.T) {
	_, err := c.conn.Exec(soon(t), "SELECT pg_sleep(60)")
	expectCode(t, err, "57014")
	succeed(t, c.conn.Ping(t.Context()))
}

func (c pgxClient) listing(t *testing.T) {
	const query = "SELECT array_agg(relname ORDER BY relname) FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind = $1"
	expectScan(t, c.conn.QueryRow(t.Context(), query, "r"), []string{"bids", "items", "samples"})
	expectScan(t, c.conn.QueryRow(t.Context(), query, "m"), []string{"seen", "totals"})
}
