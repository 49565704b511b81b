package engine

import (
	"io"
	"maps"
	"slices"
	"time"

	"github.com/weirdb/weir/export"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/storage"
)

// Backup writes the database as of one commit to out, while commits go on.
// It is what a crash at that commit would leave, undelivered rows included.
func (db *Database) Backup(out io.Writer) error {
	// Between groups, Pebble holds only durable commits.
	db.committer.turn.Lock()
	backup := db.store.NewBackup()
	db.committer.turn.Unlock()
	defer backup.Close()
	return storageError(backup.Write(out))
}

// Restore makes a data folder from a backup, at the given time.
func Restore(options storage.Options, backup io.Reader, now time.Time) error {
	return storage.Restore(options, backup, func(store *storage.Store) error {
		WriteMembership(store, Membership{})
		return renewGenerations(store, now)
	})
}

// renewGenerations gives every relation and outbox a generation that no target
// has seen. The server that was backed up went on numbering its rows, so the
// same numbers now stand for other rows.
func renewGenerations(store *storage.Store, now time.Time) error {
	before, err := storedCatalog(store)
	if err != nil {
		return err
	}
	renewed := map[int64]int64{}
	for relation := range before.Relations() {
		if relation.Created != 0 {
			renewed[relation.ExportGeneration()] = 0
		}
	}
	if err := export.EachGeneration(store, func(generation int64) { renewed[generation] = 0 }); err != nil {
		return err
	}
	after := before
	for _, old := range slices.Sorted(maps.Keys(renewed)) {
		renewed[old], after = after.NewCreated(now)
	}
	for relation := range before.Relations() {
		if relation.Created != 0 {
			relation = relation.Clone()
			relation.Generation = renewed[relation.ExportGeneration()]
			after = after.Put(relation)
		}
	}
	batch := store.NewBatch()
	defer batch.Close()
	for _, record := range catalog.Diff(before, after) {
		batch.SetRecord(storage.CatalogRecords, uint64(record.ID), record.Data)
	}
	if err := export.Renew(store, batch, renewed); err != nil {
		return err
	}
	batch.Commit(true)
	return nil
}
