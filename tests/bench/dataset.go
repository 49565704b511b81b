package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/weirdb/weir/tests/datasets"
)

// A dataset is a file of rows. It is made when first needed, and kept.
type dataset struct {
	// name is the file's, and must change whenever what write writes does.
	name string
	rows int
	// format is COPY's name for it, and structure has its columns as ClickHouse declares them.
	format, structure string
	write             func(*lab, *bufio.Writer) error
}

// path returns the file, after reading it so that it is in the page cache for every side.
func (d dataset) path(l *lab) (string, error) {
	path := filepath.Join(l.data, d.name)
	if _, err := os.Stat(path); err != nil {
		if err := d.generate(l, path); err != nil {
			return "", err
		}
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	_, err = io.Copy(io.Discard, file)
	return path, err
}

func (d dataset) generate(l *lab, path string) error {
	file, err := os.Create(filepath.Join(l.scratch, d.name))
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(file, 1<<20)
	if err := errors.Join(d.write(l, out), out.Flush(), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// flights returns the first of the real flights.
func flights(rows int) dataset {
	rows = min(rows, datasets.FlightCount)
	return dataset{
		name: fmt.Sprintf("flights-%d.csv", rows), rows: rows, format: "csv", structure: clickhouseFlightColumns,
		write: func(l *lab, out *bufio.Writer) error {
			source, err := l.installed("datasets", "WEIR_TEST_DATASETS")
			if err != nil {
				return err
			}
			seen := 0
			return datasets.WriteFlights(out, source, func(datasets.Flight) bool {
				seen++
				return seen <= rows
			})
		},
	}
}
