package engine

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/storage/storagetest"
)

// An expiring database has a clock that starts at 09:00, and sweeps only when told to.
type expiring struct {
	*testing.T
	db      *Database
	files   *storagetest.FS
	options Options
	minutes atomic.Int64
	seconds atomic.Int64
}

const seenSchema = "CREATE STREAM s (k text, at timestamptz, x int);"

func newExpiring(t *testing.T, schema string) *expiring {
	e, path := &expiring{T: t, files: storagetest.New()}, filepath.Join(t.TempDir(), "deployment.yaml")
	check(t, os.WriteFile(path, []byte("export:\n  old: {type: csv, dir: /old}\n"), 0o600))
	deployment, err := deploy.Load(path)
	check(t, err)
	e.options = Options{Dir: "data", Deployment: deployment, Clock: func() time.Time {
		return time.Date(2027, 1, 4, 9, int(e.minutes.Load()), int(e.seconds.Load()), 0, time.UTC)
	}}
	e.open()
	t.Cleanup(func() { check(t, e.db.Close()) })
	e.do(schema)
	return e
}

func (e *expiring) open() {
	e.options.FS = e.files
	e.db = openDatabase(e.T, e.options)
	e.db.sweeper.stop()
}

func (e *expiring) crash() {
	e.files = e.files.AfterPowerLoss()
	check(e.T, e.db.Close())
	e.open()
}

// Times are written as '@09:00', and dates are left out of results.
var (
	withDate    = strings.NewReplacer("'@", "'2027-01-04 ")
	withoutDate = strings.NewReplacer("2027-01-04 ", "", ":00+00", "")
)

func (e *expiring) do(text string) string {
	e.Helper()
	return withoutDate.Replace(strings.Join(commit(e.T, e.db, withDate.Replace(text)), " "))
}

func (e *expiring) in(txn *Txn, text string) string {
	e.Helper()
	return withoutDate.Replace(strings.Join(run(e.T, txn, withDate.Replace(text)), " "))
}

func (e *expiring) equal(what, got, want string) {
	e.Helper()
	if got != want {
		e.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func (e *expiring) expect(query, want string) {
	e.Helper()
	e.equal(query, e.do(query), want)
}

func (e *expiring) sweep() { e.db.Sweep(e.Context()) }

// migrated returns all that has ever reached the target, sorted.
func (e *expiring) migrated() (rows []string) {
	check(e.T, e.db.Close())
	names, _ := e.files.List("/old")
	for _, name := range names {
		content, err := storagetest.ReadFile(e.files, "/old/"+name)
		check(e.T, err)
		rows = append(rows, strings.Fields(withoutDate.Replace(string(content)))[1:]...)
	}
	e.open()
	return slices.Sorted(slices.Values(rows))
}

func (e *expiring) expectMigrated(want string) {
	e.Helper()
	e.equal("migrated", strings.Join(e.migrated(), " "), want)
}

func (e *expiring) expectCounts(view string, groups, late int64) {
	e.Helper()
	relation, _ := e.db.Catalog().Scope([]string{"public"}).Find("", view)
	if held, came := e.db.Stats(relation).Rows, e.db.state.count(counter{relation.ID, lateRows}); held != groups || came != late {
		e.Errorf("%s holds %d groups and counts %d late rows, want %d and %d", view, held, came, groups, late)
	}
}

const (
	bars     = seenSchema + "CREATE MATERIALIZED VIEW bars MIGRATE TO TARGET old USING TTL 10 MINUTES ON COLUMN at AS SELECT at, sum(x) FROM s GROUP BY at;"
	sessions = seenSchema + "CREATE MATERIALIZED VIEW sessions MIGRATE TO TARGET old USING TTL 10 MINUTES ON COLUMN seen AS SELECT k, max(at) AS seen, sum(x) FROM s GROUP BY k;"
)

func TestExpiredGroupIsHiddenAtOnceAndMigratesOnce(t *testing.T) {
	e := newExpiring(t, bars+"INSERT INTO s VALUES ('a', '@09:00', 1), ('a', '@09:00', 2), ('a', '@09:05', 4), ('a', NULL, 8)")
	e.minutes.Store(9)
	e.sweep()
	e.expect("SELECT sum(sum) FROM bars", "15")
	e.minutes.Store(10)
	e.expect("SELECT sum(sum) FROM bars", "12")
	e.expect("SELECT combine(sum) FROM bars WHERE at <= '@09:05'", "4")
	e.expect("SELECT * FROM bars WHERE at = '@09:00'", "")
	e.expectCounts("bars", 3, 0)
	for range 2 {
		e.crash()
		e.sweep()
		e.expectCounts("bars", 2, 0)
	}
	e.expectMigrated("09:00,3,f")
	e.minutes.Store(1000)
	e.sweep()
	e.crash()
	e.sweep()
	e.expect("SELECT sum FROM bars", "8")
	e.expectMigrated("09:00,3,f 09:05,4,f")
}

func TestLateRowsMigrateAsAFurtherRow(t *testing.T) {
	e := newExpiring(t, bars+"INSERT INTO s VALUES ('a', '@09:00', 1)")
	e.minutes.Store(10)
	e.do("INSERT INTO s VALUES ('a', '@09:00', 2), ('a', '@09:00', 4), ('a', '@09:10', 16)")
	e.do("INSERT INTO s VALUES ('a', '@09:00', 8)")
	e.expect("TABLE bars", "09:10|16")
	e.expectCounts("bars", 1, 3)
	e.crash()
	e.expectMigrated("09:00,1,f 09:00,6,t 09:00,8,t")
}

func TestTTLOnAnAggregate(t *testing.T) {
	e := newExpiring(t, sessions+"INSERT INTO s VALUES ('a', '@09:00', 1), ('b', '@09:00', 2)")
	e.minutes.Store(8)
	e.do("INSERT INTO s VALUES ('a', '@09:08', 4), ('b', '@08:00', 8)")
	e.minutes.Store(12)
	e.expect("TABLE sessions", "a|09:08|5")

	// A new row starts a new group, also in the eyes of its own transaction.
	txn := e.db.Begin(TxnOptions{})
	e.equal("own read", e.in(txn, "INSERT INTO s VALUES ('b', '@09:12', 16); TABLE sessions"), "a|09:08|5 b|09:12|16")
	check(t, txn.Commit(t.Context()))
	e.expect("TABLE sessions", "a|09:08|5 b|09:12|16")

	// A group that is made old has no late rows.
	e.do("UPDATE sessions SET seen = '@08:00' WHERE k = 'a'")
	e.expectCounts("sessions", 1, 0)
	e.expectMigrated("a,08:00,5,f b,09:00,10,f")
}

func TestGroupThatExpiresDuringAnEditIsCountedOnce(t *testing.T) {
	e := newExpiring(t, sessions+"INSERT INTO s VALUES ('a', '@09:00', 1), ('b', '@09:00', 2), ('c', '@08:55', 4)")
	e.minutes.Store(9)
	txn := e.db.Begin(TxnOptions{})
	e.equal("deleted", e.in(txn, "DELETE FROM sessions WHERE k <> 'b' RETURNING k"), "a")
	e.in(txn, "UPDATE sessions SET sum = 20")
	e.minutes.Store(11)
	check(t, txn.Commit(t.Context()))
	e.sweep()
	e.expectCounts("sessions", 0, 0)
	e.expectMigrated("b,09:00,20,f c,08:55,4,f")
}

func TestViewWithNoKeyExpires(t *testing.T) {
	e := newExpiring(t, seenSchema+`CREATE MATERIALIZED VIEW v MIGRATE TO TARGET old USING TTL 10 MINUTES ON COLUMN seen
		AS SELECT coalesce(max(at), '@00:00') AS seen, count(*) FROM s; INSERT INTO s VALUES ('a', '@09:00', 1)`)
	e.minutes.Store(10)
	e.sweep()
	e.sweep()
	e.do("INSERT INTO s VALUES ('a', '@08:00', 1)")
	e.do("INSERT INTO s VALUES ('a', '@09:10', 1)")
	e.expect("TABLE v", "09:10|1")
	e.expectMigrated("08:00,1,t 09:00,1,f")
}

func TestErrorInAnExpiredRowStopsNobody(t *testing.T) {
	e := newExpiring(t, seenSchema+`CREATE MATERIALIZED VIEW v MIGRATE TO TARGET old USING TTL 10 MINUTES ON COLUMN at
		AS SELECT k, at, 10 / sum(x) FROM s GROUP BY k, at HAVING k <> 'hidden';
		INSERT INTO s VALUES ('a', '@09:00', 0), ('b', '@09:00', 5), ('hidden', '@09:00', 1)`)
	e.minutes.Store(10)
	e.sweep()
	e.do("INSERT INTO s VALUES ('late', '@09:00', 0)")
	e.expectCounts("v", 0, 1)
	e.expectMigrated("a,09:00,,f b,09:00,2,f late,09:00,,t")
}

func TestViewsKeepOrFollowExpiredGroups(t *testing.T) {
	e := newExpiring(t, bars+`
		CREATE MATERIALIZED VIEW ever WITH (on_expire = 'keep') AS SELECT combine(sum), max(at) FROM bars;
		CREATE MATERIALIZED VIEW lately WITH (on_expire = 'follow') AS SELECT combine(sum), min(at) FROM bars;
		CREATE MATERIALIZED VIEW doubled AS SELECT 2 * combine FROM lately;
		INSERT INTO s VALUES ('a', '@09:00', 1), ('a', '@09:05', 2), ('a', '@09:06', 8)`)
	e.minutes.Store(10)
	e.sweep()
	e.do("INSERT INTO s VALUES ('late', '@09:00', 4)")
	e.crash()
	e.expect("TABLE ever", "15|09:06")
	e.expect("SELECT * FROM lately, doubled", "10|09:05|20")
	e.do("DELETE FROM bars WHERE at = '@09:06'")
	e.expect("TABLE ever", "7|09:05")
}

func TestViewThatKeepsStillFollowsWhatExpiresFurtherUp(t *testing.T) {
	e := newExpiring(t, bars+`
		CREATE MATERIALIZED VIEW hours USING TTL 1 DAY ON COLUMN hour WITH (on_expire = 'follow')
			AS SELECT date_trunc('hour', at) AS hour, sum(sum) FROM bars GROUP BY 1;
		CREATE MATERIALIZED VIEW best WITH (on_expire = 'keep') AS SELECT max(sum) FROM hours;
		INSERT INTO s VALUES ('a', '@09:00', 10), ('a', '@09:05', 2)`)
	e.minutes.Store(10)
	e.sweep()
	e.do("INSERT INTO s VALUES ('a', '@09:05', 1)")
	e.expect("TABLE best", "3")
}

func TestTTLOnAViewThatFollows(t *testing.T) {
	const define = "CREATE OR REPLACE MATERIALIZED VIEW v MIGRATE TO TARGET old USING TTL 10 MINUTES ON COLUMN at AS SELECT at, sum(x) FROM t GROUP BY at;"
	e := newExpiring(t, "CREATE TABLE t (at timestamptz, x int); INSERT INTO t VALUES ('@08:00', 1), ('@09:00', 2), ('@09:05', 4), ('@09:06', 32);"+define)
	e.minutes.Store(10)
	e.do("DELETE FROM t WHERE x < 4; INSERT INTO t VALUES ('@09:00', 8)")
	e.expectCounts("v", 2, 1)

	// Building the view again sends nothing twice, and loses nothing that was due.
	e.minutes.Store(15)
	e.do("ALTER TABLE t ADD COLUMN note text;" + define)
	e.sweep()
	e.expect("TABLE v", "09:06|32")
	e.expectMigrated("08:00,1,f 09:00,2,f 09:00,8,t 09:05,4,f")
}

func TestReplacingAViewMigratesWhatIsDueAsOnTime(t *testing.T) {
	e := newExpiring(t, bars+"INSERT INTO s VALUES ('a', '@09:00', 1), ('a', '@09:05', 2)")
	e.minutes.Store(10)
	e.do("CREATE OR REPLACE MATERIALIZED VIEW bars MIGRATE TO TARGET old USING TTL 10 MINUTES ON COLUMN at AS SELECT at, sum(x), count(*) FROM s GROUP BY at")
	e.expectCounts("bars", 1, 0)
	e.expectMigrated("09:00,1,0,f")
}

func TestSweepsAmongWritersMigrateEachRowOnce(t *testing.T) {
	e := newExpiring(t, bars+"CREATE MATERIALIZED VIEW ever WITH (on_expire = 'keep') AS SELECT sum(sum) FROM bars")
	done := make(chan struct{})
	for range 3 {
		go func() {
			defer func() { done <- struct{}{} }()
			for range 100 {
				e.do("INSERT INTO s SELECT 'a', '@09:00'::timestamptz + n * interval '1 minute', 1 FROM generate_series(1, 10) n")
			}
		}()
	}
	for finished := 0; finished < 3; e.sweep() {
		select {
		case <-done:
			finished++
		case <-time.After(time.Millisecond):
			e.minutes.Add(1)
		}
	}
	e.minutes.Add(100)
	e.sweep()
	e.expect("TABLE ever", "3000")
	total := 0
	for _, row := range e.migrated() {
		sum, err := strconv.Atoi(strings.Split(row, ",")[1])
		check(t, err)
		total += sum
	}
	e.equal("migrated", strconv.Itoa(total), "3000")
}
