package types

import (
	"math"
	"math/bits"
)

func (v *Vector) setCommonInts(fields *Fields, others []int32) []int32 {
	walk, step := fields.walk()
	readInts(v.Ints, walk, step)
	least, greatest := v.Type.Kind.IntRange()
	return appendOutside(others, v.Ints, max(least, missed+1), greatest)
}

func readInts(out []int64, walk fieldWalk, step int) {
	for i := range out {
		w, n := walk.window(i * step)
		minus := w.minus()
		value, flaws := uint64(0), uint64(1)
		if n -= minus; n-1 < 8 {
			digits := leadingDigits(w.word(minus&1), n)
			value, flaws = eightDigitsValue(digits), nonDigits(digits)
		} else if n-1 < 16 {
			high, low := leadingDigits(w.word(minus&1), n-8), w.word((minus+n-8)&15)^zeroChars
			value, flaws = eightDigitsValue(high)*1e8+eightDigitsValue(low), nonDigits(high)|nonDigits(low)
		} else if n-1 < 19 {
			high, middle, low := leadingDigits(w.word(minus&1), n-16), w.word((minus+n-16)&7)^zeroChars, w.word((minus+n-8)&15)^zeroChars
			value = eightDigitsValue(high)*1e16 + eightDigitsValue(middle)*1e8 + eightDigitsValue(low)
			flaws = nonDigits(high) | nonDigits(middle) | nonDigits(low) | value>>63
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
		w, n := walk.window(i * step)
		minus := w.minus()
		word := w.word(minus & 1)
		whole := min(uint(bits.TrailingZeros64(nonDigits(word^zeroChars)|1<<63))/8, n-minus)
		hasPoint := uint(BoolInt(whole < n-minus))
		n -= minus + hasPoint
		flaws := (word>>(8*whole&63)&0xff ^ '.') & -uint64(hasPoint)
		// Close the gap that the point leaves.
		before := uint64(1)<<(8*whole&63) - 1
		word = word&before | w.word(minus&1+1)&^before
		var value uint64
		if n <= 8 {
			digits := leadingDigits(word, n)
			value, flaws = eightDigitsValue(digits), flaws|nonDigits(digits)
		} else {
			high, low := word^zeroChars, leadingDigits(w.word(minus&1+9), n-8)
			value, flaws = eightDigitsValue(high)*uint64(powersOfTen[n&7])+eightDigitsValue(low), flaws|nonDigits(high)|nonDigits(low)|uint64(n>>4)
		}
		if out[i] = int64(value<<5 | uint64(minus<<4|(n-whole))); flaws != 0 || whole == 0 {
			out[i] = missed
		}
	}
}

// signedPowers holds the divisor of a pointed, by its low five bits.
var signedPowers = func() (powers [32]float64) {
	for i, power := range floatPowersOfTen[:16] {
		powers[i], powers[16+i] = power, -power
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
