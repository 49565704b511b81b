package storage

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"syscall"

	"github.com/cockroachdb/pebble/v2/vfs"
)

const (
	// A frame is a chunk's length and checksum, then the chunk.
	frameHeaderLen = 8
	// directBytes is the size from which a chunk goes to the file without a copy.
	directBytes = 32 << 10
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// A Spool gathers the chunks of one log entry: in memory while they are few,
// and then in a segment file. One goroutine uses it at a time. After a failure
// to write, everything fails until Discard.
type Spool struct {
	store *Store
	// buffer holds the frames that follow the written bytes of the file.
	buffer    []byte
	written   int64
	file      vfs.File
	segment   uint64
	writeback Writeback
	committed bool
	err       error
}

// NewSpool returns an empty spool.
func (s *Store) NewSpool() *Spool { return &Spool{store: s} }

// Size returns the bytes appended so far, with their framing.
func (s *Spool) Size() int64 { return s.written + int64(len(s.buffer)) }

// Append adds a copy of one chunk, which may be given in several parts.
func (s *Spool) Append(parts ...[]byte) error {
	var length int64
	var sum uint32
	for _, part := range parts {
		length += int64(len(part))
		sum = crc32.Update(sum, castagnoli, part)
	}
	if length > math.MaxUint32 {
		return fmt.Errorf("a chunk of %d bytes is too large to store", length)
	}
	s.buffer = binary.LittleEndian.AppendUint32(s.buffer, uint32(length))
	s.buffer = binary.LittleEndian.AppendUint32(s.buffer, sum^uint32(length)^frameSalt)
	for _, part := range parts {
		full := len(s.buffer)+len(part) > maxInlineBytes
		if len(part) >= directBytes && (full || s.file != nil) {
			s.flush()
			s.write(part)
		} else if s.buffer = append(s.buffer, part...); full {
			s.flush()
		}
	}
	return s.err
}

func (s *Spool) flush() {
	s.write(s.buffer)
	s.buffer = s.buffer[:0]
}

func (s *Spool) write(data []byte) {
	if s.err != nil || len(data) == 0 {
		return
	}
	if s.err = s.store.Admit(int64(len(data))); s.err == nil && s.file == nil {
		s.create()
	}
	if s.err != nil {
		return
	}
	_, err := s.file.WriteAt(data, s.written)
	s.fail(err)
	s.written += int64(len(data))
	s.writeback.Advance(s.file, s.written)
}

func (s *Spool) create() {
	segment := s.store.lastSegment.Add(1)
	file, err := s.store.fs.Create(s.store.segmentPath(segment), vfs.WriteCategoryUnspecified)
	if s.fail(err); err == nil {
		s.file, s.segment = file, segment
	}
}

func (s *Spool) fail(err error) {
	if errors.Is(err, syscall.ENOSPC) {
		err = fmt.Errorf("%w: %w", ErrDiskFull, err)
	}
	if s.err == nil {
		s.err = err
	}
}

// Mark returns the present end, for Truncate.
func (s *Spool) Mark() int64 { return s.Size() }

// Truncate forgets the chunks appended since mark. The file keeps its length,
// since a payload says how much of it counts.
func (s *Spool) Truncate(mark int64) {
	s.written = min(s.written, mark)
	s.buffer = s.buffer[:min(mark-s.written, int64(len(s.buffer)))]
}

// Peek returns the chunks so far for reading back, without making them durable.
// The payload is valid until the spool changes, and must not go into a Batch.
func (s *Spool) Peek() (Payload, error) {
	if s.file == nil {
		return Payload{inline: s.buffer, size: s.Size()}, s.err
	}
	s.flush()
	return Payload{segment: s.segment, size: s.written, spool: s}, s.err
}

// Finish returns the chunks as a payload for a Batch, valid until the spool
// changes. A segment file and its folder are synced first, so that a commit
// never names bytes that a crash could lose.
func (s *Spool) Finish() (Payload, error) {
	payload, err := s.Peek()
	if err == nil && s.file != nil {
		s.fail(s.writeback.Sync(s.file))
		s.fail(SyncDir(s.store.fs, s.store.path(segmentDir)))
	}
	return payload, s.err
}

// Discard empties the spool for reuse. Call it after every transaction: it
// deletes the segment file, unless a committed batch names it.
func (s *Spool) Discard() {
	if s.file != nil {
		_ = s.writeback.Close(s.file) // Its bytes are either synced or unwanted.
		if !s.committed {
			s.store.removeSegment(s.segment)
		}
		s.buffer = nil
	}
	s.buffer, s.written, s.file, s.segment, s.committed, s.err = s.buffer[:0], 0, nil, 0, false, nil
}
