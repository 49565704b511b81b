package engine

import (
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
