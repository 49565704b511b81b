//go:build peers

package memory

import (
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

func TestSpilledQueriesAgreeWithPostgres(t *testing.T) {
	conn, judge := loadTables(t, harness.Serve(t, tiny).URL()), loadTables(t, harness.Postgres(t))
	harness.Run(t, judge, "ANALYZE; SET jit = off")
	for _, query := range largeQueries {
		agree(t, conn, judge, query)
	}
}
