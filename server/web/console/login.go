package console

import (
	"cmp"
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/weirdb/weir/server/auth"
	"github.com/weirdb/weir/server/engine/session"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

const (
	// reloadTime is how long a login outlasts its page, which may only be loading again.
	reloadTime = 15 * time.Second
	// patience is how long a statement waits for the one before it, which may be on its way out.
	patience = 3 * time.Second
)

var (
	errIdle = sql.Errorf(sql.IdleSessionTimeout, "your login has ended after %.0f minutes without use", sql.MaxConsoleIdle.Minutes())
	errLeft = sql.Errorf(sql.ConnectionFailure, "your login has ended, since its page was closed")
	errBusy = sql.Errorf(sql.ObjectInUse, "this login is still running another statement").WithHint("A duplicated tab shares the login of the first.")
)

// A login is a tab's session. It ends with that session, so no statement ever runs
// outside a transaction that the user believes to be open.
type login struct {
	console *Console
	as      session.Login
	// verifier is the role's at the time of the login.
	verifier string
	// ctx ends with the login, and has the reason for its cause.
	ctx context.Context
	end context.CancelCauseFunc
	// lastAlive belongs to the console's mutex.
	lastAlive time.Time

	// idle holds the editor's session while no request uses it.
	idle chan *conn
	// asides is held for reading by each of the page's own queries, so that the end can wait for them.
	asides sync.RWMutex

	mutex sync.Mutex
	// stop cancels the editor's statement. It is nil while there is none.
	stop func()
	// used is when somebody last did something. left is when the page closed, unless it has been heard from since.
	used, left time.Time
}

func (l *login) start() error {
	l.ctx, l.end = context.WithCancelCause(context.Background())
	editor, err := l.connect(l.end)
	if err != nil {
		l.end(err)
		return err
	}
	l.idle, l.used, l.lastAlive = make(chan *conn, 1), time.Now(), time.Now()
	l.idle <- editor
	return nil
}

func (l *login) awaitEnd() {
	<-l.ctx.Done()
	editor := <-l.idle
	editor.close()
	l.asides.Lock()
	defer l.asides.Unlock()
}

func (l *login) ended() error {
	if l.ctx.Err() == nil {
		return nil
	}
	return refusal{http.StatusUnauthorized, context.Cause(l.ctx)}
}

// review ends a login that has lapsed. A token opens sessions as a password does, so it is good only while the password would be.
func (l *login) review(now time.Time) {
	l.mutex.Lock()
	idle := l.stop == nil && now.Sub(l.used) > sql.MaxConsoleIdle
	left := !l.left.IsZero() && now.Sub(l.left) > reloadTime
	l.mutex.Unlock()
	switch err := auth.StillAdmitted(l.console.Sessions.Catalog(), l.as.Role, l.verifier, types.FromTime(now)); {
	case err != nil:
		l.end(err)
	case left:
		l.end(errLeft)
	case idle:
		l.end(errIdle)
	}
}

// query runs the editor's text, or one of the page's own.
func (l *login) query(r *request) error {
	ctx, stop := context.WithCancel(r.Context())
	defer stop()
	defer context.AfterFunc(l.ctx, stop)()
	if r.body.Aside {
		return l.aside(ctx, r)
	}
	var editor *conn
	select {
	case editor = <-l.idle:
	case <-ctx.Done():
		return cmp.Or(l.ended(), error(errBusy))
	case <-time.After(patience):
		return errBusy
	}
	defer func() { l.idle <- editor }()
	if err := l.ended(); err != nil {
		return err
	}
	l.setRunning(stop)
	defer l.setRunning(nil)
	return editor.run(ctx, r)
}

func (l *login) setRunning(stop func()) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.stop, l.used = stop, time.Now()
}

// aside runs a query in a session of its own, which the editor's transaction and live query do not hold up.
// If the limits leave no room for one, it borrows the editor's while that has nothing open.
func (l *login) aside(ctx context.Context, r *request) error {
	l.asides.RLock()
	defer l.asides.RUnlock()
	if err := l.ended(); err != nil {
		return err
	}
	own, err := l.connect(func(error) {})
	if err == nil {
		defer own.close()
		return own.run(ctx, r)
	}
	select {
	case editor := <-l.idle:
		defer func() { l.idle <- editor }()
		if editor.status == session.Idle {
			return editor.run(ctx, r)
		}
	case <-ctx.Done():
	case <-time.After(patience):
	}
	return sql.AsError(err).WithHint("While the editor has a live query or a transaction, the console needs a second connection for this.")
}

func (l *login) cancel(*request) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.stop != nil {
		l.stop()
	}
	return nil
}

// ping notes that the page is there, and gives it the notifications that wait.
func (l *login) ping(r *request) error {
	l.mutex.Lock()
	if l.left = (time.Time{}); r.body.Active {
		l.used = time.Now()
	}
	l.mutex.Unlock()
	select {
	case editor := <-l.idle:
		defer func() { l.idle <- editor }()
		editor.respond(l.ctx, r, editor.session.DeliverNotifications)
	default:
	}
	return nil
}

// leave starts the wait for a page that has closed to come back.
func (l *login) leave(*request) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.left = time.Now()
	return nil
}

func (l *login) logOut(*request) error {
	l.end(errNoLogin)
	return nil
}
