package aggregate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

func init() {
	define("approx_top_k(anynonarray, k int4) anyarray", buildTopValues).checkSetting = checkTopK
}

// A summary keeps countersPerValue counters for each value asked for, and at least minCounters.
const (
	countersPerValue = 10
	minCounters      = 500
)

func checkTopK(k *types.Vector) error {
	if k.IsNull(0) || k.Ints[0] < 1 || k.Ints[0] > sql.MaxTopK {
		return sql.Errorf(sql.InvalidParameterValue, "k of approx_top_k must be between 1 and %d", sql.MaxTopK)
	}
	return nil
}

func buildTopValues(r *request) finisher {
	counters := countersPerValue * sql.MaxTopK
	if k, ok := r.input.args[1].(*expr.Const); ok && checkTopK(k.Value) == nil {
		counters = max(minCounters, countersPerValue*int(k.Value.Ints[0]))
	}
	setting, t := r.setting(), r.argType()
	kind, create := "spelling tally", func(at place) accumulator { return exactSummary{tallied(at)} }
	if r.use != Retractable {
		kind, create = fmt.Sprint("summary of ", counters), func(at place) accumulator { return summary{at, counters} }
	}
	counts := tallied(r.state(kind, 0, create))
	return func(c *cells, out *types.Vector, env *expr.Env) error {
		k, err := setting(env)
		for i := 0; i < len(c.entries) && err == nil; i++ {
			if values := counts.of(c, i); values == nil || values.len == 0 {
				out.SetNull(i)
			} else {
				out.Strings[i], err = mostFrequent(values, t, int(k.Ints[0]))
			}
		}
		return err
	}
}

type counted struct {
	item
	count int64
}

// mostCommonFirst returns t's items in an order that is the same in every process.
func mostCommonFirst(t *tally) []counted {
	list := make([]counted, 0, t.len)
	for value, count := range t.all {
		list = append(list, counted{value, count})
	}
	slices.SortFunc(list, func(a, b counted) int {
		if a.count != b.count {
			return cmp.Compare(b.count, a.count)
		}
		return cmp.Or(cmp.Compare(a.text, b.text), cmp.Compare(a.word, b.word))
	})
	return list
}

// mostFrequent packs the k values with the greatest counts. Of equal counts the lesser value comes first.
func mostFrequent(counts *tally, t types.Type, k int) (string, error) {
	list, values := mostCommonFirst(counts), types.NewVector(t)
	for _, value := range list {
		if err := appendItem(values, value.item); err != nil {
			return "", err
		}
	}
	// Each value's commonest spelling takes the counts of its others.
	rows := sortRows([]*types.Vector{values}, []Order{{}}, len(list))
	distinct := rows[:1]
	for _, row := range rows[1:] {
		if last := distinct[len(distinct)-1]; types.Compare(values, int(last), values, int(row)) == 0 {
			list[last].count += list[row].count
		} else {
			distinct = append(distinct, row)
		}
	}
	slices.SortStableFunc(distinct, func(a, b int32) int { return cmp.Compare(list[b].count, list[a].count) })
	top := types.NewVector(t)
	top.Gather(values, distinct[:min(k, len(distinct))])
	return types.PackArray(top), nil
}

// A summary counts values by the method of Misra and Gries. It is exact up to
// twice as many values as it has counters. After that, one value's count falls
// behind another's by at most the number of rows divided by that of the counters.
type summary struct {
	place
	counters int
}

func (a summary) add(c *cells, args []*types.Vector) error {
	values := itemizer{values: args[0], seed: hashSeed, reversible: true}
	tallied(a.place).addEach(c, values.item, func(_ int, counts *tally, value item) {
		counts.add(value, 1)
		a.trim(counts)
	})
	return nil
}

func (a summary) merge(c, from *cells) {
	tallied(a.place).merge(c, from)
	for i := range c.entries {
		if peek[tally](from, i, a.place) != nil {
			a.trim(change[tally](c, i, a.place))
		}
	}
}

// trim keeps the commonest values, with counts lowered until the least is one.
func (a summary) trim(counts *tally) {
	if counts.len <= 2*a.counters {
		return
	}
	kept := mostCommonFirst(counts)[:a.counters]
	*counts = tally{}
	for _, value := range kept {
		counts.add(value.item, value.count-kept[len(kept)-1].count+1)
	}
}

func (a summary) decode(data []byte) (object, error) { return tallied(a.place).decode(data) }

// An exactSummary counts every value, so that any can leave.
type exactSummary struct{ tallied }

func (a exactSummary) add(c *cells, args []*types.Vector) error {
	values := itemizer{values: args[0], seed: hashSeed, reversible: true}
	a.addEach(c, values.item, addOnce)
	return nil
}

func (a exactSummary) lift(c, from *cells, source state) { a.mergeFrom(c, from, tallied(source.at)) }
