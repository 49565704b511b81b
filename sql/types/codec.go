package types

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"github.com/weirdb/weir/sql"
)

// AppendText reads a value as PostgreSQL's input function would, fits it to the
// type's modifier and appends it. The text is valid UTF-8, and may be kept.
func (v *Vector) AppendText(text string, f *Format) error {
	var err error
	switch t := v.Type; t.Class() {
	case Ints:
		var x int64
		if x, err = parseIntClass(t.Kind, text, f.orDefault()); err == nil {
			v.AppendInt(x)
		}
	case Floats:
		var x float64
		if x, err = parseFloat(t.Kind, text); err == nil {
			v.AppendFloat(x)
		}
	case Decimals:
		var x Decimal
		if x, err = ParseDecimal(text); err == nil {
			v.AppendDecimal(x)
		}
	case Spans:
		var x Span
		if x, err = parseSpan(text, t.intervalFields()); err == nil {
			v.AppendSpan(x)
		}
	case Strings:
		if text, err = parseStringClass(t, text, f); err == nil {
			v.AppendString(text)
		}
	}
	return v.fitLast(err)
}

// fitLast applies the modifier to the value just appended, and takes it back if it does not fit.
func (v *Vector) fitLast(err error) error {
	if err != nil || v.Type.Mod == 0 {
		return err
	}
	last := v.Len() - 1
	if err = v.ApplyModifier(last, false); err != nil {
		v.Truncate(last)
	}
	return err
}

func parseIntClass(k Kind, text string, f *Format) (int64, error) {
	switch k {
	case Int2, Int4, Int8:
		return parseInt(k, text)
	case Bool:
		return parseBool(text)
	case Date, Time, Timestamp, Timestamptz:
		return parseDateTime(k, text, f)
	case OID, XID:
		return parseOID(k, text)
	}
	if digits, rest := cutWhile(text, isDigit); digits != "" && rest == "" || f.Names == nil {
		return parseOID(OID, text)
	}
	if text == "-" {
		return 0, nil
	}
	oid, err := f.Names.OIDOf(k, text)
	return int64(oid), err
}

func parseStringClass(t Type, text string, f *Format) (string, error) {
	if t.Array {
		return parseArray(text, t.Element().Plain(), f)
	}
	switch t.Kind {
	case Bytea:
		return parseBytea(text)
	case UUID:
		return parseUUID(text)
	case JSON:
		_, err := ParseJSON(text)
		return text, err
	case JSONB:
		value, err := ParseJSONB(text)
		return value.String(), err
	case Name:
		return Clip(text, sql.MaxNameBytes), nil
	case InternalChar:
		return parseInternalChar(text), nil
	case Int2Vector, OIDVector:
		return parseSpacedList(text, t.Element())
	case Record:
		return "", sql.Errorf(sql.FeatureNotSupported, "input of anonymous composite types is not implemented")
	case Void:
		return "", nil
	default:
		return text, nil
	}
}

// Text appends value i, which is not NULL, as PostgreSQL prints it.
func (v *Vector) Text(dst []byte, i int, f *Format) []byte {
	if v.Type.Array {
		return appendArray(dst, v.Strings[i], v.Type.Element(), f)
	}
	switch k := v.Type.Kind; k {
	case Int2, Int4, Int8, OID, XID:
		return appendInt(dst, v.Ints[i])
	case Float4, Float8:
		return appendFloat(dst, k, v.Floats[i], f.orDefault().ExtraFloatDigits)
	case Bool:
		return append(dst, "ft"[v.Ints[i]&1])
	case Numeric:
		return v.Decimals[i].Append(dst)
	case Date:
		return appendDate(dst, v.Ints[i])
	case Time:
		return appendClock(dst, uint64(v.Ints[i]))
	case Timestamp, Timestamptz:
		return appendTimestamp(dst, v.Ints[i], k == Timestamptz, f)
	case Interval:
		return appendSpan(dst, v.Spans[i])
	case Bytea:
		return appendBytea(dst, v.Strings[i])
	case UUID:
		return appendUUID(dst, v.Strings[i])
	case InternalChar:
		return appendInternalChar(dst, v.Strings[i])
	case Record:
		return appendRecord(dst, v.Strings[i], f)
	case Int2Vector, OIDVector:
		return appendSpacedList(dst, v.Strings[i], v.Type.Element())
	case RegClass, RegType, RegProc, RegNamespace, RegRole:
		return appendObjectName(dst, k, v.Ints[i], f.orDefault().Names)
	default:
		return append(dst, v.Strings[i]...)
	}
}

func appendObjectName(dst []byte, k Kind, oid int64, names Names) []byte {
	if oid == 0 {
		return append(dst, '-')
	}
	if names != nil {
		if name, ok := names.NameOf(k, uint32(oid)); ok {
			return append(dst, name...)
		}
	}
	return strconv.AppendInt(dst, oid, 10)
}

const jsonbVersion = 1

// Binary appends value i, which is not NULL, in the protocol's binary format.
func (v *Vector) Binary(dst []byte, i int) []byte {
	switch t := v.Type; {
	case t.IsList():
		return appendBinaryArray(dst, v.Strings[i], t)
	case t.Class() == Ints:
		var word [8]byte
		binary.BigEndian.PutUint64(word[:], uint64(v.Ints[i]))
		return append(dst, word[8-t.Size():]...)
	case t.Kind == Float4:
		return binary.BigEndian.AppendUint32(dst, math.Float32bits(float32(canonicalNaN(v.Floats[i]))))
	case t.Kind == Float8:
		return binary.BigEndian.AppendUint64(dst, math.Float64bits(canonicalNaN(v.Floats[i])))
	case t.Kind == Numeric:
		return v.Decimals[i].appendBinary(dst)
	case t.Kind == Interval:
		s := v.Spans[i]
		dst = binary.BigEndian.AppendUint64(dst, uint64(s.Micros))
		return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(dst, uint32(s.Days)), uint32(s.Months))
	case t.Kind == Record:
		return appendBinaryRecord(dst, v.Strings[i])
	case t.Kind == JSONB:
		dst = append(dst, jsonbVersion)
	case t.Kind == InternalChar && v.Strings[i] == "":
		dst = append(dst, 0)
	}
	return append(dst, v.Strings[i]...)
}

// canonicalNaN gives every NaN the bits that PostgreSQL sends.
func canonicalNaN(x float64) float64 {
	if math.IsNaN(x) {
		return math.Float64frombits(0x7ff8 << 48)
	}
	return x
}

// AppendBinary is AppendText for the protocol's binary format. It copies what it keeps.
func (v *Vector) AppendBinary(data []byte, f *Format) (err error) {
	t := v.Type
	if t.Class() == Strings {
		var value string
		if value, err = binaryStringClass(t, data, f); err == nil {
			v.AppendString(value)
		}
		return v.fitLast(err)
	}
	if t.Kind == Numeric {
		var value Decimal
		if value, err = decimalFromBinary(data); err == nil {
			v.AppendDecimal(value)
		}
		return v.fitLast(err)
	}
	if err := checkSize(data, int(t.Size())); err != nil {
		return err
	}
	switch t.Kind {
	case Float4:
		v.AppendFloat(float64(math.Float32frombits(binary.BigEndian.Uint32(data))))
	case Float8:
		v.AppendFloat(math.Float64frombits(binary.BigEndian.Uint64(data)))
	case Interval:
		v.AppendSpan(Span{int64(binary.BigEndian.Uint64(data)), int32(binary.BigEndian.Uint32(data[8:])), int32(binary.BigEndian.Uint32(data[12:]))})
	default:
		var value int64
		if value, err = binaryIntClass(t.Kind, data); err == nil {
			v.AppendInt(value)
		}
	}
	return v.fitLast(err)
}

func binaryIntClass(k Kind, data []byte) (int64, error) {
	switch k {
	case Bool:
		return BoolInt(data[0] != 0), nil
	case Int2:
		return int64(int16(binary.BigEndian.Uint16(data))), nil
	case Int4, Date:
		x := int64(int32(binary.BigEndian.Uint32(data)))
		if k == Date && !IsInfiniteDate(x) && (x < MinDate || x > MaxDate) {
			return 0, ErrDateRange
		}
		return x, nil
	case Int8, Time, Timestamp, Timestamptz:
		x := int64(binary.BigEndian.Uint64(data))
		if k == Time && (x < 0 || x > MicrosPerDay) {
			return 0, sql.Errorf(sql.DatetimeFieldOverflow, "time out of range")
		}
		if k == Int8 || IsInfinite(x) {
			return x, nil
		}
		return CheckTimestamp(x)
	default:
		return int64(binary.BigEndian.Uint32(data)), nil
	}
}

func binaryStringClass(t Type, data []byte, f *Format) (string, error) {
	switch {
	case t.IsList():
		return arrayFromBinary(data, t.Element().Plain(), f)
	case t.Kind == Bytea:
		return string(data), nil
	case t.Kind == UUID:
		return string(data), checkSize(data, uuidBytes)
	case t.Kind == InternalChar:
		return strings.Trim(string(data), "\x00"), checkSize(data, 1)
	case t.Kind == JSONB && (len(data) == 0 || data[0] != jsonbVersion):
		return "", sql.Errorf(sql.InvalidBinaryRepresentation, "unsupported jsonb version number")
	case t.Kind == JSONB:
		data = data[1:]
	}
	text := string(data)
	if err := CheckText(text); err != nil {
		return "", err
	}
	return parseStringClass(t, text, f)
}
