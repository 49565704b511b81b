package decimalmath

import (
	"math"
	"math/big"

	"github.com/weirdb/weir/sql/types"
)

// bitsFor returns a binary precision that holds so many digits, and guard digits.
func bitsFor(digits int) uint { return uint(max(digits, 0))*10/3 + 96 }

func powerOfTen(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }

func newFloat(bits uint) *big.Float { return new(big.Float).SetPrec(bits) }

func toFloat(d types.Decimal, bits uint) *big.Float {
	return newFloat(bits).Quo(new(big.Float).SetInt(d.Coefficient()), new(big.Float).SetInt(powerOfTen(d.Scale())))
}

// toDecimal rounds x at scale. It first rounds at a few digits more, so that a
// result which is exactly a half is not lost to the error of the binary form.
func toDecimal(x *big.Float, scale int) (types.Decimal, error) {
	const extra = 12
	x.Mul(x, new(big.Float).SetInt(powerOfTen(scale+extra)))
	coefficient, _ := x.Add(x, big.NewFloat(0.5*float64(x.Sign()))).Int(nil)
	return types.DecimalFromBig(coefficient, scale+extra).Round(scale).Checked()
}

// exp halves x until Taylor's series is quick, and squares the sum back.
func exp(x *big.Float) *big.Float {
	halvings := max(x.MantExp(nil), 0) + int(math.Sqrt(float64(x.Prec())))
	bits := x.Prec() + uint(halvings)
	small := new(big.Float).SetMantExp(x, -halvings)
	sum, term := newFloat(bits).SetInt64(1), newFloat(bits).SetInt64(1)
	for n := int64(1); term.Sign() != 0 && term.MantExp(nil) > -int(bits); n++ {
		sum.Add(sum, term.Quo(term.Mul(term, small), new(big.Float).SetInt64(n)))
	}
	for range halvings {
		sum.Mul(sum, sum)
	}
	return sum
}

// roughLog returns the natural logarithm of a positive x that may exceed a float64.
func roughLog(x *big.Float) float64 {
	mantissa := new(big.Float)
	twos := x.MantExp(mantissa)
	fraction, _ := mantissa.Float64()
	return math.Log(2*fraction) + float64(twos-1)*math.Ln2
}

// ln refines roughLog by Newton's method, which doubles the correct bits each time.
func ln(x *big.Float) *big.Float {
	y := big.NewFloat(roughLog(x))
	for correct := uint(30); correct < x.Prec(); correct *= 2 {
		y.SetPrec(min(2*correct, x.Prec()) + 32)
		ratio := newFloat(y.Prec()).Quo(x, exp(y))
		y.Add(y, ratio.Sub(ratio, big.NewFloat(1)))
	}
	return y
}

// raise returns x^n by repeated squaring. It changes x.
func raise(x *big.Float, n int64) *big.Float {
	result := newFloat(x.Prec()).SetInt64(1)
	if n < 0 {
		x, n = x.Quo(result, x), -n
	}
	for ; n > 0; n >>= 1 {
		if n&1 != 0 {
			result.Mul(result, x)
		}
		x.Mul(x, x)
	}
	return result
}
