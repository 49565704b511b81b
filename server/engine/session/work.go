package session

import "github.com/weirdb/weir/server/auth"

// Work is a session's current statement, as a log may show it.
type Work struct {
	PID               uint32
	User, Application string
	// Text is cut short, and has no password.
	Text string
}

// Work describes the statement in hand. There is none between statements, and
// reading a subscription is none either, since it waits for others.
func (s *Session) Work() (Work, bool) {
	s.mutex.Lock()
	a := s.activity
	s.mutex.Unlock()
	if s.text == "" || a.following == s.statementTime {
		return Work{}, false
	}
	text := shorten(s.text)
	if len(text) < len(s.text) {
		text += "..."
	}
	return Work{PID: s.id, User: s.login.User, Application: a.application, Text: auth.Redact(text)}, true
}

// noteFollowing marks the statement in hand as one that reads a subscription.
func (s *Session) noteFollowing() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.activity.following = s.statementTime
}

// Census counts the sessions that run a statement, those that wait within a transaction, and the rest.
func (r *Registry) Census() (active, inTransaction, idle int) {
	for _, s := range r.all() {
		s.mutex.Lock()
		switch {
		case s.activity.active:
			active++
		case s.activity.status != Idle:
			inTransaction++
		default:
			idle++
		}
		s.mutex.Unlock()
	}
	return active, inTransaction, idle
}
