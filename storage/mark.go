package storage

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2/vfs"
)

const (
	markFile = "SYNCED"
	// The file has two slots that are written in turn, so a torn write leaves the one before.
	markSlotBytes = 4096
	// A slot starts with its checksum, its length and its serial number.
	markHeaderLen = 4 + 4 + 8
)

// A mark is how much of a file is synced, and the checksum of those bytes.
type mark struct {
	length int64
	sum    uint32
}

func (m *mark) extend(data []byte) {
	m.length, m.sum = m.length+int64(len(data)), crc32.Update(m.sum, castagnoli, data)
}

// Write implements io.Writer.
func (m *mark) Write(data []byte) (int, error) {
	m.extend(data)
	return len(data), nil
}

// marks records how far Pebble's WAL files and manifests are synced. Pebble
// takes damage near the end of one for a torn write, and would drop the commits
// there without a word. It keeps two invariants:
//  1. A stored mark is never ahead of its file, so no crash can look like damage.
//  2. A file loses its stored mark before it is removed, so a missing one is damage.
//
// Marks are stored behind the commits, which therefore pay for no second write.
type marks struct {
	mu     sync.Mutex
	byName map[string]mark
	dirty  bool
	// failed says that the last write failed, so the file may still have marks that are forgotten here.
	failed atomic.Bool

	// storing is held while the file is written, and guards the rest.
	storing sync.Mutex
	file    vfs.File
	serial  uint64
}

// note records that a file is synced so far.
func (m *marks) note(name string, synced mark) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.byName[name], m.dirty = synced, true
}

// forget durably drops a file's mark.
func (m *marks) forget(name string) error {
	m.mu.Lock()
	_, known := m.byName[name]
	delete(m.byName, name)
	m.dirty = m.dirty || known
	m.mu.Unlock()
	if !known && !m.failed.Load() {
		return nil
	}
	return m.store()
}

// store writes the marks if they have changed.
func (m *marks) store() error {
	m.storing.Lock()
	defer m.storing.Unlock()
	m.mu.Lock()
	dirty, current := m.dirty, maps.Clone(m.byName)
	m.dirty = false
	m.mu.Unlock()
	if !dirty {
		return nil
	}
	next := m.serial + 1
	_, err := m.file.WriteAt(encodeSlot(next, current), int64(next%2)*markSlotBytes)
	if err == nil {
		err = m.file.SyncData()
	}
	if m.failed.Store(err != nil); err != nil {
		m.touch()
		return err
	}
	m.serial = next
	return nil
}

func (m *marks) touch() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.dirty = true
}

// close stores the marks in both slots, so that damage to one hides nothing.
func (m *marks) close() error {
	if m.file == nil {
		return nil
	}
	err := m.store()
	m.touch()
	return errors.Join(err, m.store(), m.file.Close())
}

func encodeSlot(serial uint64, byName map[string]mark) []byte {
	slot := make([]byte, markHeaderLen, markSlotBytes)
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		// A file that has no mark is only not checked.
		if line := fmt.Sprintf("%s %d %d\n", name, byName[name].length, byName[name].sum); len(slot)+len(line) <= markSlotBytes {
			slot = append(slot, line...)
		}
	}
	binary.LittleEndian.PutUint32(slot[4:], uint32(len(slot)))
	binary.LittleEndian.PutUint64(slot[8:], serial)
	binary.LittleEndian.PutUint32(slot, crc32.Checksum(slot[4:], castagnoli))
	return slot[:markSlotBytes]
}

func decodeSlot(slot []byte) (serial uint64, byName map[string]mark, ok bool) {
	if len(slot) < markHeaderLen {
		return 0, nil, false
	}
	end := int64(binary.LittleEndian.Uint32(slot[4:]))
	if end < markHeaderLen || end > int64(len(slot)) || crc32.Checksum(slot[4:end], castagnoli) != binary.LittleEndian.Uint32(slot) {
		return 0, nil, false
	}
	byName = map[string]mark{}
	for line := range bytes.Lines(slot[markHeaderLen:end]) {
		var name string
		var m mark
		if _, err := fmt.Sscan(string(line), &name, &m.length, &m.sum); err != nil {
			return 0, nil, false
		}
		byName[name] = m
	}
	return binary.LittleEndian.Uint64(slot[8:]), byName, true
}

// openMarks checks each marked file. It comes before Pebble's recovery, which deletes what it does not understand.
func (s *Store) openMarks() error {
	path := s.path(markFile)
	if _, err := s.fs.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if err := s.createMarks(path); err != nil {
			return err
		}
	}
	file, err := s.fs.OpenReadWrite(path, vfs.WriteCategoryUnspecified)
	if err != nil {
		return err
	}
	if err := s.loadMarks(file); err != nil {
		return errors.Join(err, file.Close())
	}
	s.marks.file = file
	return nil
}

func (s *Store) createMarks(path string) error {
	scratch := path + ".new"
	file, err := s.fs.Create(scratch, vfs.WriteCategoryUnspecified)
	if err != nil {
		return err
	}
	_, err = file.Write(append(encodeSlot(0, nil), encodeSlot(1, nil)...))
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := s.fs.Rename(scratch, path); err != nil {
		return err
	}
	return SyncDir(s.fs, s.dir)
}

func (s *Store) loadMarks(file vfs.File) error {
	const salvage = "restore a backup, or delete %s to start with whatever can still be read"
	content, err := io.ReadAll(io.NewSectionReader(file, 0, 2*markSlotBytes))
	if err != nil {
		return err
	}
	m := &s.marks
	for slot := range slices.Chunk(content, markSlotBytes) {
		serial, byName, ok := decodeSlot(slot)
		if !ok {
			s.logger.Warn("one of two copies in a file is torn or damaged", "file", s.path(markFile))
		} else if m.byName == nil || serial > m.serial {
			m.serial, m.byName = serial, byName
		}
	}
	if m.byName == nil || len(content) < 2*markSlotBytes {
		return fmt.Errorf("%w; "+salvage, damaged(s.path(markFile), "is cut short or fails its checksums"), "it")
	}
	for _, name := range slices.Sorted(maps.Keys(m.byName)) {
		if err := s.checkMark(s.fs.PathJoin(s.dir, pebbleDir, name), m.byName[name]); errors.Is(err, ErrDamaged) {
			return fmt.Errorf("%w; "+salvage, err, s.path(markFile))
		} else if err != nil {
			return err
		}
	}
	// The slot that was read may not be durable yet, if the last server was killed while it wrote that.
	return file.SyncData()
}

func (s *Store) checkMark(path string, want mark) error {
	file, err := s.fs.Open(path, vfs.SequentialReadsOption)
	if errors.Is(err, fs.ErrNotExist) {
		return damaged(path, "is missing")
	} else if err != nil {
		return err
	}
	defer file.Close()
	var got mark
	switch _, err := io.Copy(&got, io.LimitReader(file, want.length)); {
	case err != nil:
		return err
	case got.length < want.length:
		return damaged(path, fmt.Sprintf("is cut short at byte %d of %d", got.length, want.length))
	case got.sum != want.sum:
		return damaged(path, "fails its checksum")
	}
	return nil
}
