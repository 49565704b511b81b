package deploy

import (
	"strings"
	"testing"
	"time"
)

func readCluster(text string) (*Deployment, error) {
	return (&reader{path: "d.yaml", env: func(string) (string, bool) { return "", false }}).deployment([]byte(text))
}

func TestClusterSection(t *testing.T) {
	d, err := readCluster("cluster: {brokers: [127.0.0.1:9092], topic: weir-journal, failover_after: 3s}")
	if err != nil {
		t.Fatal(err)
	}
	if c := d.Cluster; c.SnapshotEvery != DefaultSnapshotEvery || c.FailoverAfter != 3*time.Second {
		t.Errorf("got %+v", c)
	}
	if got := d.Describe(); len(got) != 1 || got[0] != "cluster: topics weir-journal and weir-journal-snapshots at 127.0.0.1:9092" {
		t.Errorf("it is described as %q", got)
	}
	for settings, want := range map[string]string{
		"topic: a, failover_after: 1ms":      "is less than 500ms",
		"topic: a/b":                         "is not the name of a topic",
		"topic: " + strings.Repeat("a", 245): "leaves no room",
		"snapshot_every: 1GiB":               "needs both brokers and topic",
	} {
		if _, err := readCluster("cluster: {brokers: [127.0.0.1:9092], " + settings + "}"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", settings, err, want)
		}
	}
}
