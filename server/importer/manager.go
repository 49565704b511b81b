package importer

import (
	"context"
	"log/slog"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/server/engine"
	"github.com/weirdb/weir/server/engine/session"
)

// A Manager runs the importers of one server.
type Manager struct {
	db       *engine.Database
	sessions *session.Registry
	logger   *slog.Logger
	// cluster names the cluster whose nodes share the partitions. It is empty on a single node.
	cluster string

	mu        sync.Mutex
	importers map[string]*importer
}

// New returns a manager with no importer yet, and lets the sessions see its status.
func New(db *engine.Database, sessions *session.Registry, logger *slog.Logger) *Manager {
	m := &Manager{db: db, sessions: sessions, logger: logger}
	if db.InCluster() {
		m.cluster = db.Membership().Cluster
	}
	sessions.Imports = m.Status
	return m
}

// Reload makes these the importers, and returns the names of those that it has started or stopped.
// Those with the same settings go on undisturbed. One goroutine calls it at a time.
func (m *Manager) Reload(configs map[string]deploy.Importer) (touched []string) {
	next, old := map[string]*importer{}, m.importers
	for name, i := range old {
		if config, kept := configs[name]; kept && reflect.DeepEqual(config, i.config) {
			next[name] = i
		} else {
			i.stop()
			touched = append(touched, name)
		}
	}
	for _, name := range touched {
		<-old[name].stopped
	}
	for name, config := range configs {
		if next[name] == nil {
			next[name], touched = m.start(name, config, old[name]), append(touched, name)
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.importers = next
	slices.Sort(touched)
	return slices.Compact(touched)
}

// Close stops all importers. What they have fetched and not committed is fetched again at the next start.
func (m *Manager) Close() { m.Reload(nil) }

// start carries on the counts of the importer that had the name, if there was one.
func (m *Manager) start(name string, config deploy.Importer, previous *importer) *importer {
	ctx, stop := context.WithCancel(context.Background())
	i := &importer{manager: m, name: name, config: config, logger: m.logger.With("importer", name), stop: stop, stopped: make(chan struct{})}
	if previous != nil {
		i.counts = previous.counts
	}
	go func() {
		defer close(i.stopped)
		i.work(ctx)
	}()
	return i
}

func (m *Manager) all() (list []*importer) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(m.importers)) {
		list = append(list, m.importers[name])
	}
	return list
}
