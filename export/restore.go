package export

import (
	"encoding/json"
	"fmt"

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
		record.Generation = generations[record.Generation]
		batch.SetRecord(storage.OutboxRecords, id, encode(record))
		value, found, err := store.Record(storage.CursorRecords, id)
		if !found {
			return err
		}
		var reached progress
		if err := json.Unmarshal(value, &reached); err != nil {
			return fmt.Errorf("read the export cursor of stream %q: %w", record.Stream, err)
		}
		reached.State = nil
		batch.SetRecord(storage.CursorRecords, id, encode(reached))
		return nil
	})
}
