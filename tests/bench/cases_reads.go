package main

import "fmt"

// readCases read a view of a million groups, against a table of PostgreSQL's with the same rows and a primary key.
func readCases(s scale) []benchmark {
	const top = "SELECT * FROM bid_stats ORDER BY total DESC, item_id LIMIT 10"
	b := bids{rows: s.of(2_000_000), items: s.of(1_000_000), everyItem: true}
	load := copyFile("bid", b.file("csv"))
	store := execute("CREATE TABLE bid_stats AS " + bidQuery + " ORDER BY item_id; ALTER TABLE bid_stats ADD PRIMARY KEY (item_id); DROP TABLE bid")
	sides := func(work step, check string, goal float64) []side {
		return []side{
			{system: weir, schema: bidSchema, prepare: []step{load}, work: work, check: check},
			{system: postgres, schema: "CREATE UNLOGGED TABLE bid " + bidColumns, prepare: []step{load, store, settle}, work: work, check: check, goal: goal},
		}
	}
	groups := short(float64(b.items)) + " groups"
	return []benchmark{
		{name: "lookup", about: "one of " + groups + " by its key, 8 clients", unit: readRate, sides: sides(lookups(s, "bid_stats", b.items), lookupCheck("bid_stats", b.items), 1.3)},
		{name: "lookup-simple", about: "the same by the simple protocol", unit: readRate, sides: sides(lookupsBy("simple", s, "bid_stats", b.items), lookupCheck("bid_stats", b.items), 1)},
		{name: "top-10", about: "the top 10 of " + groups + " by a sum", unit: readRate, sides: sides(queries(top, s.of(50)), top, 5)},
	}
}

// lookups reads random rows by their keys, which run from 1 to items.
func lookups(s scale, relation string, items int) step {
	return lookupsBy("prepared", s, relation, items)
}

func lookupsBy(protocol string, s scale, relation string, items int) step {
	script := fmt.Sprintf("\\set item random(1, %d)\nSELECT * FROM %s WHERE item_id = :item;", items, relation)
	return pgbench{script: script, protocol: protocol, clients: 8, runs: s.of(200_000), rows: 1}.run
}

// lookupCheck returns a thousand lookups, spread over the keys.
func lookupCheck(relation string, items int) (statements string) {
	for item := 1; item <= items; item += max(1, items/1000) {
		statements += fmt.Sprintf("SELECT * FROM %s WHERE item_id = %d;", relation, item)
	}
	return statements
}

// queries has one client run a query so many times.
func queries(query string, times int) step {
	return pgbench{script: query, protocol: "simple", clients: 1, runs: times, rows: 1}.run
}
