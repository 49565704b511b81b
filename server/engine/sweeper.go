package engine

import (
	"context"
	"sync"
	"time"

	"github.com/weirdb/weir/sql/catalog"
)

const (
	// sweepEvery is the least time between sweeps. They take at most a sweepShare of the time.
	sweepEvery = 500 * time.Millisecond
	sweepShare = 10
	// sweepGroups bounds one commit of a sweep, and so how long it holds up others.
	sweepGroups = 1 << 16
)

// A sweeper removes what has expired and no commit touches. Reads hide that already.
type sweeper struct {
	db      *Database
	cancel  context.CancelFunc
	running sync.WaitGroup
}

func (s *sweeper) start(db *Database) {
	ctx, cancel := context.WithCancel(context.Background())
	s.db, s.cancel = db, cancel
	s.running.Go(func() {
		for pause := sweepEvery; ; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(pause):
			}
			started := time.Now()
			s.sweep(ctx)
			pause = max(sweepEvery, sweepShare*time.Since(started))
		}
	})
}

func (s *sweeper) stop() {
	s.cancel()
	s.running.Wait()
}

func (s *sweeper) sweep(ctx context.Context) {
	for relation := range s.db.Catalog().Relations() {
		for more := relation.TTL != nil; more; {
			var err error
			if relation.Kind == catalog.Table {
				more, err = false, s.sweepTable(ctx, relation.ID)
			} else {
				more, err = s.sweepView(ctx, relation)
			}
			if err != nil && ctx.Err() == nil {
				s.db.logger.Warn("cannot remove expired rows", "relation", relation.Name, "error", err)
			}
		}
	}
}

// sweepView touches expired groups, which the cascade of its commit then removes. It reports whether there may be more.
func (s *sweeper) sweepView(ctx context.Context, relation *catalog.Relation) (more bool, err error) {
	// An edit of the view holds its streams. A sweep waits for it briefly, and then leaves it to the next.
	txn := s.db.Begin(TxnOptions{LockTimeout: sweepEvery})
	statement, err := txn.Start(ctx, Access{Streams: relation.Streams, Reads: true})
	if err != nil {
		txn.Rollback()
		return false, nil
	}
	if statement.Catalog().Relation(relation.ID) == relation {
		more, err = statement.touchExpired(relation)
	}
	if statement.Close(); err != nil {
		txn.Rollback()
		return false, err
	}
	err = txn.Commit(ctx)
	return more && err == nil, err
}

func (s *Statement) touchExpired(relation *catalog.Relation) (more bool, err error) {
	view, err := s.definitions.view(relation.ID)
	if err != nil {
		return false, err
	}
	delta := s.txn.inserts.Delta(view)
	err = delta.Touch(s.stateOf(s.tables, nil), s.txn.db.now(), sweepGroups)
	return delta.Groups.Len() >= sweepGroups, err
}
