package aggregate

import (
	"math"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

const (
	signBit      = 1 << 63
	infinityBits = 0x7ff << 52
	// overflowed is the NaN that marks a sum of finite values that left the range.
	// The error goes to its reader, because a merge cannot fail.
	overflowed = canonicalNaN | 0xf10
)

var errFloatOverflow = sql.Errorf(sql.NumericValueOutOfRange, "value out of range: overflow")

func positiveZero(x float64) float64 {
	if x == 0 {
		return 0
	}
	return x
}

// A floatSum keeps the negated sum, so that a zero word is -0: the one start
// that leaves every addend as it is.
type floatSum struct {
	place
	// single rounds each step to 32 bits, as sum(real) does.
	single bool
}

func floatSumKind(single bool) string {
	if single {
		return "real sum"
	}
	return "float sum"
}

// roundedSum returns the sum of r's floats, for a table that is never negated.
func (r *request) roundedSum(single bool) floatSum {
	return floatSum{r.state(floatSumKind(single), 1, func(at place) accumulator { return floatSum{at, single} }), single}
}

// floatSum returns the means to read the sum of r's floats.
func (r *request) floatSum(single bool) func(c *cells, i int) (float64, error) {
	if r.use != Retractable {
		return r.roundedSum(single).total
	}
	exact := r.exactFloats("exact "+floatSumKind(single), 1, 0)
	return func(c *cells, i int) (float64, error) {
		sum, inRange := exact.sum(c, i, 0)
		if single {
			rounded := float64(float32(sum))
			sum, inRange = rounded, inRange && isFinite(rounded) == isFinite(sum)
		}
		if !inRange {
			return 0, errFloatOverflow
		}
		return sum, nil
	}
}

func (a floatSum) value(e entry) float64 { return math.Float64frombits(*e.word(a.word) ^ signBit) }

func (a floatSum) add(c *cells, args []*types.Vector) error {
	values := args[0].Floats[:len(c.entries)]
	for i := 0; i < len(values); i++ {
		if !a.single {
			i += addFinite(c.entries[i:], values[i:], a.word)
		}
		if i < len(values) {
			a.addChecked(c.entries[i], values[i])
		}
	}
	return nil
}

// addFinite adds values until a sum is not finite, and returns how many it added.
func addFinite(entries []entry, values []float64, word int) int {
	values = values[:len(entries)]
	for i, e := range entries {
		negated := math.Float64bits(-(-math.Float64frombits(*e.word(word)) + values[i]))
		if negated<<1 >= infinityBits<<1 {
			return i
		}
		*e.word(word) = negated
	}
	return len(entries)
}

func (a floatSum) addChecked(e entry, addend float64) {
	before := a.value(e)
	sum := before + addend
	if a.single {
		sum = float64(float32(sum))
	}
	result := canonicalBits(sum)
	if math.Float64bits(before) == overflowed || math.Float64bits(addend) == overflowed ||
		math.IsInf(sum, 0) && !math.IsInf(before, 0) && !math.IsInf(addend, 0) {
		result = overflowed
	}
	*e.word(a.word) = result ^ signBit
}

func (a floatSum) merge(c, from *cells) {
	for i, e := range c.entries {
		addend := a.value(from.entries[i])
		if sum := math.Float64bits(a.value(e) + addend); !a.single && sum<<1 < infinityBits<<1 {
			*e.word(a.word) = sum ^ signBit
		} else {
			a.addChecked(e, addend)
		}
	}
}

// totals is total for all cells, with no call for each, and NULL where the count is 0.
func (a floatSum) totals(c *cells, count place, out *types.Vector) error {
	sums := out.Floats[:len(c.entries)]
	for i, e := range c.entries {
		if sums[i] = a.value(e); *e.word(count.word) == 0 {
			out.SetNull(i)
		} else if *e.word(a.word) == overflowed^signBit {
			return errFloatOverflow
		}
	}
	return nil
}

func (a floatSum) total(c *cells, i int) (float64, error) {
	sum := a.value(c.entries[i])
	if math.Float64bits(sum) == overflowed {
		return 0, errFloatOverflow
	}
	return sum, nil
}
