package monitor

import (
	"maps"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/weirdb/weir/export"
)

// scraper returns a function that passes values through a bound of two series.
func scraper(t *testing.T, name string, kind prometheus.ValueType) func(values, want map[string]float64) {
	var current map[string]float64
	desc, registry := prometheus.NewDesc(name, "", []string{"stream"}, nil), prometheus.NewRegistry()
	registry.MustRegister(prometheus.CollectorFunc(func(out chan<- prometheus.Metric) {
		for label, value := range current {
			out <- prometheus.MustNewConstMetric(desc, kind, value, label)
		}
	}))
	bounded := Bound(registry, 2)
	return func(values, want map[string]float64) {
		t.Helper()
		current = values
		families, err := bounded.Gather()
		if err != nil {
			t.Fatal(err)
		}
		got := map[string]float64{}
		for _, series := range families[0].Metric {
			got[series.Label[0].GetValue()] = series.GetCounter().GetValue() + series.GetGauge().GetValue()
		}
		if !maps.Equal(got, want) {
			t.Errorf("%s: %v gives %v, want %v", name, values, got, want)
		}
	}
}

type values = map[string]float64

func TestTheCounterOfTheRestNeverJumps(t *testing.T) {
	scrape := scraper(t, "weir_rows_total", prometheus.CounterValue)
	scrape(values{"x": 100, "y": 200}, values{"x": 100, "y": 200})
	scrape(values{"a": 1, "b": 2, "c": 4, "x": 100, "y": 200}, values{"": 7, "x": 100, "y": 200})
	scrape(values{"a": 1, "b": 12, "x": 100, "y": 200}, values{"": 17, "x": 100, "y": 200})
	scrape(values{"a": 1, "b": 3, "y": 200}, values{"": 20, "a": 1, "y": 200})
}

func TestGaugesOfTheRest(t *testing.T) {
	for name, want := range (values{"weir_groups": 8, "weir_up": 0, "weir_lag_seconds": 5}) {
		scraper(t, name, prometheus.GaugeValue)(values{"a": 1, "b": 1, "c": 3, "d": 0, "e": 5}, values{"a": 1, "b": 1, "": want})
	}
}

func TestLagIsTheAgeOfTheOldestRow(t *testing.T) {
	var now time.Time
	route := export.Status{Route: export.Route{Stream: "s", Target: "t"}}
	lag := NewLag(func() []export.Status { return []export.Status{route} }, func() time.Time { return now })
	// Row n is committed in second n.
	step := func(delivered int64) float64 {
		now = now.Add(time.Second)
		route.CommittedRows++
		route.BacklogRows = route.CommittedRows - delivered
		return lag.sample()[[2]string{"s", "t"}].Seconds()
	}
	const outage = 100_000
	for second := range outage {
		if got := step(0); got != float64(second) {
			t.Fatalf("the lag is %v after %d s", got, second)
		}
	}
	if marks := len(lag.backlogs[route.Route]); marks > 1000 {
		t.Errorf("the outage takes %d marks", marks)
	}
	for delivered := int64(0); delivered < route.CommittedRows; delivered += 1000 {
		got := step(delivered)
		if want := float64(route.BacklogRows - 1); got < want || got > want+outage/marksPerLag*1.1 {
			t.Fatalf("the lag is %v, want %v", got, want)
		}
	}
	if got := step(route.CommittedRows + 1); got != 0 || len(lag.backlogs) > 0 {
		t.Errorf("with no backlog the lag is %v, and %v is kept", got, lag.backlogs)
	}
}
