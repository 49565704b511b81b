package aggregate

import (
	"math"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

func init() {
	for _, t := range []string{"float8", "interval"} {
		definePercentile("percentile_cont(float8, "+t+") "+t, interpolate)
		definePercentile("percentile_cont(float8[], "+t+") "+t+"[]", interpolate)
	}
	definePercentile("percentile_disc(float8, anyelement) anyelement", pickRank)
	definePercentile("percentile_disc(float8[], anyelement) anyarray", pickRank)
	defineOrderedSet("mode(anyelement) anyelement", "approx_top_k(x, 1)", func(r *request) finisher {
		sortedOf := r.sortedValues()
		return func(c *cells, out *types.Vector, _ *expr.Env) error {
			for i := range c.entries {
				if sorted := sortedOf(c, i); sorted == nil {
					out.SetNull(i)
				} else {
					out.Set(i, sorted, longestRun(sorted))
				}
			}
			return nil
		}
	})
}

func defineOrderedSet(signature, instead string, build func(*request) finisher) {
	f := define(signature, build)
	f.orderedSet, f.keepsRows, f.instead = true, true, instead
}

// sortedValues returns the means to read a group's values in the order of WITHIN GROUP, or nil if it has none.
func (r *request) sortedValues() func(c *cells, i int) *types.Vector {
	order := r.input.order
	values := r.over(r.input.args[len(r.input.args)-1])
	values.input.order = nil
	rowsOf := values.list()
	return func(c *cells, i int) *types.Vector {
		rows := rowsOf(c, i)
		if rows == nil {
			return nil
		}
		sorted := types.NewVector(rows.Columns[0].Type)
		sorted.Gather(rows.Columns[0], sortRows(rows.Columns, order, rows.Len))
		return sorted
	}
}

// longestRun returns where the first of the longest runs of equal values starts.
func longestRun(sorted *types.Vector) int {
	best, bestLength := 0, 0
	for start, i := 0, 0; i < sorted.Len(); i++ {
		if types.Compare(sorted, start, sorted, i) != 0 {
			start = i
		}
		if i-start >= bestLength {
			best, bestLength = start, i-start+1
		}
	}
	return best
}

// A percentile appends to out the value that lies at a fraction of sorted.
type percentile func(out, sorted *types.Vector, fraction float64) error

func definePercentile(signature string, at percentile) {
	defineOrderedSet(signature, "approx_percentile(x, fraction)", func(r *request) finisher {
		// The direct argument is the same in all of a group's rows.
		direct := r.input.args[0]
		readDirect := firstValue(&request{layout: r.layout, asked: r.asked, input: input{args: []expr.Expr{direct}}})
		sortedOf := r.sortedValues()
		return func(c *cells, out *types.Vector, env *expr.Env) error {
			given := types.NewVector(direct.Type())
			given.Resize(len(c.entries))
			err := readDirect(c, given, env)
			for i := 0; i < len(c.entries) && err == nil; i++ {
				err = at.set(out, i, given, sortedOf(c, i))
			}
			return err
		}
	})
}

// set gives group i its percentile, or its array of them.
func (at percentile) set(out *types.Vector, i int, given, sorted *types.Vector) error {
	if sorted == nil {
		out.SetNull(i)
		return nil
	}
	return setPercentiles(out, i, given, i, func(results *types.Vector, fraction float64) error { return at(results, sorted, fraction) })
}

// fractionsAt returns the fraction in a row of given, or those of the array there.
func fractionsAt(given *types.Vector, row int) (*types.Vector, error) {
	fractions := types.NewVector(types.Float8.Type())
	if !given.Type.Array {
		fractions.AppendFrom(given, row)
	} else if !given.IsNull(row) {
		types.UnpackArray(given.Strings[row], fractions)
	}
	for k, fraction := range fractions.Floats {
		if !fractions.IsNull(k) && !(fraction >= 0 && fraction <= 1) {
			return nil, sql.Errorf(sql.NumericValueOutOfRange, "percentile value %g is not between 0 and 1", fraction)
		}
	}
	return fractions, nil
}

// setPercentiles sets value i of out to what appendAt gives for the fractions in a row of given.
func setPercentiles(out *types.Vector, i int, given *types.Vector, row int, appendAt func(*types.Vector, float64) error) error {
	fractions, err := fractionsAt(given, row)
	if given.IsNull(row) || err != nil {
		out.SetNull(i)
		return err
	}
	results := types.NewVector(out.Type)
	if given.Type.Array {
		results.Type = out.Type.Element()
	}
	for k, fraction := range fractions.Floats {
		if fractions.IsNull(k) {
			results.AppendNull()
		} else if err := appendAt(results, fraction); err != nil {
			return err
		}
	}
	if given.Type.Array {
		out.Strings[i] = types.PackArray(results)
	} else {
		out.Set(i, results, 0)
	}
	return nil
}

func pickRank(out, sorted *types.Vector, fraction float64) error {
	out.AppendFrom(sorted, max(0, int(math.Ceil(fraction*float64(sorted.Len())))-1))
	return nil
}

func interpolate(out, sorted *types.Vector, fraction float64) error {
	position := fraction * float64(sorted.Len()-1)
	low := int(position)
	share := position - float64(low)
	switch {
	case share == 0:
		out.AppendFrom(sorted, low)
	case sorted.Type.Class() == types.Floats:
		out.AppendFloat(sorted.Floats[low] + float64(share*(sorted.Floats[low+1]-sorted.Floats[low])))
	default:
		step, err := sorted.Spans[low+1].Sub(sorted.Spans[low])
		if err == nil {
			step, err = step.Mul(share)
		}
		if err == nil {
			step, err = step.Add(sorted.Spans[low])
		}
		out.AppendSpan(step)
		return err
	}
	return nil
}
