package copyformat

import (
	"bytes"
	"slices"
	"strings"

	"github.com/weirdb/weir/sql/types"
)

// splitAny finds the header, or about a segment of rows of any kind, a byte at
// a time. It stops before a faulty row, which it reports.
func (d *Decoder) splitAny() error {
	s := d.newRows()
	defer func() { d.spare = *s }()
	for limit := min(d.position+d.segment, d.end); d.position < limit && (s.count == 0 || !d.header); {
		first := len(s.before)
		end, fault := d.splitRow()
		if end < 0 {
			d.escapeErr = nil
			return nil
		}
		s.ends = append(s.ends, int32(end))
		if fault != nil {
			return d.locateField(fault, s.count, -1, nil)
		}
		if err := d.checkRow(len(s.before)-first, end); err != nil {
			return err
		}
		s.count, d.position = s.count+1, end+1
	}
	return nil
}

// newRows empties d.rows, and gives it buffers of its own.
func (d *Decoder) newRows() *rowSet {
	spare := &d.spare
	d.rows = rowSet{before: spare.before[:0], after: spare.after[:0], literal: spare.literal[:0], ends: spare.ends[:0], endStride: 1, start: d.position}
	return &d.rows
}

// splitRow adds the fields of the row at d.position, and returns where it ends,
// or -1 if the data ends first. It stops early at a misplaced end-of-copy marker,
// or at a line break of another kind than the first line's.
func (d *Decoder) splitRow() (end int, fault error) {
	o, data := &d.options, d.data[:d.end]
	start, special, quoted := d.position, false, false
	for at := start; at < len(data); at++ {
		switch c := data[at]; {
		case c == '\\' && o.Format == Text && at+1 < len(data) && data[at+1] == '.':
			return at, d.misplacedMarker(types.Borrow(data[at+2:]))
		case c == o.Escape && at+1 < len(data) && (o.Format == Text || quoted && (data[at+1] == o.Quote || data[at+1] == o.Escape)):
			// A backslash at the very end does not escape the line end that Start added.
			if special = true; !d.closed || at+1+len(d.lineEnd.text()) < d.whole {
				at++
			}
		case c == o.Quote:
			special, quoted = true, !quoted
		case quoted:
		case c == o.Delimiter:
			d.addField(start, at, special)
			start, special = at+1, false
		case c == '\r' || c == '\n':
			lineEnd := d.lineEnd.text()
			if !strings.HasPrefix(types.Borrow(data[at:]), lineEnd) {
				return at, d.strayBreak(c)
			}
			d.addField(start, at, special)
			return at + len(lineEnd) - 1, nil
		}
	}
	return -1, nil
}

func (d *Decoder) withoutReturn(start, end int) int {
	if d.lineEnd == endCRLF && end > start && d.data[end-1] == '\r' {
		return end - 1
	}
	return end
}

func (d *Decoder) addField(start, end int, special bool) {
	if special {
		start, end, special = d.plainText(start, end)
	}
	s := &d.rows
	s.before, s.after, s.literal = append(s.before, int32(start-1)), append(s.after, int32(end)), append(s.literal, special)
}

// plainText returns where to find a field without its quotes or escapes, and
// whether it is literal, that is, never NULL or the default.
func (d *Decoder) plainText(start, end int) (plainStart, plainEnd int, literal bool) {
	o, raw := &d.options, d.data[start:end]
	if o.Format == Text && (string(raw) == o.Null || o.HasDefault && string(raw) == o.Default) {
		return start, end, false
	}
	d.strayQuote = d.strayQuote || o.plain && o.Format == CSV && !isQuotedWhole(raw, o.Quote)
	// It goes after the chunk's own bytes, which error messages still need.
	start = len(d.data)
	if room := len(raw) + padding; cap(d.data)-start < room {
		// The chunk keeps the larger buffer, so that the next to reuse it need not grow it again.
		d.data = slices.Grow(d.data, room)
		d.chunk.data = d.data[:len(d.chunk.data)]
	}
	d.data = d.unescape(d.data, raw)
	return start, len(d.data), true
}

// unescape appends to dst, which has room for raw.
func (d *Decoder) unescape(dst, raw []byte) []byte {
	o := &d.options
	if o.Format == Text {
		start := len(dst)
		if dst, d.escapeErr = unescapeText(dst, raw, d.escapeErr); d.escapeErr == nil {
			d.escapeErr = types.CheckText(types.Borrow(dst[start:]))
		}
		return dst
	}
	out, n := dst[len(dst):][:len(raw)], 0
	quote, escape, quoted := o.Quote, o.Escape, false
	for i := 0; i < len(raw); i++ {
		switch c := raw[i]; {
		case c == escape && quoted && i+1 < len(raw) && (raw[i+1] == quote || raw[i+1] == escape):
			i++
			out[n], n = raw[i], n+1
		case c == quote:
			quoted = !quoted
		default:
			out[n], n = c, n+1
		}
	}
	return dst[:len(dst)+n]
}

// The control characters that the text format writes as a backslash and a letter.
const (
	escapeLetters = "bfnrtv"
	escapedChars  = "\b\f\n\r\t\v"
)

var errMarkerInLine = badFormat("end-of-copy marker is not alone on its line")

func unescapeText(dst, raw []byte, err error) ([]byte, error) {
	for {
		plain, rest, _ := bytes.Cut(raw, []byte{'\\'})
		if dst = append(dst, plain...); len(rest) == 0 {
			return dst, err
		}
		c, used := rest[0], 1
		if letter := bytes.IndexByte([]byte(escapeLetters), c); letter >= 0 {
			c = escapedChars[letter]
		} else if value, digits := numericEscape(rest, 8, 3); digits > 0 {
			c, used = value, digits
		} else if value, digits := numericEscape(rest[1:], 16, 2); c == 'x' && digits > 0 {
			c, used = value, 1+digits
		} else if c == '.' {
			err = errMarkerInLine
		}
		dst, raw = append(dst, c), rest[used:]
	}
}

func numericEscape(text []byte, base, most int) (value byte, digits int) {
	for ; digits < min(most, len(text)); digits++ {
		digit := bytes.IndexByte([]byte("0123456789abcdef0123456789ABCDEF"), text[digits])
		if digit < 0 || digit%16 >= base {
			break
		}
		value = value*byte(base) + byte(digit%16)
	}
	return value, digits
}

// checkRow checks the row that has just been split. A header may have any number of fields.
func (d *Decoder) checkRow(fields, end int) error {
	s := &d.rows
	switch {
	case d.escapeErr != nil && (!d.header || d.options.MatchHeader):
		return d.Locate(d.escapeErr, s.count)
	case d.header, fields == len(d.columns), len(d.columns) == 0 && d.withoutReturn(d.position, end) == d.position:
		d.escapeErr = nil
		return nil
	case fields > len(d.columns):
		return d.Locate(badFormat("extra data after last expected column"), s.count)
	default:
		return d.shortRow(fields)
	}
}

// shortRow reports a row with too few fields. A bad value among them comes
// first, as in PostgreSQL: it shows what a file with another delimiter holds.
func (d *Decoder) shortRow(fields int) error {
	row := d.rows.count
	for c := range fields {
		text := d.column(c, row+1).Text(row)
		if d.meaning(text, row, c) != aValue {
			continue
		}
		if err := types.NewVector(d.columns[c].Type).AppendText(text, d.format); err != nil && d.options.skips(err) {
			// The row is skipped for this value, before anything misses the others.
			for range len(d.columns) - fields {
				d.addField(d.position, d.position, false)
			}
			return nil
		} else if err != nil {
			return d.locateField(err, row, c, &text)
		}
	}
	return d.Locate(badFormat(`missing data for column "%s"`, d.columns[fields].Name), row)
}

func (d *Decoder) misplacedMarker(rest string) error {
	if rest != "" && (rest[0] == '\r' || rest[0] == '\n') && !strings.HasPrefix(rest, d.lineEnd.text()) {
		return badFormat("end-of-copy marker does not match previous newline style")
	}
	return errMarkerInLine
}

func (d *Decoder) strayBreak(stray byte) error {
	name, escape := "newline", `\n`
	if stray == '\r' {
		name, escape = "carriage return", `\r`
	}
	if d.options.Format == CSV {
		return badFormat("unquoted %s found in data", name).WithHint("Use quoted CSV field to represent %s.", name)
	}
	return badFormat("literal %s found in data", name).WithHint(`Use "%s" to represent %s.`, escape, name)
}

// A rowSet is the fields of some rows, row after row, bounded as in types.Fields.
type rowSet struct {
	count         int
	before, after []int32
	// literal is empty if no field is.
	literal []bool
	// start is where the first row starts, and ends[row*endStride] is the last byte of each.
	start     int
	ends      []int32
	endStride int
}

// column returns one column of the first n rows, valid until the next call.
func (d *Decoder) column(c, n int) *types.Fields {
	f := &d.fields
	f.Data, f.Before, f.After, f.Stride, f.Len = d.data, d.rows.before[c:], d.rows.after[c:], len(d.columns), n
	return f
}
