package pgwire

import (
	"context"
	"errors"
	"net"
	"runtime/debug"
	"sync/atomic"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/weirdb/weir/server/engine/session"
	"github.com/weirdb/weir/sql"
)

// A fatal error ends the connection. The client hears of it if it is a *sql.Error.
type fatal struct{ error }

func (f fatal) Unwrap() error { return f.error }

var errTerminate = fatal{errors.New("the client said goodbye")}

// A conn is one client's connection, and the session.Client of its session.
type conn struct {
	socket
	server  *Server
	in      reader
	out     writer
	session *session.Session

	binding session.Binding // reused by every Bind
	// skipping holds from an error in an extended query until its Sync.
	skipping bool
	// broken is a fatal error met during a statement, whatever the statement makes of it.
	broken error

	// These belong to the server's watcher.
	watched      atomic.Pointer[session.Session]
	seenProgress uint32
	stillFor     int
	resting      atomic.Bool
}

func newConn(server *Server, raw net.Conn) *conn {
	c := &conn{server: server, socket: socket{raw: raw, stream: raw}}
	c.lingerer.serverReads = &server.reads
	c.in.source, c.out.sink = &c.socket, c
	return c
}

// Write sends to the client, which never learns of a commit that a crash could undo.
func (c *conn) Write(p []byte) (int, error) {
	if c.session != nil {
		c.session.AwaitDurable()
	}
	return c.stream.Write(p)
}

func (c *conn) run(ctx context.Context) {
	defer c.raw.Close()
	defer func() {
		// A statement's panic is caught nearer to it. This one leaves the
		// session in no known state.
		if cause := recover(); cause != nil {
			c.farewell(c.panicked(cause))
		}
	}()
	err := c.startUp(ctx)
	if c.session != nil {
		defer c.session.Close()
		c.watched.Store(c.session)
		c.in.admit = c.session.AdmitMessage
	} else if _, told := errors.AsType[*sql.Error](err); told {
		c.server.Monitor.Refused()
	}
	if err == nil {
		err = c.ready()
	}
	for err == nil {
		err = c.serveMessage()
	}
	c.farewell(err)
}

func (c *conn) farewell(err error) {
	if reason, ok := errors.AsType[*sql.Error](err); ok {
		c.Wake(true)
		c.out.send(response("FATAL", reason, ""))
		_ = c.out.flush() // The client may be gone already.
	}
}

// serveMessage answers one message. An error ends the connection.
func (c *conn) serveMessage() error {
	kind, body, err := c.in.next()
	if err != nil {
		if errors.Is(err, errWoken) {
			return c.attend()
		} else if _, skipped := errors.AsType[refusal](err); !skipped {
			return err
		}
	}
	defer c.endMessage(len(body))
	if c.skipping && kind != 'S' && kind != 'X' {
		return nil
	}
	// Query, FunctionCall and Sync end in ReadyForQuery, even when they fail.
	last := kind == 'Q' || kind == 'F' || kind == 'S'
	if err == nil {
		err = c.timed(kind, body)
	}
	if err != nil {
		if err := c.fail(err); err != nil {
			return err
		}
		if !last {
			c.skipping = true
			return c.out.flush()
		}
	}
	if last {
		return c.ready()
	}
	// A client that sends more slowly than it is served can work through its answers meanwhile.
	if c.in.buffered() == 0 && len(c.out.buffer) >= smallBuffer {
		return c.out.flush()
	}
	return c.out.flushIfFull()
}

func (c *conn) endMessage(length int) {
	if c.session.EndMessage(); length > largeBuffer {
		c.in.trim()
	}
}

// timed is dispatch with a watch on the messages that plan, run or commit. What the client does between them does not count.
func (c *conn) timed(kind byte, body []byte) error {
	if kind == 'D' || kind == 'B' {
		return c.dispatch(kind, body)
	}
	start := c.server.Monitor.Start()
	err := c.dispatch(kind, body)
	c.server.Monitor.End(c.session, start, err)
	return err
}

func (c *conn) dispatch(kind byte, body []byte) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = c.panicked(cause)
		}
	}()
	switch kind {
	case 'Q':
		var query pgproto3.Query
		if query.Decode(body) != nil {
			return errMalformed
		}
		return c.session.Query(query.String)
	case 'P':
		return c.parse(body)
	case 'B':
		return c.bind(body)
	case 'D':
		return c.describe(body)
	case 'E':
		return c.execute(body)
	case 'C':
		return c.close(body)
	case 'S':
		c.skipping = false
		return c.session.Sync()
	case 'H':
		return c.out.flush()
	case 'd', 'c', 'f':
		return nil // the rest of a COPY that has failed
	case 'F':
		return sql.Unsupported("the function call message")
	case 'X':
		return errTerminate
	default:
		return fatal{sql.Errorf(sql.ProtocolViolation, "invalid frontend message type %d", kind)}
	}
}

func (c *conn) panicked(cause any) error {
	c.server.Logger.Error("panic in a connection", "cause", cause, "stack", string(debug.Stack()))
	return sql.Errorf(sql.InternalError, "internal error: %v", cause)
}

// fail aborts the statement and tells the client, or else returns the reason
// why the connection cannot go on.
func (c *conn) fail(err error) error {
	if ending := c.session.Ending(); ending != nil {
		return ending
	}
	if c.broken != nil {
		return c.broken
	}
	if _, ok := errors.AsType[fatal](err); ok {
		return err
	}
	failure := c.session.Fail(err)
	c.server.Monitor.Failed(failure)
	if failure.Code == sql.InternalError {
		c.server.Logger.Error("internal error", "error", failure.Message)
	}
	c.out.send(response("ERROR", failure, c.session.Text()))
	return nil
}

func (c *conn) ready() error {
	c.lingerer.answered = true
	status := c.session.Ready()
	c.out.finish(append(c.out.begin('Z'), byte(status)))
	return c.out.flush()
}

// attend does what another goroutine has woken a waiting connection for.
func (c *conn) attend() error {
	if ending := c.session.Ending(); ending != nil {
		return ending
	}
	c.session.DeliverNotifications()
	err := c.out.flush()
	if c.resting.Swap(false) {
		c.in.trim()
		c.out.trim()
		c.binding = session.Binding{}
		c.session.Rest()
	}
	return err
}

// watch runs on the server's watcher. It ends a long statement whose client is
// gone, and has a connection that has fallen idle give its buffers back.
func (c *conn) watch() {
	const restAfter = 4 // looks
	watched, progress := c.watched.Load(), c.progress.Load()
	reading := progress%2 == 1
	if progress != c.seenProgress {
		c.seenProgress, c.stillFor = progress, 0
		return
	}
	c.stillFor++
	switch {
	case watched == nil:
	case !reading && c.hungUp():
		watched.Terminate(sql.Errorf(sql.ConnectionFailure, "connection to client lost"))
	case reading && c.stillFor == restAfter:
		c.seenProgress += 2 // Waking ends this read and starts another, which is not activity.
		c.resting.Store(true)
		c.Wake(false)
	}
}
