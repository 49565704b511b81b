package console

import (
	"context"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/weirdb/weir/server/engine/session"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/parser/ast"
)

const (
	// subscribe makes a query live.
	subscribe = "SUBSCRIBE "
	// cancelInterval is how often a cancellation is repeated, since one that comes before its statement has no effect.
	cancelInterval = 20 * time.Millisecond
	// farewellTime is how long a browser that does not read can delay the end of a statement that is cancelled.
	farewellTime = 5 * time.Second
)

// A conn is a session, and the session.Client of it. One request at a time uses it.
type conn struct {
	events
	console *Console
	session *session.Session
	status  session.Status
	// ending is closed when the session has to end.
	ending chan struct{}
	closed chan struct{}
}

// connect opens a session. If that has to end, as on a timeout or pg_terminate_backend, ended hears why.
func (l *login) connect(ended func(error)) (_ *conn, err error) {
	c := &conn{console: l.console, ending: make(chan struct{}), closed: make(chan struct{})}
	if c.session, err = l.console.Sessions.Open(l.as, c); err != nil {
		return nil, err
	}
	c.status = c.session.Ready()
	go func() {
		select {
		case <-c.ending:
			ended(c.session.Ending())
		case <-c.closed:
		}
	}()
	return c, nil
}

func (c *conn) close() {
	close(c.closed)
	c.session.Close()
}

// Wake implements session.Client. A session says only once that it is ending.
func (c *conn) Wake(ending bool) {
	if ending {
		close(c.ending)
	}
}

// run answers a request with what its text says, until ctx ends.
func (c *conn) run(ctx context.Context, r *request) error {
	if r.body.Live {
		if err := r.makeLive(); err != nil {
			return err
		}
	}
	c.respond(ctx, r, func() {
		defer c.session.Rest()
		defer c.session.EndMessage()
		start := c.console.Monitor.Start()
		err := c.session.AdmitMessage(len(r.body.SQL))
		if err == nil {
			err = c.session.Query(r.prefix + r.body.SQL)
		}
		if c.console.Monitor.End(c.session, start, err); err != nil {
			c.fail(err)
		}
		c.status = c.session.Ready()
	})
	return nil
}

// makeLive prepares a request for a subscription. A syntax error is left for the session to report.
func (r *request) makeLive() error {
	statements, err := parser.Parse(r.body.SQL)
	if err != nil {
		return nil
	}
	if len(statements) == 1 {
		switch statements[0].(type) {
		case *ast.Select:
			r.prefix = subscribe
			return nil
		case *ast.Subscribe:
			return nil
		}
	}
	return sql.Errorf(sql.FeatureNotSupported, "only a single query can be kept live").WithHint("Select one in the editor, or use Run.")
}

// respond sends the events of some work, and then the state of the transaction. It cancels the work when ctx ends.
func (c *conn) respond(ctx context.Context, r *request, work func()) {
	c.events = newEvents(ctx, r, c.session)
	defer func() { c.events = events{} }()
	defer c.cancelOn(ctx, r)()
	defer func() {
		if cause := recover(); cause != nil {
			c.console.Logger.Error("panic in the console", "cause", cause, "stack", string(debug.Stack()))
			c.session.Terminate(sql.Errorf(sql.InternalError, "internal error: %v", cause))
			c.fail(c.session.Ending())
		}
	}()
	work()
	c.send("ready", string(c.status))
	_ = c.Flush() // The browser may be gone.
}

// cancelOn cancels the session's statement once ctx ends. After the returned function, it does so no more.
func (c *conn) cancelOn(ctx context.Context, r *request) (disarm func()) {
	disarmed, over := make(chan struct{}), make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(over)
		_ = http.NewResponseController(r.reply).SetWriteDeadline(time.Now().Add(farewellTime))
		for {
			c.console.Sessions.Cancel(c.session.CancelKey())
			select {
			case <-disarmed:
				return
			case <-time.After(cancelInterval):
			}
		}
	})
	return func() {
		if close(disarmed); !stop() {
			<-over
		}
	}
}

func (c *conn) fail(err error) {
	// A session that is ending is rolled back when it closes.
	if ending := c.session.Ending(); ending != nil {
		c.report("error", "FATAL", sql.AsError(ending))
		return
	}
	failure := c.session.Fail(err)
	if c.broken != nil {
		return
	}
	if c.console.Monitor.Failed(failure); failure.Code == sql.InternalError {
		c.console.Logger.Error("internal error", "error", failure.Message)
	}
	c.report("error", "ERROR", failure)
}
