//go:build peers

package main

import (
	"os"
	"strings"
	"testing"
)

// TestCases runs every case on a little data, so that none goes stale. It judges results, and no speed.
// ClickHouse is left out, being a large download.
func TestCases(t *testing.T) {
	dir, err := os.MkdirTemp("", "weir-bench-") // PostgreSQL's user cannot enter a t.TempDir.
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(dir)
	if err := os.Chmod(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := run(t.Context(), allCases(0.002), options{runs: 1, scale: 0.002, dir: dir, without: []*system{clickhouse}}, &out); err != nil {
		t.Errorf("%v\n%s", err, &out)
	}
}
