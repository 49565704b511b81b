package views

import (
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// MigratedColumns returns the columns of the rows that MIGRATE sends to a target.
func MigratedColumns(relation *catalog.Relation) []types.Column {
	return append(relation.Shape(), types.Column{Name: "weir_late", Type: types.Bool.Type()})
}

// evaluate computes expressions over the keys and aggregates of some groups.
func (v *View) evaluate(found run, list ...expr.Expr) ([]*types.Vector, error) {
	columns := types.NewBatch(v.Layout.Types()...)
	columns.Len = len(found.groups)
	for _, c := range expr.ColumnsOf(list...) {
		if err := found.table.Read(found.groups, c, columns.Columns[c], &v.env); err != nil {
			return nil, err
		}
	}
	values := make([]*types.Vector, len(list))
	return values, expr.EvalAll(expr.CompileAll(list, &v.env), columns, values)
}

// byAge splits some groups into those that are older than the TTL allows and the others.
func (v *View) byAge(found run, now int64) (expired, alive []int32, err error) {
	values, err := v.evaluate(found, v.Query.Age)
	if err != nil {
		return nil, nil, err
	}
	for i, group := range found.groups {
		if !values[0].IsNull(i) && values[0].Ints[i] <= now-v.Relation.TTL.Micros {
			expired = append(expired, group)
		} else {
			alive = append(alive, group)
		}
	}
	return expired, alive, nil
}

// Touch adds, with empty states, up to limit groups that have expired in a
// state. A commit of the delta then removes those that are expired still.
func (d *Delta) Touch(state *State, now int64, limit int) error {
	return d.View.scan(state, exec.Scan{}, nil).eachRun(func(found run) error {
		if d.Groups.Len() >= limit {
			return nil
		}
		expired, _, err := d.View.byAge(found, now)
		d.Groups.Match(found.table, expired, nil, true)
		return err
	})
}

// expire removes the touched groups that have expired. After the transaction's
// own deltas, those are made of rows that came late.
func (c *Cascade) expire(late bool) error {
	for _, view := range c.Graph.expiring {
		id := view.Relation.Storage
		if len(c.touched[id]) == 0 || c.Migrate == nil {
			continue
		}
		removal := view.NewDelta()
		removal.Replaces, *c.deltas = true, append(*c.deltas, removal)
		err := view.scan(c.State, exec.Scan{}, view.keysOf(c.touched[id])).eachRun(func(found run) (err error) {
			if found.groups, _, err = view.byAge(found, c.Now); err != nil || len(found.groups) == 0 {
				return err
			}
			removal.Groups.Match(found.table, found.groups, nil, true)
			return c.migrate(view, found, late)
		})
		if err == nil && !removal.IsEmpty() {
			err = c.propagate(&Change{layers: Layers{id: {removal.Layer}}}, c.State.Tables, true)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Cascade) migrate(view *View, found run, late bool) error {
	if late {
		if c.Late == nil {
			c.Late = map[catalog.ID]int64{}
		}
		for _, group := range found.groups {
			c.Late[view.Relation.ID] += found.table.Rows(group)
		}
	}
	if view.Relation.Target == "" {
		return nil
	}
	shown, err := view.shown(found)
	if err != nil {
		return err
	}
	for groups := range slices.Chunk(shown, types.BatchRows) {
		values, err := view.evaluate(run{found.table, groups}, append(slices.Clone(view.Query.Outputs), expr.Bool(late))...)
		if err == nil {
			err = c.Migrate(view, &types.Batch{Len: len(groups), Columns: values})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// shown returns the groups that pass HAVING, each as often as the view shows it.
func (v *View) shown(found run) (groups []int32, err error) {
	rows := aggregate.Span(nil, 0, len(found.groups))
	if v.Query.Having != nil {
		values, err := v.evaluate(found, v.Query.Having)
		if err != nil {
			return nil, err
		}
		rows = expr.TrueRows(values[0], rows)
	}
	for _, row := range rows {
		times := 1
		if v.Query.Repeats {
			times = int(found.table.Rows(found.groups[row]))
		}
		groups = append(groups, slices.Repeat(found.groups[row:row+1], times)...)
	}
	return groups, nil
}

// followUnexpired is Follow for a view whose groups expire by their key. A group
// that has expired is gone, so a row that leaves it has nothing to be taken from.
func (d *Delta) followUnexpired(change *Change, now int64) error {
	f := d.startFolding()
	defer d.stopFolding()
	if err := f.input.follow(change, f.fold); err != nil {
		return err
	}
	f.removed.Negate()
	return f.removed.EachBatch(func(groups []int32) error {
		expired, kept, err := d.View.byAge(run{f.removed, groups}, now)
		if err != nil {
			return err
		}
		// One that has expired but is still there takes part, and then leaves.
		wanted := d.View.Layout.NewTable()
		wanted.Match(f.removed, expired, nil, true)
		err = d.View.scan(change.Before, exec.Scan{}, wanted).eachRun(func(found run) error {
			kept = append(kept, f.removed.Match(found.table, found.groups, nil, false)...)
			return nil
		})
		d.Groups.MergeGroups(d.Groups.Match(f.removed, kept, nil, true), f.removed, kept)
		return err
	})
}
