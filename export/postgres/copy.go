package postgres

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/sql/types/copyformat"
)

// copy sends rows for one turn, and returns the number of the last. The binary
// format is the faster for both sides, but only text converts to other types.
func (t *table) copy(tx *transaction, rows *target.Rows) (last int64, err error) {
	found, err := t.describe(tx)
	if err != nil {
		return 0, err
	}
	if len(t.changes(found)) > 0 {
		return 0, errUnfit
	}
	format, option, names := copyformat.Binary, "binary", make([]string, len(t.columns))
	for i, c := range t.columns {
		if names[i] = quote(c.Name); found[i].OID != rows.Columns[i].Type.OID() || c.Type != rows.Columns[i].Type {
			format, option = copyformat.Text, "text"
		}
	}
	data := newCopyData(rows, format, tx.progressed)
	_, err = tx.conn.PgConn().CopyFrom(tx.ctx, data, fmt.Sprintf("COPY %s (%s) FROM STDIN (FORMAT %s)", t, strings.Join(names, ", "), option))
	if err != nil {
		return 0, err
	}
	// The table is locked only from the COPY on, and bytes of one type may pass for another.
	if now, err := t.describe(tx); err != nil || !slices.Equal(now, found) {
		return 0, cmp.Or(err, errors.New("the table was altered during the copy"))
	}
	return data.last, nil
}

// copyData is an io.Reader that encodes one block after another.
type copyData struct {
	rows       *target.Rows
	encoder    *copyformat.Encoder
	progressed func()
	// until is the end of the turn.
	until time.Time

	block   target.Block
	scratch *types.Batch
	text    []byte
	unread  bytes.Reader
	last    int64
	ended   bool
}

func newCopyData(rows *target.Rows, format copyformat.Format, progressed func()) *copyData {
	utc := types.DefaultFormat()
	d := &copyData{rows: rows, progressed: progressed, scratch: rows.NewBatch(), last: rows.First - 1, until: time.Now().Add(target.Turn)}
	d.encoder = copyformat.NewEncoder(copyformat.Defaults(format), rows.Columns, &utc)
	d.unread.Reset(d.encoder.Header(nil))
	return d
}

func (d *copyData) Read(p []byte) (int, error) {
	d.progressed()
	for d.unread.Len() == 0 {
		if d.ended {
			return 0, io.EOF
		}
		if err := d.fill(); err != nil {
			return 0, err
		}
		d.unread.Reset(d.text)
	}
	return d.unread.Read(p)
}

func (d *copyData) fill() (err error) {
	more := d.last < d.rows.First || time.Now().Before(d.until)
	if more {
		more, err = d.rows.Take(&d.block)
	}
	if d.text = d.text[:0]; !more {
		d.text, d.ended = d.encoder.Trailer(d.text), true
		return err
	}
	d.last = d.block.Last
	return d.block.Each(d.scratch, func(batch *types.Batch) error {
		d.text = d.encoder.Rows(d.text, batch)
		return nil
	})
}
