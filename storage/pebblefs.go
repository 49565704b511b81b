package storage

import (
	"errors"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// What Pebble says that it creates a file for.
const (
	walCategory        vfs.DiskWriteCategory = "pebble-wal"
	manifestCategory   vfs.DiskWriteCategory = "pebble-manifest"
	compactionCategory vfs.DiskWriteCategory = "pebble-compaction"
)

// pebbleFS is the file system as Pebble sees it. Writes wait for room, WAL
// files are filled ahead, and those and the manifests have marks.
type pebbleFS struct {
	vfs.FS
	store *Store
}

func (p pebbleFS) Unwrap() vfs.FS { return p.FS }

func (p pebbleFS) Create(path string, category vfs.DiskWriteCategory) (file vfs.File, err error) {
	err = p.store.withRoom(true, func() (err error) {
		file, err = p.FS.Create(path, category)
		return err
	})
	if err != nil {
		return nil, err
	}
	// Pebble syncs a new manifest before its folder, and a mark must not name a file that a crash could lose.
	if category == manifestCategory {
		if err := SyncDir(p.store.fs, p.PathDir(path)); err != nil {
			return nil, errors.Join(err, file.Close())
		}
	}
	return p.wrap(file, path, category, 0), nil
}

func (p pebbleFS) ReuseForWrite(old, path string, category vfs.DiskWriteCategory) (vfs.File, error) {
	info, err := p.Stat(old)
	if err != nil {
		return nil, err
	}
	if info.Size() > maxRecycledWAL {
		if err := p.Remove(old); err != nil {
			return nil, err
		}
		return p.Create(path, category)
	}
	if err := p.store.marks.forget(p.PathBase(old)); err != nil {
		return nil, err
	}
	file, err := p.FS.ReuseForWrite(old, path, category)
	if err != nil {
		return nil, err
	}
	return p.wrap(file, path, category, info.Size()), nil
}

func (p pebbleFS) Remove(path string) error {
	if err := p.store.marks.forget(p.PathBase(path)); err != nil {
		return err
	}
	return p.FS.Remove(path)
}

func (p pebbleFS) Link(from, to string) error {
	return p.store.withRoom(true, func() error { return p.FS.Link(from, to) })
}

func (p pebbleFS) Rename(from, to string) error {
	return p.store.withRoom(true, func() error { return p.FS.Rename(from, to) })
}

func (p pebbleFS) wrap(file vfs.File, path string, category vfs.DiskWriteCategory, size int64) vfs.File {
	// A compaction gives up, which frees what it has written. Pebble tries it again.
	file = patientFile{file, p.store, category != compactionCategory}
	if category == walCategory {
		file = &walFile{File: file, size: size, reserved: size}
	}
	if category == walCategory || category == manifestCategory {
		file = &markedFile{File: file, store: p.store, name: p.PathBase(path)}
	}
	return file
}

// A patientFile takes a full disk for a slow one.
type patientFile struct {
	vfs.File
	store    *Store
	persists bool
}

func (f patientFile) Write(p []byte) (written int, err error) {
	err = f.store.withRoom(f.persists, func() error {
		n, err := f.File.Write(p[written:])
		written += n
		return err
	})
	return written, err
}

// A markedFile grows only at its end, and notes its mark at each sync. Any
// failure stops the process, since nobody knows what is on disk then.
type markedFile struct {
	vfs.File
	store   *Store
	name    string
	written mark
}

func (f *markedFile) Write(p []byte) (int, error) {
	f.written.extend(p)
	n, err := f.File.Write(p)
	f.store.must(err)
	return n, nil
}

func (f *markedFile) Sync() error     { return f.synced(f.File.Sync()) }
func (f *markedFile) SyncData() error { return f.synced(f.File.SyncData()) }

func (f *markedFile) synced(err error) error {
	f.store.must(err)
	f.store.marks.note(f.name, f.written)
	return nil
}
