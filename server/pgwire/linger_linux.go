package pgwire

import (
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// linger polls for up to lingerTime, and reports whether there is something to read.
func (s *socket) linger() (readable bool) {
	if runtime.NumCPU() == 1 {
		return false
	}
	s.control(func(fd int32) {
		polled := []unix.PollFd{{Fd: fd, Events: unix.POLLIN}}
		for start := time.Now(); !readable && time.Since(start) < lingerTime; {
			_, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) // The client may be waiting for this very core.
			n, _ := unix.Poll(polled, 0)                             // The read that follows meets any failure.
			readable = n > 0
		}
	})
	return readable
}
