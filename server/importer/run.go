package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/weirdb/weir/export/kafka"
)

// watchPause is how often a run looks for new partitions, and for how far the topic has grown.
const watchPause = time.Second

// A run imports from one set of partitions and leaders, until that changes or the brokers fail.
type run struct {
	*importer
	client *kgo.Client
	admin  *kadm.Client
	share  *share
	layout
	// stored has the offset that the database has for each of this node's partitions. Once fetchers run, it is the loader's.
	stored map[int32]int64
	// unpublished is set while the consumer group refuses offsets.
	unpublished bool
}

// A layout is a topic as one node imports it.
type layout struct {
	topicID [16]byte
	// leaders has the broker of each of this node's partitions, which is -1 while one is offline.
	leaders map[int32]int32
}

// run always ends with an error.
func (i *importer) run(ctx context.Context, share *share) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	client, err := kafka.NewClient(&i.config.Kafka, append(deadLetterOptions(), kgo.WithContext(ctx))...)
	if err != nil {
		return err
	}
	defer client.Close()
	r := &run{importer: i, client: client, admin: kadm.NewClient(client), share: share}
	if err := r.prepare(ctx); err != nil {
		return err
	}
	var workers sync.WaitGroup
	fetched := make(chan *delivery)
	for _, f := range r.fetchers() {
		workers.Go(func() { end(f.run(ctx, fetched)) })
	}
	workers.Go(func() { end(r.watch(ctx)) })
	end(r.loadAll(ctx, fetched))
	workers.Wait()
	if err = context.Cause(ctx); errors.Is(err, kerr.UnknownTopicID) || errors.Is(err, kerr.InconsistentTopicID) {
		return fmt.Errorf("the topic %q has been deleted", i.config.Topic)
	}
	return err
}

// prepare finds the partitions, and where each of them goes on.
func (r *run) prepare(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, requestTime)
	defer cancel()
	if err := kafka.Aim(ctx, r.client, &r.config.Kafka); err != nil {
		return err
	}
	if r.layout, err = r.describe(ctx); err != nil {
		return err
	}
	if err := r.manager.db.Sync(ctx); err != nil {
		return err
	}
	if err := r.adoptTopic(ctx); err != nil {
		return err
	}
	r.stored = map[int32]int64{}
	partitions := map[int32]progress{}
	for partition := range r.leaders {
		if r.stored[partition], _, err = r.manager.db.Position(r.offsetName(partition)); err != nil {
			return err
		}
		partitions[partition] = progress{next: max(0, r.stored[partition])}
	}
	ends, err := r.admin.ListCommittedOffsets(ctx, r.config.Topic)
	if err != nil && len(ends) == 0 {
		return err
	}
	for partition, at := range partitions {
		partitions[partition] = progress{at.next, ends[r.config.Topic][partition].Offset}
	}
	r.track(partitions)
	return nil
}

func (r *run) describe(ctx context.Context) (layout, error) {
	topic, err := kafka.DescribeTopic(ctx, r.client, r.config.Topic)
	if errors.Is(err, kerr.UnknownTopicOrPartition) {
		return layout{}, fmt.Errorf("the topic %q does not exist", r.config.Topic)
	} else if err != nil {
		return layout{}, err
	}
	found := layout{topic.TopicID, map[int32]int32{}}
	for _, partition := range topic.Partitions {
		found.leaders[partition.Partition] = partition.Leader
	}
	if err := r.share.narrow(found.leaders); err != nil {
		return found, fmt.Errorf("cannot join the other nodes' consumer group: %w", err)
	}
	return found, nil
}

// offline names a partition that cannot be fetched. The others go on.
func (r *run) offline() error {
	lowest := int32(-1)
	for partition, leader := range r.leaders {
		if leader < 0 && (lowest < 0 || partition < lowest) {
			lowest = partition
		}
	}
	if lowest < 0 {
		return nil
	}
	return fmt.Errorf("partition %d of the topic %q has no leader", lowest, r.config.Topic)
}

// watch keeps the lag true while the loader is held up, and ends the run when the layout changes.
func (r *run) watch(ctx context.Context) error {
	published := map[int32]int64{}
	for pause(ctx, watchPause) {
		if err := r.look(ctx, published); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (r *run) look(ctx context.Context, published map[int32]int64) error {
	ctx, cancel := context.WithTimeout(ctx, requestTime)
	defer cancel()
	if now, err := r.describe(ctx); err != nil || now.topicID != r.topicID || !maps.Equal(now.leaders, r.leaders) {
		return cmp.Or(err, errChanged)
	}
	ends, _ := r.admin.ListCommittedOffsets(ctx, r.config.Topic) // The fetchers report what fails.
	ends.Each(func(end kadm.ListedOffset) { r.advance(end.Partition, progress{end: end.Offset}) })
	r.publish(ctx, published)
	return nil
}

// loadAll takes what the fetchers deliver, which they do at least every fetchWait.
func (r *run) loadAll(ctx context.Context, fetched <-chan *delivery) error {
	l := &loader{run: r}
	defer l.closeSession()
	// A load of nothing waits until there is somewhere to load to.
	if err := l.load(ctx, nil, nil, false); err != nil {
		return err
	}
	if len(r.leaders) == 0 || r.offline() != nil {
		r.report(r.offline())
	}
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case d := <-fetched:
			if err := l.take(ctx, d); err != nil {
				return err
			}
			r.report(r.offline())
		}
	}
}
