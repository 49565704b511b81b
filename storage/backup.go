package storage

import (
	"archive/tar"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/klauspost/compress/zstd"
)

// A backup is a tar file under zstd, whose checksum covers all of it. It has
// formatFile, then the keys in blocks, then the segment files.
const (
	backupKeys  = "keys/%d"
	backupFile  = segmentDir + "/%d"
	backupBlock = 1 << 20
)

// A Backup is the store as it was at one moment, with the files that its commits name.
type Backup struct {
	store    *Store
	snapshot *Snapshot
}

// retired holds back the removal of segment files while a backup may name them.
type retired struct {
	mu       sync.Mutex
	backups  int
	segments []uint64
}

// retireSegment removes the file of a trimmed entry, now or after the last backup.
func (s *Store) retireSegment(number uint64) {
	s.retired.mu.Lock()
	held := s.retired.backups > 0
	if held {
		s.retired.segments = append(s.retired.segments, number)
	}
	if s.retired.mu.Unlock(); !held {
		s.removeSegment(number)
	}
}

// NewBackup pins what has been committed so far, until Close.
func (s *Store) NewBackup() *Backup {
	s.retired.mu.Lock()
	defer s.retired.mu.Unlock()
	s.retired.backups++
	return &Backup{s, s.Snapshot()}
}

// Close lets the store free what only the backup needed.
func (b *Backup) Close() {
	_ = b.snapshot.Close() // It fails only when closed twice.
	r := &b.store.retired
	r.mu.Lock()
	r.backups--
	waiting := r.segments
	r.segments = nil
	r.mu.Unlock()
	for _, number := range waiting {
		b.store.retireSegment(number)
	}
}

// Write sends the backup to out. It fails if anything in it is damaged.
func (b *Backup) Write(out io.Writer) error {
	if err := b.checkLogs(); err != nil {
		return err
	}
	// With no concurrency, out is written from this goroutine.
	compressed, err := zstd.NewWriter(out, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return err
	}
	archive := archiveWriter{tar.NewWriter(compressed), time.Now()}
	if err := archive.add(formatFile, fmt.Appendf(nil, formatText, FormatVersion)); err != nil {
		return err
	}
	if err := b.writeKeys(archive); err != nil {
		return err
	}
	if err := records(b.snapshot, segmentRecords, func(number uint64, _ []byte) error { return b.writeSegment(archive, number) }); err != nil {
		return err
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return compressed.Close()
}

// checkLogs reads every log entry, since a segment file is copied with no look at its checksums.
func (b *Backup) checkLogs() (err error) {
	entries := &Entries{iter: b.snapshot.iterate([]byte{logTag}, []byte{logTag + 1}), chunks: Chunks{store: b.store}}
	var chunk []byte
	for err == nil && entries.Next() {
		for err == nil {
			chunk, err = entries.Chunks().Next(chunk[:0])
		}
		if errors.Is(err, io.EOF) {
			err = nil
		}
	}
	return errors.Join(err, entries.Close())
}

func (b *Backup) writeKeys(archive archiveWriter) (err error) {
	keys := b.snapshot.Iterate(nil, nil)
	var block []byte
	for number, more := 1, keys.Next(); more && err == nil; number++ {
		for block = block[:0]; more && len(block) < backupBlock; more = keys.Next() {
			block = appendSized(appendSized(block, keys.Key()), keys.Value())
		}
		err = archive.add(fmt.Sprintf(backupKeys, number), block)
	}
	return errors.Join(err, keys.Close())
}

func appendSized(dst, data []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(data))), data...)
}

func (b *Backup) writeSegment(archive archiveWriter, number uint64) error {
	file, err := b.store.fs.Open(b.store.segmentPath(number), vfs.SequentialReadsOption)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err == nil {
		err = archive.begin(fmt.Sprintf(backupFile, number), info.Size())
	}
	if err == nil {
		_, err = io.Copy(archive, file)
	}
	return err
}

type archiveWriter struct {
	*tar.Writer
	time time.Time
}

func (a archiveWriter) begin(name string, size int64) error {
	return a.WriteHeader(&tar.Header{Name: name, Size: size, Mode: 0o600, ModTime: a.time})
}

func (a archiveWriter) add(name string, data []byte) error {
	err := a.begin(name, int64(len(data)))
	if err == nil {
		_, err = a.Write(data)
	}
	return err
}
