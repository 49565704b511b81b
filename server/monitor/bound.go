package monitor

import (
	"strings"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"
)

// Bound returns a gatherer in which no counter or gauge of weir's has more than
// limit named series. The rest make one more, whose labels are empty, as no name is.
func Bound(source prometheus.Gatherer, limit int) prometheus.Gatherer {
	var mutex sync.Mutex
	var memories map[string]*memory
	return prometheus.GathererFunc(func() ([]*dto.MetricFamily, error) {
		// Scrapes take turns, or an older reading of a counter could pass for a reset.
		mutex.Lock()
		defer mutex.Unlock()
		families, err := source.Gather()
		before := memories
		memories = map[string]*memory{}
		for _, family := range families {
			if kind := family.GetType(); strings.HasPrefix(family.GetName(), "weir_") && (kind == dto.MetricType_COUNTER || kind == dto.MetricType_GAUGE) {
				m := before[family.GetName()]
				if m == nil {
					m = &memory{}
				}
				m.bound(family, limit)
				memories[family.GetName()] = m
			}
		}
		return families, err
	})
}

// A memory is what one metric's last scrape showed. It keeps two invariants:
//  1. A series keeps its name for as long as it exists.
//  2. The counter of the rest grows by what its members do, whichever come and go.
type memory struct {
	named   map[string]bool
	unnamed map[string]float64
	counted float64
}

func (m *memory) bound(family *dto.MetricFamily, limit int) {
	all, keys := family.Metric, make([]string, len(family.Metric))
	named, unnamed := map[string]bool{}, map[string]float64{}
	for i, series := range all {
		if keys[i] = keyOf(series); m.named[keys[i]] {
			named[keys[i]] = true
		}
	}
	var rest []*dto.Metric
	family.Metric = nil
	for i, series := range all {
		if key := keys[i]; named[key] || len(named) < limit {
			named[key], family.Metric = true, append(family.Metric, series)
		} else {
			rest, unnamed[key] = append(rest, series), series.GetCounter().GetValue()
			m.counted += increase(m.unnamed[key], unnamed[key])
		}
	}
	if m.named, m.unnamed = named, unnamed; len(rest) > 0 {
		family.Metric = append(family.Metric, m.merge(family.GetName(), rest))
	}
}

func keyOf(series *dto.Metric) (key string) {
	for _, label := range series.Label {
		key += label.GetValue() + "\x00"
	}
	return key
}

// increase takes a counter that has fallen for a new one.
func increase(before, now float64) float64 {
	if now < before {
		return now
	}
	return now - before
}

// merge adds gauges up, but for states and times, of which it takes the worst.
func (m *memory) merge(name string, rest []*dto.Metric) *dto.Metric {
	merged := &dto.Metric{}
	for _, label := range rest[0].Label {
		merged.Label = append(merged.Label, &dto.LabelPair{Name: label.Name, Value: new("")})
	}
	if rest[0].Counter != nil {
		merged.Counter = &dto.Counter{Value: new(m.counted)}
		return merged
	}
	value := rest[0].Gauge.GetValue()
	for _, series := range rest[1:] {
		switch next := series.Gauge.GetValue(); {
		case strings.HasSuffix(name, "_up"):
			value = min(value, next)
		case strings.HasSuffix(name, "_seconds"):
			value = max(value, next)
		default:
			value += next
		}
	}
	merged.Gauge = &dto.Gauge{Value: &value}
	return merged
}
