//go:build peers

package kafka

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strconv"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
)

// isBad picks the messages that are no numbers.
func isBad(id int) bool { return id%997 == 0 }

// feed sends the numbers from 1 until it is stopped, and then returns the last.
func feed(c *client, topic string, partitions int) (stop func() int) {
	var stopping atomic.Bool
	last := make(chan int)
	go func() {
		id := 0
		for ; !stopping.Load(); time.Sleep(10 * time.Millisecond) {
			for range 50 {
				id++
				value := fmt.Sprint(id, ",", id%7)
				if isBad(id) {
					value = fmt.Sprint(id)
				}
				c.Produce(c.t.Context(), &kgo.Record{Topic: topic, Partition: int32(id % partitions), Value: []byte(value)}, func(_ *kgo.Record, err error) {
					if err != nil && c.t.Context().Err() == nil {
						c.t.Error(err)
					}
				})
			}
		}
		last <- id
	}()
	c.t.Cleanup(func() { stopping.Store(true) })
	return func() int {
		stopping.Store(true)
		id := <-last
		ctx, cancel := context.WithTimeout(c.t.Context(), time.Minute)
		defer cancel()
		must(c.t, c.Flush(ctx))
		return id
	}
}

const relay = `CREATE STREAM s PARTITION ON COLUMN k EXPORT TO TARGET out (id integer, k integer);
	CREATE MATERIALIZED VIEW v AS SELECT count(*), count(DISTINCT id) AS different, sum(id) FROM s`

// checkRelay fails unless each good message up to last is in the view once and in the topic out once, and each bad one is a dead letter.
func checkRelay(t *testing.T, w *weir, in, out string, partitions, last int) {
	bad := last / 997
	good, sum := last-bad, last*(last+1)/2-997*bad*(bad+1)/2
	w.await(fmt.Sprint("SELECT different = ", good, " FROM v"), "t")
	w.await("SELECT committed_rows = delivered_rows AND lag = 0 FROM weir_exports, weir_imports", "t")
	expect(t, w.run("TABLE v"), fmt.Sprint(good, "|", good, "|", sum))

	// A last row for each key comes after any that was sent twice.
	w.run("INSERT INTO s SELECT 0, k FROM generate_series(0, 6) k")
	homes, latest, ends := map[string]int32{}, map[[2]int]int{}, 0
	for _, message := range consume(t, out, good+7) {
		var id, k int
		_, err := fmt.Sscanf(string(message.Value), "%d,%d", &id, &k)
		must(t, err)
		if home, known := homes[string(message.Key)]; string(message.Key) != strconv.Itoa(k) || known && home != message.Partition {
			t.Fatalf("row %d has the key %s, in partition %d", id, message.Key, message.Partition)
		}
		lane := [2]int{id % partitions, k}
		if id == 0 {
			ends++
		} else if id <= latest[lane] {
			t.Fatalf("row %d comes after row %d", id, latest[lane])
		}
		homes[string(message.Key)], latest[lane], sum = message.Partition, max(id, latest[lane]), sum-id
	}
	if sum != 0 || ends != 7 {
		t.Errorf("the exported rows are off by %d, with %d last rows", sum, ends)
	}
	letters := map[string]bool{}
	for n := bad; len(letters) < bad; n++ {
		for _, letter := range consume(t, in+"-dead-letters", n) {
			letters[string(letter.Value)] = true
		}
	}
	t.Logf("%d rows, and %d bad messages", good, bad)
}

// TestKills relays a topic through a stream to another, while weir and the broker are killed. It has the broker to itself.
func TestKills(t *testing.T) {
	const partitions = 3
	c, random := newClient(t), rand.New(rand.NewPCG(1, 2))
	c.create("in", partitions)
	w := serve(t, importing("topic: in, into: s")+exporting("topic: out, partitions: 2"))
	w.run(relay)
	stop := feed(c, "in", partitions)
	awaitProgress := func() {
		const both = "SELECT count, delivered_rows FROM v, weir_exports"
		var imported, delivered int
		_, err := fmt.Sscanf(w.run(both), "%d|%d", &imported, &delivered)
		must(t, err)
		w.await(fmt.Sprintf("SELECT count > %d AND delivered_rows > %d FROM (%s) b", imported, delivered, both), "t")
	}
	for round := range 9 {
		awaitProgress()
		time.Sleep(time.Duration(random.IntN(600)) * time.Millisecond)
		if round != 2 && round != 6 {
			w.crash()
			continue
		}
		broker.Kill()
		w.await("SELECT last_error IS NOT NULL FROM weir_imports", "t")
		// The first time weir lives through the outage, and the second it starts during one.
		if round == 6 {
			w.crash()
		}
		must(t, broker.Start())
	}
	checkRelay(t, w, "in", "out", partitions, stop())
}

// TestCluster relays through two nodes, which share the partitions and take turns at the target, while each is killed.
func TestCluster(t *testing.T) {
	t.Parallel()
	const partitions = 4
	c := newClient(t)
	c.create("shared", partitions)
	deployment := importing("topic: shared, into: s") + exporting("topic: shared-out, partitions: 2") + clustering("journal")
	first := serve(t, deployment)
	first.run(relay)
	second, stop := serve(t, deployment), feed(c, "shared", partitions)
	awaitShare := func(w *weir) {
		w.await("SELECT imported_rows > 1000 + "+w.run("SELECT imported_rows FROM weir_imports")+" FROM weir_imports", "t")
	}
	awaitShare(second)
	awaitShare(first)
	first.crash()
	awaitShare(first)
	second.Kill()
	checkRelay(t, first, "shared", "shared-out", partitions, stop())
}

// A node that wakes from a pause asks for messages that another has imported, and that Kafka has deleted since.
func TestNoLossBehindAnotherNode(t *testing.T) {
	t.Parallel()
	c := newClient(t)
	c.create("behind", 1)
	c.send("behind", 0, "1")
	deployment := importing("topic: behind, into: s") + clustering("behind-journal")
	first := serve(t, deployment)
	first.run(totals)
	first.await("TABLE v", "1|1")
	must(t, syscall.Kill(first.PID(), syscall.SIGSTOP))
	defer func() { _ = syscall.Kill(first.PID(), syscall.SIGCONT) }() // The test's end finds a node that has died.
	second := serve(t, deployment)
	time.Sleep(time.Second) // The broker answers the paused node's last fetch, with nothing.
	c.send("behind", 0, "2", "3")
	second.await("TABLE v", "3|6")
	c.deleteBefore("behind", 3)
	must(t, second.Stop())

	must(t, syscall.Kill(first.PID(), syscall.SIGCONT))
	c.send("behind", 0, "4")
	first.await("TABLE v", "4|10")
}
