package deploy

import (
	"cmp"
	"fmt"
	"maps"
	"strings"
	"time"
)

// DefaultMessageSize is just under what a broker accepts by default.
const DefaultMessageSize = 1_000_000

// messageFormats and kafkaCodecs are the values of format and compress.
var (
	messageFormats = []string{"csv", "json"}
	kafkaCodecs    = []string{"none", "gzip", "snappy", "lz4", "zstd"}
)

// KafkaTarget holds the settings of a kafka target.
type KafkaTarget struct {
	Kafka
	// Topic may hold {stream}.
	Topic  string
	Format string
	// Partitions is that of a topic which weir creates. Zero leaves it to the brokers.
	Partitions   int64
	CreateTopics bool
	MessageSize  int64
	Timeout      time.Duration
	// Topics and Keys give some streams, by their names in upper case, another topic or key column.
	Topics, Keys map[string]string
}

func defaultKafkaTarget() *KafkaTarget {
	return &KafkaTarget{Topic: "{stream}", Format: "csv", CreateTopics: true, MessageSize: DefaultMessageSize, Timeout: DefaultTimeout}
}

func (r *reader) kafkaTargetFields(t *Target) map[string]field {
	k := defaultKafkaTarget()
	t.Kafka = k
	fields := map[string]field{
		"topic":         scalar(r, &k.Topic, parseTopicPattern),
		"format":        scalar(r, &k.Format, choice(messageFormats, "avro", "protobuf")),
		"compress":      scalar(r, &t.Compress, choice(kafkaCodecs)),
		"partitions":    scalar(r, &k.Partitions, parsePartitions),
		"create_topics": scalar(r, &k.CreateTopics, parseBool),
		"message_size":  scalar(r, &k.MessageSize, parseMessageSize),
		"timeout":       scalar(r, &k.Timeout, parseDuration),
	}
	maps.Copy(fields, r.kafkaFields(&k.Kafka))
	return fields
}

func parseTopicPattern(text string) (string, error) {
	if _, err := parseTopic(strings.ReplaceAll(text, "{stream}", "s")); err != nil {
		return "", fmt.Errorf("%q is not the name of a topic, which has letters, digits, dots, dashes, underscores and {stream}", text)
	}
	return text, nil
}

func parsePartitions(text string) (int64, error) {
	count, err := parseCount(text)
	if count > 10_000 {
		return 0, fmt.Errorf("%q is more than 10000", text)
	}
	return count, err
}

func parseMessageSize(text string) (int64, error) {
	size, err := parseBatchSize(text)
	if size < 1<<10 {
		return 0, cmp.Or(err, fmt.Errorf("%q is less than 1KiB", text))
	}
	return size, nil
}
