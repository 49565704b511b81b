package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"sync"
	"time"

	"github.com/weirdb/weir/server/engine"
)

// beatsPerFailover is how many heartbeats in a row a node has to miss before it loses its duties.
const beatsPerFailover = 5

// duties are what one node at a time does. Each has a position in the engine: a node takes the duty by
// moving that to the next odd number, its term, and gives it up by moving it to an even one. Whatever
// the holder commits for the duty requires its term, so clocks decide only when another node tries.
type duties struct {
	mu     sync.Mutex
	byName map[string]*duty
	// changed tells of a duty that is sought, or no longer is.
	changed chan struct{}
}

type duty struct {
	seekers int
	// term is this node's latest, which is over unless held is set.
	term int64
	held bool
	// heard is when a node last showed that it is alive in the term heardOf.
	heard   time.Time
	heardOf int64
}

// with calls use on a duty, under the lock.
func (d *duties) with(name string, use func(*duty)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.byName[name] == nil {
		d.byName[name] = &duty{}
	}
	use(d.byName[name])
}

// Seek implements engine.Cluster.
func (n *Node) Seek(ctx context.Context, name string) {
	count := func(more int) {
		n.duties.with(name, func(d *duty) { d.seekers += more })
		signal(n.duties.changed)
	}
	count(1)
	context.AfterFunc(ctx, func() { count(-1) })
}

// Term implements engine.Cluster.
func (n *Node) Term(name string) (term int64) {
	n.duties.with(name, func(d *duty) {
		if d.held {
			term = d.term
		}
	})
	return term
}

// Resign implements engine.Cluster.
func (n *Node) Resign(name string, term int64) {
	n.duties.with(name, func(d *duty) { d.held = d.held && d.term != term })
}

// list returns a copy of each duty.
func (d *duties) list() map[string]duty {
	d.mu.Lock()
	defer d.mu.Unlock()
	list := map[string]duty{}
	for name, one := range d.byName {
		list[name] = *one
	}
	return list
}

// hear takes a heartbeat from the journal.
func (d *duties) hear(value []byte) {
	var terms map[string]int64
	_ = json.Unmarshal(value, &terms) // One that cannot be read shows nothing.
	for name, term := range terms {
		d.with(name, func(d *duty) {
			if term >= d.heardOf {
				d.heard, d.heardOf = time.Now(), term
			}
		})
	}
}

// beat sends heartbeats. They do not wait for proposals to be applied, which may take long on all nodes alike.
func (n *Node) beat(ctx context.Context) {
	for sleep(ctx, n.config.FailoverAfter/beatsPerFailover, nil) {
		terms := map[string]int64{}
		for name, d := range n.duties.list() {
			if d.held {
				terms[name] = d.term
			}
		}
		if up := n.writable(); len(terms) > 0 && up.Err() == nil {
			s := n.topics.newSender(up, n.topics.journal, n.newID())
			s.part, _ = json.Marshal(terms) // It holds only names and numbers.
			_ = s.finish(heartbeat)         // A node that is not heard loses its duties, as it should.
		}
	}
}

// attend takes the duties that nobody does, and gives up those that are no longer sought.
func (n *Node) attend(ctx context.Context) {
	for ok := true; ok; ok = sleep(ctx, n.config.FailoverAfter/beatsPerFailover, n.duties.changed) {
		// Silence counts only up to a time by which this node has read all of the journal.
		asked := time.Now()
		err := n.Sync(ctx)
		for name, d := range n.duties.list() {
			if err != nil {
				n.duties.with(name, func(d *duty) { d.heard = time.Now() })
			} else if err := n.review(ctx, name, d, asked); err != nil && !errors.Is(err, engine.ErrMoved) && ctx.Err() == nil {
				n.logger.Warn("cannot take or give up a duty", "duty", name, "error", err)
			}
		}
	}
}

func (n *Node) review(ctx context.Context, name string, d duty, now time.Time) error {
	term, taken, err := n.db.Position(engine.DutyPosition(name))
	taken, own := taken && term%2 == 1, term == d.term
	if err == nil && d.held && !own {
		n.logger.Warn("another node has taken over a duty", "duty", name)
		n.Resign(name, d.term)
	}
	switch {
	case err != nil || own && d.held && d.seekers > 0:
		return err
	case d.seekers == 0 && own && taken:
		return n.release(ctx, name, term)
	case d.seekers == 0:
		return nil
	case taken && !own && d.heardOf < term:
		n.duties.with(name, func(d *duty) { d.heard, d.heardOf = time.Now(), term })
		return nil
	case taken && !own && now.Sub(d.heard) < n.config.FailoverAfter:
		return nil
	}
	next := (max(term, 0) + 1) | 1
	if err := n.move(ctx, name, term, next); err != nil {
		return err
	}
	n.duties.with(name, func(d *duty) { d.term, d.held = next, true })
	n.logger.Info("this node has taken a duty", "duty", name, "term", next)
	return nil
}

func (n *Node) release(ctx context.Context, name string, term int64) error {
	n.Resign(name, term)
	return n.move(ctx, name, term, term+1)
}

// releaseAll spares the other nodes the wait for a failover.
func (n *Node) releaseAll(ctx context.Context) {
	held := n.duties.list()
	maps.DeleteFunc(held, func(_ string, d duty) bool { return !d.held })
	for name, d := range held {
		_ = n.release(ctx, name, d.term) // They wait, then.
	}
}

func (n *Node) move(ctx context.Context, name string, from, to int64) error {
	txn := n.db.Begin(engine.TxnOptions{})
	txn.Move(engine.DutyPosition(name), from, to)
	return txn.Commit(ctx)
}
