//go:build peers

package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/weirdb/weir/tests/harness"
)

var (
	seed    = flag.Uint64("seed", 1, "the seed of the faults")
	rounds  = flag.Int("rounds", 1, "how often each fault happens")
	running = flag.String("broker", "", "the address of a broker to use, for the tests that do not kill it")

	broker harness.Kafka
)

var startBroker = sync.OnceValue(func() (err error) {
	if broker.Address = *running; *running != "" {
		return nil
	}
	if broker.Dir, err = os.MkdirTemp("", "weir-kafka-"); err != nil {
		return err
	}
	return broker.Start()
})

func TestMain(m *testing.M) {
	defer func() {
		broker.Kill()
		_ = os.RemoveAll(broker.Dir) // It is a temporary folder.
	}()
	harness.Main(m)
}

// A cluster is some nodes on topics of their own.
type cluster struct {
	t     *testing.T
	topic string
	// config is every node's.
	config harness.Config
	// mu is held while a node's address changes.
	mu    sync.Mutex
	nodes []*harness.Server
}

// newCluster starts no node yet. The settings go in the cluster section, and the rest after it.
func newCluster(t *testing.T, settings, rest string) *cluster {
	t.Helper()
	if err := startBroker(); err != nil {
		t.Fatal(err)
	}
	c := &cluster{t: t, topic: "weir-" + rand.Text(), config: harness.Config{Dialled: true}}
	c.config.Deployment = fmt.Sprintf("cluster: {brokers: [%q], topic: %s, failover_after: 1s, %s}\n%s", broker.Address, c.topic, settings, rest)
	return c
}

// grow starts more nodes, all at once.
func (c *cluster) grow(n int) *cluster {
	c.t.Helper()
	failures := make([]error, n)
	var starts sync.WaitGroup
	for i := range n {
		node := c.adopt(&harness.Server{Dir: c.t.TempDir()})
		starts.Go(func() { failures[i] = node.Start() })
	}
	if starts.Wait(); errors.Join(failures...) != nil {
		c.t.Fatal(errors.Join(failures...))
	}
	return c
}

// adopt gives a server the cluster's configuration, and stops it at the end of the test.
func (c *cluster) adopt(node *harness.Server) *harness.Server {
	number := len(c.nodes)
	node.Config, c.nodes = c.config, append(c.nodes, node)
	c.t.Cleanup(func() {
		if err := node.Stop(); err != nil {
			c.t.Error(err)
		}
		if log := node.Log(); c.t.Failed() {
			c.t.Logf("the log of node %d ends:\n%s", number, log[max(0, len(log)-4000):])
		}
	})
	return node
}

func (c *cluster) urls() (urls []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, node := range c.nodes {
		urls = append(urls, node.URL())
	}
	return urls
}

func (c *cluster) connect(node int) *pgx.Conn { return harness.Connect(c.t, c.urls()[node]) }

// restart starts a stopped node. Clients go on using the others meanwhile.
func (c *cluster) restart(node *harness.Server) {
	c.t.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := node.Start(); err != nil {
		c.t.Fatal(err)
	}
}

func (c *cluster) wipe(node *harness.Server) {
	c.t.Helper()
	if err := os.RemoveAll(node.DataDir()); err != nil {
		c.t.Fatal(err)
	}
}

// paused runs during while a node stands still.
func (c *cluster) paused(node *harness.Server, during func()) {
	c.t.Helper()
	if err := syscall.Kill(node.PID(), syscall.SIGSTOP); err != nil {
		c.t.Fatal(err)
	}
	defer func() { _ = syscall.Kill(node.PID(), syscall.SIGCONT) }() // The test's end finds a node that has died.
	during()
}

// holder waits until one of some nodes has a duty.
func (c *cluster) holder(duty string, among ...*harness.Server) (found *harness.Server) {
	c.t.Helper()
	harness.Eventually(c.t, "a node has the duty "+duty, func() bool {
		for _, found = range among {
			if _, metrics := found.Get(c.t, "/metrics"); strings.Contains(metrics, fmt.Sprintf("weir_cluster_duty{duty=%q} 1", duty)) {
				return true
			}
		}
		return false
	})
	return found
}

// everywhere requires the same answer from every node.
func (c *cluster) everywhere(query, want string) {
	c.t.Helper()
	for i := range c.nodes {
		conn := c.connect(i)
		if got := harness.Run(c.t, conn, query); got != want {
			c.t.Errorf("node %d: %s\ngot  %.2000s\nwant %.2000s", i, query, got, want)
		}
		_ = conn.Close(c.t.Context()) // It has served.
	}
}

func (c *cluster) admin() *kadm.Client {
	client, err := kgo.NewClient(kgo.SeedBrokers(broker.Address))
	if err != nil {
		c.t.Fatal(err)
	}
	c.t.Cleanup(client.Close)
	return kadm.NewClient(client)
}

// awaitTrim returns once the journal has lost an offset.
func (c *cluster) awaitTrim(offset float64, meanwhile func()) {
	c.t.Helper()
	admin := c.admin()
	harness.Eventually(c.t, "the journal is trimmed", func() bool {
		meanwhile()
		offsets, _ := admin.ListStartOffsets(c.t.Context(), c.topic) // After a failure they are empty.
		start, _ := offsets.Lookup(c.topic, 0)
		return float64(start.Offset) > offset
	})
}

func (c *cluster) journalEnd() float64 {
	offsets, err := c.admin().ListEndOffsets(c.t.Context(), c.topic)
	if err != nil {
		c.t.Fatal(err)
	}
	end, _ := offsets.Lookup(c.topic, 0)
	return float64(end.Offset)
}

func codeOf(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code
	}
	return fmt.Sprint(err)
}

func try(ctx context.Context, conn *pgx.Conn, statements string) error {
	_, err := conn.PgConn().Exec(ctx, statements).ReadAll()
	return err
}

// fails requires statements to fail with a SQLSTATE, and then ends their transaction.
func fails(t *testing.T, conn *pgx.Conn, statements, code string) {
	t.Helper()
	if err := try(t.Context(), conn, statements); codeOf(err) != code {
		t.Errorf("%s: got %v, want %s", statements, err, code)
	}
	harness.Run(t, conn, "ROLLBACK")
}

func expect(t *testing.T, conn *pgx.Conn, query, want string) {
	t.Helper()
	if got := harness.Run(t, conn, query); got != want {
		t.Errorf("%s\ngot  %s\nwant %s", query, got, want)
	}
}

// refused requires a start to fail for a reason.
func refused(t *testing.T, node *harness.Server, reason string) {
	t.Helper()
	before := len(node.Log())
	if err := node.Start(); err == nil || !strings.Contains(node.Log()[before:], reason) {
		node.Kill()
		t.Errorf("the start is not refused with %q:\n%s", reason, node.Log()[before:])
	}
}
