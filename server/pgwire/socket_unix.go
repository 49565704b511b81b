//go:build unix

package pgwire

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// hungUp reports whether the client has closed its end, even behind unread data.
func (s *socket) hungUp() bool {
	var closed int16 = unix.POLLHUP | unix.POLLERR
	if runtime.GOOS == "linux" {
		closed |= 0x2000 // POLLRDHUP, which only Linux defines and needs
	}
	polled := []unix.PollFd{{Events: unix.POLLIN | closed}}
	s.control(func(fd int32) {
		polled[0].Fd = fd
		_, _ = unix.Poll(polled, 0) // A failure reports no event, and the next look tries again.
	})
	return polled[0].Revents&closed != 0
}

const canWriteNow = true

// writeNow sends as much as the kernel takes at once. A failure is left for the next write to meet.
func (s *socket) writeNow(data []byte) (n int) {
	s.control(func(fd int32) { n, _ = unix.Write(int(fd), data) })
	return max(n, 0)
}
