package streams

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/views"
)

// none ends a list of windows.
const none = -1

// maxRunPairs bounds the rows times the windows of one run.
const maxRunPairs = 4 * types.BatchRows

// Windows takes one commit's rows through the predicate windows of a derived stream.
// It works on copies of the open windows, so a commit that fails leaves them as they were.
//
// A row depends only on the earlier rows of its group. So a batch is taken in steps,
// each of which gives every group a run of rows: as many as can be added to
// its windows before one may open, emit or close. All runs of a step fold together.
type Windows struct {
	openWindows
	conditions conditions
	lookahead  *lookahead
	emitter    emitter
	folder     *aggregate.Folder
	arguments  gatherer

	// These describe the batch in hand. sorted has its rows by group, and otherwise in order.
	rows         *types.Batch
	sorted       []int32
	opens, stops []bool
	// active has the groups that have rows left, and runs what they take in this step.
	active []int32
	runs   []run
	pairs  pairs
}

// A run is length rows of one group, from first on in Windows.sorted.
type run struct{ group, first, length int32 }

// pairs lists rows, each with a window.
type pairs struct{ rows, windows []int32 }

// NewWindows returns the means to run the windows of a stream, for one commit after another.
func NewWindows(stream *views.Derived) *Windows {
	w := &Windows{openWindows: newOpenWindows(stream), folder: stream.Layout.NewFolder(stream.Env())}
	w.rows = types.NewBatch(plan.TypesOf(stream.Query.Input.Output())...)
	w.arguments = newGatherer(w.rows.Types(), foldedBy(stream.Query.Keys, stream.Query.Calls))
	w.conditions, w.emitter = newConditions(stream, w.rows.Types()), newEmitter(stream)
	w.lookahead = newLookahead(&w.conditions, w.rows.Types())
	return w
}

// Run adds the rows of some queues to the windows that are open in a state, and gives out the rows that those emit.
// It returns the change to the open windows, which the caller releases. After an error, w is of no further use.
func (w *Windows) Run(state *views.State, workspace *views.Workspace, queues []*Queue, out func(*types.Batch) error) (*views.Delta, error) {
	w.state, w.memory = state, workspace.Account()
	defer w.memory.Release()
	for _, queue := range queues {
		err := queue.Each(w.rows, func(*types.Batch) error {
			if err := w.takeBatch(); err != nil {
				return w.stream.Named(err)
			}
			return w.emitter.flush(out)
		})
		if err != nil {
			return nil, err
		}
	}
	return w.finish(), nil
}

func (w *Windows) takeBatch() error {
	groups, err := w.find(w.rows)
	if err != nil {
		return err
	}
	w.sortRows(groups)
	w.opens = flagged(w.opens, w.rows, w.stream.Plan.Open)
	w.stops = flagged(w.stops, w.rows, w.stream.Plan.Emit, w.stream.Plan.Close)
	for len(w.active) > 0 {
		if err := w.step(); err != nil {
			return err
		}
	}
	return w.checkSize()
}

// sortRows sorts a batch's rows by counting those of each group, and makes those groups active.
func (w *Windows) sortRows(groupOf []int32) {
	groups, active, end := w.groups, w.active[:0], int32(0)
	for _, group := range groupOf {
		if groups[group].left++; groups[group].left == 1 {
			active = append(active, group)
		}
	}
	for _, group := range active {
		end += groups[group].left
		groups[group].next = end
	}
	sorted := types.Resized(w.sorted, len(groupOf))
	for row, group := range slices.Backward(groupOf) {
		g := &groups[group]
		g.next--
		sorted[g.next] = int32(row)
	}
	w.sorted, w.active = sorted, active
}

// flagged tells the rows that meet one of some conditions, among those that use no aggregate.
func flagged(flags []bool, rows *types.Batch, conditions ...expr.Expr) []bool {
	flags = types.Resized(flags, rows.Len)
	clear(flags)
	for _, condition := range conditions {
		if column, ok := condition.(*expr.Column); ok && column.Index < len(rows.Columns) {
			for row := range flags {
				flags[row] = flags[row] || isTrue(rows.Columns[column.Index], row)
			}
		}
	}
	return flags
}

func isTrue(truth *types.Vector, row int) bool { return truth.Ints[row] != 0 && !truth.IsNull(row) }

func (w *Windows) step() error {
	limit := int32(maxRunPairs)
	if w.conditions.useAggregates() {
		limit = w.lookahead.reach(len(w.active))
	}
	if err := w.startRuns(limit); err != nil || len(w.runs) == 0 {
		return err
	}
	if w.conditions.useAggregates() && limit > 1 {
		w.lookahead.shorten(w)
	}
	w.pairRuns(0)
	if err := w.folder.FoldInto(w.states, w.pairs.windows, w.arguments.gather(w.rows, w.pairs.rows)); err != nil {
		return err
	}
	return w.endRuns(len(w.pairs.rows))
}

// startRuns finds each active group's next run of up to limit rows, and opens the window that its first row asks for.
func (w *Windows) startRuns(limit int32) error {
	hasOpen, opens, stops := w.stream.Plan.Open != nil, w.opens, w.stops
	w.runs = w.runs[:0]
	for _, group := range w.active {
		g := &w.groups[group]
		for hasOpen && g.open == 0 && g.left > 0 && !opens[w.sorted[g.next]] {
			g.next, g.left = g.next+1, g.left-1
		}
		if g.left == 0 {
			continue
		}
		row := w.sorted[g.next]
		if g.open == sql.MaxOpenWindows && w.opens[row] {
			return sql.Errorf(sql.ProgramLimitExceeded, "a group cannot have more than %d open windows", sql.MaxOpenWindows).
				WithHint("Windows open faster than they close. Send rows that meet the CLOSE condition, or define the stream anew.")
		}
		if g.open == 0 || w.opens[row] {
			w.open(g)
		}
		rows, length := w.sorted[g.next:][:min(g.left, limit)], 1
		if g.open > 1 {
			rows = rows[:min(len(rows), maxRunPairs/int(g.open))]
		}
		for length < len(rows) && !stops[rows[length-1]] && !opens[rows[length]] {
			length++
		}
		w.runs = append(w.runs, run{group, g.next, int32(length)})
	}
	w.active = w.active[:0]
	return nil
}

// pairRuns pairs the rows of each run, less its last few, with each window of its group.
func (w *Windows) pairRuns(less int32) {
	rows, windows := w.pairs.rows[:0], w.pairs.windows[:0]
	for i := range w.runs {
		r := &w.runs[i]
		for window := w.groups[r.group].oldest; window != none; window = w.newer[window] {
			for _, row := range w.sorted[r.first:][:r.length-less] {
				rows, windows = append(rows, row), append(windows, window)
			}
		}
	}
	w.pairs.rows, w.pairs.windows = rows, windows
}

// advance pairs the last row of each run with each window of its group, and moves the group on to its next row.
func (w *Windows) advance() {
	rows, windows, active := w.pairs.rows[:0], w.pairs.windows[:0], w.active[:0]
	for i := range w.runs {
		r := &w.runs[i]
		g := &w.groups[r.group]
		for window := g.oldest; window != none; window = w.newer[window] {
			rows, windows = append(rows, w.sorted[r.first+r.length-1]), append(windows, window)
		}
		if g.next, g.left = g.next+r.length, g.left-r.length; g.left > 0 {
			active = append(active, r.group)
		}
	}
	w.pairs.rows, w.pairs.windows, w.active = rows, windows, active
}

// endRuns emits and closes the windows for which the last row of their run, with all the rows that they now hold, says so.
func (w *Windows) endRuns(folded int) error {
	w.advance()
	emits, closes, err := w.conditions.test(w.rows, w.pairs.rows, func(call int, out *types.Vector) error {
		return w.states.Read(w.pairs.windows, w.callColumn(w.conditions.calls[call]), out, w.stream.Env())
	})
	if err != nil {
		return err
	}
	w.lookahead.learn(folded, max(len(emits), len(closes)))
	if err := w.emitter.add(w, emits); err != nil {
		return err
	}
	w.close(w.pairs, closes)
	return nil
}

// foldedBy returns the expressions that a folder evaluates for some keys and calls.
func foldedBy(keys []expr.Expr, calls []*aggregate.Call) (list []expr.Expr) {
	for _, key := range keys {
		if key.Type().HasSpellings() {
			list = append(list, key)
		}
	}
	for _, call := range calls {
		list = append(append(list, call.Args...), call.Filter)
		for _, order := range call.Order {
			list = append(list, order.Expr)
		}
	}
	return list
}

// A gatherer copies some rows of a batch, but only the columns that some expressions read.
type gatherer struct {
	batch   *types.Batch
	columns []int
}

func newGatherer(columns []types.Type, readers []expr.Expr) gatherer {
	return gatherer{types.NewBatch(columns...), expr.ColumnsOf(readers...)}
}

// gather leaves alone the columns that rows lacks.
func (g *gatherer) gather(rows *types.Batch, chosen []int32) *types.Batch {
	for _, c := range g.columns {
		if c < len(rows.Columns) {
			g.batch.Columns[c].Gather(rows.Columns[c], chosen)
		}
	}
	g.batch.Len = len(chosen)
	return g.batch
}
