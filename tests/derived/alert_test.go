package derived

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	exportedTime = regexp.MustCompile(`,\d{4}-[^,]*`)
	notifiedTime = regexp.MustCompile(`"at":"\d{4}-[^"]*",`)
)

// expectAlerts is expectExport without the column at.
func (db *database) expectAlerts(alert string, rows ...string) {
	db.Helper()
	db.compare("the export of "+alert, exportedTime.ReplaceAllString(strings.Join(db.exported(alert), "\n"), ""), rows)
}

// expectNotified compares, without their times, all the payloads that a listener has been sent.
func (db *database) expectNotified(payloads ...string) {
	db.Helper()
	db.run("LISTEN marks", "NOTIFY marks")
	var got []string
	for {
		n, err := db.conn.WaitForNotification(db.Context())
		if err != nil {
			db.Fatal(err)
		}
		if n.Channel == "marks" {
			break
		}
		got = append(got, notifiedTime.ReplaceAllString(n.Payload, ""))
	}
	db.run("UNLISTEN marks")
	db.compare("notifications", strings.Join(got, "\n"), payloads)
}

func TestAlertIsRaisedOnceAcrossSIGKILL(t *testing.T) {
	db := start(t, `CREATE STREAM s (k text, x int);
		CREATE ALERT high EXPORT TO TARGET files AS SELECT k, sum(x) FROM s GROUP BY k HAVING sum(x) >= 10;
		CREATE VIEW history AS SELECT state, count(*), max(at) FROM high GROUP BY state`)
	db.run("INSERT INTO s VALUES ('a', 4)", "INSERT INTO s VALUES ('a', 7)", "BEGIN; INSERT INTO s VALUES ('b', 50); ROLLBACK")
	db.crash()
	db.run("INSERT INTO s VALUES ('a', 1)", "INSERT INTO s VALUES ('b', 50); INSERT INTO s VALUES ('b', -50)")
	db.crash()
	db.expect("SELECT name, payload->>'k', payload->>'sum', at = (SELECT max FROM history) FROM weir_alerts", "high|a|12|t")
	db.run("INSERT INTO s VALUES ('a', -5)")
	db.crash()
	db.expect("TABLE weir_alerts")
	db.expect("SELECT state, count FROM history ORDER BY 1", "cleared|1", "raised|1")
	db.expectAlerts("high", "raised,a,11", "cleared,a,12")
}

func TestChangedValueIsNeitherRaisedNorCleared(t *testing.T) {
	db := start(t, `CREATE TABLE stock (id int PRIMARY KEY, shelf int, qty int); INSERT INTO stock VALUES (1, 1, 2), (2, 1, 9);
		CREATE TABLE shelf (id int PRIMARY KEY, name text); INSERT INTO shelf VALUES (1, 'top');
		CREATE MATERIALIZED VIEW totals AS SELECT shelf, sum(qty) FROM stock GROUP BY shelf;
		CREATE MATERIALIZED VIEW few AS SELECT qty, id FROM stock WHERE qty < 10`)
	db.run(`CREATE ALERT low EXPORT TO TARGET files AS SELECT qty FROM stock WHERE qty < 5;
		CREATE ALERT fewer EXPORT TO TARGET files AS SELECT qty FROM few WHERE qty < 5;
		CREATE ALERT bare EXPORT TO TARGET files AS SELECT name, sum FROM totals JOIN shelf ON id = shelf WHERE sum < 10`)
	db.run("UPDATE stock SET qty = 1 WHERE id = 1", "UPDATE stock SET qty = 1", "UPDATE shelf SET name = 'upper'", "UPDATE stock SET qty = 4")
	db.expect("SELECT name, payload->>'qty', payload->>'sum', at IS NOT NULL FROM weir_alerts WHERE name <> 'fewer'", "low|4|NULL|t", "low|4|NULL|t", "bare|NULL|8|t")
	db.run("ALTER TABLE stock ADD COLUMN r float8 DEFAULT random()", "TRUNCATE stock; INSERT INTO stock VALUES (2, 1, 3)", "UPDATE stock SET qty = 20")
	db.expectAlerts("low", "raised,2", "raised,1", "cleared,4", "cleared,3")
	db.expectAlerts("fewer", "raised,2", "raised,1", "cleared,4", "cleared,3")
	db.expectAlerts("bare", "raised,top,2", "cleared,upper,3")
}

func TestFailingColumnOfASourceFailsNoWriter(t *testing.T) {
	db := start(t, `CREATE STREAM s (k text, a int, b int); CREATE VIEW v AS SELECT k, sum(a) / sum(b) AS ratio FROM s GROUP BY k;
		CREATE ALERT over EXPORT TO TARGET files AS SELECT * FROM v WHERE ratio > 2;
		CREATE ALERT worst EXPORT TO TARGET files AS SELECT max(ratio) FROM v HAVING max(ratio) > 2;
		CREATE ALERT own EXPORT TO TARGET files AS SELECT k FROM s GROUP BY k HAVING sum(a) / sum(b) > 2`)
	db.run("INSERT INTO s VALUES ('x', 9, 0), ('y', 1, 1)", "INSERT INTO s VALUES ('x', 0, 1)", "INSERT INTO s VALUES ('x', 0, -1)")
	db.expectAlerts("over", "raised,x,9", "cleared,x,9")
	db.expectAlerts("worst", "raised,9", "cleared,9")
	db.expectAlerts("own", "raised,x", "cleared,x")
}

func TestAlertOnRowsOfAStream(t *testing.T) {
	db := start(t, "CREATE STREAM s (x int); CREATE ALERT big EXPORT TO TARGET files AS SELECT x FROM s WHERE x > 5; LISTEN big")
	db.run("INSERT INTO s VALUES (6), (1), (6)")
	db.expectNotified(`{"state":"raised","x":6}`, `{"state":"raised","x":6}`)
	db.expectAlerts("big", "raised,6", "raised,6")
	db.expect("TABLE weir_alerts")
}

func TestListenersGetWhatTheirRolesMayRead(t *testing.T) {
	db := start(t, `CREATE TABLE t (id int PRIMARY KEY, team text); CREATE ALERT a AS TABLE t;
		CREATE TABLE member (name text, team text); INSERT INTO member VALUES ('ann', 'red');
		CREATE ROLE ann; CREATE ROLE bob; GRANT SELECT ON a, member TO ann; LISTEN a`)
	ann, bob := db.as("ann"), db.as("bob")
	ann.run("LISTEN a")
	bob.run("LISTEN a")
	const one, two, three = `{"state":"raised","id":1,"team":"blue"}`, `{"state":"raised","id":2,"team":"red"}`, `{"state":"cleared","id":2,"team":"red"}`
	db.run("INSERT INTO t VALUES (1, 'blue')")
	if n, err := ann.conn.WaitForNotification(t.Context()); err != nil || n.PID != 0 || notifiedTime.ReplaceAllString(n.Payload, "") != one {
		t.Fatalf("an idle listener got %v, %v", n, err)
	}
	db.run("CREATE POLICY p ON t USING (true)", "INSERT INTO t VALUES (2, 'red')")
	ann.expectNotified()
	ann.expect("TABLE weir_alerts")
	db.run("CREATE POLICY own ON a USING (team IN (SELECT team FROM member WHERE name = current_user) AND at > now() - interval '1 hour')")
	ann.expect("SELECT payload->>'id' FROM weir_alerts", "2")
	bob.expect("TABLE weir_alerts")
	db.run("DELETE FROM t")
	ann.expectNotified(three)
	bob.expectNotified()
	db.expectNotified(one, two, `{"state":"cleared","id":1,"team":"blue"}`, three)
	db.run("GRANT SELECT ON ALERT a TO bob; DROP POLICY own ON a; CREATE POLICY loop ON a USING (EXISTS (TABLE weir_alerts)); INSERT INTO t VALUES (3)")
	bob.refuse("TABLE weir_alerts", "42P17", "recursion")
}

func TestAlertIsOneObject(t *testing.T) {
	db := start(t, `CREATE STREAM s (x int); CREATE ALERT a AS SELECT count(*) FROM s; CREATE ALERT IF NOT EXISTS a AS SELECT 1;
		CREATE ROLE ann; CREATE SCHEMA ops; CREATE VIEW v AS SELECT count(*) FROM a`)
	db.expect("SELECT relname FROM pg_class WHERE oid >= 16384", "s", "a", "v")
	db.expect("SELECT name FROM weir_views", "v")
	if status, _ := db.server.Get(t, "/metrics"); status != 200 {
		t.Errorf("/metrics answers %d", status)
	}
	db.refuse("DROP STREAM s", "2BP01", "alert a depends on stream s\nmaterialized view v")
	db.run("ALTER ALERT a RENAME TO b; ALTER ALERT b SET SCHEMA ops; ALTER ALERT ops.b OWNER TO ann; COMMENT ON ALERT ops.b IS 'x'")
	db.crash()
	db.expect("SELECT schema, name FROM weir_alerts", "ops|b")
	db.run("DROP ALERT ops.b CASCADE; DROP ALERT IF EXISTS a; DROP ROLE ann; DROP SCHEMA ops")
	db.expect("SELECT views FROM weir_streams", "0")
	db.run("DROP STREAM s")
}

func TestAlertsAlternateUnderWritersAndSIGKILL(t *testing.T) {
	const query = "SELECT k FROM totals WHERE sum % 3 = 0"
	db := start(t, `CREATE STREAM a (id int, k int, x int); CREATE STREAM b (id int, k int, x int);
		CREATE STREAM input AS TABLE a UNION ALL TABLE b; CREATE VIEW totals AS SELECT k, sum(x) FROM input GROUP BY k;
		CREATE ALERT round EXPORT TO TARGET files AS `+query+"; "+rejectPoison)
	writers := newWriters(5, 20)
	for range 3 {
		writeUntilKilled(db, writers)
	}
	raised, lines := map[string]bool{}, db.exported("round")
	for i, line := range lines {
		fields := strings.Split(line, ",")
		if raised[fields[2]] == (fields[0] == "raised") {
			t.Fatalf("row %d, %s, repeats the state of its group", i, line)
		}
		if raised[fields[2]] = true; fields[0] == "cleared" {
			delete(raised, fields[2])
		}
	}
	if len(lines) < 100 {
		t.Errorf("only %d rows were exported", len(lines))
	}
	db.expect("SELECT k::text FROM ("+query+") AS q ORDER BY 1", slices.Sorted(maps.Keys(raised))...)
	db.expect("SELECT payload->>'k' FROM weir_alerts WHERE at IS NOT NULL ORDER BY 1", slices.Sorted(maps.Keys(raised))...)
}

func TestAlertsOwnErrorsFailNoWriter(t *testing.T) {
	db := start(t, `CREATE STREAM s (x int, f float8); CREATE TABLE t (x int); CREATE VIEW v AS SELECT sum(f) FROM s;
		CREATE ALERT raw EXPORT TO TARGET files AS SELECT x, 10 / x FROM s WHERE 10 / (x - 1) < 0;
		CREATE ALERT keyed EXPORT TO TARGET files AS SELECT 10 / x AS k, sum(10 / x), count(*) FILTER (WHERE 10 / x > 0) FROM s GROUP BY 1;
		CREATE ALERT timed EXPORT TO TARGET files AS SELECT count(*) FROM s WHERE to_timestamp(4e9 / x) > now() - interval '1 hour' HAVING count(*) > 0;
		CREATE ALERT stored EXPORT TO TARGET files AS SELECT min(10 / x) FROM t HAVING count(*) > 0;
		CREATE ALERT huge EXPORT TO TARGET files AS SELECT sum FROM v WHERE sum > 0`)
	db.run("INSERT INTO s VALUES (0, 1), (1, 1); INSERT INTO t VALUES (0)", "INSERT INTO s VALUES (1, 1e308), (1, 1e308); DELETE FROM t")
	db.expectAlerts("raw", "raised,0,")
	db.expectAlerts("keyed", "raised,,,0", "raised,10,10,1")
	db.expectAlerts("timed", "raised,1")
	db.expectAlerts("stored", "raised,", "cleared,")
	db.expectAlerts("huge", "raised,2", "cleared,2")
}

func TestAlertWithALimit(t *testing.T) {
	db := start(t, `CREATE STREAM s (k text, x int); CREATE TABLE t (x int); INSERT INTO t VALUES (1), (1), (1), (2);
		CREATE ALERT top EXPORT TO TARGET files AS SELECT k, count(*) FROM s GROUP BY k ORDER BY sum(x) DESC LIMIT 2;
		CREATE ALERT later EXPORT TO TARGET files AS SELECT x FROM t ORDER BY x OFFSET 1 LIMIT 2;
		CREATE ALERT most AS SELECT x FROM t WHERE x > 5 LIMIT 1000; CREATE ALERT nothing AS SELECT x FROM t LIMIT 0`)
	db.run("INSERT INTO s VALUES ('a', 5), ('b', 4), ('c', 3)", "INSERT INTO s VALUES ('b', 2)", "BEGIN; INSERT INTO s VALUES ('z', 50); ROLLBACK")
	db.crash()
	db.run("INSERT INTO s VALUES ('a', -3), ('b', 0)", "INSERT INTO t VALUES (0), (0)")
	db.expect("SELECT name, payload::jsonb - 'at' - 'state', rank() OVER (ORDER BY at) FROM weir_alerts ORDER BY 3, 1",
		`later|{"x": 1}|1`, `top|{"k": "b", "count": 3}|2`, `top|{"k": "c", "count": 1}|3`, `later|{"x": 0}|4`)
	db.run("TRUNCATE t")
	db.expectAlerts("top", "raised,a,1", "raised,b,1", "cleared,a,1", "raised,c,1")
	db.expectAlerts("later", "raised,1", "raised,1", "cleared,1", "raised,0", "cleared,0", "cleared,1")
}
