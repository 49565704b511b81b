package load

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/weirdb/weir/sql/types"
)

// maxTitleRows is how many rows may stand above a header.
const maxTitleRows = 100

// noSeparator serves a file of one column, whose values may hold any usual one.
const noSeparator = 0x1f

// decimalCommaSeparator is what spreadsheets write where a comma is the decimal mark, and a point parts thousands.
const decimalCommaSeparator = ';'

// A layout is how delimited text is arranged.
type layout struct {
	dialect
	header []types.Column
	// headerText is the header as it is written, and usualWidth the number of fields in most rows below it.
	headerText string
	usualWidth int
	// titleRows stand above the header, which is on headerLine. The rows start after dataOffset bytes and dataLines lines.
	titleRows                         int
	headerLine, dataOffset, dataLines int64
	// allQuoted is set if even the header is, so that "" is the only way to leave a cell empty.
	allQuoted bool
	// backslashesUnknown is set if nothing has told whether a backslash would be an escape.
	backslashesUnknown bool
	// score is higher the more the header looks like one.
	score int
}

// findLayout tries each usual separator on a sample.
func findLayout(sample []byte, options *Options, into *relation) (best layout, err error) {
	separators := cmp.Or(options.Separator, map[string]string{formatTSV: "\t", formatText: "\t"}[options.Format], ",;\t|")
	for _, separator := range []byte(separators) {
		candidate := bestHeader(sample, dialect{separator, options.Format == formatText}, options.NoHeader, into)
		if candidate.score > best.score {
			best = candidate
		}
	}
	switch {
	case best.score > 0:
	case into == nil:
		return best, errors.New("no line of it can be read as a header")
	default:
		return best, fmt.Errorf("none of its first lines names the columns of %s (%s); add --no-header if it has them in that order, "+
			"or --map NAME=COLUMN if it calls them otherwise", into.name, strings.Join(into.names(), ", "))
	}
	if len(best.header) == 1 && options.Separator == "" && !best.escapes {
		best.separator = noSeparator
	}
	if options.NoHeader && into != nil {
		best.header = into.shape()
	}
	if best.separator == '\t' && options.Format == "" {
		err = best.settleBackslashes(sample)
	}
	return best, err
}

// bestHeader returns the layout with the first of the rows that look most like a header.
func bestHeader(sample []byte, d dialect, noHeader bool, into *relation) (best layout) {
	var candidates []layout
	widths := map[int]int{}
	for reader := newFieldReader(bytes.NewReader(sample), d); len(candidates) <= maxTitleRows; {
		rec, _ := reader.next() // A fault shows when the rows are read.
		if rec == nil {
			break
		}
		l := layout{dialect: d, titleRows: len(candidates), headerLine: rec.line, dataOffset: reader.offset, dataLines: reader.lines, allQuoted: true}
		l.headerText = strings.Clone(rec.raw)
		for _, c := range rec.cells {
			l.header = append(l.header, types.Column{Name: strings.Clone(strings.TrimSpace(c.text))})
			l.allQuoted = l.allQuoted && c.kind == quoted
		}
		candidates = append(candidates, l)
		widths[len(l.header)]++
	}
	if noHeader && len(candidates) > 0 {
		width := len(candidates[0].header)
		return layout{dialect: d, header: make([]types.Column, width), usualWidth: usualWidth(candidates), score: 1 + (width-1)*widths[width]*widths[width]}
	}
	for _, l := range candidates {
		if l.score = shapeScore(l.header, widths[len(l.header)]); into != nil {
			l.score = into.score(l.header)
		}
		if l.score > best.score {
			best = l
		}
	}
	if best.score > 0 {
		below := candidates[best.titleRows+1:]
		best.usualWidth = usualWidth(below)
		best.nameTheUnnamed(below, into)
	}
	return best
}

// placeholder names a column by its position.
func placeholder(position int) string { return fmt.Sprint("column", position+1) }

// nameTheUnnamed gives a placeholder to each column that has values but no name, so that it is not left out
// in silence, and to each whose placeholder the relation has in place of a name that is useless or repeated.
func (l *layout) nameTheUnnamed(below []layout, into *relation) {
	for i, c := range l.header {
		hasValue := func(row layout) bool { return i < len(row.header) && row.header[i].Name != "" }
		repeats := func(earlier types.Column) bool { return looseName(earlier.Name) == looseName(c.Name) }
		if c.Name == "" && slices.ContainsFunc(below, hasValue) ||
			into != nil && into.column(placeholder(i)) >= 0 && (looseName(c.Name) == "" || slices.ContainsFunc(l.header[:i], repeats)) {
			l.header[i].Name = placeholder(i)
		}
	}
}

// usualWidth returns the most frequent number of fields, and of several the least.
func usualWidth(rows []layout) (usual int) {
	counts := map[int]int{}
	for _, row := range rows {
		width := len(row.header)
		if counts[width]++; cmp.Or(counts[width]-counts[usual], usual-width) > 0 {
			usual = width
		}
	}
	return usual
}

// shapeScore rates a row as a header by its form: it names all its columns, and many rows are as wide.
func shapeScore(header []types.Column, rowsAsWide int) int {
	inner := header[min(1, len(header)-1):max(1, len(header)-1)]
	if len(header) == 1 || slices.ContainsFunc(inner, func(c types.Column) bool { return c.Name == "" }) || header[1].Name == "" {
		return 1
	}
	return 2 + rowsAsWide*len(header)
}

var (
	nullField    = regexp.MustCompile(`(?m)(^|\t)\\N(\t|\r?$)`)
	validEscapes = regexp.MustCompile(`\\[\\bfnrtvN]`)
)

// settleBackslashes tells a spreadsheet's tab-separated text, where a backslash is itself, from PostgreSQL's.
func (l *layout) settleBackslashes(sample []byte) error {
	switch first := bytes.IndexByte(sample, '\\'); {
	case first < 0:
		l.backslashesUnknown = true
	case bytes.IndexByte(validEscapes.ReplaceAll(bytes.TrimRight(sample, `\`), nil), '\\') >= 0:
	case nullField.Match(sample):
		l.escapes = true
	default:
		return unclearBackslash(bytes.Count(sample[:first], []byte{'\n'}))
	}
	return nil
}

func unclearBackslash(linesBefore int) error {
	return faultAt(int64(linesBefore)+1, "a backslash may be itself or an escape; add --format tsv for the first, "+
		"as spreadsheets write, or --format text for the second, as PostgreSQL and weir do")
}

func refuseBackslashes(text io.Reader) io.Reader {
	lines := 0
	return readerFunc(func(into []byte) (int, error) {
		n, err := text.Read(into)
		before, _, found := bytes.Cut(into[:n], []byte{'\\'})
		if lines += bytes.Count(before, []byte{'\n'}); found {
			return 0, unclearBackslash(lines)
		}
		return n, err
	})
}
