package importer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

const (
	// fetchWait is how long a broker holds a request while there is no message.
	fetchWait = 500 * time.Millisecond
	// A request asks for between these many bytes, so that its answer has about
	// deliveryBytes once it is decompressed. A broker always sends one batch, however large.
	minFetchBytes = 64 << 10
	maxFetchBytes = 8 << 20
	deliveryBytes = 24 << 20
	// messageBytes is about what a message takes besides its value.
	messageBytes = 200
)

// A fetcher reads the partitions that one broker leads. It makes its own requests, since the
// client's consumer follows a topic that is made again, and tells nobody how far aborted messages reach.
type fetcher struct {
	broker       *kgo.Broker
	topic        string
	topicID      [16]byte
	decompressor kgo.Decompressor
	// partitions has the next offset of each.
	partitions []kmsg.FetchRequestTopicPartition
	maxBytes   int
}

// A delivery is one answer of a broker. It is used again once the loader has taken the fetcher's next.
type delivery struct {
	messages []*kgo.Record
	// reached has the offset after the messages and any that are not to be seen, and each partition's end.
	reached map[int32]progress
	// lost are the partitions that do not have the offset that was asked for.
	lost []int32
	// slab is the memory behind messages.
	slab []kgo.Record
}

// GetRecords implements kgo.PoolRecords.
func (d *delivery) GetRecords(n int) []kgo.Record {
	if len(d.slab)+n > cap(d.slab) {
		d.slab = make([]kgo.Record, 0, max(n, min(2*cap(d.slab), 2*deliveryBytes/messageBytes)))
	}
	first := len(d.slab)
	d.slab = d.slab[:first+n]
	return d.slab[first : first+n : first+n]
}

// PutRecords implements kgo.PoolRecords.
func (*delivery) PutRecords([]kgo.Record) {}

func (d *delivery) reset() {
	if len(d.messages) == 0 {
		*d = delivery{} // An idle importer keeps no memory.
	}
	clear(d.slab)
	d.messages, d.slab, d.lost, d.reached = d.messages[:0], d.slab[:0], nil, map[int32]progress{}
}

func (r *run) fetchers() map[int32]*fetcher {
	fetchers := map[int32]*fetcher{}
	for partition, leader := range r.leaders {
		if leader < 0 {
			continue
		}
		if fetchers[leader] == nil {
			fetchers[leader] = &fetcher{broker: r.client.Broker(int(leader)), topic: r.config.Topic, topicID: r.topicID,
				decompressor: kgo.DefaultDecompressor(), maxBytes: minFetchBytes}
		}
		wanted := kmsg.NewFetchRequestTopicPartition()
		wanted.Partition, wanted.FetchOffset = partition, max(0, r.stored[partition])
		fetchers[leader].partitions = append(fetchers[leader].partitions, wanted)
	}
	return fetchers
}

// run fetches one delivery while the loader has the other.
func (f *fetcher) run(ctx context.Context, fetched chan<- *delivery) error {
	for next, other := new(delivery), new(delivery); ; next, other = other, next {
		next.reset()
		if err := f.fetch(ctx, next); err != nil {
			return err
		}
		select {
		case fetched <- next:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (f *fetcher) request() *kmsg.FetchRequest {
	// The broker fills its answer in order, so each partition comes first in turn.
	f.partitions = append(f.partitions[1:], f.partitions[0])
	for i := range f.partitions {
		f.partitions[i].PartitionMaxBytes = int32(max(f.maxBytes/len(f.partitions), min(f.maxBytes, 1<<20)))
	}
	request := kmsg.NewPtrFetchRequest()
	request.ReplicaID, request.SessionEpoch, request.IsolationLevel = -1, -1, 1
	request.MaxWaitMillis, request.MinBytes, request.MaxBytes = int32(fetchWait.Milliseconds()), 1, int32(f.maxBytes)
	request.Topics = []kmsg.FetchRequestTopic{{Topic: f.topic, TopicID: f.topicID, Partitions: slices.Clone(f.partitions)}}
	return request
}

func (f *fetcher) fetch(ctx context.Context, into *delivery) error {
	response, err := f.request().RequestWith(ctx, f.broker)
	if err != nil {
		return err
	} else if err := kerr.ErrorForCode(response.ErrorCode); err != nil {
		return err
	}
	var sent, size int
	for _, topic := range response.Topics {
		for i := range topic.Partitions {
			sent += len(topic.Partitions[i].RecordBatches)
			err := f.unpack(&topic.Partitions[i], into, func(m kgo.FetchBatchMetrics) { size += m.UncompressedBytes + m.NumRecords*messageBytes })
			if err != nil {
				return fmt.Errorf("partition %d of the topic %q: %w", topic.Partitions[i].Partition, f.topic, err)
			}
		}
	}
	if size > 0 {
		f.maxBytes = min(max(sent*deliveryBytes/size, minFetchBytes), maxFetchBytes)
	}
	return nil
}

func (f *fetcher) unpack(answer *kmsg.FetchResponseTopicPartition, into *delivery, measure func(kgo.FetchBatchMetrics)) error {
	at := slices.IndexFunc(f.partitions, func(p kmsg.FetchRequestTopicPartition) bool { return p.Partition == answer.Partition })
	if at < 0 {
		return errors.New("the broker sent it unasked")
	}
	wanted := &f.partitions[at]
	found, next := kgo.ProcessFetchPartition(kgo.ProcessFetchPartitionOpts{
		Offset: wanted.FetchOffset, IsolationLevel: kgo.ReadCommitted(), Topic: f.topic, Partition: answer.Partition, Pools: []kgo.Pool{into},
	}, answer, f.decompressor, measure)
	switch {
	case errors.Is(found.Err, kerr.OffsetOutOfRange):
		into.lost = append(into.lost, answer.Partition)
	case found.Err != nil:
		return found.Err
	default:
		into.messages, wanted.FetchOffset = append(into.messages, found.Records...), next
		into.reached[answer.Partition] = progress{next, found.LastStableOffset}
	}
	return nil
}
