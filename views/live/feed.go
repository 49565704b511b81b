package live

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/views"
)

// patience is how long a feed takes waiting spans one by one, before it merges the rest.
const patience = 5 * time.Millisecond

// A feed whose results time changes looks at the clock within these bounds. So changes
// that are due close together come together, and a clock that is set is noticed.
const (
	shortestSleep = 20 * time.Millisecond
	longestSleep  = 500 * time.Millisecond
)

// errStale says that a result cannot follow a span, and has to be built again.
var errStale = errors.New("the result is stale")

// A Feed runs one query for all who subscribe to it with the same rights.
type Feed struct {
	hub           *Hub
	query         *Query
	streams       []catalog.ID
	maxInboxBytes int
	latest        atomic.Pointer[binding]
	wake          chan struct{}
	ctx           context.Context
	stop          context.CancelFunc

	// The hub's lock guards these.
	users    int
	watched  []*catalog.Relation
	numbered []catalog.ID
	inbox    inbox
	joining  []*Subscription
	reached  bool

	// These belong to the feed's goroutine. There is one result, or if it counts
	// a stream's rows from its own start, one for each subscription.
	view     *views.View
	catalog  *catalog.Catalog
	results  []*result
	entering []*Subscription
	// time is the clock at the start of the turn. It never goes back.
	time int64
}

func newFeed(hub *Hub, query *Query) *Feed {
	f := &Feed{hub: hub, query: query, streams: query.Plan.View.Streams, wake: make(chan struct{}, 1), maxInboxBytes: hub.limits.BacklogBytes}
	if query.Plan.OnStream() && !query.Plan.Raw() {
		f.maxInboxBytes = hub.limits.ResultBytes
	}
	f.ctx, f.stop = context.WithCancel(context.Background())
	f.watched, f.numbered = followed(query.Plan)
	return f
}

func (f *Feed) plan() *plan.Subscription { return f.view.Private.Plan }

func (f *Feed) run() {
	for stopped := false; !stopped; {
		var alarm <-chan time.Time
		if due := f.due(); due != aggregate.Never {
			micros := min(max(due, f.time)-f.time, longestSleep.Microseconds())
			alarm = time.After(max(time.Duration(micros)*time.Microsecond, shortestSleep))
		}
		select {
		case <-f.wake:
		case <-alarm:
		}
		stopped = f.ctx.Err() != nil
		f.turn()
	}
}

// due returns when time next changes a result.
func (f *Feed) due() int64 {
	due := int64(aggregate.Never)
	for _, r := range f.results {
		if r.store != nil {
			due = min(due, r.store.Due())
		}
	}
	return due
}

// turn does all that waits for the feed.
func (f *Feed) turn() {
	f.time = max(f.time, f.hub.clock())
	isDue := f.due() <= f.time
	in, now := f.take(isDue)
	defer func() {
		if cause := recover(); cause != nil {
			f.failAll(sql.Errorf(sql.InternalError, "internal error: %v", cause))
		}
		if in.release(); now != nil {
			now.release()
		}
	}()
	f.dropUnread()
	err := f.follow(&in)
	if err != nil && !errors.Is(err, errStale) {
		f.fail(err)
	}
	if errors.Is(err, errStale) || len(f.results) == 0 && len(f.entering) > 0 {
		if err := f.restart(&now); err != nil {
			f.failAll(err)
		}
	} else if isDue {
		f.eachResult(func(r *result) error { return r.apply(nil, now.Commit, f.time) })
	}
	for _, r := range f.results {
		r.deliver()
	}
	for ; len(f.entering) > 0; f.entering = f.entering[1:] {
		f.admit(f.entering[0], now)
	}
}

// dropUnread frees the results that have no subscription left.
func (f *Feed) dropUnread() {
	f.results = slices.DeleteFunc(f.results, func(r *result) bool {
		if r.readers = slices.DeleteFunc(r.readers, (*Subscription).isOver); len(r.readers) == 0 {
			r.free()
		}
		return len(r.readers) == 0
	})
}

// fail ends the subscriptions that have started, after the changes that they are due.
func (f *Feed) fail(err error) {
	for _, r := range f.results {
		r.fail(err)
	}
	f.results = nil
}

// failAll also ends those that are about to start.
func (f *Feed) failAll(err error) {
	f.fail(err)
	for _, s := range f.entering {
		s.end(err)
	}
	f.entering = nil
}

// follow moves the results through the spans of an inbox.
func (f *Feed) follow(in *inbox) error {
	switch {
	case len(f.results) == 0:
		return nil
	case in.overflowed && f.plan().OnStream():
		return f.view.Private.TooLarge
	case in.overflowed:
		return errStale
	}
	started := time.Now()
	for i := 0; i < len(in.spans); i++ {
		if time.Since(started) > patience {
			in.mergeFrom(i)
		}
		if err := f.followSpan(&in.spans[i]); err != nil {
			return err
		}
	}
	return nil
}

func (f *Feed) followSpan(s *span) error {
	if s.after.Catalog != f.catalog {
		if err := f.redefine(s.after.Catalog); err != nil {
			return err
		}
	}
	if f.plan().Raw() {
		return f.passOn(s)
	}
	delta := f.view.NewDelta()
	defer delta.Release()
	if err := f.fold(s, delta); err != nil || delta.IsEmpty() {
		return err
	}
	f.eachResult(func(r *result) error { return r.apply(delta, s.commit(), f.time) })
	return nil
}

// eachResult changes each result. One that fails ends alone.
func (f *Feed) eachResult(change func(*result) error) {
	f.results = slices.DeleteFunc(f.results, func(r *result) bool {
		err := change(r)
		if err != nil {
			r.fail(err)
		}
		return err != nil
	})
}

// redefine moves the feed to other definitions, if its results hold under them.
func (f *Feed) redefine(definitions *catalog.Catalog) error {
	view, err := f.under(definitions)
	if err != nil {
		return err
	}
	was, is := f.plan(), view.Private.Plan
	switch watched, _ := followed(is); {
	case !is.OnStream() && (was.Personal || is.Signature != was.Signature || !slices.Equal(watched, f.watched)):
		return errStale
	case is.Signature != was.Signature && (!is.Raw() || is.Windowed()):
		return errMeaningChanged
	case is.Signature != was.Signature:
		f.view = view
	}
	f.catalog = definitions
	return nil
}

// fold computes what a span does to the feed's view.
func (f *Feed) fold(s *span, delta *views.Delta) error {
	if f.plan().OnStream() {
		return f.eachContribution(s, func(c contribution) error { return delta.Take(c.Contribution) })
	}
	change := &views.Change{Before: s.before.State, After: s.after.State, Now: f.time}
	for _, step := range s.steps {
		for _, relation := range f.watched {
			switch c := step.relations[relation.ID]; {
			case c == nil:
			case c.lost || slices.Contains(f.plan().Consulted, relation):
				return errStale
			case c.touched != nil:
				change.Touch(c.touched)
			default:
				change.Rows = append(change.Rows, c.rows...)
			}
		}
	}
	return delta.Follow(change)
}

func (f *Feed) eachContribution(s *span, take func(contribution) error) error {
	for _, step := range s.steps {
		for _, c := range step.tapped[f] {
			switch {
			case c.Err != nil:
				return c.Err
			case c.View.Private.Plan.Signature != f.plan().Signature:
				return errMeaningChanged // Its writer began before the change.
			}
			if err := take(c); err != nil {
				return err
			}
		}
	}
	return nil
}

// passOn gives the results the raw rows of a span.
func (f *Feed) passOn(s *span) error {
	err := f.eachContribution(s, func(c contribution) error {
		f.eachResult(func(r *result) error { return r.append(c) })
		return nil
	})
	if err == nil {
		f.eachResult(func(r *result) error { return r.settle(s.commit()) })
	}
	return err
}

// restart binds the query at a present moment, which it leaves in *now, and builds the result there.
func (f *Feed) restart(now **Moment) error {
	for rewatched := *now == nil; ; {
		if rewatched {
			in, fresh := f.take(true)
			if in.release(); *now != nil {
				(*now).release()
			}
			*now = fresh
		}
		view, err := f.under((*now).Catalog)
		if err != nil {
			return err
		}
		f.view, f.catalog = view, (*now).Catalog
		if rewatched = f.watch(); !rewatched {
			break
		}
	}
	if f.plan().OnStream() {
		return nil
	}
	if len(f.results) == 0 {
		f.results = []*result{newResult(f.hub, f.view)}
	}
	return f.results[0].rebuild(f.view, *now, f.time)
}

// watch makes the hub record what the feed's view follows, and reports whether that is news to it.
func (f *Feed) watch() bool {
	watched, numbered := followed(f.plan())
	f.hub.mu.Lock()
	defer f.hub.mu.Unlock()
	if slices.Equal(watched, f.watched) && slices.Equal(numbered, f.numbered) {
		return false
	}
	f.watched, f.numbered = watched, numbered
	f.hub.rewatch()
	return true
}

// admit starts a subscription at the moment that the results have reached.
func (f *Feed) admit(s *Subscription, now *Moment) {
	query := f.plan()
	if len(f.results) == 0 || query.OnStream() && (!query.Raw() || query.Windowed()) {
		r := newResult(f.hub, f.view)
		if err := r.start(now.Commit, f.time); err != nil {
			r.free()
			s.end(err)
			return
		}
		f.results = append(f.results, r)
	}
	f.results[len(f.results)-1].admit(s, now.Commit)
}
