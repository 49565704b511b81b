package pgwire

import (
	"sync/atomic"
	"time"
)

const (
	// lingerTime covers the turnaround of a client on the same machine, even an interpreted one.
	lingerTime = 200 * time.Microsecond
	// lingerAfter is how many reads in a row show that a client has the server to
	// itself. A miss starts the count again, so slow clients waste little.
	lingerAfter = 32
)

// A lingerer decides when a connection polls for its client's next request
// instead of sleeping. To put threads to sleep and wake them takes a fifth of a
// small commit's time, and a server with one client has a core to spare.
type lingerer struct {
	// serverReads counts the reads of all connections.
	serverReads *atomic.Uint32
	// last is that count at this connection's last read, and streak how many in a row were its own.
	last, streak uint32
	// answered holds from a ReadyForQuery to the next read. Reads within COPY leave the cores to its decoders.
	answered bool
}

// beforeRead may call poll, which reports whether data came in time.
func (l *lingerer) beforeRead(poll func() bool) {
	now := l.serverReads.Add(1)
	if l.streak++; now != l.last+1 {
		l.streak = 0
	}
	if l.answered && l.streak >= lingerAfter && !poll() {
		l.streak = 0
	}
	l.last, l.answered = now, false
}
