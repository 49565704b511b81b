package monitor

import (
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/weirdb/weir/server/engine/session"
	"github.com/weirdb/weir/sql"
)

// errorClasses are the first two characters of the SQLSTATEs that are counted apart.
var errorClasses = map[string]string{
	"0A": "unsupported", "22": "data", "23": "constraint", "40": "conflict", "42": "syntax_or_access",
	"53": "resources", "54": "limit", "57": "canceled", "58": "io", "XX": "internal",
}

const otherErrors = "other"

var statesMetric = prometheus.NewDesc("weir_sessions", "Open sessions, by what they do.", []string{"state"}, nil)

// Sessions counts what goes wrong for clients, and logs their slow statements. A nil one does nothing.
type Sessions struct {
	registry *session.Registry
	logger   *slog.Logger
	slow     time.Duration
	started  time.Time

	errors         *prometheus.CounterVec
	refused, slows prometheus.Counter
}

// NewSessions logs the statements that take as long as slow, unless that is zero.
func NewSessions(registry *session.Registry, logger *slog.Logger, slow time.Duration) *Sessions {
	m := &Sessions{
		registry: registry, logger: logger, slow: slow, started: time.Now(),
		errors:  prometheus.NewCounterVec(prometheus.CounterOpts{Name: "weir_statement_errors_total", Help: "Statements that failed, by the class of their SQLSTATE."}, []string{"class"}),
		refused: prometheus.NewCounter(prometheus.CounterOpts{Name: "weir_connections_refused_total", Help: "Logins that failed or found no room."}),
		slows:   prometheus.NewCounter(prometheus.CounterOpts{Name: "weir_slow_statements_total", Help: "Statements that were logged as slow."}),
	}
	// A series that starts at zero shows its first error as an increase.
	m.errors.WithLabelValues(otherErrors)
	for _, class := range errorClasses {
		m.errors.WithLabelValues(class)
	}
	return m
}

// Start returns a time for End. It reads only the monotonic clock, and only if statements are timed.
func (m *Sessions) Start() time.Duration {
	if m == nil || m.slow == 0 {
		return 0
	}
	return time.Since(m.started)
}

// End logs the statement that a session has worked on since start, if it was slow. It comes before Ready.
func (m *Sessions) End(s *session.Session, start time.Duration, err error) {
	took := m.Start() - start
	if took == 0 || took < m.slow {
		return
	}
	work, ok := s.Work()
	if !ok {
		return
	}
	m.slows.Inc()
	attributes := []any{"duration_ms", float64(took.Microseconds()) / 1000, "pid", work.PID, "user", work.User, "application", work.Application, "statement", work.Text}
	if err != nil {
		attributes = append(attributes, "sqlstate", string(sql.AsError(err).Code))
	}
	m.logger.Warn("slow statement", attributes...)
}

// Failed counts a statement's error.
func (m *Sessions) Failed(failure *sql.Error) {
	if m == nil {
		return
	}
	class, known := errorClasses[string(failure.Code[:min(2, len(failure.Code))])]
	if !known {
		class = otherErrors
	}
	m.errors.WithLabelValues(class).Inc()
}

// Refused counts a connection that gets no session.
func (m *Sessions) Refused() {
	if m != nil {
		m.refused.Inc()
	}
}

// Describe implements prometheus.Collector.
func (m *Sessions) Describe(out chan<- *prometheus.Desc) { prometheus.DescribeByCollect(m, out) }

// Collect implements prometheus.Collector.
func (m *Sessions) Collect(out chan<- prometheus.Metric) {
	m.errors.Collect(out)
	out <- m.refused
	out <- m.slows
	active, inTransaction, idle := m.registry.Census()
	for state, n := range map[string]int{"active": active, "idle_in_transaction": inTransaction, "idle": idle} {
		out <- prometheus.MustNewConstMetric(statesMetric, prometheus.GaugeValue, float64(n), state)
	}
}
