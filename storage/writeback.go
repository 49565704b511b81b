package storage

import (
	"sync"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2/vfs"
)

const writebackBytes = 2 << 20

// A Writeback sends a growing file to the disk in the background, so that the
// final Sync has little left to wait for. Its zero value is ready for a new
// file, and one goroutine uses it.
type Writeback struct {
	// Evict drops what has reached the disk from the kernel's cache. A file that
	// is not read again then reuses a few pages, instead of faulting in new ones.
	Evict bool

	started int64
	busy    atomic.Bool
	done    sync.WaitGroup
	err     error
}

// Advance notes that the file is written up to length. It never waits.
func (w *Writeback) Advance(file vfs.File, length int64) {
	if length-w.started < writebackBytes || !w.busy.CompareAndSwap(false, true) {
		return
	}
	previous := w.started
	w.started = length &^ (writebackBytes - 1)
	w.done.Go(func() {
		defer w.busy.Store(false)
		// SyncTo waits for the writes that the call before it started.
		if _, err := file.SyncTo(w.started); err != nil {
			w.err = err
		} else if w.Evict {
			evict(file, previous)
		}
	})
}

// Sync makes the file durable. The kernel reports a lost write only once, so
// after one failure every later call fails too.
func (w *Writeback) Sync(file vfs.File) error {
	w.done.Wait()
	if w.err == nil {
		w.err = file.SyncData()
	}
	return w.err
}

// Close closes the file, and readies w for another.
func (w *Writeback) Close(file vfs.File) error {
	w.done.Wait()
	w.started, w.err = 0, nil
	return file.Close()
}
