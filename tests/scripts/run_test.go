package scripts

import (
	"context"
	"flag"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/weirdb/weir/tests/harness"
)

var record = flag.Bool("record", false, "rewrite the scripts with the outcomes that PostgreSQL gives")

func TestMain(m *testing.M) { harness.Main(m) }

func TestWeir(t *testing.T) {
	eachScript(t, func(t *testing.T, s *script) {
		if *record {
			runOnPostgres(t, s, func(step *step, outcome string) { step.outcome = outcome })
			defer s.write(t)
		}
		server := harness.Serve(t, harness.Config{})
		sessions := sessions{}
		for i := range s.steps {
			step := &s.steps[i]
			if step.crash {
				server.Crash(t)
				clear(sessions)
			}
			outcome := sessions.run(t, server.URL(), step, step.sql)
			if *record && step.weirOnly {
				step.outcome = outcome
			}
			s.compare(t, step, outcome)
		}
	})
}

func eachScript(t *testing.T, test func(*testing.T, *script)) {
	paths, err := filepath.Glob("testdata/*/*.sql")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no scripts: %v", err)
	}
	for _, path := range paths {
		name := strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(path), "testdata/"), ".sql")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, readScript(t, path))
		})
	}
}

func runOnPostgres(t *testing.T, s *script, visit func(step *step, outcome string)) {
	url, sessions := harness.Postgres(t), sessions{}
	for i := range s.steps {
		step := &s.steps[i]
		if step.crash {
			for _, conn := range sessions {
				_ = conn.Close(t.Context())
			}
			clear(sessions)
		}
		if !step.weirOnly {
			visit(step, sessions.run(t, url, step, step.postgres))
		}
	}
}

type sessions map[string]*pgx.Conn

func (s sessions) run(t *testing.T, url string, step *step, statement string) string {
	if s[step.session] == nil {
		s[step.session] = harness.Connect(t, url)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	lines, err := harness.Outcome(ctx, s[step.session].PgConn(), statement, step.data, step.wording)
	if err != nil {
		t.Fatalf("line %d: %s: %v", step.line, statement, err)
	}
	return formatOutcome(lines)
}

func (s *script) compare(t *testing.T, step *step, outcome string) {
	t.Helper()
	if outcome != step.outcome {
		t.Errorf("%s:%d: %s\ngot:\n%swant:\n%s", s.path, step.line, step.sql, outcome, step.outcome)
	}
}
