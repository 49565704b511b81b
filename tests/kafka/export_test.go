//go:build peers

package kafka

import (
	"fmt"
	"net"
	"os"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/weirdb/weir/tests/harness"
)

func show(messages []*kgo.Record) string {
	var lines []string
	for _, message := range messages {
		key := string(message.Key)
		if message.Key == nil {
			key = "none"
		}
		lines = append(lines, key+" "+string(message.Value))
	}
	return strings.Join(lines, "\n")
}

func TestMessages(t *testing.T) {
	t.Parallel()
	needBroker(t)
	w := serve(t, exporting(`topic: "csv.{stream}", compress: lz4`)+"  objects: {"+login()+", format: json}\n")
	w.run(`CREATE STREAM "a b" PARTITION ON COLUMN note EXPORT TO TARGET out (id integer, note text);
		INSERT INTO "a b" VALUES (1, E'x"\n,y'), (2, ''), (3, NULL)`)
	w.run(`ALTER STREAM "a b" RENAME COLUMN note TO remark; INSERT INTO "a b" VALUES (4, 'z')`)
	expect(t, show(consume(t, "csv.a-20b", 4)), "x\"\n,y 1,\"x\"\"\n,y\"\n 2,\"\"\nnone 3,\nz 4,z")
	w.run(`CREATE STREAM j EXPORT TO TARGET objects (id integer, note text); INSERT INTO j VALUES (1, E'"\n'), (2, NULL)`)
	expect(t, show(consume(t, "j", 2)), `none {"id":1,"note":"\"\n"}`+"\n"+`none {"id":2,"note":null}`)
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	c := newClient(t)
	w := serve(t, exporting("topic: refusals, create_topics: false, message_size: 1KiB"))
	w.run("CREATE STREAM s EXPORT TO TARGET out (note text); INSERT INTO s VALUES ('a'), (repeat('b', 2000)), ('c')")
	w.awaitFailure("weir_exports", "UNKNOWN_TOPIC")
	c.create("refusals", 1)
	w.awaitFailure("weir_exports", "a message is too large")
	w.reload(exporting("topic: refusals"))
	expect(t, show(consume(t, "refusals", 3)), "none a\nnone "+strings.Repeat("b", 2000)+"\nnone c")

	// A copy of the folder must not take the original's rows for its own.
	must(t, w.Stop())
	twin := &weir{t: t, Server: &harness.Server{Dir: t.TempDir(), Config: w.Config}}
	must(t, os.CopyFS(twin.DataDir(), os.DirFS(w.DataDir())))
	w.crash()
	w.run("INSERT INTO s VALUES ('d')")
	w.await("SELECT delivered_rows FROM weir_exports", "4")
	must(t, w.Stop())
	t.Cleanup(twin.Kill)
	twin.crash()
	twin.run("INSERT INTO s VALUES ('e')")
	twin.awaitFailure("weir_exports", "is its data folder a copy?")
}

func TestTopicsThatTakeLittle(t *testing.T) {
	t.Parallel()
	c := newClient(t)
	c.create("little", 1)
	limit := func(bytes string) { harness.AlterTopic(t, c.admin, "little", "max.message.bytes", bytes) }
	w := serve(t, exporting("topic: little"))
	w.run("CREATE STREAM s EXPORT TO TARGET out (id integer); INSERT INTO s VALUES (1)")
	// Kafka writes a commit's marker after it has answered, and a reader sees the row only then.
	consume(t, "little", 1)
	w.await("SELECT delivered_rows FROM weir_exports", "1")

	// The marker of an abort would not fit either, and the brokers would never send it again.
	limit("1")
	w.run("INSERT INTO s SELECT generate_series(2, 1000)")
	w.awaitFailure("weir_exports", "is 1, and must be at least")
	limit("2000")
	if messages := consume(t, "little", 1000); len(messages) != 1000 || string(messages[999].Value) != "1000" {
		t.Errorf("the topic has %d messages", len(messages))
	}
}

// A broker whose machine has died neither answers nor refuses.
func TestSilentBrokersAreNotWaitedFor(t *testing.T) {
	t.Parallel()
	c := newClient(t)
	c.create("silent", 1)
	c.send("silent", 0, "7")
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer silent.Close()
	deployment := importing("topic: silent, into: s") + exporting("topic: silent-out")
	w := serve(t, strings.ReplaceAll(deployment, "brokers: [", "brokers: ["+strings.Repeat(silent.Addr().String()+", ", 9)))
	w.run(totals + "; ALTER STREAM s EXPORT TO TARGET out")
	w.await("SELECT sum, delivered_rows FROM v, weir_exports", "7|1")
	if log := w.Log(); strings.Contains(log, "timeout") || strings.Contains(log, "do not answer") {
		t.Error("it has waited for a silent broker")
	}
}

func TestVolt(t *testing.T) {
	t.Parallel()
	c := newClient(t)
	c.create("volt-rows", 1)
	c.create("volt-calls", 1)
	c.send("volt-rows", 0, "0,taken by Volt,,", `1,"NULL",1700000000000001,CAFE`, "2,b,soon,", `3,c,2024-03-01 09:30:00.250,\N`)
	c.send("volt-calls", 0, "a\t1", "a\t2", "a\t-9", "b\t5")
	var taken kadm.Offsets
	taken.AddOffset("volt-rows", 0, 1, -1)
	must(t, c.admin.CommitAllOffsets(t.Context(), "voltdb", taken))
	properties := func(pairs ...string) (text string) {
		for _, pair := range append(pairs, "security.protocol=SASL_SSL", "sasl.mechanism=PLAIN", "ssl.truststore.location="+authority,
			`sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username="weir" password="`+password+`";`) {
			name, value, _ := strings.Cut(pair, "=")
			text += fmt.Sprintf("<property name=%q>%s</property>", name, value)
		}
		return text + "</configuration>"
	}
	w := serve(t, `<deployment><import><configuration type="kafka" format="csv">`+
		properties("brokers="+broker.Address, "topics=volt-rows", "procedure=EVENTS.insert", "commit.policy=3000")+
		`<configuration type="kafka" format="tsv">`+properties("brokers="+broker.Address, "topics=volt-calls", "procedure=AddTo")+
		`</import><export><configuration target="out" type="kafka">`+
		properties("bootstrap.servers="+broker.Address, "skipinternals=true", "partition.key=events.note", "acks=1")+"</export></deployment>")
	w.run(`CREATE STREAM events PARTITION ON COLUMN id EXPORT TO TARGET out (id integer NOT NULL, note varchar(20), at timestamp, data bytea);
		CREATE TABLE sums (name text PRIMARY KEY, total integer CHECK (total > 0))`)
	w.run(`CREATE PROCEDURE AddTo AS INSERT INTO sums VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET total = sums.total + excluded.total`)
	w.await("SELECT name, imported_rows, rejected_rows, lag FROM weir_imports", "volt-calls/addto|3|1|0\nvolt-rows/events.insert|2|1|0")
	expect(t, w.run("TABLE sums ORDER BY 1"), "a|3\nb|5")
	expect(t, show(consume(t, "voltdbexportEVENTS", 2)), `none "1","NULL","2023-11-14 22:13:20.000","CAFE"`+"\n"+`c "3","c","2024-03-01 09:30:00.250","NULL"`)
}
