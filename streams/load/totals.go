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
	// The pattern is too slow for every row.
	start := strings.TrimLeft(rec.raw, " ,;|\t\"")
	return len(start) > 2 && strings.IndexByte("tsg", start[0]|' ') >= 0 &&
		strings.IndexByte("oure", start[1]|' ') >= 0 && totalsRow.MatchString(rec.raw)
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
