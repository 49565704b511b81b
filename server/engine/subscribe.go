package engine

import (
	"context"
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/streams"
	"github.com/weirdb/weir/views"
	"github.com/weirdb/weir/views/live"
)

// Subscribe starts a subscription, which sees only what is committed and may outlast the transaction.
func (t *Txn) Subscribe(ctx context.Context, query *live.Query) (*live.Subscription, error) {
	// It would wait for itself, or hold up other writers for as long as it runs.
	if len(t.locks.held) > 0 {
		return nil, sql.Errorf(sql.ActiveSQLTransaction, "SUBSCRIBE cannot run in a transaction that has written").
			WithHint("Commit first. Statements that are sent in one query share a transaction.")
	}
	// What is due by now is not in the first result.
	for _, source := range query.Plan.View.Sources {
		if t.catchUp(ctx, []catalog.ID{source.ID}); source.TTL != nil {
			t.db.sweeper.sweep(ctx, source, sweepPause)
		}
	}
	if err := t.checkSubscribable(query.Plan.View.Streams); err != nil {
		return nil, err
	}
	return t.db.live.Subscribe(ctx, query, func(streams []catalog.ID) error {
		if err := t.db.locks.outwait(ctx, t.locks.timeout, feeders(t.db.Catalog(), streams)); err != nil {
			return err
		}
		t.db.committer.awaitAccepted()
		return nil
	})
}

// feeders returns some streams, and all that they are derived from.
func feeders(definitions *catalog.Catalog, streams []catalog.ID) (ids []catalog.ID) {
	for _, stream := range streams {
		if relation := definitions.Relation(stream); relation != nil {
			for _, feeder := range definitions.Upstream(relation) {
				ids = append(ids, feeder.ID)
			}
		}
	}
	return ids
}

// between is a live.Between.
func (db *Database) between(do func()) *live.Moment {
	db.state.mu.Lock()
	defer db.state.mu.Unlock()
	do()
	return db.moment()
}

// moment pins the published state. The caller holds its lock.
func (db *Database) moment() *live.Moment {
	at := db.state.pinLocked()
	return &live.Moment{
		Commit: at.commit, Catalog: at.definitions.catalog, Unpin: func() { db.state.unpin(at) },
		State: &views.State{Tables: db.tableScanner(at.disk.Snapshot), View: at.definitions.compile, Versions: at.views, Disk: at.disk.Snapshot},
	}
}

// tellSubscribers notes a group that is about to be published. The caller holds the state's lock.
func (db *Database) tellSubscribers(group []*proposal) {
	if !db.live.Active() {
		return
	}
	commits := db.committer.told[:0]
	for _, p := range group {
		commit := p.watched
		commit.Number, commit.Deltas, commit.Written, commit.Redefines = p.commit, p.deltas, p.written, p.redefined != nil
		commits = append(commits, commit)
	}
	db.live.Record(commits, db.moment)
	clear(commits)
	db.committer.told = commits
}

// takeTapped moves the deltas of subscriptions to the proposal, and returns the others.
func (p *proposal) takeTapped(deltas []*views.Delta) []*views.Delta {
	return slices.DeleteFunc(deltas, func(delta *views.Delta) bool {
		if delta.View.IsTap() && !delta.IsEmpty() {
			p.watched.Tapped = append(p.watched.Tapped, delta.Contribution())
		}
		return delta.View.IsTap()
	})
}

// A tappedStream is a stream with the views of subscriptions after its own.
type tappedStream struct {
	taps   *live.Taps
	stream *streams.Stream
}

// tapped returns a stream as its writers see it.
func (d *definitions) tapped(id catalog.ID, hub *live.Hub) (*streams.Stream, error) {
	stream, err := d.stream(id)
	taps := hub.Taps()
	if taps == nil || err != nil {
		return stream, err
	}
	if known, ok := d.taps.Load(id); ok && known.(tappedStream).taps == taps {
		return known.(tappedStream).stream, nil
	}
	stream = stream.Tapped(taps.Under(d.catalog))
	d.taps.Store(id, tappedStream{taps, stream})
	return stream, nil
}

// readForTaps returns the state that subscriptions join a stream's rows to, or known if they
// join nothing. The transaction does not depend on what they read.
func (s *Statement) readForTaps(stream *streams.Stream, known *views.State) *views.State {
	for _, source := range stream.JoinedByTaps {
		if s.tables == nil {
			s.takeSnapshot(true)
		}
		// A view on views may fail on the transaction's work so far. It is then read as committed, and fails nobody.
		_, _ = s.read(source, nil)
		known = s.state
	}
	return known
}

// watchedRows are the changed rows of tables that a transaction keeps for subscriptions.
type watchedRows struct {
	rows  []views.Rows
	bytes int
	// epoch is the hub's from before the first change, or 0 if some rows are not kept. Subscriptions then read the tables anew.
	epoch   uint64
	started bool
}

// watches reports whether subscriptions follow a table that the transaction is about to change, and read its write numbers.
func (t *Txn) watches(table catalog.ID) (watched, numbered bool) {
	if !t.watched.started {
		t.watched.started, t.watched.epoch = true, t.db.live.Epoch()
	}
	return t.db.live.Watches(table)
}

func (w *watchedRows) keep(table *catalog.Relation, changed []views.Rows) error {
	for _, rows := range changed {
		if w.epoch == 0 {
			break
		}
		kept, bytes, err := copyRows(table, rows)
		if err != nil {
			return err
		}
		if w.rows, w.bytes = append(w.rows, kept), w.bytes+bytes; w.bytes > sql.MaxSubscriptionBacklogBytes {
			*w = watchedRows{started: true}
		}
	}
	return nil
}
