package export

import (
	"cmp"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/sql"
)

// A destination is what the outboxes for one target name share.
type destination struct {
	name string
	// declared is nil while the deployment file does not declare the name.
	declared   atomic.Pointer[declaration]
	maxBacklog atomic.Int64
	// attended is shared by the loops. Anybody else who moves a cursor holds it alone.
	attended sync.RWMutex
	// stored is the bytes in its outboxes, which is never less than its backlog.
	stored   atomic.Int64
	failures atomic.Int64
}

// destination finds or adds a name. The caller holds m.mu.
func (m *Manager) destination(name string) *destination {
	d := m.destinations[name]
	if d == nil {
		d = &destination{name: name}
		d.maxBacklog.Store(m.defaultBacklog())
		m.destinations[name] = d
	}
	return d
}

func (m *Manager) findDestination(name string) *destination {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.destinations[deploy.TargetName(name)]
}

// findDeclaration returns nil for a name that the deployment file does not declare.
func (m *Manager) findDeclaration(name string) *declaration {
	if d := m.findDestination(name); d != nil {
		return d.declared.Load()
	}
	return nil
}

// mayShowTimes reports whether a target has a use for the time of each transaction, or could once it is declared.
func (m *Manager) mayShowTimes(name string) bool {
	declared := m.findDeclaration(name)
	return declared == nil || declared.config.Volt != nil
}

// expire removes what a destination has held for longer than keep, while its declaration lasts.
func (m *Manager) expire(d *destination, declared *declaration) {
	keep := declared.config.Keep
	ticks := time.NewTicker(min(max(keep/10, minRest), time.Minute))
	defer ticks.Stop()
	for {
		select {
		case <-declared.leaving.Done():
			return
		case now := <-ticks.C:
			var sources []target.Source
			for _, o := range m.outboxesOf(d) {
				sources = append(sources, o.source())
			}
			if err := declared.Expire(sources, now.Add(-keep)); err != nil {
				m.logger.Warn("cannot remove old export files", "target", d.name, "error", err)
			}
		}
	}
}

// Admit refuses more rows for a route whose target is past its max_backlog.
func (m *Manager) Admit(route Route) error {
	d := m.findDestination(route.Target)
	if d == nil || d.stored.Load() <= d.maxBacklog.Load() {
		return nil
	}
	var backlog int64
	for _, o := range m.outboxesOf(d) {
		backlog += o.status().BacklogBytes
	}
	if backlog <= d.maxBacklog.Load() {
		return nil
	}
	return sql.Errorf(sql.DiskFull, "the backlog of export target %q is full", d.name).
		WithDetail("%s of rows are waiting, and max_backlog is %s.", humanize.IBytes(uint64(backlog)), humanize.IBytes(uint64(d.maxBacklog.Load()))).
		WithHint("See last_error in weir_exports. Inserts work again once the target has caught up.")
}

// Warning says why rows would not reach a target now, or returns "" if they would.
// A failure may quote a row of any stream, or a path, so it is given only with confide.
func (m *Manager) Warning(name string, confide bool) string {
	declared, d := m.findDeclaration(name), m.findDestination(name)
	if declared == nil {
		return m.undeclared(deploy.TargetName(name))
	}
	var failure string
	if err := declared.checkBriefly(); err != nil {
		failure = err.Error()
	}
	for _, o := range m.outboxesOf(d) {
		failure = cmp.Or(failure, o.status().LastError)
	}
	if failure == "" {
		return ""
	} else if !confide {
		failure = "a superuser sees why in weir_exports"
	}
	return fmt.Sprintf("export target %q is down (%s); its rows wait on disk", d.name, failure)
}

func (m *Manager) undeclared(name string) string {
	waiting := "its rows wait on disk"
	if !m.configured.Load() {
		waiting = "the newest 1 GiB of rows waits on disk"
	}
	return fmt.Sprintf("export target %q is not declared in the deployment file; %s", name, waiting)
}
