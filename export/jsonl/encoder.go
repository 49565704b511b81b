package jsonl

import (
	"bytes"
	"strconv"

	"github.com/weirdb/weir/export/file"
	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// Format makes a file.Folder write JSON lines.
var Format = file.Format{Extension: ".jsonl", NewEncoder: NewEncoder}

// cellRows is how many rows are printed ahead.
const cellRows = 64

type encoder struct{ members []member }

// A member writes one column.
type member struct {
	// key is a comma, the quoted name and a colon.
	key   []byte
	value func(dst []byte, v *types.Vector, i int) []byte
	// omitNull is set where null is a value: a NULL is then told from it by having no key.
	omitNull bool
	// cells has the text of the next rows, in a column of numbers or timestamps.
	cells *[cellRows]types.Cell
}

// NewEncoder returns an encoder of JSON lines. They have no header, and no line break but at their ends.
func NewEncoder(columns []types.Column) target.Encoder {
	e := &encoder{}
	for _, column := range columns {
		key := append(types.AppendJSONString([]byte{','}, column.Name), ':')
		m := member{key: key, value: valueWriter(column.Type), omitNull: isJSON(column.Type)}
		if types.HasCells(column.Type, nil) {
			m.cells = new([cellRows]types.Cell)
		}
		e.members = append(e.members, m)
	}
	return e
}

func isJSON(t types.Type) bool { return t.Is(types.JSON) || t.Is(types.JSONB) }

func (*encoder) Header(dst []byte) []byte { return dst }

func (e *encoder) Rows(dst []byte, batch *types.Batch, _ int64) []byte {
	for first := 0; first < batch.Len; first += cellRows {
		n := min(cellRows, batch.Len-first)
		for c, column := range batch.Columns {
			if cells := e.members[c].cells; cells != nil {
				printAhead(cells[:n], column, first)
			}
		}
		for i := range n {
			dst = e.row(dst, batch, first+i)
		}
	}
	return dst
}

// printAhead fills cells with JSON. It leaves empty those that have no room for that.
func printAhead(cells []types.Cell, v *types.Vector, first int) {
	if v.Cells(cells, 1, first, len(cells)); v.Type.Kind != types.Timestamp && v.Type.Kind != types.Timestamptz {
		return
	}
	end := `"`
	if v.Type.Kind == types.Timestamptz {
		end = `:00"`
	}
	for i := range cells {
		cell, n := &cells[i], cells[i].Len()
		if n == 0 || 1+n+len(end) >= types.CellBytes {
			cell.SetLen(0)
			continue
		}
		text := *cell
		text[len("2000-01-01")], cell[0] = 'T', '"'
		*(*[types.CellBytes - 1]byte)(cell[1:]) = [types.CellBytes - 1]byte(text[:])
		cell.SetLen(len(append(cell[:1+n], end...)))
	}
}

func (e *encoder) row(dst []byte, batch *types.Batch, i int) []byte {
	start := len(dst)
	for c, column := range batch.Columns {
		switch m := &e.members[c]; {
		case m.cells != nil && m.cells[i%cellRows].Len() > 0:
			dst = m.cells[i%cellRows].AppendTo(append(dst, m.key...))
		case !column.IsNull(i):
			dst = m.value(append(dst, m.key...), column, i)
		case !m.omitNull:
			dst = append(append(dst, m.key...), "null"...)
		}
	}
	if len(dst) == start {
		dst = append(dst, ',')
	}
	dst[start] = '{' // It takes the place of the first comma.
	return append(dst, '}', '\n')
}

// valueWriter returns appendAny, or for a common type what gives the same without allocating.
func valueWriter(t types.Type) func(dst []byte, v *types.Vector, i int) []byte {
	if t.Array && t.Kind == types.Numeric {
		return appendDecimals
	} else if t.Array {
		return appendAny
	}
	switch t.Kind {
	case types.Bool:
		return func(dst []byte, v *types.Vector, i int) []byte { return strconv.AppendBool(dst, v.Ints[i] != 0) }
	case types.Int2, types.Int4, types.Int8, types.JSONB:
		return func(dst []byte, v *types.Vector, i int) []byte { return v.Text(dst, i, nil) }
	case types.Text, types.Varchar, types.Char:
		return func(dst []byte, v *types.Vector, i int) []byte { return types.AppendJSONString(dst, v.Strings[i]) }
	case types.Float4, types.Float8:
		return appendFloat
	case types.Numeric:
		return appendDecimal
	case types.Date, types.Time, types.Interval, types.UUID:
		return func(dst []byte, v *types.Vector, i int) []byte { return append(v.Text(append(dst, '"'), i, nil), '"') }
	case types.Timestamp, types.Timestamptz:
		return appendTimestamp
	default:
		return appendAny
	}
}

var utc = types.DefaultFormat()

func appendAny(dst []byte, v *types.Vector, i int) []byte {
	start := len(dst)
	dst = expr.AppendJSON(dst, v, i, &utc)
	if v.Type.Kind == types.JSON {
		// The json type keeps its white space, which is the only place for a raw line break.
		for k, c := range dst[start:] {
			if c == '\n' || c == '\r' {
				dst[start+k] = ' '
			}
		}
	}
	return dst
}

// appendFloat quotes NaN and the infinities, which JSON lacks.
func appendFloat(dst []byte, v *types.Vector, i int) []byte {
	if text := v.Text(dst, i, nil); text[len(text)-1] <= '9' {
		return text
	}
	return appendAny(dst, v, i)
}

// appendDecimal quotes a numeric that would not survive a reader who takes every number for a float, as most do.
func appendDecimal(dst []byte, v *types.Vector, i int) []byte {
	const floatDigits, floatScale = 1e15, 300
	d := v.Decimals[i]
	x, small := d.Small()
	if d.IsFinite() && (!small || max(x, -x) >= floatDigits) {
		x, small = d.Trim().Small()
	}
	if small && max(x, -x) < floatDigits && d.Scale() < floatScale {
		return d.Append(dst)
	}
	return append(d.Append(append(dst, '"')), '"')
}

func appendDecimals(dst []byte, v *types.Vector, i int) []byte {
	elements := types.NewVector(v.Type.Element())
	elements.AppendElements(v.Strings[i])
	dst = append(dst, '[')
	for k := range elements.Len() {
		if k > 0 {
			dst = append(dst, ',')
		}
		if elements.IsNull(k) {
			dst = append(dst, "null"...)
		} else {
			dst = appendDecimal(dst, elements, k)
		}
	}
	return append(dst, ']')
}

func appendTimestamp(dst []byte, v *types.Vector, i int) []byte {
	start := len(dst)
	dst = v.Text(append(dst, '"'), i, nil)
	if last := dst[len(dst)-1]; last > '9' { // It is an infinity, or before the year 1.
		return appendAny(dst[:start], v, i)
	}
	dst[start+bytes.IndexByte(dst[start:], ' ')] = 'T'
	if v.Type.Kind == types.Timestamptz {
		dst = append(dst, ":00"...)
	}
	return append(dst, '"')
}
