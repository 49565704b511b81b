package history

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

var (
	seed   = flag.Uint64("seed", 1, "the seed of the first round")
	rounds = flag.Int("rounds", 6, "how many histories to record; in every other one the server is killed")
)

const clients, requests = 6, 100

func TestMain(m *testing.M) { harness.Main(m) }

func TestLinearizable(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	var restarting sync.Mutex
	total := 0
	for round := range uint64(*rounds) {
		harness.Run(t, harness.Connect(t, server.URL()), Schema)
		workload := Workload{Seed: *seed + round, Clients: clients, Requests: requests, Nodes: func() []string {
			restarting.Lock()
			defer restarting.Unlock()
			return []string{server.URL()}
		}}
		workload.Sent = func(count int) {
			if workload.Seed%2 == 0 && count == clients*requests/2 {
				restarting.Lock()
				defer restarting.Unlock()
				if server.Kill(); server.Start() != nil {
					t.Error("the server did not start again")
				}
			}
		}
		history, err := Record(t.Context(), workload)
		if err == nil {
			err = Check(history, filepath.Join(os.TempDir(), fmt.Sprintf("weir-history-%d.html", workload.Seed)))
		}
		if total += len(history); err != nil || len(history) < clients*requests/2 {
			t.Fatalf("seed %d, with %d requests answered: %v", workload.Seed, len(history), err)
		}
	}
	t.Logf("%d requests", total)
}

// Two servers that share nothing are a cluster that does not replicate.
func TestCheckCatchesNodesThatDisagree(t *testing.T) {
	var nodes []string
	for range 2 {
		nodes = append(nodes, harness.Serve(t, harness.Config{}).URL())
		harness.Run(t, harness.Connect(t, nodes[len(nodes)-1]), Schema)
	}
	history, err := Record(t.Context(), Workload{Nodes: func() []string { return nodes }, Clients: 2, Requests: 30})
	if err != nil {
		t.Fatal(err)
	}
	if Check(history, filepath.Join(t.TempDir(), "history.html")) == nil {
		t.Error("the history passed")
	}
}

func TestCheck(t *testing.T) {
	added := state{}.plus(5).view()
	torn := added
	torn.RolledUp = 0
	for _, c := range []struct {
		name     string
		seen     view
		readFrom int64
		passes   bool
	}{
		{"a fresh read", added, 4, true},
		{"an old read during the commit", view{}, 2, true},
		{"an old read after the commit", view{}, 4, false},
		{"a read of two commits", torn, 2, false},
	} {
		err := Check(History{
			{Input: request{add, 5}, Call: 1, Output: reply{}, Return: 3},
			{ClientId: 1, Input: request{kind: read}, Call: c.readFrom, Output: reply{seen: c.seen}, Return: 5},
		}, filepath.Join(t.TempDir(), "history.html"))
		if (err == nil) != c.passes {
			t.Errorf("%s: %v", c.name, err)
		}
	}
}
