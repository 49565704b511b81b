package copyformat

import (
	"encoding/binary"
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
	// cells has, for each column, the text of the next rows as far as it can be printed ahead.
	cells []*[cellRows]types.Cell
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
	for ; first+cellRows <= batch.Len && e.options.Format != Binary && len(e.columns) > 0; first += cellRows {
		e.printAhead(batch, first)
		dst = e.joinCells(dst, batch, first)
	}
	for i := first; i < batch.Len; i++ {
		dst = e.Row(dst, batch, i)
	}
	return dst
}

func (e *Encoder) printAhead(batch *types.Batch, first int) {
	for c, column := range batch.Columns {
		if c == len(e.cells) {
			e.cells = append(e.cells, new([cellRows]types.Cell))
		}
		if e.bare[c] && types.HasCells(column.Type, e.format) {
			column.Cells(e.cells[c][:], first)
		} else {
			clear(e.cells[c][:])
		}
	}
}

func (e *Encoder) joinCells(dst []byte, batch *types.Batch, first int) []byte {
	delimiter, columns := e.options.Delimiter, e.cells
	// Working up to the capacity spares the checks of append.
	n, dst := len(dst), dst[:cap(dst)]
	for i := range cellRows {
		for c, cells := range columns {
			if cell := &cells[i]; cell.Len() > 0 && n+types.CellBytes <= len(dst) {
				place := (*types.Cell)(dst[n : n+types.CellBytes : n+types.CellBytes])
				*place = *cell
				place[cell.Len()%types.CellBytes] = delimiter
				n += cell.Len() + 1
			} else {
				dst = append(e.field(dst[:n], batch.Columns[c], c, first+i), delimiter)
				n, dst = len(dst), dst[:cap(dst)]
			}
		}
		dst[n-1] = '\n'
	}
	return dst[:n]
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
