//go:build peers

package access

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

func TestPsql(t *testing.T) {
	for version, binary := range map[string]string{
		"15": os.Getenv("WEIR_TEST_PSQL"), "18": filepath.Join(os.Getenv("WEIR_TEST_POSTGRES_BIN"), "psql"),
	} {
		t.Run(version, func(t *testing.T) {
			server, options := serveTLS(t)
			psql := func(user, password, input, want string, commands ...string) {
				t.Helper()
				args := []string{"--no-psqlrc", "--no-align", "--no-password", address(server, user, password, options)}
				for _, command := range commands {
					args = append(args, "--command", command)
				}
				run := exec.CommandContext(t.Context(), binary, args...)
				// Without a terminal, \password reads the standard input.
				run.Env, run.Stdin, run.SysProcAttr = harness.CleanEnv(), strings.NewReader(input), &syscall.SysProcAttr{Setsid: true}
				if output, err := run.CombinedOutput(); !strings.Contains(string(output), want) {
					t.Errorf("%q: %v\n%s\nwant %q", commands, err, output, want)
				}
			}
			// SASLprep turns the ligature into two letters.
			psql("weir", password, "", "GRANT", "CREATE USER ann PASSWORD 'ﬁrst' CONNECTION LIMIT 5", "CREATE TABLE t ()", "GRANT INSERT ON t TO ann")
			psql("ann", "ﬁrst", "", "ann=a/weir", `\dp t`)
			psql("ann", "first", "", "ann|5 connections", `\du ann`)
			psql("ann", "first", "second\nsecond\n", "Enter it again", `\password`)
			psql("ann", "first", "", "password authentication failed", "SELECT")
			psql("ann", "second", "", "permission denied for table t", "TABLE t")
		})
	}
}
