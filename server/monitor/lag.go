package monitor

import (
	"context"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/weirdb/weir/export"
)

const (
	sampleEvery = time.Second
	// marksPerLag spaces the marks of a backlog by its age, so that a year's outage takes about a thousand.
	marksPerLag = 64
)

var lagMetric = prometheus.NewDesc("weir_export_lag_seconds", "How long the oldest undelivered row has waited.", []string{"stream", "target"}, nil)

// A Lag measures how long rows wait for their targets. It learns when they were
// committed by looking at the counts now and then, so a commit does nothing for it.
type Lag struct {
	status func() []export.Status
	clock  func() time.Time

	mutex    sync.Mutex
	backlogs map[export.Route][]mark
}

// A mark says since when the rows up to one, and after those of the mark before, have waited.
type mark struct {
	through int64
	since   time.Time
}

// NewLag returns a collector for the routes that status lists.
func NewLag(status func() []export.Status, clock func() time.Time) *Lag {
	return &Lag{status: status, clock: clock}
}

// Run samples until ctx ends.
func (l *Lag) Run(ctx context.Context) {
	for ticks := time.Tick(sampleEvery); ctx.Err() == nil; {
		l.sample()
		select {
		case <-ctx.Done():
		case <-ticks:
		}
	}
}

// sample returns the lag by stream and target, which a dropped stream shares with a new one of its name.
func (l *Lag) sample() map[[2]string]time.Duration {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	routes, now := l.status(), l.clock()
	lags, backlogs := map[[2]string]time.Duration{}, map[export.Route][]mark{}
	for _, s := range routes {
		var lag time.Duration
		if s.BacklogRows > 0 {
			marks := advance(l.backlogs[s.Route], s, now)
			backlogs[s.Route], lag = marks, now.Sub(marks[0].since)
		}
		labels := [2]string{s.Stream, s.Target}
		lags[labels] = max(lags[labels], lag)
	}
	l.backlogs = backlogs
	return lags
}

// advance forgets the marks of rows that have left a backlog, and marks those that have come.
func advance(marks []mark, s export.Status, now time.Time) []mark {
	for len(marks) > 0 && marks[0].through <= s.CommittedRows-s.BacklogRows {
		marks = marks[1:]
	}
	if len(marks) > 0 {
		last := &marks[len(marks)-1]
		if last.through == s.CommittedRows || now.Sub(last.since) < now.Sub(marks[0].since)/marksPerLag {
			last.through = s.CommittedRows
			return marks
		}
	}
	return append(marks, mark{s.CommittedRows, now})
}

// Describe implements prometheus.Collector.
func (l *Lag) Describe(out chan<- *prometheus.Desc) { out <- lagMetric }

// Collect implements prometheus.Collector.
func (l *Lag) Collect(out chan<- prometheus.Metric) {
	for labels, lag := range l.sample() {
		out <- prometheus.MustNewConstMetric(lagMetric, prometheus.GaugeValue, lag.Seconds(), labels[:]...)
	}
}
