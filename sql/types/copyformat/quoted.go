package copyformat

import (
	"bytes"
	"slices"

	"github.com/weirdb/weir/sql/types"
)

// splitAny finds up to limit rows of any kind among the marks. It stops before
// a faulty row, which it reports. A header may have any number of fields.
func (d *Decoder) splitAny(limit int, header bool) error {
	s, spare := &d.rows, &d.spare
	*s = rowSet{before: spare.before[:0], after: spare.after[:0], literal: spare.literal[:0], ends: spare.ends[:0], endStride: 1, start: d.position}
	defer func() { *spare = *s }()
	marks := d.marks[1:]
	for s.count < limit && d.position < d.end {
		first, end := len(s.before), 0
		if marks, end = d.splitRow(marks); end < 0 {
			// The row is split again with the next segment.
			d.escapeErr = nil
			return nil
		}
		s.ends = append(s.ends, int32(end))
		if err := d.checkRow(first, end, header); err != nil {
			return err
		}
		s.count, d.position = s.count+1, end+1
	}
	return nil
}

// splitRow adds the fields of the row at d.position, and returns where it ends, or -1 if the marks end first.
func (d *Decoder) splitRow(marks []int32) ([]int32, int) {
	o, data, last := &d.options, d.data, d.lineEnd.last()
	start, specials, quoted := d.position, 0, false
	for i := 0; i < len(marks); i++ {
		at := int(marks[i])
		switch c := data[at]; {
		case c == o.Escape && (o.Format == Text || quoted && (data[at+1] == o.Quote || data[at+1] == o.Escape)):
			if specials += 2; i+1 < len(marks) && int(marks[i+1]) == at+1 && (at+2 < d.end || !d.closed) {
				i++
			}
		case c == o.Quote:
			specials, quoted = specials+1, !quoted
		case quoted:
		case c == o.Delimiter:
			d.addField(start, at, specials)
			start, specials = at+1, 0
		case c == last:
			d.addField(start, d.withoutReturn(start, at), specials)
			return marks[i+1:], at
		}
	}
	return nil, -1
}

func (d *Decoder) withoutReturn(start, end int) int {
	if d.lineEnd == endCRLF && end > start && d.data[end-1] == '\r' {
		return end - 1
	}
	return end
}

// addField records a field. One with quotes or escapes is literal: it is never NULL or the default.
func (d *Decoder) addField(start, end, specials int) {
	o, s := &d.options, &d.rows
	raw := d.data[start:end]
	switch {
	case specials == 0:
	case o.Format == Text && (string(raw) == o.Null || o.HasDefault && string(raw) == o.Default):
		specials = 0
	case o.Format == CSV && specials == 2 && raw[0] == o.Quote && raw[len(raw)-1] == o.Quote:
		start, end = start+1, end-1
	default:
		// The plain text goes after the chunk's own bytes, which error messages still need.
		start = len(d.data)
		d.data = slices.Grow(d.unescape(d.data, raw), padding)
		end = len(d.data)
	}
	s.before, s.after, s.literal = append(s.before, int32(start-1)), append(s.after, int32(end)), append(s.literal, specials > 0)
}

func (d *Decoder) unescape(dst, raw []byte) []byte {
	o := &d.options
	if o.Format == Text {
		start := len(dst)
		if dst, d.escapeErr = unescapeText(dst, raw, d.escapeErr); d.escapeErr == nil {
			_, d.escapeErr = checkEncoding(dst[start:])
		}
		return dst
	}
	quoted := false
	for i := 0; i < len(raw); i++ {
		switch c := raw[i]; {
		case quoted && c == o.Escape && i+1 < len(raw) && (raw[i+1] == o.Quote || raw[i+1] == o.Escape):
			i++
			dst = append(dst, raw[i])
		case c == o.Quote:
			quoted = !quoted
		default:
			dst = append(dst, c)
		}
	}
	return dst
}

// The control characters that the text format writes as a backslash and a letter.
const (
	escapeLetters = "bfnrtv"
	escapedChars  = "\b\f\n\r\t\v"
)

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
			err = badFormat("end-of-copy marker is not alone on its line")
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

// checkRow checks the row that has just been split, whose fields start at first.
func (d *Decoder) checkRow(first, end int, header bool) error {
	s := &d.rows
	line := d.data[d.position:d.withoutReturn(d.position, end)]
	if d.escapeErr != nil {
		return d.Locate(d.escapeErr, s.count)
	}
	if err := d.checkLineEnd(line, end); err != nil {
		return d.locateField(err, s.count, -1, nil)
	}
	switch fields := len(s.before) - first; {
	case header, fields == len(d.columns), len(d.columns) == 0 && len(line) == 0:
		return nil
	case fields > len(d.columns):
		return d.Locate(badFormat("extra data after last expected column"), s.count)
	default:
		return d.Locate(badFormat(`missing data for column "%s"`, d.columns[fields].Name), s.count)
	}
}

// checkLineEnd refuses a line break of another kind than the first line's.
func (d *Decoder) checkLineEnd(line []byte, end int) error {
	var stray byte
	if d.lineEnd == endCRLF && d.position+len(line) == end {
		stray = '\n'
	}
	if d.hasStrayBreaks {
		d.options.lineBreaks(line, func(at int) bool { stray = line[at]; return false })
	}
	if stray == 0 {
		return nil
	}
	name, escape := "newline", `\n`
	if stray == '\r' {
		name, escape = "carriage return", `\r`
	}
	if d.options.Format == CSV {
		return badFormat("unquoted %s found in data", name).WithHint("Use quoted CSV field to represent %s.", name)
	}
	return badFormat("literal %s found in data", name).WithHint(`Use "%s" to represent %s.`, escape, name)
}

// mayHaveStrayBreaks reports whether data has a CR or LF that is no part of a proper line end.
func mayHaveStrayBreaks(data []byte, end lineEnd) bool {
	switch end {
	case endCR:
		return bytes.IndexByte(data, '\n') >= 0
	case endCRLF:
		return bytes.Count(data, []byte{'\r'}) != bytes.Count(data, []byte("\r\n"))
	default:
		return bytes.IndexByte(data, '\r') >= 0
	}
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
