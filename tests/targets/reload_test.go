package targets

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

func TestReload(t *testing.T) {
	t.Parallel()
	const steady = "  steady: {type: csv, dir: steady}\n"
	w := serve(t, "export:\n"+steady)
	w.run("CREATE STREAM s EXPORT TO TARGET out (n int); CREATE STREAM u EXPORT TO TARGET steady (n int)")
	insert := func(n int) { w.run(fmt.Sprintf("INSERT INTO s VALUES (%d); INSERT INTO u VALUES (%[1]d)", n)) }
	insert(1)
	w.awaitFailure("not declared")

	expect(t, w.reload(declare("type: csv, dir: a")+steady), "msg=reloaded added=[out] changed=[] removed=[]")
	w.awaitDelivery()
	expectMatch(t, w.reload(declare("type: csv, dri: b")), `.*the targets stay as they were.*line 2: unknown key \\"dri\\".*`)
	insert(2)
	w.awaitDelivery()

	expect(t, w.reload("memory: 1GB\n"+declare("type: jsonl, dir: b")+steady), "msg=reloaded added=[] changed=[out] removed=[]")
	w.awaitLog(`only at the next start" keys=memory`)
	insert(3)
	w.awaitDelivery()
	expect(t, w.reload("export:\n"+steady), "msg=reloaded added=[] changed=[] removed=[out]")
	insert(4)
	w.awaitFailure("not declared")
	w.run("ALTER STREAM s DISCARD BACKLOG")
	insert(5)

	l := listen(t)
	w.reload(declare("type: http, url: "+l.URL) + steady)
	w.awaitDelivery()
	must(t, w.Stop())
	expect(t, l.accepted(), `[{"n":5}]`)
	for dir, want := range map[string]string{"a": "n\n1\n2\n", "b": `{"n":3}` + "\n", "steady": "n\n1\n2\n3\n4\n5\n"} {
		names, contents := readTree(t, filepath.Join(w.Dir, dir))
		expectMatch(t, strings.Join(names, " "), `[su]-\S+`)
		expect(t, contents[0], want)
	}
}

func TestReloadsUnderLoadLoseAndRepeatNothing(t *testing.T) {
	t.Parallel()
	w := serve(t, "export:\n")
	w.run("CREATE STREAM s EXPORT TO TARGET out (n int)")
	var want strings.Builder
	for round := range 60 {
		w.run(fmt.Sprintf("INSERT INTO s SELECT generate_series(%d, %d)", round*100, round*100+99))
		if round%4 == 2 {
			w.reload("export:\n")
		} else {
			w.reload(declare(fmt.Sprintf("type: csv, dir: out/%02d", round)))
		}
	}
	for n := range 6000 {
		fmt.Fprintln(&want, n)
	}
	w.awaitDelivery()
	must(t, w.Stop())
	expect(t, strings.ReplaceAll(readAll(t, filepath.Join(w.Dir, "out")), "n\n", ""), want.String())
}

func TestReloadRaisesMaxBacklog(t *testing.T) {
	t.Parallel()
	w, l := serveHTTP(t, ", max_backlog: 1KiB")
	l.answerWith(status(503))
	w.run("INSERT INTO s SELECT generate_series(1, 1000)")
	if _, err := w.conn.Exec(t.Context(), "INSERT INTO s VALUES (0)"); err == nil || !strings.Contains(err.Error(), "53100") {
		t.Fatalf("a full backlog gave %v", err)
	}
	w.reload(declare("type: http, max_backlog: 1MiB, url: " + l.URL))
	w.run("INSERT INTO s VALUES (0)")
}

func TestCheck(t *testing.T) {
	t.Parallel()
	binary, dir := weirBinary(t), t.TempDir()
	check := func(text string, status int) string {
		must(t, os.WriteFile(filepath.Join(dir, "d"), []byte(text), 0o600))
		command := exec.Command(binary, "check", "d")
		command.Dir, command.Env = dir, append(harness.CleanEnv(), "SECRET=s3cret")
		output, _ := command.CombinedOutput()
		if got := command.ProcessState.ExitCode(); got != status {
			t.Errorf("status %d for %s", got, text)
		}
		return string(output)
	}
	expect(t, check(`memory: 2GiB
export:
  a: {type: parquet, dir: out, compress: zstd}
  b: {type: http, url: "https://127.0.0.1:1/${SECRET}", headers: {X-Key: "${SECRET}"}}
  c: {type: postgres, url: "postgres://u:${SECRET}@127.0.0.1:1/d"}
  d: {type: discard}`, 0), `memory: 2.0 GiB
target "a": parquet files in `+dir+`/out, zstd
target "b": http, POST of json
target "c": postgres, table {stream} in the current schema
target "d": discard
ok
`)
	expect(t, check(declare(`type: http, timeout: "${SECRET}"`), 1),
		`weir: d, line 2: timeout: "${SECRET}" is not a duration above zero, such as 30s, 1h or 7d`+"\n")
	expect(t, check(`<deployment><cluster hostcount="3"/></deployment>`, 0), "does not apply: cluster\nok\n")
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}
