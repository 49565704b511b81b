package types

import (
	"encoding/binary"
	"errors"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/weirdb/weir/sql"
)

// ParseDecimal reads the text of a numeric.
func ParseDecimal(text string) (Decimal, error) {
	s, negative := cutSign(trimSpace(text))
	d, err := parseUnsignedDecimal(s)
	switch {
	case err == nil && negative:
		return d.Neg(), nil
	case err == nil:
		return d, nil
	case errors.Is(err, strconv.ErrRange):
		return Decimal{}, ErrNumericOverflow
	case strings.EqualFold(trimSpace(text), "nan"):
		return DecimalNaN(), nil
	case isInfinityWord(s):
		return DecimalInf(signOf(negative)), nil
	default:
		return Decimal{}, invalidText(Numeric, text)
	}
}

// parseUnsignedDecimal fails with strconv.ErrSyntax or strconv.ErrRange.
func parseUnsignedDecimal(s string) (Decimal, error) {
	if digits, base := cutBase(s); base != 10 {
		return parseBased(digits, base)
	}
	whole, s := cutDigits(s, 10)
	fraction := ""
	if strings.HasPrefix(s, ".") {
		fraction, s = cutDigits(s[1:], 10)
	}
	if whole == "" && fraction == "" {
		return Decimal{}, strconv.ErrSyntax
	}
	exponent, err := parseExponent(s)
	if err != nil {
		return Decimal{}, err
	}
	return decimalFromDigits(whole, fraction, len(fraction)-exponent)
}

func parseBased(s string, base int) (Decimal, error) {
	digits, rest := cutDigits(s, base)
	if digits == "" || rest != "" {
		return Decimal{}, strconv.ErrSyntax
	}
	if float64(len(strings.TrimLeft(digits, "0"))-1)*math.Log10(float64(base)) > MaxIntegerDigits {
		return Decimal{}, strconv.ErrRange
	}
	coefficient, _ := new(big.Int).SetString(digits, base)
	return DecimalFromBig(coefficient, 0), nil
}

func parseExponent(s string) (int, error) {
	if s == "" {
		return 0, nil
	}
	unsigned, negative := cutSign(s[1:])
	digits, rest := cutDigits(unsigned, 10)
	if lower(s[0]) != 'e' || digits == "" || rest != "" {
		return 0, strconv.ErrSyntax
	}
	exponent, err := strconv.ParseUint(digits, 10, 30)
	if err != nil {
		return 0, strconv.ErrRange
	}
	return signOf(negative) * int(exponent), nil
}

// decimalFromDigits returns the number whose coefficient is whole followed by fraction.
func decimalFromDigits(whole, fraction string, scale int) (Decimal, error) {
	if scale > MaxScale {
		return Decimal{}, strconv.ErrRange
	}
	if len(whole)+len(fraction) < len(powersOfTen) && scale >= 0 {
		return NewDecimal(digitsValue(whole)*powersOfTen[len(fraction)]+digitsValue(fraction), scale), nil
	}
	digits := strings.TrimLeft(whole+fraction, "0")
	if digits == "" {
		return NewDecimal(0, max(scale, 0)), nil
	}
	if len(digits)-scale > MaxIntegerDigits {
		return Decimal{}, strconv.ErrRange
	}
	coefficient, _ := new(big.Int).SetString(digits, 10)
	return DecimalFromBig(coefficient, scale), nil
}

func (d Decimal) String() string { return string(d.Append(make([]byte, 0, 24))) }

// Append appends d's text.
func (d Decimal) Append(dst []byte) []byte {
	switch d.form {
	case notANumber:
		return append(dst, "NaN"...)
	case plusInfinity:
		return append(dst, "Infinity"...)
	case minusInfinity:
		return append(dst, "-Infinity"...)
	}
	if d.Sign() < 0 {
		dst = append(dst, '-')
	}
	return placePoint(d.appendDigits(dst), len(dst), d.Scale())
}

// appendDigits appends the digits of the coefficient, without its sign.
func (d Decimal) appendDigits(dst []byte) []byte {
	if d.large != nil {
		return new(big.Int).Abs(d.large).Append(dst, 10)
	}
	return appendUnsigned(dst, magnitude(d.coefficient))
}

// placePoint turns the digits from dst[first] on into a number with scale of them after its point.
func placePoint(dst []byte, first, scale int) []byte {
	if scale == 0 {
		return dst
	}
	if missing := scale + 1 - (len(dst) - first); missing > 0 {
		dst = appendZeros(dst, missing)
		copy(dst[first+missing:], dst[first:])
		appendZeros(dst[:first], missing)
	}
	return slices.Insert(dst, len(dst)-scale, '.')
}

func appendZeros(dst []byte, n int) []byte {
	for range n {
		dst = append(dst, '0')
	}
	return dst
}

func trimZeros(digits []byte) []byte {
	for len(digits) > 0 && digits[len(digits)-1] == '0' {
		digits = digits[:len(digits)-1]
	}
	return digits
}

// The sign word of the binary format.
const (
	wirePositive      = 0x0000
	wireNegative      = 0x4000
	wireNaN           = 0xc000
	wirePlusInfinity  = 0xd000
	wireMinusInfinity = 0xf000
)

// appendBinary appends the count of base 10000 digits, the weight of the
// first, the sign, the scale and the digits, in 16 bits each.
func (d Decimal) appendBinary(dst []byte) []byte {
	var digits []byte
	weight, sign, scale := 0, wirePositive, d.Scale()
	switch {
	case d.IsNaN():
		sign = wireNaN
	case d.IsInf():
		// PostgreSQL sends this scale for the infinities, and ignores it on input.
		sign, scale = wirePlusInfinity, 32
		if d.Sign() < 0 {
			sign = wireMinusInfinity
		}
	case !d.IsZero():
		if weight = d.Weight(); d.Sign() < 0 {
			sign = wireNegative
		}
		digits = appendZeros(make([]byte, 0, 32), groupDigits*(weight+1)-d.Digits())
		digits = trimZeros(d.appendDigits(digits))
		digits = appendZeros(digits, -len(digits)&(groupDigits-1))
	}
	for _, word := range [...]int{len(digits) / groupDigits, weight, sign, scale} {
		dst = binary.BigEndian.AppendUint16(dst, uint16(word))
	}
	for ; len(digits) > 0; digits = digits[groupDigits:] {
		dst = binary.BigEndian.AppendUint16(dst, uint16(digitsValue(string(digits[:groupDigits]))))
	}
	return dst
}

func decimalFromBinary(data []byte) (Decimal, error) {
	const header = 8
	word := func(i int) int { return int(binary.BigEndian.Uint16(data[2*i:])) }
	if len(data) < header {
		return Decimal{}, errShortBinary
	}
	if err := checkSize(data, header+2*word(0)); err != nil {
		return Decimal{}, err
	}
	count, weight, sign, scale := word(0), int(int16(word(1))), word(2), word(3)
	switch {
	case sign == wireNaN:
		return DecimalNaN(), nil
	case sign == wirePlusInfinity || sign == wireMinusInfinity:
		return DecimalInf(signOf(sign == wireMinusInfinity)), nil
	case sign != wirePositive && sign != wireNegative:
		return Decimal{}, invalidBinaryNumeric("sign")
	case scale > MaxScale:
		return Decimal{}, invalidBinaryNumeric("scale")
	}
	for i := range count {
		if word(header/2+i) >= 1e4 {
			return Decimal{}, invalidBinaryNumeric("digit")
		}
	}
	d := joinGroups(data[header:])
	if sign == wireNegative {
		d = d.Neg()
	}
	if exact := groupDigits * (count - 1 - weight); exact >= 0 {
		d.scale = int32(exact)
	} else {
		d = d.Mul(NewDecimal(1, exact))
	}
	return d.Trunc(scale), nil
}

// joinGroups returns the integer with the given base 10000 digits. It works
// by halves, since one digit at a time would take quadratic time.
func joinGroups(groups []byte) Decimal {
	if count := len(groups) / 2; count > 4 {
		high, low := joinGroups(groups[:count/2*2]), joinGroups(groups[count/2*2:])
		return high.Mul(NewDecimal(1, -groupDigits*(count-count/2))).Add(low)
	}
	var x int64
	for ; len(groups) > 0; groups = groups[2:] {
		x = x*1e4 + int64(binary.BigEndian.Uint16(groups))
	}
	return Decimal{coefficient: x}
}

func invalidBinaryNumeric(part string) error {
	return sql.Errorf(sql.InvalidBinaryRepresentation, `invalid %s in external "numeric" value`, part)
}
