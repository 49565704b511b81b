package export

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/storage"
)

func eachOutboxRecord(store *storage.Store, visit func(id uint64, record outboxRecord) error) error {
	return store.Records(storage.OutboxRecords, func(id uint64, value []byte) error {
		var record outboxRecord
		if err := json.Unmarshal(value, &record); err != nil {
			return fmt.Errorf("read outbox %d: %w", id, err)
		}
		return visit(id, record)
	})
}

// EachGeneration calls visit with the generation of each stored outbox.
func EachGeneration(store *storage.Store, visit func(generation int64)) error {
	return eachOutboxRecord(store, func(_ uint64, record outboxRecord) error {
		visit(record.Generation)
		return nil
	})
}

// Renew moves the outboxes of a restored store to new generations, so that
// their targets never write where the server that was backed up did.
func Renew(store *storage.Store, batch *storage.Batch, generations map[int64]int64) error {
	return eachOutboxRecord(store, func(id uint64, record outboxRecord) error {
		old := ancestor{Generation: record.Generation}
		record.Generation = generations[record.Generation]
		batch.SetRecord(storage.OutboxRecords, id, encode(record))
		var reached progress
		value, found, err := store.Record(storage.CursorRecords, id)
		if found {
			err = json.Unmarshal(value, &reached)
		}
		if err != nil {
			return fmt.Errorf("read the export cursor of stream %q: %w", record.Stream, err)
		}
		log, err := store.OpenLog(uint32(id))
		if err != nil {
			return err
		}
		old.Cursor, old.Last = reached.Cursor, max(int64(log.Last()), reached.Row)
		reached.State, reached.Ancestors = nil, append(reached.Ancestors, old)
		batch.SetRecord(storage.CursorRecords, id, encode(reached))
		return nil
	})
}

// An ancestor is an earlier generation of an outbox, from before a restore.
type ancestor struct {
	Generation int64 `json:"generation"`
	// Cursor ends with the last row that was delivered under that generation.
	Cursor target.Cursor `json:"cursor"`
	// Last is the last row in the backup, until the target has been asked how far the generation got.
	Last int64 `json:"last,omitempty"`
}

// lineage returns the outbox's generations with the cursor of each, oldest first.
func (o *outbox) lineage() []ancestor {
	at := o.position()
	return append(slices.Clip(at.Ancestors), ancestor{Generation: o.Generation, Cursor: at.Cursor})
}

// inherit moves the cursor past the rows that a server delivered after it was backed up.
func (o *outbox) inherit(destination target.Destination) error {
	for i, old := range o.position().Ancestors {
		if old.Last == 0 {
			continue
		}
		reached, err := o.recall(destination, old)
		if err != nil {
			return err
		}
		old.Cursor.Row, old.Last = max(old.Cursor.Row, min(reached, old.Last)), 0
		to := o.position()
		to.Row, to.Ancestors = max(to.Row, old.Cursor.Row), slices.Clone(to.Ancestors)
		to.Ancestors[i] = old
		if err := o.advance(to); err != nil {
			return err
		}
	}
	return nil
}

// recall returns the last row of an earlier generation that a destination is known to have, or 0.
func (o *outbox) recall(destination target.Destination, old ancestor) (int64, error) {
	source, cursor := target.Source{Stream: o.Stream, Generation: old.Generation}, old.Cursor
	switch files := archiveOf(destination).(type) {
	case numberedArchive:
		if err := files.FinishInherited(source, cursor); err != nil {
			return 0, err
		}
		return files.lastFinishedRow(source)
	case voltArchive:
		if err := files.folder.FinishInherited(source, cursor); err != nil {
			return 0, err
		}
		return files.lastFinishedRow(o, source, old)
	}
	if recaller, ok := destination.(target.Recaller); ok {
		return recaller.Recall(source)
	}
	return 0, nil
}
