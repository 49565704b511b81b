package importer

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/weirdb/weir/export/kafka"
)

const (
	// sessionTime is how long the partitions of a node that has vanished wait for another. Brokers allow no less by default.
	sessionTime = 6 * time.Second
	// leaveTime is how long a stop waits to tell the group.
	leaveTime = 2 * time.Second
)

// A share is the partitions that a consumer group has given to this node of a cluster. It only
// spreads the work: if two nodes fetch the same messages, the stored offsets let one commit them.
type share struct {
	client *kgo.Client
	abort  context.CancelFunc

	mu         sync.Mutex
	partitions map[int32]bool
	// failure is why the node is outside the group.
	failure error
}

// joinGroup puts the cluster in the group's name, since a member from another database would take partitions away from this one.
func (i *importer) joinGroup() (s *share, err error) {
	ctx, abort := context.WithCancel(context.Background())
	s = &share{abort: abort, partitions: map[int32]bool{}}
	s.client, err = kafka.NewClient(&i.config.Kafka, kgo.WithContext(ctx), kgo.WithHooks(s),
		kgo.ConsumerGroup("weir-"+i.manager.cluster+"-"+i.name), kgo.DisableAutoCommit(),
		kgo.SessionTimeout(sessionTime), kgo.HeartbeatInterval(sessionTime/12), kgo.MetadataMaxAge(sessionTime),
		kgo.OnPartitionsAssigned(s.change(true)), kgo.OnPartitionsRevoked(s.change(false)), kgo.OnPartitionsLost(s.change(false)))
	if err != nil {
		abort()
		return nil, err
	}
	s.client.PauseFetchTopics(i.config.Topic)
	s.client.AddConsumeTopics(i.config.Topic)
	return s, nil
}

func (s *share) change(own bool) func(context.Context, *kgo.Client, map[string][]int32) {
	return func(_ context.Context, _ *kgo.Client, topics map[string][]int32) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if own {
			s.failure = nil
		}
		for _, partitions := range topics {
			for _, partition := range partitions {
				s.partitions[partition] = own
			}
		}
	}
}

// OnGroupManageError implements kgo.HookGroupManageError.
func (s *share) OnGroupManageError(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failure = err
}

// narrow removes the partitions of other nodes. A nil share has all of them.
func (s *share) narrow(leaders map[int32]int32) error {
	if s == nil {
		return nil
	}
	s.client.PollFetches(nil) //nolint:staticcheck // With no context it only drops the errors that the client has queued.
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(leaders, func(partition, _ int32) bool { return !s.partitions[partition] })
	return s.failure
}

func (s *share) leave() {
	defer s.abort()
	defer time.AfterFunc(leaveTime, s.abort).Stop()
	s.client.Close()
}
