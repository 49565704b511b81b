package live

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

// The model keeps the streams as tables, and has ordinary views for the materialized ones.
var replaySchema = []string{
	"CREATE STREAM log (work text)",
	"CREATE STREAM s (k int, x int)",
	"CREATE TABLE t (id int PRIMARY KEY, k int, x int)",
	"CREATE TABLE u (k int PRIMARY KEY, name text)",
	"CREATE TABLE fixed (k int PRIMARY KEY, name text)",
	"INSERT INTO fixed VALUES (0, 'even'), (1, 'odd'), (2, 'even'), (4, 'even')",
	"CREATE INDEX ON t (k)",
	"CREATE MATERIALIZED VIEW v AS SELECT k, count(*) n, sum(x) total, avg(x) mean FROM s GROUP BY k",
	"CREATE MATERIALIZED VIEW w AS SELECT n % 3 r, sum(total) total FROM v GROUP BY 1",
	"CREATE MATERIALIZED VIEW m AS SELECT k, max(x) top FROM t GROUP BY k",
}

// Subscriptions to these begin before the first write.
var streamQueries = []string{
	"SELECT k, x FROM s WHERE x > 15",
	"SELECT k, count(DISTINCT x), min(x), lastval(x) FROM s GROUP BY k HAVING sum(x) % 3 > 0",
	"SELECT name, sum(x) FROM s LEFT JOIN fixed USING (k) GROUP BY name",
	"SELECT k, sum(x) FROM s GROUP BY k ORDER BY 2 DESC, k LIMIT 3",
	"SELECT x FROM s ORDER BY x LIMIT 4 OFFSET 1",
	"SELECT DISTINCT x FROM s",
}

// Subscriptions to these also begin while the writers run.
var storedQueries = []string{
	"TABLE v", "TABLE w", "TABLE t",
	"SELECT k FROM t WHERE x > 5",
	"SELECT count(*), sum(total), max(total) FROM v WHERE total % 2 = 0",
	"SELECT k, count(*), min(x), string_agg(x::text, ',' ORDER BY id) FROM t GROUP BY k",
	"SELECT id, name FROM t LEFT JOIN u USING (k)",
	"SELECT name, sum(x), max(n) FROM t JOIN u USING (k) JOIN v USING (k) GROUP BY name",
	"SELECT a.id, b.id FROM t a JOIN t b ON a.k = b.k AND a.x < b.x",
	"SELECT k, top, total FROM m JOIN v USING (k)",
	"SELECT k FROM t UNION ALL SELECT k FROM u",
	"SELECT id, x FROM t ORDER BY x DESC, id LIMIT 5 OFFSET 2",
	"SELECT id FROM t ORDER BY k FETCH FIRST 3 ROWS WITH TIES",
	"SELECT k % 3 FROM (SELECT k FROM t UNION ALL SELECT k FROM u) b ORDER BY 1 DESC LIMIT 6 OFFSET 3",
	"SELECT k FROM v ORDER BY total DESC, k LIMIT 2",
}

func randomWork(random *rand.Rand) string {
	id, k, x := random.IntN(25), random.IntN(7), random.IntN(25)-5
	switch random.IntN(40) / 4 {
	case 0, 1:
		return fmt.Sprintf("INSERT INTO t VALUES (%d, %d, %d) ON CONFLICT (id) DO UPDATE SET x = excluded.x, k = excluded.k", id, k, x)
	case 2:
		return fmt.Sprintf("UPDATE t SET x = nullif((x + %d) %% 20, 7) WHERE k = %d", x, k)
	case 3:
		return fmt.Sprintf("DELETE FROM t WHERE id = %d; DELETE FROM u WHERE k = %d", id, k)
	case 4:
		return fmt.Sprintf("INSERT INTO u VALUES (%d, 'n%d') ON CONFLICT (k) DO UPDATE SET name = excluded.name", k, id%3)
	case 5:
		if id < 3 {
			return "GRANT SELECT ON t, v TO PUBLIC; REVOKE SELECT ON t FROM PUBLIC"
		}
	}
	return fmt.Sprintf("INSERT INTO s VALUES (%d, %d), (%d, %d)", k, x, id%7, id)
}

// A history is the results that one subscription has marked, oldest first.
type history struct {
	query  string
	cursor *cursor
	marks  []marked
}

type marked struct {
	commit int
	rows   string
}

// at returns the result as of a commit, which is that of the last mark up to it.
func (h *history) at(commit int) (_ marked, started bool) {
	n, _ := slices.BinarySearchFunc(h.marks, commit+1, func(m marked, commit int) int { return cmp.Compare(m.commit, commit) })
	return h.marks[max(n-1, 0)], n > 0
}

// Each transaction also puts its own text in a stream, whose subscription thus tells the number of every commit.
// Running them in that order on a model gives each query's result at each commit.
func TestReplayGivesTheResultAtEveryMark(t *testing.T) {
	const seed, writers, rounds = 6, 4, 100
	db, model := setUp(t, strings.Join(replaySchema, ";")), setUp(t, "SELECT")
	for _, statement := range replaySchema {
		model.run(harness.ForPostgres(statement))
	}
	var histories []*history
	for _, query := range slices.Concat(streamQueries, storedQueries) {
		histories = append(histories, &history{query: query, cursor: db.subscribe(query)})
	}
	log := db.subscribe("TABLE log")

	var running sync.WaitGroup
	for writer := range writers {
		conn, random := db.connect(), rand.New(rand.NewPCG(seed, uint64(writer)))
		running.Go(func() {
			for range rounds {
				work := randomWork(random) + "; " + randomWork(random)
				end := [...]string{"COMMIT", "COMMIT", "COMMIT", "COMMIT", "ROLLBACK"}[random.IntN(5)]
				if err := try(t, conn, "BEGIN; "+work+"; INSERT INTO log VALUES ($$"+work+"$$);"+end); err != nil {
					t.Error(err)
				}
			}
		})
	}
	for _, query := range storedQueries {
		histories = append(histories, &history{query: query, cursor: db.subscribe(query)}, &history{query: query, cursor: db.subscribe(query + " /**/ ")})
		histories = append(histories, &history{query: query, cursor: db.subscribe("(" + query + ")")})
	}
	running.Wait()
	// An error comes after all that is due, so the drop shows that nothing is missing.
	db.run("DROP STREAM log, s CASCADE; DROP TABLE t CASCADE")
	for _, h := range histories {
		h.readAll(t)
	}
	checkHistories(t, model, histories, readLog(t, log))
}

func (h *history) readAll(t *testing.T) {
	for {
		if _, err := h.cursor.untilMark(); err != nil {
			expectCode(t, h.query, err, "42P01")
			return
		}
		h.marks = append(h.marks, marked{h.cursor.mark, h.cursor.String()})
	}
}

func readLog(t *testing.T, log *cursor) (commits []change) {
	for {
		results, err := log.conn.PgConn().Exec(t.Context(), "FETCH ALL FROM c").ReadAll()
		if err != nil {
			expectCode(t, "the log", err, "42P01")
			return commits
		}
		for _, line := range harness.Lines(results[0], "|") {
			if c := parseChange(line); c.op == "add" {
				commits = append(commits, c)
			}
		}
	}
}

func checkHistories(t *testing.T, model *database, histories []*history, commits []change) {
	checked := 0
	for i, commit := range commits {
		model.run(commit.values)
		results := map[string]string{}
		for _, h := range histories {
			mark, started := h.at(commit.commit)
			if !started || mark.commit != commit.commit && i < len(commits)-1 {
				continue
			}
			if _, known := results[h.query]; !known {
				results[h.query] = sortedLines(model.run(h.query))
			}
			if checked++; mark.rows != results[h.query] {
				t.Fatalf("%s at commit %d, after %s:\n%s\nwant\n%s", h.query, commit.commit, commit.values, mark.rows, results[h.query])
			}
		}
	}
	if t.Logf("%d marks of %d commits", checked, len(commits)); checked < 5*len(histories) {
		t.Errorf("only %d marks were checked", checked)
	}
}
