package main

import "fmt"

// manyBids returns the bids of a bulk load, on so many items.
func manyBids(s scale, items int) bids { return bids{rows: s.of(10_000_000), items: s.of(items)} }

// bulkCases load a large file into views, against ClickHouse.
func bulkCases(s scale) []benchmark {
	return []benchmark{
		bulkBids("bids-10k", manyBids(s, 10_000)),
		bulkBids("bids-1m", manyBids(s, 1_000_000)),
		bulkFlights(flights(s.of(3_000_000))),
		bulkExport(manyBids(s, 10_000)),
	}
}

// weirCopy is weir taking a file of bids into their view.
func weirCopy(data dataset) side {
	return side{system: weir, schema: bidSchema, work: copyFile("bid", data), check: bidCheck}
}

// clickhouseBids is ClickHouse keeping the view of the bids that work inserts.
func clickhouseBids(work step, goal float64) side {
	return side{system: clickhouse, schema: clickhouseBidSchema, prepare: warmUp(work, "bid_stats"), work: work, check: clickhouseBidCheck, goal: goal}
}

func (b bids) String() string {
	return fmt.Sprintf("%s bids on %s items", short(float64(b.rows)), short(float64(b.items)))
}

func bulkBids(name string, b bids) benchmark {
	data := b.file("csv")
	return benchmark{name: name, about: "COPY of " + b.String(), unit: rowRate, sides: []side{
		weirCopy(data), clickhouseBids(insertFile("bid", data), 2),
	}}
}

func bulkExport(b bids) benchmark {
	data := b.file("csv")
	peer := clickhouseBids(exportByClickHouse(data), 2)
	peer.schema += "CREATE TABLE export (" + clickhouseBidColumns + `) ENGINE = File(CSV);
		CREATE MATERIALIZED VIEW keep_export TO export AS SELECT * FROM bid`
	peer.prepare = warmUp(insertFile("bid", data), "bid_stats", "export")
	return benchmark{name: "export", about: "COPY of " + b.String() + ", until the exported CSV is on disk", unit: rowRate, sides: []side{
		{system: weir, schema: "CREATE STREAM bid EXPORT TO TARGET files " + bidColumns + ";" + bidView, work: exportByWeir(data), check: bidCheck},
		peer,
	}}
}

const (
	flightSchema = `CREATE STREAM flight (departed timestamp, delay integer, distance integer, origin text, destination text);
		CREATE MATERIALIZED VIEW routes AS
			SELECT origin, destination, count(*) AS flights, avg(delay) AS mean_delay, max(delay) AS worst, sum(distance) AS miles
			FROM flight GROUP BY origin, destination;
		CREATE MATERIALIZED VIEW days AS
			SELECT origin, date_trunc('day', departed) AS day, count(*) AS flights, count(*) FILTER (WHERE delay > 15) AS late
			FROM flight GROUP BY origin, day`
	flightCheck = "SELECT * FROM routes ORDER BY origin, destination; SELECT * FROM days ORDER BY origin, day"

	clickhouseFlightColumns = "departed DateTime, delay Int32, distance Int32, origin String, destination String"
	clickhouseFlightSchema  = "CREATE TABLE flight (" + clickhouseFlightColumns + `) ENGINE = Null;
		CREATE TABLE routes (
			origin String, destination String, flights SimpleAggregateFunction(sum, UInt64), total_delay SimpleAggregateFunction(sum, Int64),
			worst SimpleAggregateFunction(max, Int32), miles SimpleAggregateFunction(sum, Int64)
		) ENGINE = AggregatingMergeTree ORDER BY (origin, destination)` + clickhouseDurable + `
		CREATE TABLE days (
			origin String, day DateTime, flights SimpleAggregateFunction(sum, UInt64), late SimpleAggregateFunction(sum, UInt64)
		) ENGINE = AggregatingMergeTree ORDER BY (origin, day)` + clickhouseDurable + `
		CREATE MATERIALIZED VIEW keep_routes TO routes AS
			SELECT origin, destination, count() AS flights, sum(delay) AS total_delay, max(delay) AS worst, sum(distance) AS miles
			FROM flight GROUP BY origin, destination;
		CREATE MATERIALIZED VIEW keep_days TO days AS
			SELECT origin, toStartOfDay(departed) AS day, count() AS flights, countIf(delay > 15) AS late
			FROM flight GROUP BY origin, day`
	clickhouseFlightCheck = `SELECT origin, destination, flights, total_delay / flights, worst, miles FROM routes FINAL ORDER BY origin, destination;
		SELECT * FROM days FINAL ORDER BY origin, day`
)

func bulkFlights(data dataset) benchmark {
	insert := insertFile("flight", data)
	return benchmark{name: "flights", about: "COPY of " + short(float64(data.rows)) + " real flights into two views with text keys", unit: rowRate, sides: []side{
		{system: weir, schema: flightSchema, work: copyFile("flight", data), check: flightCheck},
		{system: clickhouse, schema: clickhouseFlightSchema, prepare: warmUp(insert, "routes", "days"), work: insert, check: clickhouseFlightCheck, goal: 2},
	}}
}
