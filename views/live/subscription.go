package live

import (
	"cmp"
	"context"
	"sync"

	"github.com/weirdb/weir/sql/types"
)

// A Subscription is one reader's place in a result. Its exported methods are for that reader's goroutine.
type Subscription struct {
	feed *Feed
	wake chan struct{}
	// reading is the bulletin that the reader has begun, and rest what remains of it.
	reading *bulletin
	rest    []change

	mu      sync.Mutex
	backlog backlog
	started bool
	// relay is set only while the reader waits.
	relay Relay
	// over is set once the feed has let go of the subscription, and err says why.
	over bool
	err  error
}

func newSubscription(feed *Feed) *Subscription {
	return &Subscription{feed: feed, wake: make(chan struct{}, 1), backlog: backlog{total: &feed.hub.backlog}}
}

// Poll returns the next changes, or nil if none wait. The caller must not change them.
// An error comes after all the changes before it, and ends the subscription.
func (s *Subscription) Poll() (*types.Batch, error) {
	if s.reading == nil {
		s.mu.Lock()
		news, err := s.backlog.take(), s.err
		if s.mu.Unlock(); news == nil {
			return nil, err
		}
		s.reading, s.rest = news, news.changes
	}
	batch, some := s.reading.batch, s.rest
	if batch == nil {
		some = firstBatch(s.rest)
		batch = decode(some, s.feed.query.Plan.Columns)
	}
	if s.rest = s.rest[len(some):]; len(s.rest) == 0 {
		s.stopReading()
	}
	return batch, nil
}

func (s *Subscription) stopReading() {
	if s.reading != nil {
		s.reading.release(&s.feed.hub.backlog)
	}
	s.reading, s.rest = nil, nil
}

// Wait returns when Poll may have something. Until then, changes may go to a relay instead, unless that is nil.
func (s *Subscription) Wait(ctx context.Context, relay Relay) error {
	if relay != nil {
		s.setRelay(relay)
		defer s.setRelay(nil)
	}
	select {
	case <-s.wake:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Close frees all that the subscription holds. It may be called more than once.
func (s *Subscription) Close() {
	s.end(context.Canceled)
	s.stopReading()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.backlog.clear()
}

func (s *Subscription) awaitStart(ctx context.Context) error {
	for {
		s.mu.Lock()
		started, err := s.started, s.err
		s.mu.Unlock()
		if started {
			return nil
		}
		if err == nil {
			err = s.Wait(ctx, nil)
		}
		if err != nil {
			return err
		}
	}
}

// push queues a bulletin. It never waits for the reader.
func (s *Subscription) push(news *bulletin) {
	if err := s.queue(news); err != nil {
		s.end(err)
	}
	signal(s.wake)
}

func (s *Subscription) queue(news *bulletin) (err error) {
	query, hub := s.feed.query.Plan, s.feed.hub
	everyRow := query.Raw() && !query.Windowed()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.over {
		return nil
	}
	behind := s.backlog.bytes > hub.limits.BacklogBytes
	switch s.backlog.add(news, !everyRow); {
	case everyRow && behind:
		err = hub.limits.tooFarBehind()
	case s.backlog.bytes > queueBytes && hub.backlog.Load() > int64(hub.limits.TotalBytes):
		err = hub.limits.backlogsTooLarge()
	default:
		s.started = true
		return nil
	}
	s.backlog.clear()
	return err
}

// end takes the subscription off its feed. Its reader gets err after what waits.
func (s *Subscription) end(err error) {
	s.mu.Lock()
	first := !s.over
	s.over, s.err = true, cmp.Or(s.err, err)
	s.mu.Unlock()
	if first {
		s.feed.hub.detach(s)
		signal(s.wake)
	}
}

func (s *Subscription) isOver() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.over
}
