package load

import (
	"errors"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/weirdb/weir/sql/types"
)

// A speller turns the cells of one file into what the server reads as their writer meant them.
type speller struct {
	options        *Options
	decimal, dates convention
	// commaLikely is set if the file comes from where a comma is often the decimal mark.
	commaLikely bool
}

func newSpeller(options *Options) *speller {
	s := &speller{
		options: options,
		decimal: convention{flag: "--decimal", ways: decimalMarks, chosen: options.Decimal},
		dates:   convention{flag: "--dates", ways: dateOrders},
	}
	if slices.Contains(dateOrders[:], options.Dates) {
		s.dates.chosen = options.Dates
	}
	return s
}

// lookAheadIn lets the conventions read the file for themselves. typeOf gives the type of one of its columns.
func (s *speller) lookAheadIn(f *file, typeOf func(name string) types.Type) {
	look := func(asking *convention) {
		scout := newSpeller(s.options)
		sought := &scout.dates
		if asking == &s.decimal {
			sought = &scout.decimal
		}
		// A fault ends the look. It is reported when the load itself comes to it.
		_ = scout.scan(f, typeOf, sought)
		asking.shownBy = sought.shownBy
	}
	s.decimal.lookAhead, s.dates.lookAhead = look, look
}

// scan reads until a convention is shown.
func (s *speller) scan(f *file, typeOf func(name string) types.Type, sought *convention) error {
	// With a way chosen, a value that could be read both ways shows nothing.
	s.decimal.chosen = decimalMarks[point]
	rows, err := f.open(true)
	var shape []types.Type
	for rec := new(record); err == nil && rec != nil && !sought.isShown(); rec, err = rows.next() {
		for _, c := range rows.columns()[len(shape):] {
			shape = append(shape, typeOf(c.Name))
		}
		for i := 0; rec.fault == nil && i < len(rec.cells); i++ {
			_, _ = s.respell(rec.cells[i], shape[i], rec.line) // Only what it shows counts.
		}
	}
	return err
}

// respell returns a cell that is absent, null, exact or escaped. An error that
// is a lineError concerns the whole file, and any other only the row.
func (s *speller) respell(c cell, t types.Type, line int64) (_ cell, err error) {
	if c.kind == rawJSON {
		if c, err = fromJSON(c.text, t); err != nil {
			return c, err
		}
	}
	isText := t.Class() == types.Strings && !t.Array && (t.Kind == types.Text || t.Kind == types.Varchar || t.Kind == types.Char)
	if c.kind <= null || c.kind == escaped && (isText || strings.Contains(c.text, `\`)) {
		return c, nil
	}
	if !isText || c.kind == bare && !s.options.Exact {
		c.text = strings.TrimSpace(c.text)
	}
	if c.text == "" && (!isText || c.kind == bare) || slices.Contains(s.options.Null, c.text) {
		return cell{kind: null}, nil
	}
	switch v, written := (value{c.text, line}), c.kind != exact; {
	case t.Array:
	case isText && written && !s.options.Exact:
		c.text = norm.NFC.String(c.text)
	case isNumber(t.Kind) && written:
		c.text, err = s.number(v, isInteger(t.Kind))
	case t.Kind == types.Date || t.Kind == types.Timestamp || t.Kind == types.Timestamptz:
		c.text, err = s.date(v)
	}
	if isInteger(t.Kind) && !t.Array {
		c.text = wholeNumber(c.text)
	}
	return cell{c.text, exact}, err
}

func isInteger(k types.Kind) bool { return k == types.Int2 || k == types.Int4 || k == types.Int8 }

func isNumber(k types.Kind) bool {
	return isInteger(k) || k == types.Float4 || k == types.Float8 || k == types.Numeric
}

func concernsFile(err error) bool {
	_, found := errors.AsType[lineError](err)
	return found
}
