package storage

import (
	"fmt"

	"github.com/cockroachdb/pebble/v2"
)

// A Batch is writes that reach the disk together or not at all. One goroutine
// uses it, for any number of commits. It copies what it is given.
//
// Its methods return no error: after a failed write or fsync nobody knows what
// is on disk, so the process stops.
type Batch struct {
	store *Store
	batch *pebble.Batch
	key   []byte
	// spilled are the spools whose files pass to the store at Commit.
	spilled []*Spool
	// ingested is the record that lists the files to take in at Commit.
	ingested []byte
}

// NewBatch returns an empty batch.
func (s *Store) NewBatch() *Batch { return &Batch{store: s, batch: s.db.NewBatch()} }

// Set puts a key.
func (b *Batch) Set(key, value []byte) { b.store.must(b.batch.Set(key, value, nil)) }

// Delete removes a key.
func (b *Batch) Delete(key []byte) { b.store.must(b.batch.Delete(key, nil)) }

// DeleteRange removes the keys from low up to, but without, high.
func (b *Batch) DeleteRange(low, high []byte) { b.store.must(b.batch.DeleteRange(low, high, nil)) }

// DropData removes every key under DataKey(id).
func (b *Batch) DropData(id uint32) {
	b.key = DataKey(b.key[:0], id)
	b.DeleteRange(b.key, PrefixEnd(nil, b.key))
}

// SetRecord puts a record.
func (b *Batch) SetRecord(space Space, id uint64, value []byte) {
	b.key = RecordKey(b.key[:0], space, id)
	b.Set(b.key, value)
}

// DeleteRecord removes a record.
func (b *Batch) DeleteRecord(space Space, id uint64) {
	b.key = RecordKey(b.key[:0], space, id)
	b.Delete(b.key)
}

// Apply adds a transaction's changes, which are not spilled.
func (b *Batch) Apply(changes *Changes) {
	changes.each(func(item change) {
		if item.deleted {
			b.Delete(item.key())
		} else {
			b.Set(item.key(), item.value())
		}
	})
}

// Size returns the bytes in the batch.
func (b *Batch) Size() int { return b.batch.Len() }

// Empty reports whether the batch has no writes.
func (b *Batch) Empty() bool { return b.batch.Empty() }

// Commit writes the batch and empties it. With sync, it returns once this and
// all earlier batches are durable, unless the batch is empty. Without, a crash
// may lose it, but only together with every later batch.
func (b *Batch) Commit(sync bool) {
	// A session recovers from panics, but Pebble is in no known state after one.
	defer func() {
		if cause := recover(); cause != nil {
			b.store.must(fmt.Errorf("%v", cause))
		}
	}()
	options := pebble.NoSync
	if sync || b.ingested != nil {
		options = pebble.Sync
	}
	b.store.must(b.batch.Commit(options))
	b.batch.Reset()
	for _, spool := range b.spilled {
		spool.committed = true
	}
	if b.spilled = nil; b.ingested != nil {
		b.store.must(b.store.ingest(b.ingested))
		b.ingested = nil
	}
}

// Close drops what is not committed, and lets another batch reuse the buffer.
// Calling it is optional.
func (b *Batch) Close() { b.store.must(b.batch.Close()) }
