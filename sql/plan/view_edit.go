package plan

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
)

// finishEdit adapts an UPDATE or DELETE to a materialized view. versions has the
// view's columns once or, with RETURNING, three times, and returned is what that clause mentions.
func (b *binder) finishEdit(c changeBinding, versions []Var, returned []mention) error {
	width := len(c.row)
	needed := make([]bool, width)
	copy(needed, c.assigned)
	for _, m := range returned {
		at := Position(versions, m.column.Index)
		if at < 0 {
			continue
		}
		needed[at%width] = true
		if isOld := at/width == 1; !isOld && c.assigned != nil {
			if err := b.checkReturnable(c, at%width); err != nil {
				return sql.Locate(err, m.position)
			}
		}
	}
	if policy := c.write.Policy; policy != nil {
		for _, id := range expr.ColumnsOf(policy.Condition) {
			if at := Position(policy.Row, id); at >= 0 {
				needed[at] = true
			}
		}
	}
	// A column that fails for a group must not keep that group from being mended or reset.
	for at, v := range c.row {
		if needed[at] {
			continue
		}
		input, null := b.project(c.node.Input, []expr.Expr{expr.Null(v.Type)})
		if c.node.Input, c.node.Reads[at] = input, null[0]; c.assigned != nil {
			c.node.Reads[width+1+at] = null[0]
		}
		if c.write.Returns {
			// All that a Modify yields counts as used, and v is also the column of its input.
			c.node.Columns[at] = b.newVar(v.Name, v.Type)
		}
	}
	return nil
}

// checkReturnable refuses the new value of a column that UPDATE changes without naming it.
func (b *binder) checkReturnable(c changeBinding, position int) error {
	relation := c.write.Relation
	view, err := BindStoredView(relation, b.ctx.Scope.Catalog)
	if err != nil || c.assigned[position] {
		return err
	}
	for at, assigned := range c.assigned {
		if assigned && view.movesWith(position, at) {
			return sql.Unsupported(`RETURNING column "%s", which changes with "%s",`, relation.Columns[position].Name, relation.Columns[at].Name).
				WithHint("Read the view after the UPDATE, in the same transaction.")
		}
	}
	return nil
}

// movesWith reports whether an output can change when a settable one is set.
func (v *View) movesWith(output, set int) bool {
	source := v.Calls[v.Outputs[set].(*expr.Column).Index-len(v.Keys)]
	return slices.ContainsFunc(expr.ColumnsOf(v.Outputs[output]), func(column int) bool {
		return column >= len(v.Keys) && follows(v.Calls[column-len(v.Keys)], source)
	})
}

// follows reports whether a call may read the state of a settable one, as an average does a sum's.
func follows(call, source *aggregate.Call) bool {
	return call == source || !call.CanSet() && source.Name != "min" && source.Name != "max" &&
		expr.Equal(call.Filter, source.Filter) && slices.EqualFunc(call.Args, source.Args, expr.Equal)
}

// unwritable is the error for a change that a kind of relation does not take.
func unwritable(relation *catalog.Relation) error {
	err := sql.Errorf(sql.WrongObjectType, "cannot change %s \"%s\"", relation.Kind, relation.Name)
	switch {
	case relation.Kind != catalog.MaterializedView:
		return err
	case len(relation.Streams) > 0:
		return err.WithHint("Insert into its stream instead.")
	}
	return err.WithHint("This view follows its tables and views. Change those instead.")
}

func errSlidingUpdate(view *catalog.Relation) error {
	return sql.Errorf(sql.FeatureNotSupported, `cannot update materialized view "%s", which has a sliding window`, view.Name).
		WithDetail("A value that is set has no time at which to leave the window.").
		WithHint("Insert a row that corrects it, or reset the group with DELETE.")
}
