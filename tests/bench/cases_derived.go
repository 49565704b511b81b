package main

import "fmt"

const (
	barColumns = "count(*) AS bids, min(price) AS low, max(price) AS high, sum(price) AS total, max(bid_time) AS latest"
	barTotals  = "CREATE MATERIALIZED VIEW totals AS SELECT count(*) AS bars, sum(bids) AS bids, max(high) AS high FROM bars"
)

// derivedCases take a bulk load through a derived stream. A mean bid is 500, so a window of 10,000 takes about twenty.
func derivedCases(s scale) []benchmark {
	many, few := manyBids(s, 10_000), bids{rows: s.of(10_000_000), items: 10}
	return []benchmark{
		derivedLoad("derived", "a filter", many, 0.5, "CREATE STREAM bars AS SELECT item_id, 1 AS bids, price AS high FROM bid WHERE price > 500"),
		predicateLoad("predicate-row", many, "CLOSE WHEN price > 950"),
		predicateLoad("predicate-sum", many, "CLOSE WHEN sum(price) >= 10000"),
		predicateLoad("predicate-sum-few", few, "CLOSE WHEN sum(price) >= 10000"),
	}
}

func predicateLoad(name string, b bids, conditions string) benchmark {
	stream := fmt.Sprintf("CREATE STREAM bars AS SELECT item_id, %s FROM bid GROUP BY item_id WINDOW %s", barColumns, conditions)
	return derivedLoad(name, "windows by item, "+conditions, b, 0.25, stream)
}

func derivedLoad(name, about string, b bids, goal float64, stream string) benchmark {
	work := copyFile("bid", b.file("csv"))
	return benchmark{name: name, about: "COPY of " + b.String() + " through " + about, unit: rowRate, under: sample{memory: 256 << 20}, sides: []side{
		{system: weir, schema: "CREATE STREAM bid " + bidColumns + ";" + stream + ";" + barTotals, work: work, check: "SELECT * FROM totals WHERE bars > 0"},
		{system: weir, note: "plain view", schema: bidSchema, work: work, goal: goal},
	}}
}
