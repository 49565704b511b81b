package types

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf8"

	simdutf8 "github.com/segmentio/asm/utf8"

	"github.com/weirdb/weir/sql"
)

// AppendText parses text as v's type, applies the type's modifier and appends
// the value. It may keep text. After an error v is as it was.
func (v *Vector) AppendText(text string, f *Format) error {
	if v.Type.Class() == Strings {
		if err := CheckText(text); err != nil {
			return err
		}
	}
	i := v.grow()
	err := v.SetText(i, text, f)
	if err == nil {
		return nil
	}
	v.Truncate(i)
	if encodingErr := CheckText(text); encodingErr != nil {
		return encodingErr
	}
	return err
}

// grow adds a value for the caller to set, and returns its position.
func (v *Vector) grow() int {
	i := v.Len()
	v.setLen(i + 1)
	v.appendedValue()
	return i
}

// SetText is AppendText for position i, and for text that has passed CheckText.
func (v *Vector) SetText(i int, text string, f *Format) (err error) {
	f = f.orDefault()
	switch t := v.Type; t.Class() {
	case Ints:
		v.Ints[i], err = parseIntClass(text, t.Kind, f)
	case Floats:
		v.Floats[i], err = ParseFloat(text, t.Kind)
	case Decimals:
		v.Decimals[i], err = ParseDecimal(text)
	case Spans:
		v.Spans[i], err = parseSpan(text, t.intervalFields())
	default:
		v.Strings[i], err = parseStringClass(text, t, f)
	}
	if err != nil || v.Type.Mod == 0 {
		return err
	}
	return v.ApplyModifier(i, false)
}

func parseIntClass(text string, k Kind, f *Format) (int64, error) {
	switch k {
	case Int2, Int4, Int8:
		return ParseInt(text, k)
	case Bool:
		x, ok := ParseBool(text)
		if !ok {
			return 0, invalidText(k, text)
		}
		return BoolInt(x), nil
	case Date, Time, Timestamp, Timestamptz:
		return parseDateTime(text, k, f)
	case OID, XID:
		return parseOID(text, k)
	default:
		return parseReference(text, k, f)
	}
}

func parseStringClass(text string, t Type, f *Format) (string, error) {
	if t.Array {
		return parseArray(text, t.Element(), f)
	}
	switch t.Kind {
	case Name:
		return Clip(text, sql.MaxNameBytes), nil
	case InternalChar:
		return parseInternalChar(text), nil
	case Bytea:
		return parseBytea(text)
	case UUID:
		return parseUUID(text)
	case JSON:
		_, err := parseJSON(text, checkOnly)
		return text, err
	case JSONB:
		j, err := ParseJSONB(text)
		return Borrow(j.Append(make([]byte, 0, len(text)+len(text)/4))), err
	case Int2Vector, OIDVector:
		return parseSpacedList(text, t.Element())
	case Record:
		return "", errRecordInput
	case Void:
		return "", nil
	default:
		return text, nil
	}
}

var errRecordInput = sql.Errorf(sql.FeatureNotSupported, "input of anonymous composite types is not implemented")

// Text appends the text of value i, which is not NULL.
func (v *Vector) Text(dst []byte, i int, f *Format) []byte {
	f = f.orDefault()
	switch t := v.Type; t.Class() {
	case Ints:
		return appendIntClass(dst, v.Ints[i], t.Kind, f)
	case Floats:
		return appendFloat(dst, v.Floats[i], t.Kind, f.ExtraFloatDigits)
	case Decimals:
		return v.Decimals[i].Append(dst)
	case Spans:
		return v.Spans[i].Append(dst)
	default:
		return appendStringClass(dst, v.Strings[i], t, f)
	}
}

func appendIntClass(dst []byte, x int64, k Kind, f *Format) []byte {
	switch k {
	case Int2, Int4, Int8, OID, XID:
		return appendInt(dst, x)
	case Bool:
		return append(dst, "ft"[x&1])
	case Date:
		return appendDate(dst, x)
	case Time:
		return appendClock(dst, x)
	case Timestamp, Timestamptz:
		return appendTimestamp(dst, x, k, f.Zone)
	default:
		return appendReference(dst, x, k, f)
	}
}

func appendStringClass(dst []byte, s string, t Type, f *Format) []byte {
	if t.IsList() {
		return appendList(dst, s, t, f)
	}
	switch t.Kind {
	case InternalChar:
		return appendInternalChar(dst, s)
	case Bytea:
		return appendBytea(dst, s)
	case UUID:
		return appendUUID(dst, s)
	case Record:
		return appendRecord(dst, s, f)
	default:
		return append(dst, s...)
	}
}

// CheckText returns an error unless text is valid UTF-8 with no NUL.
func CheckText(text string) error {
	if bad := InvalidOffset(text); bad >= 0 {
		return invalidEncoding(text[bad:])
	}
	return nil
}

// InvalidOffset returns where text first fails CheckText, or -1.
func InvalidOffset(text string) int {
	if len(text) <= 64 && isPlainASCII(text) || strings.IndexByte(text, 0) < 0 && simdutf8.Valid(Bytes(text)) {
		return -1
	}
	for i, r := range text {
		if r == 0 || r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)) {
			return i
		}
	}
	return -1
}

// isPlainASCII reports whether text has neither a NUL nor a byte above 127.
func isPlainASCII(text string) bool {
	var all uint64
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(Bytes(text))
		all |= word | (word - eachByte)
	}
	for i := range len(text) {
		all |= uint64(text[i] | (text[i] - 1))
	}
	return all&highBits == 0
}

// invalidEncoding shows as many bytes as the first one promises.
func invalidEncoding(s string) error {
	size := bits.LeadingZeros8(^s[0])
	if size < 2 || size > utf8.UTFMax {
		size = 1
	}
	return sql.Errorf(sql.CharacterNotInRepertoire, `invalid byte sequence for encoding "UTF8": % #x`, s[:min(size, len(s))])
}
