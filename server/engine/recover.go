package engine

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/storage"
	"github.com/weirdb/weir/views"
)

// recoverState rebuilds the published state from the catalog, the aggregate rows and the journal.
func (db *Database) recoverState() error {
	commit, err := db.number(commitRecord)
	if err != nil {
		return err
	}
	checkpoint, err := db.number(checkpointRecord)
	if err != nil {
		return err
	}
	s := &db.state
	s.stores, s.counts = map[catalog.ID]*views.Store{}, map[counter]int64{}
	stored, err := storedCatalog(db.store)
	if err != nil {
		return err
	}
	s.definitions.Store(db.newDefinitions(stored))
	for relation := range db.Catalog().Relations() {
		if !relation.HasGroups() {
			continue
		}
		if err := db.loadView(relation, checkpoint); err != nil {
			return fmt.Errorf("open %s %q: %w", relation.Noun(), relation.Name, err)
		}
	}
	var chunk []byte
	err = db.store.ReplayJournal(checkpoint, func(journalled uint64, chunks *storage.Chunks) (err error) {
		commit = max(commit, journalled)
		chunk, err = db.replay(journalled, chunks, chunk)
		return err
	})
	for _, groups := range s.stores {
		groups.Recovered()
	}
	s.measureCache()
	s.commit.Store(max(commit, checkpoint))
	db.checkpointer.written = checkpoint
	return err
}

func (db *Database) number(record uint64) (uint64, error) {
	return db.numberIn(storage.EngineRecords, record)
}

func (db *Database) numberIn(space storage.Space, record uint64) (uint64, error) {
	value, found, err := db.store.Record(space, record)
	if !found || err != nil {
		return 0, err
	}
	if len(value) != 8 {
		return 0, fmt.Errorf("%w: record %c %d", storage.ErrDamaged, space, record)
	}
	return binary.LittleEndian.Uint64(value), nil
}

func storedCatalog(store *storage.Store) (*catalog.Catalog, error) {
	var records []catalog.Record
	err := store.Records(storage.CatalogRecords, func(id uint64, value []byte) error {
		records = append(records, catalog.Record{ID: catalog.ID(id), Data: value})
		return nil
	})
	if err != nil {
		return nil, err
	}
	return catalog.Load(records)
}

func (db *Database) loadView(relation *catalog.Relation, checkpoint uint64) error {
	s := &db.state
	view, err := s.definitions.Load().view(relation.ID)
	if err != nil {
		return err
	}
	if layout := view.Layout.Describe(); !slices.Equal(layout, relation.State) {
		return fmt.Errorf("its groups are stored as %q, but this build reads them as %q", relation.State, layout)
	}
	rewritten, err := db.numberIn(storage.RewriteRecords, uint64(relation.Storage))
	if err != nil {
		return err
	}
	groups, err := views.OpenStore(view, db.store, checkpoint, rewritten, db.checkpointer.cacheBudget/2-s.cacheBytes.Load())
	if err != nil {
		return err
	}
	s.stores[relation.Storage] = groups
	s.cacheBytes.Add(groups.Size())
	return nil
}

// replay merges one journal entry. It returns its buffer for the next.
func (db *Database) replay(commit uint64, chunks *storage.Chunks, chunk []byte) (_ []byte, err error) {
	for {
		if chunk, err = chunks.Next(chunk[:0]); errors.Is(err, io.EOF) {
			return chunk, nil
		} else if err != nil {
			return nil, err
		}
		id, err := views.ViewOfChunk(chunk)
		// A view that has no store has been dropped or truncated since.
		if groups := db.state.stores[id]; groups != nil {
			err = groups.Replay(commit, chunk)
		}
		if err != nil {
			return nil, fmt.Errorf("replay commit %d: %w", commit, err)
		}
	}
}
