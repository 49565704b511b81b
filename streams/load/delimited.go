package load

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/weirdb/weir/sql/types"
)

// A delimitedTable is the rows below a header.
type delimitedTable struct {
	layout
	reader  *fieldReader
	options *Options
	// held are the rows read ahead, to tell whether they are the last.
	held   []*record
	ending ending
}

func newDelimitedTable(text io.Reader, l layout, options *Options) *delimitedTable {
	return &delimitedTable{layout: l, reader: newFieldReader(text, l.dialect), options: options}
}

func (t *delimitedTable) columns() []types.Column { return t.header }

func (t *delimitedTable) next() (*record, error) {
	for {
		if len(t.held) > t.toHold() {
			first := t.held[0]
			t.held = t.held[1:]
			totals := looksLikeTotals(first)
			if totals && first.fault == nil && filledCells(first) < len(t.header) {
				first.fault = t.subtotalsFault()
				totals = first.fault == nil
			}
			t.ending.add(first, totals)
			return first, nil
		}
		rec, err := t.read()
		switch {
		case rec == nil && err == nil:
			return nil, t.checkEnding()
		case rec == nil:
			return nil, err
		case len(t.held) == 0 && t.toHold() == 0 && !t.mayBeTotals(rec):
			t.ending.add(rec, false)
			return rec, nil
		}
		t.held = append(t.held, rec.clone())
	}
}

// subtotalsFault judges a row of totals with an empty cell, which the held rows follow.
func (t *delimitedTable) subtotalsFault() error {
	switch {
	case t.options.SkipLast != nil:
		return fmt.Errorf("the row looks like totals too; if it is the last that is left, add --skip-last %d", t.toHold()+1)
	case filledCells(t.held[0]) > 1:
		return errors.New("the row looks like subtotals; if it is data, add --skip-last 0")
	}
	return nil // A footnote may follow, which is for checkEnding to say.
}

// checkEnding refuses a file whose rows end in totals.
func (t *delimitedTable) checkEnding() error {
	if t.options.SkipLast == nil && len(t.held) > 0 {
		t.ending.add(t.held[0], true)
	}
	switch e := t.ending; {
	case e.totalsLine == 0:
		return nil
	case t.options.SkipLast == nil:
		return faultAt(e.totalsLine, "this row at the end looks like totals; add --skip-last %d to leave it out, or --skip-last 0 to load it", e.rows)
	default:
		return faultAt(e.totalsLine, "this row at the end of what is left looks like totals; --skip-last %d leaves it out too", t.toHold()+e.rows)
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
