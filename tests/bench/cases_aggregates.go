package main

import (
	"fmt"
	"strings"
)

// An aggregateColumn is one aggregate of the bids, as weir and ClickHouse write it.
type aggregateColumn struct {
	ours string
	// function, with its parameters, and args are ClickHouse's.
	function, args string
	// estimate is set if the two cannot be expected to agree.
	estimate bool
}

// aggregateCases load the bids into a view with one family of aggregates, against ClickHouse.
func aggregateCases(s scale) []benchmark {
	b := manyBids(s, 10_000)
	type column = aggregateColumn
	return []benchmark{
		withExactPrices(aggregateCase("numeric", b, column{"sum(price)", "sum", "price", false}), b),
		aggregateCase("bits", b, column{"bit_or(bidder_id)", "groupBitOr", "bidder_id", false},
			column{"bool_and(price > 1)::int", "min", "price > 1", false}),
		aggregateCase("variance", b, column{"stddev(price)", "stddevSampStable", "price", false},
			column{"var_pop(bidder_id)", "varPopStable", "bidder_id", false}),
		aggregateCase("corr", b, column{"corr(price, bidder_id)", "corrStable", "price, toFloat64(bidder_id)", true}),
		// ClickHouse takes the rows in no set order.
		aggregateCase("arrival", b, column{"firstval(price)", "any", "price", true}, column{"lastval(price)", "anyLast", "price", true}),
		aggregateCase("arg", b, column{"arg_max(bidder_id, price)", "argMax", "bidder_id, price", true}),
		aggregateCase("if", b, column{"countif(price > 500)", "countIf", "price > 500", false},
			column{"avgif(price, bidder_id > 1000)", "avgIf", "price, bidder_id > 1000", false}),
		aggregateCase("vwap", b, column{"vwap(price, bidder_id)", "avgWeighted", "price, toFloat64(bidder_id)", false}),
		aggregateCase("distinct", b, column{"count(DISTINCT bidder_id)", "uniqExact", "bidder_id", false}),
		aggregateCase("hll", b, column{"approx_count_distinct(bidder_id)", "uniqCombined(14)", "bidder_id", true}),
		aggregateCase("quantile", b, column{"approx_percentile(price, 0.99)", "quantileDD(0.01, 0.99)", "price", true}),
		aggregateCase("top-k", b, column{"approx_top_k(bidder_id % 100, 5)", "topK(5)", "bidder_id % 100", true}),
	}
}

// withExactPrices makes the price of an aggregateCase a decimal number.
func withExactPrices(c benchmark, b bids) benchmark {
	exact := strings.NewReplacer("price double precision", "price numeric(8, 2)", "price Float64", "price Decimal(8, 2)")
	data := b.file("csv")
	data.structure = exact.Replace(data.structure)
	ours, peer := &c.sides[0], &c.sides[1]
	ours.schema, peer.schema, peer.work = exact.Replace(ours.schema), exact.Replace(peer.schema), insertFile("bid", data)
	peer.prepare = warmUp(peer.work, "bid_stats")
	c.about += ", with numeric prices"
	return c
}

func aggregateCase(name string, b bids, columns ...aggregateColumn) benchmark {
	var about []string
	ours, states, ourCheck, theirCheck := "count(*) AS n", "countState() AS n", "n", "countMerge(n)"
	for i, c := range columns {
		function, parameters, _ := strings.Cut(c.function, "(")
		if parameters != "" {
			parameters = "(" + parameters
		}
		about = append(about, c.ours)
		ours += fmt.Sprintf(", %s AS c%d", c.ours, i)
		states += fmt.Sprintf(", %sState%s(%s) AS c%d", function, parameters, c.args, i)
		if !c.estimate {
			ourCheck += fmt.Sprintf(", c%d", i)
			theirCheck += fmt.Sprintf(", %sMerge%s(c%d)", function, parameters, i)
		}
	}
	data, kept := b.file("csv"), "SELECT item_id, "+states+" FROM bid GROUP BY item_id"
	peer := clickhouseBids(insertFile("bid", data), 1)
	peer.schema = "CREATE TABLE bid (" + clickhouseBidColumns + `) ENGINE = Null;
		CREATE TABLE bid_stats ENGINE = AggregatingMergeTree ORDER BY item_id` + strings.TrimSuffix(clickhouseDurable, ";") + " AS " + kept + `;
		CREATE MATERIALIZED VIEW keep_stats TO bid_stats AS ` + kept
	peer.check = "SELECT item_id, " + theirCheck + " FROM bid_stats GROUP BY item_id ORDER BY item_id"
	return benchmark{name: "agg-" + name, about: strings.Join(about, " and ") + " of " + b.String(), unit: rowRate, sides: []side{{
		system: weir, work: copyFile("bid", data), check: "SELECT item_id, " + ourCheck + " FROM bid_stats ORDER BY item_id",
		schema: "CREATE STREAM bid " + bidColumns + "; CREATE MATERIALIZED VIEW bid_stats AS SELECT item_id, " + ours + " FROM bid GROUP BY item_id",
	}, peer}}
}
