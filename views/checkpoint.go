package views

import (
	"encoding/binary"
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/storage"
)

// checkpointBatchBytes keeps a checkpoint's writes from holding up a commit for long.
const checkpointBatchBytes = 256 << 10

// A Checkpoint is the groups of one view that have changed since the last one.
type Checkpoint struct {
	// Store is the one that the groups are from. Once its view has another, they must not be written.
	Store   *Store
	view    *View
	groups  *aggregate.Table
	changed groupSet
}

// Checkpoint takes over the changed groups, or returns nil if there are none.
// The result reads the present Version.
func (s *Store) Checkpoint() *Checkpoint {
	if len(s.dirty) == 0 {
		return nil
	}
	checkpoint := &Checkpoint{Store: s, view: s.view, groups: s.Version().cache, changed: s.dirty}
	s.dirty, s.saving = nil, s.dirty
	return checkpoint
}

// Write puts the groups in batch as aggregate rows, and calls flush to commit
// each part; it stops if that returns false. Every row is stamped with the
// commit, so a crash may stop it at any point too.
func (c *Checkpoint) Write(batch *storage.Batch, commit uint64, flush func() bool) {
	keys := c.view.sortedKeys(c.groups, c.changed.list())
	value := binary.LittleEndian.AppendUint64(nil, commit)
	for _, item := range keys.items {
		value = c.groups.Encode(value[:stampBytes], item.group, item.group+1)
		if batch.Set(keys.key(item), value); batch.Size() >= checkpointBatchBytes && !flush() {
			return
		}
	}
	flush()
}

// DeleteEmpty deletes the rows of groups that have none left. It must wait until
// the checkpoint is finished, since replay needs their stamps until then. It calls flush as Write does.
func (c *Checkpoint) DeleteEmpty(batch *storage.Batch, flush func() bool) {
	empty := slices.DeleteFunc(c.changed.list(), func(group int32) bool { return !c.groups.IsEmpty(group) })
	keys := c.view.sortedKeys(c.groups, empty)
	for _, item := range keys.items {
		if batch.Delete(keys.key(item)); batch.Size() >= checkpointBatchBytes && !flush() {
			return
		}
	}
	flush()
}
