package harness

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/twmb/franz-go/pkg/kadm"
)

// AlterTopic changes a topic's setting, and returns once the broker acts on it.
func AlterTopic(t testing.TB, admin *kadm.Client, topic, name, value string) {
	t.Helper()
	// A broker shows a change before it applies it, but applies it before it shows the next.
	for _, change := range []kadm.AlterConfig{{Name: name, Value: &value}, {Name: "segment.jitter.ms", Value: new(strconv.Itoa(1 + rand.IntN(1e6)))}} {
		if _, err := admin.AlterTopicConfigs(t.Context(), []kadm.AlterConfig{change}, topic); err != nil {
			t.Fatal(err)
		}
		Eventually(t, "the broker shows "+change.Name, func() bool {
			found, err := admin.DescribeTopicConfigs(t.Context(), topic)
			return err == nil && slices.ContainsFunc(found[0].Configs, func(c kadm.Config) bool { return c.Key == change.Name && c.MaybeValue() == *change.Value })
		})
	}
}
