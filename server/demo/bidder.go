package demo

import (
	"bytes"
	"context"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// items is how many auction.sql puts up for sale.
const items = 5

// makeBids returns n random bids as CSV.
func makeBids(n int) []byte {
	now := time.Now().UTC().Format(time.DateTime)
	var csv []byte
	for range n {
		item := 1 + rand.Int64N(items)
		cents := float64(item*2000) + float64(int(rand.ExpFloat64()*float64(item*500)))
		csv = append(strconv.AppendInt(csv, item, 10), ',')
		csv = append(strconv.AppendInt(csv, 1+rand.Int64N(100_000), 10), ',')
		csv = append(append(csv, now...), ',')
		csv = append(strconv.AppendFloat(csv, cents/100, 'f', -1, 64), '\n')
	}
	return csv
}

func sendBids(ctx context.Context, conn *pgconn.PgConn, csv []byte) error {
	_, err := conn.CopyFrom(ctx, bytes.NewReader(csv), "COPY bid_stream FROM STDIN (FORMAT csv)")
	return err
}

// keepBidding sends a thousand bids a second until ctx ends.
func keepBidding(ctx context.Context, conn *pgconn.PgConn) error {
	for tick := time.Tick(100 * time.Millisecond); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
			if err := sendBids(ctx, conn, makeBids(100)); err != nil {
				return err
			}
		}
	}
}
