package simulation

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/weirdb/weir/storage"
	"github.com/weirdb/weir/storage/storagetest"
)

var errInjected = errors.New("injected fault")

// A step is a kind of change to the disk.
type step int

const (
	writeStep step = iota
	syncStep
	nameStep // creates, renames or removes
)

// A verdict is what happens at a step.
type verdict int

const (
	proceed verdict = iota
	fail
	crash
)

// How much room a disk has.
const (
	roomy int32 = iota
	// low is less than the reserve.
	low
	// exhausted is no byte at all, as when another program has taken the reserve.
	exhausted
)

// A disk is Pebble's crashable file system, with the faults that it lacks: torn
// writes, fsyncs that fail and lose their bytes, and a limit on room.
type disk struct {
	*storagetest.FS
	room atomic.Int32
	// ignoresSync picks files whose fsync does nothing, which stands for a missing one.
	ignoresSync func(path string) bool

	// mu is held over each step, and over calls to judge and crashed.
	mu      sync.Mutex
	random  *rand.Rand
	judge   func(step, string) verdict
	crashed func()
	// renamed has the old name of each renamed file, by its new one.
	renamed map[string]string
}

func newDisk(random *rand.Rand) *disk {
	return &disk{
		FS: storagetest.New(), random: random, renamed: map[string]string{},
		judge: func(step, string) verdict { return proceed }, ignoresSync: func(string) bool { return false },
	}
}

// take runs a step. If a fault meets it, interrupted first does what a real disk might have.
func (d *disk) take(kind step, path string, interrupted func(verdict), complete func() error) error {
	runtime.Gosched() // A real disk lets others run.
	d.mu.Lock()
	defer d.mu.Unlock()
	verdict := d.judge(kind, path)
	if verdict != proceed && interrupted != nil {
		interrupted(verdict)
	}
	switch verdict {
	case fail:
		return &fs.PathError{Op: "simulate", Path: path, Err: errInjected}
	case crash:
		d.crashed()
	}
	return complete()
}

func (d *disk) GetDiskUsage(string) (vfs.DiskUsage, error) {
	free := [...]uint64{roomy: 1 << 39, low: storage.MinFreeDisk / 2, exhausted: 0}[d.room.Load()]
	return vfs.DiskUsage{AvailBytes: free, TotalBytes: 1 << 40}, nil
}

func (d *disk) open(path string, open func() (vfs.File, error)) (opened vfs.File, err error) {
	err = d.take(nameStep, path, nil, func() error {
		inner, err := open()
		if err == nil {
			opened = &file{File: inner, disk: d, path: path}
		}
		return err
	})
	return opened, err
}

func (d *disk) Create(path string, category vfs.DiskWriteCategory) (vfs.File, error) {
	return d.open(path, func() (vfs.File, error) {
		d.forgetRenames(path)
		return d.FS.Create(path, category)
	})
}

func (d *disk) OpenReadWrite(path string, category vfs.DiskWriteCategory, options ...vfs.OpenOption) (vfs.File, error) {
	return d.open(path, func() (vfs.File, error) {
		if _, err := d.Mem.Stat(path); err != nil {
			d.forgetRenames(path)
		}
		return d.FS.OpenReadWrite(path, category, options...)
	})
}

// forgetRenames notes that a name now belongs to another file.
func (d *disk) forgetRenames(path string) {
	for to, from := range d.renamed {
		if from == path {
			delete(d.renamed, to)
		}
	}
}

func (d *disk) ReuseForWrite(from, to string, category vfs.DiskWriteCategory) (vfs.File, error) {
	return d.open(to, func() (vfs.File, error) {
		d.renamed[to] = from
		return d.Mem.ReuseForWrite(from, to, category)
	})
}

func (d *disk) OpenDir(path string) (vfs.File, error) {
	inner, err := d.FS.OpenDir(path)
	if err != nil {
		return nil, err
	}
	return &file{File: inner, disk: d, path: path}, nil
}

func (d *disk) Rename(from, to string) error {
	return d.take(nameStep, to, nil, func() error {
		d.renamed[to] = from
		return d.FS.Rename(from, to)
	})
}

func (d *disk) Link(from, to string) error {
	return d.take(nameStep, to, nil, func() error { return d.FS.Link(from, to) })
}

func (d *disk) Remove(path string) error {
	return d.take(nameStep, path, nil, func() error { return d.FS.Remove(path) })
}

func (d *disk) MkdirAll(path string, mode fs.FileMode) error {
	return d.take(nameStep, path, nil, func() error { return d.FS.MkdirAll(path, mode) })
}

func (d *disk) Truncate(opened vfs.File, size int64) error {
	f := opened.(*file)
	return d.take(writeStep, f.path, nil, func() error {
		f.unsynced = nil
		return d.FS.Truncate(f.File, size)
	})
}

// A file is an open file or folder of a disk.
type file struct {
	vfs.File
	disk     *disk
	path     string
	position int64
	// reserved is how far Preallocate has taken room.
	reserved int64
	unsynced []span
}

type span struct{ offset, length int64 }

func (f *file) Write(p []byte) (int, error) {
	n, err := f.WriteAt(p, f.position)
	f.position += int64(n)
	return n, err
}

func (f *file) WriteAt(p []byte, offset int64) (n int, err error) {
	write := func(p []byte) error {
		if err := f.makeRoom(offset + int64(len(p))); err != nil {
			return err
		}
		f.unsynced = append(f.unsynced, span{offset, int64(len(p))})
		n, err = f.File.WriteAt(p, offset)
		return err
	}
	tear := func(verdict) { _ = write(p[:f.disk.random.IntN(len(p)+1)]) }
	err = f.disk.take(writeStep, f.path, tear, func() error { return write(p) })
	return n, err
}

func (f *file) Preallocate(offset, length int64) error {
	err := f.makeRoom(offset + length)
	if err == nil {
		f.reserved = max(f.reserved, offset+length)
	}
	return err
}

func (f *file) makeRoom(end int64) error {
	if f.disk.room.Load() != exhausted || isExport(f.path) {
		return nil
	}
	if info, err := f.Stat(); err != nil || end <= max(info.Size(), f.reserved) {
		return err
	}
	return &fs.PathError{Op: "write", Path: f.path, Err: syscall.ENOSPC}
}

func (f *file) SyncData() error { return f.Sync() }

func (f *file) Sync() error {
	return f.disk.take(syncStep, f.path, f.loseUnsynced, func() error {
		if f.unsynced = nil; f.disk.ignoresSync(f.path) {
			return nil
		}
		return f.File.Sync()
	})
}

// loseUnsynced does as Linux may: after a failed fsync the bytes are gone, and the next one succeeds.
func (f *file) loseUnsynced(verdict verdict) {
	if verdict != fail {
		return
	}
	for _, s := range f.unsynced {
		_, _ = f.File.WriteAt(make([]byte, s.length), s.offset)
	}
}

func isWAL(path string) bool    { return strings.HasSuffix(path, ".log") }
func isExport(path string) bool { return strings.HasPrefix(path, exportDir+"/") }
