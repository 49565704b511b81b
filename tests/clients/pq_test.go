package clients

import (
	"database/sql"
	"net/url"
	"testing"
	"time"

	"github.com/lib/pq"
)

func openPq(t *testing.T, address *url.URL) *sql.DB {
	t.Helper()
	db, err := sql.Open("postgres", address.String())
	succeed(t, err)
	t.Cleanup(func() { _ = db.Close() })
	succeed(t, db.PingContext(t.Context()))
	return db
}

// pqTransaction runs a prepared statement for each row, in a transaction that it leaves open.
func pqTransaction(t *testing.T, db *sql.DB, statement string, rows ...[]any) *sql.Tx {
	t.Helper()
	tx, err := db.BeginTx(t.Context(), nil)
	succeed(t, err)
	prepared, err := tx.Prepare(statement)
	succeed(t, err)
	for _, row := range rows {
		_, err := prepared.Exec(row...)
		succeed(t, err)
	}
	succeed(t, prepared.Close())
	return tx
}

func TestPq(t *testing.T) {
	address := serveSchema(t)
	db := openPq(t, address)

	t.Run("types", func(t *testing.T) {
		sample := []any{
			true, int16(-32768), int32(2147483647), int64(-9007199254740993), float32(1.5), 0.1, sampleExact,
			sampleWords, "AB-1", []byte{0, 0xff, '\\'}, sampleID, sampleDoc,
			sampleDay, time.Date(0, 1, 1, 12, 30, 45, 123e6, time.UTC), sampleStamp, sampleInstant, "3 days 00:00:04",
			"{1,NULL,3}", pq.StringArray{"a b", "c,d"},
		}
		sent := append([]any(nil), sample...)
		sent[13] = "12:30:45.123" // lib/pq reads a time of day as a time.Time, but would send that with a date.
		succeed(t, pqTransaction(t, db, insertSample, sent, make([]any, sampleWidth)).Commit())
		expectSample(t, address)
		expectScan(t, db.QueryRow("SELECT * FROM seen WHERE id = $1", sampleID), sample...)
	})

	t.Run("copy", func(t *testing.T) {
		// The call with no values ends the data.
		succeed(t, pqTransaction(t, db, "COPY bids (amount, item) FROM STDIN", []any{1.25, 1}, []any{"2.5", 1}, nil).Commit())
		expectTotal(t, address, 1, "2|3.75")
	})

	t.Run("commit and rollback", func(t *testing.T) {
		succeed(t, pqTransaction(t, db, insertBid, []any{2, 10}).Rollback())
		tx := pqTransaction(t, db, insertBid, []any{2, 5})
		expectTotal(t, address, 2, "")
		succeed(t, tx.Commit())
		expectTotal(t, address, 2, "1|5.00")
	})

	t.Run("recovery", func(t *testing.T) {
		tx := pqTransaction(t, db, insertBid, []any{3, 10})
		_, err := tx.Exec(insertBid, 3, -1)
		expectCode(t, err, "23514")
		_, err = tx.Exec(insertBid, 3, 1)
		expectCode(t, err, "25P02")
		succeed(t, tx.Rollback())
		_, err = db.Exec(insertBid, 3, 7)
		succeed(t, err)
		expectTotal(t, address, 3, "1|7.00")
	})

	t.Run("paged read", func(t *testing.T) {
		tx := pqTransaction(t, db, "DECLARE reader CURSOR FOR SELECT n FROM pages WHERE n > $1 ORDER BY n", []any{2498})
		expectScan(t, tx.QueryRow("FETCH 1 FROM reader"), 2499)
		expectScan(t, tx.QueryRow("FETCH 1 FROM reader"), 2500)
		expectEqual(t, tx.QueryRow("FETCH 1 FROM reader").Scan(new(int)), sql.ErrNoRows)
		succeed(t, tx.Commit())
	})

	t.Run("cancel", func(t *testing.T) {
		_, err := db.ExecContext(soon(t), "SELECT pg_sleep(60)")
		expectCode(t, err, "57014")
	})

	t.Run("columns", func(t *testing.T) {
		rows, err := db.Query("SELECT * FROM items")
		succeed(t, err)
		defer rows.Close()
		columns, err := rows.ColumnTypes()
		succeed(t, err)
		length, _ := columns[1].Length()
		expectEqual(t, []any{columns[1].Name(), columns[1].DatabaseTypeName(), length}, []any{"name", "VARCHAR", int64(40)})
		succeed(t, rows.Err())
	})
}
