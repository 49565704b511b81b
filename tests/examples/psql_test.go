//go:build peers

package examples

import (
	"path/filepath"
	"testing"

	"github.com/weirdb/weir/tests/datasets"
	"github.com/weirdb/weir/tests/harness"
)

func TestAuctionThroughPsql(t *testing.T) {
	for name, psql := range harness.Psqls(t) {
		t.Run(name, func(t *testing.T) {
			server := serveAuction(t)
			checkScript(t, psql, server.Dir, server, "auction")
			checkAuctionExport(t, server)
		})
	}
}

func TestFlightsThroughPsql(t *testing.T) {
	dir := t.TempDir()
	if err := datasets.WriteExampleData(filepath.Join(dir, "data"), harness.Installed(t, "WEIR_TEST_DATASETS")); err != nil {
		t.Fatal(err)
	}
	for name, psql := range harness.Psqls(t) {
		t.Run(name, func(t *testing.T) {
			checkScript(t, psql, dir, harness.Serve(t, harness.Config{}), "flights")
		})
	}
}

// checkScript runs an example from dir, and compares what it prints with its .out file.
func checkScript(t *testing.T, psql, dir string, server *harness.Server, example string) {
	t.Helper()
	printed := output(t, dir, psql, "-X", "-A", "-q", "-v", "ON_ERROR_STOP=1", "-f", path(example+".sql"), server.URL())
	compare(t, printed, example+".out")
}
