//go:build peers

package views

import (
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

func TestRandomViewsAgainstPostgres(t *testing.T) {
	// Compiling the judge's long queries would take far longer than running them.
	runSeeds(t, harness.Postgres(t)+"?jit=off&synchronous_commit=off")
}
