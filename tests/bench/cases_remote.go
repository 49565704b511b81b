package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
)

// remoteCases time the targets that write no files.
func remoteCases(s scale) []benchmark {
	b, fewer := manyBids(s, 10_000), bids{rows: s.of(3_000_000), items: s.of(10_000)}
	data, plain := b.file("csv"), weirCopy(b.file("csv"))
	plain.note = "no target"
	exporting := func(note string, work step) side {
		return side{system: weir, note: note, schema: exportedBids + bidView, work: work, check: bidCheck}
	}
	return []benchmark{
		{name: "export-postgres", about: "COPY of " + fewer.String() + ", until PostgreSQL has committed them", unit: rowRate, sides: []side{
			exporting("", intoPostgres(fewer.file("csv"))),
			{system: postgres, schema: "CREATE TABLE bid " + bidColumns, work: copyFile("bid", fewer.file("csv")), check: bidQuery + " ORDER BY item_id", goal: 1},
		}},
		{name: "export-http", about: "COPY of " + b.String() + ", until a listener has accepted them", unit: rowRate, sides: []side{
			exporting("json", intoListener(data, "json", '{')), exporting("csv", intoListener(data, "csv", '\n')),
		}},
		{name: "export-discard", about: "COPY of " + b.String() + ", until they have left the outbox", unit: rowRate, sides: []side{
			exporting("", delivering(data, "type: discard")), plain,
		}},
	}
}

// delivering gives the target its settings, and measures a load until all of it is delivered.
func delivering(data dataset, settings string) step {
	return func(t *trial) (float64, error) {
		if _, err := redeploy("export:\n  files: {" + settings + "}\n")(t); err != nil {
			return 0, err
		}
		return loading(data, func(t *trial, path string) error {
			if err := sendFile(t, "bid", path, data.format, 1); err != nil {
				return err
			}
			return awaitExport(t, deliveredRows, data.rows)
		})(t)
	}
}

// intoPostgres also checks that the view's query gives the same there.
func intoPostgres(data dataset) step {
	return func(t *trial) (figure float64, err error) {
		receiver, err := postgres.start(t)
		if err != nil {
			return 0, err
		}
		defer func() { err = errors.Join(err, receiver.Close()) }()
		if figure, err = delivering(data, fmt.Sprintf("type: postgres, url: %q", receiver.URL()))(t); err != nil {
			return 0, err
		}
		got, err := receiver.Query(bidQuery + " ORDER BY item_id")
		if err != nil {
			return 0, err
		}
		want, err := t.db.Query(bidCheck)
		return figure, errors.Join(err, agree(want, got))
	}
}

// intoListener checks the number of rows, each of which has one mark. So has a header of CSV.
func intoListener(data dataset, format string, mark byte) step {
	return func(t *trial) (float64, error) {
		counter := &markCounter{mark: []byte{mark}}
		listener := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			if _, err := io.Copy(counter, r.Body); err == nil && format == "csv" {
				counter.seen.Add(-1)
			}
		}))
		defer listener.Close()
		figure, err := delivering(data, "type: http, format: "+format+", url: "+listener.URL)(t)
		if rows := counter.seen.Load(); err == nil && rows != int64(data.rows) {
			err = fmt.Errorf("%d of %d rows have arrived", rows, data.rows)
		}
		return figure, err
	}
}

type markCounter struct {
	mark []byte
	seen atomic.Int64
}

func (c *markCounter) Write(data []byte) (int, error) {
	c.seen.Add(int64(bytes.Count(data, c.mark)))
	return len(data), nil
}
