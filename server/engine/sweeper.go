package engine

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/views"
)

const (
	// sweepEvery is the least time between sweeps of tables, which take at most a sweepShare of the time.
	// It is also the longest that the sweeper sleeps, since the clock may be set.
	sweepEvery = 500 * time.Millisecond
	sweepShare = 10
	// sweepPause is the least time between sweeps of views, so that groups due close together share a commit.
	sweepPause    = 20 * time.Millisecond
	sweepAttempts = 5
)

// A sweeper makes time pass where no commit does: it removes what has expired,
// and moves sliding windows on. It commits only if something is due.
type sweeper struct {
	db      *Database
	cancel  context.CancelFunc
	running sync.WaitGroup
	// failed maps the catalog.ID of a relation whose last sweep failed to the time of that.
	failed sync.Map
}

// An alarm lets commits cut the sweeper's sleep short.
type alarm struct {
	at   atomic.Int64
	bell chan struct{}
}

func (a *alarm) ringBy(due int64) {
	if due < a.at.Load() {
		a.at.Store(due)
		select {
		case a.bell <- struct{}{}:
		default:
		}
	}
}

func (s *sweeper) start(db *Database) {
	ctx, cancel := context.WithCancel(context.Background())
	s.db, s.cancel, db.state.alarm.bell = db, cancel, make(chan struct{}, 1)
	s.running.Go(func() {
		for pause := sweepEvery; sleep(ctx, pause, nil); {
			started := time.Now()
			if !db.leavesUpkeep() {
				s.sweepAll(ctx, catalog.Table)
			}
			pause = max(sweepEvery, sweepShare*time.Since(started))
		}
	})
	s.running.Go(func() {
		for sleep(ctx, s.untilDue(), db.state.alarm.bell) {
			if db.leavesUpkeep() {
				sleep(ctx, sweepEvery, nil)
				continue
			}
			started := time.Now()
			s.sweepAll(ctx, catalog.MaterializedView)
			sleep(ctx, max(sweepPause, min(time.Since(started), sweepEvery)), nil)
		}
	})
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

// untilDue sets the alarm, and returns how long it is until then.
func (s *sweeper) untilDue() time.Duration {
	state, now := &s.db.state, s.db.now()
	state.mu.Lock()
	defer state.mu.Unlock()
	due := now + sweepEvery.Microseconds()
	for _, groups := range state.stores {
		if agenda := groups.Agenda(); agenda != nil {
			due = min(due, max(agenda.Next(), now))
		}
	}
	state.alarm.at.Store(due)
	return time.Duration(due-now) * time.Microsecond
}

func (s *sweeper) stop() {
	s.cancel()
	s.running.Wait()
}

// Sweep does all that is due by the database's clock, and returns once that is committed. The
// database does so by itself, so this serves those who move Options.Clock and cannot wait.
func (db *Database) Sweep(ctx context.Context) {
	db.sweeper.failed.Clear()
	db.sweeper.sweepAll(ctx, catalog.Table)
	db.sweeper.sweepAll(ctx, catalog.MaterializedView)
}

func (s *sweeper) sweepAll(ctx context.Context, kind catalog.Kind) {
	for relation := range s.db.Catalog().Relations() {
		if relation.Kind == kind && (kind != catalog.Table || relation.TTL != nil) {
			patience := sweepEvery
			if kind != catalog.Table {
				patience = sweepPause
			}
			s.sweep(ctx, relation, patience)
		}
	}
}

// sweep does what is due for one relation. If that takes a lock that a long transaction
// holds, it waits for no more than patience, and nobody tries again for a while.
func (s *sweeper) sweep(ctx context.Context, relation *catalog.Relation, patience time.Duration) {
	if at, failed := s.failed.Load(relation.ID); failed {
		if math.Abs(float64(s.db.now()-at.(int64))) < float64(sweepEvery.Microseconds()) && (relation.Kind != catalog.Table || patience < sweepEvery) {
			return
		}
		s.failed.Delete(relation.ID)
	}
	var err error
	if relation.Kind == catalog.Table {
		// In a cluster, another node may write to the table first.
		for attempt := 0; attempt == 0 || attempt < sweepAttempts && errors.Is(err, errConcurrentUpdate); attempt++ {
			err = s.sweepTable(ctx, relation.ID, patience)
		}
	} else if agenda := s.db.state.agenda(relation); agenda != nil {
		for now, most := s.db.now(), views.AdvanceGroups; err == nil && ctx.Err() == nil && agenda.Next() <= now && s.db.state.agenda(relation) == agenda; {
			if err = s.sweepView(ctx, relation, agenda, now, most, patience); isTooMuchAtOnce(err, most) {
				most, err = most/4, nil
			}
		}
	}
	if err == nil || ctx.Err() != nil {
		return
	}
	if s.failed.Store(relation.ID, s.db.now()); !slices.Contains([]sql.Code{sql.LockNotAvailable, sql.SerializationFailure, sql.ConnectionFailure}, sql.AsError(err).Code) {
		s.db.logger.Warn("cannot bring a relation up to the present time", "relation", relation.Name, "error", err)
	}
}

// isTooMuchAtOnce reports whether a sweep of so many groups or rows should be tried again in smaller commits.
// What follows them may have to fit in memory, and no client is there to send fewer.
func isTooMuchAtOnce(err error, count int) bool {
	return err != nil && count > 1 && sql.AsError(err).Code == sql.OutOfMemory
}

func (s *state) agenda(view *catalog.Relation) *views.Agenda {
	s.mu.Lock()
	defer s.mu.Unlock()
	if groups := s.stores[view.Storage]; groups != nil {
		return groups.Agenda()
	}
	return nil
}

// sweepView commits a delta that stamps some due groups with the time. That moves their
// windows on, and the cascade removes those that have expired.
func (s *sweeper) sweepView(ctx context.Context, relation *catalog.Relation, agenda *views.Agenda, now int64, most int, patience time.Duration) error {
	txn := s.db.Begin(TxnOptions{LockTimeout: patience})
	var err error
	// An edit of the view may take a group that must then not migrate too. One of a view that
	// this one feeds through a derived stream must not miss a row. Both hold these locks.
	feeds := slices.ContainsFunc(s.db.Catalog().Downstream(relation.ID), func(below *catalog.Relation) bool { return below.Derivation != nil })
	if relation.TTL != nil || feeds {
		err = txn.lock(ctx, Access{Streams: append(slices.Clone(relation.Streams), relation.ID)})
	}
	ended := false
	if err == nil {
		err = agenda.Advance(now, most, func(fill func(*views.Delta, *views.State) error) error {
			if err := txn.fillDue(ctx, relation, fill); err != nil {
				return err
			}
			ended = true
			return txn.Commit(ctx)
		})
	}
	if !ended {
		txn.Rollback()
	}
	return err
}

func (t *Txn) fillDue(ctx context.Context, seen *catalog.Relation, fill func(*views.Delta, *views.State) error) error {
	s, err := t.Start(ctx, Access{Reads: true})
	if err != nil {
		return err
	}
	defer s.Close()
	if relation := s.Catalog().Relation(seen.ID); relation == nil || relation.Storage != seen.Storage {
		return nil
	}
	view, err := s.definitions.view(seen.ID)
	if err != nil {
		return err
	}
	t.rely(definitionBit | seen.ID)
	return fill(t.inserts.Delta(view), s.stateOf(s.tables, nil))
}
