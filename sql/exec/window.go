package exec

import (
	"cmp"
	"math"
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// A window computes window functions over a sorted input. When opened it shelves
// the rows and all that is computed from each, so a partition may be larger than memory.
type window struct {
	run              *run
	input            operator
	rows             *shelf
	partition, order ordering
	calls            []*windowCall
	// computed has the arguments of the calls, and the edges of their frames.
	computed []*computedShelf

	// groups has the first row of each group of rows that tie in the window's order,
	// and partitions the first group of each partition. Both end with the total.
	groups, partitions *shelf
	// last is the row before the batch being shelved.
	last, starts *types.Batch

	// at is the place of the last row given out, and places those of the batch in hand.
	at     place
	places []place
	cursor shelfCursor
	// results has a column for each call.
	results, wider types.Batch
	output         *picker
}

// A computedShelf has the values of some expressions for each of a window's rows.
type computedShelf struct {
	*shelf
	values *exprList
}

// A place is where one row stands. Each range is from its first up to its end.
type place struct {
	row, group, partition int
	first, end            int // the partition's rows
	firstGroup, endGroup  int // the partition's groups
	firstPeer, endPeer    int // the group's rows
}

func (c *compiler) window(node *plan.Window) operator {
	layout, number := node.Input.Output(), types.Int8.Type()
	w := &window{
		run: c.run, input: c.operator(node.Input), rows: c.run.newShelf(plan.TypesOf(layout)...),
		partition: newOrdering(node.Partition, layout), order: newOrdering(node.Order, layout),
		groups: c.run.newShelf(number), partitions: c.run.newShelf(number), last: newBatch(layout), starts: types.NewBatch(number, number),
	}
	all := slices.Clone(layout)
	for _, call := range node.Calls {
		compiled := &windowCall{name: call.Name, frame: c.windowFrame(call.Frame, w, layout), out: types.NewVector(call.Var.Type)}
		if call.Aggregate != nil {
			compiled.aggregate = c.windowAggregate(call.Aggregate, w, layout)
		} else if len(call.Args) > 0 {
			compiled.args = c.shelve(call.Args, w, layout)
		}
		w.calls, all, w.results.Columns = append(w.calls, compiled), append(all, call.Var), append(w.results.Columns, compiled.out)
	}
	w.output = newPicker(all, node.Columns)
	return w
}

// shelve returns the shelf on which w puts the values of some expressions.
func (c *compiler) shelve(list []expr.Expr, w *window, layout []plan.Var) *shelf {
	computed := &computedShelf{c.run.newShelf(expr.TypesOf(list)...), c.exprList(list, layout)}
	w.computed = append(w.computed, computed)
	return computed.shelf
}

func (w *window) open() error {
	w.close()
	w.last.Reset()
	w.at, w.cursor.at = place{row: -1, group: -1, partition: -1}, 0
	for _, call := range w.calls {
		if err := call.frame.prepare(); err != nil {
			return err
		}
	}
	if err := drain(w.input, w.add); err != nil {
		return err
	}
	w.starts.Reset()
	w.starts.Columns[0].AppendInt(int64(w.rows.len()))
	w.starts.Columns[1].AppendInt(int64(w.groups.len()))
	err := w.shelveStarts()
	for _, call := range w.calls {
		if err == nil && call.aggregate != nil {
			err = call.aggregate.prepare(call.frame)
		}
	}
	return err
}

func (w *window) add(rows *types.Batch) error {
	if w.rows.len()+rows.Len > math.MaxInt32 {
		return sql.Errorf(sql.ProgramLimitExceeded, "window functions take at most %d rows", math.MaxInt32)
	}
	for _, call := range w.calls {
		if err := call.frame.checkDistances(); err != nil {
			return err
		}
	}
	for _, computed := range w.computed {
		values, err := computed.values.eval(rows)
		if err == nil {
			err = computed.add(values)
		}
		if err != nil {
			return err
		}
	}
	w.findStarts(rows)
	if err := w.shelveStarts(); err != nil {
		return err
	}
	return w.rows.add(rows)
}

// findStarts puts in w.starts the groups and the partitions that begin in a batch.
func (w *window) findStarts(rows *types.Batch) {
	w.starts.Reset()
	groups, partitions, shelved := w.starts.Columns[0], w.starts.Columns[1], w.rows.len()
	for row, before, i := 0, w.last, 0; row < rows.Len; row, before, i = row+1, rows, row {
		if before.Len == 0 || w.partition.compare(before, i, rows, row) != 0 {
			partitions.AppendInt(int64(w.groups.len() + len(groups.Ints)))
		} else if w.order.compare(before, i, rows, row) == 0 {
			continue
		}
		groups.AppendInt(int64(shelved + row))
	}
	w.last.Reset()
	w.last.AppendRange(rows, rows.Len-1, rows.Len)
}

func (w *window) shelveStarts() error {
	for i, list := range [...]*shelf{w.groups, w.partitions} {
		if err := list.add(&types.Batch{Len: w.starts.Columns[i].Len(), Columns: w.starts.Columns[i : i+1]}); err != nil {
			return err
		}
	}
	return nil
}

// step moves w.at to the next row.
func (w *window) step() {
	at := &w.at
	if at.row++; at.row == at.end {
		at.partition++
		at.firstGroup, at.endGroup = at.endGroup, w.partitions.int(at.partition+1)
		at.first, at.end = at.row, w.groups.int(at.endGroup)
	}
	if at.row == at.endPeer {
		at.group++
		at.firstPeer, at.endPeer = at.row, w.groups.int(at.group+1)
	}
}

func (w *window) next() (*types.Batch, error) {
	rows, err := w.cursor.next(w.rows)
	if rows == nil {
		return nil, err
	}
	w.places = w.places[:0]
	for range rows.Len {
		w.step()
		w.places = append(w.places, w.at)
	}
	for _, call := range w.calls {
		if call.out.Reset(); err == nil && w.run.failure == nil {
			err = call.compute(w.places)
		}
	}
	if err := cmp.Or(w.run.failure, err, w.run.canceled()); err != nil {
		return nil, err
	}
	return w.output.all(beside(&w.wider, rows, &w.results)), nil
}

func (w *window) close() {
	w.rows.reset()
	w.groups.reset()
	w.partitions.reset()
	for _, computed := range w.computed {
		computed.reset()
	}
}
