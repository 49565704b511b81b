package cluster

import (
	"context"
	"time"

	"github.com/weirdb/weir/sql"
)

var errJammed = sql.Errorf(sql.ConnectionFailure, "the cluster's journal in Kafka takes no writes").
	WithDetail("Too few of its replicas may be in sync.").
	WithHint("Nothing has been committed. Try again later.")

// watchWrites ends the wait of commits for a leader that answers reads but takes no record, as with too
// few replicas. Kafka's client would try for ever. It counts pauses, since this process may stand still too.
func (n *Node) watchWrites(ctx context.Context) {
	var silence time.Duration
	for before := int64(0); sleep(ctx, probeEvery, nil); {
		answered := n.topics.answered.Load()
		if answered != before || answered == n.topics.sent.Load() {
			silence, before = 0, answered
		} else if silence += probeEvery; silence >= n.config.WriteTimeout {
			n.refuseWrites()
			silence = 0
		}
	}
}

// refuseWrites fails commits at once, until the journal takes a record or is out of reach altogether.
func (n *Node) refuseWrites() {
	n.mu.Lock()
	up := n.up
	n.shut(errJammed)
	if n.mu.Unlock(); up.Err() != nil {
		return
	}
	n.logger.Error("the cluster's journal takes no writes; commits fail meanwhile")
	for n.topics.newSender(up, n.topics.journal, n.newID()).finish(heartbeat) != nil {
		if !sleep(up, retryPause, nil) {
			return
		}
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if up.Err() == nil {
		n.logger.Info("the cluster's journal takes writes again")
		n.open, n.shut = context.WithCancelCause(up)
	}
}
