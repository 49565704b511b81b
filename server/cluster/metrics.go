package cluster

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/weirdb/weir/sql/types"
)

func desc(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("weir_cluster_"+name, help, labels, nil)
}

var (
	upDesc        = desc("up", "1 if this node can follow the journal in Kafka, and append to it.")
	offsetDesc    = desc("applied_offset", "The next offset of the journal that this node applies.")
	lagDesc       = desc("lag_records", "Records of the journal that this node has yet to apply.")
	bytesDesc     = desc("journal_bytes_total", "Bytes of the journal since the cluster was founded, before compression.")
	proposalsDesc = desc("proposals_total", "Proposals of all nodes that this one has applied or rejected since it started.")
	applyDesc     = desc("apply_seconds_total", "Time that this took.")
	snapshotsDesc = desc("snapshots_total", "Snapshots that this node has written since it started.")
	dutyDesc      = desc("duty", "1 if this node has a duty that it seeks, and 0 if it stands by.", "duty")
)

// Describe implements prometheus.Collector.
func (*Node) Describe(out chan<- *prometheus.Desc) {
	for _, d := range []*prometheus.Desc{upDesc, offsetDesc, lagDesc, bytesDesc, proposalsDesc, applyDesc, snapshotsDesc, dutyDesc} {
		out <- d
	}
}

// Collect implements prometheus.Collector.
func (n *Node) Collect(out chan<- prometheus.Metric) {
	gauge := func(d *prometheus.Desc, value int64, labels ...string) {
		out <- prometheus.MustNewConstMetric(d, prometheus.GaugeValue, float64(value), labels...)
	}
	count := func(d *prometheus.Desc, value float64) {
		out <- prometheus.MustNewConstMetric(d, prometheus.CounterValue, value)
	}
	n.mu.Lock()
	up, applied, end := n.open.Err() == nil, n.applied, n.end
	n.mu.Unlock()
	gauge(upDesc, types.BoolInt(up))
	gauge(offsetDesc, applied)
	gauge(lagDesc, max(end-applied, 0))
	count(bytesDesc, float64(n.journalBytes.Load()))
	count(proposalsDesc, float64(n.proposals.Load()))
	count(applyDesc, time.Duration(n.applyTime.Load()).Seconds())
	count(snapshotsDesc, float64(n.snapshotCount.Load()))
	for name, d := range n.duties.list() {
		if d.seekers > 0 {
			gauge(dutyDesc, types.BoolInt(d.held), name)
		}
	}
}
