package main

import (
	"fmt"
	"strings"
)

const (
	joinedQuery = "SELECT category, count(*) AS bids, sum(price) AS total, max(price) AS high FROM bid JOIN item USING (item_id) GROUP BY category"
	layerQuery  = "SELECT item_id % 100 AS shelf, sum(bids) AS bids, sum(total) AS total, max(high) AS high FROM bid_stats GROUP BY shelf"

	// clickhouseTotals is a table for the result of such a query. It takes a name, and a key and its type.
	clickhouseTotals = `CREATE TABLE %s (
			%s %s, bids SimpleAggregateFunction(sum, UInt64), total SimpleAggregateFunction(sum, Float64), high SimpleAggregateFunction(max, Float64)
		) ENGINE = AggregatingMergeTree ORDER BY %[2]s` + clickhouseDurable
	clickhouseStream = "CREATE TABLE bid (" + clickhouseBidColumns + ") ENGINE = Null;"
)

// viewCases keep views that are more than one GROUP BY of one stream.
func viewCases(s scale) []benchmark {
	b := manyBids(s, 10_000)
	joined := fmt.Sprintf(`CREATE STREAM bid %s; CREATE TABLE item (item_id integer PRIMARY KEY, category text);
		INSERT INTO item SELECT n, 'category ' || n %% 100 FROM generate_series(1, %d) n;
		CREATE MATERIALIZED VIEW totals AS %s`, bidColumns, b.items, joinedQuery)
	layered := bidSchema + "; CREATE MATERIALIZED VIEW totals AS " + layerQuery
	clickhouseJoined := clickhouseStream + fmt.Sprintf(clickhouseTotals, "totals", "category", "String") + fmt.Sprintf(`
		CREATE TABLE item (item_id Int32, category String) ENGINE = Join(ALL, INNER, item_id);
		INSERT INTO item SELECT number + 1, concat('category ', toString((number + 1) %% 100)) FROM numbers(%d);
		CREATE MATERIALIZED VIEW keep_totals TO totals AS %s`, b.items, joinedQuery)
	clickhouseLayered := clickhouseBidSchema + fmt.Sprintf(clickhouseTotals, "totals", "shelf", "Int32") +
		"CREATE MATERIALIZED VIEW keep_totals TO totals AS " + layerQuery
	return []benchmark{
		viewLoad("view-join", "a view that joins them to their items", b, joined, clickhouseJoined, 1, "totals"),
		viewLoad("view-on-view", "a view and a view on that", b, layered, clickhouseLayered, 1, "bid_stats", "totals"),
		tenViews(b),
		viewCommits(s, "view-join-commit", "a view that joins a table", joined),
		viewCommits(s, "view-on-view-commit", "a view and a view on that", layered),
		viewUpdates(s),
		viewUpdateAll(s),
	}
}

func viewLoad(name, about string, b bids, ours, theirs string, goal float64, views ...string) benchmark {
	var check string
	for _, view := range views {
		check += "SELECT * FROM " + view + " FINAL ORDER BY 1;"
	}
	data := b.file("csv")
	insert := insertFile("bid", data)
	return benchmark{name: name, about: "COPY of " + b.String() + " into " + about, unit: rowRate, sides: []side{
		{system: weir, schema: ours, work: copyFile("bid", data), check: strings.ReplaceAll(check, " FINAL", "")},
		{system: clickhouse, schema: theirs, prepare: warmUp(insert, views...), work: insert, check: check, goal: goal},
	}}
}

func tenViews(b bids) benchmark {
	ours, theirs := "CREATE STREAM bid "+bidColumns+";", clickhouseStream
	var names []string
	for i, view := range [][2]string{
		{"item_id", ""}, {"item_id", "price > 900"}, {"item_id", "bidder_id <= 500000"}, {"item_id % 100", ""}, {"item_id % 100", "price < 10"},
		{"bidder_id % 1000", ""}, {"bidder_id % 10000", ""}, {"bidder_id % 10", "item_id <= 5000"}, {"item_id + bidder_id % 2", ""}, {"bidder_id", "bidder_id <= 10000"},
	} {
		name, where := fmt.Sprint("totals", i), ""
		if view[1] != "" {
			where = " WHERE " + view[1]
		}
		query := fmt.Sprintf("SELECT %s AS k, count(*) AS bids, sum(price) AS total, max(price) AS high FROM bid%s GROUP BY k;", view[0], where)
		ours += "CREATE MATERIALIZED VIEW " + name + " AS " + query
		theirs += fmt.Sprintf(clickhouseTotals+"CREATE MATERIALIZED VIEW keep_%[1]s TO %[1]s AS %[4]s", name, "k", "Int64", query)
		names = append(names, name)
	}
	return viewLoad("view-ten", "ten views", b, ours, theirs, 2, names...)
}

// viewCommits compares small commits with those into the plain view of the bids.
func viewCommits(s scale, name, about, schema string) benchmark {
	work := pgbench{script: insertBid, protocol: "prepared", clients: 8, runs: s.of(50_000), rows: 1}.run
	return benchmark{name: name, about: "one row a commit into " + about + ", 8 clients", unit: rowRate, sides: []side{
		{system: weir, schema: schema, work: work, check: "SELECT * FROM totals ORDER BY 1"},
		{system: weir, note: "plain view", schema: bidSchema, work: work, goal: 0.5},
	}}
}

const (
	offerQuery = "SELECT bidder_id % 1000 AS branch, count(*) AS offers, sum(price) AS total FROM offer GROUP BY 1"
	offerCheck = "SELECT * FROM branches ORDER BY branch"

	// The triggers handle what the cases do, which is updates that leave a row in its group.
	offerTable = "CREATE TABLE branches WITH (fillfactor = 50) AS " + offerQuery + "; ALTER TABLE branches ADD PRIMARY KEY (branch);"
	rowTrigger = offerTable + `CREATE FUNCTION keep() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			UPDATE branches SET total = total + new.price - old.price WHERE branch = new.bidder_id % 1000;
			RETURN NULL;
		END $$;
		CREATE TRIGGER keep AFTER UPDATE ON offer FOR EACH ROW EXECUTE FUNCTION keep()`
	statementTrigger = offerTable + `CREATE FUNCTION keep() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			UPDATE branches SET total = total + change FROM (
				SELECT bidder_id % 1000 AS changed, sum(price) AS change
				FROM (SELECT bidder_id, price FROM added UNION ALL SELECT bidder_id, -price FROM removed) both_ways GROUP BY 1
			) changes WHERE branch = changed;
			RETURN NULL;
		END $$;
		CREATE TRIGGER keep AFTER UPDATE ON offer REFERENCING OLD TABLE AS removed NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION keep()`
)

func viewUpdates(s scale) benchmark {
	script := fmt.Sprintf("\\set item random(1, %d)\nUPDATE offer SET price = price + 1 WHERE item_id = :item;\n", s.of(1_000_000))
	work := pgbench{script: script, protocol: "prepared", clients: 8, runs: s.of(50_000), rows: 1}.run
	return updateCase(s, "view-update", "one row a commit, 8 clients", work, rowTrigger)
}

func viewUpdateAll(s scale) benchmark {
	work := sending(func() []string { return []string{"UPDATE offer SET price = price + 1"} }, s.of(1_000_000), 1)
	return updateCase(s, "view-update-all", "all in one statement", work, statementTrigger)
}

func updateCase(s scale, name, about string, work step, trigger string) benchmark {
	rows := s.of(1_000_000)
	load := copyFile("offer", bids{rows: rows, items: rows, everyItem: true}.file("csv"))
	return benchmark{name: name, about: "updates of " + short(float64(rows)) + " rows under a view, " + about, unit: rowRate, sides: []side{
		{system: weir, schema: tableSchema, prepare: []step{load, execute("CREATE MATERIALIZED VIEW branches AS " + offerQuery)}, work: work, check: offerCheck},
		{system: postgres, note: "trigger", schema: tableSchema, prepare: []step{load, execute(trigger), settle}, work: work, check: offerCheck, goal: 1},
	}}
}
