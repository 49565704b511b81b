package memory

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// tiny leaves statements and transactions 768 KiB.
var tiny = harness.Config{Args: []string{"--memory", "2MiB"}}

// rows returns n lines for COPY: an id, a number below spread, a small number, a text and a numeric. Some are NULL.
func rows(seed uint64, n, spread int) string {
	random := rand.New(rand.NewPCG(seed, 0))
	orNull := func(format string, args ...any) string {
		if random.IntN(40) == 0 {
			return `\N`
		}
		return fmt.Sprintf(format, args...)
	}
	var data strings.Builder
	for id := range n {
		fmt.Fprintf(&data, "%d\t%s\t%d\t%s\t%s\n", id, orNull("%d", random.IntN(spread)), random.IntN(7),
			orNull("%s%d", strings.Repeat("w", random.IntN(3)*10), random.IntN(spread)), orNull("%d.%d", random.IntN(spread/4), 1+random.IntN(4)))
	}
	return data.String()
}

const columns = "(id bigint, k integer, few integer, word text, amount numeric)"

func copyIn(t *testing.T, conn *pgx.Conn, relation, data string) {
	t.Helper()
	if _, err := conn.PgConn().CopyFrom(t.Context(), strings.NewReader(data), "COPY "+relation+" FROM STDIN"); err != nil {
		t.Fatal(err)
	}
}

// agree fails unless a statement does the same on both connections.
func agree(t *testing.T, conn, judge *pgx.Conn, statement string) {
	t.Helper()
	got, err := harness.Outcome(t.Context(), conn.PgConn(), statement, "", false)
	want, other := harness.Outcome(t.Context(), judge.PgConn(), statement, "", false)
	if err := errors.Join(err, other); err != nil {
		t.Fatalf("%s: %v", statement, err)
	}
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] || strings.HasPrefix(got[i], "ERROR") {
			t.Errorf("%s: line %d is %.200q, and should be %.200q", statement, i, got[i], want[i])
			return
		}
	}
	if len(got) != len(want) {
		t.Errorf("%s: %d lines, and should be %d", statement, len(got), len(want))
	}
}

func failure(ctx context.Context, conn *pgx.Conn, statement string) *pgconn.PgError {
	_, err := conn.PgConn().Exec(ctx, statement).ReadAll()
	if failed, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failed
	}
	return &pgconn.PgError{Message: fmt.Sprint(err)}
}

func scratchFiles(t *testing.T, server *harness.Server) int {
	t.Helper()
	files, err := os.ReadDir(filepath.Join(server.DataDir(), "scratch"))
	if err != nil {
		t.Fatal(err)
	}
	return len(files)
}

// awaitIdle fails unless the server lets go of all its counted memory and its scratch files.
func awaitIdle(t *testing.T, server *harness.Server) {
	t.Helper()
	harness.Eventually(t, "memory and scratch files are given back", func() bool {
		return server.Metric(t, "weir_work_bytes") == 0 && server.Metric(t, "weir_scratch_bytes") == 0 && scratchFiles(t, server) == 0
	})
}
