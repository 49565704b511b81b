//go:build peers

package views

import (
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

func TestRandomViewsAgainstPostgres(t *testing.T) {
	// Compiling the judge's long queries would take far longer than running them.
	url := harness.Postgres(t)
	conn := harness.Connect(t, url)
	for _, setting := range []string{"jit", "synchronous_commit"} {
		harness.Run(t, conn, "ALTER DATABASE "+conn.Config().Database+" SET "+setting+" = off")
	}
	runSeeds(t, url)
}
