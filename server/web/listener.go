package web

import (
	"bufio"
	"context"
	"crypto/tls"
	"net"
	"time"
)

// handshakeRecord is the first byte of TLS, and of no HTTP request.
const handshakeRecord = 0x16

// AlsoTLS returns a listener that takes HTTPS as well as HTTP, so that a certificate
// protects the console without a change for those who scrape metrics or probe health.
// A connection that says nothing is closed after timeout.
func AlsoTLS(plain net.Listener, certificate tls.Certificate, timeout time.Duration) net.Listener {
	l := &sortingListener{
		Listener: plain, timeout: timeout, sorted: make(chan accepted),
		config: &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12, NextProtos: []string{"h2", "http/1.1"}},
	}
	l.ctx, l.stop = context.WithCancel(context.Background())
	go l.acceptAll()
	return l
}

// A sortingListener waits for each connection's first byte apart, so a silent one holds up no other.
type sortingListener struct {
	net.Listener
	config  *tls.Config
	timeout time.Duration
	sorted  chan accepted
	ctx     context.Context
	stop    context.CancelFunc
}

type accepted struct {
	conn net.Conn
	err  error
}

func (l *sortingListener) acceptAll() {
	for l.ctx.Err() == nil {
		if conn, err := l.Listener.Accept(); err != nil {
			l.offer(accepted{err: err})
		} else {
			go l.sort(conn)
		}
	}
}

func (l *sortingListener) sort(raw net.Conn) {
	ctx, cancel := context.WithTimeout(l.ctx, l.timeout)
	defer cancel()
	keep := context.AfterFunc(ctx, func() { raw.Close() })
	reader := bufio.NewReaderSize(raw, 16)
	first, err := reader.Peek(1)
	if err != nil || !keep() {
		return
	}
	var conn net.Conn = peeked{raw, reader}
	if first[0] == handshakeRecord {
		conn = tls.Server(conn, l.config)
	}
	if !l.offer(accepted{conn: conn}) {
		raw.Close()
	}
}

func (l *sortingListener) offer(next accepted) bool {
	select {
	case l.sorted <- next:
		return true
	case <-l.ctx.Done():
		return false
	}
}

func (l *sortingListener) Accept() (net.Conn, error) {
	select {
	case next := <-l.sorted:
		return next.conn, next.err
	case <-l.ctx.Done():
		return nil, net.ErrClosed
	}
}

func (l *sortingListener) Close() error {
	l.stop()
	return l.Listener.Close()
}

type peeked struct {
	net.Conn
	reader *bufio.Reader
}

func (p peeked) Read(into []byte) (int, error) { return p.reader.Read(into) }
