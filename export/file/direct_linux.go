package file

import (
	"errors"

	"github.com/cockroachdb/pebble/v2/vfs"
	"golang.org/x/sys/unix"
)

// setDirect says whether a file's writes bypass the kernel's cache.
func setDirect(file vfs.File, direct bool) error {
	if file.Fd() == vfs.InvalidFd {
		return errors.ErrUnsupported
	}
	flags, err := unix.FcntlInt(file.Fd(), unix.F_GETFL, 0)
	if flags &^= unix.O_DIRECT; direct {
		flags |= unix.O_DIRECT
	}
	if err == nil {
		_, err = unix.FcntlInt(file.Fd(), unix.F_SETFL, flags)
	}
	return err
}
