package simulation

import (
	"context"
	"log/slog"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/server/engine"
	"github.com/weirdb/weir/server/engine/session"
	"github.com/weirdb/weir/server/pgwire"
	"github.com/weirdb/weir/tests/harness"
)

const (
	dataDir   = "/data"
	exportDir = "/export"
)

// A server is all of weir but its sockets.
type server struct {
	db       *engine.Database
	listener *pipeListener
	cancel   context.CancelFunc
	serving  sync.WaitGroup
}

func startServer(options engine.Options) (*server, error) {
	options.Dir = dataDir
	db, err := engine.Open(options)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	s := &server{db: db, cancel: cancel, listener: &pipeListener{conns: make(chan net.Conn), closed: make(chan struct{})}}
	wire := &pgwire.Server{Sessions: session.NewRegistry(db, "simulated", 100), Logger: options.Logger, LoginTimeout: time.Hour}
	s.serving.Go(func() { wire.Serve(ctx, s.listener) })
	return s, nil
}

func (s *server) stop() error {
	s.cancel()
	s.serving.Wait()
	return s.db.Close()
}

var clientConfig = sync.OnceValue(func() *pgconn.Config {
	return value(pgconn.ParseConfig("postgres://weir@127.0.0.1/weir?sslmode=disable&timezone=UTC"))
})

func (s *server) connect() *pgconn.PgConn {
	config := clientConfig().Copy()
	config.LookupFunc = func(_ context.Context, host string) ([]string, error) { return []string{host}, nil }
	config.DialFunc = func(context.Context, string, string) (net.Conn, error) {
		near, far := net.Pipe()
		s.listener.conns <- loopbackConn{far}
		return near, nil
	}
	return value(pgconn.ConnectConfig(context.Background(), config))
}

// query returns the rows of each statement, with | between values.
func query(conn *pgconn.PgConn, text string) ([][]string, error) {
	results, err := conn.Exec(context.Background(), text).ReadAll()
	rows := make([][]string, len(results))
	for i, result := range results {
		rows[i] = harness.Lines(result, "|")
	}
	return rows, err
}

var loopback = &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 1}

type loopbackConn struct{ net.Conn }

func (loopbackConn) RemoteAddr() net.Addr { return loopback }

type pipeListener struct {
	conns  chan net.Conn
	closed chan struct{}
}

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Close() error {
	close(l.closed)
	return nil
}

func (*pipeListener) Addr() net.Addr { return loopback }

// logTo returns a logger that passes each warning and error to report, as a line.
func logTo(report func(line string)) *slog.Logger {
	return slog.New(slog.NewTextHandler(lineWriter(report), &slog.HandlerOptions{Level: slog.LevelWarn}))
}

type lineWriter func(string)

func (w lineWriter) Write(line []byte) (int, error) {
	w(strings.TrimSpace(string(line)))
	return len(line), nil
}
