package files

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

func TestEachKindRollsByTimeAndExpires(t *testing.T) {
	for _, kind := range kinds {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			f := serve(t, kind+", roll_every: 100ms, keep: 1s")
			f.run("CREATE STREAM s EXPORT TO TARGET t (n int)", "INSERT INTO s VALUES (1)")
			f.drain()
			harness.Eventually(t, "the file is finished and removed", func() bool { return len(f.glob("out/*")) == 0 })
			f.expect("SELECT delivered_rows FROM weir_exports", "1")
		})
	}
}

func TestParquetDoesNotWaitUntilTheBacklogIsFull(t *testing.T) {
	f := serve(t, "type: parquet, max_backlog: 100KB")
	f.run("CREATE STREAM s EXPORT TO TARGET t (word text)", "INSERT INTO s VALUES (repeat('x', 60000))")
	f.drain()
}

func TestAnotherFormatFinishesTheActiveFile(t *testing.T) {
	f := serve(t, "type: csv")
	f.run("CREATE STREAM s EXPORT TO TARGET t (n int)", "INSERT INTO s VALUES (1)")
	for _, kind := range []string{"type: csv, compress: gzip", "type: parquet"} {
		f.drain()
		f.Kill()
		f.Deployment = "export:\n  t: {dir: out, " + kind + "}\n"
		must(t, f.Start())
		f.connect()
		f.run("INSERT INTO s VALUES (2)")
	}
	f.restart()
	var endings []string
	for _, path := range f.glob("out/s-*") {
		_, ending, _ := strings.Cut(filepath.Base(path), ".")
		endings = append(endings, ending)
	}
	if entries, _ := os.ReadDir(f.Dir + "/out"); strings.Join(endings, " ") != "csv csv.gz parquet" || len(entries) != 3 {
		t.Errorf("the files are %v", entries)
	}
	f.run("CREATE MATERIALIZED VIEW v AS SELECT sum(n) FROM s", refresh)
	f.expect("TABLE v", "5")
}

func TestLongRunsFollowShortOnes(t *testing.T) {
	for _, kind := range []string{"csv", "parquet"} {
		f := serve(t, "type: "+kind+", roll_size: 13MB")
		const view = " AS SELECT count(*), sum(n), sum(length(pad)) AS bytes, lastval(pad) FROM s"
		f.run("CREATE STREAM s EXPORT TO TARGET t (n int, pad text); CREATE MATERIALIZED VIEW early" + view)
		for _, rows := range []string{"1", "20000", "3", "10000"} {
			f.run("INSERT INTO s SELECT i, repeat(i::text, 200) FROM generate_series(1, " + rows + ") i")
		}
		f.restart()
		f.run("CREATE MATERIALIZED VIEW v"+view, refresh)
		if f.same("early", "v"); len(f.glob("out/s-*")) != 2 {
			t.Errorf("the files are %q", f.glob("out/*"))
		}
	}
}
