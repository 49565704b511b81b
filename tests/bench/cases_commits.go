package main

import (
	"fmt"
	"strings"
)

const (
	// bareSchema has PostgreSQL store the bids with no index. Its view is an ordinary one, which only the check reads.
	bareSchema = "CREATE TABLE bid " + bidColumns + "; CREATE VIEW bid_stats AS " + bidQuery

	// triggerSchema has PostgreSQL keep the aggregates too.
	triggerSchema = "CREATE TABLE bid " + bidColumns + `;
		CREATE TABLE bid_stats (item_id integer PRIMARY KEY, bids bigint, low float8, high float8, total float8, latest timestamp) WITH (fillfactor = 70);
		CREATE FUNCTION keep_stats() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			INSERT INTO bid_stats AS s
			SELECT item_id, count(*), min(price), max(price), sum(price), max(bid_time) FROM added GROUP BY item_id
			ON CONFLICT (item_id) DO UPDATE SET bids = s.bids + excluded.bids, low = least(s.low, excluded.low),
				high = greatest(s.high, excluded.high), total = s.total + excluded.total, latest = greatest(s.latest, excluded.latest);
			RETURN NULL;
		END $$;
		CREATE TRIGGER keep_stats AFTER INSERT ON bid REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION keep_stats()`

	insertBid = `\set item random(1, 10000)
		\set price random(1, 100000) / 100.0
		INSERT INTO bid VALUES (:item, :client_id, :time, :price);
		`
)

// commitCases insert with statements, against PostgreSQL.
func commitCases(s scale) []benchmark {
	const pipelineRows = 100
	pipeline := pgbench{
		script:   "\\startpipeline\n" + strings.Repeat(insertBid, pipelineRows) + `\endpipeline`,
		protocol: "prepared", clients: 4, runs: s.of(10_000), rows: pipelineRows,
	}
	return append([]benchmark{
		valuesLists(s),
		// Transactions of many rows would deadlock in the trigger.
		{name: "pipelines", about: "pipelines of 100 inserts, 4 clients", unit: rowRate, sides: againstBareTable(pipeline.run, 1.5)},
		singleRows(1, s.of(15_000), 1),
		singleRows(8, s.of(50_000), 1.3),
		singleRows(64, s.of(80_000), 1.7),
	}, procedureCases(s)...)
}

func againstBareTable(work step, goal float64) []side {
	return []side{
		{system: weir, schema: bidSchema, work: work, check: bidCheck},
		{system: postgres, note: "bare table", schema: bareSchema, work: work, check: bidCheck, goal: goal},
	}
}

func withTrigger(work step, goal float64) side {
	return side{system: postgres, note: "trigger", schema: triggerSchema, work: work, check: bidCheck, goal: goal}
}

func singleRows(clients, commits int, goal float64) benchmark {
	work := pgbench{script: insertBid, protocol: "prepared", clients: clients, runs: commits, rows: 1}.run
	return benchmark{
		name: fmt.Sprintf("commit-%d", clients), about: fmt.Sprintf("one row a commit, %d at a time", clients), unit: rowRate,
		sides: append(againstBareTable(work, goal), withTrigger(work, 1)),
	}
}

func valuesLists(s scale) benchmark {
	round, rounds := bids{rows: 20 * listRows, items: 10_000}, s.of(30)
	statements := func() []string { return round.inserts("bid", "") }
	work := pgbench{script: strings.Join(statements(), "\n"), protocol: "simple", clients: 1, runs: rounds, rows: round.rows}.run
	peer := clickhouseBids(sending(statements, round.rows, rounds), 5)
	peer.schema += "SET " + clickhouseSettings
	peer.prepare = warmUp(sending(statements, round.rows, 1), "bid_stats")
	return benchmark{
		name: "values", about: "VALUES lists of 1,000 literal rows, a commit each", unit: rowRate,
		sides: append(againstBareTable(work, 3), withTrigger(work, 0), peer),
	}
}
