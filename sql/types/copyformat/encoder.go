package copyformat

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/weirdb/weir/sql/types"
)

// An Encoder writes rows in one of the formats, on one goroutine. With the
// ENCODING option, pass what it wrote through Options.Transcode.
type Encoder struct {
	options Options
	columns []types.Column
	format  *types.Format
	// bare is set for the columns whose text never needs quotes or escapes.
	bare    []bool
	special [256]bool
	scratch []byte
	// cells has the fields of the next rows as far as they can be printed ahead, and marks what follows each.
	cells []types.Cell
	marks []byte
}

// NewEncoder returns an encoder of the given columns.
func NewEncoder(options Options, columns []types.Column, format *types.Format) *Encoder {
	e := &Encoder{options: options, columns: columns, format: format, bare: make([]bool, len(columns))}
	specials := "\r\n"
	if options.Format == Text {
		specials = escapedChars
	}
	for _, c := range append([]byte(specials), options.Delimiter, options.Quote) {
		e.special[c] = true
	}
	// No number or time has these characters, and none is spelled as these markers.
	const foreign = ",;|\t\"'\\"
	usual := strings.IndexByte(foreign, options.Delimiter) >= 0 && strings.IndexByte(foreign, options.Quote) >= 0 &&
		(options.Null == "" || options.Null == `\N`)
	for c, column := range columns {
		t := column.Type
		e.bare[c] = usual && t.Class() != types.Strings && t.Kind < types.OID && !flagged(options.forceQuote, c)
	}
	return e
}

// Header appends what comes before the rows, if anything.
func (e *Encoder) Header(dst []byte) []byte {
	if e.options.Format == Binary {
		return append(append(dst, binarySignature...), make([]byte, binaryHeader-len(binarySignature))...)
	}
	if !e.options.Header {
		return dst
	}
	for c, column := range e.columns {
		if c > 0 {
			dst = append(dst, e.options.Delimiter)
		}
		dst = e.protect(append(dst, column.Name...), len(dst), false)
	}
	return append(dst, '\n')
}

// Trailer appends what comes after the rows, if anything.
func (e *Encoder) Trailer(dst []byte) []byte {
	if e.options.Format == Binary {
		return append(dst, 0xff, 0xff)
	}
	return dst
}

// cellRows is how many rows are printed ahead: few enough for their cells to stay in the nearest cache.
const cellRows = 64

// Rows appends all the rows of a batch.
func (e *Encoder) Rows(dst []byte, batch *types.Batch) []byte {
	first := 0
	for ahead := batch.Len >= cellRows && e.worthCells(); ahead && first+cellRows <= batch.Len; first += cellRows {
		e.printAhead(batch, first)
		dst = e.joinCells(dst, batch, first)
	}
	for i := first; i < batch.Len; i++ {
		dst = e.Row(dst, batch, i)
	}
	return dst
}

// worthCells reports whether at least half of the columns can be printed ahead.
func (e *Encoder) worthCells() bool {
	count := 0
	for c := range e.columns {
		count += int(types.BoolInt(e.printsAhead(c)))
	}
	return e.options.Format != Binary && count > 0 && 2*count >= len(e.columns)
}

func (e *Encoder) printAhead(batch *types.Batch, first int) {
	width := len(e.columns)
	if e.cells == nil {
		e.cells = make([]types.Cell, cellRows*width)
		e.marks = bytes.Repeat(append(bytes.Repeat([]byte{e.options.Delimiter}, width-1), '\n'), cellRows)
	}
	for c, column := range batch.Columns {
		if e.printsAhead(c) {
			column.Cells(e.cells[c:], width, first, cellRows)
		}
	}
}

func (e *Encoder) printsAhead(c int) bool {
	return e.bare[c] && types.HasCells(e.columns[c].Type, e.format)
}

func (e *Encoder) joinCells(dst []byte, batch *types.Batch, first int) []byte {
	for next := 0; next < len(e.cells); next++ {
		dst = slices.Grow(dst, (len(e.cells)-next+1)*types.CellBytes)
		if dst, next = copyCells(dst, e.cells, e.marks, next); next < len(e.cells) {
			c := next % len(e.columns)
			dst = append(e.field(dst, batch.Columns[c], c, first+next/len(e.columns)), e.marks[next])
		}
	}
	return dst
}

// copyCells appends cells from next on, each with its mark, up to one that is empty.
// It makes no call, so all that it needs stays in registers. dst has room for them all.
func copyCells(dst []byte, cells []types.Cell, marks []byte, next int) ([]byte, int) {
	n, room, marks := len(dst), dst[:cap(dst)], marks[:len(cells)]
	for ; next < len(cells) && cells[next].Len() > 0; next++ {
		place, length := (*types.Cell)(room[n:n+types.CellBytes:n+types.CellBytes]), cells[next].Len()
		*place = cells[next]
		place[length%types.CellBytes] = marks[next]
		n += length + 1
	}
	return dst[:n], next
}

// Row appends row i of a batch.
func (e *Encoder) Row(dst []byte, batch *types.Batch, i int) []byte {
	if e.options.Format == Binary {
		return binaryRow(dst, batch, i)
	}
	for c, column := range batch.Columns {
		if c > 0 {
			dst = append(dst, e.options.Delimiter)
		}
		dst = e.field(dst, column, c, i)
	}
	return append(dst, '\n')
}

// field appends value i of column c.
func (e *Encoder) field(dst []byte, column *types.Vector, c, i int) []byte {
	switch {
	case column.IsNull(i):
		return append(dst, e.options.Null...)
	case e.bare[c]:
		return column.Text(dst, i, e.format)
	default:
		return e.protect(column.Text(dst, i, e.format), len(dst), flagged(e.options.forceQuote, c))
	}
}

func binaryRow(dst []byte, batch *types.Batch, i int) []byte {
	dst = binary.BigEndian.AppendUint16(dst, uint16(len(batch.Columns)))
	for _, column := range batch.Columns {
		dst = column.SizedBinary(dst, i)
	}
	return dst
}

// protect quotes or escapes the value at dst[start:], if it would not read back as it is.
func (e *Encoder) protect(dst []byte, start int, force bool) []byte {
	o, value := &e.options, dst[start:]
	needed := force || o.Format == CSV && (string(value) == o.Null || len(e.columns) == 1 && string(value) == `\.`)
	for i := 0; i < len(value) && !needed; i++ {
		needed = e.special[value[i]]
	}
	if !needed {
		return dst
	}
	e.scratch, dst = append(e.scratch[:0], value...), dst[:start]
	if o.Format == CSV {
		dst = append(dst, o.Quote)
		for _, c := range e.scratch {
			if c == o.Quote || c == o.Escape {
				dst = append(dst, o.Escape)
			}
			dst = append(dst, c)
		}
		return append(dst, o.Quote)
	}
	for _, c := range e.scratch {
		if e.special[c] {
			dst = append(dst, '\\')
			if control := strings.IndexByte(escapedChars, c); control >= 0 {
				c = escapeLetters[control]
			}
		}
		dst = append(dst, c)
	}
	return dst
}
