package session

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weirdb/weir/sql"
)

var (
	errCanceled           = sql.Errorf(sql.QueryCanceled, "canceling statement due to user request")
	errStatementTimeout   = sql.Errorf(sql.QueryCanceled, "canceling statement due to statement timeout")
	errIdleInTransaction  = sql.Errorf(sql.IdleInTransactionSessionTimeout, "terminating connection due to idle-in-transaction timeout")
	errIdleSession        = sql.Errorf(sql.IdleSessionTimeout, "terminating connection due to idle-session timeout")
	errTransactionTimeout = sql.Errorf(sql.TransactionTimeout, "terminating connection due to transaction timeout")
)

// shared is the part of a session that other goroutines touch.
type shared struct {
	mutex    sync.Mutex
	activity activity
	ending   *sql.Error
	inbox    inbox
	ctx      renewable
}

// activity is what pg_stat_activity shows. Times are timestamptz values, or 0.
type activity struct {
	active                                   bool
	status                                   Status
	query, application                       string
	transactionStart, queryStart, lastChange int64
	// following is the start of the last statement that read a subscription.
	following int64
}

// A renewable is the context of all of a session's statements, so that none pays
// for its own. Once a cancellation has failed its statement it is renewed, while
// nothing runs, and the cursors that survive go on with it.
type renewable struct {
	current atomic.Pointer[cancelable]
}

type cancelable struct {
	context.Context
	cancel context.CancelCauseFunc
}

func (r *renewable) renew() {
	ctx, cancel := context.WithCancelCause(context.Background())
	r.current.Store(&cancelable{ctx, cancel})
}

func (r *renewable) cancel(cause error)          { r.current.Load().cancel(cause) }
func (r *renewable) Deadline() (time.Time, bool) { return time.Time{}, false }
func (r *renewable) Done() <-chan struct{}       { return r.current.Load().Done() }
func (r *renewable) Err() error                  { return r.current.Load().Err() }
func (r *renewable) Value(key any) any           { return r.current.Load().Value(key) }

// canceled returns why the statement must stop, or nil.
func (s *Session) canceled() error {
	if s.ctx.Err() == nil {
		return nil
	}
	return context.Cause(&s.ctx)
}

// forgetCancellation readies the context for the next statement. The caller
// holds the mutex.
func (s *Session) forgetCancellation() {
	if s.ending == nil && s.ctx.Err() != nil {
		s.ctx.renew()
	}
}

// interrupt fails the running statement, if there is one.
func (s *Session) interrupt(reason *sql.Error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.activity.active {
		s.ctx.cancel(reason)
		s.client.Wake(false)
	}
}

// Terminate asks the session to end. Any goroutine may call it.
func (s *Session) Terminate(reason *sql.Error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.ending == nil {
		s.ending = reason
		s.ctx.cancel(reason)
		s.client.Wake(true)
	}
}

// Ending returns why the session has to be closed, or nil.
func (s *Session) Ending() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.ending == nil {
		return nil
	}
	return s.ending
}

// An alarm runs a function after a timeout. It costs nothing while none is set.
type alarm struct {
	timer *time.Timer
	rung  chan struct{}
}

func (a *alarm) set(timeout time.Duration, ring func()) {
	a.stop()
	rung := make(chan struct{})
	a.rung, a.timer = rung, time.AfterFunc(timeout, func() { ring(); close(rung) })
}

// stop reports whether the alarm has rung. It does not ring afterwards.
func (a *alarm) stop() (rang bool) {
	if a.timer == nil {
		return false
	}
	if rang = !a.timer.Stop(); rang {
		<-a.rung
	}
	*a = alarm{}
	return rang
}

// endAfter has an alarm end the session after timeout, unless that is zero.
func (s *Session) endAfter(a *alarm, timeout time.Duration, reason *sql.Error) {
	if timeout > 0 {
		a.set(timeout, func() { s.Terminate(reason) })
	}
}

func (s *Session) startStatementTimeout() {
	if timeout := s.settings.StatementTimeout; timeout > 0 {
		s.statementAlarm.set(timeout, func() { s.interrupt(errStatementTimeout) })
	}
}

// stopStatementTimeout also sees to it that a timeout which came too late for
// its own statement does not fail the next.
func (s *Session) stopStatementTimeout() {
	if s.statementAlarm.stop() {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.forgetCancellation()
	}
}
