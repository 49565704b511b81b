package copyformat

import (
	"bytes"
	"fmt"

	"github.com/weirdb/weir/sql/types"
)

// shownBytes is how much of a line or a value an error quotes.
const shownBytes = 100

// Locate adds to an error the number and the text of the line that holds a row of the last batch.
func (d *Decoder) Locate(err error, row int) error {
	row = d.inHand(row)
	where := d.lineOf(row)
	if d.options.Format != Binary {
		start := d.rows.start
		if row > 0 {
			start = d.rows.end(row-1) + 1
		}
		where += fmt.Sprintf(`: "%s"`, shown(string(d.data[start:d.withoutReturn(start, d.rows.end(row))])))
	}
	return within(err, where)
}

// locateField adds to an error its line, its column unless that is -1, and the field's text if there is one.
func (d *Decoder) locateField(err error, row, column int, text *string) error {
	where := d.lineOf(row)
	if column >= 0 {
		where += ", column " + d.columns[column].Name
	}
	if text != nil {
		where += fmt.Sprintf(`: "%s"`, shown(*text))
	}
	return within(err, where)
}

func (d *Decoder) lineOf(row int) string {
	return fmt.Sprintf("COPY %s, line %d", d.relation, d.lineNumber(row))
}

// lineNumber gives the last line of a row, as PostgreSQL does. Lines are counted only when there is an error.
func (d *Decoder) lineNumber(row int) int64 {
	before := row
	if d.options.Format != Binary {
		before = bytes.Count(d.data[:d.rows.end(row)], []byte{d.lineEnd.last()})
	}
	return d.line + int64(before) + 1
}

func (r *rowSet) end(row int) int { return int(r.ends[row*r.endStride]) }

func shown(text string) string {
	if len(text) <= shownBytes {
		return text
	}
	return types.Clip(text, shownBytes) + "..."
}
