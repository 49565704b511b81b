package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/storage"
	"github.com/weirdb/weir/views"
)

const (
	// minJournalBytes is the journal size at which small views are checkpointed.
	minJournalBytes = 4 << 20
	// checkpointEvery bounds how long a change lives in the journal alone.
	checkpointEvery = time.Minute
)

// A checkpointer moves journalled changes into aggregate rows, behind the
// writers, and so bounds both the journal and the cache.
type checkpointer struct {
	db          *Database
	cacheBudget int64
	due         chan struct{}
	cancel      context.CancelFunc
	stopped     chan error
	// finished is closed, and replaced, at the end of each checkpoint.
	finished atomic.Pointer[chan struct{}]
	// written is the commit of the last finished checkpoint.
	written uint64
}

func (c *checkpointer) start(db *Database) {
	ctx, cancel := context.WithCancel(context.Background())
	c.db, c.cancel, c.due, c.stopped = db, cancel, make(chan struct{}, 1), make(chan error, 1)
	c.finished.Store(new(make(chan struct{})))
	go c.run(ctx)
	c.noteGrowth()
}

func (c *checkpointer) stop() error {
	c.cancel()
	return <-c.stopped
}

func (c *checkpointer) run(ctx context.Context) {
	ticker := time.NewTicker(checkpointEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			c.stopped <- c.checkpoint()
			return
		case <-ticker.C:
		case <-c.due:
			if !c.exceeds(1) {
				c.release()
				continue
			}
		}
		if err := c.checkpoint(); err != nil {
			c.db.fatal(err)
		}
		c.release()
	}
}

func (c *checkpointer) release() { close(*c.finished.Swap(new(make(chan struct{})))) }

// exceeds reports whether the journal or the cache is past so many times its
// budget, which for the cache means a quarter more each time.
// A checkpoint may rewrite the whole cache, so the journal's budget
// grows with it, which keeps the cost of a row constant.
func (c *checkpointer) exceeds(times int64) bool {
	cached := c.db.state.cacheBytes.Load()
	return c.db.store.JournalSize() > times*max(minJournalBytes, 4*cached) || cached > c.cacheBudget+(times-1)*c.cacheBudget/4
}

func (c *checkpointer) noteGrowth() {
	if c.exceeds(1) {
		c.request()
	}
}

func (c *checkpointer) request() {
	select {
	case c.due <- struct{}{}:
	default:
	}
}

// throttle holds a writer back for one checkpoint if writers have got far ahead.
func (c *checkpointer) throttle(ctx context.Context) error {
	if !c.exceeds(2) {
		return nil
	}
	finished := *c.finished.Load()
	c.request()
	select {
	case <-finished:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (c *checkpointer) checkpoint() error {
	if err := c.writeRows(); err != nil {
		return err
	}
	c.db.committer.turn.Lock()
	defer c.db.committer.turn.Unlock()
	s := &c.db.state
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, groups := range s.stores {
		groups.Compact()
	}
	if s.measureCache(); s.cacheBytes.Load() > c.cacheBudget {
		c.evict()
	}
	s.replaceDisk(c.db.store.Snapshot())
	return nil
}

func (c *checkpointer) writeRows() error {
	s := &c.db.state
	changed := map[catalog.ID]*views.Checkpoint{}
	s.mu.Lock()
	pinned := s.pinLocked()
	for id, groups := range s.stores {
		if checkpoint := groups.Checkpoint(); checkpoint != nil {
			changed[id] = checkpoint
		}
	}
	s.mu.Unlock()
	defer s.unpin(pinned)
	if pinned.commit == c.written {
		return nil
	}

	for _, id := range slices.Sorted(maps.Keys(changed)) {
		batch := c.db.store.NewBatch()
		changed[id].Write(batch, pinned.commit, func() bool { return c.commitUnlessGone(batch, id, changed[id]) })
		batch.Close()
	}
	batch := c.db.store.NewBatch()
	defer batch.Close()
	setNumber(batch, checkpointRecord, pinned.commit)
	batch.Commit(true)
	c.written = pinned.commit
	for id, checkpoint := range changed {
		batch := c.db.store.NewBatch()
		checkpoint.DeleteEmpty(batch, func() bool { return c.commitUnlessGone(batch, id, checkpoint) })
		batch.Close()
	}
	return c.db.store.TrimJournal(pinned.commit)
}

// commitUnlessGone writes between commits, so that no row follows the deletion or the rewriting of its view.
func (c *checkpointer) commitUnlessGone(batch *storage.Batch, id catalog.ID, checkpoint *views.Checkpoint) bool {
	c.db.committer.turn.Lock()
	defer c.db.committer.turn.Unlock()
	// Only a holder of the turn changes the map.
	exists := c.db.state.stores[id] == checkpoint.Store
	if exists {
		batch.Commit(false)
	}
	return exists
}

// evict empties the largest caches of their cold groups, until a quarter of the budget is free.
func (c *checkpointer) evict() {
	s := &c.db.state
	largestFirst := slices.SortedFunc(maps.Values(s.stores), func(a, b *views.Store) int { return cmp.Compare(b.Size(), a.Size()) })
	for _, groups := range largestFirst {
		before := groups.Size()
		groups.Evict()
		if s.cacheBytes.Add(groups.Size()-before) <= c.cacheBudget/4*3 {
			return
		}
	}
}
