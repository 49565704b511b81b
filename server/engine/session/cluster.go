package session

import (
	"context"

	"github.com/weirdb/weir/server/engine"
)

// A ReadCounter is a Client that can tell when more of its requests may have arrived.
type ReadCounter interface {
	// Reads returns a number that changes with each read from the network.
	Reads() uint32
}

// freshness is the client's count of reads when its session last caught up with a cluster, if it has.
type freshness struct {
	reads   uint32
	counted bool
}

// catchUp waits for all that any node had acknowledged when the request arrived.
// It comes before planning, which reads definitions. Requests that arrive together share one wait.
func (s *Session) catchUp() error {
	var now freshness
	if client, ok := s.client.(ReadCounter); ok {
		now = freshness{client.Reads(), true}
	}
	if s.settings.StaleReads || now.counted && now == s.freshness {
		return nil
	}
	err := s.registry.db.Sync(&s.ctx)
	if err == nil {
		s.freshness = now
	}
	return err
}

// CatchUp brings a node's roles up to date for a login. Without Kafka, those that it has must do.
func (r *Registry) CatchUp(ctx context.Context) { _ = r.db.Sync(ctx) }

// shareNotifications has the commit take the transaction's notifications to the other nodes.
func (s *Session) shareNotifications(t *engine.Txn) {
	for i := 0; s.registry.db.InCluster() && i < len(s.txn.pending.notifications); i++ {
		n := s.txn.pending.notifications[i]
		t.Notify(engine.Notice{Sender: n.Sender, Channel: n.Channel, Payload: n.Payload})
	}
}

// receiveNotices passes on what a transaction on another node has sent.
func (r *Registry) receiveNotices(notices []engine.Notice) {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	for _, n := range notices {
		r.send(Notification{Sender: n.Sender, Channel: n.Channel, Payload: n.Payload})
	}
}
