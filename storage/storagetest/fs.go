// Package storagetest is a file system in memory, for tests that fail any step
// or lose what is not synced.
package storagetest

import (
	"errors"
	"io"
	"math/rand/v2"
	"slices"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/weirdb/weir/storage"
)

// FS is a storage.FS in memory.
type FS struct {
	vfs.FS
	// Mem is the same files, without the faults.
	Mem *vfs.MemFS
	// Fault is called before each operation, and may fail it. Set it before use.
	Fault func(errorfs.Op) error
}

// New returns an empty file system with plenty of room.
func New() *FS { return wrap(vfs.NewCrashableMem()) }

func wrap(mem *vfs.MemFS) *FS {
	f := &FS{Mem: mem, Fault: func(errorfs.Op) error { return nil }}
	f.FS = errorfs.Wrap(mem, errorfs.InjectorFunc(func(op errorfs.Op) error { return f.Fault(op) }))
	mem.TestingSetDiskUsage(vfs.DiskUsage{AvailBytes: 1 << 40, TotalBytes: 1 << 40})
	return f
}

// AfterPowerLoss returns a copy that holds only what was synced.
func (f *FS) AfterPowerLoss() *FS { return wrap(f.Mem.CrashClone(vfs.CrashCloneCfg{})) }

// AfterKill returns a copy that also holds what was not synced. Files that were
// removed or renamed since their folder's last sync come back, except in dir.
func (f *FS) AfterKill(dir string) *FS {
	clone := f.Mem.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: 100, RNG: rand.New(rand.NewPCG(0, 0))})
	// A folder that does not exist lists as empty.
	present, _ := f.Mem.List(dir)
	cloned, _ := clone.List(dir)
	for _, name := range cloned {
		if !slices.Contains(present, name) {
			_ = clone.Remove(clone.PathJoin(dir, name)) // It was just listed.
		}
	}
	return wrap(clone)
}

type namedFile struct {
	vfs.File
	name string
}

// SyncData goes through Sync, because errorfs fails only that.
func (f namedFile) SyncData() error { return f.Sync() }

// Create implements vfs.FS.
func (f *FS) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	file, err := f.FS.Create(name, category)
	return named(file, name), err
}

func named(file vfs.File, name string) vfs.File {
	if file == nil {
		return nil
	}
	return namedFile{file, name}
}

// OpenReadWrite implements vfs.FS.
func (f *FS) OpenReadWrite(name string, category vfs.DiskWriteCategory, options ...vfs.OpenOption) (vfs.File, error) {
	file, err := f.FS.OpenReadWrite(name, category, options...)
	return named(file, name), err
}

// Truncate puts a shorter copy in the file's place, since a MemFS file cannot shrink.
func (f *FS) Truncate(file vfs.File, size int64) error {
	name := file.(namedFile).name
	if err := f.Fault(errorfs.Op{Kind: errorfs.OpFileWrite, Path: name}); err != nil {
		return err
	}
	data, err := ReadFile(f.Mem, name)
	if err != nil || int64(len(data)) == size {
		return err
	}
	scratch := "/" + f.PathBase(name)
	return errors.Join(WriteFile(f.Mem, scratch, data[:size]), f.Mem.Rename(scratch, name),
		storage.SyncDir(&FS{FS: f.Mem}, f.PathDir(name)))
}

// ReadFile returns the content of a file.
func ReadFile(files vfs.FS, name string) ([]byte, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

// WriteFile replaces the content of a file, and syncs it.
func WriteFile(files vfs.FS, name string, data []byte) error {
	file, err := files.Create(name, vfs.WriteCategoryUnspecified)
	if err != nil {
		return err
	}
	_, err = file.Write(slices.Clone(data))
	return errors.Join(err, file.Sync(), file.Close())
}
