package types

import (
	"bytes"
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/weirdb/weir/sql"
)

func floatBits(k Kind) int {
	if k == Float4 {
		return 32
	}
	return 64
}

func parseFloat(k Kind, text string) (float64, error) {
	number := trimSpace(text)
	unsigned, _ := cutSign(number)
	mantissaEnd := "eE"
	if _, base := cutBase(unsigned); base == 16 {
		if mantissaEnd = "pP"; !strings.ContainsAny(number, mantissaEnd) {
			number += "p0"
		}
	} else if strings.EqualFold(unsigned, "nan") {
		return math.NaN(), nil
	}
	x, err := strconv.ParseFloat(number, floatBits(k))
	if err != nil && !errors.Is(err, strconv.ErrRange) || strings.IndexByte(number, '_') >= 0 {
		return 0, invalidText(k, text)
	}
	if x == 0 {
		if end := strings.IndexAny(unsigned, mantissaEnd); end >= 0 {
			unsigned = unsigned[:end]
		}
		if strings.Trim(unsigned, "0.xX") != "" {
			err = strconv.ErrRange
		}
	}
	if err != nil {
		return 0, sql.Errorf(sql.NumericValueOutOfRange, `"%s" is out of range for type %s`, trimSpace(text), k)
	}
	return x, nil
}

// appendFloat prints the shortest text that reads back as x, unless extraDigits asks for rounding.
func appendFloat(dst []byte, k Kind, x float64, extraDigits int) []byte {
	size, precision := math.Abs(x), 15
	if k == Float4 {
		precision = 6
	}
	switch {
	case math.IsNaN(x):
		return append(dst, "NaN"...)
	case math.Signbit(x):
		dst = append(dst, '-')
	}
	if k == Float8 && extraDigits > 0 && size >= 1e-4 && size < 1e9 {
		// No two numbers of 15 digits are the same float, so one that reads back is the shortest.
		if scaled := int64(float64(size*1e6) + 0.5); float64(scaled)/1e6 == size {
			return appendMillionths(appendUint(dst, uint64(scaled)/1e6), uint64(scaled)%1e6)
		}
	}
	switch {
	case math.IsInf(size, 0):
		return append(dst, "Infinity"...)
	case extraDigits <= 0:
		return strconv.AppendFloat(dst, size, 'g', max(1, precision+extraDigits), floatBits(k))
	case size == 0 || size < float64(tenToThe[precision]) && (size >= 1e-4 || k == Float4 && float32(size) >= 1e-4):
		return strconv.AppendFloat(dst, size, 'f', -1, floatBits(k))
	}
	return appendScientific(dst, size, floatBits(k))
}

// appendScientific prints a positive x. Unlike Go, PostgreSQL never picks a
// text that lies halfway between two floats, as 1e+23 does.
func appendScientific(dst []byte, x float64, size int) []byte {
	start := len(dst)
	dst = strconv.AppendFloat(dst, x, 'e', -1, size)
	for decimals := max(0, bytes.IndexByte(dst[start:], 'e')-2); x > 1 && isHalfway(string(dst[start:]), x, size); {
		decimals++
		dst = strconv.AppendFloat(dst[:start], x, 'e', decimals, size)
	}
	return dst
}

func isHalfway(text string, x float64, size int) bool {
	value, _ := new(big.Rat).SetString(text)
	exact := new(big.Rat).SetFloat64(x)
	if value.Cmp(exact) == 0 {
		return false
	}
	mirrored := value.Sub(value.Add(value, value), exact)
	if size == 32 {
		_, isFloat := mirrored.Float32()
		return isFloat
	}
	_, isFloat := mirrored.Float64()
	return isFloat
}
