package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weirdb/weir/tests/harness"
)

// fileKinds are the options of the file targets that are timed.
var fileKinds = []string{
	"csv", "tsv", "jsonl", "parquet", "csv, compress: gzip", "csv, compress: zstd", "parquet, compress: zstd",
}

const (
	exportedBids = "CREATE STREAM bid EXPORT TO TARGET files " + bidColumns + ";"
	rebuildBids  = "REFRESH MATERIALIZED VIEW bid_stats FROM TARGET files"
)

// fileCases time each kind of file target, and have no peer. A view that is rebuilt from the files checks them.
func fileCases(s scale) []benchmark {
	b := manyBids(s, 10_000)
	return []benchmark{fileTargets(b), rebuilds(b), backlog(b)}
}

func filesOf(kind string) string { return "export:\n  files: {dir: export, type: " + kind + "}\n" }

// redeploy stops weir, which finishes its files, and starts it with another deployment file.
func redeploy(deployment string) step {
	return func(t *trial) (float64, error) {
		w := t.db.(*weirServer)
		if err := w.Close(); err != nil {
			return 0, err
		}
		w.server.Config = harness.Config{Deployment: deployment}
		return 0, w.start()
	}
}

// finishFiles returns once all rows are in finished files. A Parquet file counts only then.
func finishFiles(t *trial, rows int) error {
	if err := t.db.Exec("ALTER STREAM bid RENAME TO finished"); err != nil {
		return err
	}
	err := awaitExport(t, "SELECT count(*) FROM weir_exports WHERE stream = 'bid'", 0)
	if err == nil {
		err = t.db.Exec("ALTER STREAM finished RENAME TO bid")
	}
	if err != nil {
		return err
	}
	return awaitExport(t, deliveredRows, rows)
}

func exportInto(data dataset) step {
	return loading(data, func(t *trial, path string) error {
		if err := sendFile(t, "bid", path, data.format, 1); err != nil {
			return err
		}
		return finishFiles(t, data.rows)
	})
}

// thenRebuild does work, and then takes the view's groups from the files, for the check.
func thenRebuild(work step) step {
	return func(t *trial) (float64, error) {
		figure, err := work(t)
		if err != nil {
			return 0, err
		}
		return figure, t.db.Exec(rebuildBids)
	}
}

func kindNote(kind string) string { return strings.Replace(kind, ", compress:", " with", 1) }

func fileTargets(b bids) benchmark {
	var sides []side
	for _, kind := range fileKinds {
		sides = append(sides, side{
			system: weir, note: kindNote(kind), schema: exportedBids + bidView,
			prepare: []step{redeploy(filesOf(kind))}, work: thenRebuild(exportInto(b.file("csv"))), check: bidCheck,
		})
	}
	plain := weirCopy(b.file("csv"))
	plain.note = "no target"
	return benchmark{name: "export-files", about: "COPY of " + b.String() + ", until they are in finished files", unit: rowRate, sides: append(sides, plain)}
}

func rebuilds(b bids) benchmark {
	var sides []side
	for _, kind := range slices.DeleteFunc(slices.Clone(fileKinds), func(kind string) bool { return kind == "tsv" }) {
		sides = append(sides, side{
			system: weir, note: kindNote(kind), schema: exportedBids, check: bidCheck,
			prepare: []step{redeploy(filesOf(kind)), exportInto(b.file("csv")), execute(bidView)},
			work:    func(t *trial) (float64, error) { return rate(b.rows, func() error { return t.db.Exec(rebuildBids) }) },
		})
	}
	return benchmark{name: "rebuild", about: "REFRESH .. FROM TARGET of " + b.String(), unit: rowRate, sides: sides}
}

func backlog(b bids) benchmark {
	drained := func(times int) side {
		rows := b.rows * times
		drain := func(t *trial) (float64, error) {
			// The first step of a start is to deliver, so that is timed too.
			return rate(rows, func() error {
				if _, err := redeploy(filesOf("csv"))(t); err != nil {
					return err
				}
				return awaitExport(t, deliveredRows, rows)
			})
		}
		return side{
			system: weir, note: short(float64(rows)) + " rows", schema: exportedBids + bidView, work: thenRebuild(drain),
			prepare: []step{redeploy("export: {}\n"), copyRepeated("bid", b.file("csv"), times)},
			check:   fmt.Sprintf("SELECT item_id, bids::float8 / %d, low, high, total / %[1]d, latest FROM bid_stats ORDER BY item_id", times),
		}
	}
	return benchmark{
		name: "backlog", about: "draining ten times " + b.String() + " into CSV files, and a tenth of that", unit: rowRate,
		sides: []side{drained(10), drained(1)}, under: sample{memory: 256 << 20},
	}
}
