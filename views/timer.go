package views

import (
	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// A timer computes when groups are next due. It serves one goroutine.
type timer struct {
	view *View
	// times are the view's turns, and then its age if it has a TTL.
	times      []expr.Expr
	evaluators []expr.Evaluator
	columns    [][]int
	batch      *types.Batch
	result     []int64
	clocks     []int64
}

func (v *View) newTimer() *timer {
	t := &timer{view: v, times: append([]expr.Expr(nil), v.Query.Turns...), batch: types.NewBatch(v.Layout.Types()...)}
	if v.Relation.TTL != nil {
		t.times = append(t.times, v.Query.Age)
	}
	for _, time := range t.times {
		t.evaluators, t.columns = append(t.evaluators, expr.Compile(time, &v.env)), append(t.columns, expr.ColumnsOf(time))
	}
	return t
}

// due returns when time next changes each group, or Never. It is valid until the next call.
func (t *timer) due(found run) []int64 {
	t.result = found.table.Due(t.result, found.groups)
	turns := len(t.view.Query.Turns)
	if turns > 0 {
		t.clocks = found.table.Clocks(t.clocks, found.groups)
	}
	for k := range t.times {
		times := t.evaluate(found, k)
		for i, group := range found.groups {
			switch at := times.Ints[i]; {
			case times.IsNull(i):
			case k < turns && at > t.clocks[i] && (!t.view.keyed() || !found.table.IsEmpty(group)):
				t.result[i] = min(t.result[i], at)
			case k == turns && at != aggregate.Never && !found.table.IsEmpty(group):
				t.result[i] = min(t.result[i], max(at, aggregate.Always+1)+t.view.Relation.TTL.Micros)
			}
		}
	}
	return t.result
}

// evaluate is View.evaluateOrNull, with nothing compiled or allocated while no group fails.
func (t *timer) evaluate(found run, k int) *types.Vector {
	t.batch.Len = len(found.groups)
	for _, c := range t.columns[k] {
		if found.table.Read(found.groups, c, t.batch.Columns[c], &t.view.env) != nil {
			return t.view.evaluateOrNull(found, t.times[k])
		}
	}
	times, err := t.evaluators[k].Eval(t.batch)
	if err != nil {
		return t.view.evaluateOrNull(found, t.times[k])
	}
	return times
}
