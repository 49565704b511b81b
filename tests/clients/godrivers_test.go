package clients

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"testing"
	"time"
)

const (
	insertBid    = "INSERT INTO bids (item, amount) VALUES ($1, $2)"
	insertSample = "INSERT INTO samples VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19)"
	sampleWidth  = 19

	sampleExact = "12345678901234567890.0123"
	sampleWords = `it's "naïve" \ ☃`
	sampleID    = "0b9f3c1e-5d2a-4e7b-8c6f-1a2b3c4d5e6f"
	sampleDoc   = `{"a": [1, null]}`
)

var (
	sampleDay     = time.Date(2024, 2, 29, 0, 0, 0, 0, time.UTC)
	sampleStamp   = time.Date(2024, 2, 29, 12, 30, 45, 123e6, time.UTC)
	sampleInstant = time.Date(2024, 2, 29, 12, 30, 45, 123e6, time.FixedZone("", 2*60*60))
)

// expectTotal checks an item's count of bids and their sum, as "count|sum"; with no bids, there is no row.
func expectTotal(t *testing.T, address *url.URL, item int, want string) {
	t.Helper()
	expectRows(t, address, fmt.Sprint("SELECT bids, total FROM totals WHERE item = ", item), want)
}

func expectCode(t *testing.T, err error, code string) {
	t.Helper()
	var coded interface{ SQLState() string }
	if !errors.As(err, &coded) || coded.SQLState() != code {
		t.Fatalf("got %v, want SQLSTATE %s", err, code)
	}
}

func expectEqual(t *testing.T, got, want any) {
	t.Helper()
	if moment, ok := got.(time.Time); ok && moment.Equal(want.(time.Time)) {
		return
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

// expectScan scans a row into variables of the same types as want, and compares them.
func expectScan(t *testing.T, row interface{ Scan(...any) error }, want ...any) {
	t.Helper()
	targets := make([]any, len(want))
	for i, value := range want {
		targets[i] = reflect.New(reflect.TypeOf(value)).Interface()
	}
	succeed(t, row.Scan(targets...))
	for i, target := range targets {
		expectEqual(t, reflect.ValueOf(target).Elem().Interface(), want[i])
	}
}

// soon returns a context that ends while a long statement runs.
func soon(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	t.Cleanup(cancel)
	return ctx
}
