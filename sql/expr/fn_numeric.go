package expr

import (
	"math/big"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr/decimalmath"
	"github.com/weirdb/weir/sql/types"
)

type decimal = types.Decimal

func init() {
	for names, impl := range map[string]Impl{
		"+":           Try2(func(a, b decimal) (decimal, error) { return a.Add(b).Checked() }),
		"-":           Try2(func(a, b decimal) (decimal, error) { return a.Sub(b).Checked() }),
		"*":           Try2(func(a, b decimal) (decimal, error) { return a.Mul(b).Checked() }),
		"/":           Try2(decimal.Div),
		"% mod":       Try2(decimal.Mod),
		"div":         Try2(decimal.DivTrunc),
		"^ pow power": slow2(decimalmath.Power),
		"log":         slow2(decimalmath.Log),
		"gcd":         Fn2(decimalGCD),
		"lcm":         Try2(decimalLCM),
	} {
		mathematical.defineEach(names, "$(numeric, numeric) numeric", impl)
	}
	for names, impl := range map[string]Impl{
		"+":            Fn1(identity[decimal]),
		"-":            Fn1(decimal.Neg),
		"@ abs":        Fn1(decimal.Abs),
		"ceil ceiling": Fn1(decimal.Ceil),
		"floor":        Fn1(decimal.Floor),
		"sqrt":         slow1(decimalmath.Sqrt),
		"exp":          slow1(decimalmath.Exp),
		"ln":           slow1(decimalmath.Ln),
		"log log10":    slow1(func(d decimal) (decimal, error) { return decimalmath.Log(types.DecimalFromInt(10), d) }),
		"sign":         Fn1(decimalSign),
		"trim_scale":   Fn1(decimal.Trim),
	} {
		mathematical.defineEach(names, "$(numeric) numeric", impl)
	}
	f := mathematical
	f.Define("round(numeric, int4=0) numeric", Try2(func(d decimal, scale int64) (decimal, error) { return d.Round(int(scale)).Checked() }))
	f.Define("trunc(numeric, int4=0) numeric", Fn2(func(d decimal, scale int64) decimal { return d.Trunc(int(scale)) }))
	f.Define("scale(numeric) int4", Try1(scaleOf))
	f.Define("min_scale(numeric) int4", Try1(func(d decimal) (int64, error) { return scaleOf(d.Trim()) }))
	f.Define("factorial(int8) numeric", slow1(factorial))
	f.Define("width_bucket(numeric, numeric, numeric, int4) int4", PerRow(decimalBucket))
}

func decimalSign(d decimal) decimal {
	if d.IsNaN() {
		return d
	}
	return types.DecimalFromInt(int64(d.Sign()))
}

func scaleOf(d decimal) (int64, error) {
	if !d.IsFinite() {
		return 0, ErrNull
	}
	return int64(d.Scale()), nil
}

func decimalGCD(a, b decimal) decimal {
	if !a.IsFinite() || !b.IsFinite() {
		return types.DecimalNaN()
	}
	scale := max(a.Scale(), b.Scale())
	return types.DecimalFromBig(new(big.Int).GCD(nil, nil, a.Round(scale).Coefficient(), b.Round(scale).Coefficient()), scale)
}

func decimalLCM(a, b decimal) (decimal, error) {
	divisor := decimalGCD(a, b)
	if divisor.IsZero() {
		return divisor, nil
	}
	times, err := a.DivTrunc(divisor)
	if err != nil {
		return times, err
	}
	return times.Mul(b).Abs().Round(divisor.Scale()).Checked()
}

func factorial(n int64) (decimal, error) {
	const largest = 32177 // whose factorial is a numeric
	switch {
	case n < 0:
		return decimal{}, sql.Errorf(sql.NumericValueOutOfRange, "factorial of a negative number is undefined")
	case n > largest:
		return decimal{}, types.ErrNumericOverflow
	}
	return types.DecimalFromBig(new(big.Int).MulRange(1, n), 0), nil
}

func decimalBucket(r *Row) (int64, error) {
	x, low, high, count := r.Decimal(0), r.Decimal(1), r.Decimal(2), r.Int(3)
	if err := checkBuckets(count, x.IsNaN() || low.IsNaN() || high.IsNaN(), low.IsInf() || high.IsInf(), low.Cmp(high) == 0); err != nil {
		return 0, err
	}
	switch direction := high.Cmp(low); {
	case x.Cmp(low) == -direction:
		return 0, nil
	case x.Cmp(high) != -direction:
		return int4.check(count + 1)
	}
	below, err := x.Sub(low).Mul(types.DecimalFromInt(count)).DivTrunc(high.Sub(low))
	buckets, _ := below.Int64() // It is less than count.
	return buckets + 1, err
}
