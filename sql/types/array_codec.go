package types

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"regexp"
	"strconv"
	"strings"

	"github.com/weirdb/weir/sql"
)

var (
	errMultidimensional = sql.Unsupported("an array of more than one dimension")
	errLowerBound       = sql.Unsupported("an array whose first subscript is not 1")
)

// An arrayParser reads the text of an array.
type arrayParser struct {
	text, rest string
}

func (p *arrayParser) malformed(detail string) error {
	return sql.Errorf(sql.InvalidTextRepresentation, `malformed array literal: "%s"`, p.text).WithDetail("%s", detail)
}

func (p *arrayParser) unexpected() error {
	if p.rest == "" {
		return p.malformed("Unexpected end of input.")
	}
	return p.malformed(`Unexpected "` + p.rest[:1] + `" character.`)
}

// accept skips white space, and then c if that comes next.
func (p *arrayParser) accept(c byte) bool {
	if p.rest = skipSpace(p.rest); p.rest == "" || p.rest[0] != c {
		return false
	}
	p.rest = p.rest[1:]
	return true
}

func parseArray(text string, element Type, f *Format) (string, error) {
	p := arrayParser{text: text, rest: text}
	declared, err := p.dimensions()
	if err != nil {
		return "", err
	}
	if !p.accept('{') {
		return "", p.malformed(`Array value must start with "{" or dimension information.`)
	}
	if p.accept('{') {
		return "", errMultidimensional
	}
	elements := NewVector(element)
	for !p.accept('}') {
		if elements.Len() > 0 && !p.accept(',') {
			return "", p.unexpected()
		}
		if err := p.element(elements, f); err != nil {
			return "", err
		}
	}
	switch {
	case declared >= 0 && declared != elements.Len():
		return "", p.malformed("Specified array dimensions do not match array contents.")
	case skipSpace(p.rest) != "":
		return "", p.malformed("Junk after closing right brace.")
	}
	return PackArray(elements), nil
}

var arrayBounds = regexp.MustCompile(`^(?:([-+]?\d{1,9}):)?([-+]?\d{1,9})\]`)

// dimensions reads a prefix such as [1:3]= and returns the length it declares, or -1.
func (p *arrayParser) dimensions() (int, error) {
	if !p.accept('[') {
		return -1, nil
	}
	bounds := arrayBounds.FindStringSubmatch(p.rest)
	if bounds == nil {
		return 0, p.malformed(`"[" must introduce explicitly-specified array dimensions.`)
	}
	p.rest = p.rest[len(bounds[0]):]
	first, _ := strconv.Atoi(cmp.Or(bounds[1], "1"))
	last, _ := strconv.Atoi(bounds[2])
	switch {
	case last < first:
		return 0, sql.Errorf(sql.ArraySubscriptError, "upper bound cannot be less than lower bound")
	case p.accept('['):
		return 0, errMultidimensional
	case !p.accept('='):
		return 0, p.malformed(`Missing "=" after array dimensions.`)
	case first != 1:
		return 0, errLowerBound
	}
	return last, nil
}

func (p *arrayParser) element(into *Vector, f *Format) error {
	quoted := p.accept('"')
	stops := `,{}"`
	if quoted {
		stops = `"`
	}
	var value []byte
	escaped := 0 // the length of value at its last escape; white space before that stays
	for ; p.rest != "" && strings.IndexByte(stops, p.rest[0]) < 0; p.rest = p.rest[1:] {
		if p.rest[0] == '\\' && len(p.rest) > 1 {
			p.rest, escaped = p.rest[1:], len(value)+1
		}
		value = append(value, p.rest[0])
	}
	if err := p.endElement(quoted, len(value)); err != nil {
		return err
	}
	for !quoted && len(value) > escaped && isSpace(value[len(value)-1]) {
		value = value[:len(value)-1]
	}
	if !quoted && escaped == 0 && strings.EqualFold(Borrow(value), "null") {
		into.AppendNull()
		return nil
	}
	return into.AppendText(Borrow(value), f)
}

// endElement checks that a comma or the closing brace follows an element.
func (p *arrayParser) endElement(quoted bool, length int) error {
	if quoted {
		p.accept('"')
		p.rest = skipSpace(p.rest)
	}
	switch {
	case p.rest == "" || !quoted && (length == 0 || p.rest[0] == '{'):
		return p.unexpected()
	case p.rest[0] != ',' && p.rest[0] != '}':
		return p.malformed("Incorrectly quoted array element.")
	}
	return nil
}

// parseSpacedList reads an int2vector or oidvector.
func parseSpacedList(text string, element Type) (string, error) {
	elements := NewVector(element)
	for word := range strings.FieldsSeq(text) {
		if err := elements.AppendText(word, nil); err != nil {
			return "", err
		}
	}
	return PackArray(elements), nil
}

func appendList(dst []byte, packed string, t Type, f *Format) []byte {
	elements := NewVector(t.Element())
	UnpackArray(packed, elements)
	opening, separator, closing := "{", ",", "}"
	if !t.Array {
		opening, separator, closing = "", " ", ""
	}
	dst = append(dst, opening...)
	var text []byte
	for i := range elements.Len() {
		if i > 0 {
			dst = append(dst, separator...)
		}
		if elements.IsNull(i) {
			dst = append(dst, "NULL"...)
			continue
		}
		text = elements.Text(text[:0], i, f)
		if needsQuotes(text, "{}") || strings.EqualFold(Borrow(text), "null") {
			dst = appendQuoted(dst, text, '\\')
		} else {
			dst = append(dst, text...)
		}
	}
	return append(dst, closing...)
}

func appendRecord(dst []byte, packed string, f *Format) []byte {
	_, fields := UnpackRecord(packed)
	dst = append(dst, '(')
	var text []byte
	for i, field := range fields {
		if i > 0 {
			dst = append(dst, ',')
		}
		if field.IsNull(0) {
			continue
		}
		if text = field.Text(text[:0], 0, f); needsQuotes(text, "()") {
			dst = appendQuoted(dst, text, '"')
		} else {
			dst = append(dst, text...)
		}
	}
	return append(dst, ')')
}

func needsQuotes(text []byte, brackets string) bool {
	return len(text) == 0 || bytes.ContainsAny(text, brackets) || bytes.ContainsAny(text, "\"\\, \t\n\v\f\r")
}

// appendQuoted doubles each backslash, and puts beforeQuote before each quote.
func appendQuoted(dst, text []byte, beforeQuote byte) []byte {
	dst = append(dst, '"')
	for _, c := range text {
		switch c {
		case '"':
			dst = append(dst, beforeQuote)
		case '\\':
			dst = append(dst, c)
		}
		dst = append(dst, c)
	}
	return append(dst, '"')
}

func appendWords(dst []byte, words ...uint32) []byte {
	for _, word := range words {
		dst = binary.BigEndian.AppendUint32(dst, word)
	}
	return dst
}

// appendBinaryList appends the count of dimensions, whether there are NULLs, the
// elements' type, the length and first subscript of the dimension, and the elements.
func appendBinaryList(dst []byte, packed string, t Type) []byte {
	elements := NewVector(t.Element())
	UnpackArray(packed, elements)
	if elements.Len() == 0 && t.Array {
		return appendWords(dst, 0, 0, elements.Type.OID())
	}
	dst = appendWords(dst, 1, uint32(BoolInt(elements.MayHaveNulls())), elements.Type.OID())
	dst = appendWords(dst, uint32(elements.Len()), uint32(BoolInt(t.Array)))
	for i := range elements.Len() {
		dst = elements.SizedBinary(dst, i)
	}
	return dst
}

func appendBinaryRecord(dst []byte, packed string) []byte {
	_, fields := UnpackRecord(packed)
	dst = appendWords(dst, uint32(len(fields)))
	for _, field := range fields {
		dst = field.SizedBinary(appendWords(dst, field.Type.OID()), 0)
	}
	return dst
}

func listFromBinary(data []byte, t Type) (string, error) {
	r := reader{rest: data}
	elements := NewVector(t.Element())
	count, err := r.listHeader(t)
	if err != nil {
		return "", err
	}
	for range count {
		length := r.int32()
		switch {
		case r.err != nil:
			return "", errShortBinary
		case length == -1:
			elements.AppendNull()
		case length < 0 || length > len(r.rest):
			return "", invalidBinary("insufficient data left in message")
		default:
			if err := elements.AppendBinary(r.take(uint64(length)), nil); err != nil {
				return "", err
			}
		}
	}
	return PackArray(elements), checkSize(r.rest, 0)
}

func (r *reader) int32() int {
	if word := r.take(4); word != nil {
		return int(int32(binary.BigEndian.Uint32(word)))
	}
	return 0
}

// listHeader returns the number of elements.
func (r *reader) listHeader(t Type) (count int, err error) {
	dimensions, flags, oid, first := r.int32(), r.int32(), uint32(r.int32()), 0
	if dimensions > 0 {
		count, first = r.int32(), r.int32()
	}
	switch element := t.Element().Plain(); {
	case r.err != nil:
		return 0, errShortBinary
	case dimensions < 0 || count < 0:
		return 0, invalidBinary("invalid number of dimensions: %d", dimensions)
	case flags>>1 != 0:
		return 0, invalidBinary("invalid array flags")
	case oid != element.OID():
		return 0, sql.Errorf(sql.DatatypeMismatch, "binary data has array element type %d (%s) instead of expected %d (%s)",
			oid, appendReference(nil, int64(oid), RegType, &defaultFormat), element.OID(), element)
	case dimensions > 1:
		return 0, errMultidimensional
	case count > 0 && first != int(BoolInt(t.Array)):
		return 0, errLowerBound
	}
	return count, nil
}
