package export

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/storage"
)

// A declaration is one version of a target of the deployment file.
type declaration struct {
	target.Destination
	config deploy.Target
	// Once leaving ends, its loops finish their files; once left ends, they give
	// up. Both end with the manager too.
	leaving, left context.Context
	leave, abort  context.CancelFunc
}

// checkBriefly is Check for those who must not wait for a folder on a mount that hangs.
func (d *declaration) checkBriefly() error {
	outcome := make(chan error, 1)
	go func() { outcome <- d.Check() }()
	select {
	case err := <-outcome:
		return err
	case <-time.After(checkTime):
		return fmt.Errorf("no answer within %s", checkTime)
	}
}

// Changes names the targets that a reload has touched.
type Changes struct{ Added, Changed, Removed []string }

// Reload makes these the declared targets, or after an error changes nothing.
// Those with the same settings go on undisturbed. It waits for no delivery: each
// loop finishes with its old target, and then takes the next rows to the new one.
// One goroutine calls it at a time, and none after Close.
func (m *Manager) Reload(targets map[string]deploy.Target) (Changes, error) {
	fresh, err := m.prepare(targets)
	if err != nil {
		return Changes{}, err
	}
	if targets != nil && !m.configured.Load() {
		batch := m.store.NewBatch()
		defer batch.Close()
		batch.SetRecord(storage.ExportRecords, configuredRecord, nil)
		batch.Commit(true)
		m.configured.Store(true)
	}
	for name, declared := range fresh {
		if err := declared.checkBriefly(); err != nil {
			m.logger.Warn("the export target is down", "target", name, "error", err)
		}
	}
	return m.install(targets, fresh), nil
}

// prepare makes the declarations that are new or differ.
func (m *Manager) prepare(targets map[string]deploy.Target) (map[string]*declaration, error) {
	fresh := map[string]*declaration{}
	for name, config := range targets {
		if old := m.findDeclaration(name); old != nil && reflect.DeepEqual(old.config, config) {
			continue
		}
		declared := &declaration{config: config}
		declared.left, declared.abort = context.WithCancel(m.stopped)
		declared.leaving, declared.leave = context.WithCancel(m.stopping)
		fresh[name] = declared
		var err error
		if declared.Destination, err = m.build(declared.left, name, config); err != nil {
			for _, unused := range fresh {
				unused.leave()
				unused.abort()
			}
			return nil, fmt.Errorf("export target %q: %w", name, err)
		}
	}
	return fresh, nil
}

func (m *Manager) install(targets map[string]deploy.Target, fresh map[string]*declaration) (changes Changes) {
	quota := m.defaultBacklog()
	m.mu.Lock()
	defer m.mu.Unlock()
	for name := range fresh {
		m.destination(name)
	}
	for _, name := range slices.Sorted(maps.Keys(m.destinations)) {
		d := m.destinations[name]
		config, wanted := targets[name]
		d.maxBacklog.Store(cmp.Or(config.MaxBacklog, quota))
		switch old := d.declared.Load(); {
		case fresh[name] != nil && old == nil:
			changes.Added = append(changes.Added, name)
		case fresh[name] != nil:
			changes.Changed = append(changes.Changed, name)
		case !wanted && old != nil:
			changes.Removed = append(changes.Removed, name)
		default:
			continue
		}
		m.replace(d, fresh[name])
	}
	return changes
}

// replace gives a destination another declaration, or none. The caller holds m.mu.
func (m *Manager) replace(d *destination, declared *declaration) {
	old := d.declared.Swap(declared)
	if old != nil {
		old.leave()
		time.AfterFunc(drainTime, old.abort)
	}
	if declared != nil && m.peers != nil {
		m.peers.Seek(declared.left, d.name)
	}
	if declared != nil && declared.config.Keep > 0 {
		m.workers.Go(func() { m.expire(d, declared) })
	}
	for _, o := range m.outboxes {
		if o.destination != d {
			continue
		}
		if declared == nil {
			o.setFailure(m.undeclared(d.name))
		} else if old == nil {
			o.setFailure("")
		}
		if m.started && (o.live.Load() || o.unfinished()) {
			m.notify(o)
		}
	}
}

// defaultBacklog is the max_backlog of a target that gives none.
func (m *Manager) defaultBacklog() int64 {
	if !m.configured.Load() {
		return math.MaxInt64
	}
	return cmp.Or(m.store.DiskSize()/4, math.MaxInt64)
}
