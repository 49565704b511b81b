package files

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// A fixture is a server and a connection to it.
type fixture struct {
	*harness.Server
	t       *testing.T
	conn    *pgx.Conn
	notices []string
}

// serve starts a server whose target t writes to the folder out, with these options.
func serve(t *testing.T, options string) *fixture {
	return serveWith(t, "export:\n  t: {dir: out, "+options+"}\n  other: {type: csv, dir: other}\n  nowhere: {type: discard}\n")
}

func serveWith(t *testing.T, deployment string) *fixture {
	f := &fixture{Server: harness.Serve(t, harness.Config{Deployment: deployment}), t: t}
	f.connect()
	return f
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f *fixture) connect() {
	config, err := pgx.ParseConfig(f.URL())
	must(f.t, err)
	config.OnNotice = func(_ *pgconn.PgConn, notice *pgconn.Notice) { f.notices = append(f.notices, notice.Message) }
	f.conn, err = pgx.ConnectConfig(f.t.Context(), config)
	must(f.t, err)
}

// run runs each statement in a transaction of its own, and returns the rows of the last.
func (f *fixture) run(statements ...string) (rows string) {
	f.t.Helper()
	f.notices = nil
	for _, statement := range statements {
		rows = harness.Run(f.t, f.conn, statement)
	}
	return rows
}

func (f *fixture) expect(query, want string) {
	f.t.Helper()
	if got := harness.Run(f.t, f.conn, query); got != want {
		f.t.Errorf("%s\n got: %.2000s\nwant: %.2000s", query, got, want)
	}
}

// same requires that two relations have the same rows, and some.
func (f *fixture) same(a, b string) {
	f.t.Helper()
	want := harness.Run(f.t, f.conn, "SELECT * FROM "+a+" ORDER BY 1")
	if f.expect("SELECT * FROM "+b+" ORDER BY 1", want); want == "" {
		f.t.Errorf("%s is empty", a)
	}
}

func (f *fixture) refuses(statement, code, words string) {
	f.t.Helper()
	_, err := f.conn.Exec(f.t.Context(), statement)
	if failure, ok := errors.AsType[*pgconn.PgError](err); !ok || failure.Code != code || !strings.Contains(failure.Message, words) {
		f.t.Errorf("%s: got %v, want %s with %q", statement, err, code, words)
	}
}

func (f *fixture) drain() {
	f.t.Helper()
	harness.Eventually(f.t, "all is delivered", func() bool {
		return harness.Run(f.t, f.conn, "SELECT count(*) FROM weir_exports WHERE backlog_bytes > 0") == "0"
	})
}

// restart finishes the files.
func (f *fixture) restart() {
	must(f.t, f.Stop())
	must(f.t, f.Start())
	f.connect()
}

func (f *fixture) glob(pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(f.Dir, pattern))
	must(f.t, err)
	return paths
}
