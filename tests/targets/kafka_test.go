//go:build peers

package targets

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/weirdb/weir/tests/harness"
)

// A topic is on a broker of its own. In an outage it is compacted, and so takes no message without a key.
type topic struct {
	t      *testing.T
	broker *harness.Kafka
	admin  *kadm.Client
	name   string
}

func topics(t *testing.T) receiver {
	broker := &harness.Kafka{Dir: t.TempDir()}
	must(t, broker.Start())
	t.Cleanup(broker.Kill)
	admin, err := kadm.NewOptClient(kgo.SeedBrokers(broker.Address))
	must(t, err)
	t.Cleanup(admin.Close)
	return &topic{t: t, broker: broker, admin: admin}
}

// renew deletes the cursors too, since each server is a copy of the same one.
func (k *topic) renew() string {
	groups, err := k.admin.ListGroups(k.t.Context())
	must(k.t, err)
	deleted, err := k.admin.DeleteGroups(k.t.Context(), groups.Groups()...)
	must(k.t, errors.Join(err, deleted.Error()))
	k.name += "t"
	_, err = k.admin.CreateTopic(k.t.Context(), 1, 1, nil, k.name)
	must(k.t, err)
	return declare(fmt.Sprintf("type: kafka, brokers: [%s], topic: %s", k.broker.Address, k.name))
}

func (k *topic) setPolicy(policy string) {
	harness.AlterTopic(k.t, k.admin, k.name, "cleanup.policy", policy)
}

func (k *topic) down() bool {
	k.setPolicy("compact")
	return true
}

func (k *topic) up() { k.setPolicy("delete") }

// check reads up to a message of its own, which comes after all of weir's.
func (k *topic) check(want []row) {
	client, err := kgo.NewClient(kgo.SeedBrokers(k.broker.Address), kgo.ConsumeTopics(k.name), kgo.DefaultProduceTopic(k.name),
		kgo.FetchIsolationLevel(kgo.ReadCommitted()), kgo.FetchMaxWait(50*time.Millisecond), kgo.DisableClientMetrics())
	must(k.t, err)
	defer client.Close()
	ctx, cancel := context.WithTimeout(k.t.Context(), time.Minute)
	defer cancel()
	must(k.t, client.ProduceSync(ctx, kgo.StringRecord("end")).FirstErr())
	for got := []row(nil); ; must(k.t, ctx.Err()) {
		for message := range client.PollFetches(ctx).RecordsAll() {
			if string(message.Value) == "end" {
				expectRows(k.t, got, want)
				return
			}
			got = append(got, rowOf(k.t, strings.Split(string(message.Value), ",")...))
		}
	}
}
