package session

import (
	"strings"

	"github.com/weirdb/weir/server/engine"
	"github.com/weirdb/weir/sql"
)

// A Notification is one NOTIFY, as a listener gets it.
type Notification struct {
	Sender           uint32
	Channel, Payload string
	// alert, if set, has rows that stand for one notification each, from the sender 0.
	alert *engine.AlertRows
}

// size is about what a notification costs while it waits.
func (n Notification) size() int {
	size := 48 + len(n.Channel) + len(n.Payload)
	if n.alert != nil {
		size += len(n.alert.Encoded)
	}
	return size
}

// An inbox holds the notifications that a session has not passed on yet.
type inbox struct {
	waiting []Notification
	bytes   int
}

// pending is what a transaction does to channels once it has committed.
type pending struct {
	listens       []listenChange
	notifications []Notification
	seen          map[Notification]bool // A transaction sends no notification twice.
	bytes         int
}

// A listenChange is a LISTEN or an UNLISTEN. The empty channel means all.
type listenChange struct {
	channel string
	listen  bool
}

func (p *pending) truncate(listens, notifications int) {
	for _, n := range p.notifications[notifications:] {
		delete(p.seen, n)
		p.bytes -= n.size()
	}
	p.listens, p.notifications = p.listens[:listens], p.notifications[:notifications]
}

func (s *Session) listen(channel string) error {
	p := &s.txn.pending
	if len(s.channels)+len(p.listens) >= sql.MaxChannels {
		return sql.Errorf(sql.ProgramLimitExceeded, "a session can listen on %d channels at most", sql.MaxChannels)
	}
	// The name must not keep the query's text alive.
	p.listens = append(p.listens, listenChange{channel: strings.Clone(channel), listen: true})
	return nil
}

func (s *Session) notify(channel, payload string) error {
	switch {
	case channel == "":
		return sql.Errorf(sql.InvalidParameterValue, "channel name cannot be empty")
	case len(channel) > sql.MaxNameBytes:
		return sql.Errorf(sql.InvalidParameterValue, "channel name too long")
	case len(payload) > sql.MaxPayloadBytes:
		return sql.Errorf(sql.InvalidParameterValue, "payload string too long")
	}
	p, n := &s.txn.pending, Notification{Sender: s.id, Channel: strings.Clone(channel), Payload: strings.Clone(payload)}
	if p.seen == nil {
		p.seen = map[Notification]bool{}
	}
	if p.seen[n] {
		return nil
	}
	if p.bytes+n.size() > sql.MaxWaitingNotificationBytes {
		return sql.Errorf(sql.ProgramLimitExceeded, "too many notifications in one transaction")
	}
	p.seen[n], p.notifications, p.bytes = true, append(p.notifications, n), p.bytes+n.size()
	return nil
}

// publish carries out what a session has committed.
func (r *Registry) publish(s *Session, p *pending) {
	if len(p.listens)+len(p.notifications) == 0 {
		return
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, change := range p.listens {
		switch {
		case change.listen:
			r.listen(s, change.channel)
		case change.channel != "":
			r.unlisten(s, change.channel)
		default:
			for channel := range s.channels {
				r.unlisten(s, channel)
			}
		}
	}
	for _, n := range p.notifications {
		r.send(n)
	}
}

// send is called with the mutex held.
func (r *Registry) send(n Notification) {
	for listener := range r.listeners[n.Channel] {
		if !listener.receive(n) {
			listener.Terminate(sql.Errorf(sql.ProgramLimitExceeded, "terminating connection because too many notifications are waiting for it"))
		}
	}
}

func (r *Registry) listen(s *Session, channel string) {
	if r.listeners[channel] == nil {
		r.db.OnAlert(r.announce)
		r.listeners[channel] = map[*Session]struct{}{}
	}
	r.listeners[channel][s] = struct{}{}
	s.channels[channel] = struct{}{}
}

func (r *Registry) unlisten(s *Session, channel string) {
	delete(s.channels, channel)
	delete(r.listeners[channel], s)
	if len(r.listeners[channel]) == 0 {
		delete(r.listeners, channel)
	}
}

// receive reports whether the session had room for a notification.
func (s *Session) receive(n Notification) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.inbox.bytes > sql.MaxWaitingNotificationBytes || n.alert != nil && n.alert.Encoded == nil {
		return false
	}
	s.inbox.bytes += n.size()
	s.inbox.waiting = append(s.inbox.waiting, n)
	if len(s.inbox.waiting) == 1 {
		s.client.Wake(false)
	}
	return true
}

// DeliverNotifications passes on what has arrived, unless a transaction is open.
func (s *Session) DeliverNotifications() {
	if s.txn.state != idle {
		return
	}
	s.mutex.Lock()
	waiting := s.inbox.waiting
	s.inbox = inbox{}
	s.mutex.Unlock()
	for _, n := range waiting {
		if n.alert == nil {
			s.client.Notify(n)
		} else if err := s.deliverAlert(n); err != nil {
			failure := s.conceal(sql.AsError(err))
			s.notice("WARNING", sql.Errorf(failure.Code, `could not send the rows of alert "%s": %s`, n.Channel, failure.Message))
		}
	}
}
