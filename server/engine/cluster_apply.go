package engine

import (
	"context"
	"encoding/binary"
	"errors"
	"io/fs"
	"slices"
	"syscall"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/storage"
)

// sharedGroupBytes is the size at which a group from the journal takes no more proposals.
const sharedGroupBytes = 16 << 20

// An Entry is one proposal in a cluster's journal.
type Entry struct {
	// Open returns its Size bytes, from the first.
	Open  func() Source
	Size  int64
	Place Place
	// Awaited is set if its transaction is on this node, and waits for the Verdict, which Apply sets.
	Awaited bool
	Verdict error
}

// Apply commits the first of the journal's next entries, and as many more as fit one group. It returns
// how many, or a failure of this machine: then nothing has changed. One goroutine calls it.
func (db *Database) Apply(entries []Entry) (int, error) {
	_ = db.checkpointer.throttle(context.Background()) // Only the context can make it fail.
	c := &db.committer
	defer func() {
		if cause := recover(); cause != nil {
			db.fatal(cause)
		}
		for _, p := range c.group {
			p.release()
		}
		clear(c.group)
		clear(c.applied)
	}()
	if err := c.receiveGroup(entries); err != nil {
		return 0, err
	}
	c.commitGroup()
	c.handOver()
	notify := db.replica.notifier.Load()
	for i, p := range c.group {
		entries[i].Verdict = p.rejected
		if notices := p.received.Notices; len(notices) > 0 && notify != nil && p.rejected == nil && !entries[i].Awaited {
			(*notify)(notices)
		}
	}
	return len(c.group), nil
}

// receiveGroup is accept and takeGroup for the entries of a journal.
func (c *committer) receiveGroup(entries []Entry) error {
	c.group = c.group[:0]
	now, size := c.db.replica.membership.Now, int64(0)
	for i := 0; i < len(entries) && size < sharedGroupBytes; i++ {
		p := c.db.receive(entries[i].Open(), entries[i].Size)
		if c.group = append(c.group, p); isLocalFailure(p.received.refusal) {
			return p.received.refusal
		}
		// What has expired for one commit has expired for the next, whatever the clock of its node says.
		now, size = max(now, p.received.Now), size+entries[i].Size
		p.commit, p.now, p.received.place = c.accepted+uint64(len(c.group)), now, entries[i].Place
		// The next is read under the definitions that this one leaves.
		if p.redefined != nil {
			break
		}
	}
	if err := c.db.store.Admit(min(size, sql.MaxClusterChangeBytes)); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.accepted += uint64(len(c.group))
	return nil
}

// isLocalFailure reports whether an error is one that other nodes may not meet.
func isLocalFailure(err error) bool {
	if err == nil {
		return false
	}
	_, isFile := errors.AsType[*fs.PathError](err)
	_, isSystem := errors.AsType[syscall.Errno](err)
	return isFile || isSystem || errors.Is(err, errNewerProposal) ||
		slices.Contains([]sql.Code{sql.DiskFull, sql.DataCorrupted, sql.IOError}, sql.AsError(err).Code)
}

// storeShared adds to a group's batch what later verdicts depend on, and its place in the journal.
func (c *committer) storeShared() {
	for _, p := range c.group {
		if isLocalFailure(p.rejected) {
			c.db.fatal(p.rejected)
		}
	}
	changed := map[catalog.ID]uint64{}
	for _, p := range c.applied {
		keys := p.changedData()
		if p.redefined != nil {
			keys = slices.Concat(keys, changedDefinitions(p.redefined.records, c.db.Catalog(), p.redefined.definitions.catalog))
		}
		for _, key := range keys {
			changed[key] = p.commit
		}
		if progress := p.received.Progress; progress != nil {
			c.db.exports.Follow(c.batch, *progress)
		}
	}
	last, m := c.group[len(c.group)-1], &c.db.replica.membership
	m.Place, m.Now = last.received.place, last.now
	m.write(c.batch)
	c.mu.Lock()
	defer c.mu.Unlock()
	for key, commit := range changed {
		c.versions[key] = commit
		c.batch.SetRecord(storage.VersionRecords, uint64(key), binary.LittleEndian.AppendUint64(nil, commit))
	}
}
