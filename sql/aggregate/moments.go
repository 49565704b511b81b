package aggregate

import (
	"math"

	"github.com/weirdb/weir/sql/types"
)

// moments are the statistics of one or two series of floats. The sums of
// squares and products are taken about the means, by the method of Youngs and
// Cramer, so they stay accurate for values that are large and close together.
type moments struct {
	rows     float64
	sums     [2]float64
	squares  [2]float64
	products float64
	// overflowed is 1 once finite values have given an infinite result.
	overflowed uint64
}

// A momentState keeps the moments of its one or two arguments, in 4 or 7 words.
type momentState struct {
	place
	series int
}

// moments returns the means to read the moments of r's arguments.
func (r *request) moments() func(c *cells, i int) (moments, error) {
	series := len(r.input.args)
	if r.use == Retractable {
		return r.exactFloats("exact moments", series, 2*series-1).moments
	}
	return momentState{r.state("moments", 1+3*series, func(at place) accumulator { return momentState{at, series} }), series}.read
}

func (a momentState) load(e entry) (m moments) {
	word := func(i int) float64 { return math.Float64frombits(*e.word(a.word + i)) }
	m.overflowed, m.rows, m.sums[0], m.squares[0] = *e.word(a.word), word(1), word(2), word(3)
	if a.series == 2 {
		m.sums[1], m.squares[1], m.products = word(4), word(5), word(6)
	}
	return m
}

func (a momentState) store(e entry, m *moments) {
	set := func(i int, x float64) { *e.word(a.word + i) = math.Float64bits(x) }
	*e.word(a.word) = m.overflowed
	set(1, m.rows)
	set(2, m.sums[0])
	set(3, m.squares[0])
	if a.series == 2 {
		set(4, m.sums[1])
		set(5, m.squares[1])
		set(6, m.products)
	}
}

func (a momentState) read(c *cells, i int) (moments, error) {
	m := a.load(c.entries[i])
	if m.overflowed != 0 {
		return m, errFloatOverflow
	}
	return m, nil
}

// The conversions to float64 below keep the compiler from fusing steps, which would round differently.
func (a momentState) add(c *cells, args []*types.Vector) error {
	for i, e := range c.entries {
		m := a.load(e)
		before := m.rows
		m.rows++
		var offsets [2]float64
		for k := range a.series {
			x := args[k].Floats[i]
			wasFinite := isFinite(m.sums[k]) && isFinite(x)
			m.sums[k] += x
			offsets[k] = float64(x*m.rows) - m.sums[k]
			if square := float64(offsets[k] * offsets[k]); before > 0 && a.series == 1 {
				m.squares[k] += square / (m.rows * before)
			} else if before > 0 {
				m.squares[k] += float64(square * (1 / (m.rows * before)))
			}
			m.settle(k, wasFinite)
		}
		if before > 0 {
			m.products += float64(offsets[0] * offsets[1] * (1 / (m.rows * before)))
		}
		a.store(e, &m)
	}
	return nil
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// settle deals with a series that is no longer finite.
func (m *moments) settle(k int, wasFinite bool) {
	if isFinite(m.sums[k]) && isFinite(m.squares[k]) {
		return
	}
	m.squares[k], m.products = math.NaN(), math.NaN()
	if wasFinite {
		m.overflowed = 1
	}
}

func (a momentState) merge(c, from *cells) {
	for i, e := range c.entries {
		m, other := a.load(e), a.load(from.entries[i])
		if m.rows == 0 {
			m = other
		} else if other.rows > 0 {
			m.combine(&other, a.series)
		}
		a.store(e, &m)
	}
}

func (m *moments) combine(other *moments, series int) {
	weight := m.rows * other.rows / (m.rows + other.rows)
	var gaps [2]float64
	for k := range series {
		wasFinite := isFinite(m.sums[k]) && isFinite(other.sums[k])
		gaps[k] = m.sums[k]/m.rows - other.sums[k]/other.rows
		m.sums[k] += other.sums[k]
		m.squares[k] += other.squares[k] + weight*gaps[k]*gaps[k]
		m.settle(k, wasFinite)
	}
	m.products += other.products + weight*gaps[0]*gaps[1]
	m.rows += other.rows
	m.overflowed |= other.overflowed
}
