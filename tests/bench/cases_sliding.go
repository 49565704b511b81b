package main

import (
	"fmt"
	"strings"
)

// The bids take 28 hours from the start of 2027-01-04. A window of 2,000 days holds them all for years,
// and a step of half an hour cuts them into about as many slices as a window has by default.
const windowSchema = "CREATE STREAM bid " + bidColumns + `;
	CREATE MATERIALIZED VIEW bid_stats WITH (step = '30 minutes') AS %s`

func windowed(query string) string {
	return fmt.Sprintf(windowSchema, strings.Replace(query, "GROUP BY", "WHERE bid_time > now() - interval '2000 days' GROUP BY", 1))
}

// slidingCases compare a sliding window with the plain view of the same bids.
func slidingCases(s scale) []benchmark {
	b := manyBids(s, 10_000)
	load := copyFile("bid", b.file("csv"))
	against := func(name, about string, unit unit, work step, check string, prepare ...step) benchmark {
		return benchmark{name: name, about: about, unit: unit, sides: []side{
			{system: weir, schema: windowed(bidQuery), prepare: prepare, work: work, check: check},
			{system: weir, note: "plain view", schema: bidSchema, prepare: prepare, work: work, check: check, goal: 0.5},
		}}
	}
	commits := pgbench{script: insertBid, protocol: "prepared", clients: 8, runs: s.of(50_000), rows: 1}.run
	return []benchmark{
		against("window", "COPY of "+b.String()+" into a sliding window", rowRate, load, bidCheck),
		against("window-commit", "one row a commit into a full sliding window, 8 clients", rowRate, commits, bidCheck, load),
		against("window-lookup", "one group of a full sliding window by its key, 8 clients", readRate, lookups(s, "bid_stats", b.items), bidCheck, load),
		against("window-top-10", "the top 10 groups of a full sliding window", readRate,
			queries("SELECT * FROM bid_stats ORDER BY total DESC, item_id LIMIT 10", s.of(2000)), bidCheck, load),
	}
}
