package memory

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/weirdb/weir/tests/harness"
)

// twins are a server with a tiny budget and one with plenty, which are given the same statements.
type twins struct {
	*testing.T
	server, plenty *harness.Server
	conn, judge    *pgx.Conn
	relations      []string
}

func newTwins(t *testing.T, config harness.Config, schema string, relations ...string) *twins {
	w := &twins{T: t, server: harness.Serve(t, config), plenty: harness.Serve(t, harness.Config{}), relations: relations}
	w.conn, w.judge = harness.Connect(t, w.server.URL()), harness.Connect(t, w.plenty.URL())
	w.run(schema)
	return w
}

func (w *twins) run(statements string) {
	w.Helper()
	harness.Run(w.T, w.conn, statements)
	harness.Run(w.T, w.judge, statements)
}

func (w *twins) copy(relation, data string) {
	w.Helper()
	copyIn(w.T, w.conn, relation, data)
	copyIn(w.T, w.judge, relation, data)
}

func (w *twins) compare(queries ...string) {
	w.Helper()
	for _, relation := range w.relations {
		queries = append(queries, "SELECT * FROM "+relation)
	}
	for _, query := range queries {
		agree(w.T, w.conn, w.judge, query)
	}
}

// spills fails unless work makes the server spill.
func (w *twins) spills(work func()) {
	w.Helper()
	before := w.server.Metric(w.T, "weir_spilled_bytes_total")
	if work(); w.server.Metric(w.T, "weir_spilled_bytes_total") == before {
		w.Error("nothing has spilled")
	}
}

func (w *twins) crash() {
	w.Helper()
	w.server.Crash(w.T)
	w.conn = harness.Connect(w.T, w.server.URL())
}

const streamViews = "CREATE STREAM s " + columns + `;
	CREATE MATERIALIZED VIEW by_k AS SELECT k, count(*) AS n, sum(amount) AS total, max(word) AS last, count(DISTINCT few) AS kinds FROM s GROUP BY k;
	CREATE MATERIALIZED VIEW by_word AS SELECT word, amount, firstval(id) AS first, lastval(id) AS last FROM s GROUP BY word, amount;
	CREATE MATERIALIZED VIEW sizes AS SELECT n, count(*) AS groups, max(total) AS most FROM by_k GROUP BY n;
	CREATE MATERIALIZED VIEW halves AS SELECT k / 2 AS half, sum(n) AS n FROM by_k GROUP BY 1;
	CREATE INDEX ON by_k (total);
	CREATE STREAM changed AS CHANGES OF halves;
	CREATE MATERIALIZED VIEW operations AS SELECT weir_op, count(*), sum(n) FROM changed GROUP BY 1`

func newViewTwins(t *testing.T) *twins {
	return newTwins(t, tiny, streamViews, "by_k", "by_word", "sizes", "halves", "operations", "by_k WHERE k IN (7, 8, 12000)", "by_k WHERE total > 3990")
}

func TestAHugeTransactionIntoViews(t *testing.T) {
	w := newViewTwins(t)
	w.copy("s", rows(1, 500, 16000))
	w.run("BEGIN")
	w.spills(func() { w.copy("s", rows(2, 20000, 16000)) })
	w.run("SAVEPOINT a")
	w.copy("s", rows(3, 9000, 20000))
	w.run("DELETE FROM by_k WHERE k % 3 = 0")
	w.compare()
	w.run("ROLLBACK TO a; SAVEPOINT b")
	w.copy("s", rows(4, 9000, 20000))
	w.run("RELEASE a; INSERT INTO s VALUES (1, 7, 1, 'w7', 1.1); COMMIT")
	w.compare()

	// The journal has commits from before the large one, and from after it.
	w.copy("s", rows(5, 500, 16000))
	w.crash()
	w.compare()
	w.spills(func() { w.run("UPDATE by_k SET n = n + 1 WHERE k % 2 = 0; DELETE FROM by_word WHERE amount < 3000") })
	w.spills(func() { w.run("CREATE MATERIALIZED VIEW later AS SELECT k, total FROM by_k WHERE n > 1") })
	w.crash()
	w.compare("SELECT * FROM later")
	if got, want := w.server.Metric(t, `weir_view_groups{view="by_word"}`), harness.Run(t, w.judge, "SELECT count(*) FROM by_word"); fmt.Sprint(got) != want {
		t.Errorf("%v groups are counted, and there are %s", got, want)
	}
	awaitIdle(t, w.server)
}

func TestAViewOutgrowsItsCacheInManyCommits(t *testing.T) {
	w := newViewTwins(t)
	for seed := range uint64(40) {
		if w.copy("s", rows(seed, 600, 30000)); seed == 25 {
			w.crash()
		}
	}
	w.compare()
	harness.Eventually(t, "the cache is within its share", func() bool { return w.server.Metric(t, "weir_view_cache_bytes") <= 768<<10 })
}

func TestViewsThatTimeChangesSpill(t *testing.T) {
	w := newTwins(t, tiny, `CREATE STREAM s (k integer, at timestamptz, x integer);
		CREATE MATERIALIZED VIEW recent AS SELECT k, count(*) AS n, max(x) AS most, lastval(x) AS last FROM s WHERE at > now() - interval '3 days' AND at <= now() GROUP BY k;
		CREATE MATERIALIZED VIEW alive AS SELECT k, count(*) AS n, max(at) AS latest FROM s GROUP BY k USING TTL 2 DAYS ON COLUMN latest`,
		"recent", "(SELECT k, n FROM alive) a")
	// The rows are of yesterday, of last week and of next week.
	const load = `INSERT INTO s SELECT g % 11000, now() + ((ARRAY[-1, -7, 7])[g % 3 + 1] - g % 2 * 0.25) * interval '1 day', g FROM generate_series(1, 25000) g
		WHERE g % 11000 % 5 > 0 OR g % 3 = 1`
	w.spills(func() { w.run(load) })
	w.run("BEGIN;" + load)
	w.compare()
	w.run("COMMIT")
	w.crash()
	w.compare()
}

// With more memory, the workers of a COPY fill one table between them, and spill that.
func TestAParallelCopySpills(t *testing.T) {
	w := newTwins(t, harness.Config{Args: []string{"--memory", "64MiB"}},
		"CREATE STREAM s (k integer); CREATE MATERIALIZED VIEW v AS SELECT k, count(*) AS n FROM s GROUP BY k")
	var data strings.Builder
	for i := range 1_200_000 {
		fmt.Fprintln(&data, i*7%1_000_000)
	}
	w.spills(func() { w.copy("s", data.String()) })
	w.compare("SELECT n, count(*), sum(k) FROM v GROUP BY n")
	if groups := w.server.Metric(t, `weir_view_groups{view="v"}`); groups != 1_000_000 {
		t.Errorf("%v groups are counted", groups)
	}
	if spilled := w.plenty.Metric(t, "weir_spilled_bytes_total"); spilled > 0 {
		t.Errorf("under the default budget, %v bytes have spilled", spilled)
	}
}

func TestASubscriberSeesACommitThatHasSpilled(t *testing.T) {
	server := harness.Serve(t, tiny)
	writer, reader := harness.Connect(t, server.URL()), harness.Connect(t, server.URL())
	harness.Run(t, writer, "CREATE STREAM s (k integer); CREATE MATERIALIZED VIEW v AS SELECT k, count(*) AS n FROM s GROUP BY k")
	harness.Run(t, reader, "BEGIN; DECLARE c CURSOR FOR SUBSCRIBE SELECT k, n FROM v WHERE k IN (1, 30000)")
	harness.Run(t, writer, "INSERT INTO s SELECT generate_series(1, 30000)")
	var seen string
	harness.Eventually(t, "both rows have come", func() bool {
		seen += harness.Run(t, reader, "FETCH 1 c") + "\n"
		return strings.Contains(seen, "|1|1\n") && strings.Contains(seen, "|30000|1\n")
	})
}

func TestAHugeTransactionOnTables(t *testing.T) {
	w := newTwins(t, tiny, "CREATE TABLE t "+columns+`; ALTER TABLE t ADD PRIMARY KEY (id); CREATE INDEX ON t (k); CREATE TABLE doomed (n int);
		CREATE MATERIALIZED VIEW by_word AS SELECT word, count(*) AS n, min(amount) AS least FROM t GROUP BY word;
		CREATE MATERIALIZED VIEW common AS SELECT few, count(*) AS n FROM t JOIN by_word USING (word) WHERE n > 1 AND id < 50 GROUP BY few`,
		"t", "by_word", "common", "t WHERE k BETWEEN 100 AND 900 ORDER BY k, id", "t WHERE id > 100 ORDER BY id DESC LIMIT 5000")
	w.run("BEGIN")
	w.spills(func() { w.copy("t", rows(1, 16000, 8000)) })
	w.run("SAVEPOINT a; DELETE FROM t WHERE id % 3 = 0; UPDATE t SET k = k + 1, word = word || few")
	w.compare()
	if failed := failure(t.Context(), w.conn, "INSERT INTO t (id) VALUES (1)"); failed.Code != "23505" {
		t.Errorf("a key that has spilled is taken again: %v", failed)
	}
	w.run(`ROLLBACK TO a; INSERT INTO t (id, k) SELECT g, 1 FROM generate_series(12000, 18000) g ON CONFLICT (id) DO UPDATE SET k = t.k + 1;
		INSERT INTO doomed SELECT generate_series(1, 9000); DROP TABLE doomed; COMMIT`)
	w.compare()

	w.spills(func() { w.run("UPDATE t SET amount = amount * 2, k = -k; DELETE FROM t WHERE id % 4 = 1") })
	w.spills(func() { w.run("CREATE UNIQUE INDEX ON t (word, id)") })
	if failed := failure(t.Context(), w.conn, "CREATE UNIQUE INDEX ON t (amount, word, few, k) NULLS NOT DISTINCT"); failed.Code != "23505" {
		t.Errorf("a unique index takes repeated keys: %v", failed)
	}
	w.spills(func() {
		w.run("CREATE MATERIALIZED VIEW later AS SELECT id / 2 AS pair, sum(amount) FROM t GROUP BY 1")
	})
	w.run("UPDATE t SET few = 9 WHERE id = 6")
	w.crash()
	w.compare("SELECT * FROM later", "SELECT id FROM t WHERE word BETWEEN 'w' AND 'x'")
	awaitIdle(t, w.server)
}

func TestAHugeTransactionThatEndsBadlyLeavesNoTrace(t *testing.T) {
	server := harness.Serve(t, tiny)
	const load = "INSERT INTO t SELECT generate_series(1, 30000); INSERT INTO s SELECT generate_series(1, 30000)"
	conn := harness.Connect(t, server.URL())
	harness.Run(t, conn, `CREATE TABLE t (n int); CREATE STREAM s (n int); CREATE MATERIALIZED VIEW v AS SELECT n, count(*) AS times FROM s GROUP BY n;
		CREATE MATERIALIZED VIEW fragile AS SELECT sum(1 / (n - 40000)) FROM v`)
	harness.Run(t, conn, "BEGIN;"+load+"; ROLLBACK")
	if failed := failure(t.Context(), conn, load+"; INSERT INTO s VALUES (40000)"); failed.Code != "22012" {
		t.Errorf("the commit gives %v", failed)
	}
	awaitIdle(t, server)
	if files, err := os.ReadDir(filepath.Join(server.DataDir(), "segments")); len(files) > 0 || err != nil {
		t.Errorf("%v are left, and the error is %v", files, err)
	}
	harness.Run(t, conn, "BEGIN;"+load)
	server.Crash(t)
	if got := harness.Run(t, harness.Connect(t, server.URL()), "SELECT (SELECT count(*) FROM t), (SELECT count(*) FROM v)"); got != "0|0" {
		t.Errorf("the table and the view have %s rows", got)
	}
	awaitIdle(t, server)
}

// What came in many commits is due all at once, which is more than an alert or CHANGES OF can hold.
func TestTimePassesInPiecesThatFit(t *testing.T) {
	server := harness.Serve(t, tiny)
	conn := harness.Connect(t, server.URL())
	harness.Run(t, conn, `CREATE STREAM s (k text, at timestamptz);
		CREATE MATERIALIZED VIEW recent AS SELECT k, count(*) FROM s WHERE at > now() - interval '1 second' GROUP BY k;
		CREATE ALERT seen AS SELECT k FROM recent;
		CREATE TABLE t (k text, at timestamptz) USING TTL 1 SECONDS ON COLUMN at; CREATE STREAM changed AS CHANGES OF t;
		CREATE MATERIALIZED VIEW balance AS SELECT coalesce(sum(CASE WHEN state IN ('raised', 'add') THEN 1 ELSE -1 END), 0)
			FROM (SELECT state FROM seen UNION ALL SELECT weir_op FROM changed) u`)
	due := harness.Run(t, conn, "SELECT now() + interval '0.5 seconds'")
	for i := range 5 {
		rows := fmt.Sprintf("SELECT lpad(g::text, 4000, '%d'), '%s' FROM generate_series(100, 199) g;", i+2, due)
		harness.Run(t, conn, "INSERT INTO s "+rows+"INSERT INTO t "+rows)
	}
	harness.Eventually(t, "every row has left both", func() bool { return harness.Run(t, conn, "TABLE balance") == "0" })
}

// Some drivers set a savepoint before each statement, and release none. No one delta is large enough to spill.
func TestManySmallDeltasSpill(t *testing.T) {
	w := newTwins(t, harness.Config{Args: []string{"--memory", "8MiB"}}, `CREATE STREAM s (k integer, id integer);
		CREATE MATERIALIZED VIEW v AS SELECT k, count(*) AS n, lastval(id) FROM s GROUP BY k;
		CREATE MATERIALIZED VIEW total AS SELECT count(*), lastval(id) FROM s`, "v", "total")
	insert := func(id int) string {
		return fmt.Sprintf("INSERT INTO s SELECT generate_series(%d, %[1]d + 499), %[1]d;", id)
	}
	var savepoints, edits strings.Builder
	for id := range 100 {
		fmt.Fprintf(&savepoints, "SAVEPOINT p%d; %s", id, insert(id))
		fmt.Fprintf(&edits, "UPDATE v SET n = 0 WHERE k = %d; %s", 100+id, insert(id))
	}
	w.spills(func() { w.run("BEGIN;" + savepoints.String()) })
	w.compare()
	w.run("ROLLBACK TO p95; RELEASE p90;" + insert(7) + "COMMIT")
	w.spills(func() { w.run(edits.String()) })
	w.crash()
	w.compare()
}
