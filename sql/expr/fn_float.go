package expr

import (
	"math"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr/decimalmath"
	"github.com/weirdb/weir/sql/expr/precise"
	"github.com/weirdb/weir/sql/types"
)

var (
	errOverflow   = sql.Errorf(sql.NumericValueOutOfRange, "value out of range: overflow")
	errUnderflow  = sql.Errorf(sql.NumericValueOutOfRange, "value out of range: underflow")
	errInputRange = sql.Errorf(sql.NumericValueOutOfRange, "input is out of range")
)

func init() {
	defineFloatOperators[float32]("(float4, float4) float4")
	for _, operands := range []string{"(float4, float8)", "(float8, float4)", "(float8, float8)"} {
		defineFloatOperators[float64](operands + " float8")
	}
	mathematical.defineEach("float4 float8", "-($) $", Fn1(func(x float64) float64 { return -x }))
	mathematical.defineEach("float4 float8", "+($) $", Fn1(identity[float64]))
	mathematical.defineEach("@ abs", "$(float4) float4", Fn1(math.Abs))
	mathematical.defineEach("^ pow power", "$(float8, float8) float8", Try2(power))
	mathematical.Define("pi() float8", PerRow(func(*Row) (float64, error) { return math.Pi, nil }))
	mathematical.Define("width_bucket(float8, float8, float8, int4) int4", PerRow(floatBucket))
	for names, impl := range map[string]Impl{
		"@ abs":        Fn1(math.Abs),
		"ceil ceiling": Fn1(math.Ceil),
		"floor":        Fn1(math.Floor),
		"round":        Fn1(math.RoundToEven),
		"trunc":        Fn1(math.Trunc),
		"sign":         Fn1(floatSign),
		"|/ sqrt":      Try1(squareRoot),
		"||/ cbrt":     Fn1(math.Cbrt),
		"exp":          Try1(exponential),
		"ln":           Try1(logarithm(precise.Log)),
		"log log10":    Try1(logarithm(precise.Log10)),
		"degrees":      Try1(func(x float64) (float64, error) { return divideFloats[float64](x, radiansPerDegree) }),
		"radians":      Try1(func(x float64) (float64, error) { return multiplyFloats[float64](x, radiansPerDegree) }),
		"erf":          Fn1(math.Erf),
		"erfc":         Fn1(math.Erfc),
		"gamma":        Try1(gamma),
		"lgamma":       Try1(logGamma),
	} {
		mathematical.defineEach(names, "$(float8) float8", impl)
	}
}

// defineFloatOperators defines arithmetic that rounds its results to F.
func defineFloatOperators[F float32 | float64](operands string) {
	mathematical.Define("+"+operands, checked(addAllFloats[F](1), func(a, b float64) (float64, error) { return addFloats[F](a, b) }))
	mathematical.Define("-"+operands, checked(addAllFloats[F](-1), func(a, b float64) (float64, error) { return addFloats[F](a, -b) }))
	mathematical.Define("*"+operands, checked(multiplyAllFloats[F], multiplyFloats[F]))
	mathematical.Define("/"+operands, checked(divideAllFloats[F], divideFloats[F]))
}

// isFinite relies on an infinity times zero being NaN.
func isFinite(x float64) bool { return x*0 == 0 }

func isInf(x float64) bool { return math.IsInf(x, 0) }

func addAllFloats[F float32 | float64](sign float64) func(a, b, out []float64) bool {
	return func(a, b, out []float64) bool {
		a, b = a[:len(out)], b[:len(out)]
		for i := range out {
			if out[i] = float64(F(a[i] + sign*b[i])); !isFinite(out[i]) {
				return false
			}
		}
		return true
	}
}

func multiplyAllFloats[F float32 | float64](a, b, out []float64) bool {
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		if out[i] = float64(F(a[i] * b[i])); !isFinite(out[i]) || out[i] == 0 && a[i] != 0 && b[i] != 0 {
			return false
		}
	}
	return true
}

func divideAllFloats[F float32 | float64](a, b, out []float64) bool {
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		if out[i] = float64(F(a[i] / b[i])); !isFinite(out[i]) || out[i] == 0 && a[i] != 0 {
			return false
		}
	}
	return true
}

// checkFloat fails on an infinite or a zero result that the arguments do not explain.
func checkFloat(result float64, mayBeInfinite, mayBeZero bool) (float64, error) {
	switch {
	case isInf(result) && !mayBeInfinite:
		return 0, errOverflow
	case result == 0 && !mayBeZero:
		return 0, errUnderflow
	}
	return result, nil
}

func addFloats[F float32 | float64](a, b float64) (float64, error) {
	return checkFloat(float64(F(a+b)), isInf(a) || isInf(b), true)
}

func multiplyFloats[F float32 | float64](a, b float64) (float64, error) {
	return checkFloat(float64(F(a*b)), isInf(a) || isInf(b), a == 0 || b == 0)
}

func divideFloats[F float32 | float64](a, b float64) (float64, error) {
	if b == 0 && !math.IsNaN(a) {
		return 0, types.ErrDivisionByZero
	}
	return checkFloat(float64(F(a/b)), isInf(a), a == 0 || isInf(b))
}

func floatSign(x float64) float64 {
	if x > 0 || x < 0 {
		return math.Copysign(1, x)
	}
	return 0
}

func squareRoot(x float64) (float64, error) {
	if x < 0 {
		return 0, decimalmath.ErrNegativeRoot
	}
	return math.Sqrt(x), nil
}

func exponential(x float64) (float64, error) { return checkFloat(precise.Exp(x), isInf(x), isInf(x)) }

func logarithm(log func(float64) float64) func(float64) (float64, error) {
	return func(x float64) (float64, error) {
		switch {
		case x == 0:
			return 0, decimalmath.ErrLogOfZero
		case x < 0:
			return 0, decimalmath.ErrNegativeLog
		}
		return log(x), nil
	}
}

func power(x, y float64) (float64, error) {
	switch {
	case x == 0 && y < 0:
		return 0, decimalmath.ErrZeroPower
	case x < 0 && math.Floor(y) != y && !math.IsNaN(y):
		return 0, decimalmath.ErrComplexPower
	}
	infinite := isInf(x) || isInf(y)
	return checkFloat(precise.Pow(x, y), infinite, infinite || x == 0)
}

func gamma(x float64) (float64, error) {
	result := math.Gamma(x)
	if math.IsNaN(result) && !math.IsNaN(x) {
		return 0, errOverflow
	}
	return checkFloat(result, x > math.MaxFloat64, false)
}

func logGamma(x float64) (float64, error) {
	result, _ := math.Lgamma(x)
	switch size := math.Abs(x); {
	case isInf(x):
		result = math.Inf(1)
	case size < 1e-300: // Go's logarithm is wrong for subnormal numbers.
		result = -precise.Log(size)
	}
	return checkFloat(result, isInf(x), true)
}

// checkBuckets validates the arguments of width_bucket.
func checkBuckets(count int64, anyNaN, infiniteBound, equalBounds bool) error {
	problem := ""
	switch {
	case count <= 0:
		problem = "count must be greater than zero"
	case anyNaN:
		problem = "operand, lower bound, and upper bound cannot be NaN"
	case infiniteBound:
		problem = "lower and upper bounds must be finite"
	case equalBounds:
		problem = "lower bound cannot equal upper bound"
	default:
		return nil
	}
	return sql.Errorf(sql.InvalidArgumentForWidthBucketFunction, "%s", problem)
}

func floatBucket(r *Row) (int64, error) {
	x, low, high, count := r.Float(0), r.Float(1), r.Float(2), r.Int(3)
	anyNaN := math.IsNaN(x) || math.IsNaN(low) || math.IsNaN(high)
	if err := checkBuckets(count, anyNaN, isInf(low) || isInf(high), low == high); err != nil {
		return 0, err
	}
	if low > high {
		x, low, high = -x, -low, -high
	}
	switch {
	case x < low:
		return 0, nil
	case x >= high:
		return int4.check(count + 1)
	case isInf(high - low):
		x, low, high = x/2, low/2, high/2
	}
	return min(int64(float64(count)*((x-low)/(high-low))), count-1) + 1, nil
}
