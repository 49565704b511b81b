package console

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

func TestStatements(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	c := loggedIn(t, server, "weir", "")
	expect(t, c.run(`SELECT 9007199254740993 AS n, NULL, E'a\n\nevent: b'`),
		`{"name":"n","type":"bigint","category":"N"}`, `rows [["9007199254740993",null,"a\n\nevent: b"]]`, `ready "I"`)
	expect(t, c.run("SELECT '🌊é', missing"), `"code":"42703"`, `"position":15`)
	expect(t, c.start("query", fields{"sql": "SELECT '🌊é', missing", "live": true}).rest(), `"position":15`)
	expect(t, c.start("query", fields{"sql": "SELECT 1; SELECT 2", "live": true}).rest(), "refused", "0A000")
	expect(t, c.run("CREATE TABLE t (n int); COPY t FROM STDIN"), "0A000")
	expect(t, c.run("COPY (SELECT 1) TO STDOUT"), "0A000")
	expect(t, c.run("SELECT '\x00'"), "error ")
	expect(t, c.run("SELECT 1 --"+strings.Repeat(" ", 1<<20)), "refused", "54000")

	expect(t, c.run("BEGIN; SELECT 1 / 0"), "22012", `ready "E"`)
	expect(t, c.start("query", fields{"sql": "SELECT 2", "aside": true}).rest(), `rows [["2"]]`)
	expect(t, c.run("ROLLBACK; LISTEN news"), `ready "I"`)
	harness.Run(t, harness.Connect(t, server.URL()), "NOTIFY news, 'hello'")
	harness.Eventually(t, "the notification arrives", func() bool { return strings.Contains(c.start("ping", nil).rest(), `"payload":"hello"`) })
}

func TestOneConnectionIsEnough(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	harness.Run(t, harness.Connect(t, server.URL()), "CREATE USER one PASSWORD 'p' CONNECTION LIMIT 1")
	c, aside := loggedIn(t, server, "one", "p"), fields{"sql": "SELECT current_user", "aside": true}
	expect(t, c.start("query", aside).rest(), `[["one"]]`)
	c.run("BEGIN")
	expect(t, c.start("query", aside).rest(), "refused", "53300")
}

func TestResultsAreBounded(t *testing.T) {
	c := loggedIn(t, harness.Serve(t, harness.Config{}), "weir", "")
	for rows, cut := range map[int]bool{10_000: false, 10_001: true} {
		got := c.run(fmt.Sprintf("SELECT generate_series(1, %d)", rows))
		expect(t, got, `["10000"]`, fmt.Sprintf(`"rows":%d`, rows))
		if strings.Contains(got, `["10001"]`) || strings.Contains(got, "\ncut ") != cut {
			t.Errorf("%d rows end with %s", rows, got[len(got)-200:])
		}
	}
	if got := c.run("SELECT repeat('x', 6000000) FROM generate_series(1, 5)"); len(got)/6_000_000 != 2 || !strings.Contains(got, "\ncut ") {
		t.Errorf("five long rows came as %d bytes", len(got))
	}
	expect(t, c.run("CREATE TABLE t (n int); INSERT INTO t SELECT generate_series(1, 10001) RETURNING n"), `"rows":10001`)
	expect(t, c.start("query", fields{"sql": "TABLE t", "live": true}).rest(), "54000", "LIMIT")
}

func TestCancel(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	admin, c := harness.Connect(t, server.URL()), loggedIn(t, server, "weir", "")
	sleeping := c.start("query", fields{"sql": "SELECT 1; SELECT pg_sleep(1000)"})
	c.post("cancel", nil)
	expect(t, sleeping.rest(), "57014", `ready "I"`)

	harness.Run(t, admin, "CREATE TABLE t (n int)")
	c.start("query", fields{"sql": "SUBSCRIBE TABLE t"}).Body.Close()
	harness.Eventually(t, "the subscription ends with its reader", func() bool { return server.Metric(t, "weir_subscriptions") == 0 })
	expect(t, c.run("SELECT 3"), `[["3"]]`)

	open := c.start("query", fields{"sql": "SUBSCRIBE TABLE t"})
	if err := server.Stop(); err != nil {
		t.Error(err)
	}
	expect(t, open.rest(), "error ")
}

// A follower keeps a copy of a live result, as the page does.
type follower struct {
	reply
	rows  map[int]liveRow
	total int
}

type liveRow struct {
	ID     int
	Key    string
	Values []*string
}

func follow(c *client, sql string) *follower {
	return &follower{reply: c.start("query", fields{"sql": sql, "live": true}), rows: map[int]liveRow{}}
}

// until reads frames until the copy is as wanted, in the form of harness.Run.
func (f *follower) until(t *testing.T, want string) {
	t.Helper()
	for got := "no frame"; got != want; {
		name, data, _ := strings.Cut(f.next(), " ")
		var frame struct {
			Changed []liveRow
			Removed []int
			Total   int
		}
		if name == "" || name == "error" {
			t.Fatalf("the result ended (%s) as\n%.500s\nand not as\n%.500s", data, got, want)
		} else if name != "frame" || json.Unmarshal([]byte(data), &frame) != nil {
			continue
		}
		for _, id := range frame.Removed {
			delete(f.rows, id)
		}
		for _, row := range frame.Changed {
			f.rows[row.ID] = row
		}
		got, f.total = f.String(), frame.Total
	}
}

func (f *follower) String() string {
	var lines []string
	for _, row := range slices.SortedFunc(maps.Values(f.rows), func(a, b liveRow) int { return cmp.Or(cmp.Compare(a.Key, b.Key), a.ID-b.ID) }) {
		var cells []string
		for _, value := range row.Values {
			cells = append(cells, *cmp.Or(value, new("NULL")))
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return strings.Join(lines, "\n")
}

func TestLiveResultEqualsTheQuery(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	admin, random := harness.Connect(t, server.URL()), rand.New(rand.NewPCG(1, 2))
	harness.Run(t, admin, "CREATE TABLE t (id int PRIMARY KEY, n int)")
	followers := map[string]*follower{}
	for _, query := range []string{
		"SELECT id, n FROM t ORDER BY n DESC, id LIMIT 7",
		"SELECT id % 5 AS g, sum(n) * interval '5 hours' FROM t GROUP BY 1 ORDER BY 2 NULLS FIRST, g DESC",
		"SELECT n::text FROM t ORDER BY 1 DESC NULLS LAST",
	} {
		followers[query] = follow(loggedIn(t, server, "weir", ""), query)
	}
	for range 4 {
		for range 40 {
			harness.Run(t, admin, fmt.Sprintf(`DELETE FROM t WHERE id = %d;
				INSERT INTO t VALUES (%d, nullif(%d, 0)) ON CONFLICT (id) DO UPDATE SET n = excluded.n`, random.IntN(30), random.IntN(30), random.IntN(16)-4))
		}
		for query, f := range followers {
			f.until(t, harness.Run(t, admin, query))
		}
	}
	hidden := follow(loggedIn(t, server, "weir", ""), "SELECT id FROM t ORDER BY n, id")
	expect(t, hidden.next()+hidden.next(), "do not stay in order")
	hidden.until(t, harness.Run(t, admin, "SELECT id FROM t ORDER BY n, id"))
}

func TestRawRowsKeepTheLatest(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	admin := harness.Connect(t, server.URL())
	harness.Run(t, admin, "CREATE STREAM s (n int)")
	tail := follow(loggedIn(t, server, "weir", ""), "SELECT * FROM s")
	for _, end := range []int{1500, 3000} {
		harness.Run(t, admin, fmt.Sprintf("INSERT INTO s SELECT generate_series(%d, %d)", end-1499, end))
		if tail.until(t, harness.Run(t, admin, fmt.Sprintf("SELECT generate_series(%d, %d)", end-999, end))); tail.total != end {
			t.Errorf("counted %d rows of %d", tail.total, end)
		}
	}
}
