package cluster

import (
	"context"
	"sync"
	"time"
)

const (
	// Kafka counts as unreachable after probeAttempts requests in a row that get no answer within
	// probeTime. One would not do, since it may be this process that has stood still.
	probeAttempts = 2
	probeTime     = 2500 * time.Millisecond
	// probeEvery is how often Kafka is asked while no statement does so.
	probeEvery = 500 * time.Millisecond
)

// A round is one request for the end of the journal. It serves all who asked before it was sent.
type round struct {
	done chan struct{}
	end  int64
}

// A link is how a node stands with the journal.
type link struct {
	mu sync.Mutex
	// up ends, with the error for clients as its cause, when the journal is out of reach. Another one follows.
	up   context.Context
	down context.CancelCauseFunc
	// open ends with up, and also while Kafka answers but takes no record.
	open context.Context
	shut context.CancelCauseFunc
	// stall is why the node cannot apply the journal for now, or nil.
	stall error
	// waiting is the round that is yet to be sent, or nil, and asked tells of it.
	waiting *round
	asked   chan struct{}
	// applied is the next offset to apply, and end the journal's as last heard. moved is closed when applied changes.
	applied, end int64
	moved        chan struct{}
}

func (l *link) start(life context.Context) {
	l.raise(life)
	l.asked, l.moved = make(chan struct{}, 1), make(chan struct{})
}

func (l *link) raise(life context.Context) {
	l.up, l.down = context.WithCancelCause(life)
	l.open, l.shut = context.WithCancelCause(l.up)
}

func (l *link) writable() context.Context {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.open
}

func (l *link) advance(applied int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	close(l.moved)
	l.applied, l.moved = applied, make(chan struct{})
}

func (l *link) setStall(cause error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stall = cause
}

// Sync implements engine.Cluster. Whatever has been acknowledged is before the end that Kafka gives after that.
func (l *link) Sync(ctx context.Context) error {
	l.mu.Lock()
	if l.waiting == nil {
		l.waiting = &round{done: make(chan struct{})}
	}
	up, r := l.up, l.waiting
	l.mu.Unlock()
	signal(l.asked)
	for next := r.done; ; {
		select {
		case <-next:
		case <-up.Done():
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		if up.Err() != nil {
			return unreachable(context.Cause(up))
		}
		l.mu.Lock()
		reached := l.applied >= r.end
		next = l.moved
		if l.mu.Unlock(); reached {
			return nil
		}
	}
}

// probe sends the rounds, one at a time, and so finds out whether Kafka is there.
func (n *Node) probe(ctx context.Context) {
	ticks := time.NewTicker(probeEvery)
	defer ticks.Stop()
	for ctx.Err() == nil {
		n.mu.Lock()
		r := n.waiting
		n.waiting = nil
		n.mu.Unlock()
		end, err := n.askForEnd(ctx)
		if n.note(ctx, end, err); r != nil {
			r.end = end
			close(r.done)
		}
		asked := n.asked
		if err != nil {
			asked = nil
		}
		select {
		case <-asked:
		case <-ticks.C:
		case <-ctx.Done():
		}
	}
}

func (n *Node) askForEnd(ctx context.Context) (end int64, err error) {
	for range probeAttempts {
		attempt, cancel := context.WithTimeout(ctx, probeTime)
		end, err = n.topics.offset(attempt, n.topics.journal, logEnd)
		if cancel(); err == nil {
			break
		}
	}
	return end, err
}

// note takes the outcome of a round. A failure ends up before anybody sees the round's end.
func (n *Node) note(ctx context.Context, end int64, err error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.end = max(n.end, end); err == nil && n.applied < end {
		err = n.stall
	}
	switch wasUp := n.up.Err() == nil; {
	case ctx.Err() != nil:
	case err != nil && wasUp:
		n.logger.Error("this node cannot follow the cluster's journal; statements fail meanwhile", "error", err)
		n.down(unreachable(err))
	case err == nil && !wasUp:
		n.logger.Info("this node follows the cluster's journal again")
		n.raise(ctx)
	}
}

// signal fills a channel of capacity one, without waiting.
func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// sleep reports false once ctx is done.
func sleep(ctx context.Context, pause time.Duration, bell <-chan struct{}) bool {
	select {
	case <-ctx.Done():
	case <-bell:
	case <-time.After(pause):
	}
	return ctx.Err() == nil
}
