package types

import (
	"encoding/binary"
	"math"
	"math/big"
	"unsafe"

	"github.com/weirdb/weir/sql"
)

// A stored value begins with a uvarint, its tag, which is 0 for NULL:
//
//	Ints      1 | varint
//	Floats    1 | 8 bytes, little-endian
//	Strings   length + 1 | the bytes
//	Spans     1 | varint microseconds | varint days | varint months
//	Decimals  1 | uvarint scale | varint coefficient
//	          2 if positive, 3 if negative | uvarint scale | uvarint length | big-endian magnitude
//	          4 for -Infinity, 6 for Infinity, 7 for NaN
const (
	tagNull = iota
	tagValue
	tagLargePositive
	tagLargeNegative
	tagForms = 5 // plus a form other than finite
)

var errCorrupt = sql.Errorf(sql.DataCorrupted, "a stored value is damaged")

// Encode appends value i, which may be NULL, in the stored form. It keeps the
// exact spelling: 1.50 does not come back as 1.5.
func (v *Vector) Encode(dst []byte, i int) []byte {
	if v.IsNull(i) {
		return append(dst, tagNull)
	}
	switch v.Type.Class() {
	case Ints:
		return binary.AppendVarint(append(dst, tagValue), v.Ints[i])
	case Floats:
		return binary.LittleEndian.AppendUint64(append(dst, tagValue), math.Float64bits(v.Floats[i]))
	case Decimals:
		return v.Decimals[i].Encode(dst)
	case Spans:
		s := v.Spans[i]
		dst = binary.AppendVarint(append(dst, tagValue), s.Micros)
		return binary.AppendVarint(binary.AppendVarint(dst, int64(s.Days)), int64(s.Months))
	default:
		return append(binary.AppendUvarint(dst, uint64(len(v.Strings[i]))+1), v.Strings[i]...)
	}
}

// Encode appends d in the stored form.
func (d Decimal) Encode(dst []byte) []byte {
	switch {
	case d.form != finite:
		return append(dst, byte(tagForms+d.form))
	case d.large == nil:
		return binary.AppendVarint(binary.AppendUvarint(append(dst, tagValue), uint64(d.scale)), d.coefficient)
	}
	digits := d.large.Bytes()
	dst = binary.AppendUvarint(append(dst, tagLargePositive+byte(BoolInt(d.Sign() < 0))), uint64(d.scale))
	return append(binary.AppendUvarint(dst, uint64(len(digits))), digits...)
}

// DecodeDecimal reads what Decimal.Encode wrote, and returns the bytes after it.
func DecodeDecimal(src []byte) (d Decimal, rest []byte, err error) {
	r := reader{rest: src}
	d = r.decimal(r.uvarint())
	return d, r.rest, r.err
}

// AppendEncoded appends a copy of the stored value that src begins with, and returns the bytes after it.
func (v *Vector) AppendEncoded(src []byte) (rest []byte, err error) {
	r := reader{rest: src}
	r.value(v)
	return r.rest, r.err
}

// A reader takes stored data apart. After a failure it returns zeros.
type reader struct {
	rest      []byte
	immutable bool // whether strings may point into rest
	err       error
}

func stringReader(s string) reader { return reader{rest: Bytes(s), immutable: true} }

func (r *reader) fail() { r.rest, r.err = nil, errCorrupt }

func (r *reader) take(n uint64) []byte {
	if n > uint64(len(r.rest)) {
		r.fail()
		return nil
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) uvarint() uint64 {
	x, size := binary.Uvarint(r.rest)
	if size <= 0 {
		r.fail()
		return 0
	}
	r.rest = r.rest[size:]
	return x
}

func (r *reader) varint() int64 {
	x := r.uvarint()
	return int64(x>>1) ^ -int64(x&1)
}

func (r *reader) string(length uint64) string {
	if r.immutable {
		return Borrow(r.take(length))
	}
	return string(r.take(length))
}

func (r *reader) span() Span {
	return Span{Micros: r.varint(), Days: int32(r.varint()), Months: int32(r.varint())}
}

func (r *reader) decimal(tag uint64) Decimal {
	if tag > tagLargeNegative && tag <= uint64(tagForms+notANumber) {
		return Decimal{form: form(tag) - tagForms}
	}
	scale := r.uvarint()
	switch {
	case tag == tagNull || tag > tagLargeNegative || scale > MaxScale:
		r.fail()
		return Decimal{}
	case tag == tagValue:
		return NewDecimal(r.varint(), int(scale))
	}
	coefficient := new(big.Int).SetBytes(r.take(r.uvarint()))
	if tag == tagLargeNegative {
		coefficient.Neg(coefficient)
	}
	return DecimalFromBig(coefficient, int(scale))
}

// value appends the next value to v.
func (r *reader) value(v *Vector) {
	switch tag, class := r.uvarint(), v.Type.Class(); {
	case tag == tagNull:
		v.AppendNull()
	case class == Ints:
		v.AppendInt(r.varint())
	case class == Floats:
		if word := r.take(8); word != nil {
			v.AppendFloat(math.Float64frombits(binary.LittleEndian.Uint64(word)))
		}
	case class == Decimals:
		v.AppendDecimal(r.decimal(tag))
	case class == Spans:
		v.AppendSpan(r.span())
	default:
		v.AppendString(r.string(tag - 1))
	}
}

// Borrow returns b as a string, without copying. The string is valid until b changes.
func Borrow(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Bytes returns the bytes of s, without copying. They must not be changed.
func Bytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }
