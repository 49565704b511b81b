package storage

import (
	"errors"
	"fmt"
)

// ErrDiskFull means that a write would eat into the MinFreeDisk reserve.
var ErrDiskFull = errors.New("the disk of the data folder is nearly full")

// Free space is measured once for each creditBytes, counting every write as at
// least minCharge, so that small commits rarely pay for the system call.
const (
	creditBytes = 1 << 20
	minCharge   = 4 << 10
)

// Admit fails with ErrDiskFull unless the disk has room for so many more bytes.
// Call it before a commit that adds data, because Commit cannot refuse.
func (s *Store) Admit(bytes int64) error {
	if s.credit.Add(-max(bytes, minCharge)) >= 0 {
		return nil
	}
	// A file system that cannot tell its free space is not refused.
	if usage, err := s.fs.GetDiskUsage(s.dir); err == nil && usage.AvailBytes < uint64(MinFreeDisk+bytes) {
		return fmt.Errorf("%w: %d MiB are free, and %d MiB are kept in reserve", ErrDiskFull, usage.AvailBytes>>20, MinFreeDisk>>20)
	}
	s.credit.Store(creditBytes)
	return nil
}

// DiskSize returns the capacity in bytes of the store's disk, or 0 if it is unknown.
func (s *Store) DiskSize() int64 {
	usage, err := s.fs.GetDiskUsage(s.dir)
	if err != nil {
		return 0
	}
	return int64(usage.TotalBytes)
}

// DataSize estimates the bytes on disk under DataKey(id). It leaves out what
// is still in a memtable, and is 0 if it cannot tell.
func (s *Store) DataSize(id uint32) int64 {
	prefix := DataKey(nil, id)
	size, err := s.db.EstimateDiskUsage(prefix, PrefixEnd(nil, prefix))
	if err != nil {
		return 0
	}
	return int64(size)
}
