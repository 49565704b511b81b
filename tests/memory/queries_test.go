package memory

import (
	"context"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/weirdb/weir/tests/harness"
)

// largeQueries each outgrow the tiny budget.
var largeQueries = []string{
	"SELECT * FROM a ORDER BY word DESC NULLS LAST, amount, id",
	"SELECT id FROM a ORDER BY k, id LIMIT 9000 OFFSET 100",
	"SELECT id, length(w) FROM (SELECT id, repeat(word, 30) || 'x' AS w FROM a WHERE few < 2 AND length(word) < 6 ORDER BY 2, 1) s ORDER BY w, id",
	"SELECT k, count(*), sum(amount), min(word) FROM a GROUP BY k",
	"SELECT word, amount, count(*) FROM a GROUP BY word, amount",
	"SELECT k, few, sum(id), grouping(k, few) FROM a GROUP BY CUBE (k, few)",
	"SELECT id % 500, count(DISTINCT word), string_agg(word, ',' ORDER BY id) FROM a GROUP BY 1",
	"SELECT max(times), sum(n) FROM (SELECT count(*) AS times, sum(n) AS n FROM (SELECT (random() * 50000)::bigint AS r, count(*) AS n FROM a GROUP BY 1) s GROUP BY r) s",
	"SELECT DISTINCT word, few FROM a",
	"SELECT DISTINCT ON (word) word, id FROM a ORDER BY word, id DESC",
	"SELECT word FROM a UNION SELECT word FROM b",
	"SELECT word, few FROM a EXCEPT SELECT word, few FROM b",
	"SELECT word, k % 2 FROM a EXCEPT ALL SELECT word, k % 2 FROM b",
	"SELECT word, k % 2 FROM a INTERSECT SELECT word, k % 2 FROM b",
	"SELECT word, k % 2 FROM a INTERSECT ALL SELECT word, k % 2 FROM b",
	"SELECT a.id, b.id, b.word FROM a JOIN b USING (k)",
	"SELECT a.id, b.id FROM a JOIN b ON a.k = b.id",
	"SELECT a.id, b.id FROM a LEFT JOIN b ON a.word = b.word AND a.few < b.few",
	"SELECT a.id, b.id FROM a FULL JOIN b ON a.amount = b.amount AND a.few <> b.few",
	"SELECT id FROM a WHERE EXISTS (SELECT FROM b WHERE b.k = a.k AND b.few > a.few)",
	"SELECT id FROM a WHERE NOT EXISTS (SELECT FROM b WHERE b.word = a.word)",
	// One key, or none, has more rows than fit.
	"SELECT id FROM a WHERE few < 2 AND id < 400 AND NOT EXISTS (SELECT FROM b WHERE b.few / 6 = a.few AND b.k = a.k + 0 * b.id)",
	"SELECT id FROM a WHERE id < 100 AND EXISTS (SELECT FROM b WHERE b.few / 7 = a.few / 7 AND b.k BETWEEN a.k AND a.k AND b.word > a.word)",
	"SELECT id FROM a WHERE id < 9000 AND EXISTS (SELECT FROM b WHERE b.few / 6 = a.few)",
	"SELECT a.id, b.id, length(a.word) FROM (SELECT * FROM a WHERE id < 6000) a FULL JOIN (SELECT * FROM b WHERE id < 6000) b " +
		"ON greatest(a.id, 3000) / 3001 * a.id = greatest(b.id, 3000) / 3001 * b.id AND a.k - b.k BETWEEN 0 AND 1 AND a.word <> b.word",
	"WITH c AS MATERIALIZED (SELECT * FROM a) SELECT x.id, y.word FROM c x JOIN c y ON x.k = y.id UNION ALL SELECT count(*), max(word) FROM c",
	"SELECT n, (SELECT count(DISTINCT c) FROM (SELECT word, count(*) AS c FROM a WHERE few <> n GROUP BY 1) s) FROM generate_series(1, 3) n",
	`SELECT id, row_number() OVER w, ntile(7) OVER w, lag(word, 3000) OVER w, lead(amount, few, 0) OVER w, sum(k) OVER w,
		last_value(word) OVER (w ROWS BETWEEN 2 PRECEDING AND 2500 FOLLOWING), max(word) OVER (w ROWS 700 PRECEDING)
		FROM a WINDOW w AS (ORDER BY word, id)`,
	`SELECT id, rank() OVER w, dense_rank() OVER w, cume_dist() OVER w, count(*) OVER (), sum(amount) OVER (w RANGE BETWEEN 900 PRECEDING AND 5 FOLLOWING),
		min(id) OVER (w GROUPS BETWEEN 3 PRECEDING AND 1 FOLLOWING EXCLUDE TIES) FROM a WINDOW w AS (PARTITION BY few / 5 ORDER BY k)`,
}

func loadTables(t *testing.T, url string) *pgx.Conn {
	conn := harness.Connect(t, url)
	harness.Run(t, conn, "CREATE TABLE a "+columns+"; CREATE TABLE b "+columns)
	copyIn(t, conn, "a", rows(1, 24000, 16000))
	copyIn(t, conn, "b", rows(2, 20000, 16000))
	return conn
}

func TestSpilledQueriesGiveTheSameRows(t *testing.T) {
	server := harness.Serve(t, tiny)
	conn, judge := loadTables(t, server.URL()), loadTables(t, harness.Serve(t, harness.Config{}).URL())
	for _, query := range largeQueries {
		before := server.Metric(t, "weir_spilled_bytes_total")
		if agree(t, conn, judge, query); server.Metric(t, "weir_spilled_bytes_total") == before {
			t.Errorf("%s spills nothing", query)
		}
	}
	agree(t, conn, judge, "UPDATE b SET k = k + 1 RETURNING *")
	awaitIdle(t, server)
}

func TestConcurrentQueriesShareTheBudget(t *testing.T) {
	server := harness.Serve(t, tiny)
	const query = "SELECT count(*), sum(n * few) FROM (SELECT a.word, b.few, count(*) AS n FROM a JOIN b USING (k) GROUP BY 1, 2 ORDER BY 3) s"
	want := harness.Run(t, loadTables(t, server.URL()), query)
	var clients sync.WaitGroup
	for range 6 {
		conn := harness.Connect(t, server.URL())
		clients.Go(func() {
			var got string
			if err := conn.QueryRow(t.Context(), "SELECT concat_ws('|', s.count, s.sum) FROM ("+query+") s").Scan(&got); err != nil || got != want {
				t.Errorf("got %q and %v, want %q", got, err, want)
			}
		})
	}
	if used := server.Metric(t, "weir_work_bytes"); used > 768<<10 {
		t.Errorf("%v bytes are granted", used)
	}
	clients.Wait()
	awaitIdle(t, server)
}

func TestWhatCannotSpillFailsAlone(t *testing.T) {
	server := harness.Serve(t, tiny)
	conn, other := loadTables(t, server.URL()), harness.Connect(t, server.URL())
	harness.Run(t, other, "BEGIN; DECLARE open CURSOR FOR SELECT id FROM a ORDER BY -id; FETCH open")
	for _, statement := range []string{
		"SELECT length(string_agg(word, ',')) FROM a",
		"SELECT count(DISTINCT g) FROM generate_series(1, 100000) g",
		"SELECT g % 2, count(DISTINCT g) FROM generate_series(1, 200000) g GROUP BY 1",
		"SELECT length(repeat('x', 200000000))",
		"SELECT max(length(repeat('x', 1000 + few))) FROM a",
		"WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT count(*) FROM r",
		"SELECT cardinality(ARRAY(SELECT repeat(word, 4) FROM a))",
		"CREATE STREAM s (n int); CREATE MATERIALIZED VIEW v AS SELECT max(length(repeat('x', n))) FROM s; INSERT INTO s VALUES (200000000)",
		"DECLARE held CURSOR WITH HOLD FOR SELECT * FROM a",
	} {
		if failed := failure(t.Context(), conn, statement); failed.Code != "53200" || failed.Hint == "" {
			t.Errorf("%s: %v", statement, failed)
		}
	}
	if got := harness.Run(t, other, "FETCH open") + harness.Run(t, other, "COMMIT"); got != "23998" {
		t.Errorf("the other session reads %q", got)
	}
	awaitIdle(t, server)
}

func TestARowOfCopyMustFit(t *testing.T) {
	server := harness.Serve(t, tiny)
	conn := harness.Connect(t, server.URL())
	harness.Run(t, conn, "CREATE STREAM s (x text); CREATE TABLE t (x text)")
	for _, relation := range []string{"s", "t"} {
		_, err := conn.PgConn().CopyFrom(t.Context(), strings.NewReader(strings.Repeat("x", 4<<20)), "COPY "+relation+" FROM STDIN")
		if err == nil || !strings.Contains(err.Error(), "53200") {
			t.Errorf("%s: %v", relation, err)
		}
		copyIn(t, conn, relation, strings.Repeat(strings.Repeat("x", 10_000)+"\n", 400))
	}
	awaitIdle(t, server)
}

func TestScratchFilesDoNotOutliveTheirStatement(t *testing.T) {
	server := harness.Serve(t, tiny)
	conn := harness.Connect(t, server.URL())
	if failed := failure(t.Context(), conn, "SELECT 1 / (50000 - g) FROM generate_series(1, 50000) g ORDER BY 1"); failed.Code != "22012" {
		t.Error(failed)
	}
	awaitIdle(t, server)

	ended := make(chan string)
	endless := func() {
		go func() {
			ended <- failure(context.Background(), conn, "SELECT g FROM generate_series(1, 1e9::int) g ORDER BY -g").Code
		}()
		harness.Eventually(t, "the sort spills", func() bool { return scratchFiles(t, server) > 0 })
	}
	endless()
	if err := conn.PgConn().CancelRequest(t.Context()); err != nil || <-ended != "57014" {
		t.Fatalf("the sort is not canceled: %v", err)
	}
	awaitIdle(t, server)

	endless()
	server.Crash(t)
	<-ended
	if n := scratchFiles(t, server); n > 0 {
		t.Errorf("%d files are left after a start", n)
	}
}
