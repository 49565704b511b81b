package crash

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weirdb/weir/tests/harness"
)

var (
	seed  = flag.Uint64("seed", 1, "picks the workload, the faults and the moments of the kills")
	kills = flag.Int("kills", 15, "how often to kill the server")
)

func TestMain(m *testing.M) { harness.Main(m) }

func TestKills(t *testing.T) {
	t.Logf("seed %d", *seed)
	random := rand.New(rand.NewPCG(*seed, 0))
	server := harness.Serve(t, harness.Config{Deployment: deployment})
	files := newFolder(t, server.Dir)
	harness.Run(t, harness.Connect(t, server.URL()), schema)
	writers := []*writer{{run: (*writer).small}, {run: (*writer).small}, {run: (*writer).mixed}, {run: (*writer).mixed}, {run: (*writer).bulk}}
	for _, w := range writers {
		w.random = rand.New(rand.NewPCG(random.Uint64(), 0))
	}

	var clock atomic.Int64
	var committed map[int64]*transaction
	for round := range *kills {
		var running sync.WaitGroup
		for _, w := range writers {
			running.Go(func() { w.work(t, server.URL(), &clock) })
		}
		if round == 0 {
			harness.Eventually(t, "every writer has committed", func() bool {
				return t.Failed() || !slices.ContainsFunc(writers, func(w *writer) bool { return w.acknowledged.Load() == 0 })
			})
		}
		for range 1 + random.IntN(4) {
			[]func(){files.breakIt, files.mend, files.mend, files.consume}[random.IntN(4)]()
			time.Sleep(time.Duration(random.IntN(120_000)) * time.Microsecond)
		}
		server.Kill()
		running.Wait()
		must(t, server.Start())
		if random.IntN(4) == 0 {
			server.Crash(t) // while it takes up its export again
		}
		committed = checkViews(t, server, writers, committed)
	}

	files.mend()
	awaitDelivery(t, server)
	must(t, server.Stop())
	checkFiles(t, files, committed)
}

func awaitDelivery(t *testing.T, server *harness.Server) {
	conn := harness.Connect(t, server.URL())
	harness.Eventually(t, "every row is delivered", func() bool {
		return harness.Run(t, conn, "SELECT stream FROM weir_exports WHERE backlog_bytes > 0") == ""
	})
}

// checkViews requires that each transaction is whole or absent, and whole if it
// was acknowledged or has been seen before. It returns those that are there.
func checkViews(t *testing.T, server *harness.Server, writers []*writer, seen map[int64]*transaction) map[int64]*transaction {
	conn := harness.Connect(t, server.URL())
	byID := func(query string) map[string]string {
		rows := map[string]string{}
		for _, line := range strings.Fields(harness.Run(t, conn, query)) {
			id, rest, _ := strings.Cut(line, "|")
			rows[id] = rest
		}
		return rows
	}
	groups, ledger := byID("SELECT txn, events, total FROM by_txn"), byID("SELECT txn FROM ledger")
	committed, rows := map[int64]*transaction{}, 0
	for _, w := range writers {
		for _, txn := range w.history {
			id := strconv.FormatInt(txn.id, 10)
			group, present := groups[id]
			_, inLedger := ledger[id]
			switch {
			case inLedger != (present && txn.inLedger):
				t.Fatalf("%+v: in the view %v, in the table %v", *txn, present, inLedger)
			case !present && (txn.acknowledged > 0 || seen[txn.id] != nil):
				t.Fatalf("%+v is lost", *txn)
			case present && (txn.rolledBack || group != fmt.Sprintf("%d|%d", txn.rows, txn.rows*(txn.rows+1)/2)):
				t.Fatalf("%+v has the count and sum %s", *txn, group)
			case present:
				committed[txn.id], rows = txn, rows+txn.rows
			}
		}
	}
	got := harness.Run(t, conn, "SELECT events, committed_rows FROM overall, weir_exports")
	if want := fmt.Sprintf("%d|%d", rows, rows); got != want || len(groups) != len(committed) {
		t.Fatalf("the other view and the outbox have %s rows, want %s; %d groups for %d transactions", got, want, len(groups), len(committed))
	}
	return committed
}

// checkFiles requires that the files hold each committed transaction once, in
// one piece, and before every transaction that started after it was acknowledged.
func checkFiles(t *testing.T, files folder, committed map[int64]*transaction) {
	var txn *transaction
	var row, n int
	var latestStart int64
	files.taken(func(name, content string) {
		rest, ok := strings.CutPrefix(content, "txn,n,note\n")
		if !ok || rest == "" || !strings.HasSuffix(name, fmt.Sprintf("-%020d.csv", row+1)) {
			t.Fatalf("after row %d comes %s: %.60q", row, name, content)
		}
		for ; rest != ""; row++ {
			if txn == nil || n == txn.rows {
				id, _ := strconv.ParseInt(rest[:max(0, strings.IndexByte(rest, ','))], 10, 64)
				if txn, n = committed[id], 0; txn == nil {
					t.Fatalf("%s repeats a transaction, or has one that the views lack: %.60q", name, rest)
				}
				if txn.acknowledged > 0 && txn.acknowledged < latestStart {
					t.Fatalf("%s has %+v after transaction %d", name, *txn, latestStart)
				}
				delete(committed, id)
				latestStart = max(latestStart, id)
			}
			n++
			if rest, ok = strings.CutPrefix(rest, fmt.Sprintf("%d,%d,%s\n", txn.id, n, quotedNote)); !ok {
				t.Fatalf("%s: row %d of %+v is %.60q", name, n, *txn, rest)
			}
		}
	})
	if txn == nil || n != txn.rows || len(committed) > 0 {
		t.Fatalf("the files end at row %d of %+v, and lack %d transactions", n, txn, len(committed))
	}
	t.Logf("%d rows in %d files", row, len(files.names("taken")))
}
