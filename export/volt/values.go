package volt

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"math"
	"strconv"
	"time"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/sql/types"
)

const decimalPlaces = 12

// A printer appends value i of a vector.
type printer func(dst []byte, v *types.Vector, i int) []byte

func (p printer) orNull(dst []byte, v *types.Vector, i int) []byte {
	if v.IsNull(i) {
		return append(dst, "NULL"...)
	}
	return p(dst, v, i)
}

func printers(config *deploy.Volt, columns []types.Column) []printer {
	list := make([]printer, len(columns))
	for i, column := range columns {
		list[i] = printerOf(config, column.Type)
	}
	return list
}

// printerOf prints a type as Volt does, or as PostgreSQL does if Volt lacks it.
func printerOf(config *deploy.Volt, t types.Type) printer {
	switch {
	case t.Is(types.Float4):
		return func(dst []byte, v *types.Vector, i int) []byte { return appendFloat(dst, v.Floats[i], 32) }
	case t.Is(types.Float8):
		return func(dst []byte, v *types.Vector, i int) []byte { return appendFloat(dst, v.Floats[i], 64) }
	case t.Is(types.Numeric):
		return appendDecimal
	case t.Is(types.Timestamp), t.Is(types.Timestamptz):
		return timestampPrinter(cmp.Or(config.Zone, time.UTC))
	case t.Is(types.Bytea) && config.Base64:
		return func(dst []byte, v *types.Vector, i int) []byte {
			return base64.StdEncoding.AppendEncode(dst, []byte(v.Strings[i]))
		}
	case t.Is(types.Bytea):
		return appendHex
	default:
		return func(dst []byte, v *types.Vector, i int) []byte { return v.Text(dst, i, nil) }
	}
}

// appendFloat prints as Java does: always with a fraction, and with an exponent outside 0.001 to 10,000,000.
func appendFloat(dst []byte, x float64, bits int) []byte {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return append(dst, "NaN"...)
	case math.IsInf(x, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(x, -1):
		return append(dst, "-Infinity"...)
	case size == 0 || size >= 1e-3 && size < 1e7:
		return withFraction(strconv.AppendFloat(dst, x, 'f', -1, bits), len(dst))
	}
	var buffer [32]byte
	mantissa, exponent, _ := bytes.Cut(strconv.AppendFloat(buffer[:0], x, 'E', -1, bits), []byte("E"))
	dst = append(withFraction(append(dst, mantissa...), len(dst)), 'E')
	if exponent[0] == '-' {
		dst = append(dst, '-')
	}
	return append(dst, bytes.TrimLeft(exponent[1:], "0")...)
}

func withFraction(dst []byte, start int) []byte {
	if bytes.IndexByte(dst[start:], '.') < 0 {
		return append(dst, ".0"...)
	}
	return dst
}

func appendDecimal(dst []byte, v *types.Vector, i int) []byte {
	d := v.Decimals[i]
	if d.Scale() > decimalPlaces {
		d = d.Round(decimalPlaces)
	}
	if dst = d.Append(dst); !d.IsFinite() {
		return dst
	}
	if d.Scale() <= 0 {
		dst = append(dst, '.')
	}
	return append(dst, "000000000000"[max(d.Scale(), 0):]...)
}

// timestampPrinter takes a timestamp without a zone to be in UTC, as all of Volt's are.
func timestampPrinter(zone *time.Location) printer {
	return func(dst []byte, v *types.Vector, i int) []byte {
		if types.IsInfinite(v.Ints[i]) {
			return v.Text(dst, i, nil)
		}
		return types.ToTime(v.Ints[i]).In(zone).AppendFormat(dst, "2006-01-02 15:04:05.000")
	}
}

func appendHex(dst []byte, v *types.Vector, i int) []byte {
	const digits = "0123456789ABCDEF"
	for _, c := range []byte(v.Strings[i]) {
		dst = append(dst, digits[c>>4], digits[c&15])
	}
	return dst
}
