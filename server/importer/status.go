package importer

import (
	"strings"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/weirdb/weir/sql/pgcatalog"
	"github.com/weirdb/weir/sql/types"
)

// counts are those since the server started.
type counts struct{ imported, rejected, failures int64 }

// progress is the next offset to import from a partition, and the end of what is committed there.
type progress struct{ next, end int64 }

// report shows why the importer fails, or with nil that it works. It logs each change.
func (i *importer) report(err error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if err == nil {
		if i.failure != "" {
			i.logger.Info("the importer works again")
		}
		i.failure = ""
		return
	}
	if i.failures++; i.failure != err.Error() {
		i.logger.Warn("the importer is held up; messages wait in Kafka", "error", err)
	}
	i.failure = err.Error()
}

func (i *importer) track(partitions map[int32]progress) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.progress = partitions
}

// advance raises what is known of one of this node's partitions.
func (i *importer) advance(partition int32, to progress) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if at, own := i.progress[partition]; own {
		i.progress[partition] = progress{max(at.next, to.next), max(at.end, to.end)}
	}
}

func (i *importer) count(imported, rejected int) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.imported, i.rejected = i.imported+int64(imported), i.rejected+int64(rejected)
}

func (i *importer) status() (status pgcatalog.Import, failures int64) {
	i.mu.Lock()
	defer i.mu.Unlock()
	status = pgcatalog.Import{
		Name: i.name, Topic: i.config.Topic, Relation: label(i.config.Into), Procedure: label(i.config.Call),
		ImportedRows: i.imported, RejectedRows: i.rejected, LastError: i.failure,
	}
	if i.progress == nil {
		status.Lag = -1
	}
	for _, at := range i.progress {
		status.Lag += max(0, at.end-at.next)
	}
	return status, i.failures
}

// label spells a name as weir_exports does.
func label(name []string) string {
	if len(name) > 1 && name[0] == "public" {
		name = name[1:]
	}
	return strings.Join(name, ".")
}

// Status returns the rows of weir_imports.
func (m *Manager) Status() (list []pgcatalog.Import) {
	for _, i := range m.all() {
		status, _ := i.status()
		list = append(list, status)
	}
	return list
}

func describe(name, help string) *prometheus.Desc {
	return prometheus.NewDesc("weir_import_"+name, help, []string{"importer"}, nil)
}

var (
	rowsDesc     = describe("rows_total", "Messages that were committed as rows or calls.")
	rejectedDesc = describe("rejected_total", "Messages that went to the dead-letter topic.")
	failuresDesc = describe("failures_total", "Attempts at importing that failed.")
	lagDesc      = describe("lag_messages", "Offsets that are committed in Kafka and not yet imported.")
	upDesc       = describe("up", "1 if the importer works, 0 if it is held up.")
)

// Describe implements prometheus.Collector.
func (*Manager) Describe(descs chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{rowsDesc, rejectedDesc, failuresDesc, lagDesc, upDesc} {
		descs <- desc
	}
}

// Collect implements prometheus.Collector.
func (m *Manager) Collect(metrics chan<- prometheus.Metric) {
	for _, i := range m.all() {
		add := func(desc *prometheus.Desc, kind prometheus.ValueType, value int64) {
			metrics <- prometheus.MustNewConstMetric(desc, kind, float64(value), i.name)
		}
		status, failures := i.status()
		add(rowsDesc, prometheus.CounterValue, status.ImportedRows)
		add(rejectedDesc, prometheus.CounterValue, status.RejectedRows)
		add(failuresDesc, prometheus.CounterValue, failures)
		add(upDesc, prometheus.GaugeValue, types.BoolInt(status.LastError == ""))
		if status.Lag >= 0 {
			add(lagDesc, prometheus.GaugeValue, status.Lag)
		}
	}
}
