package engine

import (
	"fmt"
	"testing"
)

const lastTen = " FROM s WHERE at > now() - interval '10 minutes'"

// at moves the clock to so many minutes past 09:00.
func (e *expiring) at(minutes int64) { e.minutes.Store(minutes) }

func TestOldRowDoesNotEnterWindow(t *testing.T) {
	e := newExpiring(t, seenSchema+"CREATE MATERIALIZED VIEW v AS SELECT count(*)"+lastTen)
	e.do("INSERT INTO s (at) VALUES (now()), (now() - interval '1 hour'), (now() - interval '10 minutes'), (NULL), ('-infinity')")
	e.expect("TABLE v", "1")
}

func TestWindowEmptiesWhenIdle(t *testing.T) {
	e := newExpiring(t, seenSchema+"CREATE MATERIALIZED VIEW v AS SELECT count(*) AS n"+lastTen+"; CREATE MATERIALIZED VIEW w AS SELECT sum(n) FROM v")
	e.do("INSERT INTO s (at) VALUES (now()), ('@09:03')")
	for minutes, want := range []string{9: "2", 10: "1", 12: "1", 13: "0"} {
		if e.at(int64(minutes)); want != "" {
			e.expect("TABLE w", want)
			e.expect("TABLE v", want)
		}
	}
}

func TestRowsLeaveDuringDowntime(t *testing.T) {
	e := newExpiring(t, seenSchema+"CREATE MATERIALIZED VIEW v AS SELECT k, max(x)"+lastTen+" GROUP BY k")
	e.do("INSERT INTO s VALUES ('a', '@08:55', 9), ('a', '@09:00', 1), ('b', '@08:51', 5)")
	e.at(6)
	e.crash()
	e.expect("TABLE v", "a|1")
	e.crash()
	e.expect("SELECT * FROM v WHERE k = 'a'", "a|1")
	e.expect("SELECT groups FROM weir_views", "1")
}

func TestNothingIsWrittenUntilSomethingIsDue(t *testing.T) {
	e := newExpiring(t, seenSchema+"CREATE MATERIALIZED VIEW v AS SELECT count(*)"+lastTen+
		"; CREATE MATERIALIZED VIEW silent AS SELECT k FROM s GROUP BY k HAVING max(at) < now() - interval '2 minutes'")
	e.sweep()
	e.do("INSERT INTO s VALUES ('a', now()); ")
	e.do("INSERT INTO s VALUES ('a', '@09:05')")
	commits := func(minutes ...int64) string {
		before := e.db.state.commit.Load()
		for _, minute := range minutes {
			e.at(minute)
			e.sweep()
			e.do("SELECT * FROM v, silent")
		}
		return fmt.Sprint(e.db.state.commit.Load() - before)
	}
	e.equal("while nothing changes", commits(1, 3, 6, 7), "0")
	e.equal("as the host falls silent", commits(8, 9), "1")
	e.equal("as the rows leave", commits(10, 11, 15), "2")
	e.equal("ever after", commits(16, 1000), "0")
}

func TestSilentHosts(t *testing.T) {
	e := newExpiring(t, seenSchema+`
		CREATE MATERIALIZED VIEW silent AS SELECT k FROM s GROUP BY k HAVING max(at) < now() - interval '2 minutes';
		CREATE MATERIALIZED VIEW hosts AS SELECT k, now() - max(at) <= '2 minutes' AS up FROM s GROUP BY k;
		CREATE MATERIALIZED VIEW down AS SELECT count(*) FROM hosts WHERE NOT up;
		CREATE MATERIALIZED VIEW late AS SELECT count(*) FROM s HAVING now() >= '2027-01-04 09:04+00'`)
	e.do("INSERT INTO s VALUES ('a', now()), ('b', '@09:01'), ('c', '@08:00')")
	e.expect("TABLE silent", "c")
	e.at(3)
	e.expect("TABLE silent", "a c")
	e.expect("TABLE down", "2")
	e.expect("TABLE late", "")
	e.do("INSERT INTO s VALUES ('c', now())")
	e.at(4)
	e.crash()
	e.expect("TABLE hosts", "a|f b|f c|t")
	e.expect("TABLE late", "4")
}

func TestAlertFiresAsTimePasses(t *testing.T) {
	e := newExpiring(t, seenSchema+`
		CREATE ALERT quiet AS SELECT count(*) AS n`+lastTen+` HAVING count(*) = 0;
		CREATE ALERT silent AS SELECT k FROM s GROUP BY k HAVING max(at) < now() - interval '2 minutes';
		CREATE MATERIALIZED VIEW v AS SELECT k, count(*)`+lastTen+` GROUP BY k;
		CREATE STREAM changes AS CHANGES OF v;
		CREATE MATERIALIZED VIEW ops AS SELECT weir_op, count(*) FROM changes GROUP BY 1;
		CREATE MATERIALIZED VIEW quiets AS SELECT lastval(state) FROM quiet;
		CREATE MATERIALIZED VIEW silences AS SELECT k, lastval(state), max(at) FROM silent GROUP BY k`)
	e.do("INSERT INTO s VALUES ('a', now())")
	e.expect("TABLE quiets", "cleared")
	e.at(3)
	e.sweep()
	e.expect("TABLE silences", "a|raised|09:03")
	e.at(10)
	e.sweep()
	e.expect("TABLE quiets", "raised")
	e.expect("TABLE ops", "add|1 remove|1")
}

func TestFloatSumForgetsRowsThatLeft(t *testing.T) {
	for _, kind := range []string{"STREAM", "TABLE"} {
		e := newExpiring(t, "CREATE "+kind+" s (at timestamptz, x float8); CREATE MATERIALIZED VIEW v AS SELECT sum(x), var_pop(x)"+lastTen)
		e.do("INSERT INTO s VALUES ('@09:00', 3), ('@08:55', 1e17), ('@08:56', 'NaN'), ('@08:57', 'Infinity')")
		e.expect("TABLE v", "NaN|NaN")
		e.at(7)
		e.expect("TABLE v", "3|0")
	}
}

func TestRowsOfTheFutureWait(t *testing.T) {
	for _, kind := range []string{"STREAM", "TABLE"} {
		e := newExpiring(t, "CREATE "+kind+` s (k text, at timestamptz);
			CREATE MATERIALIZED VIEW v WITH (step = '7 minutes') AS SELECT k, count(*) FROM s WHERE at BETWEEN now() - interval '1 hour' AND now() GROUP BY k`)
		e.at(1)
		e.do("INSERT INTO s VALUES ('now', now()), ('soon', now() + interval '1 microsecond'), ('later', '@09:30'), ('never', 'infinity')")
		e.expect("TABLE v", "now|1")
		e.expect("SELECT * FROM v WHERE k = 'later'", "")
		e.at(29)
		e.expect("TABLE v", "now|1 soon|1")
		e.at(37)
		e.expect("TABLE v", "later|1 now|1 soon|1")
		e.at(60)
		e.expect("TABLE v", "later|1 now|1 soon|1")
		e.at(68)
		e.expect("TABLE v", "later|1")
	}
}

func TestEditsOfWindow(t *testing.T) {
	const query = " AS SELECT k, sum(x) AS total%s FROM s WHERE at BETWEEN now() - interval '10 minutes' AND now() GROUP BY k%s"
	e := newExpiring(t, seenSchema+"CREATE MATERIALIZED VIEW v"+fmt.Sprintf(query, "", "")+"; CREATE INDEX ON v (total)")
	e.do("INSERT INTO s VALUES ('a', '@08:55', 1), ('a', '@09:00', 2), ('a', '@09:02', 4), ('b', '@09:00', 8), ('b', '@09:03', 16)")
	e.expect("DELETE FROM v WHERE k = 'b' RETURNING total", "8")
	e.expect("TABLE v", "a|3")
	e.do("CREATE OR REPLACE MATERIALIZED VIEW v WITH (step = '1 minute')" + fmt.Sprintf(query, ", max(x)", " HAVING max(at) IS NULL OR max(at) <= now()"))
	e.do("INSERT INTO s VALUES ('a', '@08:56', 32)")
	e.at(3)
	e.expect("SELECT k, total, max FROM v WHERE k = 'a'", "a|39|32")
	e.expect("SELECT k FROM v WHERE total = 16", "b")
	e.at(7)
	e.expect("SELECT k FROM v WHERE total = 6", "a")
	e.expect("SELECT combine(total) FROM v", "22")
	e.do("TRUNCATE v")
	e.at(20)
	e.expect("TABLE v", "")
}

func TestTransactionSeesItsRowsInWindow(t *testing.T) {
	for _, kind := range []string{"STREAM", "TABLE"} {
		e := newExpiring(t, "CREATE "+kind+" s (at timestamptz); CREATE MATERIALIZED VIEW v AS SELECT count(*)"+lastTen)
		e.do("INSERT INTO s VALUES ('@08:55')")
		txn := e.db.Begin(TxnOptions{})
		e.equal("own rows", e.in(txn, "INSERT INTO s VALUES (now()), ('@08:00'), ('@08:52'); TABLE v"), "3")
		e.expect("TABLE v", "1")
		e.at(3)
		check(t, txn.Commit(t.Context()))
		e.expect("TABLE v", "2")
	}
}

func TestWindowWithTTL(t *testing.T) {
	e := newExpiring(t, seenSchema+"CREATE MATERIALIZED VIEW v MIGRATE TO TARGET old USING TTL 5 MINUTES ON COLUMN seen AS SELECT k, max(at) AS seen, count(*)"+lastTen+" GROUP BY k")
	e.do("INSERT INTO s VALUES ('a', '@08:52'), ('a', '@09:00')")
	e.at(3)
	e.expect("TABLE v", "a|09:00|1")
	e.at(5)
	e.expect("TABLE v", "")
	e.sweep()
	e.equal("migrated", fmt.Sprint(e.migrated()), "[a,09:00,1,f]")
}

func TestViewsThatFollowTTLDoNotLag(t *testing.T) {
	e := newExpiring(t, seenSchema+`
		CREATE MATERIALIZED VIEW v USING TTL 5 MINUTES ON COLUMN at AS SELECT at, count(*) AS n FROM s GROUP BY at;
		CREATE MATERIALIZED VIEW w WITH (on_expire = 'follow') AS SELECT sum(n) AS n FROM v;
		CREATE TABLE t (at timestamptz) USING TTL 5 MINUTES ON COLUMN at;
		CREATE MATERIALIZED VIEW u AS SELECT count(*) AS m FROM t;
		CREATE MATERIALIZED VIEW both_ AS SELECT n, m FROM w, u`)
	e.do("INSERT INTO s (at) VALUES ('@09:00'), ('@09:01'); INSERT INTO t VALUES ('@09:00'), ('@09:02')")
	e.at(5)
	e.expect("TABLE both_", "1|1")
	e.at(7)
	e.expect("TABLE u", "0")
}

func TestClockThatGoesBack(t *testing.T) {
	e := newExpiring(t, "CREATE TABLE s (at timestamptz, x int); CREATE MATERIALIZED VIEW v AS SELECT x, count(*)"+lastTen+" GROUP BY x")
	e.do("INSERT INTO s VALUES ('@09:00', 1), ('@09:00', 2)")
	e.at(10)
	e.expect("TABLE v", "")
	e.at(5)
	e.do("DELETE FROM s WHERE x = 1")
	check(t, e.db.checkpointer.checkpoint())
	e.crash()
	e.do("DELETE FROM s; INSERT INTO s VALUES ('@09:05', 2)")
	e.expect("TABLE v", "2|1")
}

func TestWindowLevelsOff(t *testing.T) {
	e := newExpiring(t, seenSchema+"CREATE MATERIALIZED VIEW v AS SELECT x, count(*), approx_count_distinct(k)"+lastTen+" GROUP BY x")
	sizeAfter := func(minutes int64) int64 {
		for range minutes {
			e.minutes.Add(1)
			e.do("INSERT INTO s SELECT i % 7, now() - i * interval '30 ms', i % 20 FROM generate_series(0, 1999) i")
		}
		return e.db.state.cacheBytes.Load()
	}
	early := sizeAfter(20)
	if late := sizeAfter(80); late > early*5/4 {
		t.Errorf("the view took %d bytes after 20 minutes, and %d after 100", early, late)
	}
	e.expect("SELECT sum(count) BETWEEN 20000 AND 20400 FROM v", "t")
}

func TestErrorOfViewOnWindowDoesNotStopTime(t *testing.T) {
	e := newExpiring(t, seenSchema+"CREATE MATERIALIZED VIEW v AS SELECT count(*) AS n"+lastTen+"; CREATE MATERIALIZED VIEW w AS SELECT 10 / n AS share FROM v")
	e.do("INSERT INTO s (at) VALUES (now())")
	e.expect("TABLE w", "10")
	e.at(10)
	e.expect("TABLE v", "0")
	e.do("INSERT INTO s (at) VALUES (now()), (now())")
	e.expect("TABLE w", "5")
}

func TestSnapshotKeepsItsWindow(t *testing.T) {
	for _, kind := range []string{"STREAM", "TABLE"} {
		e := newExpiring(t, "CREATE "+kind+" s (at timestamptz, x int); CREATE MATERIALIZED VIEW v AS SELECT max(x), count(DISTINCT x)"+lastTen)
		const insert = "INSERT INTO s SELECT now() - i * interval '10 seconds', %d + i FROM generate_series(0, 59) i"
		e.do(fmt.Sprintf(insert, 0))
		reader := e.db.Begin(TxnOptions{Isolation: RepeatableRead})
		e.equal("at first", e.in(reader, "TABLE v"), "59|60")
		e.do(fmt.Sprintf(insert, 100))
		e.at(5)
		e.expect("TABLE v", "129|60")
		e.equal("later", e.in(reader, "TABLE v"), "59|60")
		reader.Rollback()
	}
}
