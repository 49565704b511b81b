package live

import (
	"context"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// Small changes go straight to the sockets of those who wait. One that fills up takes part of a message, and must get the rest.
func TestSharedChangesArriveWholeInEachFormat(t *testing.T) {
	const commits, width = 400, 25_000
	db := setUp(t, "CREATE STREAM notes (n bigint, body text)")
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	subscribe := func(format int16) (next func() (int, string)) {
		rows := db.connect().PgConn().ExecParams(ctx, "SUBSCRIBE TABLE notes", nil, nil, nil, []int16{format})
		rows.NextRow() // the first mark
		return func() (int, string) { return nextNote(t, rows, format == 1) }
	}
	prompt, late := []func() (int, string){subscribe(0), subscribe(1)}, []func() (int, string){subscribe(0), subscribe(1)}
	body := func(n int) string { return strings.Repeat(string(rune('a'+n%26)), width) }
	expect := func(readers []func() (int, string), want int) {
		for i, next := range readers {
			if n, text := next(); n != want || text != body(want) {
				t.Fatalf("reader %d gets note %d, of %d bytes, in place of note %d", i, n, len(text), want)
			}
		}
	}
	for n := range commits {
		db.run(fmt.Sprintf("INSERT INTO notes VALUES (%d, '%s')", n, body(n)))
		expect(prompt, n)
	}
	for n := range commits {
		expect(late, n)
	}
}

func nextNote(t *testing.T, rows *pgconn.ResultReader, isBinary bool) (n int, body string) {
	for rows.NextRow() {
		switch values := rows.Values(); {
		case string(values[0]) == "mark":
		case isBinary:
			return int(binary.BigEndian.Uint64(values[3])), string(values[4])
		default:
			n, _ = strconv.Atoi(string(values[3])) // Anything else is not the expected number.
			return n, string(values[4])
		}
	}
	_, err := rows.Close()
	t.Fatalf("the subscription has ended: %v", err)
	return 0, ""
}
