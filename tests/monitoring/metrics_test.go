package monitoring

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func expect(t *testing.T, server *harness.Server, want map[string]float64) {
	t.Helper()
	for series, value := range want {
		if got := server.Metric(t, series); got != value {
			t.Errorf("%s is %v, want %v", series, got, value)
		}
	}
}

func TestNamesNeverCollide(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	conn := harness.Connect(t, server.URL())
	harness.Run(t, conn, `CREATE SCHEMA a; CREATE SCHEMA "a.b"`)
	want := map[string]float64{}
	for i, name := range []string{`a.b`, `"a.b"`, `"""a.b"""`, `a."b.c"`, `"a.b".c`, "\"\\\n.é\""} {
		harness.Run(t, conn, fmt.Sprintf("CREATE STREAM %s EXPORT TO TARGET out (x int); COMMIT; INSERT INTO %[1]s SELECT generate_series(0, %d)", name, i))
		want[fmt.Sprintf("weir_stream_rows_total{stream=%q}", name)] = float64(i + 1)
	}
	harness.Run(t, conn, `CREATE STREAM "`+strings.Repeat("é", 40)+`" EXPORT TO TARGET out (x int)`)
	want[`weir_export_backlog_rows{stream="a.b",target="out"}`] = 1 + 2
	expect(t, server, want)
}

func TestSeriesAreBounded(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	conn := harness.Connect(t, server.URL())
	var script strings.Builder
	for i := range sql.MaxMetricSeries {
		fmt.Fprintf(&script, "CREATE STREAM s%d (x int);", i)
	}
	for _, step := range []struct {
		script string
		series int
	}{
		{script.String(), sql.MaxMetricSeries},
		{"CREATE STREAM a (x int); CREATE STREAM b (x int); COMMIT; INSERT INTO a VALUES (1); INSERT INTO b VALUES (1), (2)", sql.MaxMetricSeries + 1},
	} {
		harness.Run(t, conn, step.script)
		if status, body := server.Get(t, "/metrics"); status != http.StatusOK || strings.Count(body, "\nweir_stream_rows_total{") != step.series {
			t.Errorf("status %d, with %d series; want %d", status, strings.Count(body, "\nweir_stream_rows_total{"), step.series)
		}
	}
	expect(t, server, map[string]float64{`weir_stream_rows_total{stream=""}`: 3, `weir_stream_rows_total{stream="s99"}`: 0})
}

func TestLagGrowsUntilTheBacklogGoes(t *testing.T) {
	const lag = `weir_export_lag_seconds{stream="s",target="out"}`
	server := harness.Serve(t, harness.Config{})
	conn := harness.Connect(t, server.URL())
	harness.Run(t, conn, "CREATE STREAM s EXPORT TO TARGET out (x int)")
	expect(t, server, map[string]float64{lag: 0})
	harness.Run(t, conn, "INSERT INTO s VALUES (1)")
	harness.Eventually(t, "the row is late", func() bool { return server.Metric(t, lag) > 0.05 })

	server.Deployment = "export: {out: {type: discard, max_backlog: 1MiB}}"
	server.Crash(t)
	harness.Eventually(t, "the row is taken", func() bool { return server.Metric(t, `weir_export_backlog_rows{stream="s",target="out"}`) == 0 })
	expect(t, server, map[string]float64{lag: 0, `weir_export_backlog_limit_bytes{target="out"}`: 1 << 20})
}

func TestSessionsAndStorage(t *testing.T) {
	server := harness.Serve(t, harness.Config{Args: []string{"--memory", "64MiB", "--max-connections", "2"}})
	conn, empty := harness.Connect(t, server.URL()), server.Metric(t, "weir_data_bytes")
	harness.Run(t, harness.Connect(t, server.URL()), "BEGIN")
	if _, err := pgx.Connect(t.Context(), server.URL()); err == nil {
		t.Fatal("a third connection is let in")
	}
	for _, statement := range []string{"SELECT 1/0", "SELECT 'a'::int", "TABLE absent", "FETCH absent"} {
		if _, err := conn.Exec(t.Context(), statement); err == nil {
			t.Fatalf("%s succeeds", statement)
		}
	}
	harness.Run(t, conn, "CREATE STREAM s EXPORT TO TARGET out (x text); COMMIT; INSERT INTO s SELECT md5(i::text) FROM generate_series(1, 200000) i")
	expect(t, server, map[string]float64{
		"weir_memory_budget_bytes": 64 << 20, "weir_connections_limit": 2, "weir_connections_refused_total": 1,
		`weir_sessions{state="idle"}`: 1, `weir_sessions{state="idle_in_transaction"}`: 1, `weir_sessions{state="active"}`: 0,
		`weir_statement_errors_total{class="data"}`: 2, `weir_statement_errors_total{class="syntax_or_access"}`: 1,
		`weir_statement_errors_total{class="other"}`: 1, `weir_statement_errors_total{class="internal"}`: 0,
	})
	data, free, size := server.Metric(t, "weir_data_bytes"), server.Metric(t, "weir_disk_free_bytes"), server.Metric(t, "weir_disk_size_bytes")
	if data < empty+200000*16 || free <= 0 || free+data > size {
		t.Errorf("the folder grows from %v to %v bytes, on a disk with %v of %v free", empty, data, free, size)
	}
}
