//go:build peers

package clients

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

const pgbouncerConfig = `
[databases]
weir = host=%s port=%s
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users.txt
pool_mode = transaction
default_pool_size = 1
`

// pgbouncer puts a pool of one connection in front of a server, and returns the pool's URL.
func pgbouncer(t *testing.T, server *url.URL) *url.URL {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	succeed(t, err)
	succeed(t, listener.Close())
	pooled := *server
	pooled.Host = listener.Addr().String()

	dir := t.TempDir()
	config := fmt.Sprintf(pgbouncerConfig, server.Hostname(), server.Port(), listener.Addr().(*net.TCPAddr).Port)
	if os.Geteuid() == 0 {
		config += "user = nobody\n" // PgBouncer refuses to run as root.
	}
	succeed(t, os.WriteFile(filepath.Join(dir, "pgbouncer.ini"), []byte(config), 0o644))
	succeed(t, os.WriteFile(filepath.Join(dir, "users.txt"), fmt.Appendf(nil, "%q %q\n", "weir", password), 0o644))

	var log strings.Builder
	command := exec.CommandContext(t.Context(), harness.Installed(t, "WEIR_TEST_PGBOUNCER"), "pgbouncer.ini")
	command.Dir, command.Stderr = dir, &log
	succeed(t, command.Start())
	t.Cleanup(func() {
		_ = command.Wait() // The end of the test's context kills it.
		if t.Failed() {
			t.Logf("PgBouncer's log:\n%s", &log)
		}
	})
	harness.Eventually(t, "PgBouncer listens", func() bool {
		conn, err := net.Dial("tcp", pooled.Host)
		return err == nil && conn.Close() == nil
	})
	return &pooled
}

func TestPgBouncer(t *testing.T) {
	t.Parallel()
	direct := serveSchema(t)
	pooled := pgbouncer(t, direct)
	passes(t, pooled, "use_psycopg2.py")
	expectSample(t, direct)

	// The pool learns of a setting from ParameterStatus, and restores it whenever the connection changes hands.
	const query = "SELECT pg_backend_pid(), '2024-01-01 00:00Z'::timestamptz"
	tokyo, plain := harness.Connect(t, pooled.String()), harness.Connect(t, pooled.String())
	pid := harness.Run(t, tokyo, "SET TimeZone = 'Asia/Tokyo'; SELECT pg_backend_pid()")
	expectEqual(t, harness.Run(t, plain, query), pid+"|2024-01-01 00:00:00+00")
	expectEqual(t, harness.Run(t, tokyo, query), pid+"|2024-01-01 09:00:00+09")
}
