package storage

import (
	"errors"
	"syscall"

	"github.com/cockroachdb/pebble/v2/vfs"
)

const (
	// smallWrite is the size up to which a metadata sync costs more than
	// writing the same bytes twice.
	smallWrite = 16 << 10

	// maxRecycledWAL keeps one huge commit from holding its disk space forever.
	maxRecycledWAL = 2 * memTableBytes

	// walRoom is what a WAL file keeps reserved past its end, so that cursors
	// can still be stored when another program has filled the disk.
	walRoom = 512 << 10
)

var zeros [256 << 10]byte

// A walFile makes small commits overwrite the file rather than extend it,
// which spares each fsync a write to the file system's own journal. Pebble gets
// there by recycling files, but only after megabytes of commits. It reads
// zeros after the last record as the end of the log.
type walFile struct {
	vfs.File
	written, size, reserved int64
}

func (f *walFile) Write(p []byte) (int, error) {
	if end := f.written + int64(len(p)); end+walRoom > f.reserved {
		f.reserved = end + 2*walRoom
		_ = f.File.Preallocate(end, 2*walRoom) // Not every file system can.
	}
	n, err := f.File.Write(p)
	f.written += int64(n)
	if err != nil || f.written <= f.size || n > smallWrite {
		return n, err
	}
	f.size = f.written + int64(len(zeros))
	if _, err = f.WriteAt(zeros[:], f.written); errors.Is(err, syscall.ENOSPC) {
		return n, nil
	}
	return n, err
}

// Preallocate does nothing, because Pebble would reserve a whole memtable's worth.
func (f *walFile) Preallocate(_, _ int64) error { return nil }
