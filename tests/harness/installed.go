package harness

import (
	"os"
	"path/filepath"
	"testing"
)

// Installed returns the path that .ci/install puts in a variable, and fails the test if it is not set.
func Installed(t testing.TB, variable string) string {
	t.Helper()
	path := os.Getenv(variable)
	if path == "" {
		t.Fatalf(`%s is not set: run eval "$(.ci/install)", as .ci/run does`, variable)
	}
	return path
}

// Psqls returns the paths of the versions of psql that weir is tested with, by name.
func Psqls(t testing.TB) map[string]string {
	t.Helper()
	return map[string]string{
		"psql15": Installed(t, "WEIR_TEST_PSQL"),
		"psql18": filepath.Join(Installed(t, "WEIR_TEST_POSTGRES_BIN"), "psql"),
	}
}
