package engine

import (
	"encoding/binary"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/storage"
	"github.com/weirdb/weir/views/live"
)

// maxGroupBytes leaves room in a batch for one more proposal of the largest size.
const maxGroupBytes = (storage.MaxBatchBytes - maxChangeBytes) / 2

// The ids of the engine's own records.
const (
	commitRecord     = 1
	checkpointRecord = 2
)

// A committer makes proposals durable, in groups. It keeps three invariants:
//  1. A commit's deltas, table changes and outbox rows reach the disk together or not at all.
//  2. Nothing is published, and no commit returns, before its fsync.
//  3. Proposals take effect in the order in which they are accepted.
//
// It has no goroutine. The first proposer to find it idle commits all that
// waits, so a lone client pays for no hand-off.
type committer struct {
	db *Database

	mu       sync.Mutex
	accepted uint64
	queue    []*proposal
	busy     bool
	// head has the table changes that are accepted but not published.
	head []headChange
	// lastDelta is the last accepted commit that changes a view.
	lastDelta uint64
	// versions has the last accepted commit that changes each storage id.
	versions  map[catalog.ID]uint64
	published sync.Cond

	// turn is held from the start of a group's batch until it is published.
	turn  sync.Mutex
	batch *storage.Batch
	// group is the proposals in hand, and applied those of them that are not rejected.
	group, applied []*proposal
	// told is a buffer for tellSubscribers.
	told      []live.Commit
	announcer atomic.Pointer[func(AlertRows)]
	// keyPeriod is the period of the last dedup key stored.
	keyPeriod uint32
}

type headChange struct {
	commit    uint64
	changes   *storage.Changes
	lastDelta uint64
}

func (c *committer) start(db *Database) {
	c.db, c.accepted, c.batch = db, db.state.commit.Load(), db.store.NewBatch()
	c.versions, c.published.L = map[catalog.ID]uint64{}, &c.mu
}

// accept gives a proposal its place in the order. The caller must then call complete with the result.
func (c *committer) accept(p *proposal) (leads bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if slices.ContainsFunc(p.read, func(id catalog.ID) bool { return c.versions[id] > p.readAt }) {
		return false, errConcurrentUpdate
	}
	c.accepted++
	// The time is read here so that what has expired for one commit has expired for the next.
	p.commit, p.now = c.accepted, c.db.now()
	for _, delta := range p.deltas {
		c.versions[delta.View.Relation.Storage], c.lastDelta = p.commit, p.commit
	}
	for _, queue := range p.queues {
		c.versions[queue.Stream] = p.commit
	}
	for _, id := range p.written {
		c.versions[id] = p.commit
	}
	if p.redefined != nil {
		for _, id := range p.redefined.dropped {
			c.versions[id] = p.commit
		}
	}
	if p.changes != nil && !p.cascades {
		c.head = append(c.head, headChange{p.commit, p.changes, c.lastDelta})
	}
	c.queue = append(c.queue, p)
	leads, c.busy = !c.busy, true
	return leads, nil
}

// complete returns once an accepted proposal is durable and published.
func (c *committer) complete(p *proposal, leads bool) {
	if !leads && !<-p.wake {
		return
	}
	defer func() {
		if cause := recover(); cause != nil {
			c.db.fatal(cause)
		}
	}()
	c.takeGroup()
	c.commitGroup()
	for _, follower := range c.group[1:] {
		follower.wake <- false
	}
	clear(c.group)
	clear(c.applied)
	c.handOver()
}

func (c *committer) takeGroup() {
	c.mu.Lock()
	defer c.mu.Unlock()
	n, size := 0, int64(0)
	for ; n < len(c.queue) && size < maxGroupBytes; n++ {
		size += c.queue[n].size()
	}
	c.group = append(c.group[:0], c.queue[:n]...)
	c.queue = slices.Delete(c.queue, 0, n)
}

func (c *committer) commitGroup() {
	c.turn.Lock()
	defer c.turn.Unlock()
	c.runCascades()
	for _, p := range c.applied {
		if c.apply(p); len(p.ingestions) > 0 {
			c.commitBulk(p)
		}
	}
	if c.db.replica != nil {
		c.storeShared()
	}
	// Recovery learns the commit number from the journal, if the last commit is there.
	last := c.group[len(c.group)-1]
	if last.journal.Size() == 0 || last.rejected != nil {
		setNumber(c.batch, commitRecord, last.commit)
	}
	c.batch.Commit(true)
	if err := c.db.state.publish(c.applied, last.commit, c.db); err != nil {
		c.db.fatal(err)
	}
	c.db.exports.Publish()
	c.announce()
	if slices.ContainsFunc(c.applied, func(p *proposal) bool { return p.redefined != nil }) {
		c.db.declareRoutes(c.db.Catalog())
	}
	c.db.checkpointer.noteGrowth()
}

// apply adds a proposal's effects to the batch.
func (c *committer) apply(p *proposal) {
	if p.journal.Size() > 0 {
		c.batch.Journal(p.commit, p.journal)
	}
	c.storeKey(p)
	c.storeMoves(p)
	for _, route := range p.discards {
		c.db.exports.Discard(c.batch, route)
	}
	for _, rows := range p.exports {
		c.db.exports.Append(c.batch, rows)
	}
	c.applyChanges(p)
	if p.redefined == nil {
		return
	}
	for _, record := range p.redefined.records {
		if record.Data == nil {
			c.batch.DeleteRecord(storage.CatalogRecords, uint64(record.ID))
		} else {
			c.batch.SetRecord(storage.CatalogRecords, uint64(record.ID), record.Data)
		}
	}
	for _, id := range p.redefined.dropped {
		c.batch.DropData(uint32(id))
		c.batch.DeleteRecord(storage.RewriteRecords, uint64(id))
		c.db.tables.Forget(id)
	}
}

func (c *committer) handOver() {
	c.mu.Lock()
	defer c.mu.Unlock()
	published := c.db.state.commit.Load()
	c.head = slices.DeleteFunc(c.head, func(change headChange) bool { return change.commit <= published })
	c.published.Broadcast()
	if c.busy = len(c.queue) > 0; c.busy {
		c.queue[0].wake <- true
	}
}

// await returns once an accepted commit is published, which takes at most two groups.
func (c *committer) await(commit uint64) {
	if c.db.state.commit.Load() >= commit {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.db.state.commit.Load() < commit {
		c.published.Wait()
	}
}

// awaitAccepted returns once all that has been accepted so far is published.
func (c *committer) awaitAccepted() {
	c.mu.Lock()
	accepted := c.accepted
	c.mu.Unlock()
	c.await(accepted)
}

func (c *committer) unpublished() []headChange {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.head)
}

func (c *committer) changedAfter(id catalog.ID, commit uint64) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.versions[id] > commit
}

func setNumber(batch *storage.Batch, record, number uint64) {
	batch.SetRecord(storage.EngineRecords, record, binary.LittleEndian.AppendUint64(nil, number))
}
