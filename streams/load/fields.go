package load

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// A dialect is how a line is cut into fields.
type dialect struct {
	separator byte
	// escapes is set for PostgreSQL's text format, which has backslashes in place of quotes.
	escapes bool
}

// A fieldReader reads records. Unlike COPY it takes any mix of line ends, and a
// quote is special only at the start of a field, as in a spreadsheet.
type fieldReader struct {
	dialect
	scanner *bufio.Scanner
	record  record
	// lines and offset are those of the text so far.
	lines, offset int64
}

func newScanner(text io.Reader, split bufio.SplitFunc) *bufio.Scanner {
	scanner := bufio.NewScanner(text)
	scanner.Buffer(make([]byte, 256<<10), sql.MaxValueBytes)
	scanner.Split(split)
	return scanner
}

func newFieldReader(text io.Reader, d dialect) *fieldReader {
	r := &fieldReader{dialect: d}
	r.scanner = newScanner(text, r.split)
	return r
}

// next returns the next record that is not empty, or nil at the end.
func (r *fieldReader) next() (*record, error) {
	for r.scanner.Scan() && r.scanner.Err() == nil {
		for _, c := range r.record.cells {
			if strings.TrimSpace(c.text) != "" || c.kind == null || r.record.fault != nil {
				return &r.record, nil
			}
		}
	}
	if err := r.scanner.Err(); !errors.Is(err, bufio.ErrTooLong) {
		return nil, err
	}
	return nil, faultAt(r.lines+1, "the row is longer than %d MiB; look for a quote that is never closed", sql.MaxValueBytes>>20)
}

var errAfterQuote = errors.New("text follows a closing quote; a quote inside a quoted field must be doubled")

// split is a bufio.SplitFunc, which also fills in the record.
func (r *fieldReader) split(data []byte, final bool) (int, []byte, error) {
	if len(data) == 0 {
		return 0, nil, nil
	}
	text, rec := types.Borrow(data), &r.record
	*rec = record{line: r.lines + 1, cells: rec.cells[:0]}
	end, breaks := -1, 0
	for more := true; more; more = end < len(text) && text[end] == r.separator {
		start := end + 1
		first := r.skipSpaces(text, start)
		if r.escapes || first == len(text) || text[first] != '"' {
			end = r.endOfField(text, start)
			rec.cells = append(rec.cells, r.unquoted(text[start:end]))
			continue
		}
		value, length := unquote(text[first:])
		if length < 0 && final {
			return 0, nil, faultAt(rec.line, "a quote is never closed")
		} else if length < 0 {
			return 0, nil, nil
		}
		if end = r.endOfField(text, first+length); r.skipSpaces(text, first+length) < end {
			rec.fault = errAfterQuote
		}
		rec.cells, breaks = append(rec.cells, cell{value, quoted}), breaks+strings.Count(value, "\n")
	}
	length, whole := pastLineEnd(text, end, final)
	if !whole {
		return 0, nil, nil
	}
	rec.raw, r.lines, r.offset = text[:end], rec.line+int64(breaks), r.offset+int64(length)
	return length, data[:end], nil
}

func (r *fieldReader) unquoted(text string) cell {
	switch {
	case !r.escapes:
		return cell{text, bare}
	case text == `\N`:
		return cell{kind: null}
	}
	return cell{text, escaped}
}

func (r *fieldReader) skipSpaces(text string, at int) int {
	for at < len(text) && text[at] == ' ' && r.separator != ' ' {
		at++
	}
	return at
}

func (r *fieldReader) endOfField(text string, at int) int {
	for separator := r.separator; at < len(text) && text[at] != separator && text[at] != '\n' && text[at] != '\r'; {
		at++
	}
	return at
}

// unquote returns the content and the length of the quoted field that text starts with, or -1 if it has no end.
func unquote(text string) (string, int) {
	for at := 1; ; at++ {
		next := strings.IndexByte(text[at:], '"')
		if next < 0 {
			return "", -1
		}
		if at += next + 1; at == len(text) || text[at] != '"' {
			return strings.ReplaceAll(text[1:at-1], `""`, `"`), at
		}
	}
}

// pastLineEnd returns where the line after the one that ends at end starts, unless that takes more text to tell.
func pastLineEnd(text string, end int, final bool) (next int, known bool) {
	switch {
	case strings.HasPrefix(text[end:], "\r\n"):
		return end + 2, true
	case end == len(text):
		return end, final
	}
	return end + 1, final || text[end] == '\n' || end+1 < len(text)
}
