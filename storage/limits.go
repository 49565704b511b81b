package storage

import "time"

const (
	// MinFreeDisk is the reserve for flushes, compactions and checkpoints,
	// which have to wait on a full disk. Below it, Admit and spools fail with
	// ErrDiskFull.
	MinFreeDisk = 256 << 20

	// MaxBatchBytes bounds what a caller may put in one Batch, which lives in
	// memory and panics at 4 GiB. Callers compare it with Changes.Size.
	MaxBatchBytes = 2 << 30

	// maxInlineBytes is the most that a spool carries inside a Pebble batch.
	// Past it, a segment file's extra fsyncs cost less than Pebble's copies.
	maxInlineBytes = 256 << 10

	// memTableBytes also sets the size of a WAL file, of which Pebble keeps at
	// most maxMemTables + 1 for reuse.
	memTableBytes = 4 << 20
	maxMemTables  = 4

	// watchEvery is how often free space is measured and marks are stored. After
	// a crash, damage to commits younger than this looks like a torn write.
	watchEvery = 250 * time.Millisecond

	defaultCacheBytes = 32 << 20
)
