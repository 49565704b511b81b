package crash

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const schema = `
CREATE STREAM events EXPORT TO TARGET out (txn bigint, n integer, note text);
CREATE MATERIALIZED VIEW by_txn AS SELECT txn, count(*) AS events, sum(n) AS total FROM events GROUP BY txn;
CREATE MATERIALIZED VIEW overall AS SELECT count(*) AS events FROM events;
CREATE TABLE ledger (txn bigint PRIMARY KEY)`

// note needs quoting, so that a torn row would not parse.
const note, quotedNote = "a,\"b\"\nc", "\"a,\"\"b\"\"\nc\""

// A transaction inserts the rows (id, 1) to (id, rows).
type transaction struct {
	id   int64
	rows int
	// inLedger says that it also adds its id to the table.
	inLedger bool
	// rolledBack says that it never asks to commit.
	rolledBack bool
	// acknowledged is the clock when its commit returned, or 0 if it did not.
	acknowledged int64
}

// A writer runs one kind of transaction after another, and remembers them.
type writer struct {
	random  *rand.Rand
	run     func(w *writer, ctx context.Context, conn *pgx.Conn, txn *transaction) error
	history []*transaction
	// acknowledged counts its commits.
	acknowledged atomic.Int64
}

// work writes until the connection is lost. The clock orders starts, which are also ids, and ends.
func (w *writer) work(t *testing.T, url string, clock *atomic.Int64) {
	conn, err := pgx.Connect(t.Context(), url)
	if err == nil {
		defer conn.Close(t.Context())
	}
	for err == nil {
		txn := &transaction{id: clock.Add(1)}
		w.history = append(w.history, txn)
		if err = w.run(w, t.Context(), conn, txn); err == nil && !txn.rolledBack {
			txn.acknowledged = clock.Add(1)
			w.acknowledged.Add(1)
		}
	}
	if _, refused := errors.AsType[*pgconn.PgError](err); refused {
		t.Errorf("a writer got an error: %v", err)
	}
}

func insertRow(ctx context.Context, conn *pgx.Conn, id int64, n int) error {
	_, err := conn.Exec(ctx, "INSERT INTO events VALUES ($1, $2, $3)", id, n, note)
	return err
}

func copyRows(ctx context.Context, conn *pgx.Conn, id int64, first, last int) error {
	var data []byte
	for n := first; n <= last; n++ {
		data = fmt.Appendf(data, "%d,%d,%s\n", id, n, quotedNote)
	}
	_, err := conn.PgConn().CopyFrom(ctx, bytes.NewReader(data), "COPY events FROM STDIN (FORMAT csv)")
	return err
}

func (w *writer) small(ctx context.Context, conn *pgx.Conn, txn *transaction) error {
	txn.rows = 1
	return insertRow(ctx, conn, txn.id, 1)
}

// bulk is large enough to go through a segment file.
func (w *writer) bulk(ctx context.Context, conn *pgx.Conn, txn *transaction) error {
	txn.rows = 15_000 + w.random.IntN(40_000)
	return copyRows(ctx, conn, txn.id, 1, txn.rows)
}

// mixed has several statements, undoes one, changes a table, and sometimes rolls back.
func (w *writer) mixed(ctx context.Context, conn *pgx.Conn, txn *transaction) error {
	txn.rows, txn.inLedger, txn.rolledBack = 2+w.random.IntN(500), true, w.random.IntN(4) == 0
	end := "COMMIT"
	if txn.rolledBack {
		end = "ROLLBACK"
	}
	if _, err := conn.Exec(ctx, "BEGIN"); err != nil {
		return err
	}
	if err := insertRow(ctx, conn, txn.id, 1); err != nil {
		return err
	}
	if _, err := conn.Exec(ctx, fmt.Sprintf("SAVEPOINT a; INSERT INTO events VALUES (%d, 0, ''); ROLLBACK TO a", txn.id)); err != nil {
		return err
	}
	if err := copyRows(ctx, conn, txn.id, 2, txn.rows); err != nil {
		return err
	}
	_, err := conn.Exec(ctx, fmt.Sprintf("INSERT INTO ledger VALUES (%d); %s", txn.id, end))
	return err
}
