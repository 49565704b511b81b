package examples

import (
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

func TestLatencyThroughWeirSQL(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	binary, err := harness.Binary()
	if err != nil {
		t.Fatal(err)
	}
	compare(t, unalign(output(t, server.Dir, binary, "sql", "--url", server.URL(), path("latency.sql"))), "latency.out")

	// This host has a moment left before it is silent. Nothing but the passing of time raises the alert.
	conn := harness.Connect(t, server.URL())
	harness.Run(t, conn, "INSERT INTO request VALUES ('cache-1', 1, now() - interval '119.7 seconds')")
	harness.Eventually(t, "the alert", func() bool {
		return harness.Run(t, conn, "SELECT state FROM outages WHERE host = 'cache-1'") == "raised"
	})
}
