package crash

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/tests/harness"
)

func serveStream(t *testing.T, target string) (*harness.Server, folder, *pgx.Conn) {
	server := harness.Serve(t, harness.Config{Deployment: "export:\n  out: {type: csv, dir: out" + target + "}\n"})
	files, conn := newFolder(t, server.Dir), harness.Connect(t, server.URL())
	harness.Run(t, conn, `CREATE STREAM s EXPORT TO TARGET OUT (k text, x int);
		CREATE MATERIALIZED VIEW v AS SELECT count(*) AS n, sum(10 / x) FROM s`)
	return server, files, conn
}

// exported stops the server, and returns its files one after another.
func exported(t *testing.T, server *harness.Server, files folder) (all string) {
	must(t, server.Stop())
	files.taken(func(_, content string) { all += content })
	return all
}

func expectCode(t *testing.T, conn *pgx.Conn, statement, code string) {
	t.Helper()
	_, err := conn.Exec(t.Context(), statement)
	if failure, ok := errors.AsType[*pgconn.PgError](err); !ok || failure.Code != code {
		t.Fatalf("%s: got %v, want %s", statement, err, code)
	}
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %.300q, want %.300q", got, want)
	}
}

func TestFileLoadsBackUnchanged(t *testing.T) {
	server, files, conn := serveStream(t, "")
	const values = `VALUES ('', 1), (NULL, 2), ('p\"q,r', 3), (E'two\nlines', 4), ('\.', 5)`
	harness.Run(t, conn, "INSERT INTO s "+values+"; CREATE TABLE back (k text, x int)")
	want := harness.Run(t, conn, values)
	file := exported(t, server, files)
	expect(t, file, "k,x\n\"\",1\n,2\n\"p\\\"\"q,r\",3\n\"two\nlines\",4\n\\.,5\n")

	must(t, server.Start())
	conn = harness.Connect(t, server.URL())
	_, err := conn.PgConn().CopyFrom(t.Context(), strings.NewReader(file), "COPY back FROM STDIN (FORMAT csv, HEADER)")
	must(t, err)
	expect(t, harness.Run(t, conn, "SELECT * FROM back ORDER BY x"), want)
}

func TestFailedTransactionsLeaveNoRows(t *testing.T) {
	server, files, conn := serveStream(t, "")
	expectCode(t, conn, "INSERT INTO s VALUES ('a', 1), ('a', 0)", "22012")
	harness.Run(t, conn, "BEGIN; INSERT INTO s VALUES ('a', 1); ROLLBACK")

	lost := harness.Connect(t, server.URL()).PgConn()
	hangUp := readerFunc(func([]byte) (int, error) { return 0, errors.Join(io.ErrClosedPipe, lost.Conn().Close()) })
	data := io.MultiReader(strings.NewReader(strings.Repeat("a\t1\n", 500_000)), hangUp)
	if _, err := lost.CopyFrom(t.Context(), data, "COPY s FROM STDIN"); err == nil {
		t.Fatal("a COPY that lost its connection succeeded")
	}

	harness.Run(t, conn, "INSERT INTO s VALUES ('a', 1), ('a', 2)")
	expect(t, harness.Run(t, conn, "SELECT * FROM v"), "2|15")
	expect(t, exported(t, server, files), "k,x\na,1\na,2\n")
	expect(t, strings.Join(files.names("data/segments"), " "), "")
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestBacklogOutlivesAlterDropAndCrash(t *testing.T) {
	server, files, conn := serveStream(t, "")
	files.breakIt()
	for _, statement := range []string{
		"INSERT INTO s VALUES ('a', 1)",
		"SET timezone = 'Asia/Tokyo'; ALTER STREAM s ADD COLUMN at timestamptz",
		"INSERT INTO s VALUES ('b', 2, '2024-01-01 09:00')",
		"DROP STREAM s CASCADE",
		"CREATE STREAM s EXPORT TO TARGET out (again boolean)",
		"INSERT INTO s VALUES (true)",
	} {
		harness.Run(t, conn, statement)
	}
	server.Crash(t)
	files.mend()
	awaitDelivery(t, server)
	expect(t, exported(t, server, files), "k,x\na,1\n"+"k,x,at\nb,2,2024-01-01 00:00:00+00\n"+"again\nt\n")
}

func TestFullBacklogRefusesInserts(t *testing.T) {
	server, files, conn := serveStream(t, ", max_backlog: 1KiB")
	files.breakIt()
	const large = "INSERT INTO s SELECT 'a', 1 FROM generate_series(1, 1000)"
	harness.Run(t, conn, large)
	expectCode(t, conn, "INSERT INTO s VALUES ('refused', 1)", "53100")
	harness.Eventually(t, "weir_exports says why", func() bool {
		return strings.Contains(harness.Run(t, conn, "SELECT last_error FROM weir_exports"), "not a directory")
	})
	if rows := server.Metric(t, `weir_export_backlog_rows{stream="s",target="out"}`); rows != 1000 {
		t.Errorf("the metric shows %v rows", rows)
	}

	harness.Run(t, conn, "ALTER STREAM s DISCARD BACKLOG")
	harness.Run(t, conn, large)
	files.mend()
	awaitDelivery(t, server)
	harness.Run(t, conn, "INSERT INTO s VALUES ('b', 1)")
	expect(t, harness.Run(t, conn, "SELECT n FROM v"), "2001")
	expect(t, exported(t, server, files), "k,x\n"+strings.Repeat("a,1\n", 1000)+"b,1\n")
}

func TestFullBacklogOfADerivedStreamRefusesWritersAbove(t *testing.T) {
	server, files, conn := serveStream(t, ", max_backlog: 1KiB")
	harness.Run(t, conn, `CREATE STREAM filtered (x int); CREATE STREAM windowed (x int); CREATE STREAM watched (x int); CREATE TABLE t (x int);
		CREATE TABLE viewed (x int); CREATE MATERIALIZED VIEW counts AS SELECT x, count(*) FROM viewed GROUP BY x;
		CREATE STREAM a EXPORT TO TARGET out AS SELECT x FROM filtered;
		CREATE STREAM b EXPORT TO TARGET out AS SELECT sum(x) FROM windowed WINDOW CLOSE WHEN true;
		CREATE ALERT c EXPORT TO TARGET out AS SELECT x FROM watched GROUP BY x;
		CREATE STREAM d EXPORT TO TARGET out AS CHANGES OF t; CREATE STREAM e EXPORT TO TARGET out AS CHANGES OF counts`)
	files.breakIt()
	harness.Run(t, conn, "INSERT INTO filtered SELECT generate_series(1, 1000)")
	sources := []string{"filtered", "windowed", "watched", "t", "viewed"}
	for _, source := range sources {
		expectCode(t, conn, "INSERT INTO "+source+" VALUES (0)", "53100")
	}
	files.mend()
	for _, source := range sources {
		awaitDelivery(t, server)
		harness.Run(t, conn, "INSERT INTO "+source+" VALUES (0)")
	}
	expect(t, harness.Run(t, conn, "SELECT sum(committed_rows) FROM weir_exports"), "1005")
}

func TestStreamNameStaysInTheFolder(t *testing.T) {
	server, files, conn := serveStream(t, "")
	harness.Run(t, conn, `CREATE STREAM "../x" EXPORT TO TARGET out (n int); INSERT INTO "../x" VALUES (1)`)
	expect(t, exported(t, server, files), "n\n1\n")
	if outside, _ := filepath.Glob(filepath.Join(server.Dir, "*.csv")); len(outside) > 0 {
		t.Errorf("outside the folder: %v", outside)
	}
}

func TestRowsWaitForADeploymentFile(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	harness.Run(t, harness.Connect(t, server.URL()), "CREATE STREAM s EXPORT TO TARGET out (n int); INSERT INTO s VALUES (1)")
	must(t, os.Mkdir(filepath.Join(server.Dir, "out"), 0o700))
	files := newFolder(t, server.Dir)
	server.Deployment = deployment
	server.Crash(t)
	expect(t, exported(t, server, files), "n\n1\n")
}
