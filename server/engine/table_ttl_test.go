package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weirdb/weir/deploy"
)

// An agingTable is a database whose clock a test moves, with the table t, whose rows last ten minutes.
type agingTable struct {
	*testing.T
	db      *Database
	dir     string
	minutes atomic.Int64
}

// newAgingTable starts at 12:00, with no sweeps but those that the test asks for.
func newAgingTable(t *testing.T, more string) *agingTable {
	a := &agingTable{T: t, dir: t.TempDir()}
	file := filepath.Join(a.dir, "deployment.yaml")
	check(t, os.WriteFile(file, []byte("export:\n  old: {type: csv, dir: old}\n"), 0o600))
	deployment, err := deploy.Load(file)
	check(t, err)
	noon := time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	a.db = openDatabase(t, Options{Dir: filepath.Join(a.dir, "data"), Deployment: deployment, Clock: func() time.Time {
		return noon.Add(time.Duration(a.minutes.Load()) * time.Minute)
	}})
	a.db.sweeper.stop()
	a.do(`CREATE TABLE t MIGRATE TO TARGET old (k int PRIMARY KEY, u int UNIQUE, at timestamptz) USING TTL 10 MINUTES ON COLUMN at;` + more)
	return a
}

// do commits statements in which @ stands for the start of a time on the test's day.
func (a *agingTable) do(text string) string {
	a.Helper()
	return strings.Join(commit(a.T, a.db, strings.ReplaceAll(text, "@", "2030-01-01 ")), " ")
}

func (a *agingTable) expect(query, want string) {
	a.Helper()
	if got := a.do(query); got != want {
		a.Errorf("%s gave %q, want %q", query, got, want)
	}
}

func (a *agingTable) sweep() { a.db.Sweep(a.Context()) }

// expectMigrated closes the database, and compares the key and weir_late of each exported row.
func (a *agingTable) expectMigrated(want string) {
	a.Helper()
	check(a.T, a.db.Close())
	files, err := filepath.Glob(filepath.Join(a.dir, "old", "*.csv"))
	check(a.T, err)
	var rows []string
	for _, file := range files {
		content, err := os.ReadFile(file)
		check(a.T, err)
		for _, line := range strings.Split(strings.TrimSpace(string(content)), "\n")[1:] {
			fields := strings.Split(line, ",")
			rows = append(rows, fields[0]+fields[len(fields)-1])
		}
	}
	if slices.Sort(rows); strings.Join(rows, " ") != want {
		a.Errorf("migrated %.200q, want %.200q", strings.Join(rows, " "), want)
	}
}

func TestExpiredRowsAreHiddenBeforeTheyAreSwept(t *testing.T) {
	a := newAgingTable(t, `INSERT INTO t VALUES (1, 0, '@12:00'), (2, 2, '@12:01'), (3, 3, NULL), (4, 4, 'infinity')`)
	a.minutes.Store(9)
	a.expect("SELECT k FROM t", "1 2 3 4")
	a.minutes.Store(10)
	a.expect("SELECT k FROM t WHERE 12 / u > 0", "2 3 4")
	a.expect("SELECT k FROM t WHERE k = 1", "")
	a.expect("SELECT k FROM (VALUES (0), (2)) v (u) JOIN t USING (u)", "2")
	a.expect("UPDATE t SET at = '@13:00' WHERE k = 1 RETURNING k", "")
	a.expect("DELETE FROM t WHERE k < 3 RETURNING k", "2")
	a.sweep()
	before := a.db.state.commit.Load()
	if a.sweep(); a.db.state.commit.Load() != before {
		t.Error("a sweep with nothing due made a commit")
	}
	a.expectMigrated("1f")
}

func TestUniqueChecksMeetNoExpiredRow(t *testing.T) {
	a := newAgingTable(t, `INSERT INTO t SELECT i, i, '@12:00' FROM generate_series(1, 8) i`)
	a.minutes.Store(10)
	a.do("INSERT INTO t VALUES (1, 2, '@12:10')")
	a.expect("INSERT INTO t VALUES (3, 4, '@12:10') ON CONFLICT DO NOTHING RETURNING k", "3")
	a.expect("INSERT INTO t VALUES (5, 50, '@12:10'), (1, 0, '@12:10') ON CONFLICT (k) DO UPDATE SET u = 6 RETURNING k, u", "1|6 5|50")
	a.do("UPDATE t SET k = 7 WHERE k = 3")
	a.expect("SELECT k, u FROM t", "1|6 5|50 7|4")
	a.expectMigrated("1f 2f 3f 4f 5f 6f 7f")
}

func TestLateRowsAreNeverStored(t *testing.T) {
	a := newAgingTable(t, "")
	a.do("INSERT INTO t VALUES (1, 1, '@11:00')")
	a.do("INSERT INTO t VALUES (2, 2, '@11:00'), (2, 2, '@12:00'), (2, 2, '-infinity'), (3, 3, '@12:00'), (4, 4, '@12:00')")
	a.do("UPDATE t SET at = CASE k WHEN 3 THEN '@11:00' ELSE at END, u = u + 10")
	a.do("INSERT INTO t VALUES (4, 0, '@11:00') ON CONFLICT (k) DO UPDATE SET at = excluded.at")
	a.expect("SELECT k, u FROM t", "2|12")
	relation, _ := a.db.Catalog().Scope([]string{"public"}).Find("", "t")
	if stored, late := a.db.Stats(relation).Rows, a.db.state.count(counter{relation.ID, lateRows}); stored != 1 || late != 5 {
		t.Errorf("%d rows are stored and %d counted as late, want 1 and 5", stored, late)
	}
	a.expectMigrated("1t 2t 2t 3t 4t")
}

func TestUndoneExpiryMigratesNothing(t *testing.T) {
	a := newAgingTable(t, `INSERT INTO t VALUES (1, 1, '@12:00')`)
	a.minutes.Store(10)
	txn := a.db.Begin(TxnOptions{})
	savepoint := txn.Savepoint()
	run(t, txn, "INSERT INTO t VALUES (1, 1, NULL), (2, 2, '2000-01-01')")
	txn.RollbackTo(savepoint)
	check(t, txn.Commit(t.Context()))
	a.sweep()
	a.expectMigrated("1f")
}

func TestViewsFollowOrKeepExpiredRows(t *testing.T) {
	a := newAgingTable(t, `
		CREATE MATERIALIZED VIEW follows AS SELECT count(*), min(k) FROM t;
		CREATE MATERIALIZED VIEW joins AS SELECT count(*) FROM t a JOIN t b ON a.k = b.u;
		CREATE MATERIALIZED VIEW keeps WITH (on_expire = 'keep') AS SELECT count(*), min(k), lastval(k) FROM t;
		CREATE MATERIALIZED VIEW daily USING TTL 9 DAYS ON COLUMN day WITH (on_expire = 'keep') AS
			SELECT date_trunc('day', at) AS day, count(*) FROM t GROUP BY 1;
		INSERT INTO t VALUES (1, 1, '@12:00'), (2, 2, '@12:00'), (3, 3, '@12:05'), (4, 4, '@12:05')`)
	a.minutes.Store(10)
	a.do("INSERT INTO t VALUES (5, 5, '@11:00'), (2, 2, '@12:10'); DELETE FROM t WHERE k = 4")
	a.sweep()
	a.expect("SELECT * FROM follows, joins", "2|2|2")
	a.expect("SELECT keeps.*, daily.count FROM keeps, daily", "5|1|2|5")
	a.expectMigrated("1f 2f 5t")
}

func TestStreamsJoinNoExpiredRow(t *testing.T) {
	a := newAgingTable(t, `
		CREATE STREAM logins (k int, at timestamptz);
		CREATE MATERIALIZED VIEW online USING TTL 10 MINUTES ON COLUMN seen AS SELECT k, max(at) AS seen FROM logins GROUP BY k;
		CREATE STREAM s (k int);
		CREATE MATERIALIZED VIEW by_table AS SELECT u, count(*) FROM s LEFT JOIN t USING (k) WHERE u IS NOT NULL GROUP BY u;
		CREATE MATERIALIZED VIEW by_view AS SELECT k, count(*) FROM s JOIN online USING (k) GROUP BY k;
		INSERT INTO t VALUES (1, 1, '@12:00'), (2, 2, '@12:05');
		INSERT INTO logins VALUES (1, '@12:00'), (2, '@12:05')`)
	a.do("INSERT INTO s VALUES (1), (2)")
	a.minutes.Store(10)
	a.do("INSERT INTO s VALUES (1), (2)")
	a.expect("SELECT * FROM by_table", "1|1 2|2")
	a.expect("SELECT * FROM by_view", "1|1 2|2")
	a.expectMigrated("")
}

func TestDefinitionsChangeAfterExpiredRowsLeave(t *testing.T) {
	for _, change := range []string{
		"ALTER TABLE t ADD CHECK (k > 2)", "CREATE UNIQUE INDEX ON t (at)", "ALTER TABLE t ALTER u TYPE text", "TRUNCATE t", "DROP TABLE t",
	} {
		t.Run(change, func(t *testing.T) {
			a := newAgingTable(t, `INSERT INTO t VALUES (1, 1, '@12:00'), (2, 2, '@12:00'), (3, 3, '@12:05')`)
			a.minutes.Store(10)
			a.do(change)
			a.sweep()
			a.expectMigrated("1f 2f")
		})
	}
}

func TestSweepCommitsInBatchesAndSparesRenewedRows(t *testing.T) {
	const rows = 5000
	a := newAgingTable(t, fmt.Sprintf(`INSERT INTO t SELECT i, i, '@12:00' FROM generate_series(1, %d) i`, rows))
	a.minutes.Store(10)
	relation, _ := a.db.Catalog().Scope([]string{"public"}).Find("", "t")
	pinned, batches := a.db.state.pin(), 0
	check(t, a.db.eachDue(t.Context(), pinned.disk.Snapshot, relation, a.db.now(), func(ids []string) error {
		if batches++; batches == 1 {
			a.do("INSERT INTO t VALUES (1, 1, '@12:10')")
		}
		return a.db.sweeper.sweepRows(t.Context(), relation, ids, sweepEvery)
	}))
	if a.db.state.unpin(pinned); batches < 2 {
		t.Errorf("the sweep took %d batches", batches)
	}
	a.expect("SELECT k FROM t", "1")
	a.expectMigrated(a.do(fmt.Sprintf("SELECT i || 'f' FROM generate_series(1, %d) i", rows)))
}

func TestTTLOnDatesAndTimesWithoutZone(t *testing.T) {
	a := newAgingTable(t, `
		CREATE TABLE days MIGRATE TO TARGET old (k int, day date) USING TTL 13 HOURS ON COLUMN day;
		CREATE TABLE times MIGRATE TO TARGET old (k int, at timestamp) USING TTL 1 HOURS ON COLUMN at;
		INSERT INTO days VALUES (1, '2030-01-01'), (2, '2030-01-02');
		INSERT INTO times VALUES (3, '@12:00'), (4, '@12:01')`)
	a.minutes.Store(60)
	a.expect("SELECT k FROM days UNION SELECT k FROM times", "2 4")
	a.sweep()
	a.expectMigrated("1f 3f")
}
