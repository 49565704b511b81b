//go:build peers

package cluster

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"

	"github.com/weirdb/weir/tests/harness"
)

func TestWithoutKafka(t *testing.T) {
	c := newCluster(t, "", "").grow(2)
	a, b := c.connect(0), c.connect(1)
	harness.Run(t, a, tally+"; INSERT INTO s VALUES (1)")
	c.everywhere("SELECT * FROM v", "1|1")
	const batch = "BEGIN; SET LOCAL weir.dedup_key = 'once'; INSERT INTO s VALUES (2)"
	// With stale reads the node does not ask Kafka before the COMMIT, and so sends it.
	harness.Run(t, a, "SET weir.stale_reads = on")
	harness.Run(t, a, batch)

	broker.Kill()
	fails(t, a, "COMMIT", "08007")
	fails(t, a, "INSERT INTO s VALUES (3)", "08006")
	fails(t, b, "INSERT INTO s VALUES (3)", "08006")
	fails(t, b, "SELECT * FROM v", "08006")
	expect(t, c.connect(1), "SET weir.stale_reads = on; SELECT * FROM v", "1|1")
	if up := c.nodes[1].Metric(t, "weir_cluster_up"); up != 0 {
		t.Errorf("weir_cluster_up is %v", up)
	}

	if err := broker.Start(); err != nil {
		t.Fatal(err)
	}
	for _, node := range c.nodes {
		c.awaitServing(node)
	}
	harness.Run(t, b, batch+"; COMMIT")
	c.everywhere("SELECT * FROM v ORDER BY k", "1|1\n2|1")
}

// The journal has two replicas and needs both. With one, its leader still answers reads.
func TestWithTooFewReplicas(t *testing.T) {
	c := newCluster(t, "write_timeout: 15s", "")
	second := &harness.Kafka{Dir: t.TempDir(), Joins: &broker}
	t.Cleanup(second.Kill)
	if err := second.Start(); err != nil {
		t.Fatal(err)
	}
	admin := c.admin()
	harness.Eventually(t, "there are two brokers", func() bool {
		brokers, _ := admin.ListBrokers(t.Context()) // After a failure there are none.
		return len(brokers) == 2
	})
	conn := c.grow(1).connect(0)
	harness.Run(t, conn, tally)
	// A new leader that lacks replicas does not tell the journal's end either, so the broker that stays must lead.
	harness.Eventually(t, "the first broker leads the journal", func() bool {
		_, _ = admin.AlterPartitionAssignments(t.Context(), kadm.AlterPartitionAssignmentsReq{c.topic: {0: {1, 2}}}) // The result is checked below.
		_, _ = admin.ElectLeaders(t.Context(), kadm.ElectPreferredReplica, kadm.TopicsSet{c.topic: {0: {}}})
		topics, _ := admin.ListTopics(t.Context(), c.topic)
		return topics[c.topic].Partitions[0].Leader == 1
	})
	// Only now is the second broker warm enough for a short timeout.
	node := c.nodes[0]
	node.Kill()
	node.Deployment = strings.Replace(node.Deployment, "15s", "2s", 1)
	c.restart(node)
	conn = c.connect(0)
	harness.Eventually(t, "it has taken a commit", func() bool { return try(t.Context(), conn, "CREATE TABLE IF NOT EXISTS t ()") == nil })

	second.Kill()
	harness.Eventually(t, "Kafka has given up the broker", func() bool {
		brokers, _ := admin.ListBrokers(t.Context())
		return len(brokers) == 1
	})
	c.awaitServing(c.nodes[0])
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	// A heartbeat may have found out first.
	const batch = "SET LOCAL weir.dedup_key = 'once'; INSERT INTO s VALUES (1)"
	if err := try(ctx, conn, batch); codeOf(err) != "08007" && codeOf(err) != "08006" {
		t.Fatalf("the commit ends with %v", err)
	}
	fails(t, conn, "INSERT INTO s VALUES (2)", "08006")
	expect(t, conn, "SELECT count(*) FROM v", "0")

	if _, err := admin.AlterTopicConfigs(ctx, []kadm.AlterConfig{{Name: "min.insync.replicas", Value: new("1")}}, c.topic); err != nil {
		t.Fatal(err)
	}
	harness.Eventually(t, "commits pass again", func() bool { return try(ctx, conn, batch) == nil })
	c.everywhere("SELECT * FROM v", "1|1")
}
