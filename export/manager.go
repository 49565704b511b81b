package export

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/storage"
)

// configuredRecord exists in storage.ExportRecords once the database has had an export section.
const configuredRecord = 1

// A Manager owns the outboxes and their loops. Append, Discard, Publish and
// Declare belong to the committer, and any goroutine may call the rest.
type Manager struct {
	store  *storage.Store
	logger *slog.Logger
	// peers is nil outside a cluster.
	peers Peers
	// configured says that the database has, or once had, an export section.
	configured atomic.Bool
	// These are the limits of the same names, which tests lower.
	entryBytes, unclaimedBytes int64
	stopTime                   time.Duration

	// mu guards the maps, and started. Only the committer changes outboxes, so it reads that without.
	mu           sync.RWMutex
	outboxes     map[Route]*outbox
	destinations map[string]*destination

	started     bool
	lastID      uint32
	unpublished []*outbox
	spareRows   sync.Pool
	sweeping    chan struct{}

	// Once stopping ends, loops deliver what is left; once stopped ends, they give up.
	stopping, stopped context.Context
	stop, abort       context.CancelFunc
	workers           sync.WaitGroup
}

// Open loads the outboxes. Delivery starts with the first Declare. The
// deployment may be nil, and a target that is down is no error.
func Open(store *storage.Store, deployment *deploy.Deployment, logger *slog.Logger) (*Manager, error) {
	m := &Manager{
		store: store, logger: cmp.Or(logger, slog.Default()), entryBytes: entryBytes, unclaimedBytes: unclaimedBytes, stopTime: stopTime,
		outboxes: map[Route]*outbox{}, destinations: map[string]*destination{}, sweeping: make(chan struct{}, 1),
	}
	m.stopping, m.stop = context.WithCancel(context.Background())
	m.stopped, m.abort = context.WithCancel(context.Background())
	if err := m.open(cmp.Or(deployment, &deploy.Deployment{}).Export); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

func (m *Manager) open(targets map[string]deploy.Target) error {
	_, configured, err := m.store.Record(storage.ExportRecords, configuredRecord)
	if err != nil {
		return err
	}
	m.configured.Store(configured)
	m.workers.Go(m.sweep)
	if _, err := m.Reload(targets); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.store.Records(storage.OutboxRecords, m.load)
}

func (m *Manager) load(id uint64, value []byte) error {
	var record outboxRecord
	if err := json.Unmarshal(value, &record); err != nil {
		return fmt.Errorf("read outbox %d: %w", id, err)
	}
	o := m.add(record.Route, uint32(id))
	o.shapes, o.discarding.row = record.Shapes, record.Discarded
	return o.load()
}

// add makes an empty outbox, with an id above all others. The caller holds m.mu.
func (m *Manager) add(route Route, id uint32) *outbox {
	o := &outbox{
		Route: route, id: id, store: m.store, log: m.store.NewLog(id), destination: m.destination(route.Target),
		wake: make(chan struct{}, 1), urgent: make(chan struct{}, 1),
	}
	if o.destination.declared.Load() == nil {
		o.failure = m.undeclared(route.Target)
	}
	m.outboxes[route], m.lastID = o, id
	return o
}

// outbox finds or adds the outbox of a route. It is stored with its first rows.
func (m *Manager) outbox(route Route) *outbox {
	route = route.normal()
	if o := m.outboxes[route]; o != nil {
		return o
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.add(route, m.lastID+1)
}

// outboxesOf returns the outboxes of a destination, or with nil all of them.
func (m *Manager) outboxesOf(d *destination) []*outbox {
	m.mu.RLock()
	defer m.mu.RUnlock()
	var list []*outbox
	for _, o := range m.outboxes {
		if d == nil || o.destination == d {
			list = append(list, o)
		}
	}
	return list
}

// Append numbers finished rows and adds them to a batch, which must then be
// committed with a sync.
func (m *Manager) Append(batch *storage.Batch, rows *Rows) {
	if rows.entries[0].rows == 0 {
		return
	}
	o := m.outbox(rows.route)
	if o.appended == o.committed.Load() {
		m.unpublished = append(m.unpublished, o)
	}
	o.append(batch, rows)
}

// Publish lets the loops deliver all that has been appended, which must be durable by now.
func (m *Manager) Publish() {
	for _, o := range m.unpublished {
		discards := o.discarded != o.discarding
		if o.publish(); discards || m.peers != nil && o.destination.declared.Load() == nil {
			signal(m.sweeping)
		}
		m.notify(o)
	}
	if !m.configured.Load() && len(m.unpublished) > 0 {
		m.noteOverflow()
	}
	m.unpublished = m.unpublished[:0]
}

// Declare says which routes the streams have now. Call it after Open, and after
// the Publish of any change of definitions. Outboxes of other routes still
// deliver their rows, and then finish their files.
func (m *Manager) Declare(routes []Route) {
	live := map[*outbox]bool{}
	for _, route := range routes {
		live[m.outbox(route)] = true
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for route, o := range m.outboxes {
		if changed := o.live.Swap(live[o]) != live[o]; changed || !m.started && o.unfinished() {
			m.notify(o)
			if !live[o] {
				signal(o.urgent) // Its file is due, so the loop has no reason to rest.
			}
			if o.destination.declared.Load() == nil && (live[o] || o.pending() > 0) {
				m.logger.Warn(m.undeclared(route.Target), "stream", route.Stream)
			}
		}
		if !live[o] && o.appended == 0 {
			delete(m.outboxes, route)
		}
	}
	m.started = true
}

// ErrStuck is how Close gives up on a delivery. That may yet come back to the store, which must stay open until the process ends.
var ErrStuck = errors.New("an export target does not answer, so its files are left as after a crash; the next start goes on with them")

// Close delivers what it can within a few seconds, and finishes the files.
// Rows that are left wait for the next Open, so a target's failure is only logged.
func (m *Manager) Close() error {
	m.stop()
	// In a cluster commits go on. One that is starting a loop holds this lock.
	for _, o := range m.outboxesOf(nil) {
		o.position()
	}
	defer m.abort()
	defer time.AfterFunc(drainTime, m.abort).Stop()
	ended := make(chan struct{})
	go func() {
		m.workers.Wait()
		close(ended)
	}()
	select {
	case <-ended:
		return nil
	case <-time.After(m.stopTime):
		return ErrStuck
	}
}
