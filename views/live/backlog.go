package live

import (
	"cmp"
	"maps"
	"slices"
	"sync/atomic"
)

// queueBytes is how much waits for a reader before only each row's latest value does.
const queueBytes = 1 << 20

// A backlog is what waits for one reader: a queue of bulletins or, once the reader is far behind, one change for each row.
type backlog struct {
	// total is the hub's count of all backlogs.
	total *atomic.Int64
	queue []*bulletin
	// latest leads to the result at the commit reached.
	latest  map[int64]change
	reached uint64
	bytes   int
}

// add appends a bulletin. With merges, changes of one row may become one.
func (b *backlog) add(news *bulletin, merges bool) {
	// The present result may be large, and must keep its order.
	if !merges || b.latest == nil && (b.bytes <= queueBytes || len(b.queue) == 1) {
		news.hold(b.total)
		b.queue, b.bytes = append(b.queue, news), b.bytes+news.bytes
		return
	}
	if b.latest == nil {
		queue := b.queue
		b.clear()
		b.latest = map[int64]change{}
		for _, earlier := range queue {
			b.merge(earlier)
		}
	}
	b.merge(news)
}

// merge adds a bulletin to b.latest. No row's number is used again, so a removal is a row's last change.
func (b *backlog) merge(news *bulletin) {
	grown := 0
	for _, c := range news.changes {
		if c.op == mark {
			b.reached = c.commit
			continue
		}
		earlier, waits := b.latest[c.row]
		if waits {
			grown -= earlier.size()
		}
		switch unseen := waits && earlier.op == add; {
		case unseen && c.op == remove:
			delete(b.latest, c.row)
			continue
		case unseen:
			c.op = add
		}
		b.latest[c.row], grown = c, grown+c.size()
	}
	b.bytes += grown
	b.total.Add(int64(grown))
}

func (b *backlog) isEmpty() bool { return len(b.queue) == 0 && b.latest == nil }

// take returns what the reader is due next, or nil. The caller releases it.
func (b *backlog) take() *bulletin {
	if b.latest != nil {
		news := b.summary()
		b.clear()
		news.hold(b.total)
		return news
	}
	if len(b.queue) == 0 {
		return nil
	}
	news := b.queue[0]
	b.queue[0], b.queue, b.bytes = nil, b.queue[1:], b.bytes-news.bytes
	return news
}

// summary returns the merged changes, with the removals first.
func (b *backlog) summary() *bulletin {
	changes := slices.SortedFunc(maps.Values(b.latest), func(x, y change) int {
		return cmp.Or(cmp.Compare(y.op, x.op), cmp.Compare(x.row, y.row))
	})
	for i := range changes {
		changes[i].commit = b.reached
	}
	return &bulletin{changes: append(changes, change{op: mark, commit: b.reached}), bytes: b.bytes}
}

func (b *backlog) clear() {
	for _, news := range b.queue {
		news.release(b.total)
	}
	if b.latest != nil {
		b.total.Add(-int64(b.bytes))
	}
	*b = backlog{total: b.total}
}
