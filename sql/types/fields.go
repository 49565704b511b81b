package types

import (
	"encoding/binary"
	"math/bits"
)

// FieldPadding is how many bytes past its end the data of Fields must be readable.
const FieldPadding = 32

// Fields is one column of delimited text.
type Fields struct {
	// Data has FieldPadding bytes of spare capacity, so that a word can be loaded anywhere in it.
	Data []byte
	// Field i lies between Before[i*Stride] and After[i*Stride], and includes neither.
	Before, After []int32
	Stride, Len   int
}

func (f *Fields) at(i int) (start, length int) {
	start = int(f.Before[i*f.Stride]) + 1
	return start, int(f.After[i*f.Stride]) - start
}

// Text returns field i, which borrows the data.
func (f *Fields) Text(i int) string {
	start, length := f.at(i)
	return Borrow(f.Data[start : start+length])
}

// window returns the bytes from the start of field i on, and how many of them are the field's.
func (f *Fields) window(i int) (*[FieldPadding]byte, uint) {
	start, length := f.at(i)
	return (*[FieldPadding]byte)(f.Data[start : start+FieldPadding]), uint(length)
}

// SetCommon makes v the values of the fields that have their type's usual
// spelling, a word at a time. It appends the positions of the others, for
// AppendText. Text is taken as it is, and must already be valid.
func (v *Vector) SetCommon(fields *Fields, f *Format, others []int32) []int32 {
	v.Resize(fields.Len)
	switch t := v.Type; {
	case t.Is(Int2), t.Is(Int4), t.Is(Int8):
		return v.setCommonInts(fields, others)
	case t.Is(Float8), t.Is(Float4):
		return v.setCommonFloats(fields, others)
	case t.Is(Numeric):
		return v.setCommonDecimals(fields, others)
	case t.Is(Date), t == Timestamp.Type(), t == Timestamptz.Type():
		return v.setCommonTimes(fields, f.orDefault(), others)
	case t.Is(Text), t.Is(Varchar):
		for i := range v.Strings {
			if v.Strings[i] = fields.Text(i); t.Mod != 0 && len(v.Strings[i]) > t.Length() {
				others = append(others, int32(i))
			}
		}
		return others
	}
	for i := range fields.Len {
		others = append(others, int32(i))
	}
	return others
}

const (
	eachByte  = 0x0101010101010101
	zeroChars = '0' * eachByte
)

var tenToThe = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

func wordAt(window *[FieldPadding]byte, offset uint) uint64 {
	return binary.LittleEndian.Uint64(window[min(offset, FieldPadding-8):])
}

// overNine flags the bytes of a word that are above 9. Flags past the first may be false.
func overNine(word uint64) uint64 { return ((word + 0x76*eachByte) | word) & (0x80 * eachByte) }

// eightDigits returns the number whose digits are a word's bytes, the lowest first.
func eightDigits(word uint64) uint64 {
	word = (word * (10<<8 + 1) >> 8) & 0x00ff00ff00ff00ff
	word = (word * (100<<16 + 1) >> 16) & 0x0000ffff0000ffff
	return word * (10000<<32 + 1) >> 32
}

// leadingDigits returns the first n bytes of a word, from 1 to 8, as digits with zeros in front.
func leadingDigits(word uint64, n uint) uint64 { return (word ^ zeroChars) << ((64 - 8*n) & 63) }

// longDigits reads from 9 to 16 digits. flaws is zero if they all are digits.
func longDigits(window *[FieldPadding]byte, offset, n uint) (value, flaws uint64) {
	high, low := leadingDigits(wordAt(window, offset), n-8), wordAt(window, offset+n-8)^zeroChars
	return eightDigits(high)*1e8 + eightDigits(low), overNine(high) | overNine(low)
}

// minusSign returns 1 if the field starts with a minus, and 0 if not.
func minusSign(window *[FieldPadding]byte) uint { return uint(BoolInt(window[0] == '-')) }

func (v *Vector) setCommonInts(fields *Fields, others []int32) []int32 {
	least, greatest := v.Type.Kind.IntRange()
	out := v.Ints
	for i := range out {
		window, n := fields.window(i)
		minus := minusSign(window)
		value, flaws := uint64(0), uint64(1)
		if n -= minus; n-1 < 8 {
			digits := leadingDigits(wordAt(window, minus), n)
			value, flaws = eightDigits(digits), overNine(digits)
		} else if n-1 < 16 {
			value, flaws = longDigits(window, minus, n)
		}
		signed := (int64(value) ^ -int64(minus)) + int64(minus)
		if out[i] = signed; flaws != 0 || signed < least || signed > greatest {
			others = append(others, int32(i))
		}
	}
	return others
}

// pointedDigits reads 1 to 7 digits, then perhaps a point and more, up to 15 in all.
func pointedDigits(window *[FieldPadding]byte, offset, n uint) (value uint64, scale uint, ok bool) {
	word := wordAt(window, offset)
	whole := min(uint(bits.TrailingZeros64(overNine(word^zeroChars)))/8, n)
	pointed := uint(BoolInt(whole < n))
	if n -= pointed; whole-1 >= 7 || n > 15 || pointed != 0 && byte(word>>(8*whole&63)) != '.' {
		return 0, 0, false
	}
	// Close the gap that the point leaves.
	before := uint64(1)<<(8*whole&63) - 1
	word = word&before | wordAt(window, offset+1)&^before
	if n <= 8 {
		digits := leadingDigits(word, n)
		return eightDigits(digits), n - whole, overNine(digits) == 0
	}
	high, low := word^zeroChars, leadingDigits(wordAt(window, offset+9), n-8)
	return eightDigits(high)*tenToThe[n-8] + eightDigits(low), n - whole, overNine(high)|overNine(low) == 0
}

// setCommonFloats divides two exact floats, which rounds correctly.
func (v *Vector) setCommonFloats(fields *Fields, others []int32) []int32 {
	out, single := v.Floats, v.Type.Kind == Float4
	for i := range out {
		window, n := fields.window(i)
		minus := minusSign(window)
		digits, scale, ok := pointedDigits(window, minus, n-minus)
		divisor := float64(int64(tenToThe[scale&15]) * (1 - 2*int64(minus)))
		if out[i] = float64(int64(digits)) / divisor; single {
			out[i], ok = float64(float32(digits)/float32(divisor)), ok && digits <= 1<<24 && scale <= 10
		}
		if !ok {
			others = append(others, int32(i))
		}
	}
	return others
}

func (v *Vector) setCommonDecimals(fields *Fields, others []int32) []int32 {
	for i := range v.Decimals {
		window, n := fields.window(i)
		minus := minusSign(window)
		digits, scale, ok := pointedDigits(window, minus, n-minus)
		v.Decimals[i] = NewDecimal(int64(digits)*(1-2*int64(minus)), int(scale))
		if !ok || v.Type.Mod != 0 && v.ApplyModifier(i, false) != nil {
			others = append(others, int32(i))
		}
	}
	return others
}
