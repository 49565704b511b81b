package main

import (
	"fmt"
	"strings"
)

// slidingSchema has the view of the bids keep a window. They take 28 hours from the start of 2027-01-04,
// and 2,000 days hold them all for years. The step then says into how many slices they fall.
func slidingSchema(step string) string {
	query := strings.Replace(bidQuery, "GROUP BY", "WHERE bid_time > now() - interval '2000 days' GROUP BY", 1)
	return fmt.Sprintf("CREATE STREAM bid %s; CREATE MATERIALIZED VIEW bid_stats WITH (step = '%s') AS %s", bidColumns, step, query)
}

// clickhouseSlices keeps a row for each item and step, which is how a window is kept there. Its readers must merge those.
func clickhouseSlices(b bids, step string) side {
	peer := clickhouseBids(insertFile("bid", b.file("csv")), 1)
	peer.note = "in steps of " + step
	peer.schema = strings.NewReplacer(
		"item_id Int32, bids", "item_id Int32, slice DateTime, bids", "ORDER BY item_id", "ORDER BY (item_id, slice)",
		"SELECT item_id,", "SELECT item_id, toStartOfInterval(bid_time, INTERVAL '"+step+"') AS slice,", "GROUP BY item_id", "GROUP BY item_id, slice",
	).Replace(peer.schema)
	peer.check = "SELECT item_id, sum(bids), min(low), max(high), sum(total), max(latest) FROM bid_stats GROUP BY item_id ORDER BY item_id"
	return peer
}

// slidingCases compare a sliding window with the plain view of the same bids.
func slidingCases(s scale) []benchmark {
	// A load of live rows lasts for a step or two. One of past rows can fill a whole window of about sixty.
	const live, whole = "1 day", "30 minutes"
	b := manyBids(s, 10_000)
	load := copyFile("bid", b.file("csv"))
	against := func(name, about, slice string, unit unit, work step, prepare ...step) benchmark {
		return benchmark{name: name, about: about, unit: unit, sides: []side{
			{system: weir, schema: slidingSchema(slice), prepare: prepare, work: work, check: bidCheck},
			{system: weir, note: "plain view", schema: bidSchema, prepare: prepare, work: work, check: bidCheck, goal: 0.5},
		}}
	}
	commits := pgbench{script: insertBid, protocol: "prepared", clients: 8, runs: s.of(50_000), rows: 1}.run
	top := queries("SELECT * FROM bid_stats ORDER BY total DESC, item_id LIMIT 10", s.of(2000))
	bulk := func(name, slices, slice string) benchmark {
		c := against(name, "COPY of "+b.String()+" into "+slices+" of a window", slice, rowRate, load)
		c.sides = append(c.sides, clickhouseSlices(b, slice))
		return c
	}
	return []benchmark{
		bulk("sliding", "two slices", live),
		bulk("sliding-fill", "all the slices", whole),
		against("sliding-commit", "one row a commit into a full window, 8 clients", whole, rowRate, commits, load),
		against("sliding-lookup", "one group of a full window by its key, 8 clients", whole, readRate, lookups(s, "bid_stats", b.items), load),
		against("sliding-top-10", "the top 10 groups of a full window", whole, readRate, top, load),
	}
}
