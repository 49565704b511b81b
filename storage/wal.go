package storage

import "github.com/cockroachdb/pebble/v2/vfs"

const (
	walCategory vfs.DiskWriteCategory = "pebble-wal"

	// smallWrite is the size up to which a metadata sync costs more than
	// writing the same bytes twice.
	smallWrite = 16 << 10

	// maxRecycledWAL keeps one huge commit from holding its disk space forever.
	maxRecycledWAL = 2 * memTableBytes
)

var zeros [256 << 10]byte

// walFS makes small commits overwrite their WAL file rather than extend it,
// which spares each fsync a write to the file system's own journal. Pebble gets
// there by recycling files, but only after megabytes of commits. It reads
// zeros after the last record as the end of the log.
type walFS struct{ vfs.FS }

func (w walFS) Unwrap() vfs.FS { return w.FS }

func (w walFS) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	file, err := w.FS.Create(name, category)
	if err != nil || category != walCategory {
		return file, err
	}
	return &walFile{File: file}, nil
}

func (w walFS) ReuseForWrite(old, name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	info, err := w.Stat(old)
	if err != nil {
		return nil, err
	}
	if info.Size() > maxRecycledWAL {
		if err := w.Remove(old); err != nil {
			return nil, err
		}
		return w.Create(name, category)
	}
	file, err := w.FS.ReuseForWrite(old, name, category)
	if err != nil {
		return nil, err
	}
	return &walFile{File: file, size: info.Size()}, nil
}

type walFile struct {
	vfs.File
	written, size int64
}

func (f *walFile) Write(p []byte) (int, error) {
	n, err := f.File.Write(p)
	f.written += int64(n)
	if err != nil || f.written <= f.size || n > smallWrite {
		return n, err
	}
	f.size = f.written + int64(len(zeros))
	_, err = f.WriteAt(zeros[:], f.written)
	return n, err
}

// Preallocate does nothing: reserved blocks take up room, and their first
// write still changes metadata.
func (f *walFile) Preallocate(_, _ int64) error { return nil }
