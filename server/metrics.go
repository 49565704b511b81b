package server

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"github.com/weirdb/weir/server/monitor"
)

// registerMetrics adds the metrics of the process, the settings and the sessions to those of the database.
func (s *Server) registerMetrics() {
	s.monitor = monitor.NewSessions(s.sessions, s.config.Logger, s.config.SlowStatement)
	s.lag = monitor.NewLag(s.db.ExportStatus, time.Now)
	s.metrics.MustRegister(
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		s.importers,
		s.monitor,
		s.lag,
		prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "weir_connections", Help: "Sessions that are open."},
			func() float64 { return float64(s.sessions.Len()) }),
		constant("weir_connections_limit", "The most sessions that can be open at once.", nil, float64(s.config.MaxConnections)),
		constant("weir_memory_budget_bytes", "The memory budget of the whole server.", nil, float64(s.config.memoryBytes)),
		constant("weir_build_info", "Always 1, with the version as a label.", prometheus.Labels{"version": Version()}, 1),
	)
}

func constant(name, help string, labels prometheus.Labels, value float64) prometheus.Collector {
	return prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help, ConstLabels: labels}, func() float64 { return value })
}
