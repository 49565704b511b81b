package monitoring

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/weirdb/weir/tests/harness"
)

// slowLines returns what is logged of slow statements up to now, which a last one marks.
func slowLines(t *testing.T, server *harness.Server) string {
	t.Helper()
	harness.Run(t, harness.Connect(t, server.URL()), "SELECT pg_sleep(0.01) AS the_end")
	harness.Eventually(t, "the log is read", func() bool { return strings.Contains(server.Log(), "the_end") })
	return server.Log()
}

func TestSlowStatementsAreShortAndHaveNoSecrets(t *testing.T) {
	server := harness.Serve(t, harness.Config{Args: []string{"--slow-statement", "1ns"}})
	conn := harness.Connect(t, server.URL()+"&application_name=app")
	harness.Run(t, conn, "CREATE ROLE ann PASSWORD 'secret'")
	harness.Run(t, conn, "SELECT 'two\nlines', '"+strings.Repeat("é", 5000)+"'")
	if _, err := conn.Exec(t.Context(), "SELECT $1::text AS bound", "secret"); err != nil {
		t.Fatal(err)
	}
	if _, err := conn.Exec(t.Context(), "ALTER USER ann PASSWORD secret"); err == nil {
		t.Fatal("a password needs no quotes")
	}
	log := slowLines(t, server)
	for _, want := range []string{
		`user=weir application=app statement="CREATE ROLE ann PASSWORD ********"`, `'two\nlines'`, `é..."`,
		`statement="SELECT $1::text AS bound"`, `********" sqlstate=42601`,
	} {
		if !strings.Contains(log, want) {
			t.Errorf("the log lacks %s", want)
		}
	}
	if strings.Contains(log, "secret") || strings.Count(log, "é") > 512 {
		t.Error("the log says too much")
	}
}

func TestWaitingForChangesIsNotSlow(t *testing.T) {
	server := harness.Serve(t, harness.Config{Args: []string{"--slow-statement", "1ns"}})
	conn := harness.Connect(t, server.URL())
	harness.Run(t, conn, "CREATE TABLE t AS SELECT 1 AS x")
	harness.Run(t, conn, "DECLARE c CURSOR WITH HOLD FOR SUBSCRIBE SELECT x FROM t")
	harness.Run(t, conn, "FETCH ALL c")
	harness.Run(t, conn, "SET statement_timeout = 200")
	for _, waits := range []string{"FETCH ALL c", "SUBSCRIBE SELECT x AS endless FROM t", "COPY (SUBSCRIBE SELECT x AS endless FROM t) TO STDOUT"} {
		if _, err := conn.Exec(t.Context(), waits); err == nil || !strings.Contains(err.Error(), "57014") {
			t.Fatalf("%s ends with %v", waits, err)
		}
	}
	harness.Run(t, conn, "RESET statement_timeout")
	if log := slowLines(t, server); strings.Contains(log, "FETCH") || strings.Contains(log, "endless") || !strings.Contains(log, "RESET") {
		t.Error("the wrong statements are logged")
	}
}

func TestTheThreshold(t *testing.T) {
	for threshold, want := range map[string]float64{"0": 0, "5ms": 1, "1h": 0} {
		server := harness.Serve(t, harness.Config{Env: []string{"WEIR_SLOW_STATEMENT=" + threshold}})
		harness.Run(t, harness.Connect(t, server.URL()), "SELECT pg_sleep(0.01)")
		expect(t, server, map[string]float64{"weir_slow_statements_total": want})
	}
}

func TestEveryLineIsJSON(t *testing.T) {
	binary, err := harness.Binary()
	if err != nil {
		t.Fatal(err)
	}
	serve := func() *exec.Cmd {
		command := exec.CommandContext(t.Context(), binary, "serve", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--slow-statement", "1ms", "--log-level", "debug")
		command.Dir, command.Env = t.TempDir(), append(harness.CleanEnv(), "WEIR_LOG_FORMAT=json")
		return command
	}
	server := serve()
	log, err := server.StderrPipe()
	if err := cmp.Or(err, server.Start()); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(log)
	ready := awaitEvent(t, lines, "ready")
	harness.Run(t, harness.Connect(t, "postgres://weir@"+ready.Listen), "SELECT pg_sleep(0.01)")
	if slow := awaitEvent(t, lines, "slow statement"); slow.Milliseconds < 10 || slow.Statement != "SELECT pg_sleep(0.01)" || slow.Level != "WARN" {
		t.Errorf("the event is %+v", slow)
	}

	second := serve()
	second.Dir = server.Dir
	output, err := second.CombinedOutput()
	if failure := awaitEvent(t, bufio.NewScanner(strings.NewReader(string(output))), "cannot serve"); err == nil || failure.Error == "" {
		t.Errorf("a second server on the folder ends with %v and %s", err, output)
	}

	if err := server.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	awaitEvent(t, lines, "stopped")
	_, err = io.Copy(io.Discard, log)
	if err := cmp.Or(err, server.Wait()); err != nil {
		t.Fatal(err)
	}
}

type event struct {
	Time                                 time.Time
	Level, Msg, Listen, Statement, Error string
	Milliseconds                         float64 `json:"duration_ms"`
}

func awaitEvent(t *testing.T, lines *bufio.Scanner, message string) event {
	t.Helper()
	for lines.Scan() {
		var e event
		if err := json.Unmarshal(lines.Bytes(), &e); err != nil || e.Time.IsZero() {
			t.Fatalf("%s: %v", lines.Text(), err)
		}
		if e.Msg == message {
			return e
		}
	}
	t.Fatalf("the log ends without %q", message)
	return event{}
}
