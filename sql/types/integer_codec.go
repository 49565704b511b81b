package types

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/weirdb/weir/sql"
)

func outOfRange(k Kind, text string) error {
	return sql.Errorf(sql.NumericValueOutOfRange, `value "%s" is out of range for type %s`, text, k)
}

func parseInt(k Kind, text string) (int64, error) {
	least, greatest := k.IntRange()
	if x, ok := plainInt(text); ok && x >= least && x <= greatest {
		return x, nil
	}
	rest, negative := cutSign(skipSpace(text))
	rest, base := cutBase(rest)
	digits, rest := cutDigits(rest, base)
	if digits == "" {
		return 0, invalidText(k, text)
	}
	magnitude, err := strconv.ParseUint(digits, base, 64)
	fits := err == nil && magnitude <= uint64(greatest)+uint64(BoolInt(negative))
	switch {
	case !fits:
		return 0, outOfRange(k, text)
	case skipSpace(rest) != "":
		return 0, invalidText(k, text)
	}
	return int64(magnitude) * int64(signOf(negative)), nil
}

// plainInt reads up to 18 digits and nothing else.
func plainInt(text string) (x int64, ok bool) {
	for i := range len(text) {
		if !isDigit(text[i]) {
			return 0, false
		}
		x = x*10 + int64(text[i]-'0')
	}
	return x, len(text) > 0 && len(text) <= 18
}

// parseOID also takes a negative 32-bit number, as the unsigned one with its bits.
func parseOID(k Kind, text string) (int64, error) {
	x, err := strconv.ParseInt(trimSpace(text), 10, 64)
	switch {
	case x < math.MinInt32 || x > math.MaxUint32:
		return 0, outOfRange(k, text)
	case err != nil:
		return 0, invalidText(k, text)
	}
	return int64(uint32(x)), nil
}

func parseBool(text string) (int64, error) {
	word := strings.ToLower(trimSpace(text))
	switch {
	case word == "" || word == "o":
	case word == "1" || word == "on" || strings.HasPrefix("true", word) || strings.HasPrefix("yes", word):
		return 1, nil
	case word == "0" || strings.HasPrefix("off", word) || strings.HasPrefix("false", word) || strings.HasPrefix("no", word):
		return 0, nil
	}
	return 0, invalidText(Bool, text)
}

// digitsOf is the inverse of eightDigits, for x below 10^8.
func digitsOf(x uint64) uint64 {
	fours := x/10000 | x%10000<<32
	high := fours * 10486 >> 20 & 0x7f_0000_007f
	twos := high | (fours-100*high)<<16
	high = twos * 103 >> 10 & 0x000f_000f_000f_000f
	return high | (twos-10*high)<<8
}

// appendWord appends the first n of the characters in a word.
func appendWord(dst []byte, word uint64, n int) []byte {
	return binary.LittleEndian.AppendUint64(dst, word)[:len(dst)+n]
}

func appendInt(dst []byte, x int64) []byte {
	if x < 0 {
		return appendUint(append(dst, '-'), -uint64(x))
	}
	return appendUint(dst, uint64(x))
}

func appendUint(dst []byte, x uint64) []byte {
	if x >= 1e8 {
		return appendWord(appendUint(dst, x/1e8), digitsOf(x%1e8)|zeroChars, 8)
	}
	digits := digitsOf(x)
	zeros := bits.TrailingZeros64(digits|1<<56) / 8
	return appendWord(dst, (digits|zeroChars)>>(8*zeros&63), 8-zeros)
}

// appendMillionths appends a point and a fraction without its trailing zeros, or nothing for zero.
func appendMillionths(dst []byte, fraction uint64) []byte {
	digits := digitsOf(fraction) >> 8
	return appendWord(dst, (digits|zeroChars)^'0'^'.', (bits.Len64(digits)+7)/8)
}
