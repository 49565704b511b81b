package types

import "math/bits"

// A pointed is a number in its usual spelling: perhaps a minus sign, and then
// up to pointedBytes of digits, one of which may be a point. From the top, its
// bits hold the digits' value, the sign, and how many bytes lie from the point on.
type pointed int64

const (
	pointedBytes = 16
	tailBits     = 5
	digitsShift  = tailBits + 1
	// longDigits is the most that a bigint has.
	longDigits = 19

	notPointed pointed = -1
)

func (p pointed) digits() int64 { return int64(p >> digitsShift) }
func (p pointed) tail() int     { return int(p & (1<<tailBits - 1)) }
func (p pointed) scale() int    { return max(p.tail()-1, 0) }

func (p pointed) signed() int64 {
	minus := int64(p>>tailBits) & 1
	return p.digits() ^ -minus + minus
}

// divisors holds the power of ten and the sign of a pointed, by its low bits.
var divisors = func() (powers [1 << digitsShift]float64) {
	for tail := range pointed(pointedBytes + 1) {
		powers[tail], powers[1<<tailBits|tail] = floatPowersOfTen[tail.scale()], -floatPowersOfTen[tail.scale()]
	}
	return powers
}()

// unsigned returns the number in n bytes, if those are up to longDigits digits.
func (w *window) unsigned(offset, n uint) (x uint64, ok bool) {
	if n-1 >= longDigits {
		return 0, n == 0
	}
	end, head := offset+n, (n-1)&7+1
	digits := leadingDigits(w.word(offset), head)
	x, flaws := eightDigitsValue(digits), nonDigits(digits)
	for offset += head; offset < end; offset += 8 {
		digits = w.word(offset) ^ zeroChars
		x, flaws = x*1e8+eightDigitsValue(digits), flaws|nonDigits(digits)
	}
	return x, flaws == 0
}

func (w *window) pointed(n uint) pointed {
	minus := w.minus()
	if n -= minus; n-1 >= pointedBytes {
		return notPointed
	}
	before := uint(bits.TrailingZeros64(nonDigits(w.word(minus)^zeroChars))) / 8
	if before == 8 {
		before += uint(bits.TrailingZeros64(nonDigits(w.word(minus+8)^zeroChars))) / 8
	}
	before = min(before, n)
	digits, ok := w.unsigned(minus, before)
	if before < n {
		fraction, alsoOK := w.unsigned(minus+before+1, n-before-1)
		digits, ok = digits*uint64(powersOfTen[n-before-1])+fraction, alsoOK && n > 1 && w[minus+before] == '.'
	}
	if !ok {
		return notPointed
	}
	return pointed(digits<<digitsShift | uint64(minus<<tailBits|(n-before)))
}

func readPointedPortable(out []pointed, walk fieldWalk, step int) {
	for i := range out {
		w, n := walk.window(i * step)
		out[i] = w.pointed(n)
	}
}

// pointed reads the fields from first on, of which there are some, into their places in the result.
func (f *Fields) pointed(first int) []pointed {
	walk, step := f.walk()
	f.numbers = Resized(f.numbers, f.Len)
	readPointed(f.numbers[first:], walk.from(first*step), step)
	return f.numbers
}

// readShortIntsPortable reads the fields from first on, and returns the position of the first that is
// not up to eight digits and in range. Most are, and take half of the steps of a pointed.
func readShortIntsPortable(out []int64, first int, walk fieldWalk, step int, greatest uint64) int {
	offset := first * step
	for i := first; i < len(out); i++ {
		w, n := walk.window(offset)
		digits := leadingDigits(w.word(0), n)
		x := eightDigitsValue(digits)
		if n-1 >= 8 || nonDigits(digits) != 0 || x > greatest {
			return i
		}
		out[i], offset = int64(x), offset+step
	}
	return len(out)
}

// settleInts returns how many of the numbers, from the first on, it found to be
// integers in range. It makes no call, so its few values stay in registers.
func settleInts(out []int64, numbers []pointed, greatest int64) int {
	out = out[:len(numbers)]
	for i, number := range numbers {
		if out[i] = number.signed(); number.tail() != 0 || number.digits() > greatest {
			return i
		}
	}
	return len(numbers)
}

func (v *Vector) setCommonInts(fields *Fields, others []int32) []int32 {
	_, greatest := v.Type.Kind.IntRange()
	walk, step := fields.walk()
	done := readShortInts(v.Ints, walk, step, uint64(greatest))
	if done < fields.Len && v.Type.Kind == Int8 {
		done += readLongInts(v.Ints[done:], walk.from(done*step), step)
	}
	if done == fields.Len {
		return others
	}
	numbers := fields.pointed(done)
	for i := done; ; i++ {
		if i += settleInts(v.Ints[i:], numbers[i:], greatest); i == len(numbers) {
			return others
		}
		// Identifiers often have more digits than a pointed.
		w, n := walk.window(i * step)
		minus := w.minus()
		x, ok := w.unsigned(minus, n-minus)
		if v.Ints[i] = int64(x) ^ -int64(minus) + int64(minus); !ok || n <= pointedBytes || x > uint64(greatest) {
			others = append(others, int32(i))
		}
	}
}

// setCommonFloats divides two floats that are exact in the column's precision, which rounds correctly.
func (v *Vector) setCommonFloats(fields *Fields, others []int32) []int32 {
	numbers := fields.pointed(0)
	out, single := v.Floats[:len(numbers)], v.Type.Kind == Float4
	for i, number := range numbers {
		digits := number.digits()
		x, exact := float64(digits)/divisors[number&(1<<digitsShift-1)], uint64(digits) <= 1<<53
		if single {
			x, exact = float64(float32(x)), uint64(digits) <= 1<<24 && number.scale() <= 10
		}
		if out[i] = x; !exact {
			others = append(others, int32(i))
		}
	}
	return others
}

func (v *Vector) setCommonDecimals(fields *Fields, others []int32) []int32 {
	precision, scale := v.Type.PrecisionAndScale()
	digits := min(precision, len(powersOfTen)-1)
	for i, number := range fields.pointed(0) {
		value := Decimal{coefficient: number.signed(), scale: int32(number.scale())}
		// A value with fewer decimals than its column gains zeros.
		zeros := scale - number.scale()
		fits := v.Type.Mod == 0
		if !fits && zeros >= 0 && zeros < digits && number.digits() < powersOfTen[digits-zeros] {
			value, fits = Decimal{coefficient: value.coefficient * powersOfTen[zeros], scale: int32(scale)}, true
		}
		v.Decimals[i] = value
		if number == notPointed || !fits && v.ApplyModifier(i, false) != nil {
			others = append(others, int32(i))
		}
	}
	return others
}
