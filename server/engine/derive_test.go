package engine

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

func TestTimeAloneRaisesAlerts(t *testing.T) {
	e := newExpiring(t, seenSchema+"INSERT INTO s VALUES ('x', '@09:00')")
	e.do(`CREATE ALERT silent EXPORT TO TARGET old AS SELECT k FROM s GROUP BY k HAVING max(at) < now() - interval '2 minutes';
		CREATE ALERT idle EXPORT TO TARGET old AS SELECT count(*) FROM s WHERE at > now() - interval '10 minutes' HAVING count(*) = 0;
		INSERT INTO s VALUES ('a', '@09:00'), ('b', '@09:01')`)
	for _, minutes := range []int64{2, 3, 3, 4} {
		e.minutes.Store(minutes)
		e.sweep()
		e.crash()
	}
	e.do("INSERT INTO s VALUES ('a', '@09:04')")
	// The window empties while the server is down.
	e.minutes.Store(30)
	for range 2 {
		e.crash()
		e.sweep()
	}
	e.expectMigrated("cleared,09:04,a raised,09:03,a raised,09:04,b raised,09:30,0 raised,09:30,a")
}

func TestExpiryReachesChangesAndAlerts(t *testing.T) {
	e := newExpiring(t, seenSchema+`CREATE TABLE t (k text PRIMARY KEY, at timestamptz) USING TTL 5 minutes ON COLUMN at;
		CREATE MATERIALIZED VIEW v USING TTL 5 minutes ON COLUMN at AS SELECT k, max(at) AS at FROM s GROUP BY k;
		CREATE STREAM of_t AS CHANGES OF t; CREATE STREAM of_v AS CHANGES OF v; CREATE ALERT a AS SELECT k FROM v;
		CREATE VIEW seen AS SELECT op, k, count(*)
			FROM (SELECT weir_op, k FROM of_t UNION ALL SELECT weir_op, k FROM of_v UNION ALL SELECT state, k FROM a) AS ops (op, k) GROUP BY 1, 2;
		CREATE VIEW lately AS SELECT count(*) FROM a WHERE at > now() - interval '3 minutes'`)
	e.do("INSERT INTO s VALUES ('v', '@09:00'), ('late', '@08:00'); INSERT INTO t VALUES ('t', '@09:00'), ('late', '@08:00')")
	e.expect("TABLE seen", "add|t|1 add|v|1 raised|v|1")
	e.minutes.Store(5)
	e.sweep()
	e.expect("TABLE seen", "add|t|1 add|v|1 cleared|v|1 raised|v|1 remove|t|1 remove|v|1")
	e.expect("TABLE lately", "1")
}

func TestBarsExampleExportsBarsOnceFinal(t *testing.T) {
	script, err := os.ReadFile("../../examples/bars.sql")
	check(t, err)
	e := newExpiring(t, strings.ReplaceAll(string(script), "TARGET bars", "TARGET old"))
	const byVolume = "ACME,41.20,41.90,40.85,40.85,10500"
	e.seconds.Store(69)
	e.do("INSERT INTO trade VALUES ('GLBX', 7.15, 2000, '@09:00:59')")
	e.sweep()
	e.expectMigrated(byVolume)
	e.seconds.Store(70)
	e.sweep()
	e.crash()
	e.do("INSERT INTO trade VALUES ('GLBX', 7.00, 100, '@09:00:58')")
	e.expect("TABLE minute_bar", "")
	e.expectMigrated("ACME,09:00,41.20,41.90,40.85,41.05,10700,41.34,f " + byVolume +
		" GLBX,09:00,7.00,7.00,7.00,7.00,100,7.00,t GLBX,09:00,7.05,7.15,7.05,7.15,4000,7.12,f")
}

func TestErrorBelowChangesDoesNotStopTime(t *testing.T) {
	e := newExpiring(t, seenSchema+`CREATE VIEW v AS SELECT count(*) AS n FROM s WHERE at > now() - interval '5 minutes';
		CREATE STREAM c AS CHANGES OF v; CREATE STREAM d EXPORT TO TARGET old AS SELECT n, 10 / n FROM c;
		CREATE STREAM w EXPORT TO TARGET old AS SELECT sum(20 / n), count(*) FROM c WINDOW CLOSE WHEN count(*) = 2;
		CREATE VIEW below AS SELECT sum(30 / n) AS total, min(n) AS least FROM c; CREATE MATERIALIZED VIEW lowest AS SELECT 10 / least FROM below;
		CREATE TABLE t (x int, at timestamptz) USING TTL 5 minutes ON COLUMN at; CREATE ALERT a AS SELECT x FROM t;
		CREATE VIEW cleared AS SELECT count(*), sum(1 / (state = 'raised')::int) FROM a`)
	e.do("INSERT INTO s VALUES ('a', '@09:00'); INSERT INTO t VALUES (1, '@09:00')")
	e.minutes.Store(6)
	e.sweep()
	e.expect("SELECT * FROM v, below, lowest, cleared", "0|30|0|NULL|2|1")
	e.expectMigrated("0, 0, 1,10 20,2")
}

func TestAlertOnRowsInAWindow(t *testing.T) {
	e := newExpiring(t, seenSchema+"CREATE ALERT a EXPORT TO TARGET old AS SELECT k FROM s WHERE x > 5 AND at > now() - interval '5 minutes'")
	e.do("INSERT INTO s VALUES ('a', '@09:00', 6), ('a', '@09:02', 7), ('b', '@09:00', 1), ('old', '@08:00', 9)")
	for _, minutes := range []int64{6, 8} {
		e.minutes.Store(minutes)
		e.crash()
		e.sweep()
	}
	e.expectMigrated("cleared,09:06,a cleared,09:08,a raised,09:00,a raised,09:00,a")
}

// What an alert has raised and not cleared must be what its query gives over a table of all the rows.
func TestRankedAlertsAgreeWithQueries(t *testing.T) {
	const columns = " (id int, k int, at timestamptz, x int);"
	e := newExpiring(t, "CREATE STREAM s"+columns+"CREATE TABLE kept"+columns+"CREATE TABLE t (id int PRIMARY KEY, k int, at timestamptz, x int)")
	var queries []string
	for _, source := range []string{"s", "t"} {
		for _, query := range []string{
			"SELECT k FROM @ GROUP BY k ORDER BY sum(x) DESC, k LIMIT 3",
			"SELECT k FROM @ GROUP BY k HAVING sum(x) > 12 ORDER BY avg(x), k DESC OFFSET 2 LIMIT 2",
			"SELECT k FROM @ WHERE at > now() - interval '1 hour' GROUP BY k ORDER BY count(*) DESC, k LIMIT 4",
			"SELECT k FROM @ GROUP BY k ORDER BY max(at) < now() - interval '20 minutes' DESC, k NULLS FIRST LIMIT 2",
			"SELECT k FROM @ WHERE at > now() - interval '1 hour' ORDER BY x, k LIMIT 7",
		} {
			e.do(fmt.Sprintf(`CREATE ALERT a%[1]d AS %[2]s; CREATE VIEW raised%[1]d AS
				SELECT k, sum(CASE state WHEN 'raised' THEN 1 ELSE -1 END) AS n FROM a%[1]d GROUP BY k`, len(queries), strings.ReplaceAll(query, "@", source)))
			queries = append(queries, strings.ReplaceAll(query, "@", strings.ReplaceAll(source, "s", "kept")))
		}
	}
	random := rand.New(rand.NewPCG(6, 6))
	e.seconds.Store(30)
	for id := range 150 {
		row := fmt.Sprintf(" VALUES (%d, nullif(%d, 0), now() - interval '31 seconds', %d);", id, random.IntN(12), random.IntN(19)-6)
		e.do("INSERT INTO s" + row + "INSERT INTO kept" + row + "INSERT INTO t" + row +
			fmt.Sprintf("UPDATE t SET x = -x WHERE id %% 9 = %d; DELETE FROM t WHERE id %% 40 = %d", random.IntN(30), random.IntN(90)))
		if e.minutes.Add(random.Int64N(6)); id%50 == 25 {
			e.crash()
		}
		e.sweep()
		for i, query := range queries {
			e.expect(fmt.Sprintf("SELECT k, n FROM raised%d WHERE n <> 0", i), e.do("SELECT k, count(*) FROM ("+query+") q GROUP BY k"))
		}
		if t.Failed() {
			t.Fatal("after row", id)
		}
	}
}
