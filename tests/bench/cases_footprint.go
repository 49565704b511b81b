package main

import "fmt"

// footprintCases are about what weir holds, and have no peer.
func footprintCases(s scale) []benchmark {
	return []benchmark{flat(manyBids(s, 10_000)), recovery(manyBids(s, 1_000_000)), refusals(s)}
}

func flat(b bids) benchmark {
	loaded := func(times int) side {
		return side{
			system: weir, note: short(float64(b.rows*times)) + " rows", schema: bidSchema,
			work:  watchingDisk(copyRepeated("bid", b.file("csv"), times)),
			check: fmt.Sprintf("SELECT item_id, bids::float8 / %d, low, high, total / %[1]d, latest FROM bid_stats ORDER BY item_id", times),
		}
	}
	return benchmark{
		name: "flat", about: "peak memory and disk for " + b.String() + ", and for ten times the bids", unit: rowRate,
		sides: []side{loaded(10), loaded(1)}, under: sample{memory: 256 << 20, disk: 64 << 20},
	}
}

func recovery(b bids) benchmark {
	after := func(note string, crash bool) side {
		return side{
			system: weir, note: note, schema: bidSchema, prepare: []step{copyFile("bid", b.file("csv"))},
			work: restart(crash, "SELECT * FROM bid_stats WHERE item_id = 1"), check: bidCheck,
		}
	}
	return benchmark{
		name: "recovery", about: "from start to first read, after " + b.String(), unit: seconds,
		sides: []side{after("after kill -9", true), after("after a clean stop", false)}, under: sample{figure: 2},
	}
}
