package storage

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
)

const logKeyLen = 1 + 4 + 8

// A Log is a queue of payloads under rising positions, which start above 0.
// One goroutine appends to it, while others may read and trim it.
type Log struct {
	store *Store
	id    uint32
	// start and end count the bytes trimmed and appended. Each entry stores
	// the count before it, so a log's size is known without reading it through.
	start, end atomic.Int64
	last       atomic.Uint64

	trimming sync.Mutex
	trimmed  uint64
}

// NewLog returns an empty log under an id that has never been written. The id 0 is the journal's.
func (s *Store) NewLog(id uint32) *Log { return &Log{store: s, id: id} }

// OpenLog returns the stored log with this id. Open each only once.
func (s *Store) OpenLog(id uint32) (*Log, error) {
	l := s.NewLog(id)
	entries := l.Read(0, math.MaxUint64-1)
	if entries.Next() {
		l.start.Store(entries.offset)
		if entries.iter.last() && entries.decode() {
			l.end.Store(entries.end())
			l.last.Store(entries.Position())
		}
	}
	return l, entries.Close()
}

func (l *Log) key(dst []byte, position uint64) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint32(append(dst, logTag), l.id), position)
}

// Size returns the bytes of the payloads in the log.
func (l *Log) Size() int64 {
	start := l.start.Load()
	return l.end.Load() - start
}

// Appended returns a count that grows by the size of each payload appended.
func (l *Log) Appended() int64 { return l.end.Load() }

// Last returns the last position appended, or 0 if the log has been empty since it was opened.
func (l *Log) Last() uint64 { return l.last.Load() }

// Append adds an entry to a log. The batch must then be committed.
func (b *Batch) Append(log *Log, position uint64, payload Payload) {
	offset := log.end.Add(payload.size) - payload.size
	log.last.Store(position)

	b.key = log.key(b.key[:0], position)
	b.key = binary.AppendUvarint(b.key, uint64(offset))
	b.key = binary.AppendUvarint(b.key, uint64(payload.size))
	b.key = binary.AppendUvarint(b.key, payload.segment)
	key, header := b.key[:logKeyLen], b.key[logKeyLen:]
	entry := b.batch.SetDeferred(len(key), len(header)+len(payload.inline))
	copy(entry.Key, key)
	copy(entry.Value[copy(entry.Value, header):], payload.inline)
	b.store.must(entry.Finish())

	if payload.segment != 0 {
		b.SetRecord(segmentRecords, payload.segment, nil)
		b.spilled = append(b.spilled, payload.spool)
	}
}

// Trim deletes the entries up to and including a position, and their files.
// After a crash some of them may be back, and on a full disk they may stay until the next call.
func (l *Log) Trim(through uint64) (freed int64, err error) {
	l.trimming.Lock()
	defer l.trimming.Unlock()
	if through <= l.trimmed {
		return 0, nil
	}
	var segments []uint64
	last, start := l.trimmed, int64(0)
	entries := l.Read(l.trimmed, through)
	for entries.Next() {
		last, start = entries.Position(), entries.end()
		if segment := entries.chunks.payload.segment; segment != 0 {
			segments = append(segments, segment)
		}
	}
	if err := entries.Close(); err != nil || last == l.trimmed {
		return 0, err
	}

	// A deleted range leads to a flush, which needs more room than it frees at first.
	if len(segments) == 0 && l.store.exhausted.Load() {
		return 0, nil
	}

	batch := l.store.NewBatch()
	defer batch.Close()
	// Ranges that overlap would cost Pebble quadratic work.
	batch.DeleteRange(l.key(nil, l.trimmed+1), l.key(nil, last+1))
	for _, segment := range segments {
		batch.DeleteRecord(segmentRecords, segment)
	}
	// A file may go only once no crash can bring back the entry that names it.
	batch.Commit(len(segments) > 0)
	for _, segment := range segments {
		l.store.retireSegment(segment)
	}
	l.trimmed = last
	return start - l.start.Swap(start), nil
}

// Entries walks part of a log.
type Entries struct {
	iter   *pebbleIterator
	offset int64
	chunks Chunks
	err    error
}

// Read returns the entries after one position, up to and including another.
// Entries never change, so a caller that passes a durable position sees only
// durable entries.
func (l *Log) Read(after, through uint64) *Entries {
	iter := l.store.iterate(l.key(nil, after+1), l.key(nil, max(after, through)+1))
	return &Entries{iter: iter, chunks: Chunks{store: l.store}}
}

// Next moves to the next entry. After false, Close tells a failure from the end.
func (e *Entries) Next() bool { return e.err == nil && e.iter.Next() && e.decode() }

func (e *Entries) decode() bool {
	var fields [3]uint64
	rest := e.iter.Value()
	for i := range fields {
		field, n := binary.Uvarint(rest)
		if n <= 0 {
			e.err = fmt.Errorf("%w: log entry %x has a bad header", ErrDamaged, e.iter.Key())
			return false
		}
		fields[i], rest = field, rest[n:]
	}
	e.offset = int64(fields[0])
	e.chunks.Close()
	e.chunks.payload, e.chunks.offset = Payload{size: int64(fields[1]), segment: fields[2], inline: rest}, 0
	return true
}

func (e *Entries) end() int64 { return e.offset + e.Size() }

// Position returns the position of the current entry.
func (e *Entries) Position() uint64 { return binary.BigEndian.Uint64(e.iter.Key()[logKeyLen-8:]) }

// Size returns the bytes of the current entry's payload.
func (e *Entries) Size() int64 { return e.chunks.payload.size }

// Chunks returns the reader of the current entry, valid until Next or Close.
// Before the first entry it is empty.
func (e *Entries) Chunks() *Chunks { return &e.chunks }

// Close frees the reader, and returns the error that ended it early, if any.
func (e *Entries) Close() error {
	e.chunks.Close()
	return errors.Join(e.err, e.iter.Close())
}
