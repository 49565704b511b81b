package storage

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strconv"
	"sync"
	"syscall"

	"github.com/cockroachdb/pebble/v2/vfs"
)

const (
	scratchDir    = "scratch"
	checksumBytes = 4
)

// A Scratch is a temporary file of checksummed chunks, for what does not fit in
// memory. It is created by the first Append and never synced, since no commit
// names it. It is safe for concurrent use.
type Scratch struct {
	store *Store

	mutex  sync.RWMutex
	file   vfs.File
	path   string
	size   int64
	buffer []byte
}

// NewScratch returns an empty scratch file, which the caller closes.
func (s *Store) NewScratch() *Scratch { return &Scratch{store: s} }

// ScratchSize returns the bytes in all scratch files, and those written to any since the start.
func (s *Store) ScratchSize() (now, ever int64) { return s.scratchBytes.Load(), s.spilledBytes.Load() }

func (s *Store) scratchPath() string {
	return s.fs.PathJoin(s.dir, scratchDir, strconv.FormatUint(s.lastScratch.Add(1), 10))
}

// clearScratch deletes what an earlier process has left.
func (s *Store) clearScratch() error {
	if err := s.fs.RemoveAll(s.path(scratchDir)); err != nil {
		return err
	}
	return MakeDir(s.fs, s.path(scratchDir), 0o700)
}

// chunkSum covers the offset too, so that neither zeros nor another chunk pass.
func chunkSum(chunk []byte, offset int64) uint32 {
	return crc32.Checksum(chunk, castagnoli) ^ uint32(offset) ^ frameSalt
}

// Append adds a chunk, and returns where it is. A failure leaves the earlier ones readable.
func (s *Scratch) Append(chunk []byte) (offset int64, err error) {
	if err := s.store.Admit(int64(len(chunk))); err != nil {
		return 0, err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.file == nil {
		s.path = s.store.scratchPath()
		file, err := s.store.fs.OpenReadWrite(s.path, vfs.WriteCategoryUnspecified)
		if err != nil {
			return 0, asDiskFull(err)
		}
		s.file = file
	}
	offset = s.size
	s.buffer = binary.LittleEndian.AppendUint32(append(s.buffer[:0], chunk...), chunkSum(chunk, offset))
	if _, err := s.file.WriteAt(s.buffer, offset); err != nil {
		return 0, asDiskFull(err)
	}
	s.size += int64(len(s.buffer))
	s.store.scratchBytes.Add(int64(len(s.buffer)))
	s.store.spilledBytes.Add(int64(len(s.buffer)))
	return offset, nil
}

func asDiskFull(err error) error {
	if errors.Is(err, syscall.ENOSPC) {
		return fmt.Errorf("%w: %w", ErrDiskFull, err)
	}
	return err
}

// Read returns the chunk of that size at an offset, after checking it. It reuses buffer.
func (s *Scratch) Read(offset int64, size int, buffer []byte) ([]byte, error) {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	if s.file == nil {
		return nil, errors.New("a scratch file is read after it was closed")
	}
	buffer = slices.Grow(buffer[:0], size+checksumBytes)[:size+checksumBytes]
	n, err := s.file.ReadAt(buffer, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if n < len(buffer) || chunkSum(buffer[:size], offset) != binary.LittleEndian.Uint32(buffer[size:]) {
		return nil, fmt.Errorf("%w: %s fails its checksum at byte %d", ErrDamaged, s.path, offset)
	}
	return buffer[:size], nil
}

// Close deletes the file. The Scratch is then empty, and may be used again.
func (s *Scratch) Close() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.file == nil {
		return
	}
	// The next start tries again.
	if err := errors.Join(s.file.Close(), s.store.fs.Remove(s.path)); err != nil {
		s.store.logger.Warn("cannot remove a scratch file", "error", err)
	}
	s.store.scratchBytes.Add(-s.size)
	s.file, s.size, s.buffer = nil, 0, nil
}
