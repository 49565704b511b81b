package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/weirdb/weir/tests/harness"
)

// clientCases load the bids in other formats and by other clients, against CSV and against what the client can send.
func clientCases(s scale) []benchmark {
	b := manyBids(s, 10_000)
	compared := func(name, how string, work step, goalOfBound, goalOfCSV float64) benchmark {
		csv := weirCopy(b.file("csv"))
		csv.note, csv.goal = "CSV", goalOfCSV
		sides := []side{{system: weir, schema: bidSchema, work: work, check: bidCheck}, csv}
		// weir load asks for the columns, which only a real server can tell.
		if !strings.HasPrefix(name, "load") {
			sides = append(sides, side{system: discard, work: work, goal: goalOfBound})
		}
		return benchmark{name: name, about: how + " of " + b.String(), unit: rowRate, sides: sides}
	}
	return []benchmark{
		compared("copy-text", "text COPY", copyFile("bid", b.file("text")), 0, 0.8),
		compared("copy-binary", "binary COPY", copyFile("bid", b.file("binary")), 0, 0.8),
		compared("copy-pgx", "pgx's CopyFrom, from Go values,", copyValues(b), 0.8, 0),
		compared("load", "weir load", loadCommand(b.file("csv")), 0, 0.8),
		compared("load-cells", "weir load, cell by cell,", loadCommand(b.file("csv"), "--skip-last", "0"), 0, 0),
		compared("copy-psql", `psql's \copy`, copyByPsql(b.file("csv")), 0.8, 0),
	}
}

func loadCommand(data dataset, flags ...string) step {
	return loading(data, func(t *trial, path string) error {
		binary, err := harness.Binary()
		if err == nil {
			_, err = output(t.ctx, binary, append([]string{"load", "--url", t.db.URL(), "--no-header", "bid", path}, flags...)...)
		}
		return err
	})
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
