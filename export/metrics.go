package export

import "github.com/prometheus/client_golang/prometheus"

type routeMetric struct {
	desc  *prometheus.Desc
	kind  prometheus.ValueType
	value func(Status) int64
}

func routeDesc(name, help string) *prometheus.Desc {
	return prometheus.NewDesc("weir_export_"+name, help, []string{"stream", "target"}, nil)
}

var (
	routeMetrics = []routeMetric{
		{routeDesc("backlog_rows", "Committed rows that wait for delivery."),
			prometheus.GaugeValue, func(s Status) int64 { return s.BacklogRows }},
		{routeDesc("backlog_bytes", "Bytes on disk that wait for delivery."),
			prometheus.GaugeValue, func(s Status) int64 { return s.BacklogBytes }},
		{routeDesc("delivered_rows_total", "Rows that are durable at the target."),
			prometheus.CounterValue, func(s Status) int64 { return s.DeliveredRows }},
		{routeDesc("dropped_rows_total", "Rows discarded, or dropped because no target was ever declared."),
			prometheus.CounterValue, func(s Status) int64 { return s.DroppedRows }},
	}
	upDesc       = routeDesc("up", "1 if the target works, 0 if it is down or undeclared.")
	failuresDesc = prometheus.NewDesc("weir_export_failures_total", "Attempts at delivery that failed.", []string{"target"}, nil)
	limitDesc    = prometheus.NewDesc("weir_export_backlog_limit_bytes", "The backlog past which inserts fail.", []string{"target"}, nil)
)

// Describe implements prometheus.Collector.
func (m *Manager) Describe(descs chan<- *prometheus.Desc) {
	for _, metric := range routeMetrics {
		descs <- metric.desc
	}
	descs <- upDesc
	descs <- failuresDesc
	descs <- limitDesc
}

// Collect implements prometheus.Collector.
func (m *Manager) Collect(metrics chan<- prometheus.Metric) {
	// A dropped stream's backlog shares its labels with a new stream of that name.
	byLabels := map[[2]string][]Status{}
	for _, s := range m.Status() {
		labels := [2]string{s.Stream, s.Target}
		byLabels[labels] = append(byLabels[labels], s)
	}
	for labels, generations := range byLabels {
		up, sums := 1.0, make([]int64, len(routeMetrics))
		for _, s := range generations {
			for i, metric := range routeMetrics {
				sums[i] += metric.value(s)
			}
			if s.LastError != "" {
				up = 0
			}
		}
		for i, metric := range routeMetrics {
			metrics <- prometheus.MustNewConstMetric(metric.desc, metric.kind, float64(sums[i]), labels[:]...)
		}
		metrics <- prometheus.MustNewConstMetric(upDesc, prometheus.GaugeValue, up, labels[:]...)
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	for name, d := range m.destinations {
		metrics <- prometheus.MustNewConstMetric(failuresDesc, prometheus.CounterValue, float64(d.failures.Load()), name)
		metrics <- prometheus.MustNewConstMetric(limitDesc, prometheus.GaugeValue, float64(d.maxBacklog.Load()), name)
	}
}
