package main

import (
	"bufio"
	"bytes"
	"fmt"
	"math"
	"os"
	"sync"

	"github.com/jackc/pgx/v5"

	"github.com/weirdb/weir/tests/harness"
)

// commitRows is the size of each commit of a load in many.
const commitRows = 20_000

// smallWeir has far less memory than its view needs.
var smallWeir = &system{name: "weir", start: func(t *trial) (database, error) {
	db := &weirServer{socket: socket{ctx: t.ctx}, server: harness.Server{Dir: t.dir, Config: harness.Config{Args: []string{"--memory", "256MiB"}}}}
	return db, db.start()
}}

// memoryCases build a view larger than memory. The peak covers the load, a kill -9, the next start, and a read of every group on both sides of that.
func memoryCases(s scale) []benchmark {
	b := bids{rows: s.of(12_000_000), items: s.of(10_000_000), everyItem: true}
	const onTop = "; CREATE MATERIALIZED VIEW by_bids AS SELECT bids, count(*) AS items FROM bid_stats GROUP BY bids"
	large := func(name, how, schema string, load step) benchmark {
		return benchmark{
			name: name, about: b.String() + " with --memory 256MiB, " + how, unit: rowRate, under: sample{memory: 512 << 20},
			sides: []side{{system: smallWeir, schema: schema, work: checkedAcrossCrash(load, b, schema != bidSchema)}},
		}
	}
	whole, parts := copyFile("bid", b.file("csv")), loading(b.file("csv"), copyInParts)
	return []benchmark{
		large("large-copy", "in one COPY", bidSchema, whole),
		large("large-commits", "in many commits", bidSchema, parts),
		large("large-stacked", "in one COPY, with a view on the view", bidSchema+onTop, whole),
	}
}

func copyInParts(t *trial, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return connected(t, func(conn *pgx.Conn) error {
		lines, part := bufio.NewScanner(file), new(bytes.Buffer)
		for more := true; more; {
			for n := 0; n < commitRows && more; n++ {
				if more = lines.Scan(); more {
					part.Write(append(lines.Bytes(), '\n'))
				}
			}
			if _, err := conn.PgConn().CopyFrom(t.ctx, part, "COPY bid FROM STDIN (FORMAT csv)"); err != nil {
				return err
			}
		}
		return lines.Err()
	})
}

// expectedTotals returns queries that read every group, with what they give after the bids.
func expectedTotals(b bids, stacked bool) map[string]string {
	highs, weighted := make([]int64, b.items+1), int64(0)
	for row := range b.all() {
		highs[row.item], weighted = max(highs[row.item], int64(math.Round(row.price*100))), weighted+int64(row.item)
	}
	var weightedHighs int64
	for item, high := range highs {
		weightedHighs += int64(item%1000) * high
	}
	wanted := map[string]string{
		"SELECT count(*), sum(item_id * bids), sum(item_id % 1000 * round(high * 100)::bigint) FROM bid_stats": fmt.Sprintf("%d\t%d\t%d", b.items, weighted, weightedHighs),
	}
	if stacked {
		wanted["SELECT sum(items), sum(bids * items) FROM by_bids"] = fmt.Sprintf("%d\t%d", b.items, b.rows)
	}
	return wanted
}

// checkedAcrossCrash loads the bids, and compares the views with them before and after a kill -9.
func checkedAcrossCrash(load step, b bids, stacked bool) step {
	expected := sync.OnceValue(func() map[string]string { return expectedTotals(b, stacked) })
	return func(t *trial) (float64, error) {
		wanted := expected()
		check := func(t *trial) (float64, error) {
			for query, want := range wanted {
				if got, err := t.db.Query(query); err != nil {
					return 0, err
				} else if got[0] != want {
					return 0, fmt.Errorf("%s gives %q, and should give %q", query, got[0], want)
				}
			}
			return 0, nil
		}
		figure, err := load(t)
		for _, next := range []step{check, restart(true, "SELECT"), check} {
			if err == nil {
				_, err = next(t)
			}
		}
		return figure, err
	}
}
