package views

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

func TestMetricsCountLateAndUnmatchedRows(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	harness.Run(t, harness.Connect(t, server.URL()), `
		CREATE STREAM s (id int, day date);
		CREATE TABLE t (id int PRIMARY KEY);
		INSERT INTO t VALUES (1);
		CREATE MATERIALIZED VIEW v USING TTL 7 DAYS ON COLUMN day AS SELECT day, count(*) FROM s JOIN t USING (id) GROUP BY day;
		COMMIT;
		INSERT INTO s VALUES (1, '2001-01-01'), (1, '2001-01-01'), (1, '2001-01-02'), (1, current_date), (2, current_date), (NULL, NULL)`)
	for name, want := range map[string]float64{"weir_view_late_rows_total": 3, "weir_view_unmatched_rows_total": 2, "weir_view_groups": 1} {
		if got := server.Metric(t, name+`{view="v"}`); got != want {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
}

func TestFullBacklogOfMigratedRowsRefusesInserts(t *testing.T) {
	server := harness.Serve(t, harness.Config{Deployment: "export:\n  old: {type: csv, dir: old, max_backlog: 1KiB}\n"})
	// A file in place of its folder keeps the target down.
	folder := filepath.Join(server.Dir, "old")
	if err := os.RemoveAll(folder); err != nil || os.WriteFile(folder, nil, 0o600) != nil {
		t.Fatalf("cannot break the target: %v", err)
	}
	conn := harness.Connect(t, server.URL())
	harness.Run(t, conn, `CREATE STREAM s (day date);
		CREATE MATERIALIZED VIEW v MIGRATE TO TARGET old USING TTL 7 DAYS ON COLUMN day AS SELECT day, count(*) FROM s GROUP BY day`)
	harness.Run(t, conn, "INSERT INTO s SELECT date '2001-01-01' + n FROM generate_series(1, 1000) n")
	if _, err := conn.Exec(t.Context(), "INSERT INTO s VALUES (current_date)"); err == nil || !strings.Contains(err.Error(), "53100") {
		t.Errorf("got %v, want 53100", err)
	}
}
