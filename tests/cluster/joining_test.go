//go:build peers

package cluster

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

const tally = "CREATE STREAM s (k bigint); CREATE MATERIALIZED VIEW v AS SELECT k, count(*) AS n FROM s GROUP BY k"

func TestSingleNodeBecomesTheFirst(t *testing.T) {
	c := newCluster(t, "", "")
	var alone [2]*harness.Server
	for i := range alone {
		alone[i] = harness.Serve(t, harness.Config{})
		harness.Run(t, harness.Connect(t, alone[i].URL()), tally+"; INSERT INTO s VALUES (1), (1); CREATE SEQUENCE ids; SELECT nextval('ids')")
		if err := alone[i].Stop(); err != nil {
			t.Fatal(err)
		}
	}
	first, stranger := alone[0], alone[1]
	c.restart(c.adopt(first))
	c.grow(1)
	expect(t, c.connect(1), "INSERT INTO s VALUES (1); SELECT nextval('ids')", "2")
	c.everywhere("SELECT * FROM v", "1|3")

	stranger.Config = c.config
	refused(t, stranger, "not that of the cluster")
	stranger.Config = harness.Config{}
	c.restart(stranger)
	expect(t, harness.Connect(t, stranger.URL()), "SELECT * FROM v", "1|2")

	first.Kill()
	first.Config = newCluster(t, "", "").config
	refused(t, first, "has no snapshot")
	first.Config = harness.Config{}
	refused(t, first, "belongs to a cluster")
	first.Args = []string{"--leave-cluster"}
	c.restart(first)
	expect(t, c.connect(0), "INSERT INTO s VALUES (1); SELECT * FROM v", "1|4")
	expect(t, c.connect(1), "SELECT * FROM v", "1|3")
}

func TestNodesThatStartTogetherRunInitOnce(t *testing.T) {
	c := newCluster(t, "", "")
	script := filepath.Join(t.TempDir(), "init.sql")
	if err := os.WriteFile(script, []byte(tally+"; INSERT INTO s VALUES (1);"), 0o600); err != nil {
		t.Fatal(err)
	}
	c.config.Args = []string{"--init", script}
	c.grow(3).everywhere("SELECT * FROM v", "1|1")
}

func TestTopicsThatCouldLoseRecordsAreRefused(t *testing.T) {
	for _, wrong := range []struct {
		suffix, key, value, reason string
		partitions                 int32
	}{
		{"", "retention.ms", "604800000", "its retention.ms is 604800000", 1},
		{"", "retention.bytes", "1000000", "its retention.bytes is 1000000", 1},
		{"", "cleanup.policy", "compact", "its cleanup.policy is compact", 1},
		{"-snapshots", "retention.ms", "1000", "its retention.ms is 1000", 2},
		{"", "retention.ms", "-1", "it has 3 partitions", 3},
	} {
		c := newCluster(t, "", "")
		c.createTopic(wrong.suffix, wrong.partitions, wrong.key, wrong.value)
		refused(t, &harness.Server{Dir: t.TempDir(), Config: c.config}, wrong.reason)
	}
}

func (c *cluster) createTopic(suffix string, partitions int32, key, value string) {
	settings := map[string]*string{"retention.ms": new("-1")}
	settings[key] = &value
	if _, err := c.admin().CreateTopic(c.t.Context(), partitions, 1, settings, c.topic+suffix); err != nil {
		c.t.Fatal(err)
	}
}

// The topic takes small messages, and the nodes have little memory, so the transaction spills on the one that makes it.
func TestLargeProposalsAreSplit(t *testing.T) {
	c := newCluster(t, "", "")
	c.createTopic("", 1, "max.message.bytes", "65536")
	c.config.Args = []string{"--memory", "32MiB"}
	c.grow(2)
	a, b := c.connect(0), c.connect(1)
	harness.Run(t, a, tally+"; ALTER STREAM s EXPORT TO TARGET later; CREATE TABLE t (k bigint PRIMARY KEY, s text)")
	const groups, rows = 400_000, 60_000
	done, small := make(chan error), 0
	go func() {
		done <- try(t.Context(), a, fmt.Sprintf(`INSERT INTO s SELECT generate_series(1, %d);
			INSERT INTO t SELECT k, repeat(md5(k::text), 4) FROM generate_series(1, %d) k`, groups, rows))
	}()
	for waiting := true; waiting; small++ {
		harness.Run(t, b, "INSERT INTO s VALUES (1)")
		select {
		case err := <-done:
			if waiting = false; err != nil {
				t.Fatal(err)
			}
		default:
		}
	}
	if c.nodes[0].Metric(t, "weir_spilled_bytes_total") <= c.nodes[1].Metric(t, "weir_spilled_bytes_total") {
		t.Error("the transaction has not spilled")
	}
	c.nodes[1].Crash(t)
	c.everywhere("SELECT count(*), sum(n), (SELECT count(*) FROM t WHERE s = repeat(md5(k::text), 4)), (SELECT committed_rows FROM weir_exports) FROM v",
		fmt.Sprintf("%d|%d|%d|%[2]d", groups, groups+small, rows))
}

func TestNodesCatchUpFromSnapshots(t *testing.T) {
	c := newCluster(t, "snapshot_every: 1KiB", "").grow(3)
	writer, stopped, paused := c.connect(0), c.nodes[1], c.nodes[2]
	harness.Run(t, writer, tally)
	if err := stopped.Stop(); err != nil {
		t.Fatal(err)
	}
	inserts := 0
	c.paused(paused, func() {
		insert := func() { harness.Run(t, writer, "INSERT INTO s VALUES (1)"); inserts++ }
		// The paused node may yet get the answer to the fetch that it has sent.
		for range 20 {
			insert()
		}
		c.awaitTrim(c.journalEnd(), insert)
	})
	harness.Eventually(t, "the paused node has started again", func() bool { return strings.Count(paused.Log(), "msg=ready") == 2 })
	before := strings.Count(stopped.Log(), "latest snapshot")
	if c.restart(stopped); strings.Count(stopped.Log(), "latest snapshot") == before {
		t.Error("the stopped node has used no snapshot")
	}
	c.grow(1).everywhere("SELECT * FROM v", fmt.Sprint("1|", inserts))
}

func TestAJournalThatHasLostCommitsIsRefused(t *testing.T) {
	c := newCluster(t, "", "").grow(1)
	harness.Run(t, c.connect(0), tally)
	c.nodes[0].Kill()
	if _, err := c.admin().DeleteTopic(t.Context(), c.topic); err != nil {
		t.Fatal(err)
	}
	harness.Eventually(t, "the topic is gone", func() bool {
		topics, err := c.admin().ListTopics(t.Context())
		return err == nil && !topics.Has(c.topic)
	})
	refused(t, c.nodes[0], "lacks commits that this node has applied")
}
