package cluster

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/server/engine"
	"github.com/weirdb/weir/storage"
)

// farewellTime is how long a clean stop tries to hand over its duties.
const farewellTime = 2 * time.Second

var errStopped = errors.New("this node is stopping")

// A Node is one server's part in a cluster. It implements engine.Cluster.
type Node struct {
	config *deploy.Cluster
	logger *slog.Logger
	topics *topics
	db     *engine.Database
	// latest is the newest snapshot at the start.
	latest manifest

	link
	duties duties
	run    uint64
	serial atomic.Uint64
	// awaited maps the messageID of each proposal of this node that is under way to the chan error for its verdict.
	awaited sync.Map

	journalBytes, proposals, applyTime, snapshotCount atomic.Int64

	// life ends with Close, or with the reason why the node cannot go on.
	life    context.Context
	halt    context.CancelCauseFunc
	running sync.WaitGroup
}

// Join readies a data folder to be opened as a node's. Give the node to engine.Open, and then Start it.
// The context bounds only the call. After ErrOutdated another attempt may succeed.
func Join(ctx context.Context, config *deploy.Cluster, folder storage.Options) (*Node, error) {
	topics, err := openTopics(ctx, config)
	if err != nil {
		return nil, err
	}
	n := &Node{config: config, logger: folder.Logger, topics: topics, run: rand.Uint64()}
	n.duties.byName, n.duties.changed = map[string]*duty{}, make(chan struct{}, 1)
	n.life, n.halt = context.WithCancelCause(context.Background())
	n.start(n.life)
	if err := n.join(ctx, folder); err != nil {
		n.Close()
		return nil, err
	}
	return n, nil
}

// Start follows the journal until Close, and returns once the database has caught up with it.
func (n *Node) Start(ctx context.Context, db *engine.Database) error {
	n.db = db
	n.running.Go(func() {
		if err := n.follow(n.life); err != nil {
			n.halt(err)
		}
	})
	n.running.Go(func() { n.probe(n.life) })
	n.running.Go(func() { n.watchWrites(n.life) })
	if err := n.Sync(ctx); n.life.Err() != nil {
		return n.Err()
	} else if err != nil {
		return err
	}
	n.Seek(n.life, engine.UpkeepDuty)
	n.running.Go(func() { n.attend(n.life) })
	n.running.Go(func() { n.beat(n.life) })
	n.running.Go(func() { n.keepSnapshots(n.life, n.latest) })
	return nil
}

// Halted is closed once the node no longer follows the journal. Err then says why.
func (n *Node) Halted() <-chan struct{} { return n.life.Done() }

// Err returns why the node has halted, or nil.
func (n *Node) Err() error { return context.Cause(n.life) }

// Close implements engine.Cluster. It may be called again.
func (n *Node) Close() {
	ctx, cancel := context.WithTimeout(n.life, farewellTime)
	defer cancel()
	n.releaseAll(ctx)
	n.halt(errStopped)
	n.running.Wait()
	n.topics.client.Close()
}

func (n *Node) newID() messageID { return messageID{n.run, n.serial.Add(1)} }
