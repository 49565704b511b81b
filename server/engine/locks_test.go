package engine

import (
	"context"
	"runtime"
	"testing"
	"time"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
)

const someStream catalog.ID = catalog.FirstID

// waitFor starts an acquire of someStream that must wait, and returns where its result arrives.
func waitFor(ctx context.Context, t *testing.T, m *lockManager, owner *lockOwner, exclusive bool) <-chan error {
	result := make(chan error, 1)
	go func() { result <- m.acquire(ctx, owner, someStream, exclusive) }()
	for waiting := false; !waiting; runtime.Gosched() {
		if len(result) > 0 {
			t.Fatalf("the request did not wait: %v", <-result)
		}
		m.mu.Lock()
		waiting = owner.waiting != nil
		m.mu.Unlock()
	}
	return result
}

func TestADefinitionWaitsForOpenInsertsAndHoldsBackNewOnes(t *testing.T) {
	var m lockManager
	var first, second, definer, late lockOwner
	check(t, m.acquire(t.Context(), &first, someStream, false))
	check(t, m.acquire(t.Context(), &second, someStream, false))
	defined := waitFor(t.Context(), t, &m, &definer, true)
	inserted := waitFor(t.Context(), t, &m, &late, false)
	m.releaseAll(&first)
	m.releaseAll(&second)
	check(t, <-defined)
	if len(inserted) > 0 {
		t.Fatal("an insert ran beside a change of definition")
	}
	m.releaseAll(&definer)
	check(t, <-inserted)
}

func TestACancelledWaitLetsThoseBehindItGoOn(t *testing.T) {
	var m lockManager
	var first, definer, late lockOwner
	check(t, m.acquire(t.Context(), &first, someStream, false))
	ctx, cancel := context.WithCancel(t.Context())
	defined := waitFor(ctx, t, &m, &definer, true)
	inserted := waitFor(t.Context(), t, &m, &late, false)
	cancel()
	if <-defined == nil {
		t.Fatal("a cancelled wait succeeded")
	}
	check(t, <-inserted)
}

func TestACycleFailsTheWaitThatWouldCloseIt(t *testing.T) {
	var m lockManager
	var inserter, definer lockOwner
	check(t, m.acquire(t.Context(), &inserter, someStream, false))
	check(t, m.acquire(t.Context(), &definer, writerLock, true))
	defined := waitFor(t.Context(), t, &m, &definer, true)
	if err := m.acquire(t.Context(), &inserter, writerLock, true); err == nil || sql.AsError(err).Code != sql.DeadlockDetected {
		t.Fatalf("got %v, want a deadlock", err)
	}
	m.releaseAll(&inserter)
	check(t, <-defined)
}

func TestAWaitEndsAtTheLockTimeout(t *testing.T) {
	var m lockManager
	holder, waiter := lockOwner{}, lockOwner{timeout: time.Millisecond}
	check(t, m.acquire(t.Context(), &holder, writerLock, true))
	if err := m.acquire(t.Context(), &waiter, writerLock, true); err == nil || sql.AsError(err).Code != sql.LockNotAvailable {
		t.Fatalf("got %v, want a lock timeout", err)
	}
}
