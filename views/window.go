package views

import (
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// A window gives rows the times for which they count, as plan.Sliding describes. It serves one goroutine.
type window struct {
	enters, leaves, turns []expr.Evaluator
	filter                expr.Evaluator

	// timed is the rows with their enter and leave, and kept some of those.
	timed        types.Batch
	enter, leave *types.Vector
	kept         [3]*types.Batch
	turnValues   []*types.Vector
	rows         []int32
	moments      []int64
}

func newWindow(sliding *plan.Sliding, layout *aggregate.Layout, env *expr.Env) *window {
	compile := func(list ...expr.Expr) []expr.Evaluator { return expr.CompileAll(layout.Guarded(list...), env) }
	w := &window{
		enters: compile(sliding.Enters...), leaves: compile(sliding.Leaves...), turns: compile(sliding.Turns...),
		enter: types.NewVector(types.Timestamptz.Type()), leave: types.NewVector(types.Timestamptz.Type()),
		turnValues: make([]*types.Vector, len(sliding.Turns)),
	}
	if sliding.Filter != nil {
		w.filter = compile(sliding.Filter)[0]
	}
	return w
}

// apply gives out the phases of those rows that count now or will. A turn that has passed is Always, so the others drop out.
func (w *window) apply(rows *types.Batch, removed bool, out sink) error {
	if err := w.bound(rows); err != nil {
		return err
	}
	w.timed.Len, w.timed.Columns = rows.Len, append(append(w.timed.Columns[:0], rows.Columns...), w.enter, w.leave)
	w.rows = types.Resized(w.rows, rows.Len)
	kept, leave := 0, w.leave.Ints
	for row, enter := range w.enter.Ints {
		w.rows[kept] = int32(row)
		kept += int(types.BoolInt(enter < leave[row]))
	}
	rows = w.keep(0, &w.timed, w.rows[:kept])
	if len(w.turns) == 0 || kept == 0 {
		return w.pass(rows, removed, out)
	}
	if err := expr.EvalAll(w.turns, rows, w.turnValues); err != nil {
		return err
	}
	for next := 0; next < rows.Len; {
		var phases *types.Batch
		phases, next = w.phases(rows, next)
		if err := w.pass(phases, removed, out); err != nil {
			return err
		}
	}
	return nil
}

// bound computes w.enter and w.leave.
func (w *window) bound(rows *types.Batch) error {
	w.enter.Resize(rows.Len)
	w.leave.Resize(rows.Len)
	enter, leave := w.enter.Ints, w.leave.Ints
	for row := range enter {
		enter[row], leave[row] = aggregate.Always, aggregate.Never
	}
	for i := range len(w.enters) + len(w.leaves) {
		var times *types.Vector
		var err error
		if i < len(w.enters) {
			times, err = w.enters[i].Eval(rows)
			for row := 0; err == nil && row < len(enter); row++ {
				enter[row] = max(enter[row], times.Ints[row])
			}
		} else {
			times, err = w.leaves[i-len(w.enters)].Eval(rows)
			for row := 0; err == nil && row < len(leave); row++ {
				leave[row] = min(leave[row], times.Ints[row])
			}
		}
		if err != nil {
			return err
		}
		for row := 0; times.MayHaveNulls() && row < len(leave); row++ {
			if times.Nulls[row] {
				leave[row] = aggregate.Always
			}
		}
	}
	return nil
}

// keep returns some rows, in the buffer of one stage if they are not all.
func (w *window) keep(stage int, rows *types.Batch, some []int32) *types.Batch {
	if len(some) == rows.Len {
		return rows
	}
	return w.gather(stage, rows, some)
}

func (w *window) gather(stage int, rows *types.Batch, some []int32) *types.Batch {
	if w.kept[stage] == nil {
		w.kept[stage] = types.NewBatch(rows.Types()...)
	}
	w.kept[stage].Gather(rows, some)
	return w.kept[stage]
}

// phases returns about a batch of the phases of rows from first on, and the next row.
func (w *window) phases(rows *types.Batch, first int) (_ *types.Batch, next int) {
	span := len(rows.Columns) - 2
	w.rows, w.moments = w.rows[:0], w.moments[:0]
	for next = first; next < rows.Len && len(w.rows)+len(w.turns) < types.BatchRows; next++ {
		enter, leave, start := rows.Columns[span].Ints[next], rows.Columns[span+1].Ints[next], len(w.moments)
		w.moments = append(w.moments, enter)
		for _, turn := range w.turnValues {
			if at := turn.Ints[next]; at > enter && at < leave && !turn.IsNull(next) && !slices.Contains(w.moments[start:], at) {
				w.moments = append(w.moments, at)
			}
		}
		slices.Sort(w.moments[start:])
		for range len(w.moments) - start {
			w.rows = append(w.rows, int32(next))
		}
	}
	phases := w.gather(1, rows, w.rows)
	enter, leave := phases.Columns[span].Ints, phases.Columns[span+1].Ints
	copy(enter, w.moments)
	for i := 1; i < len(w.rows); i++ {
		if w.rows[i] == w.rows[i-1] {
			leave[i-1] = enter[i]
		}
	}
	return phases, next
}

// pass gives out the rows that meet the filter.
func (w *window) pass(rows *types.Batch, removed bool, out sink) error {
	if w.filter != nil && rows.Len > 0 {
		truth, err := w.filter.Eval(rows)
		if err != nil {
			return err
		}
		w.rows = expr.TrueRows(truth, w.rows)
		rows = w.keep(2, rows, w.rows)
	}
	if rows.Len == 0 {
		return nil
	}
	return out(rows, removed)
}

// timeOf returns the time at which the view folds a change of a state, which may be nil.
// A row that leaves must not find the view earlier than it has been.
func (v *View) timeOf(now int64, state *State) int64 {
	switch {
	case now != 0:
	case state != nil && state.whole != nil:
		now = state.now
	default:
		now = v.Clock()
	}
	if state == nil || !v.follows() {
		return now
	}
	if version := state.Versions[v.Relation.Storage]; version != nil {
		now = max(now, version.cache.Clock())
	}
	for _, layer := range state.Layers[v.Relation.Storage] {
		now = max(now, layer.Groups.Clock())
	}
	return now
}

// waits reports whether a group is hidden because none of its rows counts yet.
func (v *View) waits(table *aggregate.Table, group int32) bool {
	return v.Query.Sliding != nil && v.keyed() && table.Rows(group) == 0
}
