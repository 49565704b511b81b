package types

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"strings"
)

// Bytes that begin or end a key. No key of a value begins with NullKey.
const (
	keyEnd   = 0x00
	keyValue = 0x01
	keyZero  = 0x80

	// NullKey is the whole key of a NULL.
	NullKey = 0xff
)

// Key appends the key of value i. Keys sort bytewise as their values do, with
// NULL last; equal values have equal keys; and no key is a prefix of another,
// so keys can be joined, or inverted for descending order. All integer kinds
// have the same keys, as do both float kinds. Keys are stored, and never decoded.
func (v *Vector) Key(dst []byte, i int) []byte {
	if v.IsNull(i) {
		return append(dst, NullKey)
	}
	switch v.Type.Class() {
	case Ints:
		return IntKey(dst, v.Ints[i])
	case Floats:
		return binary.BigEndian.AppendUint64(append(dst, keyValue), FloatOrder(v.Floats[i]))
	case Decimals:
		return v.Decimals[i].appendKey(dst)
	case Spans:
		days, micros := v.Spans[i].Length()
		return IntKey(IntKey(dst, days), micros)
	default:
		return stringKey(dst, v.Strings[i], v.Type)
	}
}

// IntKey appends the key of an integer: a byte for its sign and length, and its significant bytes.
func IntKey(dst []byte, x int64) []byte {
	sign := x >> 63
	size := (bits.Len64(uint64(x^sign)) + 7) / 8
	dst = append(dst, keyZero+byte(int64(size)^sign))
	return binary.BigEndian.AppendUint64(dst, uint64(x)<<(64-8*size))[:len(dst)+size]
}

// FloatOrder returns a number that sorts as x does: -0 equals 0, and NaN equals itself and comes last.
func FloatOrder(x float64) uint64 {
	switch {
	case math.IsNaN(x):
		return math.MaxUint64
	case x < 0:
		return ^math.Float64bits(x)
	default:
		return math.Float64bits(x) | 1<<63
	}
}

// appendKey appends a byte for the sign or special value, and then the count
// of digits before the point and the significant digits, inverted if d is negative.
func (d Decimal) appendKey(dst []byte) []byte {
	dst = append(dst, byte(keyZero+d.Sign()+int(d.form)))
	if d.form != finite || d.IsZero() {
		return dst
	}
	first := len(dst)
	dst = append(trimZeros(d.appendDigits(IntKey(dst, int64(d.Digits())))), keyEnd)
	if d.Sign() < 0 {
		for i := first; i < len(dst); i++ {
			dst[i] = ^dst[i]
		}
	}
	return dst
}

func stringKey(dst []byte, s string, t Type) []byte {
	switch {
	case t.IsList():
		elements := NewVector(t.Element())
		UnpackArray(s, elements)
		for i := range elements.Len() {
			dst = elements.Key(append(dst, keyValue), i)
		}
	case t.Kind == Record:
		_, fields := UnpackRecord(s)
		for _, field := range fields {
			dst = field.Key(append(dst, keyValue), 0)
		}
	case t.Kind == JSONB:
		return jsonbKey(dst, s)
	case t.Kind == UUID:
		return append(append(dst, keyValue), s...)
	case t.Kind == Bytea || t.Kind == InternalChar:
		dst = append(append(dst, keyValue), strings.ReplaceAll(s, "\x00", "\x00\xff")...)
		dst = append(dst, keyEnd)
	case t.Kind == Char:
		dst = append(dst, TrimPadding(s)...)
	default: // UTF-8 text has neither keyEnd nor NullKey in it.
		dst = append(dst, s...)
	}
	return append(dst, keyEnd)
}

// TrimPadding returns a char(n) value without its trailing spaces.
func TrimPadding(s string) string { return strings.TrimRight(s, " ") }

// Compare returns -1, 0 or 1 as value i of a is below, equal to or above value
// j of b. Neither is NULL, and they are of one kind. It agrees with Key.
func Compare(a *Vector, i int, b *Vector, j int) int {
	switch t := a.Type; {
	case t.Class() == Ints:
		return cmp.Compare(a.Ints[i], b.Ints[j])
	case t.Class() == Floats:
		return cmp.Compare(FloatOrder(a.Floats[i]), FloatOrder(b.Floats[j]))
	case !t.HasSpellings():
		return strings.Compare(a.Strings[i], b.Strings[j])
	case t.Is(Numeric):
		return a.Decimals[i].Cmp(b.Decimals[j])
	case t.Is(Interval):
		return a.Spans[i].Cmp(b.Spans[j])
	case t.Is(Char):
		return strings.Compare(TrimPadding(a.Strings[i]), TrimPadding(b.Strings[j]))
	default:
		return bytes.Compare(a.Key(nil, i), b.Key(nil, j))
	}
}
