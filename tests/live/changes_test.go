package live

import (
	"strings"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

const schema = `CREATE STREAM s (k text, x int); CREATE TABLE t (id int PRIMARY KEY, x int);`

func TestHavingGivesOneAdditionAndOneRemoval(t *testing.T) {
	const query = "SELECT k, sum(x) FROM s GROUP BY k HAVING sum(x) >= 10"
	db := setUp(t, schema+"CREATE MATERIALIZED VIEW v AS "+query)
	cursors := []*cursor{db.subscribe("TABLE v"), db.subscribe(query)}
	db.run("INSERT INTO s VALUES ('a', 4)", "INSERT INTO s VALUES ('a', 7)", "INSERT INTO s VALUES ('a', -5)", "INSERT INTO s VALUES ('b', 10)")
	for _, c := range cursors {
		c.expect()
		c.expect("add a|11")
		c.expect("remove a|11")
		c.expect("add b|10")
	}
}

func TestWhatIsRolledBackReachesNobody(t *testing.T) {
	db := setUp(t, schema+"CREATE MATERIALIZED VIEW v AS SELECT count(*) FROM s")
	raw, counted, view, table := db.subscribe("TABLE s"), db.subscribe("SELECT count(*), sum(10 / x) FROM s"), db.subscribe("TABLE v"), db.subscribe("TABLE t")
	db.run("BEGIN; INSERT INTO s VALUES ('a', 1); INSERT INTO t VALUES (1, 1); ROLLBACK")
	db.run(`BEGIN; INSERT INTO s VALUES ('b', 2); SAVEPOINT p; INSERT INTO s VALUES ('c', 0); INSERT INTO t VALUES (2, 2);
		ROLLBACK TO p; INSERT INTO s VALUES ('d', 5); INSERT INTO t VALUES (3, 3); COMMIT`)
	raw.expect()
	raw.expect("add b|2", "add d|5")
	counted.expect("add 0|NULL")
	counted.expect("update 2|7")
	view.expect("add 0")
	view.expect("update 2")
	table.expect()
	table.expect("add 3|3")
}

func TestRowKeepsItsNumberWhileItsKeyLives(t *testing.T) {
	db := setUp(t, schema+"CREATE TABLE bag (x int); INSERT INTO t VALUES (1, 10), (2, 20); INSERT INTO bag VALUES (1), (1)")
	keyed, bag := db.subscribe("SELECT x FROM t WHERE x < 100"), db.subscribe("TABLE bag")
	keyed.expect("add 10", "add 20")
	db.run("UPDATE t SET x = x + 10", "UPDATE t SET x = x", "UPDATE t SET x = 100 WHERE id = 1", "UPDATE t SET id = 3 WHERE id = 2")
	keyed.expect("update 20", "update 30")
	keyed.expect("remove 20")
	keyed.expect("remove 30", "add 30")

	bag.expect("add 1", "add 1")
	db.run("INSERT INTO bag VALUES (1), (NULL)", "UPDATE bag SET x = 2 WHERE x IS NULL", "TRUNCATE bag")
	bag.expect("add 1", "add NULL")
	bag.expect("remove NULL", "add 2")
	bag.expect("remove 1", "remove 1", "remove 1", "remove 2")
}

func TestOrderAndLimit(t *testing.T) {
	db := setUp(t, schema+"INSERT INTO t VALUES (1, 30), (2, 10), (3, 20), (4, NULL)")
	top := db.subscribe("SELECT id FROM t ORDER BY x DESC NULLS LAST LIMIT 2")
	if got, _ := top.untilMark(); strings.Join(got, ",") != "add 1,add 3" {
		t.Errorf("the present result is %q, and not in order", got)
	}
	db.run("UPDATE t SET x = 5 WHERE id = 2", "UPDATE t SET x = 25 WHERE id = 2", "DELETE FROM t WHERE id < 4")
	top.expect("remove 3", "add 2")
	top.expect("remove 1", "remove 2", "add 4")

	highest := db.subscribe("SELECT k FROM s ORDER BY x DESC LIMIT 2")
	db.run("INSERT INTO s VALUES ('a', 1), ('b', 3), ('c', 2)", "INSERT INTO s VALUES ('d', 2)", "INSERT INTO s VALUES ('e', 9)")
	highest.expect()
	highest.expect("add b", "add c")
	highest.expect("remove c", "add e")
}

func TestStreamCountsFromEachSubscriptionsStart(t *testing.T) {
	db := setUp(t, schema+"INSERT INTO s VALUES ('a', 1)")
	const query = "SELECT k, sum(x) FROM s GROUP BY k"
	early := db.subscribe(query)
	db.run("INSERT INTO s VALUES ('a', 2)")
	late := db.subscribe(query)
	db.run("INSERT INTO s VALUES ('a', 4)")
	early.reach("a|6")
	late.expect()
	late.expect("add a|4")
}

func TestErrorEndsOnlyItsSubscription(t *testing.T) {
	db := setUp(t, schema+"CREATE MATERIALIZED VIEW v AS SELECT k, min(x) x FROM s GROUP BY k")
	var doomed []*cursor
	for _, query := range []string{"SELECT 10 / x FROM s", "SELECT sum(10 / x) FROM s GROUP BY k", "SELECT 10 / min(x) FROM s GROUP BY k", "SELECT 10 / x FROM v", "SELECT 10 / x FROM t"} {
		doomed = append(doomed, db.subscribe(query))
	}
	sound := db.subscribe("SELECT count(*) FROM s")
	db.run("INSERT INTO s VALUES ('a', 5); INSERT INTO t VALUES (1, 5)", "INSERT INTO s VALUES ('a', 0); INSERT INTO t VALUES (2, 0)", "INSERT INTO s VALUES ('a', 1)")
	for _, c := range doomed {
		c.expect()
		c.expect("add 2")
		c.expectEnd("22012")
		harness.Run(t, c.conn, "SELECT 1")
	}
	sound.reach("3")
	db.awaitMetric("weir_subscriptions", 1)
	expectCode(t, "a failing present result", try(t, db.admin, "SUBSCRIBE SELECT 10 / x FROM t"), "22012")
}

func TestBulkLoadKeepsItsOrder(t *testing.T) {
	db := setUp(t, schema)
	raw, last, failing := db.subscribe("SELECT x FROM s WHERE x % 1000 = 0"), db.subscribe("SELECT count(*), lastval(x) FROM s"), db.subscribe("SELECT sum(1 / (x - 299999)) FROM s")
	data := db.run("SELECT 'some key', i FROM generate_series(1, 300000) i")
	if _, err := db.admin.PgConn().CopyFrom(t.Context(), strings.NewReader(data), "COPY s FROM STDIN (DELIMITER '|')"); err != nil {
		t.Fatal(err)
	}
	raw.expect()
	if got, err := raw.untilMark(); strings.Join(got, "\n") != db.run("SELECT 'add ' || i FROM generate_series(1000, 300000, 1000) i") {
		t.Errorf("got %d rows, not in their order: %v", len(got), err)
	}
	last.reach("300000|300000")
	failing.expect("add NULL")
	failing.expectEnd("22012")
}

func TestDerivedStreamsAndAlerts(t *testing.T) {
	db := setUp(t, schema+`CREATE STREAM big AS SELECT k, x FROM s WHERE x > 5;
		CREATE STREAM pairs AS SELECT sum(x) FROM big WINDOW CLOSE WHEN count(*) = 2;
		CREATE STREAM edits AS CHANGES OF t;
		CREATE ALERT high AS SELECT id FROM t WHERE x > 5`)
	big, pairs, sums := db.subscribe("TABLE big"), db.subscribe("TABLE pairs"), db.subscribe("SELECT max(sum) FROM pairs")
	edits, alert := db.subscribe("SELECT id FROM edits"), db.subscribe("SELECT state, id FROM high")
	db.run("INSERT INTO s VALUES ('a', 1), ('b', 6), ('c', 7)", "INSERT INTO t VALUES (1, 9)")
	big.reach("b|6\nc|7")
	pairs.reach("13")
	sums.reach("13")
	edits.reach("1")
	alert.reach("raised|1")
}

func TestRefusals(t *testing.T) {
	db := setUp(t, schema)
	for statement, code := range map[string]string{
		"SUBSCRIBE SELECT 1":                                             "0A000",
		"SUBSCRIBE SELECT random() FROM t":                               "0A000",
		"SUBSCRIBE SELECT rank() OVER (ORDER BY x) FROM t":               "0A000",
		"SUBSCRIBE SELECT * FROM pg_class":                               "0A000",
		"SUBSCRIBE SELECT * FROM t FOR UPDATE":                           "0A000",
		"SUBSCRIBE SELECT * FROM s ORDER BY x":                           "0A000",
		"SUBSCRIBE SELECT array_agg(x) FROM s":                           "0A000",
		"SUBSCRIBE SELECT * FROM s a JOIN s b USING (k)":                 "0A000",
		"SUBSCRIBE SELECT * FROM t WHERE x IN (SELECT id FROM t)":        "0A000",
		"SUBSCRIBE WITH d AS (DELETE FROM t RETURNING *) TABLE d":        "0A000",
		"SUBSCRIBE SELECT * FROM t LIMIT -1":                             "2201W",
		"SUBSCRIBE SELECT * FROM missing":                                "42P01",
		"SUBSCRIBE t":                                                    "42601",
		"EXPLAIN SUBSCRIBE TABLE t":                                      "0A000",
		"COPY (SUBSCRIBE TABLE t) TO 'file'":                             "0A000",
		"DECLARE c SCROLL CURSOR WITH HOLD FOR SUBSCRIBE TABLE t":        "0A000",
		"DECLARE c CURSOR FOR SUBSCRIBE TABLE t; FETCH ABSOLUTE 5 c":     "0A000",
		"INSERT INTO s VALUES ('a', 1); SUBSCRIBE TABLE s":               "25001",
		"SET statement_timeout = 20; COPY (SUBSCRIBE TABLE t) TO STDOUT": "57014",
	} {
		if failure := expectCode(t, statement, try(t, db.admin, statement), code); strings.Contains(failure.Message, "view") {
			t.Errorf("%s: %q speaks of a view", statement, failure.Message)
		}
	}
	db.awaitMetric("weir_subscription_queries", 0)
}
