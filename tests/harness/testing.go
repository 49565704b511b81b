package harness

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// Serve starts a server on a new database. The test fails unless it stops cleanly at the end.
func Serve(t testing.TB, config Config) *Server {
	t.Helper()
	server := &Server{Config: config, Dir: t.TempDir()}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := server.Stop(); err != nil {
			t.Error(err)
		}
		if log := server.Log(); t.Failed() {
			t.Logf("the server's log ends:\n%s", log[max(0, len(log)-6000):])
		}
	})
	return server
}

// Crash kills the server and starts it again.
func (s *Server) Crash(t testing.TB) {
	t.Helper()
	s.Kill()
	if err := s.Start(); err != nil {
		t.Fatal(err)
	}
}

// Connect opens a connection that ends with the test.
func Connect(t testing.TB, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

// Run runs statements that must succeed. It returns the last one's rows, a line each, with | between values.
func Run(t testing.TB, conn *pgx.Conn, statements string) string {
	t.Helper()
	results, err := conn.PgConn().Exec(t.Context(), statements).ReadAll()
	if err != nil {
		t.Fatalf("%.300s: %v", statements, err)
	}
	if len(results) == 0 {
		return ""
	}
	return strings.Join(Lines(results[len(results)-1], "|"), "\n")
}

// Lines returns a result's rows as text, with NULL spelled out.
func Lines(result *pgconn.Result, separator string) []string {
	var lines []string
	for _, row := range result.Rows {
		values := make([]string, len(row))
		for i, value := range row {
			if values[i] = string(value); value == nil {
				values[i] = "NULL"
			}
		}
		lines = append(lines, strings.Join(values, separator))
	}
	return lines
}

// Eventually fails the test unless done becomes true in good time.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
