package types

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unsafe"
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

	numbers []pointed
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

// A fieldWalk steps through Fields with no bounds checks, which would cost a
// third of the time. Its few words stay in registers.
type fieldWalk struct{ data, before, after unsafe.Pointer }

// walk returns a walk over at least one field, and its step in bytes.
func (f *Fields) walk() (fieldWalk, int) {
	last := (f.Len - 1) * f.Stride
	_, _, _ = f.Before[last], f.After[last], f.Data[:len(f.Data)+FieldPadding]
	return fieldWalk{unsafe.Pointer(unsafe.SliceData(f.Data)), unsafe.Pointer(&f.Before[0]), unsafe.Pointer(&f.After[0])}, f.Stride * 4
}

// window returns the bytes from the start of the field at offset on, and how many of them are the field's.
func (w fieldWalk) window(offset int) (*[FieldPadding]byte, uint) {
	start := int(*(*int32)(unsafe.Add(w.before, offset))) + 1
	return (*[FieldPadding]byte)(unsafe.Add(w.data, start)), uint(int(*(*int32)(unsafe.Add(w.after, offset))) - start)
}

// AppendEqual appends the positions of the fields, of which there are some, that equal text.
func (f *Fields) AppendEqual(rows []int32, text string) []int32 {
	walk, step := f.walk()
	for i := range f.Len {
		if window, n := walk.window(i * step); n == uint(len(text)) && unsafe.String(&window[0], n) == text {
			rows = append(rows, int32(i))
		}
	}
	return rows
}

// SetCommon makes v the values of the fields that have their type's usual
// spelling, a word at a time. It appends the positions of the others, for
// AppendText. Text is taken as it is, and must already be valid.
func (v *Vector) SetCommon(fields *Fields, f *Format, others []int32) []int32 {
	v.Resize(fields.Len)
	switch t := v.Type; {
	case fields.Len == 0:
	case t.Is(Int2), t.Is(Int4), t.Is(Int8):
		return v.setCommonInts(fields, others)
	case t.Is(Float8), t.Is(Float4):
		return v.setCommonFloats(fields, others)
	case t.Is(Numeric):
		return v.setCommonDecimals(fields, others)
	case t.Is(Date), t == Timestamp.Type(), t == Timestamptz.Type():
		return v.setCommonTimes(fields, f.orDefault(), others)
	case t.Is(Text), t.Is(Varchar):
		return v.setCommonStrings(fields, others)
	}
	for i := range fields.Len {
		others = append(others, int32(i))
	}
	return others
}

func (v *Vector) setCommonStrings(fields *Fields, others []int32) []int32 {
	out, longest := v.Strings, ^uint(0)
	if v.Type.Mod != 0 {
		longest = uint(v.Type.Length())
	}
	walk, step := fields.walk()
	for i := range out {
		window, n := walk.window(i * step)
		if out[i] = unsafe.String(&window[0], n); n > longest {
			others = append(others, int32(i))
		}
	}
	return others
}

const (
	eachByte  = 0x0101010101010101
	zeroChars = '0' * eachByte
)

var tenToThe = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

func wordAt(window *[FieldPadding]byte, offset uint) uint64 {
	return binary.LittleEndian.Uint64(window[offset:])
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

// minusSign returns 1 if the field starts with a minus, and 0 if not.
func minusSign(window *[FieldPadding]byte) uint { return uint(BoolInt(window[0] == '-')) }

// missed is what the tight loops leave in place of a value that they cannot
// read. Looking for it afterwards keeps calls, and so spills, out of them.
const missed = math.MinInt64 + 1

func (v *Vector) setCommonInts(fields *Fields, others []int32) []int32 {
	walk, step := fields.walk()
	readInts(v.Ints, walk, step)
	least, greatest := v.Type.Kind.IntRange()
	return appendOutside(others, v.Ints, max(least, missed+1), greatest)
}

func appendOutside(rows []int32, values []int64, least, greatest int64) []int32 {
	for i, value := range values {
		if uint64(value-least) > uint64(greatest-least) {
			rows = append(rows, int32(i))
		}
	}
	return rows
}

func readInts(out []int64, walk fieldWalk, step int) {
	for i := range out {
		window, n := walk.window(i * step)
		minus := minusSign(window)
		value, flaws := uint64(0), uint64(1)
		if n -= minus; n-1 < 8 {
			digits := leadingDigits(wordAt(window, minus&1), n)
			value, flaws = eightDigits(digits), overNine(digits)
		} else if n-1 < 16 {
			high, low := leadingDigits(wordAt(window, minus&1), n-8), wordAt(window, (minus+n-8)&15)^zeroChars
			value, flaws = eightDigits(high)*1e8+eightDigits(low), overNine(high)|overNine(low)
		}
		if out[i] = (int64(value) ^ -int64(minus)) + int64(minus); flaws != 0 {
			out[i] = missed
		}
	}
}

// A pointed is a number's digits times 32, plus 16 if it is negative, plus how many follow the point.
type pointed = int64

// readPointed reads numbers of 1 to 7 digits, then perhaps a point and more, up to 15 in all.
func readPointed(out []pointed, walk fieldWalk, step int) {
	for i := range out {
		window, n := walk.window(i * step)
		minus := minusSign(window)
		word := wordAt(window, minus&1)
		whole := min(uint(bits.TrailingZeros64(overNine(word^zeroChars)|1<<63))/8, n-minus)
		hasPoint := uint(BoolInt(whole < n-minus))
		n -= minus + hasPoint
		flaws := (word>>(8*whole&63)&0xff ^ '.') & -uint64(hasPoint)
		// Close the gap that the point leaves.
		before := uint64(1)<<(8*whole&63) - 1
		word = word&before | wordAt(window, minus&1+1)&^before
		var value uint64
		if n <= 8 {
			digits := leadingDigits(word, n)
			value, flaws = eightDigits(digits), flaws|overNine(digits)
		} else {
			high, low := word^zeroChars, leadingDigits(wordAt(window, minus&1+9), n-8)
			value, flaws = eightDigits(high)*tenToThe[n&7]+eightDigits(low), flaws|overNine(high)|overNine(low)|uint64(n>>4)
		}
		if out[i] = int64(value<<5 | uint64(minus<<4|(n-whole))); flaws != 0 || whole == 0 {
			out[i] = missed
		}
	}
}

// signedPowers holds the divisor of a pointed, by its low five bits.
var signedPowers = func() (powers [32]float64) {
	for i, power := range tenToThe {
		powers[i], powers[16+i] = float64(power), -float64(power)
	}
	return powers
}()

// setCommonFloats divides two exact floats, which rounds correctly.
func (v *Vector) setCommonFloats(fields *Fields, others []int32) []int32 {
	out, numbers := v.Floats, fields.pointed()[:len(v.Floats)]
	if v.Type.Kind == Float8 {
		for i, number := range numbers {
			out[i] = float64(number>>5) / signedPowers[number&31]
		}
		return appendOutside(others, numbers, 0, math.MaxInt64)
	}
	for i, number := range numbers {
		if out[i] = float64(float32(number>>5) / float32(signedPowers[number&31])); uint64(number>>5) > 1<<24 || number&15 > 10 {
			others = append(others, int32(i))
		}
	}
	return others
}

func (f *Fields) pointed() []pointed {
	walk, step := f.walk()
	f.numbers = Resized(f.numbers, f.Len)
	readPointed(f.numbers, walk, step)
	return f.numbers
}

func (v *Vector) setCommonDecimals(fields *Fields, others []int32) []int32 {
	for i, number := range fields.pointed() {
		v.Decimals[i] = NewDecimal(number>>5*(1-number>>3&2), int(number&15))
		if number == missed || v.Type.Mod != 0 && v.ApplyModifier(i, false) != nil {
			others = append(others, int32(i))
		}
	}
	return others
}
