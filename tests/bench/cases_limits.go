package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/tests/harness"
	"github.com/weirdb/weir/tests/limits"
)

func refusals(s scale) benchmark {
	cases := slices.Concat(limits.Cases(), limits.MemoryCases())
	cases = cases[:min(s.of(len(cases)), len(cases))]
	work := func(t *trial) (float64, error) { return slowestRefusal(t, cases) }
	small := &system{name: "weir", start: func(t *trial) (database, error) {
		db := &weirServer{socket: socket{ctx: t.ctx}, server: harness.Server{Dir: t.dir, Config: harness.Config{Args: []string{"--memory", limits.Memory}}}}
		return db, db.start()
	}}
	return benchmark{
		name: "limits", about: "the slowest refusal of a statement past a limit, with --memory " + limits.Memory, unit: seconds,
		sides: []side{{system: small, work: work}}, under: sample{figure: 1, memory: 512 << 20},
	}
}

func slowestRefusal(t *trial, cases []limits.Case) (slowest float64, err error) {
	for _, c := range cases {
		for _, n := range c.Past {
			statements := []string{c.Statements(n)}
			if c.Code != sql.OutOfMemory {
				statements = strings.Split(statements[0], ";")
			}
			took, err := timeToRefuse(t.db, statements)
			if err != nil {
				return 0, fmt.Errorf("%s: %w", c.Name, err)
			}
			slowest = max(slowest, took.Seconds())
		}
	}
	return slowest, nil
}

// timeToRefuse runs statements in a transaction, and returns how long the first that fails takes.
func timeToRefuse(db database, statements []string) (time.Duration, error) {
	for _, statement := range append([]string{"BEGIN"}, statements...) {
		start := time.Now()
		err := db.Exec(statement)
		if took := time.Since(start); err != nil {
			if _, refused := errors.AsType[*pgconn.PgError](err); !refused {
				return 0, err
			}
			return took, db.Exec("ROLLBACK; DEALLOCATE ALL")
		}
	}
	return 0, errors.New("nothing was refused")
}
