package decimalmath

import (
	"math"
	"math/big"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr/precise"
	"github.com/weirdb/weir/sql/types"
)

// Errors for arguments outside a function's domain. The float functions share them.
var (
	ErrNegativeRoot = sql.Errorf(sql.InvalidArgumentForPowerFunction, "cannot take square root of a negative number")
	ErrLogOfZero    = sql.Errorf(sql.InvalidArgumentForLogarithm, "cannot take logarithm of zero")
	ErrNegativeLog  = sql.Errorf(sql.InvalidArgumentForLogarithm, "cannot take logarithm of a negative number")
	ErrZeroPower    = sql.Errorf(sql.InvalidArgumentForPowerFunction, "zero raised to a negative power is undefined")
	ErrComplexPower = sql.Errorf(sql.InvalidArgumentForPowerFunction, "a negative number raised to a non-integer power yields a complex result")
)

const (
	significantDigits = 16
	maxScale          = 1000
	// maxExponent bounds the x of e^x, as in PostgreSQL.
	maxExponent = 6000
)

var zero, one = types.Decimal{}, types.DecimalFromInt(1)

// scaleFor returns the scale of a result of about 10^weight.
func scaleFor(weight int, args ...types.Decimal) int {
	scale := significantDigits - weight
	for _, arg := range args {
		scale = max(scale, arg.Scale())
	}
	return min(scale, maxScale)
}

// Sqrt returns the square root of x.
func Sqrt(x types.Decimal) (types.Decimal, error) {
	switch {
	case x.Sign() < 0:
		return x, ErrNegativeRoot
	case !x.IsFinite():
		return x, nil
	}
	return x.Sqrt(scaleFor(2*x.Weight()+1, x)), nil
}

// Exp returns e^x.
func Exp(x types.Decimal) (types.Decimal, error) {
	switch rough := x.Float64(); {
	case x.IsInf() && x.Sign() < 0:
		return zero, nil
	case !x.IsFinite():
		return x, nil
	case rough >= maxExponent:
		return x, types.ErrNumericOverflow
	case rough <= -maxExponent:
		return zero.Round(maxScale), nil
	default:
		weight := int(rough * math.Log10E)
		scale := scaleFor(weight, x)
		return toDecimal(exp(toFloat(x, bitsFor(weight+scale))), scale)
	}
}

func checkLogarithm(args ...types.Decimal) (err error) {
	for _, x := range args {
		if x.Sign() < 0 {
			return ErrNegativeLog
		} else if x.IsZero() {
			err = ErrLogOfZero
		}
	}
	return err
}

// logWeight estimates the power of ten of the logarithm of a positive x.
func logWeight(x types.Decimal) int {
	switch distance := x.Sub(one).Abs(); {
	case distance.IsZero():
		return 0
	case distance.Cmp(types.NewDecimal(1, 1)) <= 0:
		return distance.Digits() - 1
	}
	return int(math.Log10(math.Abs(roughLog(toFloat(x, 64)))))
}

// Ln returns the natural logarithm of x.
func Ln(x types.Decimal) (types.Decimal, error) {
	if err := checkLogarithm(x); err != nil || !x.IsFinite() {
		return x, err
	}
	scale := scaleFor(logWeight(x), x)
	return toDecimal(ln(toFloat(x, bitsFor(scale))), scale)
}

// Log returns the logarithm of x to a base.
func Log(base, x types.Decimal) (types.Decimal, error) {
	switch err := checkLogarithm(base, x); {
	case base.IsNaN() || x.IsNaN() || err == nil && base.IsInf() && x.IsInf():
		return types.DecimalNaN(), nil
	case err != nil || x.IsInf():
		return x, err
	case base.IsInf():
		return zero, nil
	case base.Cmp(one) == 0:
		return x, types.ErrDivisionByZero
	}
	scale := scaleFor(logWeight(x)-logWeight(base), base, x)
	// A base near 1 has a tiny logarithm, whose error the division magnifies.
	bits := bitsFor(scale - 2*min(logWeight(base), 0))
	quotient := ln(toFloat(x, bits))
	return toDecimal(quotient.Quo(quotient, ln(toFloat(base, bits))), scale)
}

// Power returns x^y.
func Power(x, y types.Decimal) (types.Decimal, error) {
	whole := y.Trunc(0).Cmp(y) == 0
	switch {
	case x.IsZero() && y.Sign() < 0:
		return x, ErrZeroPower
	case x.Sign() < 0 && !whole:
		return x, ErrComplexPower
	case !x.IsFinite() || !y.IsFinite():
		return specialPower(x, y), nil
	}
	if n, fits := y.Int64(); whole && fits && n == int64(int32(n)) {
		return integerPower(x, y, n)
	}
	if x.IsZero() {
		return zero.Round(significantDigits), nil
	}
	result, err := generalPower(x.Abs(), y)
	return signed(result, x, y), err
}

// signed negates magnitude if x is negative and y odd.
func signed(magnitude, x, y types.Decimal) types.Decimal {
	if remainder, _ := y.Mod(types.DecimalFromInt(2)); x.Sign() < 0 && remainder.Abs().Cmp(one) == 0 {
		return magnitude.Neg()
	}
	return magnitude
}

func specialPower(x, y types.Decimal) types.Decimal {
	switch size := x.Abs().Cmp(one); {
	case x.Cmp(one) == 0 || y.IsZero():
		return one
	case x.IsNaN() || y.IsNaN():
		return types.DecimalNaN()
	case size == 0:
		return one
	case size != y.Sign():
		return zero
	}
	return signed(types.DecimalInf(1), x, y)
}

func integerPower(x, y types.Decimal, n int64) (types.Decimal, error) {
	weight := 0.0
	if !x.IsZero() {
		weight = float64(n) * roughLog10(x.Abs())
	}
	switch {
	case weight > types.MaxIntegerDigits:
		return x, types.ErrNumericOverflow
	case weight+1 < -maxScale:
		return zero.Round(maxScale), nil
	}
	scale := scaleFor(int(weight), x, y)
	if n == 2 {
		return x.Mul(x).Round(scale).Checked()
	}
	const exponentDigits = 10
	return toDecimal(raise(toFloat(x, bitsFor(int(weight)+scale+exponentDigits)), n), scale)
}

// roughLog10 is exact for powers of ten, where its rounding would change a scale.
func roughLog10(x types.Decimal) float64 {
	groups := 4 * x.Weight()
	leading := types.DecimalFromBig(x.Coefficient(), x.Scale()+groups)
	return precise.Log10(leading.Float64()) + float64(groups)
}

func generalPower(x, y types.Decimal) (types.Decimal, error) {
	exponent := func(digits int) *big.Float {
		bits := bitsFor(digits + max(y.Digits(), 0))
		product := ln(toFloat(x, bits))
		return product.Mul(product, toFloat(y, bits)).SetPrec(bitsFor(digits))
	}
	if x.Cmp(one) == 0 {
		return one.Round(scaleFor(0, x, y)), nil
	}
	// A huge y settles the matter, and would be slow to compute with.
	rough := math.Inf(x.Cmp(one) * y.Sign())
	if logWeight(x)+y.Digits() < 8 {
		rough, _ = exponent(0).Float64()
	}
	switch {
	case rough >= maxExponent:
		return x, types.ErrNumericOverflow
	case rough <= -maxExponent:
		return zero.Round(maxScale), nil
	}
	weight, err := powerWeight(x, y)
	if err != nil {
		return x, err
	}
	scale := scaleFor(weight, x, y)
	return toDecimal(exp(exponent(weight+scale)), scale)
}

// powerWeight estimates the decimal exponent of x^y. It rounds as coarsely as
// PostgreSQL does, since near a power of ten that decides the result's scale.
func powerWeight(x, y types.Decimal) (int, error) {
	const digits, log10E = 8, 0.434294481903252
	scale := max(digits-logWeight(x), 0)
	logarithm, err := toDecimal(ln(toFloat(x, bitsFor(scale+digits))), scale)
	return int(logarithm.Mul(y).Round(scale).Float64() * log10E), err
}
