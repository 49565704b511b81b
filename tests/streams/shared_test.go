package streams

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/weirdb/weir/tests/harness"
)

// The workers of a COPY move to one table once they have many groups, and its journal entry has many chunks.
func TestLargeDeltasKeepEveryRow(t *testing.T) {
	const rows, items, pages = 400_000, 5000, 400_000
	server := harness.Serve(t, harness.Config{})
	conn := harness.Connect(t, server.URL())
	harness.Run(t, conn, `create stream s (item int, page text, at timestamptz, n int);
		create materialized view by_page as select page, count(*) as c, sum(n) as total from s group by page;
		create materialized view recent with (step = '1 hour') as
			select item, count(*) as c, sum(n) as total from s where at > now() - interval '100 hours' group by item`)

	var data strings.Builder
	random, start, seen := rand.New(rand.NewPCG(1, 2)), time.Now().UTC().Add(-60*time.Hour), map[int]bool{}
	var byItem, byPage int
	for i := range rows {
		item, page, n := random.IntN(items), random.IntN(pages), random.IntN(100)
		fmt.Fprintf(&data, "%d\t%0*d\t%s\t%d\n", item, 10+page%12, page, start.Add(time.Duration(i)*time.Second/2).Format(time.RFC3339), n)
		seen[page], byItem, byPage = true, byItem+item*n, byPage+page*n
	}
	for loads := 1; loads <= 2; loads++ {
		if _, err := conn.PgConn().CopyFrom(t.Context(), strings.NewReader(data.String()), "copy s from stdin"); err != nil {
			t.Fatal(err)
		}
		want := fmt.Sprintf("%d|%d|%d\n%d|%[2]d|%[5]d", items, loads*rows, loads*byItem, len(seen), loads*byPage)
		check := func(when string) {
			got := harness.Run(t, conn, "select count(*), sum(c), sum(item * total) from recent") + "\n" +
				harness.Run(t, conn, "select count(*), sum(c), sum(page::int * total) from by_page")
			if got != want {
				t.Fatalf("%s load %d: got\n%s\nwant\n%s", when, loads, got, want)
			}
		}
		check("after")
		server.Crash(t)
		conn = harness.Connect(t, server.URL())
		check("after a crash and")
	}
}

// Workers hand over their groups as keys rise. The second COPY meets a delta that a read has frozen.
func TestRisingKeysKeepEveryRow(t *testing.T) {
	const rows, rowsEach = 300_000, 2
	var data strings.Builder
	for i := range rows {
		fmt.Fprintf(&data, "%d\t%d.5\n", int64(1e18)+int64(i/rowsEach), i%rowsEach)
	}
	for _, memory := range []string{"1GiB", "16MiB"} {
		conn := harness.Connect(t, harness.Serve(t, harness.Config{Args: []string{"--memory", memory}}).URL())
		harness.Run(t, conn, `create stream s (id bigint, x numeric);
			create materialized view v as select id, count(*) as n, sum(x) as total, max(x) as top from s group by id`)
		harness.Run(t, conn, "begin")
		for loads := 1; loads <= 2; loads++ {
			if _, err := conn.PgConn().CopyFrom(t.Context(), strings.NewReader(data.String()), "copy s from stdin"); err != nil {
				t.Fatal(err)
			}
			want := fmt.Sprintf("%d|%d.0|1.5|%d", loads*rowsEach, loads*2, rows/rowsEach)
			if got := harness.Run(t, conn, "select n, total, top, count(*) from v group by 1, 2, 3"); got != want {
				t.Fatalf("with %s, load %d gives\n%s\nwant %s", memory, loads, got, want)
			}
		}
	}
}
