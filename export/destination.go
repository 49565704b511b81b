package export

import (
	"cmp"
	"fmt"
	"math"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/export/file"
	"github.com/weirdb/weir/export/formats"
	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/sql"
)

// A destination is what the outboxes for one target name share.
type destination struct {
	// Destination is nil if the deployment file does not declare the name.
	target.Destination
	name       string
	maxBacklog int64
	// stored is the bytes in its outboxes, which is never less than its backlog.
	stored   atomic.Int64
	failures atomic.Int64
}

// declareTarget adds a target of the deployment file.
func (m *Manager) declareTarget(name string, config deploy.Target) error {
	format, known := formats.Find(config.Type, config.Compress)
	if !known {
		return sql.Unsupported("export target type %q", config.Type)
	}
	d := m.destination(name)
	d.maxBacklog = cmp.Or(config.MaxBacklog, d.maxBacklog)
	d.Destination = &file.Folder{
		FS: m.store.FS(), Dir: config.Dir, Format: format, Now: time.Now, Logger: m.logger,
		RollEvery: cmp.Or(config.RollEvery, deploy.DefaultRollEvery),
		RollSize:  cmp.Or(config.RollSize, deploy.DefaultRollSize),
	}
	if err := d.Check(); err != nil {
		m.logger.Warn("the export target is down", "target", name, "error", err)
	}
	if config.Keep > 0 {
		m.workers.Go(func() { m.expire(d, config.Keep) })
	}
	return nil
}

// destination finds or adds a name. The caller holds m.mu.
func (m *Manager) destination(name string) *destination {
	d := m.destinations[name]
	if d == nil {
		d = &destination{name: name, maxBacklog: math.MaxInt64}
		if m.configured {
			d.maxBacklog = cmp.Or(m.store.DiskSize()/4, d.maxBacklog)
		}
		m.destinations[name] = d
	}
	return d
}

func (m *Manager) findDestination(name string) *destination {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.destinations[deploy.TargetName(name)]
}

// expire removes what a destination has held for longer than keep, until the manager stops.
func (m *Manager) expire(d *destination, keep time.Duration) {
	ticks := time.NewTicker(min(max(keep/10, minRest), time.Minute))
	defer ticks.Stop()
	for {
		select {
		case <-m.stopping.Done():
			return
		case now := <-ticks.C:
			var sources []target.Source
			for _, o := range m.outboxesOf(d) {
				sources = append(sources, o.source())
			}
			if err := d.Expire(sources, now.Add(-keep)); err != nil {
				m.logger.Warn("cannot remove old export files", "target", d.name, "error", err)
			}
		}
	}
}

// Admit refuses more rows for a route whose target is past its max_backlog.
func (m *Manager) Admit(route Route) error {
	d := m.findDestination(route.Target)
	if d == nil || d.stored.Load() <= d.maxBacklog {
		return nil
	}
	var backlog int64
	for _, o := range m.outboxesOf(d) {
		backlog += o.status().BacklogBytes
	}
	if backlog <= d.maxBacklog {
		return nil
	}
	return sql.Errorf(sql.DiskFull, "the backlog of export target %q is full", d.name).
		WithDetail("%s of rows are waiting, and max_backlog is %s.", humanize.IBytes(uint64(backlog)), humanize.IBytes(uint64(d.maxBacklog))).
		WithHint("See last_error in weir_exports. Inserts work again once the target has caught up.")
}

// Warning says why rows would not reach a target now, or returns "" if they would.
func (m *Manager) Warning(name string) string {
	d := m.findDestination(name)
	if d == nil || d.Destination == nil {
		return m.undeclared(deploy.TargetName(name))
	}
	var failure string
	if err := d.Check(); err != nil {
		failure = err.Error()
	}
	for _, o := range m.outboxesOf(d) {
		failure = cmp.Or(failure, o.status().LastError)
	}
	if failure == "" {
		return ""
	}
	return fmt.Sprintf("export target %q is down (%s); its rows wait on disk", d.name, failure)
}

func (m *Manager) undeclared(name string) string {
	waiting := "its rows wait on disk"
	if !m.configured {
		waiting = "the newest 1 GiB of rows waits on disk"
	}
	return fmt.Sprintf("export target %q is not declared in the deployment file; %s", name, waiting)
}
