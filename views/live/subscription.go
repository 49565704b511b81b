package live

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/weirdb/weir/sql/types"
)

// queueBytes is how much waits for a reader before only each row's latest value does.
const queueBytes = 1 << 20

// A Subscription is one reader's place in a result. Its methods are for that reader's goroutine.
type Subscription struct {
	feed *Feed
	wake chan struct{}
	// rest is what remains of the bulletin that the reader has begun.
	rest []change

	mu sync.Mutex
	// queue is what waits, and bytes its size. For a reader that is far behind it is merged into
	// latest, which has one change for each row, and leads to the result at the commit reached.
	queue   []*bulletin
	bytes   int
	latest  map[int64]change
	reached uint64
	started bool
	// over is set once the feed has let go of the subscription, and err says why.
	over bool
	err  error
}

func newSubscription(feed *Feed) *Subscription {
	return &Subscription{feed: feed, wake: make(chan struct{}, 1)}
}

// Poll returns the next changes, or nil if none wait. The caller must not change them.
// An error comes after all the changes before it, and ends the subscription.
func (s *Subscription) Poll() (*types.Batch, error) {
	if len(s.rest) == 0 {
		news, err := s.next()
		if news == nil || news.batch != nil {
			return cmp.Or(news, new(bulletin)).batch, err
		}
		s.rest = news.changes
	}
	some := firstBatch(s.rest)
	if s.rest = s.rest[len(some):]; len(s.rest) == 0 {
		s.rest = nil
	}
	return decode(some, s.feed.query.Plan.Columns), nil
}

// Wait returns when Poll may have something.
func (s *Subscription) Wait(ctx context.Context) error {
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
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queue, s.latest, s.rest = nil, nil, nil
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
			err = s.Wait(ctx)
		}
		if err != nil {
			return err
		}
	}
}

func (s *Subscription) next() (*bulletin, error) {
	s.mu.Lock()
	if latest, commit := s.latest, s.reached; latest != nil {
		s.latest = nil
		s.mu.Unlock()
		return summary(latest, commit), nil
	}
	defer s.mu.Unlock()
	if len(s.queue) == 0 {
		return nil, s.err
	}
	news := s.queue[0]
	s.queue, s.bytes = slices.Delete(s.queue, 0, 1), s.bytes-news.bytes
	return news, nil
}

// summary returns the merged changes of a reader that has been far behind.
func summary(latest map[int64]change, commit uint64) *bulletin {
	changes := slices.SortedFunc(maps.Values(latest), func(a, b change) int {
		return cmp.Or(cmp.Compare(b.op, a.op), cmp.Compare(a.row, b.row))
	})
	for i := range changes {
		changes[i].commit = commit
	}
	return &bulletin{changes: append(changes, change{op: mark, commit: commit})}
}

// push queues a bulletin. It never waits for the reader.
func (s *Subscription) push(news *bulletin) {
	query, limits := s.feed.query.Plan, s.feed.hub.limits
	everyRow := query.Raw() && !query.Windowed()
	s.mu.Lock()
	overflows := everyRow && s.bytes > limits.BacklogBytes
	switch s.started = s.started || !s.over; {
	case s.over:
	case overflows:
		s.queue = nil
	case everyRow || s.latest == nil && (s.bytes <= queueBytes || len(s.queue) == 1):
		s.queue, s.bytes = append(s.queue, news), s.bytes+news.bytes
	default:
		for _, earlier := range append(s.queue, news) {
			s.merge(earlier)
		}
		s.queue, s.bytes = nil, 0
	}
	s.mu.Unlock()
	if overflows {
		s.end(limits.tooFarBehind())
	}
	signal(s.wake)
}

// merge adds a bulletin to s.latest. No row's number is used again, so a removal is a row's last change.
func (s *Subscription) merge(news *bulletin) {
	if s.latest == nil {
		s.latest = map[int64]change{}
	}
	for _, c := range news.changes {
		earlier, waits := s.latest[c.row]
		switch unseen := waits && earlier.op == add; {
		case c.op == mark:
			s.reached = c.commit
		case unseen && c.op == remove:
			delete(s.latest, c.row)
		case unseen:
			c.op = add
			fallthrough
		default:
			s.latest[c.row] = c
		}
	}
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
