package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	"github.com/jackc/pgx/v5"

	"github.com/weirdb/weir/tests/harness"
)

// batchRows is the length of a driver's batch, which is one commit.
const batchRows = 1000

// driverCases insert the bids as an application does, from one connection, against PostgreSQL's bare table.
func driverCases(s scale) (cases []benchmark) {
	some := func(rows int) bids { return bids{rows: s.of(rows), items: 10_000} }
	add := func(driver, way string, work step) {
		about := map[string]string{"single": "one row a commit", "batch": "batches of 1,000 inserts", "copy": "one COPY of rows that it encodes"}
		cases = append(cases, benchmark{
			name: driver + "-" + way, about: driver + ": " + about[way], unit: rowRate, sides: againstBareTable(work, 1),
		})
	}
	add("pgx", "single", insertByPgx(some(10_000), 1))
	add("pgx", "batch", insertByPgx(some(300_000), batchRows))
	add("pgx", "copy", copyValues(some(2_000_000)))
	add("psycopg", "single", insertByProgram(psycopg, "single", some(10_000)))
	add("psycopg", "batch", insertByProgram(psycopg, "batch", some(50_000)))
	add("psycopg", "copy", insertByProgram(psycopg, "copy", some(1_000_000)))
	add("jdbc", "single", insertByProgram(jdbc, "single", some(10_000)))
	add("jdbc", "batch", insertByProgram(jdbc, "batch", some(300_000)))
	add("jdbc", "copy", insertByProgram(jdbc, "copy", some(1_000_000)))
	return cases
}

// insertByPgx commits so many inserts at a time.
func insertByPgx(b bids, together int) step {
	const insert = "INSERT INTO bid VALUES ($1, $2, $3, $4)"
	return func(t *trial) (figure float64, err error) {
		rows := slices.Collect(b.all())
		send := func(conn *pgx.Conn, rows []bid) error {
			if together == 1 {
				_, err := conn.Exec(t.ctx, insert, rows[0].item, rows[0].bidder, rows[0].time, rows[0].price)
				return err
			}
			var batch pgx.Batch
			for _, row := range rows {
				batch.Queue(insert, row.item, row.bidder, row.time, row.price)
			}
			return conn.SendBatch(t.ctx, &batch).Close()
		}
		err = connected(t, func(conn *pgx.Conn) error {
			figure, err = rate(len(rows), func() error {
				for part := range slices.Chunk(rows, together) {
					if err := send(conn, part); err != nil {
						return err
					}
				}
				return nil
			})
			return err
		})
		return figure, err
	}
}

// A driverProgram gives the command of a program in drivers/. Its further arguments are a URL, a way
// to insert, a CSV file of bids and the length of a batch. It reads the file, inserts some rows
// to warm up and then all of them against the clock, and prints the seconds.
type driverProgram func(*lab) ([]string, error)

func driverFile(name string) string {
	return filepath.Join(harness.Root(), "tests", "bench", "drivers", name)
}

func psycopg(l *lab) ([]string, error) {
	python, err := l.installed("python", "WEIR_TEST_PYTHON")
	return []string{python, driverFile("insert.py")}, err
}

func jdbc(l *lab) ([]string, error) {
	jar, err := l.installed("jdbc", "WEIR_TEST_JDBC")
	return []string{"java", "-cp", jar, driverFile("Insert.java")}, err
}

func insertByProgram(program driverProgram, way string, b bids) step {
	return func(t *trial) (float64, error) {
		command, errProgram := program(t.lab)
		path, errData := b.file("csv").path(t.lab)
		if err := errors.Join(errProgram, errData); err != nil {
			return 0, err
		}
		syscall.Sync() // See rate.
		printed, err := output(t.ctx, command[0], append(command[1:], t.db.URL(), way, path, strconv.Itoa(batchRows))...)
		if err != nil {
			return 0, err
		}
		elapsed, err := strconv.ParseFloat(printed, 64)
		if err != nil {
			return 0, fmt.Errorf("the program gives no time: %w", err)
		}
		return float64(b.rows) / elapsed, nil
	}
}
