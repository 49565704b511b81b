package commands

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

var freePorts = []string{"serve", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"}

func TestServeRefuses(t *testing.T) {
	running := harness.Serve(t, harness.Config{})
	deployment := write(t, t.TempDir(), "weir.yaml", "listen: 127.0.0.1:0\nlsiten: 1\n")
	for args, message := range map[string]string{
		"--data " + running.DataDir():   "another weir server",
		"--listen " + running.Address:   "in use",
		"--http " + running.HTTPAddress: "in use",
		"--listen 0.0.0.0:0":            "only on loopback",
		"--listen :0":                   "only on loopback",
		"--http [::]:0":                 "only on loopback",
		"--listen 7432":                 "missing port",
		"--memory lots":                 "memory.*lots",
		"--max-connections -1":          "negative",
		"--init absent.sql":             "absent.sql",
		"--deployment absent.yaml":      "absent.yaml",
		"--deployment " + deployment:    "weir.yaml, line 2",
	} {
		run(t, weir(t, append(freePorts, strings.Fields(args)...)...), 1, "weir: .*"+message)
	}
}

func TestFlagsWinOverVariablesAndThoseOverTheFile(t *testing.T) {
	for want, given := range map[string]struct{ args, env []string }{
		"from-file":     {},
		"from-variable": {env: []string{"WEIR_DATA=from-variable"}},
		"from-flag":     {args: []string{"--data", "from-flag"}, env: []string{"WEIR_DATA=from-variable"}},
	} {
		command := weir(t, append([]string{"serve"}, given.args...)...)
		write(t, command.Dir, "weir.yaml", "listen: 127.0.0.1:0\nhttp: 127.0.0.1:0\ndata: from-file\n")
		command.Env = append(append(command.Env, "WEIR_DEPLOYMENT=weir.yaml"), given.env...)
		launch(t, command, "msg=ready")
		interrupt(t, command)
		if made, _ := filepath.Glob(filepath.Join(command.Dir, "from-*")); len(made) != 1 || filepath.Base(made[0]) != want {
			t.Errorf("want the folder %s, got %q", want, made)
		}
	}
}

func TestInitRunsOnceAndAtomically(t *testing.T) {
	const script = `CREATE TABLE t (id serial PRIMARY KEY, note text);
COPY t (note) FROM STDIN;
copied
\.
BEGIN; INSERT INTO t (note) VALUES ('committed'); COMMIT;
BEGIN; INSERT INTO t (note) VALUES ('rolled back'); ROLLBACK;
`
	server := &harness.Server{Dir: t.TempDir(), Config: harness.Config{Args: []string{"--init", "init.sql"}}}
	defer server.Kill()
	for ending, message := range map[string]string{
		"SELECT\n nothing;": `init.sql:8: column "nothing" does not exist`,
		"BEGIN;":            "ends inside a transaction",
		"COMMIT;":           "does not pair up",
	} {
		write(t, server.Dir, "init.sql", script+ending)
		if err := server.Start(); err == nil || !strings.Contains(err.Error(), message) {
			t.Fatalf("want %q, got %v", message, err)
		}
	}
	write(t, server.Dir, "init.sql", script)
	for range 2 {
		server.Crash(t)
		if got := harness.Run(t, harness.Connect(t, server.URL()), "TABLE t ORDER BY id"); got != "1|copied\n2|committed" {
			t.Fatalf("the table holds:\n%s", got)
		}
	}
}

func TestStopRollsBackWhatIsOpen(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	conn := harness.Connect(t, server.URL())
	harness.Run(t, conn, "CREATE STREAM s (x int); CREATE MATERIALIZED VIEW v AS SELECT sum(x) FROM s; INSERT INTO s VALUES (1)")
	harness.Run(t, conn, "BEGIN; INSERT INTO s VALUES (2)")
	if err := server.Stop(); err != nil {
		t.Fatal(err)
	}
	if _, err := conn.WaitForNotification(t.Context()); err == nil || !strings.Contains(err.Error(), "57P01") {
		t.Errorf("the client is told %v", err)
	}
	server.Crash(t)
	if got := harness.Run(t, harness.Connect(t, server.URL()), "TABLE v"); got != "1" {
		t.Errorf("the view holds %s", got)
	}
}

func TestHTTP(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	harness.Run(t, harness.Connect(t, server.URL()), "CREATE STREAM s (x int); INSERT INTO s VALUES (1), (2)")
	for series, want := range map[string]float64{"weir_connections": 1, `weir_stream_rows_total{stream="s"}`: 2} {
		if got := server.Metric(t, series); got != want {
			t.Errorf("%s is %v, want %v", series, got, want)
		}
	}
	for path, want := range map[string]int{"/healthz": http.StatusOK, "/debug/pprof/": http.StatusNotFound} {
		if got, _ := server.Get(t, path); got != want {
			t.Errorf("%s gives %d, want %d", path, got, want)
		}
	}
	profiled := harness.Serve(t, harness.Config{Env: []string{"WEIR_PPROF=1"}})
	if got, _ := profiled.Get(t, "/debug/pprof/"); got != http.StatusOK {
		t.Errorf("with WEIR_PPROF, the profiles give %d", got)
	}
}

func TestCopyWithFilesOfTheServer(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	conn, path := harness.Connect(t, server.URL()), filepath.Join(server.Dir, "rows.csv")
	got := harness.Run(t, conn, "CREATE TABLE t (a int, b text); COPY (VALUES (1, 'x,y')) TO '"+path+"' CSV HEADER; COPY t FROM '"+path+"' CSV HEADER; TABLE t")
	if content, _ := os.ReadFile(path); got != "1|x,y" || string(content) != "column1,column2\n1,\"x,y\"\n" {
		t.Errorf("the table holds %q, and the file %q", got, content)
	}
	for name, code := range map[string]string{path + ".absent": "58P01", server.Dir: "42809"} {
		if _, err := conn.Exec(t.Context(), "COPY t FROM '"+name+"'"); err == nil || !strings.Contains(err.Error(), code) {
			t.Errorf("%s: want %s, got %v", name, code, err)
		}
	}
}
