package live

import "slices"

// maxSpans is how many steps wait apart for a feed that is busy. Later ones are merged with the last.
const maxSpans = 2 * burstSteps

// A span is some steps that a feed takes as one, and the moments around them, which it holds.
type span struct {
	before, after *Moment
	steps         []*step
}

func (s *span) commit() uint64 { return s.steps[len(s.steps)-1].commit }

// extend takes over a later span.
func (s *span) extend(later span) {
	s.after.release()
	later.before.release()
	s.after, s.steps = later.after, append(s.steps, later.steps...)
}

func (s *span) release() {
	s.before.release()
	s.after.release()
}

// An inbox is what waits for a feed.
type inbox struct {
	spans []span
	bytes int
	// overflowed is set once steps have been dropped.
	overflowed bool
}

func (in *inbox) release() {
	for _, s := range in.spans {
		s.release()
	}
	in.spans, in.bytes = nil, 0
}

// mergeFrom makes one span of those from first on, up to the next change of definitions.
func (in *inbox) mergeFrom(first int) {
	end := first + 1
	for ; end < len(in.spans) && in.spans[end].after.Catalog == in.spans[first].after.Catalog; end++ {
		in.spans[first].extend(in.spans[end])
	}
	in.spans = slices.Delete(in.spans, first+1, end)
}

// enqueue adds a step to the feed's inbox, unless it is there. The caller holds the hub's lock.
func (f *Feed) enqueue(s *step, after *Moment) {
	in, last := &f.inbox, len(f.inbox.spans)-1
	if in.overflowed || last >= 0 && in.spans[last].steps[len(in.spans[last].steps)-1] == s {
		return
	}
	if in.bytes > f.maxInboxBytes {
		in.release()
		in.overflowed = true
		return
	}
	in.bytes += s.size(f)
	next := span{s.before.hold(), after.hold(), []*step{s}}
	if len(in.spans) < maxSpans || s.redefines && len(in.spans) < 2*maxSpans {
		in.spans = append(in.spans, next)
	} else {
		in.spans[last].extend(next)
	}
}

// take empties the feed's inbox. If anybody is joining, or with fresh, it first
// collects all that is published, and also returns that moment.
func (f *Feed) take(fresh bool) (in inbox, now *Moment) {
	f.hub.mu.Lock()
	defer f.hub.mu.Unlock()
	if fresh || len(f.joining) > 0 {
		now, _ = f.hub.round()
	}
	f.time = max(f.time, f.hub.clock())
	in, f.entering = f.inbox, append(f.entering, f.joining...)
	f.inbox, f.joining = inbox{}, nil
	return in, now
}
