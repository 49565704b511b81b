package protocol

import (
	"flag"
	"net"
	"strconv"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/tests/harness"
)

var onPostgres = flag.Bool("postgres", false, "run testdata/postgres on the server that WEIR_TEST_POSTGRES names, in place of weir")

// TestTranscripts runs files of this form:
//
//	send [conn=NAME] [until=REPLY | ready=N]
//	one message a line, as client.parseLine reads them
//	----
//	the replies: up to REPLY, or to the Nth Ready, which by default is that of the last query or sync
func TestTranscripts(t *testing.T) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		var server endpoint
		if *onPostgres && strings.Contains(path, "postgres") {
			server = scratchDatabase(t)
		} else {
			server = start(t)
		}
		clients := map[string]*client{}
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			var name string
			d.MaybeScanArgs(t, "conn", &name)
			if clients[name] == nil {
				clients[name] = server.connect(t)
			}
			return exchange(t, clients[name], d)
		})
	})
}

func exchange(t *testing.T, c *client, d *datadriven.TestData) (replies string) {
	lines := strings.FieldsFunc(d.Input, func(r rune) bool { return r == '\n' })
	c.send(lines...)
	var last string
	if d.MaybeScanArgs(t, "until", &last) {
		return c.until(last)
	}
	ready := 0
	for _, line := range lines {
		if line == "sync" || strings.HasPrefix(line, "query") {
			ready++
		}
	}
	d.MaybeScanArgs(t, "ready", &ready)
	for range ready {
		replies += c.until("Ready")
	}
	return replies
}

func scratchDatabase(t *testing.T) endpoint {
	config, err := pgconn.ParseConfig(harness.Postgres(t))
	if err != nil {
		t.Fatal(err)
	}
	return endpoint{address: net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port))), user: config.User, database: config.Database}
}
