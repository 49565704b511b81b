package examples

import (
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

// The tests of server/engine move a clock on until the bars are final.
func TestDerivedStreamsThroughWeirSQL(t *testing.T) {
	binary, err := harness.Binary()
	if err != nil {
		t.Fatal(err)
	}
	for _, example := range []string{"vwap", "billing", "bars"} {
		t.Run(example, func(t *testing.T) {
			server := harness.Serve(t, harness.Config{Deployment: read(t, path("bars.yaml"))})
			compare(t, unalign(output(t, server.Dir, binary, "sql", "--url", server.URL(), path(example+".sql"))), example+".out")
		})
	}
}
