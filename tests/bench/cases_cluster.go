package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/weirdb/weir/tests/harness"
)

const (
	rowsPerCore unit = "rows/CPU-s"
	bytesPerRow unit = "bytes/row"
	// discarding is a target that costs the node which delivers to it next to nothing.
	discarding = "export:\n  files: {type: discard}\n"
)

// A clusterLoad is a way to send rows to one node.
type clusterLoad struct {
	name, about, schema string
	rows                int
	work                step
}

func clusterLoads(s scale) []clusterLoad {
	copies := func(name, schema string, b bids, commits int) clusterLoad {
		one := copyFile("bid", b.file("csv"))
		return clusterLoad{name, "COPY of " + b.String() + " a commit", schema, b.rows * commits, func(t *trial) (_ float64, err error) {
			for i := 0; i < commits && err == nil; i++ {
				_, err = one(t)
			}
			return 0, err
		}}
	}
	exported := copies("export", exportedBids+bidView, bids{rows: 1_000_000, items: 10_000}, s.of(10))
	exported.about += ", for a target too"
	round, rounds, singles := bids{rows: 20 * listRows, items: 10_000}, s.of(50), s.of(40_000)
	return []clusterLoad{
		copies("bulk", bidSchema, bids{rows: 1_000_000, items: 10_000}, s.of(20)),
		exported,
		copies("wide", bidSchema, bids{rows: 1_000_000, items: 1_000_000}, s.of(4)),
		{"values", "VALUES lists of 1,000 rows", bidSchema, round.rows * rounds, sending(func() []string { return round.inserts("bid", "") }, round.rows, rounds)},
		{"rows", "one row a commit, 64 at a time", bidSchema, max(1, singles/64) * 64, pgbench{script: insertBid, protocol: "prepared", clients: 64, runs: singles, rows: 1}.run},
	}
}

// clusterCases have their nodes and one broker on this machine.
func clusterCases(s scale) []benchmark {
	latency := func(name, about, script string) benchmark {
		work := func(t *trial) (float64, error) {
			perSecond, err := pgbench{script: script, protocol: "prepared", clients: 1, runs: s.of(3000), rows: 1}.run(t)
			return 1 / perSecond, err
		}
		// The first run warms up the broker's Java.
		return benchmark{name: "cluster-" + name, about: about, unit: seconds, sides: []side{
			{system: nodes(3), note: "3 nodes", schema: bidSchema, prepare: []step{work}, work: work},
			{system: weir, note: "alone", schema: bidSchema, prepare: []step{work}, work: work},
		}}
	}
	cases := []benchmark{
		latency("commit", "the mean time of a one-row commit, one at a time", insertBid),
		latency("read", "the mean time of a read by key, one at a time", "SELECT bids FROM bid_stats WHERE item_id = 1;"),
	}
	size := benchmark{name: "cluster-journal", about: "the size of the journal, before Kafka's client compresses it", unit: bytesPerRow}
	for _, load := range clusterLoads(s) {
		cases = append(cases, benchmark{name: "cluster-cost-" + load.name, about: load.about, unit: rowsPerCore, sides: []side{
			{system: nodes(2), note: "applying only", schema: load.schema, work: load.rowsPerSecondOf(1)},
			{system: nodes(2), note: "making and applying", schema: load.schema, work: load.rowsPerSecondOf(0)},
		}})
		size.sides = append(size.sides, side{system: nodes(1), note: load.name, schema: load.schema, work: load.journalBytes})
	}
	return append(cases, size)
}

// A weirCluster takes its clients on the first of its nodes.
type weirCluster struct {
	*weirServer
	nodes []*weirServer
	// forget deletes its topics.
	forget func() error
}

func nodes(count int) *system {
	return &system{name: "weir", start: func(t *trial) (database, error) {
		k, err := t.startBroker()
		if err != nil {
			return nil, err
		}
		topic := "weir-" + rand.Text()
		c := &weirCluster{forget: func() error { _, err := k.admin.DeleteTopics(t.ctx, topic, topic+"-snapshots"); return err }}
		config := harness.Config{Deployment: fmt.Sprintf("cluster: {brokers: [%s], topic: %s}\n%s", k.Address, topic, discarding)}
		for i := range count {
			node := &weirServer{socket: socket{ctx: t.ctx}, server: harness.Server{Dir: filepath.Join(t.dir, fmt.Sprint(i)), Config: config}}
			if err := errors.Join(os.Mkdir(node.server.Dir, 0o700), node.start()); err != nil {
				return nil, errors.Join(err, c.Close())
			}
			c.nodes = append(c.nodes, node)
		}
		c.weirServer = c.nodes[0]
		return c, nil
	}}
}

func (c *weirCluster) Close() (err error) {
	for _, node := range c.nodes {
		err = errors.Join(err, node.Close())
	}
	return errors.Join(err, c.forget())
}

// rowsPerSecondOf divides the load's rows by the processor time that one node takes for them.
func (l clusterLoad) rowsPerSecondOf(number int) step {
	return func(t *trial) (float64, error) {
		node := t.db.(*weirCluster).nodes[number]
		before := processorSeconds(node.pid)
		if _, err := l.work(t); err != nil {
			return 0, err
		}
		total, err := node.Query("SELECT sum(bids) FROM bid_stats")
		if err == nil && total[0] != fmt.Sprint(l.rows) {
			err = fmt.Errorf("node %d counts %s rows of %d", number, total[0], l.rows)
		}
		return float64(l.rows) / (processorSeconds(node.pid) - before), err
	}
}

// processorSeconds returns how long a process has run on any core. It needs Linux's /proc.
func processorSeconds(pid int) (total float64) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid)) // The pattern is well formed.
	for _, path := range threads {
		var nanoseconds float64
		text, _ := os.ReadFile(path) // The thread may have ended.
		_, _ = fmt.Sscan(string(text), &nanoseconds)
		total += nanoseconds / 1e9
	}
	return total
}

func (l clusterLoad) journalBytes(t *trial) (bytes float64, err error) {
	if _, err := l.work(t); err != nil {
		return 0, err
	}
	response, err := http.Get("http://" + t.db.(*weirCluster).server.HTTPAddress + "/metrics")
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	metrics, err := io.ReadAll(response.Body)
	if err == nil {
		_, value, _ := strings.Cut(string(metrics), "\nweir_cluster_journal_bytes_total ")
		_, err = fmt.Sscan(value, &bytes)
	}
	return bytes / float64(l.rows), err
}
