package main

import (
	"fmt"
	"slices"
)

const (
	tableSchema = "CREATE TABLE offer (item_id integer PRIMARY KEY, bidder_id bigint, bid_time timestamp, price double precision)"
	tableCheck  = "SELECT * FROM offer ORDER BY item_id"

	upsertClause = " ON CONFLICT (item_id) DO UPDATE SET bidder_id = excluded.bidder_id, price = offer.price + excluded.price"

	bidders = `CREATE TABLE bidder (bidder_id bigint PRIMARY KEY, region text);
		INSERT INTO bidder SELECT n, 'region ' || n %% 50 FROM generate_series(1, %d) n`
	joinQuery  = "SELECT region, count(*), sum(price) FROM offer JOIN bidder USING (bidder_id) GROUP BY region ORDER BY region"
	groupQuery = "SELECT bidder_id % 1000, count(*), avg(price), max(bid_time) FROM offer GROUP BY 1 ORDER BY 1"
)

// tableCases use a table of a million rows, with the same SQL on weir and PostgreSQL. Its keys come in a shuffled order.
func tableCases(s scale) []benchmark {
	rows := s.of(1_000_000)
	offers := bids{rows: rows, items: rows, everyItem: true}
	// Of twice the items, about half are in the table.
	changes := bids{rows: rows, items: 2 * rows, everyItem: true}
	load := copyFile("offer", offers.file("csv"))
	insert := func(b bids, clause string) step {
		return sending(func() []string { return b.inserts("offer", clause) }, b.rows, 1)
	}
	size := short(float64(rows)) + " rows"
	return []benchmark{
		tableCase("copy", "COPY of "+size+" into a table with a primary key", rowRate, load, tableCheck),
		tableCase("insert", "the same rows as VALUES lists of 1,000, a commit each", rowRate, insert(offers, ""), tableCheck),
		tableCase("upsert", size+" ON CONFLICT DO UPDATE in such lists, half of them new", rowRate, insert(changes, upsertClause), tableCheck, load),
		tableCase("lookup", "one of "+size+" by its key, 8 clients", readRate, lookups(s, "offer", rows), lookupCheck("offer", rows), load),
		tableCase("join", size+" joined to as many, and summed by a text column", readRate, queries(joinQuery, 5), joinQuery, load, execute(fmt.Sprintf(bidders, rows))),
		tableCase("group", "GROUP BY over "+size+", into 1,000 groups", readRate, queries(groupQuery, 10), groupQuery, load),
	}
}

func tableCase(name, about string, u unit, work step, check string, prepare ...step) benchmark {
	ours := side{system: weir, schema: tableSchema, prepare: prepare, work: work, check: check}
	theirs := ours
	theirs.system, theirs.goal = postgres, 1
	if len(prepare) > 0 {
		theirs.prepare = slices.Concat(prepare, []step{settle})
	}
	return benchmark{name: "table-" + name, about: about, unit: u, sides: []side{ours, theirs}}
}
