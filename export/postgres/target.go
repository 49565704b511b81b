package postgres

import (
	"errors"
	"fmt"

	"github.com/weirdb/weir/export/target"
)

// A tableTarget copies one stream's rows. It keeps three rules, which together
// put each row in PostgreSQL exactly once:
//
//  1. The rows and the cursor in weir_cursors commit in one transaction, and
//     only if that cursor is still where the rows start.
//  2. Open takes the cursor's lock, so it waits for a commit that is under way.
//  3. The stored cursor names each commit before it is made, as target.Cursor.Committing describes.
type tableTarget struct {
	*Database
	target.Unbuffered
	source target.Source
	save   func(target.Cursor) error
	// schema holds the tables and the cursors.
	schema string
}

func (t *tableTarget) Open(stored target.Cursor) (target.Cursor, error) {
	committing, err := stored.Committing()
	if err != nil {
		return stored, err
	}
	var row int64
	err = t.transact(func(tx *transaction) (err error) {
		if err := t.findCursors(tx); err != nil {
			return err
		}
		if row, err = t.lockCursor(tx, stored.Row); err != nil || row >= stored.Row {
			return err
		}
		return t.moveCursor(tx, row, stored.Row)
	})
	switch {
	case err != nil:
		return stored, err
	case row < stored.Row:
		t.logger.Warn("PostgreSQL lacks rows that have left the outbox: they were discarded, went elsewhere, or it has lost them",
			"stream", t.source.Stream, "first", row+1, "last", stored.Row)
	case row > stored.Row && row != committing:
		return stored, fmt.Errorf("%s is at row %d, but this database has delivered only %d: is its data folder a copy? "+
			"Delete the stream's row there to go on from row %d", cursorTable, row, stored.Row, stored.Row+1)
	}
	return target.Cursor{Row: max(row, stored.Row)}, nil
}

func (t *tableTarget) Deliver(rows *target.Rows) (target.Cursor, error) {
	into, err := t.tableFor(rows)
	if err != nil {
		return target.Cursor{}, err
	}
	before, last := rows.First-1, rows.First-1
	deliver := func(tx *transaction) (err error) {
		if last, err = into.copy(tx, rows); err != nil {
			return err
		}
		if err := t.moveCursor(tx, before, last); err != nil {
			return err
		}
		return t.save(target.BeforeCommit(before, last))
	}
	// A change of the table commits by itself, so that its lock keeps readers out only briefly.
	if err = t.transact(deliver); errors.Is(err, errUnfit) {
		if err = t.transact(into.alter); err == nil {
			err = t.transact(deliver)
		}
	}
	return target.Cursor{Row: last}, err
}
