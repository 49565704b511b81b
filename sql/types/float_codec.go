package types

import (
	"bytes"
	"errors"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/weirdb/weir/sql"
)

// quietNaN has the bits that PostgreSQL sends, which are not those of math.NaN.
var quietNaN = math.Float64frombits(0x7ff8 << 48)

// ParseFloat reads the text of a Float4 or Float8.
func ParseFloat(text string, k Kind) (float64, error) {
	s := trimSpace(text)
	unsigned, negative := cutSign(s)
	_, base := cutBase(unsigned)
	spelling, exponentMarks := s, "eE"
	if base == 16 {
		if exponentMarks = "pP"; !strings.ContainsAny(s, exponentMarks) {
			spelling += "p0"
		}
	} else if strings.EqualFold(unsigned, "nan") {
		return math.Copysign(quietNaN, float64(signOf(negative))), nil
	}
	x, err := strconv.ParseFloat(spelling, 8*int(k.Type().Size()))
	switch {
	case errors.Is(err, strconv.ErrSyntax) || strings.IndexByte(s, '_') >= 0:
		return 0, invalidText(k, text)
	case err != nil || x == 0 && !isZeroMantissa(unsigned, exponentMarks):
		return 0, sql.Errorf(sql.NumericValueOutOfRange, `"%s" is out of range for type %s`, s, k)
	}
	return x, nil
}

func isZeroMantissa(s, exponentMarks string) bool {
	s = strings.TrimLeft(s, "0.xX")
	return s == "" || strings.IndexByte(exponentMarks, s[0]) >= 0
}

func appendFloat(dst []byte, x float64, k Kind, extraDigits int) []byte {
	// A number of at most 15 digits that reads back as x is the only one, and so the shortest.
	if size := math.Abs(x); size >= 1e-4 && size < 1e9 && k == Float8 && extraDigits > 0 {
		if millionths := int64(size*1e6 + 0.5); float64(millionths)/1e6 == size {
			if x < 0 {
				dst = append(dst, '-')
			}
			return appendMillionths(appendUnsigned(dst, uint64(millionths)/1e6), uint32(uint64(millionths)%1e6))
		}
	}
	bitSize := 8 * int(k.Type().Size())
	digits := reliableDigits(bitSize)
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return DecimalNaN().Append(dst)
	case math.IsInf(x, 0):
		return DecimalInf(signOf(x < 0)).Append(dst)
	case extraDigits <= 0:
		return strconv.AppendFloat(dst, x, 'g', max(digits+extraDigits, 1), bitSize)
	case size >= floatPowersOfTen[digits]:
		return appendLargeFloat(dst, x, bitSize)
	case size >= 1e-4 || size == 0 || k == Float4 && float32(size) == 1e-4:
		return strconv.AppendFloat(dst, x, 'f', -1, bitSize)
	default:
		return strconv.AppendFloat(dst, x, 'e', -1, bitSize)
	}
}

// appendLargeFloat appends the shortest digits that are nearer to x than to any
// other float. Go would accept digits exactly halfway, such as 1e+23; PostgreSQL does not.
func appendLargeFloat(dst []byte, x float64, bitSize int) []byte {
	precision := 53
	if bitSize == 32 {
		precision = 24
	}
	_, exponent := math.Frexp(x)
	halfStep := exponent - precision - 1 // Halfway points are the odd multiples of 2 to this power.
	for decimals := -1; ; decimals++ {
		extended := strconv.AppendFloat(dst, x, 'e', decimals, bitSize)
		mantissa, power, _ := bytes.Cut(bytes.TrimPrefix(extended[len(dst):], []byte("-")), []byte("e+"))
		fraction := Borrow(mantissa[min(2, len(mantissa)):])
		decimals = len(fraction)
		coefficient := int64(mantissa[0]-'0')*powersOfTen[decimals] + digitsValue(fraction)
		tens := int(digitsValue(Borrow(power))) - decimals
		if tens < 0 || bits.TrailingZeros64(uint64(coefficient))+tens != halfStep {
			return extended
		}
	}
}
