package aggregate

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/weirdb/weir/sql/types"
)

func init() {
	for name, form := range map[string]spread{
		"var_pop": {}, "var_samp": {sample: 1}, "variance": {sample: 1},
		"stddev_pop": {root: true}, "stddev_samp": {sample: 1, root: true}, "stddev": {sample: 1, root: true},
	} {
		defineEach("int2 int4 int8 numeric", name+"($) numeric", form.buildExact)
		defineEach("float4 float8", name+"($) float8", form.buildFloat)
	}
}

// A spread is one of the variances and standard deviations.
type spread struct {
	// sample is 1 for the sample forms, which divide by one less than the count.
	sample int64
	root   bool
}

func (s spread) buildFloat(r *request) finisher {
	momentsOf := r.moments()
	return r.unlessEmpty(func(c *cells, i int, rows int64, out *types.Vector) error {
		m, err := momentsOf(c, i)
		if rows <= s.sample {
			out.SetNull(i)
		} else if out.Floats[i] = m.squares[0] / float64(rows-s.sample); s.root {
			out.Floats[i] = math.Sqrt(out.Floats[i])
		}
		return err
	})
}

func (s spread) buildExact(r *request) finisher {
	total, squares := r.exactSum(), r.squareSum()
	return r.unlessEmpty(func(c *cells, i int, rows int64, out *types.Vector) (err error) {
		if rows <= s.sample {
			out.SetNull(i)
		} else {
			out.Decimals[i], err = s.exact(rows, total(c, i), squares(c, i))
		}
		return err
	})
}

func (s spread) exact(rows int64, sum, squares types.Decimal) (types.Decimal, error) {
	if !sum.IsFinite() {
		return types.DecimalNaN(), nil
	}
	n := types.DecimalFromInt(rows)
	numerator := n.Mul(squares).Sub(sum.Mul(sum))
	if numerator.Sign() <= 0 {
		return types.Decimal{}, nil
	}
	denominator := n.Mul(types.DecimalFromInt(rows - s.sample))
	scale := numerator.QuotientScale(denominator)
	variance, err := numerator.DivRound(denominator, scale)
	if err == nil && s.root {
		variance = variance.Sqrt(scale)
	}
	return variance, err
}

// squareSum returns the means to read the exact sum of the squares of r's integers or numerics.
func (r *request) squareSum() func(c *cells, i int) types.Decimal {
	if r.argType().Class() == types.Decimals {
		return r.decimalSum("numeric squares", true)
	}
	return intSquares(r.state("integer squares", len(uint192{}), func(at place) accumulator { return intSquares(at) })).total
}

// A uint192 holds the squares of 2^64 rows, low word first.
type uint192 [3]uint64

func (x *uint192) add(y uint192) {
	var carry uint64
	x[0], carry = bits.Add64(x[0], y[0], 0)
	x[1], carry = bits.Add64(x[1], y[1], carry)
	x[2] += y[2] + carry
}

type intSquares place

func (a intSquares) of(e entry) *uint192 {
	return (*uint192)(e.words(a.word + len(uint192{}))[a.word:])
}

func (a intSquares) add(c *cells, args []*types.Vector) error {
	for i, e := range c.entries {
		x := args[0].Ints[i]
		magnitude := uint64(max(x, -x))
		high, low := bits.Mul64(magnitude, magnitude)
		a.of(e).add(uint192{low, high})
	}
	return nil
}

func (a intSquares) merge(c, from *cells) {
	for i, e := range c.entries {
		a.of(e).add(*a.of(from.entries[i]))
	}
}

func (a intSquares) negate(c *cells) {
	for _, e := range c.entries {
		x := a.of(e)
		*x = uint192{^x[0], ^x[1], ^x[2]}
		x.add(uint192{1})
	}
}

func (a intSquares) total(c *cells, i int) types.Decimal {
	x, whole := a.of(c.entries[i]), new(big.Int)
	for k := len(x) - 1; k >= 0; k-- {
		whole.Lsh(whole, 64).Add(whole, new(big.Int).SetUint64(x[k]))
	}
	return types.DecimalFromBig(whole, 0)
}
