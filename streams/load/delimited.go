package load

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/weirdb/weir/sql/types"
)

// totalsRow matches the start of the line that people put below their data.
var totalsRow = regexp.MustCompile(`(?i)^[\s,;|"]*((grand |sub)?totals?|sum|summe|gesamt)\s*(\([^)]*\))?:?"?\s*[,;|\t]`)

// A delimitedTable is the rows below a header.
type delimitedTable struct {
	layout
	reader  *fieldReader
	options *Options
	// held are the rows read ahead, to tell whether they are the last.
	held []*record
	// totals is the line of the latest row to leave held, if that looks like totals.
	totals int64
}

func newDelimitedTable(text io.Reader, l layout, options *Options) *delimitedTable {
	return &delimitedTable{layout: l, reader: newFieldReader(text, l.dialect), options: options}
}

func (t *delimitedTable) columns() []types.Column { return t.header }

func (t *delimitedTable) next() (*record, error) {
	for {
		if len(t.held) > t.toHold() {
			first := t.held[0]
			if t.held, t.totals = t.held[1:], 0; t.options.SkipLast != nil && looksLikeTotals(first) {
				t.totals = first.line
			}
			return first, nil
		}
		rec, err := t.read()
		switch {
		case rec == nil && err == nil && len(t.held) > 0 && t.options.SkipLast == nil:
			return nil, faultAt(t.held[0].line, "the last row looks like totals; add --skip-last 1 to leave it out, or --skip-last 0 to load it")
		case rec == nil && err == nil && t.totals > 0:
			return nil, faultAt(t.totals, "the last row that is left looks like totals; --skip-last %d leaves it out too", t.toHold()+1)
		case rec == nil:
			return nil, err
		case len(t.held) == 0 && t.toHold() == 0 && !t.mayBeTotals(rec):
			return rec, nil
		}
		t.held = append(t.held, rec.clone())
	}
}

// toHold returns how many of the latest rows must wait for another.
func (t *delimitedTable) toHold() int {
	if t.options.SkipLast != nil {
		return *t.options.SkipLast
	}
	return int(types.BoolInt(len(t.held) > 0 && t.mayBeTotals(t.held[len(t.held)-1])))
}

func (t *delimitedTable) mayBeTotals(rec *record) bool {
	return t.options.SkipLast == nil && looksLikeTotals(rec)
}

func looksLikeTotals(rec *record) bool {
	// The pattern is too slow for every row.
	start := strings.TrimLeft(rec.raw, " ,;|\t\"")
	return len(start) > 2 && strings.IndexByte("tsg", start[0]|' ') >= 0 &&
		strings.IndexByte("oure", start[1]|' ') >= 0 && totalsRow.MatchString(rec.raw)
}

func (t *delimitedTable) read() (*record, error) {
	rec, err := t.reader.next()
	for rec != nil && (rec.line <= t.dataLines || t.repeatsHeader(rec)) {
		rec, err = t.reader.next()
	}
	if rec == nil {
		return nil, err
	}
	if width := len(t.header); rec.fault == nil && len(rec.cells) != width && !t.onlyLacksOrAddsNothing(rec.cells) {
		rec.fault = fmt.Errorf("the row has %d fields, but the header has %d", len(rec.cells), width)
	}
	if t.escapes && rec.raw == `\.` {
		return nil, nil // It ends the data, as in PostgreSQL.
	}
	rec.cells = rec.cells[:min(len(rec.cells), len(t.header))]
	for i := 0; t.allQuoted && !t.options.Exact && i < len(rec.cells); i++ {
		if rec.cells[i].text == "" {
			rec.cells[i].kind = null
		}
	}
	return rec, nil
}

// repeatsHeader finds the seams of files that have been joined. A single name could as well be a value.
func (t *delimitedTable) repeatsHeader(rec *record) bool {
	return len(t.header) > 1 && strings.TrimPrefix(rec.raw, "\ufeff") == t.headerText
}

// onlyLacksOrAddsNothing reports whether a row differs from the header only by separators at the end of either.
// One that is wider than its neighbors may have a stray separator, which has shifted its values.
func (t *delimitedTable) onlyLacksOrAddsNothing(cells []cell) bool {
	if len(cells) > max(len(t.header), t.usualWidth) {
		return false
	}
	common := min(len(cells), len(t.header))
	return !slices.ContainsFunc(cells[common:], func(c cell) bool { return strings.TrimSpace(c.text) != "" }) &&
		!slices.ContainsFunc(t.header[common:], func(c types.Column) bool { return c.Name != "" })
}

func (r *record) clone() *record {
	kept := &record{r.line, strings.Clone(r.raw), slices.Clone(r.cells), r.fault}
	for i := range kept.cells {
		kept.cells[i].text = strings.Clone(kept.cells[i].text)
	}
	return kept
}
