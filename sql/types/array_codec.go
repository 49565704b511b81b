package types

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"strconv"
	"strings"

	"github.com/weirdb/weir/sql"
)

var (
	errDimensions = sql.Unsupported("an array of more than one dimension")
	errLowerBound = sql.Unsupported("an array whose first index is not 1")
	arrayBounds   = regexp.MustCompile(`^\[(?:([-+]?\d+):)?([-+]?\d+)\]\s*([=\[])\s*`)
)

func parseArray(text string, element Type, f *Format) (string, error) {
	malformed := func(detail string) error {
		return sql.Errorf(sql.InvalidTextRepresentation, `malformed array literal: "%s"`, text).WithDetail("%s", detail)
	}
	rest, length := skipSpace(text), ""
	if strings.HasPrefix(rest, "[") {
		switch bounds := arrayBounds.FindStringSubmatch(rest); {
		case bounds == nil:
		case bounds[3] == "[":
			return "", errDimensions
		case bounds[1] != "" && bounds[1] != "1":
			return "", errLowerBound
		default:
			rest, length = rest[len(bounds[0]):], bounds[2]
		}
	}
	rest, opened := strings.CutPrefix(rest, "{")
	if !opened {
		return "", malformed(`Array value must start with "{" or dimension information.`)
	}
	elements := NewVector(element)
	rest, closed := strings.CutPrefix(skipSpace(rest), "}")
	if !closed && strings.HasPrefix(rest, "{") {
		return "", errDimensions
	}
	for ; !closed; rest = rest[1:] {
		item, null, after, problem := cutArrayItem(skipSpace(rest))
		if problem != "" {
			return "", malformed(problem)
		}
		if rest, closed = after, after[0] == '}'; null {
			elements.AppendNull()
		} else if err := elements.AppendText(item, f); err != nil {
			return "", err
		}
	}
	switch {
	case skipSpace(rest) != "":
		return "", malformed("Junk after closing right brace.")
	case length != "" && length != strconv.Itoa(elements.Len()):
		return "", malformed("Specified array dimensions do not match array contents.")
	}
	return PackArray(elements), nil
}

// cutArrayItem reads one element. Unless there is a problem, rest starts with its comma or the closing brace.
func cutArrayItem(s string) (item string, null bool, rest, problem string) {
	var value []byte
	kept, literal, quoted := 0, false, strings.HasPrefix(s, `"`)
	for i := int(BoolInt(quoted)); i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\' && i+1 < len(s):
			i++
			value = append(value, s[i])
			kept, literal = len(value), true
		case c == '"':
			if rest = skipSpace(s[i+1:]); quoted && rest == "" {
				return "", false, "", "Unexpected end of input."
			} else if !quoted || rest[0] != ',' && rest[0] != '}' {
				return "", false, "", "Incorrectly quoted array element."
			}
			return string(value), false, rest, ""
		case !quoted && (c == '{' || i == 0 && (c == ',' || c == '}')):
			return "", false, "", `Unexpected "` + string(c) + `" character.`
		case !quoted && (c == ',' || c == '}'):
			item = string(value[:kept])
			return item, !literal && strings.EqualFold(item, "null"), s[i:], ""
		default:
			if value = append(value, c); !isSpace(c) {
				kept = len(value)
			}
		}
	}
	return "", false, "", "Unexpected end of input."
}

func appendArray(dst []byte, packed string, element Type, f *Format) []byte {
	elements := NewVector(element)
	elements.AppendElements(packed)
	dst = append(dst, '{')
	for i := range elements.Len() {
		if i > 0 {
			dst = append(dst, ',')
		}
		if elements.IsNull(i) {
			dst = append(dst, "NULL"...)
			continue
		}
		start := len(dst)
		dst = elements.Text(dst, i, f)
		if needsQuotes(dst[start:], "{}") || strings.EqualFold(Borrow(dst[start:]), "null") {
			dst = quoteFrom(dst, start, func(byte) byte { return '\\' })
		}
	}
	return append(dst, '}')
}

func needsQuotes(text []byte, brackets string) bool {
	return len(text) == 0 || bytes.ContainsAny(text, "\"\\, \t\n\r\v\f") || bytes.ContainsAny(text, brackets)
}

// quoteFrom puts dst[start:] in quotes, with an escape before each quote and backslash.
func quoteFrom(dst []byte, start int, escapeOf func(byte) byte) []byte {
	text := string(dst[start:])
	dst = append(dst[:start], '"')
	for i := range len(text) {
		if text[i] == '"' || text[i] == '\\' {
			dst = append(dst, escapeOf(text[i]))
		}
		dst = append(dst, text[i])
	}
	return append(dst, '"')
}

func appendRecord(dst []byte, packed string, f *Format) []byte {
	_, fields := UnpackRecord(packed)
	dst = append(dst, '(')
	for i, field := range fields {
		if i > 0 {
			dst = append(dst, ',')
		}
		if start := len(dst); !field.IsNull(0) {
			if dst = field.Text(dst, 0, f); needsQuotes(dst[start:], "()") {
				dst = quoteFrom(dst, start, func(c byte) byte { return c })
			}
		}
	}
	return append(dst, ')')
}

func parseSpacedList(text string, element Type) (string, error) {
	elements := NewVector(element)
	for word := range strings.FieldsSeq(text) {
		if err := elements.AppendText(word, nil); err != nil {
			return "", err
		}
	}
	return PackArray(elements), nil
}

func appendSpacedList(dst []byte, packed string, element Type) []byte {
	elements := NewVector(element)
	elements.AppendElements(packed)
	for i, x := range elements.Ints {
		if i > 0 {
			dst = append(dst, ' ')
		}
		dst = appendInt(dst, x)
	}
	return dst
}

// SizedBinary appends value i in the binary format after its length, which is -1 for NULL.
func (v *Vector) SizedBinary(dst []byte, i int) []byte {
	dst = append(dst, 0xff, 0xff, 0xff, 0xff)
	if start := len(dst); !v.IsNull(i) {
		dst = v.Binary(dst, i)
		binary.BigEndian.PutUint32(dst[start-4:], uint32(len(dst)-start))
	}
	return dst
}

func appendBinaryArray(dst []byte, packed string, t Type) []byte {
	elements := NewVector(t.Element())
	elements.AppendElements(packed)
	header := []int64{BoolInt(elements.Len() > 0), BoolInt(elements.MayHaveNulls()), int64(elements.Type.OID()), int64(elements.Len()), BoolInt(t.Array)}
	for _, word := range header[:3+2*header[0]] {
		dst = binary.BigEndian.AppendUint32(dst, uint32(word))
	}
	for i := range elements.Len() {
		dst = elements.SizedBinary(dst, i)
	}
	return dst
}

func appendBinaryRecord(dst []byte, packed string) []byte {
	_, fields := UnpackRecord(packed)
	dst = binary.BigEndian.AppendUint32(dst, uint32(len(fields)))
	for _, field := range fields {
		dst = field.SizedBinary(binary.BigEndian.AppendUint32(dst, field.Type.OID()), 0)
	}
	return dst
}

func arrayFromBinary(data []byte, element Type, f *Format) (string, error) {
	short := false
	next := func() int {
		if short = short || len(data) < 4; short {
			return 0
		}
		word := int32(binary.BigEndian.Uint32(data))
		data = data[4:]
		return int(word)
	}
	dimensions, _, oid, count, first := next(), next(), next(), 0, 1
	if dimensions == 1 {
		count, first = next(), next()
	}
	switch {
	case short:
		return "", errShortBinary
	case dimensions < 0 || count < 0:
		return "", errLongBinary
	case dimensions > 1:
		return "", errDimensions
	case uint32(oid) != element.OID():
		return "", sql.Errorf(sql.DatatypeMismatch, "binary data has array element type %d instead of expected %d (%s)", uint32(oid), element.OID(), element)
	case first != 1 && count > 0:
		return "", errLowerBound
	}
	elements := NewVector(element)
	for range count {
		switch size := next(); {
		case short || size < -1 || size > len(data):
			return "", sql.Errorf(sql.InvalidBinaryRepresentation, "insufficient data left in message")
		case size == -1:
			elements.AppendNull()
		default:
			if err := elements.AppendBinary(data[:size], f); err != nil {
				return "", err
			}
			data = data[size:]
		}
	}
	return PackArray(elements), checkSize(data, 0)
}
