package volt

import (
	"errors"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/tests/harness"
)

func code(err error) string {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure.Code
	}
	return ""
}

func TestCallInEveryProtocol(t *testing.T) {
	conn := harness.Connect(t, harness.Serve(t, harness.Config{}).URL())
	harness.Run(t, conn, `CREATE TABLE t (id INTEGER PRIMARY KEY, name VARCHAR(9), at TIMESTAMP, tag VARBINARY(2));
		CREATE PROCEDURE put AS BEGIN UPSERT INTO t VALUES (?, ?, ?, ?); SELECT name, at, tag FROM t WHERE id = ?; END`)
	moment := time.Date(2027, 1, 4, 9, 0, 0, 1000, time.UTC)
	modes := []pgx.QueryExecMode{
		pgx.QueryExecModeCacheStatement, pgx.QueryExecModeCacheDescribe, pgx.QueryExecModeDescribeExec, pgx.QueryExecModeExec, pgx.QueryExecModeSimpleProtocol,
	}
	for id, mode := range append(modes, modes...) {
		for call, when := range map[string]any{"CALL put($1, $2, $3, $4, $1)": moment, "CALL put($1, $2, $3::bigint, $4, $1)": moment.UnixMicro()} {
			var name string
			var at time.Time
			var tag []byte
			want := "it's " + strconv.Itoa(id)
			err := conn.QueryRow(t.Context(), call, mode, id, want, when, []byte("ab")).Scan(&name, &at, &tag)
			if err != nil || name != want || !at.Equal(moment) || string(tag) != "ab" {
				t.Errorf("%s, %s: got %q, %v, %q, %v", mode, call, name, at, tag, err)
			}
		}
	}

	var batch pgx.Batch
	for id := range 5 {
		batch.Queue("CALL t.delete($1)", id)
	}
	if err := conn.SendBatch(t.Context(), &batch).Close(); err != nil {
		t.Fatal(err)
	}
	equal(t, harness.Run(t, conn, "SELECT min(id) FROM t"), "5")
}

func TestPreparedCallFollowsDefinitions(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	conn, other := harness.Connect(t, server.URL()), harness.Connect(t, server.URL())
	harness.Run(t, other, "CREATE ROLE clerk; CREATE PROCEDURE p ALLOW clerk AS SELECT ? + 1")
	harness.Run(t, conn, "SET ROLE clerk")
	if _, err := conn.PgConn().Prepare(t.Context(), "p", "CALL p($1)", nil); err != nil {
		t.Fatal(err)
	}
	for _, step := range [][2]string{
		{"", "2"},
		{"CREATE OR REPLACE PROCEDURE p AS SELECT ? + 2", "3"},
		{"REVOKE EXECUTE ON PROCEDURE p FROM clerk", "42501"},
		{"CREATE OR REPLACE PROCEDURE p ALLOW clerk AS SELECT ? + 2, 1", "0A000"},
		{"DROP PROCEDURE p", "42883"},
	} {
		harness.Run(t, other, step[0])
		result := conn.PgConn().ExecPrepared(t.Context(), "p", [][]byte{[]byte("1")}, nil, nil).Read()
		equal(t, code(result.Err)+strings.Join(harness.Lines(result, "|"), ""), step[1])
	}
}

// Each procedure reads rows in one statement and deletes them in the next, while others add more.
func TestProcedureThatMovesRowsLosesNone(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	conn := harness.Connect(t, server.URL())
	harness.Run(t, conn, `CREATE STREAM used (n INTEGER); CREATE VIEW usage AS SELECT n, COUNT(*) total FROM used GROUP BY n;
		CREATE TABLE queued (n INTEGER); CREATE STREAM billed (n BIGINT); CREATE VIEW bill AS SELECT SUM(n) FROM billed;
		CREATE PROCEDURE from_view AS BEGIN INSERT INTO billed SELECT total FROM usage; DELETE FROM usage; END;
		CREATE PROCEDURE from_table AS BEGIN INSERT INTO billed SELECT n FROM queued; DELETE FROM queued; END`)
	const rounds = 150
	var clients sync.WaitGroup
	for _, call := range []string{"CALL used.insert(1)", "CALL used.insert(2)", "CALL queued.insert(1)", "CALL from_view()", "CALL from_view()", "CALL from_table()"} {
		client := harness.Connect(t, server.URL())
		clients.Go(func() {
			for range rounds {
				if _, err := client.Exec(t.Context(), call); err != nil {
					t.Errorf("%s: %v", call, err)
					return
				}
			}
		})
	}
	clients.Wait()
	harness.Run(t, conn, "CALL from_view(); CALL from_table()")
	equal(t, harness.Run(t, conn, "TABLE bill"), strconv.Itoa(3*rounds))
}

func TestStatementsInAProcedureAreLimited(t *testing.T) {
	conn := harness.Connect(t, harness.Serve(t, harness.Config{}).URL())
	for statements, want := range map[int]string{sql.MaxProcedureStatements: "", sql.MaxProcedureStatements + 1: "54000"} {
		_, err := conn.Exec(t.Context(), "CREATE OR REPLACE PROCEDURE p AS BEGIN "+strings.Repeat("SELECT 1;", statements)+"END; CALL p()")
		equal(t, code(err), want)
	}
}
