package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/weirdb/weir/export/kafka"
)

// ErrOutdated means that what a node was about to read has left Kafka. It has to start again, from a snapshot.
var ErrOutdated = errors.New("the records that this node needs next are no longer in Kafka")

// fetchBytes bounds what one poll holds in memory, before it is decompressed.
const fetchBytes = 4 << 20

// A reader gives the records of a partition with no gap.
type reader struct {
	client *kgo.Client
	next   int64
}

func (t *topics) read(of partition, from int64) (*reader, error) {
	client, err := t.newClient(
		kgo.ConsumePartitions(map[string]map[int32]kgo.Offset{of.topic: {of.number: kgo.NewOffset().At(from)}}),
		kgo.ConsumeResetOffset(kgo.NoResetOffset()), kgo.KeepControlRecords(),
		kgo.FetchMaxPartitionBytes(fetchBytes), kgo.FetchMaxWait(time.Second),
	)
	return &reader{client, from}, err
}

// poll waits for more records. After a failure other than ErrOutdated it may be called again.
func (r *reader) poll(ctx context.Context) ([]*kgo.Record, error) {
	fetches := r.client.PollFetches(ctx)
	records, err := fetches.Records(), fetches.Err()
	if _, lost := errors.AsType[*kgo.ErrDataLoss](err); lost || errors.Is(err, kerr.OffsetOutOfRange) || errors.Is(err, kerr.UnknownTopicID) {
		return nil, fmt.Errorf("%w: %w", ErrOutdated, err)
	}
	for _, record := range records {
		if record.Offset != r.next {
			return nil, fmt.Errorf("%w: offset %d follows %d", ErrOutdated, record.Offset, r.next-1)
		}
		r.next++
	}
	if len(records) > 0 {
		return records, nil
	}
	return nil, err
}

// each visits the records of a partition from one offset up to another, which exist.
func (t *topics) each(ctx context.Context, of partition, from, end int64, visit func(*kgo.Record) error) error {
	r, err := t.read(of, from)
	if err != nil {
		return err
	}
	defer r.client.Close()
	_ = kafka.Aim(ctx, r.client, &t.config.Kafka) // If no broker answers yet, the polls wait for one.
	for r.next < end {
		patience, cancel := context.WithTimeout(ctx, setupTime)
		records, err := r.poll(patience)
		cancel()
		for i := 0; err == nil && i < len(records) && records[i].Offset < end; i++ {
			err = visit(records[i])
		}
		if err != nil {
			return fmt.Errorf("read topic %s: %w", of.topic, err)
		}
	}
	return nil
}
