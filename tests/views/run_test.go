package views

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/tests/harness"
)

var (
	firstSeed    = flag.Uint64("first", 1, "the first seed")
	seeds        = flag.Uint64("seeds", 6, "how many seeds to run")
	transactions = flag.Int("transactions", 30, "how many transactions each seed makes")
)

func TestMain(m *testing.M) { harness.Main(m) }

func TestRandomViewsEqualTheirQueries(t *testing.T) {
	runSeeds(t, harness.Serve(t, harness.Config{}).URL())
}

func runSeeds(t *testing.T, judgeURL string) {
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			r := &run{t: t, dice: dice{rand.New(rand.NewPCG(seed, 0))}, judge: harness.Connect(t, judgeURL), bulk: seed%6 == 0}
			// With little memory, nearly every commit is followed by a checkpoint and an eviction.
			r.server = harness.Serve(t, harness.Config{Args: []string{"--memory", []string{"128KiB", "256MiB"}[seed%2]}})
			r.weir = harness.Connect(t, r.server.URL())
			harness.Run(t, r.judge, fmt.Sprintf("CREATE SCHEMA seed%d; SET search_path = seed%[1]d; CREATE SEQUENCE arrivals", seed))
			r.createSources()
			for range *transactions {
				r.transaction()
				r.compareAll()
			}
			harness.Run(t, r.judge, fmt.Sprintf("DROP SCHEMA seed%d CASCADE", seed))
		})
	}
}

// A run is one seed's work on weir and on the judge.
type run struct {
	t *testing.T
	dice
	server      *harness.Server
	weir, judge *pgx.Conn
	// bulk is set if some loads are large enough for several batches, chunks and workers.
	bulk bool

	sources []relation
	schema
	// names and arrived count the objects and the stream rows so far.
	names, arrived int
	// failed is set once a statement has failed, as it must, until the rollback.
	failed bool
	log    []string
}

// A schema is what a rollback takes back. Its slices are never changed in place.
type schema struct {
	views []view
	// undos are statements that drop the spare columns and indexes, which no view reads.
	undos []string
}

func (r *run) fail(format string, args ...any) {
	r.t.Helper()
	r.t.Fatalf("after these statements:\n%s\n\n%s", strings.Join(r.log, "\n"), fmt.Sprintf(format, args...))
}

func (r *run) send(conn *pgx.Conn, sql, data string) (*pgconn.Result, error) {
	if harness.TakesData(sql) {
		_, err := conn.PgConn().CopyFrom(r.t.Context(), strings.NewReader(data), sql)
		return nil, err
	}
	results, err := conn.PgConn().Exec(r.t.Context(), sql).ReadAll()
	if err != nil {
		return nil, err
	}
	return results[len(results)-1], nil
}

// do runs a statement on weir, and its counterpart on the judge. Only a duplicate key may fail, and then both.
func (r *run) do(sql, judged, data string) {
	r.t.Helper()
	if r.log = append(r.log, sql+";"); data != "" {
		r.log = append(r.log, fmt.Sprintf(`%.2000s\.`, data))
	}
	_, got := r.send(r.weir, sql, data)
	_, want := r.send(r.judge, judged, data)
	if r.failed = isDuplicate(got) && isDuplicate(want); !r.failed && (got != nil || want != nil) {
		r.fail("weir: %v\njudge: %v\nin: %.3000s", got, want, judged)
	}
}

func isDuplicate(err error) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failure.Code == "23505"
}

func (r *run) both(format string, args ...any) {
	r.t.Helper()
	sql := fmt.Sprintf(format, args...)
	r.do(sql, harness.ForPostgres(sql), "")
}

func (r *run) compare(v view, sql, judged string) {
	r.t.Helper()
	got, err := r.send(r.weir, sql, "")
	want, judgeErr := r.send(r.judge, judged, "")
	if err != nil || judgeErr != nil {
		r.fail("%s\nweir: %v\njudge: %v", sql, err, judgeErr)
	}
	if problem := difference(v.outputs, got, want); problem != "" {
		r.fail("%s\nof %s\n%s", sql, v.query(), problem)
	}
}

func (r *run) compareAll() {
	for _, v := range r.views {
		r.compare(v, "TABLE "+v.name, "TABLE "+v.name)
	}
	for range 3 {
		r.read()
	}
}

// read compares one view: by key, by any column, or rolled up.
func (r *run) read() {
	if len(r.views) == 0 {
		return
	}
	v := pick(r.dice, r.views...)
	if v.canRollUp() && r.oneIn(3) {
		coarse := r.rollUp("", v)
		r.compare(coarse, coarse.query(), coarse.judgedQuery())
		return
	}
	sql := "SELECT * FROM " + v.name + " WHERE true"
	for i := 0; i < v.keys && !r.oneIn(3); i++ {
		sql += fmt.Sprintf(" AND c%d IN (%s, %s)", i, r.literal(v.outputs[i].kind), r.literal(v.outputs[i].kind))
	}
	if columns := v.relation().columns; len(columns) > 0 && r.oneIn(2) {
		column := pick(r.dice, columns...)
		sql = fmt.Sprintf("SELECT * FROM %s WHERE %s %s %s", v.name, column.sql, pick(r.dice, "=", ">=", "<"), r.literal(column.kind))
	}
	r.log = append(r.log, sql+";")
	r.compare(v, sql, sql)
}

// transaction runs one statement alone, or several between savepoints, and then commits, rolls back or crashes.
func (r *run) transaction() {
	saved := []schema{r.schema}
	if r.oneIn(3) {
		r.statement()
		r.failed = false
		return
	}
	r.both("BEGIN%s", pick(r.dice, "", "", "", " ISOLATION LEVEL REPEATABLE READ"))
	for n := 1 + r.IntN(10); n > 0 && (!r.failed || len(saved) > 1); n-- {
		switch step, last := r.IntN(12), len(saved)-1; {
		case r.failed || step == 0 && last > 0:
			last = 1 + r.IntN(last)
			r.both("ROLLBACK TO p%d", last)
			r.schema, saved = saved[last], saved[:last+1]
		case step == 1 && last > 0:
			saved = saved[:1+r.IntN(last)]
			r.both("RELEASE p%d", len(saved))
		case step == 2 || step == 3:
			r.both("SAVEPOINT p%d", len(saved))
			saved = append(saved, r.schema)
		case step == 4 || step == 5:
			r.read()
		default:
			r.statement()
		}
	}
	r.end(saved[0])
}

func (r *run) end(before schema) {
	if r.failed || r.oneIn(8) {
		if r.oneIn(3) {
			r.restart()
		}
		r.both("ROLLBACK")
		r.schema = before
		return
	}
	if r.both("COMMIT"); r.oneIn(10) {
		r.restart()
	}
}

func (r *run) restart() {
	if r.oneIn(3) {
		r.log = append(r.log, "-- stop")
		if err := r.server.Stop(); err != nil {
			r.fail("%v", err)
		}
	}
	r.log = append(r.log, "-- @crash")
	r.server.Kill()
	if err := r.server.Start(); err != nil {
		r.fail("%v", err)
	}
	r.weir = harness.Connect(r.t, r.server.URL())
}

func (r *run) statement() {
	steps := slices.Concat(
		slices.Repeat([]func(){r.insertIntoStream}, 7), slices.Repeat([]func(){r.writeTable}, 10),
		[]func(){r.createView, r.createView, r.editView, r.editView, r.replaceView, r.dropView, r.alterSource, r.alterSource},
	)
	pick(r.dice, steps...)()
}
