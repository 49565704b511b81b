package engine

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/storage"
)

// A testJournal stands in for Kafka, and has the clock that all its nodes go by.
type testJournal struct {
	proposals [][]byte
	mu        sync.Mutex
	now       time.Time
}

func (j *testJournal) clock() time.Time {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.now
}

func (j *testJournal) pass(d time.Duration) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.now = j.now.Add(d)
}

// A testNode applies the journal only when it appends or is told to, and has no duty.
type testNode struct {
	*testJournal
	t           testing.TB
	options     Options
	db          *Database
	verdicts    []string
	lastVerdict error
}

func (j *testJournal) newNode(t testing.TB) *testNode {
	n := &testNode{testJournal: j, t: t}
	n.options = Options{Dir: t.TempDir(), Clock: j.clock, Cluster: n, Logger: slog.New(slog.DiscardHandler)}
	store, err := storage.Open(storage.Options{Dir: n.options.Dir, Logger: n.options.Logger})
	n.must(err)
	WriteMembership(store, Membership{Cluster: "test"})
	n.must(store.Close())
	n.restart()
	t.Cleanup(func() { n.must(n.db.Close()) })
	return n
}

func (n *testNode) must(err error) {
	if n.t.Helper(); err != nil {
		n.t.Fatal(err)
	}
}

func (n *testNode) restart() {
	if n.db != nil {
		n.must(n.db.Close())
	}
	var err error
	n.db, err = Open(n.options)
	n.must(err)
}

// apply gives the engine up to so many proposals at once.
func (n *testNode) apply(most int) {
	var entries []Entry
	for next := len(n.verdicts); next < len(n.proposals) && len(entries) < most; next++ {
		data := n.proposals[next]
		entries = append(entries, Entry{Open: func() Source { return bytes.NewReader(data) }, Size: int64(len(data)), Place: Place{Next: int64(next + 1)}})
	}
	for len(entries) > 0 {
		count, err := n.db.Apply(entries)
		n.must(err)
		for _, entry := range entries[:count] {
			n.lastVerdict, n.verdicts = entry.Verdict, append(n.verdicts, fmt.Sprint(entry.Verdict))
		}
		entries = entries[count:]
	}
}

func (n *testNode) Append(_ context.Context, write func(io.Writer) error) error {
	var out bytes.Buffer
	if err := write(&out); err != nil {
		return err
	}
	n.proposals = append(n.proposals, out.Bytes())
	n.apply(len(n.proposals))
	return n.lastVerdict
}

func (*testNode) Sync(context.Context) error   { return nil }
func (*testNode) Seek(context.Context, string) {}
func (*testNode) Term(string) int64            { return 0 }
func (*testNode) Resign(string, int64)         {}
func (*testNode) Close()                       {}

const replicatedSchema = `
	CREATE STREAM s EXPORT TO TARGET later (k int, v int, ts timestamptz DEFAULT now());
	CREATE MATERIALIZED VIEW by_key AS SELECT k, sum(v) AS v, lastval(v) AS last, count(DISTINCT v) AS different FROM s GROUP BY k;
	CREATE MATERIALIZED VIEW total AS SELECT sum(v) AS v FROM by_key;
	CREATE MATERIALIZED VIEW recent AS SELECT k, count(*) AS n FROM s WHERE ts > now() - interval '10 hours' GROUP BY k;
	CREATE MATERIALIZED VIEW hourly MIGRATE TO TARGET later USING TTL 5 HOURS ON COLUMN hour AS
		SELECT date_trunc('hour', ts) AS hour, count(*) AS n FROM s GROUP BY 1;
	CREATE STREAM runs AS SELECT k, sum(v) AS v FROM s GROUP BY k WINDOW CLOSE WHEN sum(v) > 100;
	CREATE MATERIALIZED VIEW last_run AS SELECT count(*) AS n, lastval(v) AS v FROM runs;
	CREATE STREAM key_changes AS CHANGES OF by_key;
	CREATE STREAM key_runs AS SELECT firstval(k) AS first, lastval(k) AS last FROM key_changes WINDOW CLOSE WHEN count(*) >= 3;
	CREATE MATERIALIZED VIEW key_order AS SELECT first, last, count(*) AS n FROM key_runs GROUP BY 1, 2;
	CREATE TABLE t (k int PRIMARY KEY, v int, s text); CREATE INDEX ON t (v);
	CREATE STREAM changed EXPORT TO TARGET later AS CHANGES OF t;
	CREATE MATERIALIZED VIEW last_change AS SELECT weir_op, count(*) AS n, lastval(v) AS v FROM changed GROUP BY 1`

func randomStatement(random *rand.Rand, serial int) string {
	k, v := random.IntN(4), random.IntN(60)
	switch random.IntN(13) {
	case 0:
		return fmt.Sprintf("DELETE FROM by_key WHERE k = %d", k)
	case 1, 2, 3:
		return fmt.Sprintf("INSERT INTO t VALUES (%d, %d, 'row') ON CONFLICT (k) DO UPDATE SET v = t.v + excluded.v", k, v)
	case 4:
		return fmt.Sprintf("DELETE FROM t WHERE k = %d", k)
	case 5:
		return "TRUNCATE by_key"
	case 6:
		return fmt.Sprintf("CREATE MATERIALIZED VIEW extra_%d AS SELECT count(*) FROM %s", serial, []string{"s", "t", "by_key"}[k%3])
	}
	return fmt.Sprintf("INSERT INTO s VALUES (%d, %d), (%d, 1)", k, v, v%4)
}

// writeRandomly has some nodes commit, each on what it has applied so far.
func writeRandomly(t *testing.T, random *rand.Rand, writers []*testNode, commits int) {
	commit(t, writers[0].db, replicatedSchema)
	for _, n := range writers {
		n.apply(1)
	}
	for serial := range commits {
		n := writers[random.IntN(len(writers))]
		n.apply(random.IntN(4))
		if n.pass(time.Duration(random.IntN(60)) * time.Minute); random.IntN(10) == 0 {
			n.db.Sweep(t.Context())
		}
		txn := n.db.Begin(TxnOptions{})
		if run(t, txn, randomStatement(random, serial)); random.IntN(4) == 0 {
			check(t, txn.SetDedupKey(1, fmt.Sprint(random.IntN(3))))
		} else if random.IntN(8) == 0 {
			at, _, err := n.db.Position("offset")
			check(t, err)
			txn.Move("offset", at, int64(serial))
		}
		_ = txn.Commit(t.Context()) // The verdicts are compared.
	}
}

func (n *testNode) describe(t *testing.T) (lines []string) {
	for relation := range n.db.Catalog().NamedRelations() {
		if relation.HasGroups() && relation.Derivation == nil || isTable(relation) {
			lines = append(lines, fmt.Sprint(relation.Name, commit(t, n.db, "SELECT * FROM "+relation.Name)))
		}
	}
	for _, route := range n.db.Exports() {
		lines = append(lines, fmt.Sprint(route.Stream, route.CommittedRows))
	}
	return lines
}

// Nodes differ in how they cut the journal into groups, and in when they restart. Neither may show.
func TestNodesAgreeHoweverTheyApply(t *testing.T) {
	for seed := range uint64(2) {
		random, journal := rand.New(rand.NewPCG(seed, 0)), &testJournal{now: time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC)}
		writers := []*testNode{journal.newNode(t), journal.newNode(t), journal.newNode(t)}
		writeRandomly(t, random, writers, 200)
		first := writers[0]
		first.apply(len(journal.proposals))
		first.db.Sweep(t.Context())
		for _, verdict := range []error{nil, errConcurrentUpdate, errConcurrentDefinition} {
			if !slices.Contains(first.verdicts, fmt.Sprint(verdict)) {
				t.Errorf("seed %d: no verdict is %v", seed, verdict)
			}
		}
		want := first.describe(t)

		restarting := journal.newNode(t)
		for len(restarting.verdicts) < len(journal.proposals) {
			restarting.apply(1 + random.IntN(30))
			restarting.restart()
		}
		for i, n := range []*testNode{writers[1], writers[2], restarting, journal.newNode(t)} {
			if n.apply(len(journal.proposals)); !slices.Equal(n.verdicts, first.verdicts) {
				t.Fatalf("seed %d: node %d has other verdicts:\n%q\n%q", seed, i, n.verdicts, first.verdicts)
			}
			if got := n.describe(t); !slices.Equal(got, want) {
				t.Errorf("seed %d: node %d has\n%q, not\n%q", seed, i, got, want)
			}
		}
	}
}

func TestAProposalOfANewerVersionStopsTheNode(t *testing.T) {
	n := new(testJournal).newNode(t)
	count, err := n.db.Apply([]Entry{{Open: func() Source { return bytes.NewReader([]byte{wireVersion + 1}) }, Size: 1}})
	if count != 0 || err == nil || !n.db.IsNew() {
		t.Errorf("it has applied %d proposals: %v", count, err)
	}
}

func TestWhatNodesHoldInMemoryIsBounded(t *testing.T) {
	w := sectionWriter{out: io.Discard, heldBytes: sql.MaxClusterChangeBytes - 1}
	if err := w.held([]byte{1}); err != nil {
		t.Error(err)
	}
	if err := w.held([]byte{1}); err == nil || sql.AsError(err).Code != sql.ProgramLimitExceeded {
		t.Errorf("one byte more gives %v", err)
	}
}

// Bytes that are no proposal are the same on every node, so they must be refused, and never taken for a failure of this one.
func FuzzReceive(f *testing.F) {
	journal := &testJournal{now: time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC)}
	writer, reader := journal.newNode(f), journal.newNode(f)
	for _, text := range []string{replicatedSchema, "INSERT INTO s VALUES (1, 2), (3, 4)", "INSERT INTO t VALUES (1, 2, 'a')", "DELETE FROM by_key", "DROP MATERIALIZED VIEW total"} {
		commit(f, writer.db, text)
	}
	reader.apply(1)
	for _, seed := range journal.proposals {
		f.Add(seed[1:])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		p := reader.db.receive(bytes.NewReader(append([]byte{wireVersion}, data...)), int64(len(data)+1))
		defer p.release()
		if isLocalFailure(p.received.refusal) {
			t.Fatal(p.received.refusal)
		}
	})
}
