package types

import (
	"encoding/binary"
	"math/bits"
)

// This file reads and writes decimal digits eight at a time. The first
// character of the text is the lowest byte of a word.

const (
	eachByte  = 0x0101010101010101
	highBits  = 0x80 * eachByte
	zeroChars = '0' * eachByte
)

// A window begins with the text of a value. What follows that is arbitrary.
type window [FieldPadding]byte

// windowOf serves a value that has no buffer to look ahead in.
func windowOf(text string) (w window) {
	copy(w[:], text)
	return w
}

// word returns the 8 bytes at an offset.
func (w *window) word(offset uint) uint64 { return binary.LittleEndian.Uint64(w[offset:]) }

// minus returns 1 if the text starts with a minus sign, and 0 if not.
func (w *window) minus() uint { return uint(BoolInt(w[0] == '-')) }

// leadingDigits returns the first n bytes of a word, from 1 to 8, as digit values with zeros in front.
func leadingDigits(word uint64, n uint) uint64 { return (word ^ zeroChars) << ((64 - 8*n) & 63) }

// nonDigits has the high bit of the first byte that is above 9 set, and perhaps later ones.
func nonDigits(digits uint64) uint64 { return (digits + (0x7f-9)*eachByte | digits) & highBits }

// pairs makes each byte the two-digit number that begins there.
func pairs(digits uint64) uint64 { return digits*10 + digits>>8 }

// eightDigitsValue joins neighbours three times over.
func eightDigitsValue(digits uint64) uint64 {
	digits = digits * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	digits = digits * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return digits * (10000<<32 + 1) >> 32
}

// eightHexDigits returns the four bytes that a word spells. Its flaws are 0 if all are hexadecimal digits.
func eightHexDigits(word uint64) (value uint32, flaws uint64) {
	lower := word | 0x20*eachByte
	digits := (word + (0x80-'0')*eachByte) &^ (word + (0x7f-'9')*eachByte)
	letters := (lower + (0x80-'a')*eachByte) &^ (lower + (0x7f-'f')*eachByte) & highBits
	halves := word&(0x0f*eachByte) + letters>>7*9
	bytes := (halves<<4 | halves>>8) & 0x00ff00ff00ff00ff
	bytes = (bytes | bytes>>8) & 0x0000ffff0000ffff
	return uint32(bytes | bytes>>16), (word | ^(digits | letters)) & highBits
}

// eightDigits is the inverse of eightDigitsValue. It splits in halves three
// times over, dividing by 100 and by 10 through multiplication.
func eightDigits(x uint32) uint64 {
	fours := uint64(x/1e4) | uint64(x%1e4)<<32
	hundreds := fours * 5243 >> 19 & 0x0000007f0000007f
	return splitPairs(hundreds | (fours-100*hundreds)<<16)
}

// splitPairs turns four 16-bit numbers below 100 into their digits.
func splitPairs(twos uint64) uint64 {
	tens := twos * 103 >> 10 & 0x000f000f000f000f
	return tens | (twos-10*tens)<<8
}

// appendWord appends the first n characters of a word. It may overwrite spare capacity.
func appendWord(dst []byte, word uint64, n int) []byte {
	return binary.LittleEndian.AppendUint64(dst, word)[:len(dst)+n]
}

func appendInt(dst []byte, x int64) []byte {
	if x < 0 {
		dst = append(dst, '-')
	}
	return appendUnsigned(dst, magnitude(x))
}

func appendUnsigned(dst []byte, x uint64) []byte {
	if x >= 1e8 {
		return appendWord(appendUnsigned(dst, x/1e8), eightDigits(uint32(x%1e8))|zeroChars, 8)
	}
	digits := eightDigits(uint32(x))
	zeros := bits.TrailingZeros64(digits|1<<56) / 8
	return appendWord(dst, (digits|zeroChars)>>(8*zeros&63), 8-zeros)
}

// appendMillionths appends a fraction from its point on, with no trailing zeros; nothing for 0.
func appendMillionths(dst []byte, x uint32) []byte {
	digits := eightDigits(x) >> 8
	return appendWord(dst, digits^zeroChars^('0'^'.'), (bits.Len64(digits)+7)/8)
}
