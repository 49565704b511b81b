package cluster

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/export/kafka"
)

const (
	// maxPartBytes is the most that one record carries. minMessageBytes is the least that a topic must allow.
	maxPartBytes, minMessageBytes = 512 << 10, 16 << 10
	// recordOverhead is above what Kafka adds to a part.
	recordOverhead = 1 << 10
	// setupTime is how long a step of a start waits for Kafka.
	setupTime = 20 * time.Second
	// retryPause lies between two attempts at a request.
	retryPause = 100 * time.Millisecond
	// wantedReplicas is how many copies a new topic gets, if there are that many brokers.
	wantedReplicas = 3
)

// A partition is one of the three logs that a cluster has in Kafka.
type partition struct {
	topic  string
	number int32
}

// The special times of a ListOffsets request.
const (
	logEnd   = -1
	logStart = -2
)

// requiredSettings keep Kafka from dropping a record by itself.
var requiredSettings = [][2]string{
	{"cleanup.policy", "delete"}, {"retention.ms", "-1"}, {"retention.bytes", "-1"}, {"unclean.leader.election.enable", "false"},
}

// topics are a cluster's two topics, with a client of their brokers.
type topics struct {
	config *deploy.Cluster
	client *kgo.Client
	// contents has the bytes of the snapshots, and manifests a record for each that is complete.
	journal, contents, manifests partition
	partBytes                    int
	// sent and answered count the records for the journal, and those of them that have an outcome.
	sent, answered atomic.Int64
}

func (t *topics) newClient(options ...kgo.Opt) (*kgo.Client, error) {
	// The defaults suit clients that are in no hurry after a failure. A leader whose machine has died does not tell of its successor.
	eager := []kgo.Opt{
		kgo.MetadataMinAge(5 * retryPause), kgo.MetadataMaxAge(probeTime), kgo.RetryBackoffFn(func(int) time.Duration { return retryPause }),
	}
	return kgo.NewClient(append(append(t.config.Options(), eager...), options...)...)
}

// openTopics creates the topics that are missing, and refuses those that could lose records.
func openTopics(ctx context.Context, config *deploy.Cluster) (*topics, error) {
	snapshots := config.SnapshotTopic()
	t := &topics{config: config, journal: partition{config.Topic, 0}, contents: partition{snapshots, 0}, manifests: partition{snapshots, 1}}
	setup, err := t.newClient()
	if err != nil {
		return nil, err
	}
	defer setup.Close()
	ctx, cancel := context.WithTimeout(ctx, setupTime)
	defer cancel()
	t.partBytes = maxPartBytes
	for i, topic := range []string{config.Topic, snapshots} {
		if _, err := retry(ctx, func() (any, error) { return nil, t.prepare(ctx, setup, topic, i+1) }); err != nil {
			return nil, fmt.Errorf("topic %s at %v: %w", topic, config.Brokers, err)
		}
	}
	t.client, err = t.newClient(
		kgo.RequiredAcks(kgo.AllISRAcks()), kgo.RecordPartitioner(kgo.ManualPartitioner()), kgo.ProducerLinger(0),
		kgo.ProducerBatchMaxBytes(int32(t.partBytes+recordOverhead/2)),
		// A new leader gets no record until the requests to the old one have ended. Repeating one does no harm.
		kgo.ProduceRequestTimeout(probeTime), kgo.RequestTimeoutOverhead(probeAttempts*probeTime), kgo.DialTimeout(probeAttempts*probeTime),
		// No record is ever sent again once it is given up.
		kgo.AllowIdempotentProduceCancellation(),
	)
	return t, err
}

// retry returns the last failure of a step, unless that says only that the time is up.
func retry[T any](ctx context.Context, step func() (T, error)) (T, error) {
	var reason error
	result, err := backoff.Retry(ctx, func() (T, error) {
		result, err := step()
		if refusal, ok := errors.AsType[*kerr.Error](err); ok && !refusal.Retriable {
			return result, backoff.Permanent(err)
		} else if err != nil && ctx.Err() == nil {
			reason = err
		}
		return result, err
	}, backoff.WithBackOff(backoff.NewConstantBackOff(retryPause)))
	if errors.Is(err, context.DeadlineExceeded) {
		if err = reason; err == nil {
			err = errors.New("no broker answers")
		}
	}
	return result, err
}

func (t *topics) prepare(ctx context.Context, client *kgo.Client, topic string, partitions int) error {
	if err := kafka.Aim(ctx, client, &t.config.Kafka); err != nil {
		return err
	}
	admin := kadm.NewClient(client)
	metadata, err := admin.Metadata(ctx, topic)
	if err != nil {
		return err
	}
	switch found := metadata.Topics[topic]; {
	case errors.Is(found.Err, kerr.UnknownTopicOrPartition):
		if err := create(ctx, admin, topic, partitions, min(len(metadata.Brokers), wantedReplicas)); err != nil {
			return err
		}
		return found.Err
	case found.Err != nil:
		return found.Err
	case len(found.Partitions) != partitions:
		return backoff.Permanent(fmt.Errorf("it has %d partitions, and must have %d", len(found.Partitions), partitions))
	}
	settings, err := kafka.TopicSettings(ctx, client, topic)
	if err != nil {
		return err
	}
	return backoff.Permanent(t.check(settings))
}

func create(ctx context.Context, admin *kadm.Client, topic string, partitions, replicas int) error {
	settings := map[string]*string{"min.insync.replicas": new(strconv.Itoa(replicas/2 + 1)), "message.timestamp.type": new("LogAppendTime")}
	for _, setting := range requiredSettings {
		settings[setting[0]] = &setting[1]
	}
	// Nodes that start together all try.
	if _, err := admin.CreateTopic(ctx, int32(partitions), int16(replicas), settings, topic); !errors.Is(err, kerr.TopicAlreadyExists) {
		return err
	}
	return nil
}

func (t *topics) check(settings map[string]string) error {
	for _, required := range requiredSettings {
		if key, want := required[0], required[1]; settings[key] != want {
			return fmt.Errorf("its %s is %s, so Kafka could drop records that a node needs; set it to %s (weir trims the topic itself)", key, settings[key], want)
		}
	}
	limit, err := strconv.Atoi(settings["max.message.bytes"])
	if err != nil || limit < minMessageBytes {
		return fmt.Errorf("its max.message.bytes is %s, and must be at least %d", settings["max.message.bytes"], minMessageBytes)
	}
	t.partBytes = min(t.partBytes, limit-recordOverhead)
	return nil
}

// offset returns the logStart or the logEnd of a partition. It tries until the context ends.
func (t *topics) offset(ctx context.Context, of partition, which int64) (int64, error) {
	return retry(ctx, func() (int64, error) {
		request, wanted := kmsg.NewPtrListOffsetsRequest(), kmsg.NewListOffsetsRequestTopicPartition()
		wanted.Partition, wanted.Timestamp = of.number, which
		request.Topics = []kmsg.ListOffsetsRequestTopic{{Topic: of.topic, Partitions: []kmsg.ListOffsetsRequestTopicPartition{wanted}}}
		response, err := request.RequestWith(ctx, t.client)
		if err != nil {
			return 0, err
		}
		for _, topic := range response.Topics {
			for _, found := range topic.Partitions {
				return found.Offset, kerr.ErrorForCode(found.ErrorCode)
			}
		}
		return 0, kerr.UnknownTopicOrPartition
	})
}

// bounds returns the first offset of a partition, and the one after its last.
func (t *topics) bounds(ctx context.Context, of partition) (start, end int64, err error) {
	ctx, cancel := context.WithTimeout(ctx, setupTime)
	defer cancel()
	if start, err = t.offset(ctx, of, logStart); err == nil {
		end, err = t.offset(ctx, of, logEnd)
	}
	return start, end, err
}

// trim deletes the records before an offset.
func (t *topics) trim(ctx context.Context, of partition, before int64) error {
	var offsets kadm.Offsets
	offsets.AddOffset(of.topic, of.number, before, -1)
	responses, err := kadm.NewClient(t.client).DeleteRecords(ctx, offsets)
	if err != nil {
		return err
	}
	return responses.Error()
}
