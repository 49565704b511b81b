package live

import (
	"bufio"
	"context"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/weirdb/weir/tests/harness"
)

// converse checks that lines come as the commits do, with nothing held back in a buffer. It then ends the subscription.
func converse(db *database, next func() string, end func() error) {
	db.t.Helper()
	expect := func(op, values string) {
		db.t.Helper()
		if got := parseChange(next()); got.op != op || op != "mark" && got.values != values {
			db.t.Fatalf("got %v, want %s %s", got, op, values)
		}
	}
	expect("add", "1|10")
	expect("mark", "")
	db.run("UPDATE t SET x = 11")
	expect("update", "1|11")
	expect("mark", "")
	expectCode(db.t, "the end", end(), "57014")
	db.run("UPDATE t SET x = 10")
	db.awaitMetric("weir_subscriptions", 0)
}

func TestEachWayToSubscribe(t *testing.T) {
	db := setUp(t, schema+"INSERT INTO t VALUES (1, 10)")
	conn := db.connect()
	pg := conn.PgConn()
	readRows := func(rows *pgconn.ResultReader, finish func() error) {
		t.Helper()
		converse(db, func() string {
			if !rows.NextRow() {
				t.Fatal(rows.Close())
			}
			return harness.Lines(&pgconn.Result{Rows: [][][]byte{rows.Values()}}, "|")[0]
		}, func() error {
			_ = pg.CancelRequest(t.Context())
			return finish()
		})
	}

	harness.Run(t, conn, "PREPARE p AS SUBSCRIBE SELECT * FROM t WHERE id = $1")
	for _, query := range []string{"SUBSCRIBE TABLE t", "EXECUTE p(1)"} {
		simple := pg.Exec(t.Context(), query)
		simple.NextResult()
		readRows(simple.ResultReader(), simple.Close)
	}
	extended := pg.ExecParams(t.Context(), "SUBSCRIBE SELECT * FROM t WHERE id = $1 ORDER BY x LIMIT $2", [][]byte{[]byte("1"), []byte("5")}, nil, nil, nil)
	readRows(extended, func() error { _, err := extended.Close(); return err })

	reader, writer := io.Pipe()
	copied := make(chan error, 1)
	go func() {
		_, err := pg.CopyTo(t.Context(), writer, "COPY (SUBSCRIBE TABLE t) TO STDOUT (DELIMITER '|', NULL 'NULL')")
		copied <- err
	}()
	lines := bufio.NewScanner(reader)
	converse(db, func() string { lines.Scan(); return lines.Text() }, func() error {
		_ = pg.CancelRequest(t.Context())
		return <-copied
	})
	harness.Run(t, conn, "SELECT 1")
}

func TestDriverGetsTypedValuesAndANotice(t *testing.T) {
	db := setUp(t, schema)
	config, _ := pgx.ParseConfig(db.URL())
	var notices []string
	config.OnNotice = func(_ *pgconn.PgConn, notice *pgconn.Notice) { notices = append(notices, notice.Hint) }
	conn, err := pgx.ConnectConfig(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(context.Background())
	rows, _ := conn.Query(t.Context(), "SUBSCRIBE SELECT k, avg(x)::float8 FROM s WHERE x > $1 GROUP BY k", 1)
	var (
		op     string
		row    *int64
		commit int64
		key    *string
		mean   *float64
	)
	next := func() {
		if !rows.Next() || rows.Scan(&op, &row, &commit, &key, &mean) != nil {
			t.Fatal(rows.Err())
		}
	}
	if next(); op != "mark" || row != nil || key != nil || len(notices) != 1 || !strings.Contains(notices[0], "history") {
		t.Errorf("it starts with %s and the notices %q", op, notices)
	}
	started := commit
	db.run("INSERT INTO s VALUES ('a', 1), ('a', 2), ('a', 3)")
	if next(); op != "add" || *key != "a" || *mean != 2.5 || commit != started+1 {
		t.Errorf("got %s %s %v at %d, after a start at %d", op, *key, *mean, commit, started)
	}
	var names []string
	for _, field := range rows.FieldDescriptions() {
		names = append(names, field.Name)
	}
	if want := []string{"weir_op", "weir_row", "weir_commit", "k", "avg"}; !slices.Equal(names, want) {
		t.Errorf("the columns are %q", names)
	}
	_ = conn.PgConn().CancelRequest(t.Context())
	rows.Close()
}

// Drivers with a fetch size execute a portal for so many rows at a time.
func TestPortalSuspendsWhenNoMoreRowsWait(t *testing.T) {
	db := setUp(t, schema+"INSERT INTO t VALUES (1, 1), (2, 2), (3, 3)")
	wire := db.connect().PgConn().Frontend()
	wire.Send(&pgproto3.Parse{Query: "SUBSCRIBE TABLE t"})
	wire.Send(&pgproto3.Bind{})
	execute := func(limit uint32, want int) {
		t.Helper()
		wire.Send(&pgproto3.Execute{MaxRows: limit})
		wire.Send(&pgproto3.Flush{})
		_ = wire.Flush()
		for rows := 0; ; {
			switch message, err := wire.Receive(); message.(type) {
			case *pgproto3.ParseComplete, *pgproto3.BindComplete:
			case *pgproto3.DataRow:
				rows++
			default:
				if _, suspended := message.(*pgproto3.PortalSuspended); !suspended || rows != want {
					t.Fatalf("got %#v, %v after %d rows, want %d", message, err, rows, want)
				}
				return
			}
		}
	}
	execute(2, 2)
	execute(100, 2)
	db.run("DELETE FROM t WHERE id = 1")
	execute(100, 2)
	wire.Send(&pgproto3.Sync{})
	_ = wire.Flush()
	db.awaitMetric("weir_subscriptions", 0)
}

// begin runs statements on a goroutine, and returns once they are running.
func (db *database) begin(conn *pgx.Conn, statements string) <-chan error {
	done := make(chan error, 1)
	go func() { done <- try(db.t, conn, statements) }()
	harness.Eventually(db.t, statements+" runs", func() bool {
		return len(done) > 0 || db.run("SELECT count(*) FROM pg_stat_activity WHERE state = 'active' AND query = $$"+statements+"$$") == "1"
	})
	return done
}

func TestFetchWaitsForARow(t *testing.T) {
	db := setUp(t, schema)
	conn := db.connect()
	if got := harness.Run(t, conn, "BEGIN; DECLARE c CURSOR FOR SUBSCRIBE TABLE t; FETCH 100 FROM c"); parseChange(got).op != "mark" {
		t.Fatalf("got %q", got)
	}
	moved := db.begin(conn, "MOVE 1 FROM c")
	if len(moved) > 0 {
		t.Fatal("it did not wait:", <-moved)
	}
	db.run("INSERT INTO t VALUES (1, 1), (2, 2)")
	if err := <-moved; err != nil {
		t.Fatal(err)
	}
	if got := strings.Split(harness.Run(t, conn, "FETCH ALL FROM c"), "\n"); len(got) != 2 || parseChange(got[0]).values != "2|2" {
		t.Errorf("got %q", got)
	}
	harness.Run(t, conn, "COMMIT")
	db.awaitMetric("weir_subscriptions", 0)
}

func TestStartAmongOpenWriters(t *testing.T) {
	db := setUp(t, schema+"CREATE STREAM derived AS TABLE s")
	for _, stream := range []string{"s", "derived"} {
		open, subscriber := db.connect(), db.connect()
		harness.Run(t, open, "BEGIN; INSERT INTO s VALUES ('open', 1)")
		expectCode(t, "lock_timeout", try(t, subscriber, "SET lock_timeout = 10; SUBSCRIBE TABLE "+stream), "55P03")
		db.awaitMetric("weir_subscriptions", 0)
		declared := db.begin(subscriber, "DECLARE c CURSOR WITH HOLD FOR SUBSCRIBE TABLE "+stream)
		db.awaitMetric("weir_subscriptions", 1)

		later := db.connect()
		db.run("INSERT INTO s VALUES ('meanwhile', 2)")
		harness.Run(t, later, "BEGIN; INSERT INTO s VALUES ('straddles', 3)")
		if harness.Run(t, open, "INSERT INTO s VALUES ('open', 4)"); len(declared) > 0 {
			t.Fatal("it did not wait for the open writer:", <-declared)
		}
		harness.Run(t, open, "COMMIT")
		if err := <-declared; err != nil {
			t.Fatal(err)
		}
		harness.Run(t, later, "COMMIT")
		c := &cursor{t: t, conn: subscriber}
		c.expect()
		c.expect("add straddles|3")
		harness.Run(t, subscriber, "CLOSE c")
	}

	// A subscription to a table waits for nobody, and misses nothing.
	open := db.connect()
	harness.Run(t, open, "BEGIN; INSERT INTO t VALUES (1, 1)")
	c := db.subscribe("TABLE t")
	harness.Run(t, open, "INSERT INTO t VALUES (2, 2); COMMIT")
	c.expect()
	c.expect("add 1|1", "add 2|2")
}
