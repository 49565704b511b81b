package main

import (
	"fmt"
	"io"
	"os"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
)

// rate times work, and returns n per second.
func rate(n int, work func() error) (float64, error) {
	syscall.Sync() // What earlier turns left unwritten must not slow this one's fsyncs.
	start := time.Now()
	err := work()
	return float64(n) / time.Since(start).Seconds(), err
}

// execute runs statements, and measures nothing.
func execute(statements string) step {
	return func(t *trial) (float64, error) { return 0, t.db.Exec(statements) }
}

// sending sends statements one by one, each its own commit, and all of them several times. A round of them holds so many rows.
func sending(statements func() []string, rows, rounds int) step {
	return func(t *trial) (float64, error) {
		round := statements()
		return rate(rows*rounds, func() error {
			for i := range rounds * len(round) {
				if err := t.db.Exec(round[i%len(round)]); err != nil {
					return err
				}
			}
			return nil
		})
	}
}

// loading measures the rows per second of a way to load a file.
func loading(data dataset, load func(t *trial, path string) error) step {
	return func(t *trial) (float64, error) {
		path, err := data.path(t.lab)
		if err != nil {
			return 0, err
		}
		return rate(data.rows, func() error { return load(t, path) })
	}
}

// copyFile sends a file's bytes in one COPY.
func copyFile(table string, data dataset) step { return copyRepeated(table, data, 1) }

// copyRepeated sends a file's bytes several times over in one COPY.
func copyRepeated(table string, data dataset, times int) step {
	data.rows *= times
	return loading(data, func(t *trial, path string) error { return sendFile(t, table, path, data.format, times) })
}

func sendFile(t *trial, table, path, format string, times int) error {
	parts := make([]io.Reader, times)
	for i := range parts {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		parts[i] = file
	}
	return connected(t, func(conn *pgx.Conn) error {
		_, err := conn.PgConn().CopyFrom(t.ctx, io.MultiReader(parts...), fmt.Sprintf("COPY %s FROM STDIN (FORMAT %s)", table, format))
		return err
	})
}

func connected(t *trial, use func(*pgx.Conn) error) error {
	conn, err := pgx.Connect(t.ctx, t.db.URL())
	if err != nil {
		return err
	}
	defer conn.Close(t.ctx)
	return use(conn)
}
