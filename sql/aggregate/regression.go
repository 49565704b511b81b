package aggregate

import (
	"math"

	"github.com/weirdb/weir/sql/types"
)

// The series of a regression, whose arguments are (y, x).
const (
	seriesY = iota
	seriesX
)

func init() {
	define("regr_count(float8, float8) int8", buildCount)
	defineRegression("regr_avgx", func(m *moments) (float64, bool) { return m.sums[seriesX] / m.rows, true })
	defineRegression("regr_avgy", func(m *moments) (float64, bool) { return m.sums[seriesY] / m.rows, true })
	defineRegression("regr_sxx", func(m *moments) (float64, bool) { return m.squares[seriesX], true })
	defineRegression("regr_syy", func(m *moments) (float64, bool) { return m.squares[seriesY], true })
	defineRegression("regr_sxy", func(m *moments) (float64, bool) { return m.products, true })
	defineRegression("covar_pop", func(m *moments) (float64, bool) { return m.products / m.rows, true })
	defineRegression("covar_samp", func(m *moments) (float64, bool) { return m.products / (m.rows - 1), m.rows > 1 })
	defineRegression("corr", func(m *moments) (float64, bool) {
		xx, yy := m.squares[seriesX], m.squares[seriesY]
		return m.products / math.Sqrt(xx*yy), xx != 0 && yy != 0
	})
	defineRegression("regr_r2", func(m *moments) (float64, bool) {
		xx, yy := m.squares[seriesX], m.squares[seriesY]
		if yy == 0 {
			return 1, xx != 0
		}
		return m.products * m.products / (xx * yy), xx != 0
	})
	defineRegression("regr_slope", func(m *moments) (float64, bool) {
		return m.products / m.squares[seriesX], m.squares[seriesX] != 0
	})
	defineRegression("regr_intercept", func(m *moments) (float64, bool) {
		return (m.sums[seriesY] - m.sums[seriesX]*m.products/m.squares[seriesX]) / m.rows, m.squares[seriesX] != 0
	})
}

// defineRegression defines an aggregate by a formula, which also says whether it has a result.
func defineRegression(name string, formula func(*moments) (float64, bool)) {
	define(name+"(float8, float8) float8", func(r *request) finisher {
		momentsOf := r.moments()
		return r.unlessEmpty(func(c *cells, i int, _ int64, out *types.Vector) error {
			m, err := momentsOf(c, i)
			var defined bool
			if out.Floats[i], defined = formula(&m); !defined {
				out.SetNull(i)
			}
			return err
		})
	})
}
