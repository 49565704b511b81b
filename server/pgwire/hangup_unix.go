//go:build unix

package pgwire

import (
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// hungUp reports whether the client has closed its end, even behind unread data.
func (s *socket) hungUp() bool {
	conn, ok := s.raw.(syscall.Conn)
	if !ok {
		return false
	}
	raw, err := conn.SyscallConn()
	if err != nil {
		return false
	}
	var closed int16 = unix.POLLHUP | unix.POLLERR
	if runtime.GOOS == "linux" {
		closed |= 0x2000 // POLLRDHUP, which only Linux defines and needs
	}
	polled := []unix.PollFd{{Events: unix.POLLIN | closed}}
	err = raw.Control(func(fd uintptr) {
		polled[0].Fd = int32(fd)
		_, _ = unix.Poll(polled, 0) // A failure reports no event, and the next look tries again.
	})
	return err == nil && polled[0].Revents&closed != 0
}
