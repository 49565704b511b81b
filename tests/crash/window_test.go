package crash

import (
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

func TestSlicesSurviveKills(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	conn := harness.Connect(t, server.URL())
	harness.Run(t, conn, `CREATE STREAM s (k int, x int, at timestamptz);
		CREATE MATERIALIZED VIEW v WITH (step = '50 ms') AS
			SELECT k, count(*), max(x), lastval(x), count(DISTINCT x) AS kinds FROM s WHERE at BETWEEN now() - interval '1 hour' AND now() GROUP BY k;
		CREATE MATERIALIZED VIEW w AS SELECT sum(count) AS n, max(max) AS x FROM v;
		INSERT INTO s SELECT n % 100, n / 100, now() - n / 100 * interval '1 minute' FROM generate_series(0, 2999) n`)
	// Those slices are now in aggregate rows, and the next in the journal alone: some about to leave, and some to enter.
	if err := server.Stop(); err != nil {
		t.Fatal(err)
	}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	harness.Run(t, harness.Connect(t, server.URL()), `INSERT INTO s SELECT n, -1, now() + interval '1 second' FROM generate_series(0, 99) n;
		INSERT INTO s SELECT n, 1000, now() - interval '59 minutes 59 seconds' FROM generate_series(0, 99) n;
		INSERT INTO s SELECT n, 2000, now() + interval '1 day' FROM generate_series(0, 99) n`)
	const query, want = "SELECT count, max, lastval, kinds, n, x, count(*) FROM v, w GROUP BY 1, 2, 3, 4, 5, 6", "31|29|-1|31|3100|29|100"
	server.Crash(t)
	conn = harness.Connect(t, server.URL())
	harness.Eventually(t, "the window to move", func() bool { return harness.Run(t, conn, query) == want })
	server.Crash(t)
	if got := harness.Run(t, harness.Connect(t, server.URL()), query); got != want {
		t.Errorf("after another kill: got %s, want %s", got, want)
	}
}

func TestWindowIsRebuiltFromTarget(t *testing.T) {
	server := harness.Serve(t, harness.Config{Deployment: "export:\n  out: {type: csv, dir: out}\n"})
	harness.Run(t, harness.Connect(t, server.URL()), `CREATE STREAM s EXPORT TO TARGET out (k text, at timestamptz);
		INSERT INTO s VALUES ('a', now()), ('a', now() - interval '30 minutes'), ('a', now() - interval '2 hours'), ('b', now() - interval '2 hours');
		CREATE MATERIALIZED VIEW v AS SELECT k, count(*) FROM s WHERE at > now() - interval '1 hour' GROUP BY k`)
	harness.Run(t, harness.Connect(t, server.URL()), "REFRESH MATERIALIZED VIEW v FROM TARGET out")
	server.Crash(t)
	if got := harness.Run(t, harness.Connect(t, server.URL()), "TABLE v"); got != "a|2" {
		t.Errorf("got %s, want a|2", got)
	}
}
