package commands

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/weirdb/weir/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// weir returns a command that runs in a folder of its own, which is also its temporary folder.
func weir(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	binary, err := harness.Binary()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	command := exec.CommandContext(ctx, binary, args...)
	command.Dir = t.TempDir()
	command.Env = append(harness.CleanEnv(), "TMPDIR="+command.Dir)
	return command
}

// run checks a command's exit status, and that its output matches a pattern.
func run(t *testing.T, command *exec.Cmd, status int, pattern string) string {
	t.Helper()
	output, _ := command.CombinedOutput()
	if got := command.ProcessState.ExitCode(); got != status || !regexp.MustCompile("(?s)"+pattern).Match(output) {
		t.Fatalf("%q: want status %d and %s, got status %d and:\n%s", command.Args[1:], status, pattern, got, output)
	}
	return string(output)
}

// launch starts a command, and returns the groups of the first line of output that matches.
func launch(t *testing.T, command *exec.Cmd, pattern string) []string {
	t.Helper()
	output, err := command.StdoutPipe()
	if command.Stderr = command.Stdout; err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	var seen []string
	for lines := bufio.NewScanner(output); lines.Scan(); seen = append(seen, lines.Text()) {
		if match := regexp.MustCompile(pattern).FindStringSubmatch(lines.Text()); match != nil {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return match[1:]
		}
	}
	t.Fatalf("no %s in %q", pattern, seen)
	return nil
}

func interrupt(t *testing.T, command *exec.Cmd) {
	t.Helper()
	if err := command.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := command.Wait(); err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestVersion(t *testing.T) {
	run(t, weir(t, "version"), 0, `^weir \S+\nstorage format \d+\n$`)
}

func TestMistakesShowTheUsage(t *testing.T) {
	run(t, weir(t, "serve", "--absent"), 1, "Usage:.*unknown flag: --absent")
	run(t, weir(t, "sevre"), 1, "Did you mean this.*serve")
}

func TestDemo(t *testing.T) {
	command := weir(t, "demo")
	output := run(t, command, 0, `rows/s.*brass sextant.*\(5 rows\).*item_id,bidder_id,bid_time,price\n +\d,\d+,`)
	total := 0
	for _, match := range regexp.MustCompile(`(?m)^ [a-z][^|]*\| +(\d+) \|`).FindAllStringSubmatch(output, -1) {
		n, _ := strconv.Atoi(match[1])
		total += n
	}
	if left, _ := os.ReadDir(command.Dir); total != 1_000_000 || len(left) > 0 {
		t.Errorf("the view counts %d bids, and %v is left behind", total, left)
	}
}

func TestLiveDemo(t *testing.T) {
	command := weir(t, "demo", "--live", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0")
	address := launch(t, command, `psql -h (\S+) -p (\d+)`)
	conn := harness.Connect(t, "postgres://weir@"+strings.Join(address, ":"))
	harness.Eventually(t, "more bids come", func() bool { return harness.Run(t, conn, "SELECT sum(bids) > 1000000 FROM bid_stats") == "t" })
	interrupt(t, command)
	if left, _ := os.ReadDir(command.Dir); len(left) > 0 {
		t.Errorf("%v is left behind", left)
	}
}
