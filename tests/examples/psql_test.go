//go:build peers

package examples

import (
	"path/filepath"
	"strings"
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

func TestRoadsThroughPsql(t *testing.T) {
	for name, psql := range harness.Psqls(t) {
		t.Run(name, func(t *testing.T) { checkScript(t, psql, t.TempDir(), harness.Serve(t, harness.Config{}), "roads") })
	}
}

// The script ends with an error on purpose, which psql reports.
func TestInventoryThroughPsql(t *testing.T) {
	for name, psql := range harness.Psqls(t) {
		t.Run(name, func(t *testing.T) {
			printed, complaints := outputs(t, t.TempDir(), psql, scriptArgs(harness.Serve(t, harness.Config{}), "inventory")...)
			if compare(t, printed, "inventory.out"); !strings.HasSuffix(complaints, "ERROR:  permission denied for table item_sales\n") {
				t.Errorf("psql reports %q", complaints)
			}
		})
	}
}

func scriptArgs(server *harness.Server, example string) []string {
	return []string{"-X", "-A", "-q", "-v", "ON_ERROR_STOP=1", "-f", path(example + ".sql"), server.URL()}
}

// checkScript runs an example from dir, and compares what it prints with its .out file.
func checkScript(t *testing.T, psql, dir string, server *harness.Server, example string) {
	t.Helper()
	compare(t, output(t, dir, psql, scriptArgs(server, example)...), example+".out")
}
