package views

import (
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// MigratedColumns returns the columns of the rows that MIGRATE sends to a target.
func MigratedColumns(relation *catalog.Relation) []types.Column {
	return append(relation.Shape(), types.Column{Name: "weir_late", Type: types.Bool.Type()})
}

// migrate sends the rows of expired groups to the view's target, if it has one, and counts those that are late.
func (c *Cascade) migrate(view *View, expired run, late bool) error {
	if c.Migrate == nil || len(expired.groups) == 0 {
		return nil
	}
	if late {
		if c.Late == nil {
			c.Late = map[catalog.ID]int64{}
		}
		for _, group := range expired.groups {
			c.Late[view.Relation.ID] += expired.table.Rows(group)
		}
	}
	if view.Relation.Target == "" {
		return nil
	}
	for groups := range slices.Chunk(view.shown(expired), types.BatchRows) {
		rows := &types.Batch{Len: len(groups)}
		for _, column := range append(slices.Clone(view.Query.Outputs), expr.Bool(late)) {
			rows.Columns = append(rows.Columns, view.evaluateOrNull(run{expired.table, groups}, column))
		}
		if err := c.Migrate(view, rows); err != nil {
			return err
		}
	}
	return nil
}

// shown returns the groups that pass HAVING, each as often as the view shows it.
func (v *View) shown(found run) (groups []int32) {
	rows := aggregate.Span(nil, 0, len(found.groups))
	if v.Query.Having != nil {
		rows = expr.TrueRows(v.evaluateOrNull(found, v.Query.Having), rows)
	}
	for _, row := range rows {
		times := 1
		if v.Query.Repeats || v.waits(found.table, found.groups[row]) {
			times = int(found.table.Rows(found.groups[row]))
		}
		groups = append(groups, slices.Repeat(found.groups[row:row+1], times)...)
	}
	return groups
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

// evaluateOrNull gives NULL for the groups in which an expression fails. Such an
// error is for a reader: it must stop neither a writer nor the expiry of other groups.
func (v *View) evaluateOrNull(found run, e expr.Expr) *types.Vector {
	if values, err := v.evaluate(found, e); err == nil {
		return values[0]
	}
	result := types.NewVector(e.Type())
	for i := range found.groups {
		if values, err := v.evaluate(run{found.table, found.groups[i : i+1]}, e); err == nil {
			result.AppendFrom(values[0], 0)
		} else {
			result.AppendNull()
		}
	}
	return result
}
