package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/zeebo/xxh3"
)

// exportByWeir loads the bids, and ends when weir says that all are synced in its files.
func exportByWeir(data dataset) step {
	work := loading(data, func(t *trial, path string) error {
		if err := sendFile(t, "bid", path, data.format, 1); err != nil {
			return err
		}
		return awaitExport(t, deliveredRows, data.rows)
	})
	return checkingExport(work, data, "export/*.csv", true)
}

const deliveredRows = "SELECT delivered_rows FROM weir_exports"

// awaitExport returns once a query of weir_exports gives a number.
func awaitExport(t *trial, query string, want int) error {
	for deadline := time.Now().Add(10 * time.Minute); time.Now().Before(deadline); time.Sleep(2 * time.Millisecond) {
		got, err := t.db.Query(query)
		if err != nil || slices.Contains(got, strconv.Itoa(want)) {
			return err
		}
	}
	return errors.New("the export does not end")
}

// exportByClickHouse loads the bids, and syncs the file that they went to, which ClickHouse does not.
func exportByClickHouse(data dataset) step {
	const file = "data/store/*/*/data.CSV"
	work := loading(data, func(t *trial, path string) error {
		if err := t.db.Exec(insertFileStatement("bid", path, data)); err != nil {
			return err
		}
		return eachFile(filepath.Join(t.dir, file), (*os.File).Sync)
	})
	return checkingExport(work, data, file, false)
}

// checkingExport does work, and then fails unless the files that match pattern hold just the rows of data.
func checkingExport(work step, data dataset, pattern string, headers bool) step {
	return func(t *trial) (float64, error) {
		figure, err := work(t)
		if err != nil {
			return 0, err
		}
		var want, got digest
		err = errors.Join(
			eachFile(filepath.Join(t.data, data.name), func(file *os.File) error { return want.add(file, false) }),
			eachFile(filepath.Join(t.dir, pattern), func(file *os.File) error { return got.add(file, headers) }))
		if err == nil && got != want {
			err = fmt.Errorf("the %d exported rows are not the %d that were loaded", got.rows, want.rows)
		}
		return figure, err
	}
}

// A digest sums up lines of CSV, whatever their order and quoting, both of which ClickHouse changes.
type digest struct {
	rows int
	sum  uint64
}

func (d *digest) add(file *os.File, header bool) error {
	lines := bufio.NewScanner(file)
	if header {
		lines.Scan()
	}
	for lines.Scan() {
		line := lines.Bytes()
		if bytes.IndexByte(line, '"') >= 0 {
			line = slices.DeleteFunc(line, func(c byte) bool { return c == '"' })
		}
		d.rows, d.sum = d.rows+1, d.sum+xxh3.Hash(line)
	}
	return lines.Err()
}

func eachFile(pattern string, use func(*os.File) error) error {
	paths, err := filepath.Glob(pattern)
	if err != nil {
		return err
	}
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		if err := errors.Join(use(file), file.Close()); err != nil {
			return err
		}
	}
	return nil
}
