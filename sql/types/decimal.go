package types

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"strconv"

	"github.com/weirdb/weir/sql"
)

// The bounds of the numeric type.
const (
	MaxIntegerDigits = 131072
	MaxScale         = 16383
)

// Errors of arithmetic.
var (
	ErrDivisionByZero  = sql.Errorf(sql.DivisionByZero, "division by zero")
	ErrNumericOverflow = sql.Errorf(sql.NumericValueOutOfRange, "value overflows numeric format")
)

// A Decimal is a numeric value: a coefficient with scale digits after the
// point. The zero Decimal is 0, and values are immutable.
//
// The scale is never negative. The coefficient is in large only if its
// magnitude exceeds math.MaxInt64, so most arithmetic does not allocate.
type Decimal struct {
	coefficient int64
	scale       int32
	form        form
	large       *big.Int
}

// A form tells finite values from the others. Forms are numbered in sort order.
type form int8

const (
	minusInfinity form = iota - 1
	finite
	plusInfinity
	notANumber
)

// DecimalNaN returns NaN, which equals itself and sorts above all other values.
func DecimalNaN() Decimal { return Decimal{form: notANumber} }

// DecimalInf returns the infinity that has the sign of sign.
func DecimalInf(sign int) Decimal {
	if sign < 0 {
		return Decimal{form: minusInfinity}
	}
	return Decimal{form: plusInfinity}
}

// DecimalFromInt returns x with scale 0.
func DecimalFromInt(x int64) Decimal { return NewDecimal(x, 0) }

// NewDecimal returns coefficient × 10^-scale. A negative scale becomes 0.
func NewDecimal(coefficient int64, scale int) Decimal {
	if scale < 0 || coefficient == math.MinInt64 {
		return unusualDecimal(coefficient, scale)
	}
	return Decimal{coefficient: coefficient, scale: int32(scale)}
}

func unusualDecimal(coefficient int64, scale int) Decimal {
	if scale < 0 {
		if x, ok := shiftedSmall(coefficient, -scale); ok {
			return Decimal{coefficient: x}
		}
	}
	return DecimalFromBig(big.NewInt(coefficient), scale)
}

// DecimalFromBig is NewDecimal for any coefficient, which must not change afterwards.
func DecimalFromBig(coefficient *big.Int, scale int) Decimal {
	if scale < 0 {
		coefficient, scale = shiftedBig(coefficient, -scale), 0
	}
	if coefficient.BitLen() < 64 {
		return Decimal{coefficient: coefficient.Int64(), scale: int32(scale)}
	}
	return Decimal{large: coefficient, scale: int32(scale)}
}

// DecimalFromFloat converts as a cast does: to 15 significant digits if
// bitSize is 64, and to 6 if it is 32.
func DecimalFromFloat(x float64, bitSize int) Decimal {
	d, _ := ParseDecimal(strconv.FormatFloat(x, 'g', reliableDigits(bitSize), 64)) // Every float is a valid numeric.
	return d
}

// reliableDigits returns how many decimal digits survive a trip through a float.
func reliableDigits(bitSize int) int {
	if bitSize == 32 {
		return 6
	}
	return 15
}

// Small returns the coefficient, if d is finite and that fits in an int64.
func (d Decimal) Small() (coefficient int64, ok bool) { return d.coefficient, d.isSmall() }

func (d Decimal) isSmall() bool { return d.large == nil && d.form == finite }

// Coefficient returns d × 10^Scale, for a finite d. The caller must not change it.
func (d Decimal) Coefficient() *big.Int {
	if d.large != nil {
		return d.large
	}
	return big.NewInt(d.coefficient)
}

// Scale returns the number of digits after the point.
func (d Decimal) Scale() int { return int(d.scale) }

// IsNaN reports whether d is NaN.
func (d Decimal) IsNaN() bool { return d.form == notANumber }

// IsInf reports whether d is one of the infinities.
func (d Decimal) IsInf() bool { return d.form == plusInfinity || d.form == minusInfinity }

// IsFinite reports whether d is neither NaN nor an infinity.
func (d Decimal) IsFinite() bool { return d.form == finite }

// IsZero reports whether d is 0, at any scale.
func (d Decimal) IsZero() bool { return d.isSmall() && d.coefficient == 0 }

// Sign returns -1, 0 or 1. It is 1 for NaN.
func (d Decimal) Sign() int {
	switch {
	case d.form != finite:
		return min(int(d.form), 1)
	case d.large != nil:
		return d.large.Sign()
	default:
		return cmp.Compare(d.coefficient, 0)
	}
}

// Cmp returns -1, 0 or 1 as d is below, equal to or above e.
func (d Decimal) Cmp(e Decimal) int {
	if d.form != finite || e.form != finite {
		return cmp.Compare(d.form, e.form)
	}
	if x, y, ok := alignSmall(d, e); ok {
		return cmp.Compare(x, y)
	}
	x, y := alignBig(d, e)
	return x.Cmp(y)
}

// sharesScale reports whether d and e are small and have one scale, so that their coefficients can stand for them.
func (d *Decimal) sharesScale(e *Decimal) bool {
	return d.scale == e.scale && d.form|e.form == finite && d.large == nil && e.large == nil
}

// ExceedsAtScale reports whether d and e are small, have one scale, and sign × d is above sign × e.
func (d *Decimal) ExceedsAtScale(e *Decimal, sign int) bool {
	return d.sharesScale(e) && int64(sign)*d.coefficient > int64(sign)*e.coefficient
}

// AddAtScale adds e to d and reports true, if they and their sum are small and have one scale.
func (d *Decimal) AddAtScale(e *Decimal) bool {
	sum := d.coefficient + e.coefficient
	if !d.sharesScale(e) || (sum^d.coefficient)&(sum^e.coefficient) < 0 || sum == math.MinInt64 {
		return false
	}
	d.coefficient = sum
	return true
}

// Float64 returns the nearest float, which is infinite or 0 if d is out of range.
func (d Decimal) Float64() float64 {
	if d.isSmall() && magnitude(d.coefficient) <= 1<<53 && int(d.scale) < len(floatPowersOfTen) {
		return float64(d.coefficient) / floatPowersOfTen[d.scale]
	}
	x, _ := strconv.ParseFloat(d.String(), 64) // On overflow it returns the infinity.
	return x
}

// Int64 returns d rounded to an integer, if that is in range.
func (d Decimal) Int64() (int64, bool) {
	if d = d.Round(0); d.large != nil {
		return d.large.Int64(), d.large.IsInt64()
	}
	return d.Small()
}

// Digits returns the number of digits before the point of a finite d: 3 for
// 123.4, 0 for 0.5 and for 0, and -1 for 0.05.
func (d Decimal) Digits() int {
	switch {
	case d.IsZero():
		return 0
	case d.large == nil:
		return digitCount(magnitude(d.coefficient)) - d.Scale()
	}
	digits := int(float64(d.large.BitLen()) * math.Log10(2))
	if d.large.CmpAbs(bigPowerOfTen(digits)) >= 0 {
		digits++
	}
	return digits - d.Scale()
}

// Checked returns d, or an error if it is too large for the numeric type. Add,
// Sub, Mul and Round leave this to their callers, so that merging sums cannot fail.
func (d Decimal) Checked() (Decimal, error) {
	if d.large != nil && d.large.BitLen() > 3*MaxIntegerDigits && d.Digits() > MaxIntegerDigits {
		return Decimal{}, ErrNumericOverflow
	}
	return d, nil
}

// Fit returns d as a numeric(precision, scale).
func (d Decimal) Fit(precision, scale int) (Decimal, error) {
	d = d.Round(scale)
	room := precision - scale
	if !d.IsInf() && (d.IsNaN() || d.IsZero() || d.Digits() <= room) {
		return d, nil
	}
	need := "must round to an absolute value less than 10^" + strconv.Itoa(room)
	if d.IsInf() {
		need = "cannot hold an infinite value"
	} else if room == 0 {
		need = "must round to an absolute value less than 1"
	}
	return Decimal{}, sql.Errorf(sql.NumericValueOutOfRange, "numeric field overflow").
		WithDetail("A field with precision %d, scale %d %s.", precision, scale, need)
}

var powersOfTen = [...]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}

// floatPowersOfTen are those that a float64 holds exactly.
var floatPowersOfTen = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// commonBigPowers covers the scales of everyday products and quotients.
var commonBigPowers = func() (powers [80]*big.Int) {
	powers[0] = big.NewInt(1)
	for n := 1; n < len(powers); n++ {
		powers[n] = new(big.Int).Mul(powers[n-1], big.NewInt(10))
	}
	return powers
}()

func bigPowerOfTen(n int) *big.Int {
	if n < len(commonBigPowers) {
		return commonBigPowers[n]
	}
	return new(big.Int).Exp(commonBigPowers[1], big.NewInt(int64(n)), nil)
}

func magnitude(x int64) uint64 {
	if x < 0 {
		return -uint64(x)
	}
	return uint64(x)
}

// digitCount returns the number of decimal digits of x, at most 1<<63. It is 0 for 0.
func digitCount(x uint64) int {
	n := bits.Len64(x) * 1233 >> 12 // 1233/4096 is just under log10(2).
	if n < len(powersOfTen) && x >= uint64(powersOfTen[n]) {
		n++
	}
	return n
}

// shiftedSmall returns x × 10^n, if that fits.
func shiftedSmall(x int64, n int) (int64, bool) {
	if n >= len(powersOfTen) {
		return 0, x == 0
	}
	return MulInt64(x, powersOfTen[n])
}

func shiftedBig(x *big.Int, n int) *big.Int {
	if n == 0 {
		return x
	}
	return new(big.Int).Mul(x, bigPowerOfTen(n))
}

// alignSmall returns the coefficients of d and e at the larger of their scales, if they fit.
func alignSmall(d, e Decimal) (x, y int64, ok bool) {
	x, y, ok = d.coefficient, e.coefficient, d.isSmall() && e.isSmall()
	if ok && d.scale < e.scale {
		x, ok = shiftedSmall(x, int(e.scale-d.scale))
	} else if ok && d.scale > e.scale {
		y, ok = shiftedSmall(y, int(d.scale-e.scale))
	}
	return x, y, ok
}

func alignBig(d, e Decimal) (x, y *big.Int) {
	scale := max(d.Scale(), e.Scale())
	return shiftedBig(d.Coefficient(), scale-d.Scale()), shiftedBig(e.Coefficient(), scale-e.Scale())
}
