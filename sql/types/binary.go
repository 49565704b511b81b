package types

import (
	"encoding/binary"
	"math"
	"strings"

	"github.com/weirdb/weir/sql"
)

const jsonbVersion = 1

func invalidBinary(format string, args ...any) error {
	return sql.Errorf(sql.InvalidBinaryRepresentation, format, args...)
}

// AppendBinary is AppendText for PostgreSQL's binary format, which no setting
// affects. It copies what it keeps.
func (v *Vector) AppendBinary(data []byte, _ *Format) error {
	if v.Type.Class() == Strings {
		data = Bytes(string(data))
	}
	i := v.grow()
	err := v.SetBinary(i, data)
	if err != nil {
		v.Truncate(i)
	}
	return err
}

// SetBinary is AppendBinary for position i, except that it may keep data.
func (v *Vector) SetBinary(i int, data []byte) (err error) {
	t := v.Type
	class := t.Class()
	if class != Strings && class != Decimals {
		if err := checkSize(data, int(t.Size())); err != nil {
			return err
		}
	}
	switch class {
	case Ints:
		v.Ints[i], err = intFromBinary(data, t.Kind)
	case Floats:
		v.Floats[i] = floatFromBinary(data)
	case Decimals:
		v.Decimals[i], err = decimalFromBinary(data)
	case Spans:
		r := reader{rest: data[8:]}
		v.Spans[i] = Span{Micros: signedFromBinary(data[:8]), Days: int32(r.int32()), Months: int32(r.int32())}
	default:
		v.Strings[i], err = stringFromBinary(data, t)
	}
	if err != nil || t.Mod == 0 {
		return err
	}
	return v.ApplyModifier(i, false)
}

// signedFromBinary reads a big-endian integer of 1, 2, 4 or 8 bytes.
func signedFromBinary(data []byte) int64 {
	switch len(data) {
	case 8:
		return int64(binary.BigEndian.Uint64(data))
	case 4:
		return int64(int32(binary.BigEndian.Uint32(data)))
	case 2:
		return int64(int16(binary.BigEndian.Uint16(data)))
	default:
		return int64(data[0])
	}
}

func floatFromBinary(data []byte) float64 {
	if len(data) == 4 {
		return float64(math.Float32frombits(binary.BigEndian.Uint32(data)))
	}
	return math.Float64frombits(binary.BigEndian.Uint64(data))
}

// finiteRange returns the least and greatest finite value of a kind of class Ints.
func finiteRange(k Kind) (least, greatest int64) {
	switch k {
	case Int2, Int4, Int8:
		return k.IntRange()
	case Bool:
		return 0, 1
	case Date:
		return MinDate, MaxDate
	case Time:
		return 0, MicrosPerDay
	case Timestamp, Timestamptz:
		return MinTimestamp, MaxTimestamp
	default:
		return 0, math.MaxUint32
	}
}

func intFromBinary(data []byte, k Kind) (int64, error) {
	x := signedFromBinary(data)
	if least, greatest := finiteRange(k); x >= least && x <= greatest {
		return x, nil
	}
	switch k {
	case Bool:
		return 1, nil
	case Time:
		return 0, sql.Errorf(sql.DatetimeFieldOverflow, "time out of range")
	case Date:
		if !IsInfiniteDate(x) {
			return 0, ErrDateRange
		}
	case Timestamp, Timestamptz:
		if !IsInfinite(x) {
			return 0, ErrTimestampRange
		}
	default:
		x = int64(uint32(x))
	}
	return x, nil
}

func stringFromBinary(data []byte, t Type) (string, error) {
	if t.IsList() {
		return listFromBinary(data, t)
	}
	s := Borrow(data)
	switch t.Kind {
	case Bytea:
		return s, nil
	case UUID:
		return s, checkSize(data, uuidBytes)
	case InternalChar:
		return strings.TrimPrefix(s, "\x00"), checkSize(data, 1)
	case Record:
		return "", errRecordInput
	case Name:
		if len(s) > sql.MaxNameBytes {
			return "", sql.Errorf(sql.NameTooLong, "identifier too long")
		}
	case JSONB:
		if s == "" {
			return "", errShortBinary
		}
		if s[0] != jsonbVersion {
			return "", invalidBinary("unsupported jsonb version number %d", s[0])
		}
		s = s[1:]
	}
	if err := CheckText(s); err != nil {
		return "", err
	}
	return parseStringClass(s, t, nil)
}

// Binary appends value i, which is not NULL, in PostgreSQL's binary format.
func (v *Vector) Binary(dst []byte, i int) []byte {
	switch t := v.Type; t.Class() {
	case Ints:
		size := int(t.Size())
		return binary.BigEndian.AppendUint64(dst, uint64(v.Ints[i])<<(64-8*size))[:len(dst)+size]
	case Floats:
		if t.Kind == Float4 {
			return binary.BigEndian.AppendUint32(dst, math.Float32bits(float32(v.Floats[i])))
		}
		return binary.BigEndian.AppendUint64(dst, math.Float64bits(v.Floats[i]))
	case Decimals:
		return v.Decimals[i].appendBinary(dst)
	case Spans:
		s := v.Spans[i]
		return appendWords(binary.BigEndian.AppendUint64(dst, uint64(s.Micros)), uint32(s.Days), uint32(s.Months))
	default:
		return appendBinaryString(dst, v.Strings[i], t)
	}
}

func appendBinaryString(dst []byte, s string, t Type) []byte {
	switch {
	case t.IsList():
		return appendBinaryList(dst, s, t)
	case t.Kind == Record:
		return appendBinaryRecord(dst, s)
	case t.Kind == JSONB:
		dst = append(dst, jsonbVersion)
	case t.Kind == InternalChar && s == "":
		dst = append(dst, 0)
	}
	return append(dst, s...)
}

// SizedBinary appends a 32-bit length, which is -1 for NULL, and then value i as Binary does.
func (v *Vector) SizedBinary(dst []byte, i int) []byte {
	dst = binary.BigEndian.AppendUint32(dst, math.MaxUint32)
	if v.IsNull(i) {
		return dst
	}
	start := len(dst)
	dst = v.Binary(dst, i)
	binary.BigEndian.PutUint32(dst[start-4:], uint32(len(dst)-start))
	return dst
}
