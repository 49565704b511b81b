package storage

import (
	"errors"
	"fmt"
	"syscall"
	"time"
)

// ErrDiskFull means that a write would eat into the MinFreeDisk reserve.
var ErrDiskFull = error(&failure{"the disk of the data folder is nearly full", "53100"})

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

// withRoom runs a step of Pebble's, which does not survive a failed write. If the
// disk is full all the same, it pauses, and with persist tries until there is room.
func (s *Store) withRoom(persist bool, step func() error) error {
	for {
		err := step()
		if err == nil || !errors.Is(err, syscall.ENOSPC) {
			return err
		}
		s.credit.Store(0)
		s.noteExhausted(true)
		select {
		case <-s.closing:
			return err
		case <-time.After(watchEvery):
		}
		if !persist {
			return err
		}
	}
}

// measureRoom notices when other programs have filled the disk, or freed it.
func (s *Store) measureRoom() {
	if usage, err := s.fs.GetDiskUsage(s.dir); err == nil {
		if usage.AvailBytes < MinFreeDisk {
			s.credit.Store(0)
		}
		s.noteExhausted(usage.AvailBytes < memTableBytes)
	}
}

func (s *Store) noteExhausted(exhausted bool) {
	switch {
	case s.exhausted.Swap(exhausted) == exhausted:
	case exhausted:
		s.logger.Warn("the disk is full, reserve and all; writes wait for room", "folder", s.dir)
	default:
		s.logger.Info("the disk has room again", "folder", s.dir)
	}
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
