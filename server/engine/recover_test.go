package engine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/weirdb/weir/storage/storagetest"
)

const totalsSchema = `
	CREATE STREAM s (k text, x int);
	CREATE MATERIALIZED VIEW v AS SELECT k, count(*), sum(x), max(x::text) FROM s GROUP BY k;
	CREATE MATERIALIZED VIEW total AS SELECT count(*) FROM s`

type totals map[string]struct {
	rows, sum int
	greatest  string
}

func randomKey(random *rand.Rand) string {
	n := random.IntN(6000)
	return strings.Repeat("k", n%20) + fmt.Sprint(n)
}

// insert returns an INSERT of random rows, which it adds to the model.
func (m totals) insert(random *rand.Rand) string {
	var values []string
	for range 1 + random.IntN(500) {
		key, x := randomKey(random), random.IntN(100)
		group := m[key]
		group.rows, group.sum, group.greatest = group.rows+1, group.sum+x, max(group.greatest, fmt.Sprint(x))
		m[key], values = group, append(values, fmt.Sprintf("('%s', %d)", key, x))
	}
	return "INSERT INTO s VALUES " + strings.Join(values, ",")
}

func (m totals) rows(keep func(key string) bool) (rows []string) {
	for key, group := range m {
		if keep(key) {
			rows = append(rows, fmt.Sprintf("%s|%d|%d|%s", key, group.rows, group.sum, group.greatest))
		}
	}
	slices.Sort(rows)
	return rows
}

func (m totals) compare(t *testing.T, txn *Txn, random *rand.Rand) {
	t.Helper()
	if got, want := run(t, txn, "SELECT * FROM v"), m.rows(func(string) bool { return true }); !slices.Equal(got, want) {
		t.Fatalf("the view's %d groups differ from the model's %d", len(got), len(want))
	}
	keys := []string{randomKey(random), randomKey(random), randomKey(random)}
	got := run(t, txn, "SELECT * FROM v WHERE k IN ('"+strings.Join(keys, "','")+"')")
	if want := m.rows(func(key string) bool { return slices.Contains(keys, key) }); !slices.Equal(got, want) {
		t.Fatalf("lookup: got %q, want %q", got, want)
	}
	count := 0
	for _, group := range m {
		count += group.rows
	}
	if got := run(t, txn, "SELECT * FROM total"); got[0] != fmt.Sprint(count) {
		t.Fatalf("total: got %s, want %d", got[0], count)
	}
}

// interruptCheckpoint writes the changed groups as a checkpoint would, but stops before its mark, as a crash could.
func interruptCheckpoint(db *Database) {
	db.state.mu.Lock()
	defer db.state.mu.Unlock()
	for _, groups := range db.state.stores {
		if checkpoint := groups.Checkpoint(); checkpoint != nil {
			batch := db.store.NewBatch()
			checkpoint.Write(batch, db.state.commit.Load(), func() bool { batch.Commit(true); return true })
		}
	}
}

func TestViewsSurviveEvictionCheckpointsAndPowerLoss(t *testing.T) {
	for seed, memory := range []int64{1 << 30, 512 << 10} {
		random, files, model := rand.New(rand.NewPCG(uint64(seed), 0)), storagetest.New(), totals{}
		db := openDatabase(t, Options{Dir: "data", FS: files, Memory: memory})
		commit(t, db, totalsSchema)
		evicted := false
		for range 60 {
			txn := db.Begin(TxnOptions{})
			run(t, txn, model.insert(random))
			txn.Savepoint()
			run(t, txn, model.insert(random))
			model.compare(t, txn, random)
			check(t, txn.Commit(t.Context()))

			if step := random.IntN(6); step < 3 {
				if step == 0 {
					check(t, db.checkpointer.stop())
					db.checkpointer.cacheBudget = 1 << 30
					commit(t, db, model.insert(random))
					interruptCheckpoint(db)
					db.checkpointer.stopped <- nil
				}
				files = files.AfterPowerLoss()
				check(t, db.Close())
				db = openDatabase(t, Options{Dir: "data", FS: files, Memory: memory})
			}
			reader := db.Begin(TxnOptions{})
			model.compare(t, reader, random)
			reader.Rollback()
			view, _ := db.Catalog().Scope([]string{"public"}).Find("", "v")
			if got := db.Stats(view).Rows; got != int64(len(model)) {
				t.Fatalf("the view counts %d groups of %d", got, len(model))
			}
			evicted = evicted || len(model) > 5000 && db.state.cacheBytes.Load() < 256<<10
		}
		if check(t, db.Close()); evicted != (memory < 1<<20) {
			t.Errorf("with %d bytes of memory, evicted is %t", memory, evicted)
		}
	}
}

func TestReadersSeeEveryRelationAtOneCommit(t *testing.T) {
	db := openDatabase(t, Options{Dir: "data", FS: storagetest.New()})
	commit(t, db, totalsSchema+"; CREATE TABLE t (n int); INSERT INTO t VALUES (0)")
	const clients, commits = 4, 150
	var running sync.WaitGroup
	for client := range clients {
		running.Go(func() {
			for i := range commits {
				commit(t, db, fmt.Sprintf("INSERT INTO s VALUES ('%d', 1); UPDATE t SET n = n + 1", client*i))
				got := commit(t, db, "SELECT n - count, n - (SELECT sum(count) FROM v) FROM t, total")
				if got[0] != "0|0" {
					t.Errorf("the table and the views differ by %s", got[0])
				}
			}
		})
	}
	running.Wait()
	if got := commit(t, db, "SELECT n FROM t"); got[0] != fmt.Sprint(clients*commits) {
		t.Errorf("got %s updates, want %d", got[0], clients*commits)
	}
	check(t, db.Close())
}
