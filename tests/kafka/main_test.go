//go:build peers

package kafka

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/export/kafka"
	"github.com/weirdb/weir/tests/harness"
)

const password = "s3cret"

// All tests share a broker, which takes only TLS and a login.
var (
	broker    *harness.Kafka
	authority string
)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "weir-kafka-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	broker = &harness.Kafka{Dir: dir}
	defer broker.Kill()
	harness.Main(m)
}

var starting sync.Once

func needBroker(t *testing.T) {
	starting.Do(func() {
		made, _ := harness.Certificate(t)
		cert, keystore := filepath.Join(broker.Dir, "ca.pem"), filepath.Join(broker.Dir, "keystore.pem")
		must(t, os.WriteFile(cert, []byte(read(t, made)), 0o600))
		must(t, os.WriteFile(keystore, []byte(read(t, strings.TrimSuffix(made, "crt")+"key")+read(t, made)), 0o600))
		const module = "sasl.jaas.config=org.apache.kafka.common.security."
		authority, broker.Settings = cert, []string{
			"listener.security.protocol.map=PLAINTEXT:SASL_SSL,CONTROLLER:PLAINTEXT", "inter.broker.listener.name=PLAINTEXT",
			"ssl.keystore.type=PEM", "ssl.keystore.location=" + keystore, "ssl.truststore.type=PEM", "ssl.truststore.location=" + cert,
			"sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-512", "sasl.mechanism.inter.broker.protocol=PLAIN",
			"listener.name.plaintext.plain." + module + fmt.Sprintf(`plain.PlainLoginModule required username="weir" password=%q user_weir=%[1]q;`, password),
			"listener.name.plaintext.scram-sha-512." + module + "scram.ScramLoginModule required;",
		}
		must(t, broker.Start())
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%.3000s\nwant\n%.3000s", got, want)
	}
}

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

// A client is another user of the broker.
type client struct {
	*kgo.Client
	admin *kadm.Client
	t     *testing.T
}

func newClient(t *testing.T, options ...kgo.Opt) *client {
	needBroker(t)
	settings := deploy.Kafka{
		Brokers: []string{broker.Address}, TLS: &deploy.KafkaTLS{Authorities: read(t, authority)},
		SASL: &deploy.KafkaSASL{Mechanism: "plain", User: "weir", Password: password},
	}
	options = append(options, kgo.RecordPartitioner(kgo.ManualPartitioner()), kgo.MetadataMinAge(50*time.Millisecond), kgo.UnknownTopicRetries(-1))
	c, err := kgo.NewClient(append(settings.Options(), options...)...)
	must(t, err)
	t.Cleanup(c.Close)
	return &client{c, kadm.NewClient(c), t}
}

func (c *client) create(topic string, partitions int32) {
	c.t.Helper()
	created, err := c.admin.CreateTopic(c.t.Context(), partitions, 1, nil, topic)
	must(c.t, err)
	c.awaitTopic(topic, func(found *kmsg.MetadataResponseTopic) bool { return found.TopicID == created.ID })
}

// awaitTopic waits for the broker, which learns of a change after the controller has answered.
func (c *client) awaitTopic(topic string, changed func(*kmsg.MetadataResponseTopic) bool) {
	c.t.Helper()
	harness.Eventually(c.t, "the broker knows of the change", func() bool {
		found, err := kafka.DescribeTopic(c.t.Context(), c.Client, topic)
		return err == nil && changed(found)
	})
}

// deleteBefore does to a topic's first partition what retention would.
func (c *client) deleteBefore(topic string, offset int64) {
	c.t.Helper()
	var upTo kadm.Offsets
	upTo.AddOffset(topic, 0, offset, -1)
	_, err := c.admin.DeleteRecords(c.t.Context(), upTo)
	must(c.t, err)
}

// send takes "<nil>" for a message with no value.
func (c *client) send(topic string, partition int32, values ...string) {
	c.t.Helper()
	messages := make([]*kgo.Record, len(values))
	for i, value := range values {
		if messages[i] = (&kgo.Record{Topic: topic, Partition: partition, Value: []byte(value)}); value == "<nil>" {
			messages[i].Value = nil
		}
	}
	ctx, cancel := context.WithTimeout(c.t.Context(), time.Minute)
	defer cancel()
	must(c.t, c.ProduceSync(ctx, messages...).FirstErr())
}

// consume returns the first n committed messages of a topic, and any more that come with them.
func consume(t *testing.T, topic string, n int) (messages []*kgo.Record) {
	t.Helper()
	c := newClient(t, kgo.ConsumeTopics(topic), kgo.FetchIsolationLevel(kgo.ReadCommitted()), kgo.FetchMaxWait(100*time.Millisecond))
	defer c.Close()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for len(messages) < n {
		if messages = append(messages, c.PollFetches(ctx).Records()...); ctx.Err() != nil {
			t.Fatalf("%s has %d of %d messages", topic, len(messages), n)
		}
	}
	return messages
}

func header(message *kgo.Record, name string) string {
	for _, h := range message.Headers {
		if h.Key == name {
			return string(h.Value)
		}
	}
	return ""
}

// login is the keys that reach the broker.
func login() string {
	return fmt.Sprintf("type: kafka, brokers: [%s], tls: {ca: %s}, sasl: {mechanism: plain, user: weir, password: %s}", broker.Address, authority, password)
}

// importing and exporting return a section with one entry: "feed", or "out".
func importing(settings string) string {
	return "import:\n  feed: {" + login() + ", " + settings + "}\n"
}
func exporting(settings string) string {
	return "export:\n  out: {" + login() + ", " + settings + "}\n"
}

func clustering(topic string) string {
	return "cluster: {topic: " + topic + ", " + strings.TrimPrefix(login(), "type: kafka, ") + "}\n"
}

// A weir is a server with a connection to it.
type weir struct {
	*harness.Server
	t    *testing.T
	conn *pgx.Conn
}

func serve(t *testing.T, deployment string) *weir {
	t.Helper()
	server := harness.Serve(t, harness.Config{Deployment: deployment})
	return &weir{server, t, harness.Connect(t, server.URL())}
}

func (w *weir) run(statements string) string {
	w.t.Helper()
	return harness.Run(w.t, w.conn, statements)
}

func (w *weir) crash() {
	w.t.Helper()
	w.Crash(w.t)
	w.conn = harness.Connect(w.t, w.URL())
}

func (w *weir) await(query, want string) {
	w.t.Helper()
	var got string
	defer func() {
		if got != want {
			w.t.Logf("it gives %s\n%s", got, w.run("TABLE weir_imports"))
		}
	}()
	harness.Eventually(w.t, query+" gives "+want, func() bool { got = w.run(query); return got == want })
}

// awaitFailure waits until an importer or a target says that it is down, and why.
func (w *weir) awaitFailure(view, text string) {
	w.t.Helper()
	w.await(fmt.Sprintf("SELECT count(*) > 0 FROM %s WHERE strpos(last_error, '%s') > 0", view, text), "t")
}

func (w *weir) reload(deployment string) {
	w.t.Helper()
	w.Deployment = deployment
	must(w.t, os.WriteFile(filepath.Join(w.Dir, "deployment.yaml"), []byte(deployment), 0o600))
	before := strings.Count(w.Log(), "msg=reloaded")
	must(w.t, syscall.Kill(w.PID(), syscall.SIGHUP))
	harness.Eventually(w.t, "the reload is done", func() bool { return strings.Count(w.Log(), "msg=reloaded") > before })
}
