package aggregate

import (
	"cmp"
	"math"
	"slices"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

func init() {
	for _, t := range []string{"float8", "float8[]"} {
		define("approx_percentile(float8, fraction "+t+") "+t, buildPercentileEstimate).checkSetting = checkFractions
	}
}

// droppedBits is how much of a float's 52-bit fraction a bucket leaves out.
// Rounding to the other six moves a value by at most 1/128 of itself.
const droppedBits = 46

// bucketOf returns the bits of the float that stands for x and those near it.
func bucketOf(x float64) uint64 {
	bits := canonicalBits(positiveZero(x))
	if bits&infinityBits == 0 {
		// The leading digit of a subnormal lies within its fraction.
		const scale = 1 << 64
		if x == 0 {
			return 0
		}
		return math.Float64bits(math.Float64frombits(bucketOf(x*scale)) / scale)
	}
	rounded := (bits + 1<<(droppedBits-1)) >> droppedBits << droppedBits
	if rounded&infinityBits == infinityBits {
		return bits >> droppedBits << droppedBits
	}
	return rounded
}

// A bucketTally is a histogram whose buckets widen with their values, as in DDSketch.
type bucketTally struct{ tallied }

func (a bucketTally) add(c *cells, args []*types.Vector) error {
	a.addEach(c, func(i int) item { return item{word: bucketOf(args[0].Floats[i])} }, addOnce)
	return nil
}

func checkFractions(given *types.Vector) error {
	_, err := fractionsAt(given, 0)
	return err
}

func buildPercentileEstimate(r *request) finisher {
	setting := r.setting()
	buckets := tallied(r.state("bucket tally", 0, func(at place) accumulator { return bucketTally{tallied(at)} }))
	return func(c *cells, out *types.Vector, env *expr.Env) error {
		given, err := setting(env)
		var h histogram
		for i := 0; i < len(c.entries) && err == nil; i++ {
			if h = h.of(buckets.of(c, i)); len(h) == 0 {
				out.SetNull(i)
			} else {
				err = setPercentiles(out, i, given, 0, h.appendPercentile)
			}
		}
		return err
	}
}

// A histogram has a cell for each bucket in order: its rank, and the rows up to its end.
type histogram []tallyCell

// of returns the histogram of buckets, reusing h.
func (h histogram) of(buckets *tally) histogram {
	h = h[:0]
	for bucket, count := range buckets.all {
		h = append(h, tallyCell{rankOfFloat(math.Float64frombits(bucket.word)), count})
	}
	slices.SortFunc(h, func(a, b tallyCell) int { return cmp.Compare(a.word, b.word) })
	for i := 1; i < len(h); i++ {
		h[i].count += h[i-1].count
	}
	return h
}

// appendPercentile appends the bucket of the value that percentile_disc picks.
func (h histogram) appendPercentile(out *types.Vector, fraction float64) error {
	row := int64(math.Ceil(fraction * float64(h[len(h)-1].count)))
	at, _ := slices.BinarySearchFunc(h, row, func(cell tallyCell, row int64) int { return cmp.Compare(cell.count, row) })
	out.AppendFloat(floatOfRank(h[min(at, len(h)-1)].word))
	return nil
}
