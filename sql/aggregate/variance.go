package aggregate

import (
	"math"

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
	state := r.moments()
	return r.unlessEmpty(func(c *cells, i int, rows int64, out *types.Vector) error {
		m, err := state.read(c.entries[i])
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
			out.Decimals[i], err = s.exact(rows, total(c, i), squares.total(c, i))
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

// A squareSum keeps the exact sum of the squares of integers or numerics.
type squareSum struct{ decimalSum }

func (r *request) squareSum() squareSum {
	return squareSum{decimalSum(r.state("sum of squares", 0, func(at place) accumulator { return squareSum{decimalSum(at)} }))}
}

func (a squareSum) add(c *cells, args []*types.Vector) error {
	for i := range c.entries {
		var value types.Decimal
		if len(args[0].Ints) > 0 {
			value = types.DecimalFromInt(args[0].Ints[i])
		} else {
			value = args[0].Decimals[i]
		}
		total := change[decimalTotal](c, i, place(a.decimalSum))
		total.Decimal = total.Add(value.Mul(value))
	}
	return nil
}
