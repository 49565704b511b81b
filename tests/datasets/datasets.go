// Package datasets derives CSV files of real flights and airports from the npm
// package vega-datasets, which .ci/install provides. The flights are from the U.S.
// Bureau of Transportation Statistics, and the airports from the Federal Aviation Administration.
package datasets

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/parquet-go/parquet-go"
)

// FlightCount is the number of flights, which span the first half of 2001.
const FlightCount = 3_000_000

// A Flight is one departure. Its delay is in minutes, and its distance in miles.
type Flight struct {
	Departed    time.Time `parquet:"date,timestamp(microsecond)"`
	Delay       int64     `parquet:"delay"`
	Distance    int64     `parquet:"distance"`
	Origin      string    `parquet:"origin"`
	Destination string    `parquet:"destination"`
}

// WriteFlights writes flights as CSV with no header, in order of departure, for
// as long as more is true of them. source is the package's data folder.
func WriteFlights(out io.Writer, source string, more func(Flight) bool) error {
	file, err := os.Open(filepath.Join(source, "flights-3m.parquet"))
	if err != nil {
		return err
	}
	defer file.Close()
	reader, buffered := parquet.NewGenericReader[Flight](file), bufio.NewWriter(out)
	defer reader.Close()
	flights := make([]Flight, 4096)
	for {
		n, err := reader.Read(flights)
		for _, f := range flights[:n] {
			if !more(f) {
				return buffered.Flush()
			}
			fmt.Fprintf(buffered, "%s,%d,%d,%s,%s\n", f.Departed.UTC().Format(time.DateTime), f.Delay, f.Distance, f.Origin, f.Destination)
		}
		if errors.Is(err, io.EOF) {
			return buffered.Flush()
		} else if err != nil {
			return err
		}
	}
}

// WriteExampleData writes the two files that examples/flights.sql loads into dir.
func WriteExampleData(dir, source string) error {
	airports, err := os.ReadFile(filepath.Join(source, "airports.csv"))
	if err != nil {
		return err
	}
	if err := errors.Join(os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, "airports.csv"), airports, 0o644)); err != nil {
		return err
	}
	file, err := os.Create(filepath.Join(dir, "flights-2001-01.csv.gz"))
	if err != nil {
		return err
	}
	compressed := gzip.NewWriter(file)
	fmt.Fprintln(compressed, "departed,delay,distance,origin,destination")
	err = WriteFlights(compressed, source, func(f Flight) bool { return f.Departed.UTC().Month() == time.January })
	return errors.Join(err, compressed.Close(), file.Close())
}
