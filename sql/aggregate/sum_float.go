package aggregate

import (
	"math"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

const (
	signBit = 1 << 63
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

func (r *request) floatSum(single bool) floatSum {
	kind := "float sum"
	if single {
		kind = "real sum"
	}
	return floatSum{r.state(kind, 1, func(at place) accumulator { return floatSum{at, single} }), single}
}

func (a floatSum) value(e entry) float64 { return math.Float64frombits(*e.word(a.word) ^ signBit) }

func (a floatSum) add(c *cells, args []*types.Vector) error {
	values := args[0].Floats[:len(c.entries)]
	for i, e := range c.entries {
		if sum := a.value(e) + values[i]; isFinite(sum) && !a.single {
			*e.word(a.word) = math.Float64bits(sum) ^ signBit
		} else {
			a.addChecked(e, values[i])
		}
	}
	return nil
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
		a.addChecked(e, a.value(from.entries[i]))
	}
}

func (a floatSum) total(e entry) (float64, error) {
	sum := a.value(e)
	if math.Float64bits(sum) == overflowed {
		return 0, errFloatOverflow
	}
	return sum, nil
}
