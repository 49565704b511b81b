package export

import (
	"bytes"
	"context"
	"encoding/json"
	"time"

	"github.com/weirdb/weir/storage"
)

// standbyPause is how often a loop whose target is with another node looks for its turn, and frees its outbox.
const standbyPause = 200 * time.Millisecond

// Peers is the rest of a cluster. Every node has the same outboxes, and one at a time has the turn
// to deliver to a target. Its cursors reach all nodes through the journal, and only during its
// term. So to a target, a change of nodes is what a crash is on one node.
type Peers interface {
	// Seek asks for the turn at a target, until the context ends.
	Seek(ctx context.Context, target string)
	// Term returns the number of this node's turn, or 0 if it has none.
	Term(target string) int64
	// Share returns once Manager.Follow has had the progress. A failure ends the term.
	Share(ctx context.Context, target string, term int64, progress Progress) error
}

// Progress is how far the rows of a route are delivered.
type Progress struct {
	Route   Route
	Reached progress
}

// Join makes the manager one of a cluster's. Call it before Declare.
func (m *Manager) Join(peers Peers) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.peers = peers
	// Another node may declare a target, so no rows are given up for want of one here.
	m.configured.Store(true)
	for _, d := range m.destinations {
		if declared := d.declared.Load(); declared != nil {
			peers.Seek(declared.left, d.name)
		}
	}
}

// Follow adds to a batch the progress that some node has made. Publish must follow its commit.
func (m *Manager) Follow(batch *storage.Batch, p Progress) {
	o := m.outboxes[p.Route.normal()]
	// A node that does not declare the target may be past discarded rows already.
	if o == nil || o.appended == 0 || p.Reached.Row < o.position().Row {
		return
	}
	batch.SetRecord(storage.CursorRecords, uint64(o.id), encode(p.Reached))
	o.following, m.unpublished = &p.Reached, append(m.unpublished, o)
}

// hasTurn reports whether this node delivers. In a new term the target starts again from the stored cursor.
func (l *loop) hasTurn() bool {
	peers := l.manager.peers
	if peers == nil {
		return true
	}
	if term := peers.Term(l.Target); term != l.term {
		l.target.Close()
		// Its last failure is over, though not because the target works again.
		l.setFailure("")
		l.open, l.term = false, term
		l.share = func(to progress) error { return peers.Share(l.declared.left, l.Target, term, Progress{l.Route, to}) }
	}
	return l.term != 0
}

// standBy frees what another node has delivered, and finishes the files that this one
// left open at the end of its last turn. It reports whether there may be more to do.
func (l *loop) standBy() bool {
	err := l.trim()
	if state := l.position().State; err == nil && !bytes.Equal(state, l.examined) {
		if err = l.finishLeftFiles(state); err == nil {
			l.examined = state
		}
	}
	l.report(err)
	l.wait(nil, time.After(standbyPause))
	return l.manager.stopping.Err() == nil && (l.live.Load() || l.unfinished())
}

func (l *loop) finishLeftFiles(state json.RawMessage) error {
	switch files := archiveOf(l.declared.Destination).(type) {
	case numberedArchive:
		return files.FinishLeft(l.source(), state)
	case voltArchive:
		return files.folder.FinishLeft(l.source(), state)
	}
	return nil
}
