package streams

import (
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/views"
)

// conditions tests EMIT and CLOSE. One that fails over a window's aggregates is
// false: an error there would keep every later row of the group out.
type conditions struct {
	stream *views.Derived
	// emit and close are nil if their clause is absent.
	emit, close expr.Evaluator
	// values has the columns of a row, which number width, and then the calls. calls are those that are read.
	values        gatherer
	width         int
	calls         []int
	emits, closes []int32
}

func newConditions(stream *views.Derived, input []types.Type) conditions {
	query := stream.Plan
	c := conditions{stream: stream, width: len(input)}
	c.values = newGatherer(slices.Concat(input, stream.Layout.Types()[stream.Layout.KeyColumns():]), []expr.Expr{query.Emit, query.Close})
	for _, column := range c.values.columns {
		if column >= c.width {
			c.calls = append(c.calls, column-c.width)
		}
	}
	if query.Emit != nil {
		c.emit = views.Lenient(query.Emit, stream.Env())
	}
	if query.Close != nil {
		c.close = views.Lenient(query.Close, stream.Env())
	}
	return c
}

func (c *conditions) useAggregates() bool { return len(c.calls) > 0 }

// test returns the places in chosen at which a window emits, and those at which it closes. read supplies each of c.calls.
func (c *conditions) test(rows *types.Batch, chosen []int32, read func(call int, out *types.Vector) error) (emits, closes []int32, err error) {
	values := c.values.gather(rows, chosen)
	for i, call := range c.calls {
		if err := read(i, values.Columns[c.width+call]); err != nil {
			return nil, nil, err
		}
	}
	if c.closes = meeting(c.closes, c.close, values); c.emit == nil {
		return c.closes, c.closes, nil
	}
	c.emits = meeting(c.emits, c.emit, values)
	return c.emits, c.closes, nil
}

// meeting returns the rows that meet a lenient condition, which may be nil.
func meeting(found []int32, condition expr.Evaluator, rows *types.Batch) []int32 {
	if condition == nil {
		return found[:0]
	}
	truth, _ := condition.Eval(rows)
	return expr.TrueRows(truth, found)
}

const (
	// manyGroups is the number of groups from which a step of one row each is worth its fixed cost.
	manyGroups = 64
	// stepRows is about how many rows can be previewed for the fixed cost of a step.
	stepRows = 16
)

// A lookahead finds how long a run can be although the conditions use aggregates.
// It only saves steps: whether a window emits or closes is decided on the window itself.
// A nil lookahead allows runs of one row.
type lookahead struct {
	preview   *aggregate.Preview
	arguments gatherer
	// rows and events count what has lately been folded, and has emitted or closed.
	rows, events    int
	windows, counts []int32
	due             []bool
}

func newLookahead(c *conditions, input []types.Type) *lookahead {
	var calls []*aggregate.Call
	var columns []int
	for _, call := range c.calls {
		calls, columns = append(calls, c.stream.Query.Calls[call]), append(columns, c.stream.Layout.KeyColumns()+call)
	}
	preview := aggregate.NewPreview(calls, columns, c.stream.Env())
	if preview == nil {
		return nil
	}
	return &lookahead{preview: preview, arguments: newGatherer(input, foldedBy(nil, calls))}
}

// reach returns how many rows to try for each of some groups: about as many as come between events.
func (l *lookahead) reach(groups int) int32 {
	if l == nil || groups >= manyGroups {
		return 1
	}
	between := (l.rows + stepRows) / (l.events + 1)
	return int32(min(between+between/(4*groups)+1, types.BatchRows))
}

func (l *lookahead) learn(rows, events int) {
	if l == nil {
		return
	}
	if l.rows, l.events = l.rows+rows, l.events+events; l.rows > 64*types.BatchRows {
		l.rows, l.events = l.rows/2, l.events/2
	}
}

// shorten ends each run at its first row that makes a window emit or close.
func (l *lookahead) shorten(w *Windows) {
	w.pairRuns(1)
	l.windows, l.counts = l.windows[:0], l.counts[:0]
	for _, r := range w.runs {
		for window := w.groups[r.group].oldest; window != none && r.length > 1; window = w.newer[window] {
			l.windows, l.counts = append(l.windows, window), append(l.counts, r.length-1)
		}
	}
	if len(l.windows) == 0 {
		return
	}
	l.due = types.Resized(l.due, w.rows.Len)
	due := l.dueRows(w)
	for _, row := range due {
		l.due[row] = true
	}
	for i := 0; i < len(w.runs) && len(due) > 0; i++ {
		r := &w.runs[i]
		if at := slices.IndexFunc(w.sorted[r.first:][:r.length], func(row int32) bool { return l.due[row] }); at >= 0 {
			r.length = int32(at + 1)
		}
	}
	for _, row := range due {
		l.due[row] = false
	}
}

// dueRows returns those rows of w.pairs that make their window emit or close. After
// an error it returns them all: the row at fault may be one that no window ever takes.
func (l *lookahead) dueRows(w *Windows) []int32 {
	rows := w.pairs.rows
	if l.preview.Run(w.states, l.windows, l.counts, l.arguments.gather(w.rows, rows)) != nil {
		return rows
	}
	emits, closes, err := w.conditions.test(w.rows, rows, func(call int, out *types.Vector) error { return l.preview.Read(call, out, w.stream.Env()) })
	if err != nil {
		return rows
	}
	due := l.windows[:0]
	for _, places := range [...][]int32{emits, closes} {
		for _, at := range places {
			due = append(due, rows[at])
		}
	}
	l.windows = due
	return due
}
