package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/weirdb/weir/export/target"
)

const (
	// These bound what waits in a producer for the brokers to take it.
	bufferedMessages = 1 << 18
	bufferedBytes    = 32 << 20
	// maxTransactionTime is what brokers allow by default.
	maxTransactionTime = 15 * time.Minute
	// minBatchBytes is the least that a topic must take. It has to hold the marker that ends a
	// transaction: brokers give up on one that is refused, and that blocks the transactional id.
	minBatchBytes = 512
)

var codecs = map[string]kgo.CompressionCodec{
	"gzip": kgo.GzipCompression(), "snappy": kgo.SnappyCompression(), "lz4": kgo.Lz4Compression(), "zstd": kgo.ZstdCompression(),
}

// A producer sends one stream's rows. It keeps three rules, which together show
// each row exactly once to consumers that read only what is committed:
//
//  1. The messages and Kafka's cursor, which is the offset of a consumer group, commit in one transaction.
//  2. Open takes over the transactional id before it reads that cursor, which ends any transaction under way.
//  3. The stored cursor names each commit before it is made, as target.Cursor.Committing describes.
type producer struct {
	*Destination
	target.Unbuffered
	source    target.Source
	save      func(target.Cursor) error
	id, topic string

	// These are set while it is open.
	client  *kgo.Client
	topicID [16]byte
}

func (p *producer) Open(stored target.Cursor) (target.Cursor, error) {
	committing, err := stored.Committing()
	if err != nil {
		return stored, err
	}
	row, err := p.connect()
	switch {
	case err != nil:
		return stored, Explain(err)
	case row > stored.Row && row != committing:
		return stored, fmt.Errorf("the consumer group %q is at row %d, but this database has delivered only %d: is its data folder a copy? "+
			"Delete the group to go on from row %d", p.id, row, stored.Row, stored.Row+1)
	case row == 0 && stored.Row > 0 && committing > 0:
		p.logger.Warn("Kafka no longer knows whether the last transaction was committed; its rows are sent again",
			"stream", p.source.Stream, "first", stored.Row+1, "last", committing)
	case row > 0 && row < stored.Row:
		p.logger.Warn("Kafka lacks rows that have left the outbox: they were discarded, went elsewhere, or it has lost them",
			"stream", p.source.Stream, "first", row+1, "last", stored.Row)
	}
	return target.Cursor{Row: max(row, stored.Row)}, nil
}

// connect fences all earlier producers of the stream, and returns Kafka's cursor.
func (p *producer) connect() (row int64, err error) {
	// The client asks for this again when it first sends to the topic.
	var batchBytes atomic.Int32
	batchBytes.Store(int32(p.config.MessageSize))
	p.client, err = NewClient(&p.config.Kafka,
		kgo.WithContext(p.ctx), kgo.TransactionalID(p.id), kgo.TransactionTimeout(min(p.config.Timeout+target.Turn, maxTransactionTime)),
		kgo.DefaultProduceTopic(p.topic), kgo.RecordPartitioner(kgo.StickyKeyPartitioner(nil)), kgo.StopProducerOnDataLossDetected(),
		kgo.ProducerBatchCompression(cmp.Or(codecs[p.compress], kgo.NoCompression())), kgo.ProducerBatchMaxBytesFn(func(string) int32 { return batchBytes.Load() }),
		kgo.MaxBufferedRecords(bufferedMessages), kgo.MaxBufferedBytes(bufferedBytes+int(p.config.MessageSize)))
	if err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(p.ctx, p.config.Timeout)
	defer cancel()
	if err := Aim(ctx, p.client, &p.config.Kafka); err != nil {
		return 0, err
	}
	if err := p.findTopic(ctx); err != nil {
		return 0, err
	}
	limit, err := p.batchLimit(ctx)
	if err != nil {
		return 0, err
	}
	batchBytes.Store(limit)
	if _, _, err := p.client.ProducerID(ctx); err != nil {
		return 0, cmp.Or(p.stuckTransaction(), fmt.Errorf("transactional id %q: %w", p.id, err))
	}
	return readCursor(ctx, p.client, p.id)
}

// batchLimit returns message_size, or what the topic takes if that is less and the brokers tell.
func (p *producer) batchLimit(ctx context.Context) (int32, error) {
	settings, err := TopicSettings(ctx, p.client, p.topic)
	if _, refused := errors.AsType[*kerr.Error](err); err != nil && !refused {
		return 0, err
	}
	limit, err := strconv.ParseInt(settings["max.message.bytes"], 10, 64)
	if err != nil {
		limit = p.config.MessageSize
	} else if limit < minBatchBytes {
		return 0, fmt.Errorf("the max.message.bytes of the topic %q is %d, and must be at least %d", p.topic, limit, minBatchBytes)
	}
	return int32(min(limit, p.config.MessageSize)), nil
}

// stuckTransaction explains a wait for the transactional id, if the brokers are still ending its last transaction.
func (p *producer) stuckTransaction() error {
	ctx, cancel := context.WithTimeout(p.ctx, retryTime)
	defer cancel()
	found, _ := kadm.NewClient(p.client).DescribeTransactions(ctx, p.id) // The caller has a failure to show anyway.
	if state := found[p.id].State; strings.HasPrefix(state, "Prepare") {
		return fmt.Errorf("the brokers cannot end the last transaction of %q, which stays in %s: a partition is offline, or has refused its marker. "+
			"If all are well again, restart broker %d", p.id, state, found[p.id].Coordinator)
	}
	return nil
}

func (p *producer) findTopic(ctx context.Context) error {
	describe := func() error {
		topic, err := DescribeTopic(ctx, p.client, p.topic)
		if err == nil {
			p.topicID = topic.TopicID
		}
		return err
	}
	if !p.config.CreateTopics {
		return describe()
	}
	if err := EnsureTopic(ctx, p.client, p.topic, int32(p.config.Partitions)); err != nil {
		return err
	}
	// A new topic takes a moment to reach all brokers.
	for until := time.Now().Add(retryTime); ; time.Sleep(retryPause / 5) {
		if err := describe(); err == nil || ctx.Err() != nil || time.Now().After(until) {
			return err
		}
	}
}

func (p *producer) Deliver(rows *target.Rows) (target.Cursor, error) {
	ctx, cancel := context.WithTimeout(p.ctx, p.config.Timeout+target.Turn)
	defer cancel()
	last, err := p.transact(ctx, rows)
	return target.Cursor{Row: last}, Explain(err)
}

// transact leaves a transaction that fails to the next Open, or else to its timeout.
func (p *producer) transact(ctx context.Context, rows *target.Rows) (last int64, err error) {
	s, err := p.newSender(ctx, rows)
	if err != nil {
		return 0, err
	}
	if err := p.client.BeginTransaction(); err != nil {
		return 0, err
	}
	if last, err = s.send(); err != nil {
		return 0, err
	} else if last < rows.First {
		return last, p.client.EndTransaction(ctx, kgo.TryAbort)
	}
	if err := p.moveCursor(ctx, last); err != nil {
		return 0, err
	}
	if err := p.save(target.BeforeCommit(rows.First-1, last)); err != nil {
		return 0, err
	}
	return last, p.client.EndTransaction(ctx, kgo.TryCommit)
}

func (p *producer) Close() {
	if p.client != nil {
		p.client.Close()
		p.client = nil
	}
}
