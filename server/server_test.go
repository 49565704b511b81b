package server

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr"
)

// These tests run the server in this process, in order to plant a fault or count
// allocations. All else about it is tested through the binary, under tests/.

func init() {
	expr.SessionFunctions.Define("planted_panic(int4) int4", expr.Fn1(func(int64) int64 { panic("planted") })).Volatile()
	expr.SessionFunctions.Define("planted_in_view(int8) int8", expr.Fn1(func(int64) int64 { panic("planted") }))
}

func connect(t testing.TB) *pgconn.PgConn {
	s, err := Start(t.Context(), Config{Data: t.TempDir(), Listen: "127.0.0.1:0", HTTP: "127.0.0.1:0", Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Stop(); err != nil {
			t.Error(err)
		}
	})
	conn, err := pgconn.Connect(t.Context(), fmt.Sprintf("postgres://weir@%s/weir?sslmode=disable", s.Address()))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Conn().Close() })
	run(t, conn, `CREATE TABLE t (id int PRIMARY KEY);
		CREATE STREAM s (item int, bidder text, at timestamp, price float8);
		CREATE MATERIALIZED VIEW v AS SELECT item, count(*), max(price), min(at) FROM s GROUP BY item`)
	return conn
}

func run(t testing.TB, conn *pgconn.PgConn, query string) [][][]byte {
	t.Helper()
	results, err := conn.Exec(t.Context(), query).ReadAll()
	if err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	return results[len(results)-1].Rows
}

func TestPanicFailsOnlyItsStatement(t *testing.T) {
	conn := connect(t)
	run(t, conn, "BEGIN; INSERT INTO t VALUES (1); SAVEPOINT a")
	for _, query := range []string{"SELECT planted_panic(id) FROM t", "INSERT INTO t VALUES (2), (planted_panic(3))"} {
		err := conn.ExecParams(t.Context(), query, nil, nil, nil, nil).Read().Err
		if failure, ok := errors.AsType[*pgconn.PgError](err); !ok || failure.Code != string(sql.InternalError) || conn.TxStatus() != 'E' {
			t.Fatalf("%s: %v, in the state %c", query, err, conn.TxStatus())
		}
		run(t, conn, "ROLLBACK TO a")
	}
	if got := fmt.Sprintf("%s", run(t, conn, "COMMIT; TABLE t")); got != "[[1]]" {
		t.Errorf("the table holds %s", got)
	}
}

func TestPanicInAViewOnAViewFailsOnlyItsCommit(t *testing.T) {
	conn := connect(t)
	run(t, conn, "CREATE MATERIALIZED VIEW w AS SELECT item, sum(planted_in_view(count)) FROM v GROUP BY item")
	if _, err := conn.Exec(t.Context(), "INSERT INTO s (item) VALUES (1)").ReadAll(); err == nil || !strings.Contains(err.Error(), "planted") {
		t.Fatal(err)
	}
	if got := fmt.Sprintf("%s", run(t, conn, "INSERT INTO t VALUES (1); SELECT count(*) FROM v")); got != "[[0]]" {
		t.Errorf("the view has %s groups", got)
	}
}

// roundTrip returns a function that sends the same messages each time and waits
// for ReadyForQuery, with no allocation of its own.
func roundTrip(t testing.TB, conn *pgconn.PgConn, messages []pgproto3.FrontendMessage) func() {
	var request []byte
	for _, message := range messages {
		request, _ = message.Encode(request)
	}
	reply := make([]byte, 1<<20)
	return func() {
		_, err := conn.Conn().Write(request)
		received := 0
		for err == nil && !bytes.HasSuffix(reply[:max(received-1, 0)], []byte("Z\x00\x00\x00\x05")) {
			var n int
			n, err = conn.Conn().Read(reply[received:])
			received += n
		}
		if err != nil || bytes.Contains(reply[:received], []byte("SERROR")) {
			t.Fatalf("%v: %q", err, reply[:received])
		}
	}
}

const (
	pipelineLength = 1000
	insert         = "INSERT INTO s VALUES ($1, $2, $3, $4)"
)

// pipeline prepares a query, and returns a round trip that runs it many times.
func pipeline(t testing.TB, conn *pgconn.PgConn, query string, values ...string) func() {
	if _, err := conn.Prepare(t.Context(), "name", query, nil); err != nil {
		t.Fatal(err)
	}
	steps := []pgproto3.FrontendMessage{bind("name", values), &pgproto3.Describe{ObjectType: 'P'}, &pgproto3.Execute{}}
	return roundTrip(t, conn, append(slices.Repeat(steps, pipelineLength), &pgproto3.Sync{}))
}

func bind(statement string, values []string) *pgproto3.Bind {
	message := &pgproto3.Bind{PreparedStatement: statement}
	for _, value := range values {
		message.Parameters = append(message.Parameters, []byte(value))
	}
	return message
}

var bid = []string{"7", "a bidder", "2027-01-04 09:00:00", "120.5"}

func TestPipelinedInsertsDoNotAllocate(t *testing.T) {
	if allocations := testing.AllocsPerRun(20, pipeline(t, connect(t), insert, bid...)); allocations > pipelineLength/10 {
		t.Errorf("a commit of %d inserts makes %v allocations", pipelineLength, allocations)
	}
}

func BenchmarkStatements(b *testing.B) {
	literal := "INSERT INTO s VALUES ('" + strings.Join(bid, "', '") + "');"
	for name, prepare := range map[string]func(*testing.B, *pgconn.PgConn) func(){
		"prepared insert": func(b *testing.B, conn *pgconn.PgConn) func() { return pipeline(b, conn, insert, bid...) },
		"prepared lookup": func(b *testing.B, conn *pgconn.PgConn) func() {
			run(b, conn, literal)
			return pipeline(b, conn, "SELECT * FROM v WHERE item = $1", bid[0])
		},
		"unnamed insert": func(b *testing.B, conn *pgconn.PgConn) func() {
			steps := []pgproto3.FrontendMessage{&pgproto3.Parse{Query: insert}, bind("", bid), &pgproto3.Execute{}}
			return roundTrip(b, conn, append(slices.Repeat(steps, pipelineLength), &pgproto3.Sync{}))
		},
		"literal insert": func(b *testing.B, conn *pgconn.PgConn) func() {
			return roundTrip(b, conn, []pgproto3.FrontendMessage{&pgproto3.Query{String: strings.Repeat(literal, pipelineLength)}})
		},
	} {
		b.Run(name, func(b *testing.B) {
			trip := prepare(b, connect(b))
			b.ReportAllocs()
			b.ResetTimer()
			for range b.N/pipelineLength + 1 {
				trip()
			}
		})
	}
}
