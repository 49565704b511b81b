package engine

import (
	"maps"
	"sync"
	"sync/atomic"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/storage"
	"github.com/weirdb/weir/views"
)

// state is what has been published. It holds only durable commits, and each one whole.
type state struct {
	commit      atomic.Uint64
	definitions atomic.Pointer[definitions]
	cacheBytes  atomic.Int64

	mu     sync.Mutex
	stores map[catalog.ID]*views.Store // by storage id
	disk   *diskSnapshot
	// current is made for the first reader after a commit, so that groups are
	// copied on write only while somebody reads.
	current *snapshot
	pins    int
	counts  map[counter]int64
	// alarm wakes the sweeper when a group is due before it meant to look.
	alarm alarm
}

// A counter is a number of one relation's rows since the start.
type counter struct {
	relation catalog.ID
	kind     counterKind
}

type counterKind uint8

const (
	insertedRows counterKind = iota
	unmatchedRows
	lateRows
)

// A snapshot is the whole database at one commit.
type snapshot struct {
	commit      uint64
	definitions *definitions
	disk        *diskSnapshot
	views       map[catalog.ID]*views.Version // by storage id
}

// A diskSnapshot serves until a commit changes a table, or a checkpoint ends.
type diskSnapshot struct {
	*storage.Snapshot
	users int
}

func (d *diskSnapshot) release() {
	if d.users--; d.users == 0 {
		_ = d.Close() // It fails only when closed twice.
	}
}

// pin returns the present snapshot, which stays readable until unpin.
func (s *state) pin() *snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pinLocked()
}

func (s *state) pinLocked() *snapshot {
	if s.current == nil {
		s.current = &snapshot{s.commit.Load(), s.definitions.Load(), s.disk, make(map[catalog.ID]*views.Version, len(s.stores))}
		for id, store := range s.stores {
			s.current.views[id] = store.Version()
		}
	}
	s.pins++
	s.current.disk.users++
	return s.current
}

func (s *state) unpin(pinned *snapshot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pins--
	pinned.disk.release()
}

// replaceDisk is called with mu held, and between commits: Pebble shows a batch before its fsync.
func (s *state) replaceDisk(next *storage.Snapshot) {
	if s.disk != nil {
		s.disk.release()
	}
	s.disk, s.current = &diskSnapshot{next, 1}, nil
}

// publish makes a group of durable proposals visible, all at once.
func (s *state) publish(group []*proposal, commit uint64, db *Database) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	db.tellSubscribers(group)
	store := db.store
	s.current = nil
	diskChanged := false
	for _, p := range group {
		if p.redefined != nil {
			s.redefine(p.redefined, store)
		}
		for _, delta := range p.deltas {
			if err := s.merge(delta, p); err != nil {
				return err
			}
		}
		s.replaceStores(p, store)
		for _, inserted := range p.inserted {
			s.counts[counter{inserted.Stream, insertedRows}] += inserted.Rows
		}
		for _, late := range p.latecomers {
			s.counts[counter{late.Stream, lateRows}] += late.Rows
		}
		for view, rows := range p.late {
			s.counts[counter{view, lateRows}] += rows
		}
		diskChanged = diskChanged || p.changes != nil || p.indexed != nil || p.rewrites != nil || p.redefined != nil
	}
	if diskChanged {
		s.replaceDisk(store.Snapshot())
	}
	s.commit.Store(commit)
	return nil
}

func (s *state) merge(delta *views.Delta, p *proposal) error {
	groups := s.stores[delta.View.Relation.Storage]
	// Only a sweep, which takes no lock on a view of tables, can outlast its view.
	if groups == nil {
		return nil
	}
	if s.pins == 0 {
		groups.Thaw()
	}
	if delta.Unmatched > 0 {
		s.counts[counter{delta.View.Relation.ID, unmatchedRows}] += delta.Unmatched
	}
	if p.rewritten(delta.View) {
		return nil
	}
	before := groups.Size()
	err := groups.Apply(delta)
	s.cacheBytes.Add(groups.Size() - before)
	if agenda := groups.Agenda(); agenda != nil {
		s.alarm.ringBy(agenda.Next())
	}
	return err
}

func (s *state) redefine(change *redefinition, disk storage.Reader) {
	for _, id := range change.dropped {
		delete(s.stores, id)
	}
	for _, view := range change.created {
		s.stores[view.Relation.Storage] = views.NewStore(view, disk)
	}
	maps.DeleteFunc(s.counts, func(c counter, _ int64) bool { return change.definitions.catalog.Relation(c.relation) == nil })
	s.measureCache()
	s.definitions.Store(change.definitions)
}

func (s *state) measureCache() {
	var total int64
	for _, groups := range s.stores {
		total += groups.Size()
	}
	s.cacheBytes.Store(total)
}

// rows returns a view's groups, a stream's rows since the start, or -1.
func (s *state) rows(relation *catalog.Relation) int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	if relation.Kind == catalog.Stream {
		return s.counts[counter{relation.ID, insertedRows}]
	}
	if groups := s.stores[relation.Storage]; groups != nil {
		return groups.Groups()
	}
	return -1
}

func (s *state) count(c counter) int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.counts[c]
}
