package importer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/weirdb/weir/export/kafka"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// reasonBytes bounds the reason in a dead letter, which may quote a value.
const reasonBytes = 2000

// A reject is a message that cannot be imported.
type reject struct {
	message *kgo.Record
	reason  *sql.Error
}

// deadLetterOptions make a send end with its context. That may repeat a letter, as a crash may.
func deadLetterOptions() []kgo.Opt {
	return []kgo.Opt{kgo.AllowIdempotentProduceCancellation(), kgo.ProducerBatchCompression(kgo.NoCompression())}
}

// sendDead returns once all replicas of the dead-letter topic have the messages.
func (r *run) sendDead(ctx context.Context, rejects []reject) (err error) {
	ctx, cancel := context.WithTimeout(ctx, requestTime)
	defer cancel()
	defer func() {
		if err != nil {
			err = fmt.Errorf("cannot send a bad message to the topic %q: %w", r.config.DeadLetters, kafka.Explain(err))
		}
	}()
	if err := kafka.EnsureTopic(ctx, r.client, r.config.DeadLetters, 1); err != nil {
		return err
	}
	letters := make([]*kgo.Record, len(rejects))
	for i, bad := range rejects {
		letters[i] = r.letter(bad, true)
	}
	// Results come in the order of their completion.
	for _, result := range r.client.ProduceSync(ctx, letters...) {
		if errors.Is(result.Err, kerr.MessageTooLarge) {
			result.Err = r.sendAlone(ctx, rejects[slices.Index(letters, result.Record)])
		}
		if result.Err != nil {
			// The client may remember a topic that has been made again.
			r.client.PurgeTopicsFromProducing(r.config.DeadLetters)
			return result.Err
		}
	}
	return nil
}

// sendAlone is for a letter that was too large, perhaps only with the rest of its batch.
func (r *run) sendAlone(ctx context.Context, bad reject) error {
	err := r.client.ProduceSync(ctx, r.letter(bad, true)).FirstErr()
	if errors.Is(err, kerr.MessageTooLarge) {
		err = r.client.ProduceSync(ctx, r.letter(bad, false)).FirstErr()
	}
	return err
}

// letter says where a message came from and what is wrong with it, and if whole also has its content.
func (r *run) letter(bad reject, whole bool) *kgo.Record {
	message, letter := bad.message, &kgo.Record{Topic: r.config.DeadLetters}
	add := func(name, value string) {
		letter.Headers = append(letter.Headers, kgo.RecordHeader{Key: "weir-" + name, Value: []byte(value)})
	}
	if whole {
		letter.Key, letter.Value, letter.Headers = message.Key, message.Value, slices.Clone(message.Headers)
	} else {
		add("omitted-bytes", strconv.Itoa(len(message.Value)))
	}
	add("importer", r.name)
	add("topic", r.config.Topic)
	add("partition", strconv.Itoa(int(message.Partition)))
	add("offset", strconv.FormatInt(message.Offset, 10))
	add("sqlstate", string(bad.reason.Code))
	add("error", bad.explain())
	return letter
}

func (bad reject) explain() string {
	parts := slices.DeleteFunc([]string{bad.reason.Message, bad.reason.Detail, bad.reason.Where}, func(part string) bool { return part == "" })
	return types.Clip(strings.ToValidUTF8(strings.Join(parts, "\n"), "\ufffd"), reasonBytes)
}
