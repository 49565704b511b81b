package aggregate

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

func init() {
	defineWithCondition("int2 int4", "sum($) int8", buildSmallIntSum)
	defineWithCondition("int8 numeric", "sum($) numeric", buildExactSum)
	defineWithCondition("float4 float8", "sum($) $", buildFloatSum)
	defineWithCondition("interval", "sum($) $", buildSpanSum)

	defineWithCondition("int2 int4 int8 numeric", "avg($) numeric", buildExactAverage)
	defineWithCondition("float4 float8", "avg($) float8", buildFloatAverage)
	defineWithCondition("interval", "avg($) $", buildSpanAverage)
}

func buildSmallIntSum(r *request) finisher {
	sum := r.intSum()
	return r.unlessEmpty(func(c *cells, i int, _ int64, out *types.Vector) error {
		var fits bool
		if out.Ints[i], fits = sum.total(c.entries[i]).int64(); !fits {
			return sql.Errorf(sql.NumericValueOutOfRange, "bigint out of range")
		}
		return nil
	})
}

// exactSum returns the means to read the sum of r's integers or numerics.
func (r *request) exactSum() func(c *cells, i int) types.Decimal {
	if r.argType().Class() == types.Decimals {
		return r.decimalSum("numeric sum", false)
	}
	sum := r.intSum()
	return func(c *cells, i int) types.Decimal { return sum.total(c.entries[i]).decimal() }
}

func buildExactSum(r *request) finisher {
	total := r.exactSum()
	return r.unlessEmpty(func(c *cells, i int, _ int64, out *types.Vector) (err error) {
		out.Decimals[i], err = total(c, i).Checked()
		return err
	})
}

func buildExactAverage(r *request) finisher {
	total := r.exactSum()
	return r.average(func(c *cells, i int, rows int64, out *types.Vector) (err error) {
		out.Decimals[i], err = total(c, i).Div(types.DecimalFromInt(rows))
		return err
	})
}

func buildFloatSum(r *request) finisher {
	single := r.argType().Is(types.Float4)
	if r.use != Retractable {
		sum, count := r.roundedSum(single), r.count()
		return func(c *cells, out *types.Vector, _ *expr.Env) error { return sum.totals(c, count, out) }
	}
	sum := r.floatSum(single)
	return r.unlessEmpty(func(c *cells, i int, _ int64, out *types.Vector) (err error) {
		out.Floats[i], err = sum(c, i)
		return err
	})
}

func buildFloatAverage(r *request) finisher {
	sum := r.floatSum(false)
	return r.average(func(c *cells, i int, rows int64, out *types.Vector) error {
		total, err := sum(c, i)
		out.Floats[i] = positiveZero(total) / float64(rows)
		return err
	})
}

func buildSpanSum(r *request) finisher {
	sum := r.spanSum()
	return r.unlessEmpty(func(c *cells, i int, _ int64, out *types.Vector) (err error) {
		out.Spans[i], err = sum.total(c.entries[i])
		return err
	})
}

func buildSpanAverage(r *request) finisher {
	sum := r.spanSum()
	return r.average(func(c *cells, i int, rows int64, out *types.Vector) (err error) {
		if out.Spans[i], err = sum.total(c.entries[i]); err == nil {
			out.Spans[i], err = out.Spans[i].Div(float64(rows))
		}
		return err
	})
}
