package engine

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
)

// writerLock is the one lock of whoever changes tables or definitions. Every
// other lock is a stream's: inserts share it, and a change of definition takes it alone.
const writerLock catalog.ID = 0

// A lockManager grants locks in order of arrival, and refuses a wait that would close a cycle.
type lockManager struct {
	mu    sync.Mutex
	locks map[catalog.ID]*lock
}

type lock struct {
	id        catalog.ID
	holders   []*lockOwner
	exclusive bool
	queue     []*lockRequest
}

// A lockOwner is a transaction, as the lock manager sees it.
type lockOwner struct {
	held    []*lock
	waiting *lockRequest
	timeout time.Duration
	// ended, if anybody waits for it, is closed when the owner lets go of its locks.
	ended chan struct{}
}

type lockRequest struct {
	owner     *lockOwner
	lock      *lock
	exclusive bool
	granted   chan struct{}
}

// acquire returns once owner holds the lock. A holder may ask again, also to hold it alone.
func (m *lockManager) acquire(ctx context.Context, owner *lockOwner, id catalog.ID, exclusive bool) error {
	request, err := m.enqueue(owner, id, exclusive)
	if request == nil {
		return err
	}
	ctx, cancel := withLockTimeout(ctx, owner.timeout)
	defer cancel()
	select {
	case <-request.granted:
		return nil
	case <-ctx.Done():
		m.mu.Lock()
		defer m.mu.Unlock()
		request.withdraw()
		return context.Cause(ctx)
	}
}

func withLockTimeout(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	if timeout <= 0 {
		return ctx, func() {}
	}
	return context.WithTimeoutCause(ctx, timeout, sql.Errorf(sql.LockNotAvailable, "canceling statement due to lock timeout"))
}

// outwait returns once the present holders of some locks have let go. It holds nobody back. The caller must hold no lock.
func (m *lockManager) outwait(ctx context.Context, timeout time.Duration, ids []catalog.ID) error {
	ctx, cancel := withLockTimeout(ctx, timeout)
	defer cancel()
	for _, ended := range m.endsOfHolders(ids) {
		select {
		case <-ended:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

func (m *lockManager) endsOfHolders(ids []catalog.ID) (ends []chan struct{}) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, id := range ids {
		for i := 0; m.locks[id] != nil && i < len(m.locks[id].holders); i++ {
			holder := m.locks[id].holders[i]
			if holder.ended == nil {
				holder.ended = make(chan struct{})
			}
			ends = append(ends, holder.ended)
		}
	}
	return ends
}

// enqueue returns the request to wait for, or nil if there is no wait.
func (m *lockManager) enqueue(owner *lockOwner, id catalog.ID, exclusive bool) (*lockRequest, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	l := m.locks[id]
	if l == nil {
		if m.locks == nil {
			m.locks = map[catalog.ID]*lock{}
		}
		l = &lock{id: id}
		m.locks[id] = l
	}
	if l.admits(owner, exclusive) && (len(l.queue) == 0 || slices.Contains(owner.held, l)) {
		l.grant(owner, exclusive)
		return nil, nil
	}
	request := &lockRequest{owner, l, exclusive, make(chan struct{})}
	owner.waiting, l.queue = request, append(l.queue, request)
	// A cycle needs somebody to wait for a lock that owner holds.
	if len(owner.held) > 0 && request.waitsFor(owner, map[*lockOwner]bool{}) {
		request.withdraw()
		return nil, sql.Errorf(sql.DeadlockDetected, "deadlock detected").
			WithDetail("This transaction and another each wait for a stream or for the writer lock that the other holds.").
			WithHint("Run the transaction again.")
	}
	return request, nil
}

func (l *lock) admits(owner *lockOwner, exclusive bool) bool {
	alone := len(l.holders) == 0 || len(l.holders) == 1 && l.holders[0] == owner
	return alone || !exclusive && !l.exclusive
}

func (l *lock) grant(owner *lockOwner, exclusive bool) {
	l.exclusive = l.exclusive || exclusive
	if !slices.Contains(owner.held, l) {
		l.holders, owner.held = append(l.holders, owner), append(owner.held, l)
	}
}

func (l *lock) grantWaiting() {
	for len(l.queue) > 0 && l.admits(l.queue[0].owner, l.queue[0].exclusive) {
		request := l.queue[0]
		l.queue, request.owner.waiting = l.queue[1:], nil
		l.grant(request.owner, request.exclusive)
		close(request.granted)
	}
}

func (r *lockRequest) withdraw() {
	r.owner.waiting = nil
	r.lock.queue = slices.DeleteFunc(r.lock.queue, func(other *lockRequest) bool { return other == r })
	r.lock.grantWaiting()
}

// waitsFor reports whether r cannot be granted before target ends. A request
// waits for the lock's holders, if only by way of those ahead of it in the queue.
func (r *lockRequest) waitsFor(target *lockOwner, visited map[*lockOwner]bool) bool {
	for _, holder := range r.lock.holders {
		if holder == r.owner || visited[holder] {
			continue
		}
		visited[holder] = true
		if holder == target || holder.waiting != nil && holder.waiting.waitsFor(target, visited) {
			return true
		}
	}
	return false
}

func (m *lockManager) releaseAll(owner *lockOwner) {
	if len(owner.held) == 0 {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, l := range owner.held {
		// A stream that was held alone may have been dropped.
		if l.exclusive && l.id != writerLock && len(l.queue) == 0 {
			delete(m.locks, l.id)
		}
		at := slices.Index(l.holders, owner)
		l.holders, l.exclusive = slices.Delete(l.holders, at, at+1), false
		l.grantWaiting()
	}
	owner.held = owner.held[:0]
	if owner.ended != nil {
		close(owner.ended)
		owner.ended = nil
	}
}
