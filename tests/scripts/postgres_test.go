//go:build peers

package scripts

import "testing"

// TestPostgres shows that the recorded outcomes are PostgreSQL's.
func TestPostgres(t *testing.T) {
	eachScript(t, func(t *testing.T, s *script) {
		runOnPostgres(t, s, func(step *step, outcome string) { s.compare(t, step, outcome) })
	})
}
