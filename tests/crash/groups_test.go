package crash

import (
	"fmt"
	"strings"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

// With this many groups the decoders of a COPY share one table, which then becomes the view's cache.
func TestALoadOfManyGroupsSurvivesAKill(t *testing.T) {
	const groups, rounds = 200_000, 3
	server := harness.Serve(t, harness.Config{})
	conn := harness.Connect(t, server.URL())
	harness.Run(t, conn, `CREATE STREAM s (k text, x int);
		CREATE MATERIALIZED VIEW v AS SELECT k, count(*), sum(x), max(k) FROM s GROUP BY k`)
	var data strings.Builder
	for i := range groups * rounds {
		key := i * 7919 % groups
		fmt.Fprintf(&data, "%s%d\t%d\n", strings.Repeat("k", key%20), key, key)
	}
	for loads := 1; loads <= 2; loads++ {
		if _, err := conn.PgConn().CopyFrom(t.Context(), strings.NewReader(data.String()), "COPY s FROM STDIN"); err != nil {
			t.Fatal(err)
		}
		query := fmt.Sprintf("SELECT count(*), bool_and(count = %[1]d AND sum = %[1]d * ltrim(k, 'k')::int AND max = k) FROM v", loads*rounds)
		for _, when := range []string{"before", "after"} {
			if when == "after" {
				server.Crash(t)
				conn = harness.Connect(t, server.URL())
			}
			if got, want := harness.Run(t, conn, query), fmt.Sprintf("%d|t", groups); got != want {
				t.Fatalf("load %d, %s the kill: got %s, want %s", loads, when, got, want)
			}
		}
	}
}
