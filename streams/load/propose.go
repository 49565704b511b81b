package load

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/types"
)

// proposalRows is how many rows a proposal's types are told from.
const proposalRows = 100_000

// A guess is a type that a column may have, with what its values must look like besides being valid.
type guess struct {
	kind types.Kind
	form *regexp.Regexp
}

// guesses come narrowest first. A number with a leading zero is a code, and so text.
var guesses = []guess{
	{types.Bool, regexp.MustCompile(`(?i)^(true|false|t|f)$`)},
	{types.Int8, regexp.MustCompile(`^-?(0|[1-9]\d*)$`)},
	{types.Numeric, regexp.MustCompile(`^[-−(]?(0([^\dxXoObB].*)?|[1-9][^_]*|NaN|Infinity)$`)},
	{types.Date, regexp.MustCompile(`^[^:]*\d[^:]*$`)},
	{types.Timestamp, regexp.MustCompile(`^[^:]*\d[^:]*(:[\d:.]+( ?[AaPp][Mm])?)?$`)},
	{types.Timestamptz, regexp.MustCompile(`\d`)},
	{types.Time, regexp.MustCompile(`^\d\d?:\d\d`)},
	{types.UUID, regexp.MustCompile(`-`)},
	{types.JSONB, regexp.MustCompile(`^[{\[]`)},
}

// A guesser narrows down one column's type.
type guesser struct {
	left []guess
	seen bool
}

// Propose returns a CREATE STREAM that would take a file's rows.
func Propose(source *Source, name string, options Options) (string, error) {
	f, err := inspect(source, &options, nil)
	var columns []types.Column
	if err == nil {
		columns, err = guessColumns(f)
	}
	if err == nil && len(columns) == 0 {
		err = errors.New("it has no columns")
	}
	if err != nil {
		return "", source.locate(err)
	}
	var lines, taken []string
	for i, c := range columns {
		if c.Name == "" && c.Type.Kind == 0 && !options.NoHeader {
			continue
		}
		label := types.Clip(strings.Join(words(c.Name), "_"), sql.MaxNameBytes)
		if label == "" || slices.Contains(taken, label) {
			label = placeholder(i)
		}
		taken = append(taken, label)
		lines = append(lines, fmt.Sprintf("  %s %s", parser.QuoteIdent(label), cmp.Or(c.Type, types.Text.Type())))
	}
	return fmt.Sprintf("CREATE STREAM %s (\n%s\n);\n", name, strings.Join(lines, ",\n")), nil
}

// guessColumns returns a file's columns. One that has no values has no type.
func guessColumns(f *file) ([]types.Column, error) {
	rows, err := f.open(true)
	if err != nil {
		return nil, err
	} else if f.format == formatParquet {
		return rows.columns(), nil
	}
	// Whether a value is of a type does not depend on how the file settles what is open.
	s, format := newSpeller(f.options), types.DefaultFormat()
	s.decimal.chosen, f.options.TimeZone = decimalMarks[point], "UTC"
	var guessers []guesser
	for range proposalRows {
		rec, err := rows.next()
		if err != nil && !errors.Is(err, errHeldEnd) {
			return nil, err
		} else if rec == nil {
			break
		}
		for i := 0; rec.fault == nil && i < len(rec.cells); i++ {
			if i == len(guessers) {
				guessers = append(guessers, guesser{left: slices.Clone(guesses)})
			}
			guessers[i].add(rec.cells[i], s, &format)
		}
	}
	columns := slices.Clone(rows.columns())
	for i, g := range guessers {
		if g.seen {
			columns[i].Type = append(g.left, guess{kind: types.Text})[0].kind.Type()
		}
	}
	return columns, nil
}

func (g *guesser) add(c cell, s *speller, format *types.Format) {
	written, _ := s.respell(c, types.Text.Type(), 1) // A fault shows in the load.
	text := strings.TrimSpace(written.text)
	if text == "" {
		return
	}
	g.seen = true
	g.left = slices.DeleteFunc(g.left, func(possible guess) bool {
		t := possible.kind.Type()
		if !possible.form.MatchString(text) {
			return true
		}
		respelled, err := s.respell(c, t, 1)
		if err != nil {
			return !numericDate.MatchString(text)
		}
		return types.NewVector(t).AppendText(respelled.text, format) != nil
	})
}
