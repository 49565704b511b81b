package exec

import (
	"cmp"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/spill"
	"github.com/weirdb/weir/sql/types"
)

const (
	// fanOut is how many rows, or groups of the level below, a summary covers.
	fanOut = 16
	// frameBlock is how many frames are aggregated together.
	frameBlock = 256
)

// A windowAggregate computes an aggregate over each row's frame. A frame that
// only grows is kept as one running state. Any other is put together from a
// tree of summaries, so the time does not depend on the frames' width.
type windowAggregate struct {
	run *run
	// values has the arguments and the filter, which the folder reads.
	values *shelf
	layout *aggregate.Layout
	folder *aggregate.Folder
	table  *aggregate.Table
	// levels[k] has a group for each whole run of fanOut^(k+1) rows.
	levels []*aggregate.Table
	// running says that table has the one state, into which the rows before folded have gone.
	running bool
	folded  int
	// summaries is the memory of levels, and states that of table.
	summaries, states spill.Account

	frames       []frameRows
	groups, from []int32
	view         view
	gathered     *types.Batch
	result       *types.Vector
}

func (c *compiler) windowAggregate(call *aggregate.Call, w *window, layout []plan.Var) *windowAggregate {
	var inputs []expr.Expr
	call = plan.RewriteCall(call, func(e expr.Expr) expr.Expr {
		inputs = append(inputs, e)
		return &expr.Column{Index: len(inputs) - 1, T: e.Type()}
	})
	// An argument is not computed for the rows that the filter rejects.
	for i := 0; call.Filter != nil && i < len(call.Args); i++ {
		inputs[i] = &expr.Case{Args: []expr.Expr{inputs[len(call.Args)], inputs[i], expr.Null(inputs[i].Type())}, T: inputs[i].Type()}
	}
	a := &windowAggregate{
		run: c.run, values: c.shelve(inputs, w, layout), layout: aggregate.NewLayout(nil, []*aggregate.Call{call}),
		gathered: types.NewBatch(expr.TypesOf(inputs)...), result: types.NewVector(call.Type),
		summaries: c.run.account(), states: c.run.account(),
	}
	a.folder, a.table = a.layout.NewFolder(c.run.env), a.layout.NewTable()
	return a
}

// prepare is called once all rows are shelved.
func (a *windowAggregate) prepare(frame *windowFrame) error {
	a.running = frame.start.kind == ast.UnboundedPreceding && frame.exclude == ast.ExcludeNoOthers && frame.end.edges == nil
	if a.running {
		return nil
	}
	return a.summarize()
}

func (a *windowAggregate) compute(out *types.Vector, places []place, frame *windowFrame) (err error) {
	a.frames = a.frames[:0]
	for i := 0; i < len(places) && err == nil; i++ {
		if a.running {
			err = a.appendRunning(out, &places[i], frame)
		} else if a.frames = append(a.frames, frame.rowsAt(&places[i])); len(a.frames) == frameBlock || i == len(places)-1 {
			err = a.computeBlock(out)
		}
	}
	return err
}

func (a *windowAggregate) appendRunning(out *types.Vector, at *place, frame *windowFrame) error {
	if at.row == at.first {
		a.table.Reset()
		a.table.AddGroups(1)
		a.folded = at.first
	}
	if end := frame.rowsAt(at)[0].end; end > a.folded || at.row == at.first {
		for a.folded < end {
			rows := a.values.from(a.folded, end, &a.view)
			a.groups, a.folded = filled(a.groups, rows.Len, 0), a.folded+rows.Len
			err := cmp.Or(a.run.failure, a.folder.FoldInto(a.table, a.groups, rows))
			// Measuring the state costs as much as folding a row.
			if err == nil && (rows.Len > 1 || a.folded%fanOut == 0) {
				err = a.checkStates()
			}
			if err != nil {
				return err
			}
		}
		if err := a.read(1); err != nil {
			return err
		}
	}
	out.AppendFrom(a.result, 0)
	return nil
}

func (a *windowAggregate) checkStates() error {
	return a.run.need(&a.states, a.table.Size(), "The state of an aggregate over a window's frame")
}

// read sets a.result from the first n groups of a.table.
func (a *windowAggregate) read(n int) error {
	a.groups = aggregate.Span(a.groups, 0, n)
	if err := a.table.Read(a.groups, 0, a.result, a.run.env); err != nil {
		return err
	}
	return a.run.canceled()
}

func (a *windowAggregate) summarize() error {
	a.levels = a.levels[:0]
	below := 0
	for n := a.values.len() / fanOut; n > 0; n /= fanOut {
		table := a.layout.NewTable()
		for first := 0; first < n*fanOut; first += types.BatchRows {
			a.from, a.groups = aggregate.Span(a.from, first, min(first+types.BatchRows, n*fanOut)), a.groups[:0]
			for _, item := range a.from {
				a.groups = append(a.groups, item/fanOut)
			}
			table.AddGroups(len(a.from) / fanOut)
			if err := a.add(table, len(a.levels)); err != nil {
				return err
			}
			if err := a.run.need(&a.summaries, below+table.Size(), "The summaries for an aggregate over a moving frame"); err != nil {
				return err
			}
		}
		a.levels, below = append(a.levels, table), below+table.Size()
	}
	return nil
}

// add folds a.from into a.groups of table. At height 0 those are rows, and
// above that they are groups of a level.
func (a *windowAggregate) add(table *aggregate.Table, height int) error {
	switch {
	case len(a.from) == 0:
		return nil
	case height > 0:
		table.MergeGroups(a.groups, a.levels[height-1], a.from)
		return nil
	}
	a.values.gather(a.gathered, a.from)
	return cmp.Or(a.run.failure, a.folder.FoldInto(table, a.groups, a.gathered))
}

// computeBlock aggregates a.frames. To keep the rows of each in order, it climbs
// the tree along their left edges, and then descends along their right edges.
func (a *windowAggregate) computeBlock(out *types.Vector) error {
	a.table.Reset()
	a.table.AddGroups(len(a.frames))
	top := len(a.levels)
	for part := range len(frameRows{}) {
		for step := 0; step <= 2*top; step++ {
			height := min(step, 2*top-step)
			a.groups, a.from = a.groups[:0], a.from[:0]
			for i := range a.frames {
				edge := edgeAt(a.frames[i][part], height, step <= top)
				for item := edge.first; item < edge.end; item++ {
					a.groups, a.from = append(a.groups, int32(i)), append(a.from, int32(item))
				}
			}
			if err := cmp.Or(a.add(a.table, height), a.checkStates()); err != nil {
				return err
			}
		}
	}
	if err := a.read(len(a.frames)); err != nil {
		return err
	}
	out.AppendRange(a.result, 0, len(a.frames))
	a.frames = a.frames[:0]
	return nil
}

// edgeAt returns the items at one height that r covers on its left or its right,
// outside of what it covers higher up. All of a short range counts as its left.
func edgeAt(r rowRange, height int, left bool) rowRange {
	for ; ; height-- {
		above := rowRange{(r.first + fanOut - 1) / fanOut, r.end / fanOut}
		switch short := r.end-r.first < 2*fanOut; {
		case short && height == 0 && left:
			return r
		case short:
			return rowRange{}
		case height > 0:
			r = above
		case left:
			return rowRange{r.first, above.first * fanOut}
		default:
			return rowRange{above.end * fanOut, r.end}
		}
	}
}
