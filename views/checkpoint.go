package views

import (
	"encoding/binary"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/storage"
)

// checkpointBatchBytes keeps a checkpoint's writes from holding up a commit for long.
const checkpointBatchBytes = 256 << 10

// A Checkpoint is the groups of one view that have changed since the last one.
type Checkpoint struct {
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
	checkpoint := &Checkpoint{view: s.view, groups: s.Version().cache, changed: s.dirty}
	s.dirty = nil
	return checkpoint
}

// Write puts the groups in batch as aggregate rows, and calls flush to commit
// each part; it stops if that returns false. Every row is stamped with the
// commit, so a crash may stop it at any point too.
func (c *Checkpoint) Write(batch *storage.Batch, commit uint64, flush func() bool) error {
	var keys keyList
	if err := keys.addGroups(c.view, c.groups, c.changed.list()); err != nil {
		return err
	}
	keys.sort()
	value := binary.LittleEndian.AppendUint64(nil, commit)
	for _, item := range keys.items {
		value = c.groups.Encode(value[:stampBytes], item.group, item.group+1)
		if batch.Set(keys.key(item), value); batch.Size() >= checkpointBatchBytes && !flush() {
			return nil
		}
	}
	flush()
	return nil
}
