package kafka

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// readCursor returns the last row that a group has committed, or 0. It waits until no transaction may yet move that.
func readCursor(ctx context.Context, client *kgo.Client, group string) (row int64, err error) {
	err = whileUnsettled(ctx, func() error {
		offsets, err := kadm.NewClient(client).FetchOffsets(kadm.RequireStable(ctx), group)
		if errors.Is(err, kerr.GroupIDNotFound) {
			return nil
		} else if err != nil {
			return err
		}
		offsets.Each(func(o kadm.OffsetResponse) { row = max(row, o.At) })
		return offsets.Error()
	})
	if err != nil {
		return 0, fmt.Errorf("cannot read the consumer group %q: %w", group, err)
	}
	return row, nil
}

// moveCursor makes the open transaction set the group's offset in the topic's first partition to a row's number.
func (p *producer) moveCursor(ctx context.Context, row int64) error {
	id, epoch, err := p.client.ProducerID(ctx)
	if err != nil {
		return err
	}
	join := kmsg.NewPtrAddOffsetsToTxnRequest()
	join.TransactionalID, join.ProducerID, join.ProducerEpoch, join.Group = p.id, id, epoch, p.id
	offset := kmsg.NewTxnOffsetCommitRequestTopicPartition()
	offset.Offset = row
	commit := kmsg.NewPtrTxnOffsetCommitRequest()
	commit.TransactionalID, commit.ProducerID, commit.ProducerEpoch, commit.Group = p.id, id, epoch, p.id
	commit.Topics = []kmsg.TxnOffsetCommitRequestTopic{{Topic: p.topic, TopicID: p.topicID, Partitions: []kmsg.TxnOffsetCommitRequestTopicPartition{offset}}}
	return whileUnsettled(ctx, func() error {
		joined, err := join.RequestWith(ctx, p.client)
		if err != nil {
			return err
		} else if err := kerr.ErrorForCode(joined.ErrorCode); err != nil {
			return err
		}
		committed, err := commit.RequestWith(ctx, p.client)
		if err != nil {
			return err
		} else if len(committed.Topics) != 1 || len(committed.Topics[0].Partitions) != 1 {
			return errors.New("the brokers did not take the cursor")
		}
		return kerr.ErrorForCode(committed.Topics[0].Partitions[0].ErrorCode)
	})
}

var unsettled = []error{kerr.UnstableOffsetCommit, kerr.ConcurrentTransactions, kerr.CoordinatorLoadInProgress, kerr.CoordinatorNotAvailable}

// whileUnsettled repeats a request while the brokers are finishing an earlier transaction, or loading their state.
func whileUnsettled(ctx context.Context, request func() error) error {
	for {
		err := request()
		if !slices.ContainsFunc(unsettled, func(passing error) bool { return errors.Is(err, passing) }) {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(retryPause / 5):
		}
	}
}
