//go:build peers

package cluster

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/weirdb/weir/tests/harness"
	"github.com/weirdb/weir/tests/history"
)

// faults are what happens to a node. Each lasts until meanwhile returns.
func (c *cluster) faults() []func(node *harness.Server, meanwhile func()) {
	return []func(*harness.Server, func()){
		func(node *harness.Server, meanwhile func()) { node.Kill(); meanwhile(); c.restart(node) },
		c.paused,
		func(node *harness.Server, meanwhile func()) { node.Kill(); c.wipe(node); meanwhile(); c.restart(node) },
	}
}

func (c *cluster) except(node *harness.Server) []*harness.Server {
	return slices.DeleteFunc(slices.Clone(c.nodes), func(other *harness.Server) bool { return other == node })
}

// awaitMore returns once a count has grown by so much.
func awaitMore(t *testing.T, count *atomic.Int64, more int64) {
	t.Helper()
	want := count.Load() + more
	harness.Eventually(t, "the clients have got further", func() bool { return count.Load() >= want })
}

func TestHistoryAcrossNodes(t *testing.T) {
	const clients, requests = 6, 80
	c := newCluster(t, "", "").grow(3)
	for round := range *rounds * len(c.faults()) {
		harness.Run(t, c.connect(0), history.Schema)
		var sent atomic.Int64
		workload := history.Workload{Nodes: c.urls, Seed: *seed + uint64(round), Clients: clients, Requests: requests, Sent: func(int) { sent.Add(1) }}
		var recorded history.History
		var err error
		var recording sync.WaitGroup
		recording.Go(func() { recorded, err = history.Record(t.Context(), workload); sent.Add(1 << 30) })
		until := func(count int64) func() {
			return func() {
				harness.Eventually(t, "more requests are answered", func() bool { return sent.Load() >= count })
			}
		}
		until(requests)()
		// The clients of the two other nodes alone get that far.
		c.faults()[round%3](c.nodes[(round+round/3)%3], until(3*requests))
		if recording.Wait(); err == nil {
			err = history.Check(recorded, filepath.Join(os.TempDir(), fmt.Sprintf("weir-cluster-history-%d.html", workload.Seed)))
		}
		if err != nil || len(recorded) < clients*requests/2 {
			t.Fatalf("seed %d, with %d requests answered: %v", workload.Seed, len(recorded), err)
		}
	}
}

const batchRows = 20

// writers insert batches of consecutive ids, and retry each under its dedup key until it is acknowledged.
type writers struct {
	*cluster
	taken, acknowledged atomic.Int64
	stopping            atomic.Bool
	running             sync.WaitGroup
}

func (w *writers) write(client int) {
	random := rand.New(rand.NewPCG(*seed, uint64(client)))
	var conn *pgx.Conn
	for !w.stopping.Load() {
		first := (w.taken.Add(1)-1)*batchRows + 1
		var batch strings.Builder
		fmt.Fprintf(&batch, "SET LOCAL weir.dedup_key = '%d'", first)
		for _, stream := range []string{"events", "to_files", "to_postgres", "to_http"} {
			fmt.Fprintf(&batch, "; INSERT INTO %s SELECT generate_series(%d, %d)", stream, first, first+batchRows-1)
		}
		for w.t.Context().Err() == nil && !w.attempt(&conn, w.urls()[random.IntN(len(w.nodes))], batch.String()) {
			time.Sleep(10 * time.Millisecond)
		}
		w.acknowledged.Add(1)
		time.Sleep(5 * time.Millisecond)
	}
}

// attempt leaves a node that does not answer, as a client's timeout would.
func (w *writers) attempt(conn **pgx.Conn, url, statements string) bool {
	ctx, cancel := context.WithTimeout(w.t.Context(), time.Second)
	defer cancel()
	var err error
	if *conn == nil || (*conn).IsClosed() {
		if *conn, err = pgx.Connect(ctx, url); err != nil {
			return false
		}
	}
	err = try(ctx, *conn, statements)
	if code := codeOf(err); len(code) == 5 && err != nil && !slices.Contains([]string{"40001", "08006", "08007", "57P01", "57014"}, code) {
		w.t.Errorf("%s: %v", statements, err)
		return true
	}
	return err == nil
}

// A receiver keeps the body that it first gets under each Idempotency-Key.
type receiver struct {
	mu     sync.Mutex
	bodies map[string]string
	t      *testing.T
}

func (r *receiver) ServeHTTP(_ http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	key := request.Header.Get("Idempotency-Key")
	if earlier, known := r.bodies[key]; known && earlier != string(body) {
		r.t.Errorf("the key %s comes with two different bodies", key)
	}
	r.bodies[key] = string(body)
}

// eachOnce requires the lines that are numbers to be those from 1 to last, in any order.
func eachOnce(t *testing.T, where, lines string, last int64) {
	t.Helper()
	var ids []int64
	for line := range strings.FieldsSeq(lines) {
		if id, err := strconv.ParseInt(line, 10, 64); err == nil {
			ids = append(ids, id)
		}
	}
	count := len(ids)
	slices.Sort(ids)
	if ids = slices.Compact(ids); int64(count) != last || len(ids) != count || ids[0] != 1 || ids[count-1] != last {
		t.Errorf("%s has %d rows, of which %d differ; want the ids from 1 to %d", where, count, len(ids), last)
	}
}

func TestFaultsUnderWriters(t *testing.T) {
	received := &receiver{bodies: map[string]string{}, t: t}
	site := httptest.NewServer(received)
	t.Cleanup(site.Close)
	postgres := harness.Postgres(t)
	c := newCluster(t, "snapshot_every: 200KiB", fmt.Sprintf(`export:
  files: {type: csv, dir: export}
  tables: {type: postgres, url: %q}
  site: {type: http, url: %q, format: csv}`, postgres, site.URL)).grow(3)
	harness.Run(t, c.connect(0), `CREATE STREAM events (id bigint); CREATE STREAM to_files EXPORT TO TARGET files (id bigint);
		CREATE STREAM to_postgres EXPORT TO TARGET tables (id bigint); CREATE STREAM to_http EXPORT TO TARGET site (id bigint);
		CREATE MATERIALIZED VIEW by_key AS SELECT id % 100 AS k, count(*) AS n, sum(id) AS total, lastval(id) AS last FROM events GROUP BY 1;
		CREATE MATERIALIZED VIEW overall AS SELECT sum(n) AS n, sum(total) AS total FROM by_key;
		CREATE STREAM runs AS SELECT sum(id) AS total FROM events WINDOW CLOSE WHEN count(*) >= 7;
		CREATE MATERIALIZED VIEW run_sizes AS SELECT total % 10 AS k, count(*) AS n FROM runs GROUP BY 1`)

	w := &writers{cluster: c}
	for client := range 6 {
		w.running.Go(func() { w.write(client) })
	}
	defer w.running.Wait()
	defer w.stopping.Store(true)
	targets := []string{"target/files", "target/tables", "target/site"}
	for round := range *rounds * len(c.faults()) {
		awaitMore(t, &w.acknowledged, 30)
		victim := c.holder(targets[(round+round/3+int(*seed))%3], c.nodes...)
		c.faults()[round%3](victim, func() {
			for _, target := range targets {
				c.holder(target, c.except(victim)...)
			}
			awaitMore(t, &w.acknowledged, 30)
		})
		c.awaitServing(victim)
	}
	awaitMore(t, &w.acknowledged, 30)
	w.stopping.Store(true)
	w.running.Wait()

	rows := w.acknowledged.Load() * batchRows
	c.everywhere("SELECT * FROM overall", fmt.Sprintf("%d|%d", rows, rows*(rows+1)/2))
	c.everywhere(fmt.Sprintf(`SELECT count(*) FROM by_key JOIN (SELECT id %% 100 AS k, count(*) AS n, sum(id) AS total
		FROM generate_series(1, %d) id GROUP BY 1) input USING (k, n, total)`, rows), "100")
	c.everywhere("SELECT sum(n) FROM run_sizes", fmt.Sprint(rows/7))
	// These depend on the order of the commits.
	for _, query := range []string{"SELECT * FROM by_key ORDER BY k", "SELECT * FROM run_sizes ORDER BY k"} {
		c.everywhere(query, harness.Run(t, c.connect(0), query))
	}
	c.awaitDelivery(3 * rows)
	eachOnce(t, "PostgreSQL", harness.Run(t, harness.Connect(t, postgres), "SELECT id FROM to_postgres"), rows)
	eachOnce(t, "the files", c.finishedFiles(), rows)
	var bodies strings.Builder
	for _, body := range received.bodies {
		bodies.WriteString(body)
	}
	eachOnce(t, "the receiver", bodies.String(), rows)
}

// awaitServing waits for a node that may be starting again from a snapshot.
func (c *cluster) awaitServing(node *harness.Server) {
	harness.Eventually(c.t, "the node answers", func() bool {
		conn, err := pgx.Connect(c.t.Context(), node.URL())
		if err != nil {
			return false
		}
		defer conn.Close(c.t.Context())
		return try(c.t.Context(), conn, "SELECT * FROM weir_exports") == nil
	})
}

// awaitDelivery returns once every node knows that so many rows are delivered, and has freed them.
func (c *cluster) awaitDelivery(rows int64) {
	for i := range c.nodes {
		conn := c.connect(i)
		harness.Eventually(c.t, "all rows are delivered", func() bool {
			return harness.Run(c.t, conn, "SELECT sum(delivered_rows), sum(backlog_bytes) FROM weir_exports") == fmt.Sprint(rows, "|0")
		})
	}
}

// finishedFiles has every file finished, and returns the content of those in all nodes' folders.
func (c *cluster) finishedFiles() string {
	harness.Run(c.t, c.connect(0), "DROP STREAM to_files")
	read := func() (content string) {
		for _, node := range c.nodes {
			paths, _ := filepath.Glob(filepath.Join(node.Dir, "export", "to_files-*")) // The pattern is well formed.
			for _, path := range paths {
				data, err := os.ReadFile(path)
				if err != nil {
					c.t.Fatal(err)
				}
				content += string(data)
			}
		}
		return content
	}
	rows, _ := strconv.Atoi(harness.Run(c.t, c.connect(0), "SELECT n FROM overall")) // It is a count.
	harness.Eventually(c.t, "the files are finished", func() bool {
		content := read()
		return strings.Count(content, "\n")-strings.Count(content, "id") >= rows
	})
	return read()
}

func TestRefreshOnTheNodeThatHasTheFiles(t *testing.T) {
	c := newCluster(t, "", "export: {files: {type: csv, dir: export}}").grow(2)
	harness.Run(t, c.connect(0), "CREATE STREAM s EXPORT TO TARGET files (k int); INSERT INTO s VALUES (1), (2)")
	harness.Run(t, c.connect(1), "INSERT INTO s VALUES (3); CREATE MATERIALIZED VIEW v AS SELECT sum(k) FROM s")
	c.awaitDelivery(3)
	holder := c.holder("target/files", c.nodes...)
	fails(t, harness.Connect(t, c.except(holder)[0].URL()), "REFRESH MATERIALIZED VIEW v FROM TARGET files", "55000")
	harness.Run(t, harness.Connect(t, holder.URL()), "REFRESH MATERIALIZED VIEW v FROM TARGET files")
	c.everywhere("SELECT * FROM v", "6")
}
