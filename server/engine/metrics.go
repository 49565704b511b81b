package engine

import (
	"strings"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/weirdb/weir/export"
	"github.com/weirdb/weir/sql/catalog"
)

var (
	streamRowsMetric = prometheus.NewDesc("weir_stream_rows_total", "Rows committed to a stream since the server started.", []string{"stream"}, nil)
	viewGroupsMetric = prometheus.NewDesc("weir_view_groups", "Groups that a materialized view holds.", []string{"view"}, nil)
	unmatchedMetric  = prometheus.NewDesc("weir_view_unmatched_rows_total", "Stream rows that an inner join of a view has dropped since the server started.", []string{"view"}, nil)
	lateMetric       = prometheus.NewDesc("weir_view_late_rows_total", "Rows that came for expired groups, or to a table when already expired, since the server started.", []string{"view"}, nil)
	journalMetric    = prometheus.NewDesc("weir_journal_bytes", "Size of the journal, which a start has to replay.", nil, nil)
	cacheMetric      = prometheus.NewDesc("weir_view_cache_bytes", "Memory that cached groups take.", nil, nil)
	workMetric       = prometheus.NewDesc("weir_work_bytes", "Memory that large statements and transactions hold.", nil, nil)
	scratchMetric    = prometheus.NewDesc("weir_scratch_bytes", "Size of the files that statements and transactions have spilled to.", nil, nil)
	spilledMetric    = prometheus.NewDesc("weir_spilled_bytes_total", "Bytes written to such files since the server started.", nil, nil)
	dataMetric       = prometheus.NewDesc("weir_data_bytes", "Size of the files in the data folder.", nil, nil)
	diskFreeMetric   = prometheus.NewDesc("weir_disk_free_bytes", "Room that is left on the disk of the data folder.", nil, nil)
	diskSizeMetric   = prometheus.NewDesc("weir_disk_size_bytes", "Capacity of that disk.", nil, nil)
)

func newCommitHistogram() prometheus.Histogram {
	return prometheus.NewHistogram(prometheus.HistogramOpts{
		Name:    "weir_commit_duration_seconds",
		Help:    "Time from the end of a writing transaction until it is durable and visible.",
		Buckets: prometheus.ExponentialBuckets(50e-6, 2, 18),
	})
}

// A collector reads the published state at each scrape, so a dropped relation leaves no series.
type collector struct{ db *Database }

func (collector) Describe(out chan<- *prometheus.Desc) {
	for _, metric := range []*prometheus.Desc{
		streamRowsMetric, viewGroupsMetric, unmatchedMetric, lateMetric,
		journalMetric, cacheMetric, workMetric, scratchMetric, spilledMetric, dataMetric, diskFreeMetric, diskSizeMetric,
	} {
		out <- metric
	}
}

func (c collector) Collect(out chan<- prometheus.Metric) {
	c.collectRelations(out)
	c.collectStorage(out)
}

func (c collector) collectRelations(out chan<- prometheus.Metric) {
	definitions := c.db.Catalog()
	for relation := range definitions.NamedRelations() {
		metric, kind := streamRowsMetric, prometheus.CounterValue
		if relation.Kind == catalog.MaterializedView {
			metric, kind = viewGroupsMetric, prometheus.GaugeValue
		} else if relation.Kind != catalog.Stream && relation.TTL == nil {
			continue
		}
		if rows := c.db.state.rows(relation); rows >= 0 {
			out <- prometheus.MustNewConstMetric(metric, kind, float64(rows), seriesName(relation, definitions))
		}
		count := func(metric *prometheus.Desc, kind counterKind) {
			rows := c.db.state.count(counter{relation.ID, kind})
			out <- prometheus.MustNewConstMetric(metric, prometheus.CounterValue, float64(rows), seriesName(relation, definitions))
		}
		if len(relation.Streams) > 0 && relation.Derivation == nil {
			count(unmatchedMetric, unmatchedRows)
		}
		if relation.TTL != nil {
			count(lateMetric, lateRows)
		}
	}
}

func (c collector) collectStorage(out chan<- prometheus.Metric) {
	out <- prometheus.MustNewConstMetric(journalMetric, prometheus.GaugeValue, float64(c.db.store.JournalSize()))
	out <- prometheus.MustNewConstMetric(cacheMetric, prometheus.GaugeValue, float64(c.db.state.cacheBytes.Load()))
	out <- prometheus.MustNewConstMetric(workMetric, prometheus.GaugeValue, float64(c.db.budget.Used()))
	scratch, spilled := c.db.store.ScratchSize()
	out <- prometheus.MustNewConstMetric(scratchMetric, prometheus.GaugeValue, float64(scratch))
	out <- prometheus.MustNewConstMetric(spilledMetric, prometheus.CounterValue, float64(spilled))
	out <- prometheus.MustNewConstMetric(dataMetric, prometheus.GaugeValue, float64(c.db.store.FolderSize()))
	if free, known := c.db.store.DiskFree(); known {
		out <- prometheus.MustNewConstMetric(diskFreeMetric, prometheus.GaugeValue, float64(free))
		out <- prometheus.MustNewConstMetric(diskSizeMetric, prometheus.GaugeValue, float64(c.db.store.DiskSize()))
	}
}

// seriesName is label with quotes where they are needed to tell "a.b" from a.b. Two series of one name would fail the scrape.
func seriesName(relation *catalog.Relation, definitions *catalog.Catalog) string {
	quote := func(name string) string {
		if !strings.ContainsAny(name, `."`) {
			return name
		}
		return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	if relation.Schema == catalog.PublicSchema {
		return quote(relation.Name)
	}
	return quote(definitions.Schema(relation.Schema).Name) + "." + quote(relation.Name)
}

// ExportStatus describes each pair of stream and target.
func (db *Database) ExportStatus() []export.Status { return db.exports.Status() }
