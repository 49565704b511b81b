package targets

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/weirdb/weir/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%.2000s\nwant\n%.2000s", got, want)
	}
}

func expectMatch(t *testing.T, got, pattern string) {
	t.Helper()
	if !regexp.MustCompile(`^(?s:` + pattern + `)$`).MatchString(got) {
		t.Errorf("got\n%.2000s\nwant a match of\n%s", got, pattern)
	}
}

func weirBinary(t *testing.T) string {
	binary, err := harness.Binary()
	must(t, err)
	return binary
}

// A weir is a server with a connection to it.
type weir struct {
	*harness.Server
	t    *testing.T
	conn *pgx.Conn
}

func serve(t *testing.T, deployment string, env ...string) *weir {
	t.Helper()
	server := harness.Serve(t, harness.Config{Deployment: deployment, Env: env})
	return &weir{server, t, harness.Connect(t, server.URL())}
}

// declare returns a deployment with one target, "out".
func declare(settings string) string { return "export:\n  out: {" + settings + "}\n" }

// declareVolt does the same in Volt's XML. Each property is a name, "=" and a value.
func declareVolt(kind string, properties ...string) string {
	text := `<deployment><export><configuration target="Out" type="` + kind + `">`
	for _, property := range properties {
		name, value, _ := strings.Cut(property, "=")
		text += `<property name="` + name + `"><![CDATA[` + value + "]]></property>\n"
	}
	return text + "</configuration></export></deployment>"
}

// run runs each statement as a transaction of its own, and returns the rows of the last.
func (w *weir) run(statements ...string) (rows string) {
	w.t.Helper()
	for _, statement := range statements {
		rows = harness.Run(w.t, w.conn, statement)
	}
	return rows
}

func (w *weir) start() {
	w.t.Helper()
	must(w.t, w.Start())
	w.conn = harness.Connect(w.t, w.URL())
}

func (w *weir) crash() {
	w.t.Helper()
	w.Kill()
	w.start()
}

func (w *weir) await(query, want string) {
	w.t.Helper()
	harness.Eventually(w.t, query+" gives "+want, func() bool { return w.run(query) == want })
}

func (w *weir) awaitDelivery() {
	w.t.Helper()
	w.await("SELECT count(*) FROM weir_exports WHERE backlog_bytes > 0 OR last_error IS NOT NULL", "0")
}

func (w *weir) awaitFailure(text string) {
	w.t.Helper()
	harness.Eventually(w.t, "weir_exports says "+text, func() bool {
		return strings.Contains(w.run("SELECT last_error FROM weir_exports WHERE last_error IS NOT NULL"), text)
	})
}

func (w *weir) awaitLog(text string) {
	w.t.Helper()
	harness.Eventually(w.t, "the log says "+text, func() bool { return strings.Contains(w.Log(), text) })
}

var reloadLine = regexp.MustCompile(`msg=(reloaded|"cannot reload).*\n`)

// reload replaces the deployment file, sends SIGHUP, and returns what the log says to that.
func (w *weir) reload(deployment string) string {
	w.t.Helper()
	w.Deployment = deployment
	must(w.t, os.WriteFile(filepath.Join(w.Dir, "deployment.yaml"), []byte(deployment), 0o600))
	lines := reloadLine.FindAllString(w.Log(), -1)
	before := len(lines)
	must(w.t, syscall.Kill(w.PID(), syscall.SIGHUP))
	harness.Eventually(w.t, "the reload is done", func() bool {
		lines = reloadLine.FindAllString(w.Log(), -1)
		return len(lines) > before
	})
	return strings.TrimSpace(lines[before])
}

// expectHidden fails if a secret shows in the log, in weir_exports or in the metrics.
func (w *weir) expectHidden(secret string) {
	w.t.Helper()
	_, metrics := w.Get(w.t, "/metrics")
	if all := w.Log() + w.run("TABLE weir_exports") + metrics; strings.Contains(all, secret) {
		w.t.Errorf("%s is shown: %.300s", secret, all[max(0, strings.Index(all, secret)-200):])
	}
}

// readTree returns the paths of the files under a folder, in order, and their contents.
func readTree(t *testing.T, dir string) (names, contents []string) {
	t.Helper()
	must(t, filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		names, contents = append(names, strings.TrimPrefix(path, dir+"/")), append(contents, string(content))
		return err
	}))
	return names, contents
}

func readAll(t *testing.T, dir string) string {
	t.Helper()
	_, contents := readTree(t, dir)
	return strings.Join(contents, "")
}
