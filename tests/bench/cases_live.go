package main

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/sql/types"
)

const (
	subscribers = 100
	// Each change has the time at which its INSERT was sent, as its last column.
	subscribedQuery = "SUBSCRIBE SELECT item_id, bids, latest FROM bid_stats"
)

// liveCases read views while they are written, and have no peer.
func liveCases(s scale) []benchmark {
	commits := pgbench{script: insertBid, protocol: "prepared", clients: 1, runs: s.of(20_000), rows: 1}.run
	cases := []benchmark{
		{
			name: "subscribe-latency", about: "p99 from sending an INSERT to its change, 100 subscribers, 10k commits/s", unit: seconds,
			sides: []side{{system: weir, schema: bidSchema, work: latency(s.of(30_000), 10_000)}}, under: sample{figure: 0.010},
		},
		{
			name: "subscribe-writers", about: "one row a commit from one client, under 100 subscribers", unit: rowRate,
			sides: besideReaders("100 subscribers", subscribed(commits, func(*pgconn.ResultReader) {}), commits, 0.8),
		},
	}
	for _, items := range []int{10_000, 1_000_000} {
		b := manyBids(s, items)
		cases = append(cases, benchmark{
			name: fmt.Sprint("read-ingest-", map[int]string{10_000: "10k", 1_000_000: "1m"}[items]), unit: rowRate,
			about: b.String() + " in 20 commits, while a client reads the view in a loop",
			sides: besideReaders("one reader", whileReading(inParts(b, 20)), inParts(b, 20), 0.5),
		})
	}
	return cases
}

func besideReaders(note string, with, without step, goal float64) []side {
	return []side{
		{system: weir, note: note, schema: bidSchema, work: with, check: bidCheck},
		{system: weir, note: "alone", schema: bidSchema, work: without, check: bidCheck, goal: goal},
	}
}

// inParts loads as many rows as there are bids, in so many COPYs.
func inParts(b bids, parts int) step {
	b.rows = max(1, b.rows/parts)
	data := b.file("csv")
	data.rows *= parts
	return loading(data, func(t *trial, path string) (err error) {
		for i := 0; i < parts && err == nil; i++ {
			err = sendFile(t, "bid", path, "csv", 1)
		}
		return err
	})
}

// alongside does work while some clients each run read, which must go on until its context ends. It calls started once it has begun.
func alongside(work step, clients int, read func(ctx context.Context, conn *pgconn.PgConn, started func()) error) step {
	return func(t *trial) (float64, error) {
		ctx, stop := context.WithCancel(t.ctx)
		defer stop()
		var starting, running sync.WaitGroup
		failures := make([]error, clients)
		for i := range clients {
			starting.Add(1)
			running.Go(func() {
				started := sync.OnceFunc(starting.Done)
				defer started()
				err := connected(t, func(conn *pgx.Conn) error { return read(ctx, conn.PgConn(), started) })
				if ctx.Err() == nil {
					failures[i] = fmt.Errorf("a reader has stopped: %w", err)
				}
			})
		}
		starting.Wait()
		figure, err := work(t)
		stop()
		running.Wait()
		return figure, errors.Join(append(failures, err)...)
	}
}

func whileReading(work step) step {
	return alongside(work, 1, func(ctx context.Context, conn *pgconn.PgConn, started func()) (err error) {
		for started(); err == nil; {
			_, err = conn.Exec(ctx, "SELECT * FROM bid_stats ORDER BY total DESC LIMIT 10").ReadAll()
		}
		return err
	})
}

// subscribed does work under subscribers, who give each row, in binary, to visit.
func subscribed(work step, visit func(*pgconn.ResultReader)) step {
	return alongside(work, subscribers, func(ctx context.Context, conn *pgconn.PgConn, started func()) error {
		rows := conn.ExecParams(ctx, subscribedQuery, nil, nil, nil, []int16{1})
		for ; rows.NextRow(); started() {
			visit(rows)
		}
		_, err := rows.Close()
		return err
	})
}

// latency commits at a steady rate, and returns the 99th percentile of the seconds until a subscriber has the change.
func latency(commits, perSecond int) step {
	// Reading the clock for every row of every subscriber would take the cores that are being measured.
	const sampled = 16
	return func(t *trial) (float64, error) {
		var mu sync.Mutex
		var delays []int64
		achieved, err := subscribed(steadily(commits, perSecond), func(rows *pgconn.ResultReader) {
			values := rows.Values()
			if sent := values[len(values)-1]; sent != nil && (binary.BigEndian.Uint64(values[1])%sampled == 1) {
				delay := types.FromTime(time.Now()) - int64(binary.BigEndian.Uint64(sent))
				mu.Lock()
				defer mu.Unlock()
				delays = append(delays, delay)
			}
		})(t)
		switch {
		case err != nil:
			return 0, err
		case len(delays) == 0:
			return 0, errors.New("no change has reached a subscriber")
		case commits >= perSecond && achieved < 0.95*float64(perSecond):
			return 0, fmt.Errorf("the writers made only %s commits/s", short(achieved))
		}
		slices.Sort(delays)
		return float64(delays[len(delays)*99/100]) / types.MicrosPerSecond, nil
	}
}

// steadily commits one bid at a time, on a schedule, from several clients. It returns the rate that they achieve.
func steadily(commits, perSecond int) step {
	const clients = 32 // Fewer cannot keep the schedule when a commit takes a millisecond.
	return func(t *trial) (float64, error) {
		achieved, err := rate(commits, func() error {
			var running sync.WaitGroup
			failures, start := make([]error, clients), time.Now()
			for client := range clients {
				running.Go(func() {
					random := rand.New(rand.NewPCG(1, uint64(client)))
					failures[client] = connected(t, func(conn *pgx.Conn) (err error) {
						for i := client; i < commits && err == nil; i += clients {
							time.Sleep(time.Until(start.Add(time.Duration(i) * time.Second / time.Duration(perSecond))))
							_, err = conn.Exec(t.ctx, "INSERT INTO bid VALUES ($1, $2, $3, 1)", random.IntN(10_000), client, time.Now().UTC())
						}
						return err
					})
				})
			}
			running.Wait()
			return errors.Join(failures...)
		})
		time.Sleep(100 * time.Millisecond) // The last changes are on their way.
		return achieved, err
	}
}
