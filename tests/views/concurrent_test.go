package views

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/tests/harness"
)

func expect(t *testing.T, conn *pgx.Conn, query, want string) {
	t.Helper()
	if got := harness.Run(t, conn, query); got != want {
		t.Errorf("%s\n got: %q\nwant: %q", query, got, want)
	}
}

// repeat runs statements on a connection of its own until next gives none, or
// the connection is lost. It calls done after each that succeeds.
func repeat(t *testing.T, running *sync.WaitGroup, url string, next func() string, done func(*pgconn.Result)) {
	conn := harness.Connect(t, url).PgConn()
	running.Go(func() {
		for sql := next(); sql != ""; sql = next() {
			results, err := conn.Exec(t.Context(), sql).ReadAll()
			if _, refused := errors.AsType[*pgconn.PgError](err); refused {
				t.Errorf("%.200s: %v", sql, err)
			}
			if err != nil {
				return
			}
			done(results[len(results)-1])
		}
	})
}

// times gives a statement so many times.
func times(n int, statement func() string) func() string {
	return func() string {
		if n--; n < 0 {
			return ""
		}
		return statement()
	}
}

func ignore(*pgconn.Result) {}

func TestConcurrentInsertsMakeOneGroup(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	conn := harness.Connect(t, server.URL())
	harness.Run(t, conn, "CREATE STREAM s (k text, x int); CREATE MATERIALIZED VIEW v AS SELECT k, count(*) FROM s GROUP BY k")
	var running sync.WaitGroup
	for range 8 {
		repeat(t, &running, server.URL(), times(100, func() string { return "INSERT INTO s VALUES ('a', 1)" }), ignore)
	}
	running.Wait()
	expect(t, conn, "TABLE v", "a|800")
}

func TestNewViewHasAWriteInFlight(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	writer, definer := harness.Connect(t, server.URL()), harness.Connect(t, server.URL())
	harness.Run(t, writer, "CREATE TABLE t (id int PRIMARY KEY, x float8)")
	harness.Run(t, writer, "BEGIN; INSERT INTO t VALUES (1, 1)")
	var running sync.WaitGroup
	repeat(t, &running, server.URL(), times(1, func() string { return "CREATE MATERIALIZED VIEW v AS SELECT count(*) FROM t" }), ignore)
	harness.Eventually(t, "the view is being created", func() bool {
		return harness.Run(t, definer, "SELECT count(*) FROM pg_stat_activity WHERE query LIKE 'CREATE MATERIALIZED%'") == "1"
	})
	harness.Run(t, writer, "COMMIT")
	running.Wait()
	expect(t, definer, "TABLE v", "1")
}

func TestGroupsMovedUnderConcurrentWritersAddUp(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	conn := harness.Connect(t, server.URL())
	harness.Run(t, conn, `
		CREATE STREAM calls (who int, minutes int);
		CREATE MATERIALIZED VIEW usage AS SELECT who, count(*) AS calls, sum(minutes) AS minutes FROM calls GROUP BY who;
		CREATE MATERIALIZED VIEW unbilled AS SELECT coalesce(sum(minutes), 0) AS minutes FROM usage;
		CREATE TABLE invoice (who int, calls bigint, minutes bigint);
		CREATE MATERIALIZED VIEW billed AS SELECT coalesce(sum(minutes), 0) AS minutes FROM invoice`)
	const writers, commits = 6, 200
	var writing, moving sync.WaitGroup
	for writer := range writers {
		random := rand.New(rand.NewPCG(uint64(writer), 0))
		repeat(t, &writing, server.URL(), times(commits, func() string {
			return fmt.Sprintf("INSERT INTO calls VALUES (%d, 3); INSERT INTO calls VALUES (%d, 4)", random.IntN(20), random.IntN(20))
		}), ignore)
	}
	var finished atomic.Bool
	for mover := range 2 {
		repeat(t, &moving, server.URL(), func() string {
			if finished.Load() {
				return ""
			}
			return fmt.Sprintf("WITH d AS (DELETE FROM usage WHERE who %% 3 <> %d RETURNING *) INSERT INTO invoice SELECT * FROM d", mover)
		}, ignore)
	}
	writing.Wait()
	finished.Store(true)
	moving.Wait()
	expect(t, conn, "SELECT sum(calls), sum(minutes) FROM (TABLE usage UNION ALL TABLE invoice) both_places", fmt.Sprintf("%d|%d", writers*commits*2, writers*commits*7))
	expect(t, conn, "SELECT billed.minutes > 0, billed.minutes + unbilled.minutes FROM billed, unbilled", fmt.Sprint("t|", writers*commits*7))
}

// layers are views on views, by name. Each query is also what checks its view.
var layers = [][2]string{
	{"by_kind", "SELECT kind, sum(qty) AS qty, max(qty) AS top, count(*) AS items FROM sold JOIN item USING (id) GROUP BY kind"},
	{"stock", "SELECT kind, count(*) AS items FROM item GROUP BY kind"},
	{"shelves", "SELECT s.kind, s.items, k.top FROM stock s LEFT JOIN by_kind k USING (kind)"},
	{"summary", "SELECT items % 3 AS rest, count(*), min(top) FROM shelves GROUP BY 1"},
	{"overall", "SELECT combine(qty) AS qty, combine(buyers) AS buyers FROM sold"},
}

// mismatches is one statement that counts the rows in which the layers differ from their queries.
func mismatches() string {
	return "SELECT " + strings.Join(each(layers, func(layer [2]string) string {
		return fmt.Sprintf("(SELECT count(*) FROM ((TABLE %s EXCEPT ALL %s) UNION ALL (%[2]s EXCEPT ALL TABLE %[1]s)) d)", layer[0], layer[1])
	}), " + ")
}

func TestViewsOnViewsUnderConcurrentWritersAndKills(t *testing.T) {
	server := harness.Serve(t, harness.Config{Args: []string{"--memory", "512KiB"}})
	conn := harness.Connect(t, server.URL())
	harness.Run(t, conn, `
		CREATE STREAM sale (id int, qty int, buyer int);
		CREATE TABLE item (id int PRIMARY KEY, kind int);
		CREATE MATERIALIZED VIEW sold AS SELECT id, sum(qty) AS qty, count(DISTINCT buyer) AS buyers FROM sale GROUP BY id`)
	for _, layer := range layers {
		harness.Run(t, conn, fmt.Sprintf("CREATE MATERIALIZED VIEW %s AS %s", layer[0], layer[1]))
	}
	var sent, acknowledged, checks atomic.Int64
	for round := range 4 {
		var running sync.WaitGroup
		for client := range 6 {
			random := rand.New(rand.NewPCG(uint64(round), uint64(client)))
			if client < 2 {
				repeat(t, &running, server.URL(), func() string {
					return fmt.Sprintf("INSERT INTO item VALUES (%d, %d) ON CONFLICT (id) DO UPDATE SET kind = excluded.kind; DELETE FROM item WHERE id = %d",
						random.IntN(300), random.IntN(12), random.IntN(300))
				}, ignore)
				continue
			}
			repeat(t, &running, server.URL(), func() string {
				sent.Add(10)
				return fmt.Sprintf("INSERT INTO sale SELECT (%d * n) %% 1500, 1, %d FROM generate_series(1, 10) n", random.IntN(1500), random.IntN(50))
			}, func(*pgconn.Result) { acknowledged.Add(10) })
		}
		repeat(t, &running, server.URL(), mismatches, func(result *pgconn.Result) {
			if checks.Add(1); string(result.Rows[0][0]) != "0" {
				t.Errorf("a reader saw %s rows that differ", result.Rows[0][0])
			}
		})
		commits, reads := acknowledged.Load()+2000, checks.Load()+3
		harness.Eventually(t, "the clients have made progress", func() bool { return t.Failed() || acknowledged.Load() > commits && checks.Load() > reads })
		server.Crash(t)
		running.Wait()
		conn = harness.Connect(t, server.URL())
		expect(t, conn, mismatches(), "0")
		expect(t, conn, fmt.Sprintf("SELECT qty BETWEEN %d AND %d FROM overall", acknowledged.Load(), sent.Load()), "t")
	}
}
