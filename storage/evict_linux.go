package storage

import (
	"github.com/cockroachdb/pebble/v2/vfs"
	"golang.org/x/sys/unix"
)

// evict drops the clean pages before length from the kernel's cache.
func evict(file vfs.File, length int64) {
	if fd := file.Fd(); fd != vfs.InvalidFd && length > 0 {
		_ = unix.Fadvise(int(fd), 0, length, unix.FADV_DONTNEED) // It is only advice.
	}
}
