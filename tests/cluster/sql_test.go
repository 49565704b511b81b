//go:build peers

package cluster

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/weirdb/weir/tests/harness"
)

// A pair is a cluster of two nodes, with a connection to each.
type pair struct {
	*cluster
	a, b *pgx.Conn
}

func TestSQL(t *testing.T) {
	c := newCluster(t, "", "").grow(2)
	for _, test := range []struct {
		name string
		run  func(*testing.T, pair)
	}{
		{"StaleWritesFail", staleWritesFail}, {"UnrelatedWritesPass", unrelatedWritesPass}, {"RacingIncrements", racingIncrements},
		{"Sequences", sequences}, {"DedupKeys", dedupKeys}, {"OrderedStreams", orderedStreams}, {"Time", timePasses},
		{"Notifications", notifications}, {"Subscriptions", subscriptions}, {"Roles", roles},
	} {
		t.Run(test.name, func(t *testing.T) {
			own := &cluster{t: t, nodes: c.nodes}
			test.run(t, pair{own, own.connect(0), own.connect(1)})
		})
	}
}

func staleWritesFail(t *testing.T, p pair) {
	harness.Run(t, p.a, `CREATE TABLE account (id int PRIMARY KEY, n int); INSERT INTO account VALUES (1, 0); CREATE TABLE audit (n int);
		CREATE STREAM usage (k int, v int); CREATE MATERIALIZED VIEW used AS SELECT k, sum(v) AS v FROM usage GROUP BY k;
		INSERT INTO usage VALUES (1, 1)`)
	for _, race := range [][2]string{
		{"UPDATE account SET n = n + 100", "UPDATE account SET n = n + 1"},
		{"INSERT INTO account VALUES (2, 100)", "INSERT INTO account VALUES (2, 0)"},
		{"INSERT INTO audit SELECT n FROM account", "UPDATE account SET n = n + 1 WHERE id = 1"},
		{"SELECT n FROM account FOR UPDATE; INSERT INTO usage VALUES (1, 100)", "UPDATE account SET n = n + 1 WHERE id = 1"},
		{"CREATE INDEX ON account (n)", "UPDATE account SET n = n + 1 WHERE id = 1"},
		{"CREATE MATERIALIZED VIEW stale AS SELECT sum(n) FROM account", "UPDATE account SET n = n + 1 WHERE id = 1"},
		{"INSERT INTO account VALUES (3, 100)", "CREATE MATERIALIZED VIEW balance AS SELECT sum(n) AS n FROM account"},
		{"DELETE FROM used", "INSERT INTO usage VALUES (1, 1)"},
		{"CREATE OR REPLACE MATERIALIZED VIEW used AS SELECT k, sum(v) AS v, max(v) FROM usage GROUP BY k", "INSERT INTO usage VALUES (1, 1)"},
		{"INSERT INTO usage VALUES (1, 100)", "CREATE MATERIALIZED VIEW later AS SELECT count(*) AS n FROM usage"},
		{"CREATE TABLE mine (n int); INSERT INTO mine VALUES (100)", "CREATE TABLE theirs (s text); INSERT INTO theirs VALUES ('x')"},
		{"SET TRANSACTION ISOLATION LEVEL SERIALIZABLE; SELECT * FROM used; INSERT INTO audit VALUES (100)", "INSERT INTO usage VALUES (1, 1)"},
	} {
		harness.Run(t, p.a, "BEGIN; "+race[0])
		harness.Run(t, p.b, race[1])
		if err := try(t.Context(), p.a, "COMMIT"); codeOf(err) != "40001" {
			t.Errorf("%s, overtaken by %s: %v", race[0], race[1], err)
		}
	}
	// The same write number stands for other rows on each node.
	harness.Run(t, p.a, "BEGIN; INSERT INTO theirs VALUES ('rolled back'); SELECT s FROM theirs")
	harness.Run(t, p.b, "INSERT INTO theirs VALUES ('y')")
	fails(t, p.a, "SELECT s FROM theirs", "40001")
	p.everywhere(`SELECT (SELECT sum(n) FROM account), (SELECT n FROM balance), (SELECT count(*) FROM audit), (SELECT v FROM used),
		(SELECT n FROM later), (SELECT string_agg(s, '' ORDER BY s) FROM theirs), to_regclass('mine')`, "5|5|0|4|1|xy|NULL")
}

func unrelatedWritesPass(t *testing.T, p pair) {
	harness.Run(t, p.a, "CREATE STREAM hits (n int); CREATE MATERIALIZED VIEW hit AS SELECT sum(n) FROM hits; CREATE TABLE one (n int); CREATE TABLE other (n int)")
	harness.Run(t, p.a, "BEGIN; INSERT INTO hits VALUES (1); INSERT INTO one VALUES (1)")
	harness.Run(t, p.b, "INSERT INTO hits VALUES (2); INSERT INTO other VALUES (2); CREATE TABLE third (n int)")
	expect(t, p.a, "SELECT * FROM hit", "3")
	harness.Run(t, p.a, "COMMIT")
	p.everywhere("SELECT * FROM hit, one, other", "3|1|2")
}

// both runs a statement on each node at once, until it has succeeded so many times on each.
func (p pair) both(times int, statement string) {
	var clients sync.WaitGroup
	for _, conn := range []*pgx.Conn{p.a, p.b} {
		clients.Go(func() {
			for left := times; left > 0; {
				if err := try(p.t.Context(), conn, statement); err == nil {
					left--
				} else if codeOf(err) != "40001" {
					p.t.Errorf("%s: %v", statement, err)
					return
				}
			}
		})
	}
	clients.Wait()
}

func racingIncrements(t *testing.T, p pair) {
	harness.Run(t, p.a, "CREATE TABLE counter (n int); INSERT INTO counter VALUES (0)")
	p.both(40, "UPDATE counter SET n = n + 1")
	p.everywhere("SELECT n FROM counter", "80")
}

func sequences(t *testing.T, p pair) {
	harness.Run(t, p.a, `CREATE TABLE seeded (id serial, s text); INSERT INTO seeded (s) VALUES ('a'), ('b'); CREATE SEQUENCE short MAXVALUE 4;
		CREATE SEQUENCE ids; CREATE STREAM numbered (id bigint DEFAULT nextval('ids'), n int);
		CREATE MATERIALIZED VIEW given AS SELECT count(*) AS n, count(DISTINCT id) AS different FROM numbered`)
	expect(t, p.b, "INSERT INTO seeded (s) VALUES ('c') RETURNING id", "3")
	p.both(10, "INSERT INTO numbered (n) SELECT generate_series(1, 100)")
	p.everywhere("SELECT * FROM given", "2000|2000")

	expect(t, p.a, "SELECT setval('ids', 1000000)", "1000000")
	expect(t, p.b, "SELECT nextval('ids')", "1000001")
	harness.Run(t, p.a, "ALTER SEQUENCE ids RESTART WITH 7")
	expect(t, p.b, "SELECT nextval('ids')", "7")
	for i, conn := range []*pgx.Conn{p.a, p.b, p.a, p.b} {
		expect(t, conn, "SELECT nextval('short')", fmt.Sprint(i+1))
	}
	fails(t, p.a, "SELECT nextval('short')", "2200H")
}

func dedupKeys(t *testing.T, p pair) {
	harness.Run(t, p.a, "CREATE STREAM orders (n int); CREATE MATERIALIZED VIEW ordered AS SELECT sum(n) FROM orders")
	const batch = "BEGIN; SET LOCAL weir.dedup_key = 'batch-1'; INSERT INTO orders VALUES (5)"
	harness.Run(t, p.a, batch)
	harness.Run(t, p.b, batch+"; COMMIT")
	harness.Run(t, p.a, "COMMIT")
	fails(t, p.a, batch+", (6); COMMIT", "23505")
	p.everywhere("SELECT * FROM ordered", "5")
}

func orderedStreams(t *testing.T, p pair) {
	harness.Run(t, p.a, `CREATE STREAM trades (volume int);
		CREATE STREAM bars AS SELECT sum(volume) AS volume FROM trades WINDOW CLOSE WHEN sum(volume) >= 10;
		CREATE MATERIALIZED VIEW closed AS SELECT count(*) AS n, sum(volume) AS volume, lastval(volume) AS last FROM bars;
		CREATE TABLE stock (id int PRIMARY KEY, n numeric, s text); CREATE STREAM moves AS CHANGES OF stock;
		CREATE MATERIALIZED VIEW moved AS SELECT weir_op, sum(n) AS n, max(s) AS s FROM moves GROUP BY 1;
		CREATE MATERIALIZED VIEW inverse AS SELECT sum(1 / (volume - 33)) FROM closed`)
	for i, volume := range []int{4, 4, 4, 9, 2, 9} {
		harness.Run(t, []*pgx.Conn{p.a, p.b}[i%2], fmt.Sprintf("INSERT INTO trades VALUES (%d)", volume))
	}
	// Only the committer can tell that this fails, and it does on each node.
	fails(t, p.a, "INSERT INTO trades VALUES (1)", "22012")
	harness.Run(t, p.b, "INSERT INTO trades VALUES (5)")
	p.everywhere("SELECT * FROM closed", "3|37|14")

	harness.Run(t, p.a, "INSERT INTO stock VALUES (1, 1.5, 'a'), (2, 2, 'b')")
	harness.Run(t, p.b, "UPDATE stock SET n = 7 WHERE id = 1; DELETE FROM stock WHERE id = 2")
	p.everywhere("SELECT * FROM moved ORDER BY 1", "add|3.5|b\nremove|2|b\nupdate|7|a")
}

func timePasses(t *testing.T, p pair) {
	harness.Run(t, p.a, `CREATE STREAM pings (ts timestamptz DEFAULT now());
		CREATE MATERIALIZED VIEW recent AS SELECT count(*) AS n FROM pings WHERE ts > now() - interval '1 second';
		CREATE MATERIALIZED VIEW seconds USING TTL 1 SECONDS ON COLUMN ts AS SELECT ts, count(*) AS n FROM pings GROUP BY ts;
		CREATE TABLE leases (ts timestamptz NOT NULL DEFAULT now()) USING TTL 1 SECONDS ON COLUMN ts;
		CREATE STREAM ended AS CHANGES OF leases; CREATE STREAM gone AS CHANGES OF seconds;
		CREATE MATERIALIZED VIEW ends AS SELECT count(*) AS n FROM ended WHERE weir_op = 'remove';
		CREATE MATERIALIZED VIEW goes AS SELECT count(*) AS n FROM gone WHERE weir_op = 'remove'`)
	harness.Run(t, p.b, "INSERT INTO pings VALUES (now() + interval '1 second'); INSERT INTO leases VALUES (now() + interval '1 second')")
	// Nobody reads what expires, so it takes the node that has the upkeep.
	const removals = "SELECT * FROM ends, goes"
	harness.Eventually(t, "both have expired", func() bool { return harness.Run(t, p.a, removals) == "1|1" })
	harness.Eventually(t, "the row has left the window", func() bool { return harness.Run(t, p.a, "SELECT * FROM recent") == "0" })
	p.everywhere(removals+", recent", "1|1|0")
}

func notifications(t *testing.T, p pair) {
	harness.Run(t, p.a, `CREATE STREAM heat (degrees int); CREATE MATERIALIZED VIEW peak AS SELECT max(degrees) AS degrees FROM heat;
		CREATE ALERT hot AS SELECT degrees FROM peak WHERE degrees > 90; LISTEN hot; LISTEN news`)
	harness.Run(t, p.b, "LISTEN hot; LISTEN news")
	harness.Run(t, p.b, "BEGIN; NOTIFY news, 'never'; ROLLBACK; NOTIFY news, 'first'")
	harness.Run(t, p.a, "INSERT INTO heat VALUES (95)")
	harness.Run(t, p.a, "NOTIFY news, 'last'")
	for node, conn := range []*pgx.Conn{p.a, p.b} {
		for _, want := range []string{"first", `"degrees":95`, "last"} {
			if got, err := conn.WaitForNotification(t.Context()); err != nil || !strings.Contains(got.Payload, want) {
				t.Fatalf("node %d: got %v, %v; want %s", node, got, err, want)
			}
		}
	}
	p.everywhere("SELECT count(*) FROM weir_alerts", "1")
}

func subscriptions(t *testing.T, p pair) {
	harness.Run(t, p.a, `CREATE STREAM sales (n int); CREATE MATERIALIZED VIEW sold AS SELECT sum(n) AS n FROM sales;
		CREATE STREAM selling AS CHANGES OF sold; CREATE TABLE shelf (n int)`)
	fails(t, p.a, "BEGIN; DECLARE c CURSOR FOR SUBSCRIBE SELECT sum(n) FROM sales; FETCH 1 FROM c", "0A000")
	for i, from := range []string{"sold", "selling", "shelf"} {
		harness.Run(t, p.a, fmt.Sprintf("BEGIN; DECLARE c CURSOR FOR SUBSCRIBE SELECT n FROM %s WHERE n = %d; FETCH 10 FROM c", from, 10*(i+1)))
		harness.Run(t, p.b, fmt.Sprintf("INSERT INTO sales VALUES (10); INSERT INTO shelf VALUES (%d)", 10*(i+1)))
		if got := harness.Run(t, p.a, "FETCH 1 FROM c"); !strings.HasPrefix(got, "add|") || !strings.HasSuffix(got, fmt.Sprint("|", 10*(i+1))) {
			t.Errorf("the subscription to %s gives %s", from, got)
		}
		harness.Run(t, p.a, "COMMIT")
	}
}

func roles(t *testing.T, p pair) {
	harness.Run(t, p.a, "CREATE TABLE secret (n int); CREATE ROLE reader LOGIN PASSWORD 'pw'; GRANT SELECT ON secret TO reader")
	reader := harness.Connect(t, strings.Replace(p.urls()[1], "weir@", "reader:pw@", 1))
	harness.Run(t, reader, "SELECT * FROM secret")
	harness.Run(t, p.a, "REVOKE SELECT ON secret FROM reader")
	fails(t, reader, "SELECT * FROM secret", "42501")
}
