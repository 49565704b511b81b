package main

import (
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
)

// clientCases load the bids in other formats and by other clients, against CSV and against what the client can send.
func clientCases(s scale) []benchmark {
	b := manyBids(s, 10_000)
	compared := func(name, how string, work step, goalOfBound, goalOfCSV float64) benchmark {
		csv := weirCopy(b.file("csv"))
		csv.note, csv.goal = "CSV", goalOfCSV
		return benchmark{name: name, about: how + " of " + b.String(), unit: rowRate, sides: []side{
			{system: weir, schema: bidSchema, work: work, check: bidCheck}, csv, {system: discard, work: work, goal: goalOfBound},
		}}
	}
	return []benchmark{
		compared("copy-text", "text COPY", copyFile("bid", b.file("text")), 0, 0.8),
		compared("copy-binary", "binary COPY", copyFile("bid", b.file("binary")), 0, 0.8),
		compared("copy-pgx", "pgx's CopyFrom, from Go values,", copyValues(b), 0.8, 0),
		compared("copy-psql", `psql's \copy`, copyByPsql(b.file("csv")), 0.8, 0),
	}
}

func copyByPsql(data dataset) step {
	return func(t *trial) (float64, error) {
		psql, err := t.postgresProgram("psql")
		if err != nil {
			return 0, err
		}
		return loading(data, func(t *trial, path string) error {
			_, err := output(t.ctx, psql, "-X", "-c", fmt.Sprintf(`\copy bid FROM '%s' (FORMAT %s)`, path, data.format), t.db.URL())
			return err
		})(t)
	}
}

// copyValues has pgx encode the bids as it sends them.
func copyValues(b bids) step {
	return func(t *trial) (float64, error) {
		rows, next := slices.AppendSeq(make([]bid, 0, b.rows), b.all()), make([]any, 4)
		source := pgx.CopyFromSlice(len(rows), func(i int) ([]any, error) {
			next[0], next[1], next[2], next[3] = rows[i].item, rows[i].bidder, rows[i].time, rows[i].price
			return next, nil
		})
		return rate(b.rows, func() error {
			return connected(t, func(conn *pgx.Conn) error {
				_, err := conn.CopyFrom(t.ctx, pgx.Identifier{"bid"}, []string{"item_id", "bidder_id", "bid_time", "price"}, source)
				return err
			})
		})
	}
}
