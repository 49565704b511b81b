package live

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
)

// A round is followed by a pause, in which changes gather. It grows with the
// subscribers that the round wakes, since each costs a system call.
const (
	shortestPause      = time.Millisecond
	pausePerSubscriber = 50 * time.Microsecond
	longestPause       = 50 * time.Millisecond
)

// A Between calls do while no commit is being published, and returns that moment.
type Between func(do func()) *Moment

// A Hub has all the subscriptions of a database. It runs no goroutine while there are none.
type Hub struct {
	between Between
	// clock gives the time as a timestamptz.
	clock  func() int64
	limits Limits

	watches  atomic.Pointer[watches]
	epoch    atomic.Uint64
	recorder recorder
	due      chan struct{}
	// bytes is the memory of all results, and backlog that of what waits for readers.
	bytes, backlog atomic.Int64
	running        sync.WaitGroup

	// mu also guards what each feed shares with the hub. It is taken before the database's lock.
	mu            sync.Mutex
	feeds         map[string]*Feed
	order         []*Feed
	subscriptions int
	pumping       bool
	lastRound     time.Time
}

// NewHub returns a hub with no subscriptions.
func NewHub(between Between, clock func() int64, limits Limits) *Hub {
	return &Hub{between: between, clock: clock, limits: limits, due: make(chan struct{}, 1), feeds: map[string]*Feed{}}
}

// Wait returns once the hub holds nothing of the database. Every subscription must be closed.
func (h *Hub) Wait() { h.running.Wait() }

// Stats returns the number of open subscriptions, of the distinct queries among them, and the bytes that their rows take.
func (h *Hub) Stats() (subscriptions, queries int, bytes int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.subscriptions, len(h.feeds), h.bytes.Load() + h.backlog.Load()
}

// Subscribe starts a subscription, which the caller closes. It returns once the present result is ready.
// awaitWriters returns once the transactions that are now putting rows into some streams have ended.
func (h *Hub) Subscribe(ctx context.Context, query *Query, awaitWriters func(streams []catalog.ID) error) (*Subscription, error) {
	s, err := h.attach(query)
	if err != nil {
		return nil, err
	}
	if streams := s.feed.streams; len(streams) > 0 {
		// These may have begun before the feed did, and then fold nothing for it.
		err = awaitWriters(streams)
	}
	if err == nil {
		h.mu.Lock()
		s.feed.joining = append(s.feed.joining, s)
		h.mu.Unlock()
		signal(s.feed.wake)
		err = s.awaitStart(ctx)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (h *Hub) attach(query *Query) (*Subscription, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.subscriptions >= h.limits.Subscriptions {
		return nil, sql.Errorf(sql.ProgramLimitExceeded, "a server can have %d subscriptions at most", h.limits.Subscriptions)
	}
	feed := h.feeds[query.Key]
	if feed == nil {
		for _, stream := range query.Plan.View.Streams {
			if taps := h.Taps(); taps != nil && len(taps.feeds[stream]) >= h.limits.QueriesOnStream {
				return nil, sql.Errorf(sql.ProgramLimitExceeded, "a stream can be subscribed to with %d different queries at most", h.limits.QueriesOnStream).
					WithHint("Each is work for the stream's writers. Subscribe to a materialized view of it.")
			}
		}
		feed = newFeed(h, query)
		h.feeds[query.Key], h.order = feed, append(h.order, feed)
		h.rewatch()
		h.running.Go(feed.run)
	}
	if !h.pumping {
		h.pumping = true
		h.running.Go(h.pump)
	}
	h.subscriptions++
	feed.users++
	return newSubscription(feed), nil
}

// detach takes a subscription off its feed, which stops after its last.
func (h *Hub) detach(s *Subscription) {
	h.mu.Lock()
	defer h.mu.Unlock()
	feed := s.feed
	h.subscriptions--
	if feed.users--; feed.users == 0 {
		delete(h.feeds, feed.query.Key)
		h.order = slices.DeleteFunc(h.order, func(other *Feed) bool { return other == feed })
		h.rewatch()
		feed.stop()
		signal(h.due)
	}
	signal(feed.wake)
}

// pump runs rounds for as long as there are feeds.
func (h *Hub) pump() {
	for more := true; more; {
		<-h.due
		h.mu.Lock()
		now, woken := h.round()
		more = len(h.feeds) > 0
		h.pumping = more
		h.mu.Unlock()
		now.release()
		if more {
			time.Sleep(min(shortestPause+time.Duration(woken)*pausePerSubscriber, longestPause))
		}
	}
}

// round hands the recorded steps to their feeds. It returns the present moment, which
// the caller releases, and about how many subscribers will wake. The caller holds h.mu.
func (h *Hub) round() (now *Moment, woken int) {
	var steps []*step
	// A busy database earns one step a round, and a quiet one more.
	earned := int(min(time.Since(h.lastRound)/shortestPause, burstSteps))
	h.lastRound = time.Now()
	now = h.between(func() {
		r := &h.recorder
		if steps, r.steps = r.steps, nil; len(steps) > 0 && r.credit == 0 && earned < burstSteps {
			earned = 1
		}
		r.credit = min(r.credit+earned, burstSteps)
	})
	var reached []*Feed
	for i, s := range steps {
		after := now
		if i+1 < len(steps) {
			after = steps[i+1].before
		}
		h.eachFeed(s, func(feed *Feed) {
			if feed.enqueue(s, after); !feed.reached {
				feed.reached, reached = true, append(reached, feed)
			}
		})
		s.before.release()
	}
	for _, feed := range reached {
		feed.reached, woken = false, woken+feed.users
		signal(feed.wake)
	}
	return now, woken
}

// eachFeed visits the feeds that a step concerns, some of them more than once.
func (h *Hub) eachFeed(s *step, visit func(*Feed)) {
	w := h.watches.Load()
	for i := 0; s.redefines && i < len(h.order); i++ {
		visit(h.order[i])
	}
	for feed := range s.tapped {
		if feed.users > 0 {
			visit(feed)
		}
	}
	for id := range s.relations {
		if w != nil && w.relations[id] != nil {
			for _, feed := range w.relations[id].feeds {
				visit(feed)
			}
		}
	}
}
