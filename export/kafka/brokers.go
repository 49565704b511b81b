package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/export/target"
)

const (
	// retryTime is how long a client repeats a request by itself. Its caller tries again too, and shows the failure meanwhile.
	retryTime = 3 * time.Second
	// retryPause is between those repeats.
	retryPause = 100 * time.Millisecond
)

// NewClient returns a client that reports an outage soon. It does not connect yet.
func NewClient(brokers *deploy.Kafka, options ...kgo.Opt) (*kgo.Client, error) {
	return kgo.NewClient(append(append(brokers.Options(),
		kgo.RetryTimeout(retryTime), kgo.RetryBackoffFn(func(int) time.Duration { return retryPause }), kgo.MetadataMinAge(retryPause),
	), options...)...)
}

// Aim has a new client start at the first of the brokers to answer. By itself it would pick any, and
// wait out one whose machine has died. It suits clients that are replaced after a failure.
func Aim(ctx context.Context, client *kgo.Client, brokers *deploy.Kafka) error {
	seeds := client.SeedBrokers()
	if len(seeds) == 1 {
		return nil
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	failures, ended := make([]error, len(seeds)), make(chan int, len(seeds))
	for i, seed := range seeds {
		go func() {
			_, failures[i] = seed.Request(ctx, kmsg.NewPtrApiVersionsRequest())
			ended <- i
		}()
	}
	for range seeds {
		if i := <-ended; failures[i] == nil {
			return client.UpdateSeedBrokers(brokers.Brokers[i])
		}
	}
	return failures[0]
}

// Explain shortens a client's error, so that a failure reads the same each time.
func Explain(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("the brokers do not answer")
	}
	// The client has its own words, about TLS and SASL, for a connection that never worked.
	if _, atOnce := errors.AsType[*kgo.ErrFirstReadEOF](err); !atOnce && errors.Is(err, io.EOF) {
		return errors.New("a broker has closed the connection")
	}
	return cmp.Or(target.NetworkFailure(err), err)
}

// DescribeTopic asks the brokers, and no cache. If the topic does not exist, the error is kerr.UnknownTopicOrPartition.
func DescribeTopic(ctx context.Context, client *kgo.Client, name string) (*kmsg.MetadataResponseTopic, error) {
	request := kmsg.NewPtrMetadataRequest()
	request.Topics = []kmsg.MetadataRequestTopic{{Topic: &name}}
	response, err := request.RequestWith(ctx, client)
	if err != nil {
		return nil, err
	}
	if len(response.Topics) != 1 {
		return nil, fmt.Errorf("the brokers do not describe the topic %q", name)
	}
	if err := kerr.ErrorForCode(response.Topics[0].ErrorCode); err != nil {
		return nil, fmt.Errorf("topic %q: %w", name, err)
	}
	return &response.Topics[0], nil
}

// EnsureTopic creates a topic that is missing, with the brokers' number of replicas, and with 0 partitions theirs too.
// It asks first, since the right to create is needed only then.
func EnsureTopic(ctx context.Context, client *kgo.Client, name string, partitions int32) error {
	if _, err := DescribeTopic(ctx, client, name); !errors.Is(err, kerr.UnknownTopicOrPartition) {
		return err
	}
	_, err := kadm.NewClient(client).CreateTopic(ctx, cmp.Or(partitions, -1), -1, nil, name)
	if err != nil && !errors.Is(err, kerr.TopicAlreadyExists) {
		return fmt.Errorf("cannot create the topic %q: %w", name, err)
	}
	return nil
}

// TopicSettings returns all of a topic's settings, also those that it has from the brokers.
func TopicSettings(ctx context.Context, client *kgo.Client, name string) (map[string]string, error) {
	configs, err := kadm.NewClient(client).DescribeTopicConfigs(ctx, name)
	if err != nil {
		return nil, err
	}
	config, err := configs.On(name, func(config *kadm.ResourceConfig) error { return config.Err })
	settings := map[string]string{}
	for _, setting := range config.Configs {
		settings[setting.Key] = setting.MaybeValue()
	}
	return settings, err
}

// escape spells a name with the characters that a topic may have. Any other byte, and a dash, becomes a dash and two hex digits.
func escape(name string) string {
	var escaped strings.Builder
	for _, c := range []byte(name) {
		if 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '.' {
			escaped.WriteByte(c)
		} else {
			fmt.Fprintf(&escaped, "-%02X", c)
		}
	}
	return escaped.String()
}
