package views

import (
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// A sourceFlow is a stream, a table or a view that a view reads.
type sourceFlow struct {
	node         *plan.Scan
	keepsExpired bool
	picked       types.Batch
	// guard, if set, keeps a view from finishing the aggregates of hidden groups.
	guard *exec.Guard
}

func (f *sourceFlow) request() exec.Scan {
	return exec.Scan{Relation: f.node.Relation, Columns: f.node.Positions, Guard: f.guard}
}

func (f *sourceFlow) follow(change *Change, out sink) error {
	if f.node.Relation.Kind == catalog.MaterializedView {
		return f.followView(change, out)
	}
	for _, rows := range change.Rows {
		if rows.Relation == f.node.Relation.ID && (!rows.Expired || rows.Removed != f.keepsExpired) {
			batch, err := rows.load()
			if err == nil {
				err = out(pick(&f.picked, batch, f.positionsIn(rows.Columns)), rows.Removed)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// positionsIn returns where the scan's columns are among those that the table had earlier in the transaction.
func (f *sourceFlow) positionsIn(earlier []catalog.Column) []int {
	present := f.node.Relation.Columns
	if len(earlier) == 0 || len(earlier) == len(present) && &earlier[0] == &present[0] {
		return f.node.Positions
	}
	positions := make([]int, len(f.node.Positions))
	for i, position := range f.node.Positions {
		// The write number follows the columns.
		if positions[i] = len(earlier); position < len(present) {
			positions[i] = slices.IndexFunc(earlier, func(column catalog.Column) bool { return column.ID == present[position].ID })
		}
	}
	return positions
}

// followView takes out each changed group as it was, and puts it in as it is.
func (f *sourceFlow) followView(change *Change, out sink) error {
	layers := change.layers[f.node.Relation.Storage]
	if len(layers) == 0 {
		return nil
	}
	view, err := change.After.View(f.node.Relation.ID)
	if err != nil {
		return err
	}
	return view.eachChanged(layers, func(changed *aggregate.Table) error {
		err := drain(view.scan(change.Before, f.request(), changed), func(rows *types.Batch) error { return out(rows, true) })
		if err != nil {
			return err
		}
		return drain(view.scan(change.After, f.request(), changed), func(rows *types.Batch) error { return out(rows, false) })
	})
}

func (f *sourceFlow) read(state *State, keys *probe, out sink) error {
	request := f.request()
	if keys != nil && keys.path.Scan == f.node {
		request.Index, request.Keys = keys.path.Index, distinctRows(pick(new(types.Batch), keys.keys, keys.path.Keys))
	}
	rows, err := state.Scan(request)
	if err != nil {
		return err
	}
	return drain(rows, func(rows *types.Batch) error { return out(rows, false) })
}

// distinctRows returns the rows that have no NULL, each once.
func distinctRows(rows *types.Batch) *types.Batch {
	if rows.Len == 1 && !hasNull(rows.Columns, 0) {
		return rows
	}
	distinct := types.NewBatch(rows.Types()...)
	distinct.AppendRows(rows, firstSeen(nil, aggregate.NewIndex(rows.Types()).Insert(rows.Columns, rows.Len, nil), 0, rows.Columns))
	return distinct
}

// firstSeen returns the rows that brought the groups from next on into an index, less those with a NULL key.
func firstSeen(rows, groups []int32, next int32, keys []*types.Vector) []int32 {
	rows = rows[:0]
	for row, group := range groups {
		if group == next {
			if next++; !hasNull(keys, row) {
				rows = append(rows, int32(row))
			}
		}
	}
	return rows
}

func hasNull(columns []*types.Vector, row int) bool {
	for _, column := range columns {
		if column.IsNull(row) {
			return true
		}
	}
	return false
}
