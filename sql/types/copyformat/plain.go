package copyformat

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/weirdb/weir/sql/types"
)

// errNotPlain is how WEIR_PLAIN refuses what COPY takes, but a person may have
// meant otherwise. weir load then reads the file itself.
var errNotPlain = badFormat("the data is not plain").
	WithDetail("WEIR_PLAIN refuses empty rows, stray quotes, dates that do not start with the year or have an unclear zone, and text that has outer spaces or is not in normal form C.")

// StartsWithYear reports whether a date's order is beyond doubt.
func StartsWithYear(text string) bool {
	return len(text) > 4 && (text[4] == '-' || text[4] == '/') && strings.Trim(text[:4], "0123456789") == ""
}

// UnclearZone finds the three letters of a zone that people mean otherwise than PostgreSQL, or returns -1.
// To that, UTC+2 and GMT+2 are west of Greenwich, and IST is Israel's.
func UnclearZone(text string) int {
	for at := 1; at+3 <= len(text); at++ {
		if before := text[at-1]; text[at] < 'A' || before >= 'A' || before == '/' {
			continue
		}
		word, next := strings.ToUpper(text[at:at+3]), text[at+3:min(at+4, len(text))]
		if (word == "UTC" || word == "GMT") && (next == "+" || next == "-") || word == "IST" && next < "A" {
			return at
		}
	}
	return -1
}

func isPlainDate(text string) bool { return StartsWithYear(text) && UnclearZone(text) < 0 }

// isPlainColumn checks the column that was just parsed.
func (d *Decoder) isPlainColumn(v *types.Vector, fields *types.Fields) bool {
	switch kind := v.Type.Kind; {
	case v.Type.Array:
	case kind == types.Date || kind == types.Timestamp || kind == types.Timestamptz:
		return !slices.ContainsFunc(d.others, func(row int32) bool { return !v.IsNull(int(row)) && !isPlainDate(fields.Text(int(row))) })
	case v.Type.Class() == types.Strings && d.options.Format == CSV:
		for row := range fields.Len {
			// The encoding is checked only once something is not ASCII.
			text := fields.Text(row)
			if text != "" && (text[0] <= ' ' || text[len(text)-1] <= ' ' || d.checked && (strings.TrimSpace(text) != text || !norm.NFC.IsNormalString(text))) {
				return false
			}
		}
	}
	return true
}

// hasEmptyRow reports whether some row of the batch is all NULL or empty text.
func (d *Decoder) hasEmptyRow() bool {
	columns := d.batch.Columns
	if slices.ContainsFunc(columns, func(v *types.Vector) bool { return !v.MayHaveNulls() && v.Type.Class() != types.Strings }) {
		return false
	}
	for row := range d.batch.Len {
		if !slices.ContainsFunc(columns, func(v *types.Vector) bool { return !v.IsNull(row) && (len(v.Strings) == 0 || v.Strings[row] != "") }) {
			return true
		}
	}
	return false
}

// isQuotedWhole reports whether a field's quotes are around it, or doubled within.
func isQuotedWhole(raw []byte, quote byte) bool {
	if len(raw) < 2 || raw[0] != quote || raw[len(raw)-1] != quote {
		return false
	}
	inner := raw[1 : len(raw)-1]
	return bytes.Count(inner, []byte{quote}) == 2*bytes.Count(inner, []byte{quote, quote})
}
