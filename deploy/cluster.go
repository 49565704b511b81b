package deploy

import (
	"fmt"
	"time"

	"github.com/goccy/go-yaml/ast"
)

// The defaults of a Cluster.
const (
	DefaultSnapshotEvery = 256 << 20
	DefaultFailoverAfter = 10 * time.Second
	// DefaultWriteTimeout outlasts the 9 s for which Kafka waits for a replica that has died.
	DefaultWriteTimeout = 15 * time.Second
)

// minFailoverAfter keeps heartbeats from flooding the journal.
const minFailoverAfter = 500 * time.Millisecond

// Cluster is the cluster section.
type Cluster struct {
	Kafka
	// Topic is the journal.
	Topic string
	// SnapshotEvery is how many bytes of journal lie between two snapshots, at the least.
	SnapshotEvery int64
	// FailoverAfter is how long a node may be silent before others take over its targets.
	FailoverAfter time.Duration
	// WriteTimeout is how long the journal may take no record before commits fail.
	WriteTimeout time.Duration
}

// SnapshotTopic returns the name of the second topic.
func (c *Cluster) SnapshotTopic() string { return c.Topic + "-snapshots" }

func (r *reader) cluster(section *ast.MappingValueNode) (*Cluster, error) {
	c := &Cluster{SnapshotEvery: DefaultSnapshotEvery, FailoverAfter: DefaultFailoverAfter, WriteTimeout: DefaultWriteTimeout}
	fields := r.kafkaFields(&c.Kafka)
	fields["topic"] = scalar(r, &c.Topic, parseTopic)
	fields["snapshot_every"] = scalar(r, &c.SnapshotEvery, ParseSize)
	fields["failover_after"] = scalar(r, &c.FailoverAfter, parseFailover)
	fields["write_timeout"] = scalar(r, &c.WriteTimeout, parseDuration)
	if err := r.fields(section.Value, fields); err != nil {
		return nil, err
	}
	if len(c.Brokers) == 0 || c.Topic == "" {
		return nil, r.errorf(section.Key, "cluster needs both brokers and topic")
	}
	if _, err := parseTopic(c.SnapshotTopic()); err != nil {
		return nil, r.errorf(section.Key, "the name of the topic leaves no room for that of the snapshots")
	}
	return c, nil
}

func parseFailover(text string) (time.Duration, error) {
	duration, err := parseDuration(text)
	if err == nil && duration < minFailoverAfter {
		err = fmt.Errorf("%q is less than %s", text, minFailoverAfter)
	}
	return duration, err
}
