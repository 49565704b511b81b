//go:build peers

package kafka

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/weirdb/weir/tests/harness"
)

const (
	totals   = "CREATE STREAM s (id integer); CREATE MATERIALIZED VIEW v AS SELECT count(*), sum(id) FROM s"
	progress = "SELECT imported_rows, rejected_rows, lag, last_error FROM weir_imports"
)

// deadLetters returns the offset and the SQLSTATE of each.
func deadLetters(t *testing.T, topic string, n int) string {
	var found []string
	for _, letter := range consume(t, topic+"-dead-letters", n) {
		found = append(found, fmt.Sprintf("%02s:%s", header(letter, "weir-offset"), header(letter, "weir-sqlstate")))
	}
	slices.Sort(found)
	return strings.Join(found, " ")
}

func TestWaitsAndFollows(t *testing.T) {
	t.Parallel()
	c := newClient(t)
	w := serve(t, importing("topic: follow, format: json, into: S, group: watchers"))
	w.awaitFailure("weir_imports", `the topic "follow" does not exist`)
	c.create("follow", 1)
	c.send("follow", 0, `{"id":1}`, `{"other": [], "id": 2}`)
	w.await(progress, `0|0|2|relation "s" does not exist`)
	if w.Metric(t, `weir_import_lag_messages{importer="feed"}`) != 2 || w.Metric(t, `weir_import_up{importer="feed"}`) != 0 {
		t.Error("the metrics do not show the wait")
	}
	w.run(totals)
	w.await("TABLE v", "2|3")

	w.run("ALTER STREAM s ADD COLUMN note text DEFAULT 'none'; CREATE MATERIALIZED VIEW notes AS SELECT id, note, count(*) FROM s GROUP BY 1, 2")
	_, err := c.admin.CreatePartitions(t.Context(), 1, "follow")
	must(t, err)
	c.awaitTopic("follow", func(found *kmsg.MetadataResponseTopic) bool { return len(found.Partitions) == 2 })
	newClient(t).send("follow", 1, `{"id":3}`, `{"id":4,"note":null}`, `{"id":5,"note":"a\"\u00e9"}`)
	w.await("SELECT id, note FROM notes ORDER BY id", "3|none\n4|NULL\n5|a\"é")
	w.await("TABLE weir_imports", "feed|s|NULL|follow|5|0|0|NULL")
	harness.Eventually(t, "the group has the offsets", func() bool {
		offsets, _ := c.admin.FetchOffsets(t.Context(), "watchers")
		return offsets["follow"][0].At == 2 && offsets["follow"][1].At == 3
	})

	w.reload("import:\n")
	expect(t, w.run(progress), "")
	c.send("follow", 0, `{"id":6}`)
	w.reload(importing("topic: follow, format: json, into: s, start: latest"))
	w.await("TABLE v", "6|21")
}

func TestBadMessages(t *testing.T) {
	t.Parallel()
	c := newClient(t)
	c.create("bad", 1)
	c.send("bad", 0, "1,a", "x,b", "2", "3,c,d", `4,"open`, `5,shut"`, "6,e\n7,f", "<nil>", "8,\xff", "-1,check", ",null",
		"13,view", "1,again", "9,\"two\nlines\"\r\n", "17,cascade", "", `\.`, "10,a\rb", "11,")
	w := serve(t, importing("topic: bad, into: t"))
	w.run(`CREATE TABLE t (id integer PRIMARY KEY CHECK (id > 0), note text);
		CREATE MATERIALIZED VIEW each AS SELECT id, sum(100 / (id - 13)) FROM t GROUP BY id;
		CREATE MATERIALIZED VIEW above AS SELECT sum(100 / (id - 17)) FROM each`)
	w.await(progress, "3|16|0|NULL")
	expect(t, w.run("TABLE t ORDER BY id"), "1|a\n9|two\nlines\n11|NULL")
	expect(t, deadLetters(t, "bad", 16), "01:22P02 02:22P04 03:22P04 04:22P04 05:22P04 06:22P04 07:22004 08:22021 09:23514 10:23502 "+
		"11:22012 12:23505 14:22012 15:22P04 16:22P02 17:22P04")
	first := consume(t, "bad-dead-letters", 1)[0]
	expect(t, string(first.Value)+"\n"+header(first, "weir-error"), "x,b\ninvalid input syntax for type integer: \"x\"\ncolumn id: \"x\"")
}

func TestBadMessagesAmongMany(t *testing.T) {
	t.Parallel()
	c := newClient(t, kgo.ProducerBatchCompression(kgo.ZstdCompression()), kgo.ProducerBatchMaxBytes(4<<20))
	c.create("many", 2)
	var values []string
	good, sum := 0, 0
	for id := range 20_000 {
		if spoiled := []string{`{"id":"x"}`, `{"id":`, `[1]`, `{"id":-1}`, `{"id":-2}`}; id%200 < len(spoiled) {
			values = append(values, spoiled[id%200])
		} else {
			values, good, sum = append(values, fmt.Sprintf(`{"id": %d}`, id)), good+1, sum+id
		}
	}
	c.send("many", 0, values[:9000]...)
	c.send("many", 1, append(values[9000:], strings.Repeat("x", 2<<20))...)
	w := serve(t, importing("topic: many, format: json, into: s"))
	w.run(`CREATE STREAM s (id integer CHECK (id <> -1)); CREATE MATERIALIZED VIEW v AS SELECT count(*), sum(id) FROM s WHERE 1 / (id + 2) >= 0`)
	w.await(progress, fmt.Sprintf("%d|501|0|NULL", good))
	expect(t, w.run("TABLE v"), fmt.Sprint(good, "|", sum))
	letters := consume(t, "many-dead-letters", 501)
	if len(letters) != 501 || !slices.ContainsFunc(letters, func(l *kgo.Record) bool { return header(l, "weir-omitted-bytes") == "2097152" }) {
		t.Errorf("of %d dead letters, none stands for the large message", len(letters))
	}
}

func TestCommittedOnly(t *testing.T) {
	t.Parallel()
	c := newClient(t, kgo.TransactionalID("writer"))
	c.create("committed", 1)
	w := serve(t, importing("topic: committed, into: s"))
	w.run(totals)
	for _, transaction := range []struct {
		value  string
		commit kgo.TransactionEndTry
	}{{"100", kgo.TryAbort}, {"1", kgo.TryCommit}, {"200", kgo.TryAbort}, {"2", kgo.TryCommit}, {"300", kgo.TryAbort}} {
		must(t, c.BeginTransaction())
		c.send("committed", 0, transaction.value)
		must(t, c.EndTransaction(t.Context(), transaction.commit))
	}
	w.await(progress, "2|0|0|NULL")
	expect(t, w.run("TABLE v"), "2|3")
}

func TestLostOffsets(t *testing.T) {
	t.Parallel()
	c := newClient(t)
	c.create("lost", 1)
	c.send("lost", 0, "1")
	strict, lenient := importing("topic: lost, into: s"), importing("topic: lost, into: s, lost_offsets: skip")
	w := serve(t, strict)
	w.run(totals)
	w.await("TABLE v", "1|1")

	w.reload("import:\n")
	c.send("lost", 0, "100", "200", "2")
	c.deleteBefore("lost", 3)
	w.reload(strict)
	w.awaitFailure("weir_imports", "offsets 1 to 2 were deleted before they were imported")
	expect(t, w.run("TABLE v"), "1|1")
	w.reload(lenient)
	w.await("TABLE v", "2|3")

	w.reload(strict)
	_, err := c.admin.DeleteTopic(t.Context(), "lost")
	must(t, err)
	c.create("lost", 1)
	newClient(t).send("lost", 0, "1", "1", "1", "1", "1")
	w.awaitFailure("weir_imports", "has been made again")
	expect(t, w.run("TABLE v"), "2|3")
	w.reload(lenient)
	w.await("TABLE v", "7|8")
}

func TestSettings(t *testing.T) {
	t.Parallel()
	c := newClient(t)
	c.create("settings", 1)
	c.send("settings", 0, "before;0")
	w := serve(t, importing(`topic: settings, into: 'shop."T"', columns: [note, n], delimiter: ";", null_text: "-", start: latest, role: feeder`))
	w.awaitFailure("weir_imports", `role "feeder" does not exist`)
	c.send("settings", 0, "a,b;1", "-;2")
	w.run(`CREATE ROLE feeder LOGIN; CREATE SCHEMA shop; GRANT USAGE ON SCHEMA shop TO feeder;
		CREATE TABLE shop."T" (id integer GENERATED ALWAYS AS IDENTITY, n integer, note text, who text DEFAULT current_user)`)
	w.awaitFailure("weir_imports", "permission denied for table")
	expect(t, w.run("SET ROLE feeder; SELECT relation, strpos(last_error, 'permission') FROM weir_imports"), "shop.T|0")
	w.run(`RESET ROLE; GRANT INSERT ON shop."T" TO feeder`)
	w.await(`TABLE shop."T" ORDER BY id`, "1|1|a,b|feeder\n2|2|NULL|feeder")

	expect(t, w.run("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'weir import feed'"), "t")
	c.send("settings", 0, "later;3")
	w.await(progress, "3|0|0|NULL")
}

func TestLogin(t *testing.T) {
	t.Parallel()
	c := newClient(t)
	c.create("login", 1)
	c.send("login", 0, "7")
	_, err := c.admin.AlterUserSCRAMs(t.Context(), nil, []kadm.UpsertSCRAM{{User: "weir", Mechanism: kadm.ScramSha512, Iterations: 4096, Password: password}})
	must(t, err)
	right := strings.ReplaceAll(importing("topic: login, into: s")+exporting("topic: login-out"), "plain", "scram-sha-512")
	w := serve(t, strings.ReplaceAll(right, password, password+"-not"))
	w.run(totals + "; ALTER STREAM s EXPORT TO TARGET out; INSERT INTO s VALUES (1)")
	w.awaitFailure("weir_imports", kerr.SaslAuthenticationFailed.Message)
	w.awaitFailure("weir_exports", kerr.SaslAuthenticationFailed.Message)
	_, metrics := w.Get(t, "/metrics")
	if strings.Contains(w.Log()+metrics+w.run("TABLE weir_imports")+w.run("TABLE weir_exports"), password) {
		t.Error("the password is shown")
	}
	w.reload(right)
	w.await("SELECT sum, delivered_rows FROM v, weir_exports", "8|2")
}
