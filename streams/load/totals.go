package load

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// totalsRow matches the start of the line that people put below their data.
var totalsRow = regexp.MustCompile(`(?i)^[\s,;|"]*((grand |sub)?totals?|sum|summe|gesamt)\s*(\([^)]*\))?:?"?\s*[,;|\t]`)

func looksLikeTotals(rec *record) bool {
	return startsLikeTotals(rec.raw) && totalsRow.MatchString(rec.raw)
}

// startsLikeTotals tries the first three letters, as the pattern is too slow for every row.
func startsLikeTotals[Text string | []byte](line Text) bool {
	for i := 0; i+2 < len(line); i++ {
		if c := line[i]; c >= 'A' && c != '|' || c >= '0' && c <= '9' {
			switch uint32(c)<<16 | uint32(line[i+1])<<8 | uint32(line[i+2]) | 0x202020 {
			case 't'<<16 | 'o'<<8 | 't', 's'<<16 | 'u'<<8 | 'b', 's'<<16 | 'u'<<8 | 'm', 'g'<<16 | 'r'<<8 | 'a', 'g'<<16 | 'e'<<8 | 's':
				return true
			}
			break
		}
	}
	return false
}

// holdsSubtotals looks in a part of a file for a whole line that starts as totals do and has an empty cell.
func holdsSubtotals(part []byte, d dialect, width int) bool {
	fields, lineEnd := fieldReader{dialect: d}, byte('\n')
	if bytes.IndexByte(part, lineEnd) < 0 {
		lineEnd = '\r'
	}
	for {
		end := bytes.IndexByte(part, lineEnd)
		if end < 0 {
			return false
		}
		if line := part[:end]; startsLikeTotals(line) && totalsRow.Match(line) {
			if _, _, err := fields.split(line, true); err == nil && filledCells(&fields.record) < width {
				return true
			}
		}
		part = part[end+1:]
	}
}

func filledCells(rec *record) (n int) {
	for _, c := range rec.cells {
		if strings.TrimSpace(c.text) != "" {
			n++
		}
	}
	return n
}

// An ending is a row of totals that only footnotes, which fill one cell each, have followed so far.
type ending struct {
	// totalsLine is 0 if there is none. rows counts it and its footnotes.
	totalsLine int64
	rows       int
}

func (e *ending) add(rec *record, totals bool) {
	switch {
	case totals:
		*e = ending{rec.line, 1}
	case e.totalsLine == 0:
	case filledCells(rec) <= 1:
		e.rows++
	default:
		*e = ending{}
	}
}

// endsInTotals looks at the last bytes of a file, which may start anywhere in a row.
func endsInTotals(tail []byte, d dialect) bool {
	fields := fieldReader{dialect: d}
	for _, line := range slices.Backward(bytes.FieldsFunc(tail, func(r rune) bool { return r == '\r' || r == '\n' })) {
		if totalsRow.Match(line) {
			return true
		}
		// A part of a quoted field is no row.
		if _, _, err := fields.split(line, true); err == nil && filledCells(&fields.record) > 1 {
			break
		}
	}
	return false
}
