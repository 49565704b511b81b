package derived

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// A database is a server with the target "files", and a connection of its superuser.
type database struct {
	*testing.T
	server *harness.Server
	conn   *pgx.Conn
}

func start(t *testing.T, schema string) *database {
	t.Helper()
	server := harness.Serve(t, harness.Config{Deployment: "export:\n  files: {type: csv, dir: export}\n"})
	db := &database{t, server, harness.Connect(t, server.URL())}
	db.run(schema)
	return db
}

// as returns another connection, which acts as a role.
func (db *database) as(role string) *database {
	db.Helper()
	other := &database{db.T, db.server, harness.Connect(db.T, db.server.URL())}
	other.run("SET ROLE " + role)
	return other
}

// run runs each of some texts in a transaction of its own, unless one is open.
func (db *database) run(texts ...string) {
	db.Helper()
	for _, text := range texts {
		harness.Run(db.T, db.conn, text)
	}
}

func (db *database) expect(query string, rows ...string) {
	db.Helper()
	db.compare(query, strings.TrimSpace(harness.Run(db.T, db.conn, query)), rows)
}

func (db *database) compare(what, got string, rows []string) {
	db.Helper()
	if want := strings.Join(rows, "\n"); got != want {
		db.Errorf("%s\ngot:\n%.2000s\nwant:\n%.2000s", what, got, want)
	}
}

// refuse expects an error with a code, and some words in its message, detail, hint or context.
func (db *database) refuse(statement, code, words string) {
	db.Helper()
	_, err := db.conn.Exec(db.Context(), statement, pgx.QueryExecModeSimpleProtocol)
	failure, ok := errors.AsType[*pgconn.PgError](err)
	if !ok || failure.Code != code || !strings.Contains(failure.Message+failure.Detail+failure.Hint+failure.Where, words) {
		db.Errorf("%s\ngot %v, want %s with %q", statement, err, code, words)
	}
}

func (db *database) copyIn(stream, data string) error {
	_, err := db.conn.PgConn().CopyFrom(db.Context(), strings.NewReader(data), "COPY "+stream+" FROM STDIN (FORMAT csv)")
	return err
}

func (db *database) crash() {
	db.Helper()
	db.server.Crash(db.T)
	db.conn = harness.Connect(db.T, db.server.URL())
}

// exported returns the lines that a stream has exported, once its target has all that is committed.
func (db *database) exported(stream string) (lines []string) {
	db.Helper()
	harness.Eventually(db.T, "delivery", func() bool {
		return strings.TrimSpace(harness.Run(db.T, db.conn, "SELECT count(*) FROM weir_exports WHERE delivered_rows < committed_rows")) == "0"
	})
	for _, prefix := range []string{"", "active-"} {
		files, _ := filepath.Glob(filepath.Join(db.server.Dir, "export", prefix+stream+"-*.csv"))
		for _, file := range files {
			text, err := os.ReadFile(file)
			if err != nil {
				db.Fatal(err)
			}
			lines = append(lines, strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")[1:]...)
		}
	}
	return lines
}

func (db *database) expectExport(stream string, rows ...string) {
	db.Helper()
	db.compare("the export of "+stream, strings.Join(db.exported(stream), "\n"), rows)
}
