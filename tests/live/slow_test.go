package live

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/tests/harness"
)

// ignore starts a subscription whose client never reads, and returns how to hang up.
func (db *database) ignore(statement string) (hangUp func()) {
	conn := db.connect().PgConn()
	conn.Frontend().Send(&pgproto3.Query{String: statement})
	if err := conn.Frontend().Flush(); err != nil {
		db.t.Fatal(err)
	}
	return func() { _ = conn.Conn().Close() }
}

func TestHangUpAndCancelFreeEverythingWithNoWrite(t *testing.T) {
	db := setUp(t, schema+"CREATE MATERIALIZED VIEW v AS SELECT count(*) FROM s; INSERT INTO t VALUES (1, 1)")
	goroutines := db.Metric(t, "go_goroutines")
	var hangUps []func()
	for _, form := range []string{"SUBSCRIBE %s", "COPY (SUBSCRIBE %s) TO STDOUT", "BEGIN; DECLARE c CURSOR FOR SUBSCRIBE %s; FETCH ALL c; FETCH c", "DECLARE c CURSOR WITH HOLD FOR SUBSCRIBE %s"} {
		for _, query := range []string{"TABLE v", "TABLE t", "TABLE s", "SELECT count(*) FROM s"} {
			hangUps = append(hangUps, db.ignore(fmt.Sprintf(form, query)))
		}
	}
	db.awaitMetric("weir_subscriptions", 16)
	db.awaitMetric("weir_subscription_queries", 4)
	db.run("SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE query LIKE 'COPY%'")
	db.awaitMetric("weir_subscriptions", 12)
	for _, hangUp := range hangUps {
		hangUp()
	}
	for _, metric := range []string{"weir_subscriptions", "weir_subscription_queries", "weir_subscription_bytes"} {
		db.awaitMetric(metric, 0)
	}
	harness.Eventually(t, "the goroutines are gone", func() bool { return db.Metric(t, "go_goroutines") <= goroutines })
}

func TestServerStopsWithSubscriptionsOpen(t *testing.T) {
	db := setUp(t, schema)
	db.ignore("SUBSCRIBE TABLE t")
	db.subscribe("TABLE s")
	db.awaitMetric("weir_subscriptions", 2)
	if err := db.Stop(); err != nil {
		t.Fatal(err)
	}
}

func TestSlowReaderGetsTheLatestValues(t *testing.T) {
	const rows, rounds = 100, 300
	db := setUp(t, schema+fmt.Sprintf("INSERT INTO t SELECT i, 0 FROM generate_series(1, %d) i", rows))
	const query = "SELECT id, x, repeat('.', 1000) FROM t"
	db.ignore("SUBSCRIBE " + query) // It is due far more than its socket holds.
	slow, prompt := db.subscribe(query), db.subscribe(query)
	slow.reach(db.run(query))
	prompt.reach(db.run(query))
	for i := range rounds {
		db.run(fmt.Sprintf("UPDATE t SET x = x + 1; DELETE FROM t WHERE id = %d; INSERT INTO t VALUES (%d, 0)", i/2+1, rows+i+1))
	}
	want := db.run(query)
	prompt.reach(want)
	changes, err := slow.untilMark()
	if err != nil || slow.String() != sortedLines(want) || len(changes) > rows+strings.Count(want, "\n")+1 {
		t.Errorf("%d changes do not lead to the result, with one for each row at most: %v", len(changes), err)
	}
}

func TestLimitOnRawRows(t *testing.T) {
	const megabytes = sql.MaxSubscriptionBacklogBytes >> 20
	db := setUp(t, schema)
	insert := func(megabytes int) {
		db.run(fmt.Sprintf("INSERT INTO s SELECT 'k', i FROM generate_series(1, %d) i", megabytes))
	}
	const query = "SELECT repeat(k, 1 << 20) FROM s"
	c, counted := db.subscribe(query), db.subscribe("SELECT count(*) FROM s")
	c.expect()
	insert(megabytes - 1)
	if got := harness.Run(t, c.conn, "MOVE 10 c; MOVE ALL c; SELECT 1"); got != "1" {
		t.Fatal(got)
	}
	// What waits may pass the limit with one commit, and the next then ends the subscription.
	for range 3 {
		insert(megabytes/2 + 1)
	}
	db.awaitMetric("weir_subscriptions", 1)
	c.expectEnd("54000")

	c = db.subscribe(query)
	c.expect()
	insert(megabytes + 1)
	c.expectEnd("54000")
	counted.reach(fmt.Sprint(megabytes - 1 + 3*(megabytes/2+1) + megabytes + 1))
}

func TestTableChangeBeyondTheBacklogIsReadAnew(t *testing.T) {
	db := setUp(t, "CREATE TABLE wide (id int PRIMARY KEY, x text)")
	c := db.subscribe("SELECT count(*), max(id) FROM wide")
	c.expect("add 0|NULL")
	const megabytes = sql.MaxSubscriptionBacklogBytes>>20 + 1
	db.run(fmt.Sprintf("INSERT INTO wide SELECT i, repeat('.', 1 << 20) FROM generate_series(1, %d) i", megabytes), "DELETE FROM wide WHERE id > 1")
	c.reach("1|1")
}

func TestLimitOnQueriesOfAStream(t *testing.T) {
	db := setUp(t, schema)
	declare := func(name, n int) error {
		return try(t, db.admin, fmt.Sprintf("DECLARE c%d CURSOR WITH HOLD FOR SUBSCRIBE SELECT k FROM s WHERE x = %d", name, n))
	}
	for i := range sql.MaxQueriesOnStream + 1 {
		if err := declare(i, i%sql.MaxQueriesOnStream); err != nil {
			t.Fatal(err)
		}
	}
	expectCode(t, "one more", declare(1000, 1000), "54000")
}

func TestLimitOnSubscriptions(t *testing.T) {
	db := setUp(t, schema)
	var script strings.Builder
	for i := range sql.MaxPortals {
		fmt.Fprintf(&script, "DECLARE c%d CURSOR WITH HOLD FOR SUBSCRIBE TABLE t;", i)
	}
	for range sql.MaxSubscriptions / sql.MaxPortals {
		harness.Run(t, db.connect(), script.String())
	}
	expectCode(t, "one more", try(t, db.admin, "SUBSCRIBE TABLE t"), "54000")
	db.awaitMetric("weir_subscription_queries", 1)
}
