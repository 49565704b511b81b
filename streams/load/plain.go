package load

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/weirdb/weir/sql/types"
)

// tailBytes is how much of a file's end is looked at for a row of totals.
const tailBytes = 4 << 10

// errNotPlain says that a file must be read cell by cell after all.
var errNotPlain = errors.New("the file is not plain")

// plainStatement returns the COPY that takes a file's rows as they are, or "" if none does.
func (l *Loader) plainStatement(f *file) string {
	o := f.options
	if f.header == nil || f.rest != nil || !strings.ContainsRune(",;|\t\x1f", rune(f.separator)) ||
		o.SkipLast != nil || len(o.Null) > 0 || o.Decimal == decimalMarks[comma] || o.Exact {
		return ""
	}
	var places []int
	for _, c := range f.header {
		place := l.relation.place(c.Name)
		if place < 0 || slices.Contains(places, place) {
			return ""
		}
		// The server would read 1.250 without asking.
		if kind := l.relation.columns[place].Type.Kind; f.separator == decimalCommaSeparator && o.Decimal == "" && isNumber(kind) && !isInteger(kind) {
			return ""
		}
		places = append(places, place)
	}
	options := fmt.Sprintf("WEIR_PLAIN, DELIMITER '%c'", f.separator)
	if !f.escapes {
		options += ", FORMAT csv"
	}
	if f.allQuoted {
		options += ", FORCE_NULL *"
	}
	return l.relation.copyInto(places, options)
}

// sendPlain sends a file's text as it is.
func (l *Loader) sendPlain(ctx context.Context, f *file, statement string) (int64, error) {
	text, err := f.decode(f.whole())
	if err == nil {
		_, err = io.CopyN(io.Discard, text, f.dataOffset)
	}
	if err != nil {
		return 0, err
	}
	var tail, part []byte
	var unread error
	// Only columns of text take a repeated header or the label of subtotals for a row. The server refuses them in others.
	texts, strayRow := 0, false
	for _, c := range f.header {
		if l.relation.columns[l.relation.place(c.Name)].Type.Class() == types.Strings {
			texts++
		}
	}
	takesHeader := f.headerText != "" && texts == len(f.header)
	tag, err := l.Conn.CopyFrom(ctx, readerFunc(func(into []byte) (int, error) {
		n, err := text.Read(into)
		if texts > 0 && !strayRow {
			part = append(append(part[:0], tail...), into[:n]...)
			strayRow = takesHeader && bytes.Contains(part, []byte(f.headerText)) || holdsSubtotals(part, f.dialect, len(f.header))
		}
		tail = append(tail[max(0, len(tail)+min(n, tailBytes)-tailBytes):], into[max(0, n-tailBytes):n]...)
		if !errors.Is(err, io.EOF) {
			unread = err
		}
		return n, err
	}), statement)
	if ctx.Err() != nil {
		return 0, ctx.Err() // The reader may still be running.
	}
	if dataFault(err) != nil || err == nil && (strayRow || endsInTotals(tail, f.dialect)) {
		return 0, errNotPlain
	}
	if err != nil && unread != nil {
		return 0, unread
	}
	return tag.RowsAffected(), err
}
