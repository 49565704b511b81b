package pgwire

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weirdb/weir/server/engine/session"
	"github.com/weirdb/weir/server/monitor"
)

const (
	// watchInterval is how often connections are checked for a client that has
	// gone, and for buffers that are no longer in use.
	watchInterval = 250 * time.Millisecond
	// acceptPause lets connections end when the process is out of descriptors.
	acceptPause = 50 * time.Millisecond
)

// A Server gives each connection a session.
type Server struct {
	Sessions *session.Registry
	Logger   *slog.Logger
	Monitor  *monitor.Sessions
	// LoginTimeout ends a connection that has not logged in by then.
	LoginTimeout time.Duration
	// Certificate turns on TLS, which other machines then must use. It may be nil.
	Certificate *tls.Certificate

	mutex sync.Mutex
	conns map[*conn]struct{}
	reads atomic.Uint32 // see lingerer
}

// Serve accepts connections until ctx ends. Then it closes the listener, ends
// every session, and returns when the last connection has closed.
func (s *Server) Serve(ctx context.Context, listener net.Listener) {
	s.conns = map[*conn]struct{}{}
	var running sync.WaitGroup
	defer running.Wait()
	running.Go(func() {
		s.watch(ctx)
		listener.Close()
		s.Sessions.Shutdown()
	})
	for {
		raw, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			s.Logger.Warn("cannot accept a connection", "error", err)
			time.Sleep(acceptPause)
			continue
		}
		c := newConn(s, raw)
		if !s.add(c) {
			s.Monitor.Refused()
			raw.Close()
			continue
		}
		running.Go(func() {
			defer s.remove(c)
			c.run(ctx)
		})
	}
}

// add admits a connection. Beyond the limit on sessions there is as much room
// again for cancel requests, and for clients to be told that they are too many.
func (s *Server) add(c *conn) bool {
	const spare = 64
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.conns) >= 2*s.Sessions.Limit()+spare {
		return false
	}
	s.conns[c] = struct{}{}
	return true
}

func (s *Server) remove(c *conn) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.conns, c)
}

// watch looks over the connections until ctx ends. One goroutine does so for
// all, so that a statement pays for no timer or second reader of its own.
func (s *Server) watch(ctx context.Context) {
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			s.mutex.Lock()
			for c := range s.conns {
				c.watch()
			}
			s.mutex.Unlock()
		}
	}
}
