package pgwire

import (
	"errors"
	"net"
	"os"
	"sync/atomic"
	"syscall"
	"time"
)

// farewellTime is how long a client that does not read can delay its own end.
const farewellTime = time.Second

// errWoken interrupts a read, so that the connection attends to its session.
var errWoken = errors.New("woken")

// A socket is a connection whose reads other goroutines can interrupt and observe.
type socket struct {
	raw    net.Conn // as accepted; never replaced, so any goroutine may use it
	stream net.Conn // raw, or the encryption over it
	// progress counts the starts and ends of reads, so it is odd during one.
	progress atomic.Uint32
	lingerer lingerer
}

func (s *socket) Read(p []byte) (int, error) {
	s.progress.Add(1)
	s.lingerer.beforeRead(s.linger)
	n, err := s.stream.Read(p)
	s.progress.Add(1)
	if err == nil {
		return n, nil
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		// The reason is looked up after this, so no later wake is lost.
		if err = s.raw.SetReadDeadline(time.Time{}); err == nil {
			return n, errWoken
		}
	}
	return n, fatal{err}
}

// Reads implements session.ReadCounter.
func (s *socket) Reads() uint32 { return s.progress.Load() }

// control calls use with the descriptor, unless the connection has none or is closed.
func (s *socket) control(use func(fd int32)) {
	if conn, ok := s.raw.(syscall.Conn); ok {
		if raw, err := conn.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { use(int32(fd)) })
		}
	}
}

// Wake makes the present or next read fail with errWoken. If the session is
// ending, it also bounds the wait for the client to take its last messages.
func (s *socket) Wake(ending bool) {
	// Deadlines fail only on a closed connection, which needs no waking.
	_ = s.raw.SetReadDeadline(time.Unix(1, 0))
	if ending {
		_ = s.raw.SetWriteDeadline(time.Now().Add(farewellTime))
	}
}
