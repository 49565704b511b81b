package streams

import (
	"slices"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/views"
)

// An emitter collects what windows emit during a batch, and gives it out in the order of the rows that caused it.
type emitter struct {
	// emitted has keys and aggregates, and causes the row of the batch for each.
	emitted, chosen *types.Batch
	causes          []int32
	values          []*types.Vector
	// having may be nil. It and outputs are NULL where they fail, as they are in a row that migrates.
	having  expr.Evaluator
	outputs []expr.Evaluator
	result  types.Batch

	windows, starts, order, kept []int32
}

func newEmitter(stream *views.Derived) emitter {
	keys := len(stream.Query.Keys)
	columns := slices.Delete(stream.Layout.Types(), keys, keys+1)
	e := emitter{emitted: types.NewBatch(columns...), chosen: types.NewBatch(columns...), values: types.NewBatch(columns...).Columns}
	if stream.Query.Having != nil {
		e.having = views.Lenient(stream.Query.Having, stream.Env())
	}
	for _, output := range stream.Query.Outputs {
		e.outputs = append(e.outputs, views.Lenient(output, stream.Env()))
	}
	e.result.Columns = make([]*types.Vector, len(e.outputs))
	return e
}

// add takes the present values of the windows of some of w.pairs.
func (e *emitter) add(w *Windows, chosen []int32) error {
	if len(chosen) == 0 {
		return nil
	}
	e.windows = e.windows[:0]
	for _, at := range chosen {
		e.windows, e.causes = append(e.windows, w.pairs.windows[at]), append(e.causes, w.pairs.rows[at])
	}
	keys := w.rowKeys.Columns
	for c, column := range e.emitted.Columns {
		stored := c
		if c >= len(keys) {
			stored = w.callColumn(c - len(keys))
		} else if !column.Type.HasSpellings() {
			column.AppendRows(keys[c], e.causes[e.emitted.Len:])
			continue
		}
		if err := w.states.Read(e.windows, stored, e.values[c], w.stream.Env()); err != nil {
			return err
		}
		column.AppendRange(e.values[c], 0, len(chosen))
	}
	e.emitted.Len += len(chosen)
	return nil
}

// inOrder returns the places of the emitted rows by their causes, and otherwise as they came.
func (e *emitter) inOrder() []int32 {
	e.starts = types.Resized(e.starts, int(slices.Max(e.causes))+2)
	clear(e.starts)
	for _, cause := range e.causes {
		e.starts[cause+1]++
	}
	for cause := 1; cause < len(e.starts); cause++ {
		e.starts[cause] += e.starts[cause-1]
	}
	e.order = types.Resized(e.order, len(e.causes))
	for at, cause := range e.causes {
		e.order[e.starts[cause]] = int32(at)
		e.starts[cause]++
	}
	return e.order
}

func (e *emitter) flush(out func(*types.Batch) error) error {
	if len(e.causes) == 0 {
		return nil
	}
	for places := range slices.Chunk(e.inOrder(), types.BatchRows) {
		if e.chosen.Gather(e.emitted, places); e.having != nil {
			e.kept = meeting(e.kept, e.having, e.chosen)
			for i, row := range e.kept {
				e.kept[i] = places[row]
			}
			e.chosen.Gather(e.emitted, e.kept)
		}
		if e.result.Len = e.chosen.Len; e.result.Len == 0 {
			continue
		}
		if err := expr.EvalAll(e.outputs, e.chosen, e.result.Columns); err != nil {
			return err
		}
		if err := out(&e.result); err != nil {
			return err
		}
	}
	e.emitted.Reset()
	e.causes = e.causes[:0]
	return nil
}
