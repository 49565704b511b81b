package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/weirdb/weir/tests/harness"
)

const topicPartitions = 4

// kafkaTools stands for Kafka's own performance tools, which need no database.
var kafkaTools = &system{name: "Kafka's tool", start: func(*trial) (database, error) { return noDatabase{}, nil }}

type noDatabase struct{ database }

func (noDatabase) Exec(string) error { return nil }
func (noDatabase) PID() int          { return 0 }
func (noDatabase) Close() error      { return nil }

// kafkaCases share one broker on this machine, with no compression.
func kafkaCases(s scale) []benchmark {
	b := bids{rows: s.of(10_000_000), items: s.of(10_000)}
	importing := func(format string) benchmark {
		return benchmark{name: "kafka-import-" + format, about: b.String() + " from a topic into their view", unit: rowRate, sides: []side{
			{system: weir, schema: bidSchema, work: importByWeir(b, format)},
			{system: kafkaTools, note: "ConsumerPerformance", work: consumeByTool(b, format), goal: 0.8},
		}}
	}
	keyed := strings.Replace(exportedBids, "CREATE STREAM bid", "CREATE STREAM bid PARTITION ON COLUMN item_id", 1) + bidView
	return []benchmark{importing("csv"), importing("json"),
		{name: "kafka-export", about: "COPY of " + b.String() + ", until a topic has them", unit: rowRate, sides: []side{
			{system: weir, schema: keyed, work: intoNewTopic(b, exportToTopic)},
			{system: kafkaTools, note: "ProducerPerformance", work: intoNewTopic(b, produceByTool), goal: 0.8},
		}},
	}
}

// A broker lasts as long as its lab, so that Java has warmed up for all sides alike.
type broker struct {
	harness.Kafka
	client *kgo.Client
	admin  *kadm.Client
	// filled has the topics that hold bids.
	filled map[string]bool
}

func (l *lab) startBroker() (_ *broker, err error) {
	if l.broker != nil {
		return l.broker, nil
	}
	jars, err := l.installed("kafka", "WEIR_TEST_KAFKA")
	if err != nil {
		return nil, err
	}
	k := &broker{filled: map[string]bool{}}
	k.Dir, k.Settings = filepath.Join(l.scratch, "kafka"), []string{"log.segment.delete.delay.ms=0", "file.delete.delay.ms=0"}
	if err := errors.Join(os.Setenv("WEIR_TEST_KAFKA", jars), os.Mkdir(k.Dir, 0o700)); err != nil {
		return nil, err
	}
	if err := k.Start(); err != nil {
		return nil, err
	}
	if k.client, err = kgo.NewClient(kgo.SeedBrokers(k.Address), kgo.ProducerBatchCompression(kgo.NoCompression()), kgo.MetadataMinAge(50*time.Millisecond)); err != nil {
		k.Kill()
		return nil, err
	}
	k.admin, l.broker = kadm.NewClient(k.client), k
	return k, nil
}

func (l *lab) stopBroker() {
	if l.broker != nil {
		l.broker.client.Close()
		l.broker.Kill()
	}
}

func (b bid) message(format string) []byte {
	if format == "json" {
		return fmt.Appendf(nil, `{"item_id":%d,"bidder_id":%d,"bid_time":"%s","price":%g}`, b.item, b.bidder, b.time.Format("2006-01-02T15:04:05"), b.price)
	}
	line := b.appendTo(make([]byte, 0, 48), format)
	return line[:len(line)-1]
}

// filledTopic returns a topic that has the bids.
func (l *lab) filledTopic(b bids, format string) (k *broker, topic string, err error) {
	topic = fmt.Sprint("bids-", b.rows, "-", format)
	if k, err = l.startBroker(); err != nil || k.filled[topic] {
		return k, topic, err
	}
	if _, err := k.admin.CreateTopic(l.ctx, topicPartitions, 1, nil, topic); err != nil {
		return nil, "", err
	}
	var sent kgo.FirstErrPromise
	for row := range b.all() {
		k.client.Produce(l.ctx, &kgo.Record{Topic: topic, Value: row.message(format)}, sent.Promise())
	}
	k.filled[topic] = true
	return k, topic, sent.Err()
}

// importByWeir times from the start of the server, and checks the view's total.
func importByWeir(b bids, format string) step {
	return func(t *trial) (float64, error) {
		k, topic, err := t.filledTopic(b, format)
		if err != nil {
			return 0, err
		}
		figure, err := rate(b.rows, func() error {
			deployment := fmt.Sprintf("import:\n  feed: {type: kafka, brokers: [%s], topic: %s, format: %s, into: bid}\n", k.Address, topic, format)
			if _, err := redeploy(deployment)(t); err != nil {
				return err
			}
			return awaitExport(t, "SELECT imported_rows + rejected_rows FROM weir_imports", b.rows)
		})
		if err != nil {
			return 0, err
		}
		total, err := t.db.Query("SELECT sum(bids) FROM bid_stats")
		return figure, errors.Join(err, agree([]string{strconv.Itoa(b.rows)}, total))
	}
}

// toolRate runs one of the tools, and returns the rate in its last report, which leaves out the start of Java.
func toolRate(report string, class string, args ...string) (float64, error) {
	printed, err := harness.KafkaTool("org.apache.kafka.tools."+class, args...).CombinedOutput()
	found := regexp.MustCompile(report).FindAllSubmatch(printed, -1)
	if err != nil || found == nil {
		return 0, errors.Join(err, fmt.Errorf("%s says: %s", class, printed[max(0, len(printed)-2000):]))
	}
	return strconv.ParseFloat(string(found[len(found)-1][1]), 64)
}

// consumeByTool takes the rate of fetching alone, without the time to join a group.
func consumeByTool(b bids, format string) step {
	return func(t *trial) (float64, error) {
		k, topic, err := t.filledTopic(b, format)
		if err != nil {
			return 0, err
		}
		return toolRate(fmt.Sprintf(`(?m), %d, .*, ([\d.]+)$`, b.rows), "ConsumerPerformance",
			"--bootstrap-server", k.Address, "--topic", topic, "--messages", strconv.Itoa(b.rows), "--timeout", "60000")
	}
}

// intoNewTopic gives work a topic, and checks that it has an offset for each bid in the end.
func intoNewTopic(b bids, work func(t *trial, b bids, address, topic string) (float64, error)) step {
	return func(t *trial) (float64, error) {
		k, err := t.startBroker()
		if err != nil {
			return 0, err
		}
		topic, total := filepath.Base(t.dir), int64(0)
		if _, err := k.admin.CreateTopic(t.ctx, topicPartitions, 1, nil, topic); err != nil {
			return 0, err
		}
		figure, workErr := work(t, b, k.Address, topic)
		ends, listErr := k.admin.ListEndOffsets(t.ctx, topic)
		if ends.Each(func(end kadm.ListedOffset) { total += end.Offset }); total < int64(b.rows) {
			listErr = errors.Join(listErr, fmt.Errorf("%d of %d rows have arrived", total, b.rows))
		}
		_, err = k.admin.DeleteTopic(t.ctx, topic)
		return figure, errors.Join(workErr, listErr, err)
	}
}

func exportToTopic(t *trial, b bids, address, topic string) (float64, error) {
	return delivering(b.file("csv"), fmt.Sprintf("type: kafka, brokers: [%s], topic: %s", address, topic))(t)
}

// produceByTool sends lines picked from the first bids, in batches as large as weir's, with no key and no transaction.
func produceByTool(t *trial, b bids, address, topic string) (float64, error) {
	var lines []byte
	for row := range (bids{rows: min(b.rows, 10_000), items: b.items}).all() {
		lines = row.appendTo(lines, "csv")
	}
	payloads := filepath.Join(t.dir, "payloads")
	if err := os.WriteFile(payloads, lines, 0o600); err != nil {
		return 0, err
	}
	return toolRate(`records sent, ([\d.]+) records/sec`, "ProducerPerformance", "--topic", topic, "--payload-file", payloads, "--throughput", "-1",
		"--num-records", strconv.Itoa(b.rows), "--producer-props", "bootstrap.servers="+address, "acks=all", "batch.size=1000000", "linger.ms=10")
}
