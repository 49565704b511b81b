package main

import "fmt"

// growthCases time a job with ten times as much of one thing, which should take at most twelve times as long.
func growthCases(s scale) []benchmark {
	some := bids{rows: s.of(2_000_000), items: s.of(10_000)}
	load := func(b bids, times int) step { return lasting(b.rows*times, copyRepeated("bid", b.file("csv"), times)) }
	return []benchmark{
		tenfold("rows", "COPY into a view", some.rows, func(rows int) side {
			return side{schema: bidSchema, work: load(some, rows/some.rows), check: counted(rows)}
		}),
		tenfold("groups", "COPY of "+short(float64(some.rows))+" bids", s.of(100_000), func(groups int) side {
			return side{schema: bidSchema, work: load(bids{rows: some.rows, items: groups, everyItem: true}, 1), check: counted(some.rows)}
		}),
		tenfold("views", "COPY of "+some.String(), 4, func(views int) side {
			schema := bidSchema
			for i := 1; i < views; i++ {
				schema += fmt.Sprintf("; CREATE MATERIALIZED VIEW totals%d AS SELECT bidder_id %% %d, count(*), sum(price) FROM bid GROUP BY 1", i, 1000+i)
			}
			return side{schema: schema, work: load(some, 1), check: bidCheck}
		}),
		tenfold("connections", "the same commits of one row from each", 8, func(clients int) side {
			commits := clients * s.of(1000)
			work := pgbench{script: insertBid, protocol: "prepared", clients: clients, runs: commits, rows: 1}.run
			return side{schema: bidSchema, work: lasting(commits, work), check: counted(commits)}
		}),
	}
}

func tenfold(things, about string, few int, job func(n int) side) benchmark {
	with := func(n int, goal float64) side {
		s := job(n)
		s.system, s.note, s.goal = weir, short(float64(n))+" "+things, goal
		return s
	}
	return benchmark{name: "tenfold-" + things, about: about + ", with ten times the " + things, unit: seconds, sides: []side{with(10*few, 0), with(few, 1.0/12)}}
}

// lasting turns the rate of work on so many rows into its seconds.
func lasting(rows int, work step) step {
	return func(t *trial) (float64, error) {
		perSecond, err := work(t)
		return float64(rows) / perSecond, err
	}
}

// counted is a check that finds a row only if the view has counted so many bids.
func counted(bids int) string {
	return fmt.Sprintf("SELECT 'all' FROM bid_stats HAVING sum(bids) = %d", bids)
}
