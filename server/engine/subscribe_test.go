package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/views/live"
)

// A follower keeps a subscription's result.
type follower struct {
	*live.Subscription
	t    *testing.T
	rows map[int64]string
}

func trySubscribe(ctx context.Context, t *testing.T, db *Database, text string) (*follower, error) {
	statements, err := parser.Parse(text)
	check(t, err)
	query := &live.Query{Key: text, Bind: func(definitions *catalog.Catalog) (*plan.Subscription, expr.Env, error) {
		env := expr.Env{Format: types.DefaultFormat()}
		bound, err := plan.BindSubscription(statements[0].(*ast.Select), nil, &plan.Context{Scope: definitions.Scope([]string{"public"}), Format: &env.Format})
		return bound, env, err
	}}
	query.Plan, query.Env, err = query.Bind(db.Catalog())
	check(t, err)
	txn := db.Begin(TxnOptions{})
	defer txn.Rollback()
	subscription, err := txn.Subscribe(ctx, query)
	if err == nil {
		t.Cleanup(subscription.Close)
	}
	return &follower{subscription, t, map[int64]string{}}, err
}

func subscribe(t *testing.T, db *Database, text string) *follower {
	t.Helper()
	f, err := trySubscribe(t.Context(), t, db, text)
	check(t, err)
	return f
}

// next reads up to a mark that ends a batch, and returns the rows there, sorted.
func (f *follower) next() (string, error) {
	ctx, cancel := context.WithTimeout(f.t.Context(), time.Minute)
	defer cancel()
	for {
		batch, err := f.Poll()
		if batch == nil && err == nil {
			err = f.Wait(ctx, nil)
		}
		if err != nil {
			return "", err
		}
		for i := 0; batch != nil && i < batch.Len; i++ {
			if f.apply(batch, i) && i == batch.Len-1 {
				return strings.Join(slices.Sorted(maps.Values(f.rows)), " "), nil
			}
		}
	}
}

func (f *follower) apply(batch *types.Batch, i int) (isMark bool) {
	op, row := batch.Columns[0].Strings[i], batch.Columns[1].Ints[i]
	var values []string
	for _, column := range batch.Columns[len(plan.ChangeColumns):] {
		if !column.IsNull(i) {
			values = append(values, string(column.Text(nil, i, nil)))
		}
	}
	if op == "remove" {
		delete(f.rows, row)
	} else if op != "mark" {
		f.rows[row] = strings.Join(values, "|")
	}
	return op == "mark"
}

func (f *follower) expect(want string) {
	f.t.Helper()
	if got, err := f.next(); err != nil || got != want {
		f.t.Fatalf("got %q, %v; want %q", got, err, want)
	}
}

func expectState(t *testing.T, err error, code sql.Code) {
	t.Helper()
	if err == nil || sql.AsError(err).Code != code {
		t.Fatalf("got %v, want SQLSTATE %s", err, code)
	}
}

// expectIdle fails the test unless the hub holds no memory and no snapshot. Its subscriptions must be closed.
func expectIdle(t *testing.T, db *Database) {
	t.Helper()
	db.live.Wait()
	if subscriptions, queries, bytes := db.live.Stats(); subscriptions+queries+int(bytes) != 0 || db.live.Active() {
		t.Errorf("%d subscriptions, %d queries and %d bytes are left", subscriptions, queries, bytes)
	}
	awaitUnpinned(t, db)
}

func awaitUnpinned(t *testing.T, db *Database) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
		db.state.mu.Lock()
		pins := db.state.pins
		if db.state.mu.Unlock(); pins == 0 {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("%d snapshots stay pinned", pins)
		}
	}
}

func TestSubscriptionsFollowTheClock(t *testing.T) {
	const recent = " WHERE at > now() - interval '10 minutes'"
	e := newExpiring(t, seenSchema+`CREATE TABLE t (k text PRIMARY KEY, at timestamptz, x int);
		CREATE MATERIALIZED VIEW v AS SELECT k, max(x) FROM s`+recent+` GROUP BY k;
		CREATE MATERIALIZED VIEW last AS SELECT k, max(at) AS at, max(x) FROM s GROUP BY k`)
	var windows []*follower
	for _, query := range []string{"TABLE v", "SELECT k, max FROM last" + recent} {
		windows = append(windows, subscribe(t, e.db, query))
	}
	for _, source := range []string{"s", "t"} {
		windows = append(windows, subscribe(t, e.db, "SELECT k, x FROM "+source+recent), subscribe(t, e.db, "SELECT k, max(x) FROM "+source+recent+" GROUP BY k"))
	}
	counted := subscribe(t, e.db, "SELECT count(*) FROM s WHERE at BETWEEN now() - interval '10 minutes' AND now()")
	silent := subscribe(t, e.db, "SELECT k FROM s GROUP BY k HAVING max(at) < now() - interval '7 minutes'")
	expect := func(rows, count, quiet string) {
		t.Helper()
		for _, f := range windows {
			f.expect(rows)
		}
		counted.expect(count)
		silent.expect(quiet)
	}
	expect("", "0", "")
	const rows = " VALUES ('a', '@08:55', 1), ('b', '@09:02', 2), ('c', '@09:03', 3), ('old', '@08:00', 4);"
	e.do("INSERT INTO s" + rows + "INSERT INTO t" + rows)
	expect("a|1 b|2 c|3", "1", "old")
	e.at(6)
	e.sweep()
	expect("b|2 c|3", "2", "a old")
	windows = append(windows, subscribe(t, e.db, "SELECT k, x FROM t"+recent))
	windows[len(windows)-1].expect("b|2 c|3")
	e.at(14)
	e.sweep()
	expect("", "0", "a b c old")
}

func TestFirstResultHasNothingExpired(t *testing.T) {
	e := newExpiring(t, seenSchema+`CREATE TABLE t (k text, at timestamptz) USING TTL 5 minutes ON COLUMN at;
		CREATE MATERIALIZED VIEW v USING TTL 5 minutes ON COLUMN at AS SELECT k, max(at) AS at FROM s GROUP BY k`)
	e.do("INSERT INTO s VALUES ('a', '@09:00'), ('b', '@09:04'); INSERT INTO t VALUES ('a', '@09:00'), ('b', '@09:04')")
	e.at(6)
	table, view := subscribe(t, e.db, "SELECT k FROM t"), subscribe(t, e.db, "SELECT k FROM v")
	table.expect("b")
	view.expect("b")
	e.at(10)
	e.sweep()
	table.expect("")
	view.expect("")
}

func openWithLimits(t *testing.T, change func(*live.Limits)) *Database {
	db, limits := openDatabase(t, Options{Dir: t.TempDir()}), live.DefaultLimits
	t.Cleanup(func() { check(t, db.Close()) })
	change(&limits)
	db.live = live.NewHub(db.between, db.now, limits)
	commit(t, db, "CREATE STREAM s (k int); CREATE TABLE t (k int PRIMARY KEY); CREATE MATERIALIZED VIEW v AS SELECT k, count(*) FROM s GROUP BY k")
	return db
}

func insertKeys(t *testing.T, db *Database, first, last int) {
	commit(t, db, fmt.Sprintf("INSERT INTO s SELECT generate_series(%d, %d); INSERT INTO t SELECT generate_series(%[1]d, %d)", first, last))
}

func TestSubscriptionThatIsNotReadPinsNothing(t *testing.T) {
	db := openWithLimits(t, func(*live.Limits) {})
	followers := []*follower{subscribe(t, db, "TABLE v"), subscribe(t, db, "SELECT count(*) FROM v JOIN t USING (k)"), subscribe(t, db, "TABLE s")}
	for i := range 300 {
		insertKeys(t, db, 100*i, 100*i+99)
	}
	awaitUnpinned(t, db)
	for _, f := range followers {
		f.Close()
	}
	expectIdle(t, db)
}

func TestCancelStopsTheFirstResult(t *testing.T) {
	db := openWithLimits(t, func(*live.Limits) {})
	insertKeys(t, db, 1, 5000)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := trySubscribe(ctx, t, db, "SELECT count(*) FROM t a, t b, t c WHERE a.k + b.k + c.k < 0"); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatal(err)
	}
	expectIdle(t, db)
}

func TestLimitOnOneSubscriptionsMemory(t *testing.T) {
	db := openWithLimits(t, func(limits *live.Limits) { limits.ResultBytes = 1 << 20 })
	var large []*follower
	for _, query := range []string{"SELECT DISTINCT k FROM s", "TABLE t", "SELECT k FROM v ORDER BY k LIMIT 1"} {
		large = append(large, subscribe(t, db, query))
	}
	small := subscribe(t, db, "SELECT count(*) FROM t")
	small.expect("0")
	for _, f := range large {
		f.expect("")
	}
	insertKeys(t, db, 1, 2000)
	for _, f := range large {
		_, err := f.next()
		check(t, err)
	}
	small.expect("2000")
	insertKeys(t, db, 2001, 10000)
	for _, f := range large {
		_, err := f.next()
		expectState(t, err, sql.OutOfMemory)
		f.Close()
	}
	small.expect("10000")
	small.Close()
	expectIdle(t, db)
}

func TestLimitOnAllSubscriptionsMemory(t *testing.T) {
	db := openWithLimits(t, func(limits *live.Limits) { limits.TotalBytes = 8 << 20 })
	insertKeys(t, db, 1, 30_000)
	first := subscribe(t, db, "TABLE t")
	_, err := trySubscribe(t.Context(), t, db, "TABLE v")
	expectState(t, err, sql.OutOfMemory)

	// Each of these has a first result of its own to read, of about 2 MiB.
	unread := []*follower{first, subscribe(t, db, "TABLE t"), subscribe(t, db, "TABLE t"), subscribe(t, db, "TABLE t")}
	_, err = trySubscribe(t.Context(), t, db, "TABLE t")
	expectState(t, err, sql.OutOfMemory)
	_, err = first.next()
	check(t, err)
	for _, f := range append(unread, subscribe(t, db, "TABLE t")) {
		f.Close()
	}
	expectIdle(t, db)
}

// Left to run, either query would hold up the insert for hours.
func TestSubscriptionThatSlowsWritersEnds(t *testing.T) {
	db := openWithLimits(t, func(l *live.Limits) { l.WriterDelay = 10 * time.Millisecond })
	commit(t, db, "INSERT INTO t SELECT generate_series(1, 10000); CREATE STREAM w AS SELECT sum(k) AS k FROM s WINDOW CLOSE WHEN true")
	var followers []*follower
	for _, stream := range []string{"s", "w"} {
		followers = append(followers, subscribe(t, db, "SELECT count(*) FROM "+stream+" x JOIN t a ON a.k > x.k JOIN t b ON b.k > x.k JOIN t c ON c.k > x.k"))
		followers[len(followers)-1].expect("0")
	}
	commit(t, db, "INSERT INTO s VALUES (0)")
	for _, f := range followers {
		_, err := f.next()
		expectState(t, err, sql.ProgramLimitExceeded)
	}
	if got := commit(t, db, "TABLE v"); !slices.Equal(got, []string{"0|1"}) {
		t.Errorf("the view has %v", got)
	}
	expectIdle(t, db)
}

func TestSubscriptionsGetHalfOfTheMemory(t *testing.T) {
	for memory, want := range map[int64]int{1 << 20: sql.MinAllSubscriptionsBytes, 512 << 20: 256 << 20, 1 << 40: sql.MaxAllSubscriptionsBytes} {
		if got := live.DefaultLimits.Within(memory); got.TotalBytes != want || got.ResultBytes != min(want, sql.MaxSubscriptionBytes) {
			t.Errorf("with %d bytes: %+v", memory, got)
		}
	}
}
