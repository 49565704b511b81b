package auth

import (
	"testing"

	"github.com/weirdb/weir/sql"
)

func TestCheckBoundsIterations(t *testing.T) {
	var e Exchange
	e.keys.Salt, e.keys.Iters = "salt", sql.MaxConsoleIterations
	var err error
	if e.keys, err = deriveKeys("secret", e.keys.KeyFactors); err != nil {
		t.Fatal(err)
	}
	if err := e.Check("secret"); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	e.keys.Iters++
	if err := e.Check("secret"); err == nil || sql.AsError(err).Code != sql.ProgramLimitExceeded {
		t.Errorf("past the limit: %v", err)
	}
}
