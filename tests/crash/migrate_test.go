package crash

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

func TestTableRowsMigrateOnceAcrossKills(t *testing.T) {
	const rounds, rows = 3, 6000
	server, files, conn := serveStream(t, "")
	// A column without a zone counts in that of the table's creation.
	harness.Run(t, conn, `SET timezone = 'Asia/Tokyo';
		CREATE TABLE t MIGRATE TO TARGET out (k int PRIMARY KEY, at timestamp) USING TTL 1 SECONDS ON COLUMN at;
		CREATE MATERIALIZED VIEW present AS SELECT count(*) FROM t;
		CREATE MATERIALIZED VIEW ever WITH (on_expire = 'keep') AS SELECT count(*) FROM t`)
	for round := range rounds {
		harness.Run(t, conn, fmt.Sprintf(`INSERT INTO t SELECT %d + i, now() AT TIME ZONE 'Asia/Tokyo' - i * interval '100 microseconds'
			FROM generate_series(1, %d) i`, round*rows, rows))
		harness.Eventually(t, "rows begin to leave", func() bool {
			return harness.Run(t, conn, fmt.Sprintf("SELECT count < %d FROM present", rows)) == "t"
		})
		server.Crash(t)
		conn = harness.Connect(t, server.URL())
	}
	harness.Eventually(t, "all rows have left", func() bool { return harness.Run(t, conn, "TABLE present") == "0" })
	expect(t, harness.Run(t, conn, "SELECT count, (SELECT count(*) FROM t) FROM ever"), fmt.Sprint(rounds*rows, "|0"))

	var keys []string
	for line := range strings.Lines(exported(t, server, files)) {
		if key, _, _ := strings.Cut(line, ","); line != "k,at,weir_late\n" {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	if all, distinct := len(keys), len(slices.Compact(keys)); all != rounds*rows || distinct != all {
		t.Errorf("%d rows migrated, with %d keys, want %d", all, distinct, rounds*rows)
	}
}
