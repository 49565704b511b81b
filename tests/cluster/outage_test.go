//go:build peers

package cluster

import (
	"testing"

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
