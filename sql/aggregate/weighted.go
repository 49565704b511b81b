package aggregate

import (
	"math"
	"slices"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

func init() {
	define("vwap(price numeric, volume numeric) numeric", buildExactWeighted)
	// Integers would otherwise prefer to become floats.
	define("vwap(price float8, volume float8) float8", buildFloatWeighted).applies = func(args []expr.Expr) bool {
		return slices.ContainsFunc(args, func(arg expr.Expr) bool { return arg.Type().Class() == types.Floats })
	}
}

// weighted returns requests for price × volume and for volume, over the rows that have both.
func (r *request) weighted() (turnover, volume *request) {
	price, amount := r.input.args[0], r.input.args[1]
	product, _ := new(expr.Typer).Operator("*", price, amount) // Both have the one type of the signature.
	if r.input.distinct {
		return r.over(product, price, amount), r.over(amount, price)
	}
	return r.over(product), r.over(amount, price)
}

func buildExactWeighted(r *request) finisher {
	turnovers, volumes := r.weighted()
	turnover, volume := turnovers.exactSum(), volumes.exactSum()
	return func(c *cells, out *types.Vector, _ *expr.Env) (err error) {
		for i := 0; i < len(c.entries) && err == nil; i++ {
			if total := volume(c, i); total.IsZero() {
				out.SetNull(i)
			} else {
				out.Decimals[i], err = turnover(c, i).Div(total)
			}
		}
		return err
	}
}

func buildFloatWeighted(r *request) finisher {
	turnovers, volumes := r.weighted()
	turnover, volume := turnovers.floatSum(false), volumes.floatSum(false)
	return func(c *cells, out *types.Vector, _ *expr.Env) error {
		for i := range c.entries {
			dividend, err := turnover(c, i)
			if err != nil {
				return err
			}
			divisor, err := volume(c, i)
			if err != nil {
				return err
			}
			if out.Floats[i] = dividend / divisor; divisor == 0 {
				out.SetNull(i)
			} else if math.IsInf(out.Floats[i], 0) && isFinite(dividend) {
				return errFloatOverflow
			}
		}
		return nil
	}
}
